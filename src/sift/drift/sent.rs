//! What the deployer is known to have sent for a field that it still owns.

use jiff::SignedDuration;

use super::Drift;
use crate::kubernetes::{Owner, fields};
use crate::sources::{Deployer, HelmRevision, PulumiState};
use crate::value::{Side, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sent {
    Declared,
    SomethingElse,
    Unrecorded,
}

pub(super) fn by(owner: Owner<'_>, drift: &Drift<'_>) -> Sent {
    match &drift.declared.deployer {
        Deployer::Pulumi(state) => by_pulumi(owner, state, drift),
        _ if is_own_addition(owner, drift) => Sent::SomethingElse,
        Deployer::Helm { earlier, .. }
            if drift.is_addition() && !earlier.iter().all(|body| agrees(body, drift)) =>
        {
            Sent::SomethingElse
        }
        Deployer::Helm {
            revision, later, ..
        } => by_helm(owner, revision, later, drift),
        Deployer::Manifests => by_kubectl(owner, drift),
    }
}

/// What admission adds has no owner, unless it lands in an atomic field. An owned addition was
/// therefore sent, or is a default, which only an Update owns and which is never an item or a key.
fn is_own_addition(owner: Owner<'_>, drift: &Drift<'_>) -> bool {
    let field = &drift.field;
    let may_be_default = field.path.last_field().is_some()
        && !fields::is_free_text(field.kind(), field.path)
        && !owner.manager.applies_server_side();
    field.before.is_none() && !owner.extent.is_atomic() && !may_be_default
}

/// Whether another body has what is declared. Items without keys are compared with their list.
fn agrees(body: &Value, drift: &Drift<'_>) -> bool {
    let path = drift.field.path.up_to_item(|item| item.key.is_empty());
    path.follow(body, Side::Before) == path.follow(drift.field.recorded, Side::Before)
}

fn by_helm(owner: Owner<'_>, revision: &HelmRevision, later: &[Value], drift: &Drift<'_>) -> Sent {
    /// Hooks run between the time in the record and the writes.
    const LONGEST_UPGRADE: SignedDuration = SignedDuration::from_hours(1);
    let is_taken_over = drift
        .live
        .annotation("meta.helm.sh/release-name")
        .is_some_and(|name| name != revision.release);
    let wrote_much_later = owner
        .manager
        .time
        .zip(revision.deployed_at)
        .is_some_and(|(written, deployed)| written.duration_since(deployed) > LONGEST_UPGRADE);
    if is_taken_over || !later.iter().all(|body| agrees(body, drift)) {
        Sent::SomethingElse
    } else if wrote_much_later && later.is_empty() {
        Sent::Unrecorded
    } else {
        Sent::Declared
    }
}

fn by_pulumi(owner: Owner<'_>, state: &PulumiState, drift: &Drift<'_>) -> Sent {
    let Some(outputs) = state.outputs() else {
        return Sent::Unrecorded;
    };
    let field = &drift.field;
    let came_back_so = field.is_as_in(&outputs.body);
    // Admission also acts on other people's writes, and then moves no ownership.
    let has_not_written_since = outputs.uid == drift.live.uid
        && outputs
            .managers
            .iter()
            .any(|then| then.is_same_entry(owner.manager) && then.time == owner.manager.time);
    match (state.has_failed, came_back_so, has_not_written_since) {
        (false, true, _) => Sent::Declared,
        (false, false, true) => Sent::Unrecorded,
        _ => Sent::SomethingElse,
    }
}

fn by_kubectl(owner: Owner<'_>, drift: &Drift<'_>) -> Sent {
    match drift
        .live
        .last_applied()
        .filter(|_| owner.manager.keeps_last_applied())
    {
        Some(applied) if agrees(applied, drift) => Sent::Declared,
        Some(_) => Sent::SomethingElse,
        None => Sent::Unrecorded,
    }
}
