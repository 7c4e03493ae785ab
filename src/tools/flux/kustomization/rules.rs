//! What the Kustomization that applies a live object says about it.
//!
//! <https://fluxcd.io/flux/components/kustomize/kustomizations/#ignore-rules>

use std::sync::Arc;

use crate::kubernetes::LiveObject;
use crate::model::Problem;
use crate::sift::{Answer, Drift, Evidence, Role, Rule, need};
use crate::tools::flux::controller::parent_of;
use crate::tools::flux::ignore::IgnoreRule;
use crate::value::{FieldPath, Value};

type Test = fn(&Drift<'_>) -> Answer;

pub(crate) const RULES: &[Rule<Test>] = &[Rule::ignored(
    "flux-ignore",
    "The object's Flux Kustomization lists this place under spec.ignore.",
    is_ignored,
)];

fn is_ignored(drift: &Drift<'_>) -> Answer {
    let is_routine = drift.is_addition() && drift.roles().all(|role| role == Role::Controller);
    need(
        !is_routine,
        "What a controller adds is left to the rules by writer.",
    )?;
    // An untouched cluster has additions of unknown origin too, and must pass under a narrow role.
    let may_be_routine = drift.is_addition() && drift.roles().all(Role::may_be_controller);
    let owner = match owner_of(drift.live, drift.field.evidence) {
        Err(_) if may_be_routine => None,
        owner => owner?,
    };
    let owner = owner.ok_or("No Kustomization of the object's could be read.")?;
    need(
        ignores(&owner, drift.live, drift.field.path),
        "Its Kustomization does not list this place.",
    )
}

/// Whether the Kustomization is suspended, or keeps what the cluster has at this place. One that
/// cannot be read may overwrite it.
pub(crate) fn leaves_alone(live: &LiveObject, path: &FieldPath, evidence: &dyn Evidence) -> bool {
    owner_of(live, evidence)
        .ok()
        .flatten()
        .is_some_and(|owner| {
            owner.body.is_true_at(&["spec", "suspend"]) || ignores(&owner, live, path)
        })
}

fn owner_of(
    live: &LiveObject,
    evidence: &dyn Evidence,
) -> Result<Option<Arc<LiveObject>>, Problem> {
    parent_of(live).map_or(Ok(None), |id| evidence.object(&id))
}

fn ignores(owner: &LiveObject, live: &LiveObject, path: &FieldPath) -> bool {
    (ignored_by(&owner.body).iter()).any(|rule| rule.covers(live, path))
}

pub(super) fn ignored_by(kustomization: &Value) -> Vec<IgnoreRule> {
    let entries = kustomization.items_at(&["spec", "ignore"]).iter();
    entries.filter_map(IgnoreRule::parse).collect()
}
