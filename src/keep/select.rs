//! Which findings its user has selected, and which of those may be written to a file. No I/O.

use std::collections::HashMap;

use crate::kubernetes::fields;
use crate::model::{self, Comparison, Edit, Outcome, Verdict};
use crate::repair::Choice;
use crate::repair::restore::unit_of;
use crate::report::keep::{Standing, where_to_edit};
use crate::report::{Finding, Report};
use crate::value::FieldPath;

pub(super) struct Selected<'a> {
    pub shown: &'a Finding,
    pub finding: &'a model::Finding,
    pub is_named: bool,
    /// `Kept` for as long as nothing speaks against that.
    pub standing: Standing,
}

/// Also returns the chosen ids that no finding has.
pub(super) fn all<'a>(
    choices: &'a [Choice],
    report: &'a Report,
    outcome: &'a Outcome,
) -> (Vec<Selected<'a>>, Vec<String>) {
    let mut unmet: HashMap<&str, &Choice> = choices.iter().map(|it| (&*it.id, it)).collect();
    let of = |shown: &Finding| &outcome.findings[shown.position];
    let named = (report.findings.iter()).filter(|it| unmet.contains_key(&*it.id));
    let named = Vec::from_iter(named.map(of));
    let mut selected = Vec::new();
    for shown in &report.findings {
        let (finding, choice) = (of(shown), unmet.remove(&*shown.id));
        let is_real_drift = (shown.verdict, shown.comparison) == (Verdict::Real, Comparison::Drift);
        // Half a probe is not valid, so naming one of its fields selects them all.
        let is_part_of_named = || {
            let mut beside = named
                .iter()
                .filter(|it| it.declaration == finding.declaration);
            beside.any(|it| whole_of(it).is_some_and(|it| it.contains(&finding.difference.path)))
        };
        if choice.is_some() || is_real_drift && (choices.is_empty() || is_part_of_named()) {
            let standing = refusal(shown, finding, choice);
            selected.push(Selected {
                shown,
                finding,
                is_named: !choices.is_empty(),
                standing: standing.map_or(Standing::Kept, Standing::Declined),
            });
        }
    }
    let mut absent = Vec::from_iter(unmet.into_keys().map(str::to_owned));
    absent.sort_unstable();
    (selected, absent)
}

fn refusal(shown: &Finding, finding: &model::Finding, choice: Option<&Choice>) -> Option<String> {
    let difference = &finding.difference;
    let why = if finding.comparison == Comparison::Change {
        return Some("This is a change in the code, and no drift.".to_owned());
    } else if choice.is_some_and(|it| !it.is_as_shown(finding)) {
        return Some(Choice::NOT_AS_SHOWN.to_owned());
    } else if difference.path.is_empty() && difference.edit == Edit::Added {
        return Some("No source declares it. Add a manifest for it to your code.".to_owned());
    } else if difference.path.is_empty() && difference.edit == Edit::Removed {
        "It was deleted, and keep takes no object out of the code."
    } else if difference.path.is_empty() || finding.declaration.is_none() {
        "It is no field of a declared object."
    } else if is_hidden(shown, finding) {
        "A report hides its value, so keep does not write that to a file. If it is a secret, put \
         it where this object's secrets come from."
    } else {
        return None;
    };
    Some(format!("{why}\n{}", where_to_edit(shown)))
}

/// Whether keeping it would write anything that the report does not show. A removal writes nothing.
fn is_hidden(shown: &Finding, finding: &model::Finding) -> bool {
    let difference = &finding.difference;
    let Some(after) = &difference.after else {
        return false;
    };
    after.is_partly_opaque()
        || shown.after != Some(after.expose())
        || shown.path != Some(difference.path.spell(str::to_owned))
}

/// The struct that was added or removed as one, if the finding is only a field of it. Labels, data
/// and amounts stand each for itself.
fn whole_of(finding: &model::Finding) -> Option<&FieldPath> {
    let path = &finding.difference.path;
    let whole = finding.difference.surroundings.part_of.as_ref()?;
    let is_entry =
        fields::in_text_map(&finding.subject.id.kind, path) || fields::in_resource_list(path);
    let is_item = path.len() == whole.len() + 1 && path.last_field().is_none();
    let stands_alone = is_item || is_entry && path.len() <= whole.len() + 2;
    (!stands_alone && !path.starts_with(&["metadata"])).then_some(whole)
}

impl Selected<'_> {
    pub(super) fn is_open(&self) -> bool {
        matches!(self.standing, Standing::Kept)
    }

    /// The place that a tool is asked to write. It leads through no list without keys, since a
    /// position there would shift with the next edit.
    pub(super) fn root(&self) -> FieldPath {
        let place = whole_of(self.finding).unwrap_or(&self.finding.difference.path);
        place.up_to_item(|item| item.key.is_empty())
    }

    /// The place whose fields make sense only together, such as a variable.
    pub(super) fn unit(&self) -> FieldPath {
        unit_of(&self.root())
    }
}
