//! One old and one new value as a person would count them: a removed probe is one difference though
//! each of its fields is a finding, and so is an image that eight workloads get.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::path::{Path, Step};
use super::{Reported, distinct, grouped_by, highlights};
use crate::kubernetes::fields::is_text_map;
use crate::report::redact::MASK;
use crate::report::values::{self, Line, Sign};
use crate::report::{Comparison, Edit, Finding, Resource};

/// Drift is undone object by object, so it takes this many before they are told as one.
const FEWEST_DRIFTED_ALIKE: usize = 3;
const MOST_HIGHLIGHTS: usize = 12;

pub(crate) struct Difference<'a> {
    /// Never empty. All have the same circumstances and the same edit.
    pub findings: Vec<Reported<'a>>,
    /// Where it is in the first resource. Empty for a whole object.
    pub path: Path<'a>,
    pub before: Option<Cow<'a, Json>>,
    pub after: Option<Cow<'a, Json>>,
    pub is_hidden: bool,
    /// Whether the value is a list of the items that the list at `path` gains or loses.
    pub is_items: bool,
}

pub(super) fn among<'a>(findings: impl Iterator<Item = Reported<'a>>) -> Vec<Difference<'a>> {
    let singles = findings.map(Difference::of);
    let wholes = grouped_by(singles, |part| {
        let (depth, Reported { report, finding }) = (part.depth_of_whole()?, part.findings[0]);
        let whole = Path {
            steps: part.path.steps[..depth].to_vec(),
        };
        let place = (&report.target, &finding.resource, whole.spelled());
        Some((part.findings[0].circumstances(), finding.verb(), place))
    });
    let alike = grouped_by(wholes.into_iter().filter_map(assembled), |it| {
        // Hidden values may differ, but those of checksums are of no interest anyway.
        let is_comparable = (!it.is_hidden || it.is_checksum()) && !it.path.steps.is_empty();
        let place = match it.path.in_schema() {
            _ if it.is_image() => String::new(),
            // A schema spells a type out in full wherever it is used.
            Some(_) => it.path.field_from_end(0).unwrap_or_default().to_owned(),
            None => it.path.label(),
        };
        let values = (it.before.clone(), it.after.clone());
        is_comparable.then(|| {
            (
                it.findings[0].circumstances(),
                it.first().verb(),
                place,
                values,
            )
        })
    });
    alike.into_iter().flat_map(merged).collect()
}

/// The parts of something that came or went as a whole, put together again.
fn assembled(mut parts: Vec<Difference<'_>>) -> Option<Difference<'_>> {
    let Some(depth) = parts.first()?.depth_of_whole().filter(|_| parts.len() > 1) else {
        return parts.pop();
    };
    let mut value = Json::Null;
    // A report sorts paths as text, in which `[10]` comes before `[9]`.
    parts.sort_by_cached_key(|part| {
        let is_item = part.path.steps.last().is_some_and(|step| step.is_item);
        is_item.then(|| part.path.spelled().len())
    });
    for part in &parts {
        let leaf = part.before.as_deref().or(part.after.as_deref()).cloned();
        let absent = if part.is_hidden {
            MASK.into()
        } else {
            Json::Null
        };
        put(
            &mut value,
            &part.path.steps[depth..],
            leaf.unwrap_or(absent),
        );
    }
    let is_hidden = parts.iter().all(|part| part.is_hidden);
    let findings = parts.iter().map(|part| part.findings[0]).collect();
    let mut whole = parts.swap_remove(0);
    whole.is_items = whole.is_scalar_item();
    whole.path.steps.truncate(depth);
    let value = (!is_hidden).then_some(Cow::Owned(value));
    (whole.before, whole.after) = match whole.first().edit {
        Edit::Added => (None, value),
        _ => (value, None),
    };
    Some(Difference {
        findings,
        is_hidden,
        ..whole
    })
}

fn put(into: &mut Json, steps: &[Step<'_>], leaf: Json) {
    let Some((step, rest)) = steps.split_first() else {
        return *into = leaf;
    };
    match (step.field(), &mut *into) {
        (Some(name), Json::Object(_) | Json::Null) => put(&mut into[name], rest, leaf),
        (None, Json::Array(items)) => items.push(leaf),
        (None, Json::Null) => *into = Json::Array(vec![leaf]),
        _ => {}
    }
}

fn merged(mut alike: Vec<Difference<'_>>) -> Vec<Difference<'_>> {
    if alike[0].first().comparison == Comparison::Change || alike.len() >= FEWEST_DRIFTED_ALIKE {
        let others = alike.split_off(1).into_iter();
        alike[0].findings.extend(others.flat_map(|it| it.findings));
    }
    alike
}

impl<'a> Difference<'a> {
    pub(crate) fn of(reported: Reported<'a>) -> Self {
        let finding = reported.finding;
        Self {
            findings: vec![reported],
            path: Path::of(finding),
            before: finding.before.as_ref().map(Cow::Borrowed),
            after: finding.after.as_ref().map(Cow::Borrowed),
            is_hidden: finding.values_hidden,
            is_items: false,
        }
    }

    pub(crate) fn first(&self) -> &'a Finding {
        self.findings[0].finding
    }

    pub(crate) fn resources(&self) -> Vec<&'a Resource> {
        distinct(self.findings.iter().map(|it| &it.finding.resource))
    }

    pub(crate) fn verb(&self) -> &'static str {
        match self.first().renamed_from {
            Some(_) => "renamed",
            None => self.first().verb(),
        }
    }

    /// The path as ignore rules take it, and then the names of the items that it only numbers.
    /// A path into a schema would fill the line, so it is given as the field that it describes.
    pub(crate) fn place(&self) -> String {
        match &self.path.item_names()[..] {
            _ if self.path.in_schema().is_some() => format!("schema of {}", self.path.label()),
            [] => self.path.spelled(),
            names => format!("{} ({})", self.path.spelled(), names.join(" / ")),
        }
    }

    pub(super) fn is_image(&self) -> bool {
        let is_text = |value: &Option<Cow<Json>>| value.as_deref().is_some_and(Json::is_string);
        self.path.field_from_end(0) == Some("image")
            && is_text(&self.before)
            && is_text(&self.after)
    }

    /// Whether it is the annotation by which a chart restarts pods for a changed configuration.
    pub(super) fn is_checksum(&self) -> bool {
        let key = self
            .path
            .metadata_key()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let mut words = key.split(|it: char| !it.is_ascii_alphanumeric());
        self.first().comparison == Comparison::Change
            && self.path.has_field("template")
            && words.any(|word| word.ends_with("checksum") || word.ends_with("hash"))
    }

    pub(super) fn is_argument(&self) -> bool {
        self.path.has_field("args") || self.path.has_field("command")
    }

    /// Whether it is a word that a list gains or loses, such as an argument or a verb.
    fn is_scalar_item(&self) -> bool {
        let value = self.before.as_deref().xor(self.after.as_deref());
        self.path.steps.last().is_some_and(|step| step.is_item)
            && value.is_some_and(|value| !value.is_object() && !value.is_array())
    }

    /// How many steps lead to what this single finding is a part of.
    fn depth_of_whole(&self) -> Option<usize> {
        let finding = self.first();
        if !matches!(finding.edit, Edit::Added | Edit::Removed) || finding.default.is_some() {
            return None;
        }
        if self.is_scalar_item() {
            return Some(self.path.steps.len() - 1);
        }
        let depth = self.path.steps_in(finding.part_of.as_deref()?)?;
        // The first label or setting brings its map along, but each is a thing of its own.
        let is_mere_holder = |name: &str| is_text_map(name) || name == "metadata";
        let is_thing = depth > 1
            && !self.path.steps[depth - 1]
                .field()
                .is_some_and(is_mere_holder);
        is_thing.then_some(depth)
    }

    /// The values as the lines of a diff. For a whole object, what matters in it comes first.
    pub(crate) fn lines(&self) -> Vec<Line> {
        let finding = self.first();
        if self.is_hidden {
            let why = (!self.is_checksum()).then(|| Line::new(Sign::Remark, &finding.why_hidden()));
            return Vec::from_iter(why);
        }
        if let Some(old_name) = &finding.renamed_from {
            return values::diff(
                Some(&old_name[..].into()),
                Some(&finding.resource.name[..].into()),
            );
        }
        if let Some(object) = &finding.object {
            let highlights = highlights::of(&finding.resource, object)
                .into_iter()
                .take(MOST_HIGHLIGHTS);
            let remarks = highlights.map(|it| Line::new(Sign::Remark, &it.to_string()));
            let body = (finding.edit == Edit::Added).then(|| highlights::body_lines(object));
            return remarks.chain(body.into_iter().flatten()).collect();
        }
        let default = finding.default.as_ref();
        let (before, after) = (self.before.as_deref(), self.after.as_deref());
        let mut lines = values::diff(before.or(default), after.or(default));
        if default.is_some() {
            let side = if before.is_none() { "old" } else { "new" };
            let remark = format!("the {side} value is the default");
            lines.push(Line::new(Sign::Remark, &remark));
        }
        lines
    }
}

/// The repository of an image, and its tag or digest. A colon before a slash belongs to a port.
pub(super) fn split_image(image: &str) -> (&str, &str) {
    let name_start = image.rfind('/').map_or(0, |slash| slash + 1);
    match image[name_start..].find([':', '@']) {
        Some(at) => (&image[..name_start + at], &image[name_start + at + 1..]),
        None => (image, ""),
    }
}
