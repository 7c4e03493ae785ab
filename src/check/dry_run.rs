//! `--dry-run`: the API server's own answer to what the deploy would send.

use crate::cluster::{Api, Served};
use crate::forecast;
use crate::kubernetes::{LiveObject, merge};
use crate::model::{Action, Declared, Fate, Problem};
use crate::sift::Judged;
use crate::value::Value;

/// Marks the change that the server refuses, if any. Returns why it could not be asked.
pub(super) fn ask(
    api: &Api,
    served: &Served,
    declared: &Declared,
    live: Option<&LiveObject>,
    changes: &mut [Judged<'_>],
) -> Option<Problem> {
    let desired = declared
        .desired()
        .filter(|desired| !desired.is_partly_opaque())?;
    let is_open = |change: &Judged<'_>| change.judgement.verdict().is_open();
    let is_settled = !changes.iter().any(is_open)
        || changes
            .iter()
            .any(|change| change.fate == Some(Fate::FailsDeploy));
    let plan = declared
        .plan
        .as_ref()
        .filter(|plan| !is_settled && !plan.replaces_if_refused && plan.api_version.is_none())?;
    let answer = match (plan.action, live) {
        (Action::Create | Action::Update, Some(live)) => {
            let recorded = declared.recorded.as_ref().unwrap_or(&Value::Null);
            api.try_update(
                served,
                live,
                &merge::three_way(&live.id.kind, recorded, desired, &live.body),
            )
        }
        (Action::Create | Action::Update, None) => api.try_create(served, &declared.id, desired),
        _ => return None,
    };
    let failure = answer.err()?;
    let Some(words) = failure.objection() else {
        // A new object's namespace may be new too.
        return (failure.status != Some(404)).then_some(failure.problem);
    };
    // The server names the field, by its last name at least.
    let is_named = |change: &Judged<'_>| {
        change
            .difference
            .path
            .fields()
            .next_back()
            .is_some_and(|name| words.contains(name))
    };
    let at = changes
        .iter()
        .position(|change| is_open(change) && is_named(change))
        .or_else(|| changes.iter().position(is_open))?;
    forecast::fail(
        &mut changes[at],
        "The API server refused the new object in a dry run.".to_owned(),
    );
    changes[at].quote = Some(words.to_owned());
    None
}
