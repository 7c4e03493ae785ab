//! What the Kustomization that applies a live object says about it.
//!
//! <https://fluxcd.io/flux/components/kustomize/kustomizations/#ignore-rules>

use std::sync::Arc;

use super::ignore::IgnoreRule;
use super::{KUSTOMIZATION, KUSTOMIZATION_LABEL};
use crate::kubernetes::{Kind, LiveObject, ObjectId};
use crate::sift::{Answer, Drift, Evidence, Role, Rule, need};
use crate::value::FieldPath;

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
    let owner = owner_of(drift.live, drift.field.evidence);
    let owner = owner.ok_or("No Kustomization of the object's could be read.")?;
    need(
        ignores(&owner, drift.live, drift.field.path),
        "Its Kustomization does not list this place.",
    )
}

/// Whether the Kustomization is suspended, or keeps what the cluster has at this place.
pub(crate) fn leaves_alone(live: &LiveObject, path: &FieldPath, evidence: &dyn Evidence) -> bool {
    owner_of(live, evidence).is_some_and(|owner| {
        owner.body.is_true_at(&["spec", "suspend"]) || ignores(&owner, live, path)
    })
}

/// One that cannot be read excuses nothing: the drift stays real, and is forecast to be overwritten.
fn owner_of(live: &LiveObject, evidence: &dyn Evidence) -> Option<Arc<LiveObject>> {
    let id = ObjectId {
        name: live.label(KUSTOMIZATION_LABEL)?.into(),
        namespace: Some(live.label("kustomize.toolkit.fluxcd.io/namespace")?.into()),
        kind: Kind::new(KUSTOMIZATION.0, KUSTOMIZATION.1),
    };
    evidence.object(&id).ok()?
}

fn ignores(owner: &LiveObject, live: &LiveObject, path: &FieldPath) -> bool {
    let entries = owner.body.items_at(&["spec", "ignore"]).iter();
    entries.filter_map(IgnoreRule::parse).any(|rule| {
        rule.selects(&live.id, &live.body) && rule.paths.iter().any(|place| place.covers(path))
    })
}
