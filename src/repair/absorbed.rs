//! An edit that the deployer has copied into its own record, as a refresh does. The value to put
//! back is then the code's, which its plan shows.

use crate::check::Declaration;
use crate::diff::diff;
use crate::kubernetes::lists;
use crate::model::Finding;
use crate::value::{Side, Step, Value};

const AHEAD: &str = "The record has this edit, and the code has changes that may never have been \
                     deployed. Repair from the commit that was.";

pub(super) fn is_absorbed(finding: &Finding, recorded: &Value) -> bool {
    let before = finding.difference.before.as_ref();
    !finding.difference.path.is_empty()
        && before.is_none_or(|before| !before.is_partly_opaque())
        && before != finding.difference.path.follow(recorded, Side::Before)
}

/// Why the code's value may not be the one that the edit replaced.
pub(super) fn doubt(declaration: Declaration<'_>) -> Option<&'static str> {
    let declared = declaration.declared();
    let (recorded, desired) = declared.recorded.as_ref().zip(declared.desired())?;
    let drifted = &declaration.drifted()?.differences;
    let changes = diff(recorded, desired, &|path| {
        lists::keys_of(&declared.id.kind, path)
    });
    let mut changes = (changes.iter()).filter(|it| !matches!(it.after, Some(Value::Sealed)));
    let has_others = changes.any(|it| !drifted.iter().any(|place| place.contains(&it.path)));
    (declared.origin.is_plan_unmerged || has_others).then_some(AHEAD)
}

/// The record as it was before it took these edits in.
pub(super) fn record_without(findings: &[&Finding], recorded: &Value) -> Value {
    let mut record = recorded.clone();
    for finding in findings.iter().filter(|it| is_absorbed(it, recorded)) {
        let Some((last, way)) = finding.difference.path.steps().split_last() else {
            continue;
        };
        let parent = way.iter().try_fold(&mut record, inside);
        match (parent, last, &finding.difference.before) {
            (Some(parent), _, Some(before)) => inside(parent, last)
                .into_iter()
                .for_each(|it| it.clone_from(before)),
            (Some(Value::Map(fields)), Step::Field(name), None) => drop(fields.remove(name)),
            (Some(Value::List(items)), Step::Item(item), None) => {
                let position = item.position_in(items, Side::Before);
                position
                    .filter(|at| *at < items.len())
                    .map(|at| items.remove(at));
            }
            _ => {}
        }
    }
    record
}

fn inside<'a>(value: &'a mut Value, step: &Step) -> Option<&'a mut Value> {
    match (step, value) {
        (Step::Item(item), Value::List(items)) => {
            let position = item.position_in(items, Side::Before)?;
            items.get_mut(position)
        }
        (step, value) => value.at_mut(&[step.field()?]),
    }
}
