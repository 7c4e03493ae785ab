//! Sorts findings into the few causes that a reader would name, for the formats that people read.
//!
//! A version bump of a chart has hundreds of findings. They are first put together into
//! differences, each with one old and one new value, and those into causes, each of which is one
//! row. All of this works from the report alone, since that is all that `publish` has.

pub(super) mod consequences;
mod counts;
mod difference;
mod gist;
mod highlights;
mod listing;
mod path;
mod topic;

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::{Comparison, Edit, Finding, Report, Resource, Risk, Verdict};
pub(super) use counts::Counts;
pub(super) use difference::Difference;
pub(super) use gist::subject;
pub(super) use listing::{effects, lines_of, notes};
pub(super) use topic::Topic;

/// With more causes than this, the similar ones among them are told together.
const MOST_UNCROWDED: usize = 12;
const MOST_LEADING_VALUES: usize = 6;
const FEWEST_SIMILAR: usize = 3;

/// A finding, and the report that it is in.
#[derive(Clone, Copy)]
pub(super) struct Reported<'a> {
    pub report: &'a Report,
    pub finding: &'a Finding,
}

/// What findings must agree in to be told as one.
#[derive(PartialEq, Eq, Hash)]
struct Circumstances<'a> {
    label: &'static str,
    comparison: &'static str,
    in_base: bool,
    rule: Option<&'a str>,
    manager: Option<&'a str>,
    /// Whether the deploy fails on it, overwrites it, and replaces the object for it.
    fate: [bool; 3],
    /// A change is the same in every target. Drift has to be undone in each.
    target: Option<&'a str>,
}

impl<'a> Reported<'a> {
    /// Every finding of the reports that passes the test.
    pub(super) fn all(
        reports: &'a [Report],
        test: impl Fn(&Finding) -> bool + Clone,
    ) -> impl Iterator<Item = Self> + Clone {
        let of_report = |report: &'a Report| {
            let findings = report.findings.iter();
            findings.map(move |finding| Self { report, finding })
        };
        (reports.iter().flat_map(of_report)).filter(move |it| test(it.finding))
    }

    fn circumstances(self) -> Circumstances<'a> {
        let Self { report, finding } = self;
        let is_overwritten = finding.overwritten == Some(true);
        Circumstances {
            label: finding.label(),
            comparison: finding.comparison.word(),
            in_base: finding.in_base,
            rule: finding.rule.as_deref(),
            manager: finding.changed_by.as_ref().map(|by| &*by.manager),
            fate: [finding.fails_deploy, is_overwritten, finding.replaces],
            target: (finding.comparison == Comparison::Drift).then_some(&report.target),
        }
    }
}

pub(super) struct Cause<'a> {
    pub topic: Topic<'a>,
    /// Never empty.
    pub differences: Vec<Difference<'a>>,
}

/// The causes of the real and the unknown findings, and of the ignored ones that stop a gate. The
/// most dangerous come first.
pub(super) fn of(reports: &[Report]) -> Vec<Cause<'_>> {
    among(Reported::all(reports, |it| {
        it.verdict.is_open() && !it.is_folded()
            || it.verdict == Verdict::Ignored && it.stops_a_gate()
    }))
}

/// Those of the changes that are merged already, which `of` leaves out.
pub(super) fn in_base(reports: &[Report]) -> Vec<Cause<'_>> {
    among(Reported::all(reports, |it| {
        it.verdict.is_open() && it.is_folded()
    }))
}

pub(super) fn among<'a>(findings: impl Iterator<Item = Reported<'a>> + Clone) -> Vec<Cause<'a>> {
    let renames = topic::renames(findings.clone());
    let singles = difference::among(findings).into_iter().map(|it| Cause {
        topic: Topic::of(&it, &renames),
        differences: vec![it],
    });
    let by_topic = grouped_by(singles, |cause| match &cause.topic {
        Topic::Single => None,
        // One answer settles them all, wherever they are and whatever the deploy does to them.
        Topic::Writer(_) => Some((cause.topic.clone(), None)),
        topic => Some((topic.clone(), Some(cause.reported().circumstances()))),
    });
    let mut causes: Vec<Cause> = by_topic.into_iter().filter_map(Cause::joined).collect();
    if causes.len() > MOST_UNCROWDED {
        causes = with_similar_joined(causes);
    }
    causes.sort_by_cached_key(Cause::rank);
    // The author's diff has the values too, so they must not crowd out what follows from them.
    if causes.len() > MOST_UNCROWDED
        && causes.iter().filter(|it| it.is_value()).count() > MOST_LEADING_VALUES
    {
        causes.sort_by_key(Cause::is_value);
    }
    causes
}

fn with_similar_joined(causes: Vec<Cause<'_>>) -> Vec<Cause<'_>> {
    let families = grouped_by(causes, Cause::family);
    let join = |family: Vec<_>| match family.len() {
        ..FEWEST_SIMILAR => family,
        _ => Vec::from_iter(Cause::joined(family).map(|cause| Cause {
            topic: Topic::Similar,
            ..cause
        })),
    };
    families.into_iter().flat_map(join).collect()
}

impl<'a> Cause<'a> {
    fn joined(causes: Vec<Self>) -> Option<Self> {
        let mut cause = causes.into_iter().reduce(|mut all, more| {
            all.differences.extend(more.differences);
            all
        })?;
        // A single label or dashboard has room for its own values.
        if cause.topic.is_routine() && cause.findings().nth(1).is_none() {
            cause.topic = Topic::Single;
        }
        (cause.differences).sort_by_key(|it| it.first().renamed_from.is_none());
        Some(cause)
    }

    pub(super) fn findings(&self) -> impl Iterator<Item = Reported<'a>> + Clone {
        (self.differences.iter()).flat_map(|it| it.findings.iter().copied())
    }

    pub(super) fn reported(&self) -> Reported<'a> {
        self.differences[0].findings[0]
    }

    pub(super) fn first(&self) -> &'a Finding {
        self.reported().finding
    }

    pub(super) fn resources(&self) -> Vec<&'a Resource> {
        distinct(self.findings().map(|it| &it.finding.resource))
    }

    pub(super) fn targets(&self) -> Vec<&'a str> {
        distinct(self.findings().map(|it| &*it.report.target))
    }

    /// Whether it is the chart of a release going to another version.
    pub(super) fn is_chart_version(&self) -> bool {
        let finding = self.first();
        finding.resource.is_release()
            && finding.path.as_deref() == Some("version")
            && (finding.verdict, finding.comparison) == (Verdict::Real, Comparison::Change)
            && finding.before.is_some()
            && finding.after.is_some()
    }

    /// Whether it is only a change to a release's values.
    fn is_value(&self) -> bool {
        let finding = self.first();
        finding.resource.is_release()
            && finding.comparison == Comparison::Change
            && !finding.fails_deploy
            && (finding.path.as_deref()).is_some_and(|path| path.starts_with("values"))
    }

    /// What similar causes have in common. None for one that could be what matters most, and so
    /// must not hide in a crowd.
    fn family(&self) -> Option<impl Eq + Hash + use<'a>> {
        let (difference, finding) = (&self.differences[0], self.first());
        let stands_alone = match finding.path {
            Some(_) => self.risk() <= Risk::Image,
            None => finding.resource.kind.contains("Role") || self.adds_privileged_pods(),
        };
        if stands_alone || self.topic != Topic::Single || finding.resource.is_release() {
            return None;
        }
        let path = &difference.path;
        let kind = path.in_pod().is_none().then_some(&finding.resource.kind);
        // The arguments of one container keep their values in a shared row, whatever their edits.
        let (edit, place) = match path.in_container() {
            Some((name, [list, ..])) if difference.is_argument() => {
                ("", format!("{name} {}", list.field()?))
            }
            _ => (finding.verb(), path.shape()),
        };
        let is_local = finding.comparison == Comparison::Drift || difference.is_argument();
        let resources = is_local.then(|| self.resources());
        Some((
            self.reported().circumstances(),
            edit,
            kind,
            place,
            resources,
        ))
    }

    fn adds_privileged_pods(&self) -> bool {
        let object = self.first().object.as_ref();
        self.first().edit == Edit::Added && object.and_then(highlights::privileges).is_some()
    }

    fn risk(&self) -> Risk {
        let risks = self.findings().map(|it| it.finding.risk);
        let replaced = self.first().replaces.then_some(Risk::Deletion);
        let privileged = self.adds_privileged_pods().then_some(Risk::Access);
        risks
            .chain(replaced)
            .chain(privileged)
            .min()
            .unwrap_or_default()
    }

    fn rank(&self) -> impl Ord + use<> {
        let any = |test: fn(&Finding) -> bool| self.findings().any(|it| test(it.finding));
        let finding = self.first();
        (
            !any(|it| it.fails_deploy),
            !any(|it| it.overwritten == Some(true)),
            self.topic.is_routine(),
            finding.verdict,
            self.risk(),
            finding.comparison,
            // What the author wrote explains what follows from it.
            !finding.resource.is_release(),
            !self.differences[0].is_argument(),
            self.differences[0].path.has_field("annotations"),
            // Access is dangerous when it is gained, and anything else when it changes or goes.
            (finding.edit == Edit::Added) != (self.risk() == Risk::Access),
            self.topic == Topic::Similar,
        )
    }
}

/// The items with the same key, in the order of each group's first. One without a key stays alone.
pub(super) fn grouped_by<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key_of: impl Fn(&T) -> Option<K>,
) -> Vec<Vec<T>> {
    let (mut groups, mut positions): (Vec<Vec<T>>, _) = (Vec::new(), HashMap::new());
    for item in items {
        let next = groups.len();
        let at = key_of(&item).map_or(next, |key| *positions.entry(key).or_insert(next));
        match groups.get_mut(at) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}

fn distinct<T: Copy + Eq + Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(*item)).collect()
}
