//! `--dry-run`: the API server's own answer to what the deploy would send.

use crate::cluster::{Api, Served};
use crate::forecast::{Failure, Write};
use crate::model::{Action, Declared, Problem};
use crate::sift::Judged;

/// The server's refusal, if any, at the change that it names; or why it could not be asked.
pub(super) fn ask(
    api: &Api,
    served: &Served,
    declared: &Declared,
    write: &Write<'_>,
    changes: &[Judged<'_>],
) -> Result<Option<Failure>, Problem> {
    let mut open = changes
        .iter()
        .filter(|change| change.judgement.verdict().is_open())
        .map(|change| &change.difference.path);
    let can_be_tried = declared.plan.as_ref().is_some_and(|plan| {
        plan.action != Action::Replace && !plan.replaces_if_refused && plan.api_version.is_none()
    });
    let Some(first) = open.clone().next() else {
        return Ok(None);
    };
    let answer = match write.old {
        _ if !can_be_tried || write.result.is_partly_opaque() => return Ok(None),
        Some(live) => api.try_update(served, live, &write.result),
        None => api.try_create(served, &declared.id, &write.sent),
    };
    let Err(failure) = answer else {
        return Ok(None);
    };
    let Some(words) = failure.objection() else {
        // A new object's namespace may be new too.
        return match failure.status {
            Some(404) => Ok(None),
            _ => Err(failure.problem),
        };
    };
    // The server names the field, by its last name at least.
    let named = open.find(|path| {
        path.fields()
            .next_back()
            .is_some_and(|it| words.contains(it))
    });
    Ok(Some(Failure {
        path: named.unwrap_or(first).clone(),
        reason: "The API server refused the new object in a dry run.".to_owned(),
        quote: Some(words.to_owned()),
    }))
}
