//! Declared fields that have the right value, and an owner who is in the deploy's way.
//!
//! Say that someone scales to 3, and the code follows. Two managers that send the same value share
//! the field, so nothing has drifted, and yet the next change of the replicas meets a conflict.
//!
//! <https://kubernetes.io/docs/reference/using-api/server-side-apply/#conflicts>

use super::{Judged, Pair, Role};
use crate::kubernetes::Manager;
use crate::model::{Action, Departure, Verdict, WriteStrategy};
use crate::value::{FieldPath, Side, Value};

pub(crate) struct CoOwner {
    pub manager: Manager,
    pub fields: Vec<FieldPath>,
}

impl CoOwner {
    pub(crate) fn all(pair: Pair<'_>, drift: &[Judged<'_>]) -> Vec<Self> {
        let is_updated = pair.declared.action(Some(pair.live)) == Some(Action::Update);
        let changed = (pair.declared.desired()).filter(|it| is_updated && *it != pair.recorded);
        let managers = || pair.live.managers.iter();
        // A patch that held a field alone would delete it when it is dropped.
        let is_deployers =
            || !pair.declared.is_partial && managers().any(|one| pair.role(one) == Role::Deployer);
        let co_owner = |manager: &Manager| {
            let yields_all = match pair.role(manager) {
                Role::Person => is_deployers(),
                // These would take the field again.
                Role::Deployer | Role::Controller => return None,
                Role::OtherDeployer if manager.applies_server_side() => return None,
                Role::OtherDeployer | Role::Restorer | Role::Unrecognised => false,
            };
            if !yields_all && changed.is_none() || !is_rival(pair, manager) {
                return None;
            }
            let mut fields = manager.leaves_in(Some(pair.recorded), &pair.live.body);
            fields.retain(|path| {
                let recorded = path.follow(pair.recorded, Side::Before);
                let is_in_the_way =
                    || changed.is_some_and(|it| path.follow(it, Side::Before) != recorded);
                recorded.is_some_and(|value| *value != Value::Null)
                    && is_merged(pair, path)
                    && (yields_all || is_in_the_way())
                    && !drift.iter().any(|one| is_edit_of(path, one))
            });
            (!fields.is_empty()).then(|| Self {
                manager: manager.clone(),
                fields,
            })
        };
        managers().filter_map(co_owner).collect()
    }
}

/// If only a branch declares a field, the deployer would delete it at its next deploy once it owns it.
fn is_merged(pair: Pair<'_>, path: &FieldPath) -> bool {
    match pair.declared.provenance.departure() {
        Some(Departure::Known(default_branch)) => !default_branch.differs_at(path, pair.recorded),
        Some(Departure::Possible) => false,
        None => true,
    }
}

fn is_rival(pair: Pair<'_>, manager: &Manager) -> bool {
    let strategy = pair.deployer.strategy(pair);
    matches!(strategy, WriteStrategy::ServerSide(apply) if !apply.forces.reaches(manager))
}

/// The owner of an edit is all that tells who made it, and that it is one.
fn is_edit_of(path: &FieldPath, drift: &Judged<'_>) -> bool {
    drift.judgement.verdict() != Verdict::Spurious && drift.difference.path.overlaps(path)
}
