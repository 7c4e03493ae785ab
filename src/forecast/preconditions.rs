//! The writes that fail over a `uid` or a `resourceVersion`, which a body leaves out.

use super::{Failure, Write};
use crate::kubernetes::{LiveObject, Preconditions};
use crate::model::{Declared, WriteStrategy};
use crate::value::FieldPath;

const CLEARS_THE_VERSION: &str = "The last apply had a `resourceVersion`, so this one clears the \
                                  field, which this kind does not allow. First run `kubectl apply \
                                  set-last-applied -f` on the new manifest.";

/// Why the server refuses an update, if that is for one of these fields.
pub(crate) fn of_update(declared: &Declared, write: &Write<'_>) -> Option<Failure> {
    let (live, sent) = (write.old?, declared.preconditions.as_deref());
    // A two-way patch leaves out what the record has too.
    let is_sent =
        !matches!(write.strategy, WriteStrategy::TwoWay) || declared.has_new_preconditions;
    if declared.plan.as_ref()?.replaces_if_refused || !is_sent {
        return None;
    }
    let cleared = || {
        clears_version(sent, write, live).then(|| at_field("resourceVersion", CLEARS_THE_VERSION))
    };
    let unmet = sent.and_then(|it| it.unmet_by(live));
    unmet.map(no_such_object).or_else(cleared)
}

/// The same for an object that is known not to exist. Other ways of writing drop both fields.
pub(crate) fn of_creation(declared: &Declared, write: &Write<'_>) -> Option<Failure> {
    let is_server_side = matches!(write.strategy, WriteStrategy::ServerSide(_));
    let has_uid = declared.preconditions.as_ref()?.uid.is_some();
    (has_uid && is_server_side && !write.is_guessed).then(|| no_such_object("uid"))
}

fn clears_version(sent: Option<&Preconditions>, write: &Write<'_>, live: &LiveObject) -> bool {
    matches!(write.strategy, WriteStrategy::ThreeWayFromLastApplied)
        && live.id.kind.needs_version_to_update()
        && sent.is_none_or(|it| it.resource_version.is_none())
        && live.last_applied_version().is_some()
}

fn no_such_object(field: &str) -> Failure {
    let reason = format!(
        "The cluster has no object with this `{field}`, so the API server refuses the write. Take \
         the field out of the code."
    );
    at_field(field, &reason)
}

fn at_field(field: &str, reason: &str) -> Failure {
    Failure::at(FieldPath::of(&["metadata", field]), reason)
}
