//! What the next deploy does to drift: it leaves it, overwrites it, or fails on it.
//!
//! That follows from how the deploy writes. A two-way patch holds only what the code changed, so
//! other edits stay. A three-way patch sets every declared field, and a list that it cannot merge
//! by key goes whole. A server-side apply sets every declared field too, but fails on one that
//! another manager has taken, unless it forces that manager.
//!
//! Say that the code has `replicas: 2` and a new image, and someone has scaled to 5 and added a
//! variable. A two-way patch leaves the replicas, a three-way patch sets them back to 2, and a
//! server-side apply fails on them. The variable, which no code declares, outlives all three.
//! `tests/integration/overwrite.rs` holds these answers against real deploys.
//!
//! <https://kubernetes.io/docs/tasks/manage-kubernetes-objects/declarative-config/#how-apply-calculates-differences-and-merges-changes>
//! <https://kubernetes.io/docs/reference/using-api/server-side-apply/#conflicts>

use super::written::is_fulfilled;
use crate::diff::Difference;
use crate::kubernetes::{Extent, Manager, Owner};
use crate::model::{Action, Declared, Fate, ServerSide, WhenMissing, WriteStrategy};
use crate::sift::{Drift, Pair, Role};
use crate::value::{FieldPath, Side, Value};

pub(crate) fn of_missing_object(declared: &Declared) -> Option<Fate> {
    let plan = declared.plan.as_ref()?;
    Some(match plan.action {
        Action::Keep | Action::Delete | Action::Orphan => Fate::Stays,
        Action::Update if plan.when_missing == WhenMissing::Fail => Fate::FailsDeploy,
        Action::Create | Action::Update | Action::Replace => Fate::Overwritten,
    })
}

pub(super) fn of_field(pair: Pair<'_>, difference: &Difference<'_>) -> Option<Fate> {
    let action = pair.declared.action(Some(pair.live))?;
    if matches!(action, Action::Keep | Action::Orphan) {
        return Some(Fate::Stays);
    }
    let Some(desired) = pair.declared.desired() else {
        return Some(Fate::Overwritten);
    };
    let drift = &Drift::new(pair, difference);
    let write = NextWrite { drift, desired };
    Some(match pair.deployer.strategy(pair) {
        _ if write.adopts_drift() => Fate::Stays,
        _ if action == Action::Replace => Fate::Overwritten,
        _ if pair.deployer.leaves_alone(pair, &difference.path) => Fate::Stays,
        WriteStrategy::Whole => Fate::Overwritten,
        WriteStrategy::TwoWay => write.two_way_patch(),
        WriteStrategy::ThreeWayFromLastApplied if write.was_applied() => Fate::Overwritten,
        WriteStrategy::ThreeWay | WriteStrategy::ThreeWayFromLastApplied => write.three_way_patch(),
        WriteStrategy::ServerSide(strategy) => write.server_side_apply(strategy),
    })
}

/// Whether a server-side apply of this change meets another owner of the field, who need not have
/// changed it: two managers that send the same value share it.
pub(super) fn conflicts(pair: Pair<'_>, change: &Difference<'_>) -> bool {
    let WriteStrategy::ServerSide(strategy) = pair.deployer.strategy(pair) else {
        return false;
    };
    let is_in_the_way = |owner: &Owner<'_>| {
        !matches!(owner.extent, Extent::Container | Extent::Part)
            && pair.role(owner.manager) != Role::Deployer
            && !strategy.forces.reaches(owner.manager)
    };
    let is_sent = |owner: &&Owner<'_>| change.after.is_some() || owner.extent.is_atomic();
    pair.live
        .owners(&change.path)
        .iter()
        .filter(is_sent)
        .any(is_in_the_way)
}

fn overwritten_if(condition: bool) -> Fate {
    if condition {
        Fate::Overwritten
    } else {
        Fate::Stays
    }
}

struct NextWrite<'a> {
    drift: &'a Drift<'a>,
    desired: &'a Value,
}

impl NextWrite<'_> {
    fn path(&self) -> &FieldPath {
        self.drift.field.path
    }

    /// Whether a body has the place. What lies inside a secret is taken to be as recorded.
    fn has(&self, body: &Value, path: &FieldPath) -> bool {
        let mut value = body;
        for step in path.steps() {
            match step.follow(value, Side::Before) {
                Some(inner) => value = inner,
                None if matches!(value, Value::Sealed | Value::Unknown) => {
                    return path.len() < self.path().len() || self.drift.field.before.is_some();
                }
                None => return false,
            }
        }
        !matches!(value, Value::Null)
    }

    fn declares(&self, path: &FieldPath) -> bool {
        self.has(self.desired, path)
    }

    /// Whether the deploy stops declaring the place `length` steps along the path.
    fn drops(&self, length: usize) -> bool {
        let place = self.path().prefix(length);
        self.has(self.drift.field.recorded, &place) && !self.declares(&place)
    }

    /// Whether the code now says what the cluster holds.
    fn adopts_drift(&self) -> bool {
        let field = &self.drift.field;
        let agrees_at = |path: &FieldPath| {
            let values = path
                .follow(self.desired, Side::After)
                .zip(path.follow(field.other, Side::After));
            values.is_some_and(|(desired, live)| is_fulfilled(field.kind(), path, desired, live))
        };
        let is_kept_out = field.after.is_none() && !self.declares(field.path);
        is_kept_out
            || agrees_at(field.path)
            || agrees_at(&field.path.up_to_item(|item| item.key.is_empty()))
    }

    /// What a patch sends whole: the outermost list that it cannot merge, or else the field.
    fn patch_unit(&self) -> FieldPath {
        let merges = self.drift.field.kind().has_strategic_merge();
        if merges && self.path().starts_with(&["metadata", "finalizers"]) {
            self.path().clone()
        } else {
            self.path()
                .up_to_item(|item| !merges || item.key.is_empty())
        }
    }

    fn deletes_a_parent(&self) -> bool {
        self.drift.field.after.is_some() && (1..=self.path().len()).any(|length| self.drops(length))
    }

    fn three_way_patch(&self) -> Fate {
        overwritten_if(self.declares(&self.patch_unit()) || self.deletes_a_parent())
    }

    fn two_way_patch(&self) -> Fate {
        let unit = self.patch_unit();
        let is_sent = unit.follow(self.drift.field.recorded, Side::Before)
            != unit.follow(self.desired, Side::Before);
        overwritten_if(is_sent || self.deletes_a_parent())
    }

    fn server_side_apply(&self, strategy: ServerSide) -> Fate {
        let (path, owners) = (self.path(), self.drift.owners());
        let unit = match owners.first().map(|owner| owner.extent) {
            Some(Extent::AtomicList) => path.up_to_item(|item| item.key.is_empty()),
            Some(Extent::AtomicMap) => path.ancestor(1),
            _ => path.clone(),
        };
        let is_deployers = |manager: &Manager| self.drift.role(manager) == Role::Deployer;
        if self.declares(&unit) {
            let conflicts = owners.iter().any(|owner| {
                !is_deployers(owner.manager) && !strategy.forces.reaches(owner.manager)
            });
            return if conflicts {
                Fate::FailsDeploy
            } else {
                Fate::Overwritten
            };
        }
        let drops_its_item = (1..=path.len())
            .any(|length| path.prefix(length).last_field().is_none() && self.drops(length));
        let is_given_up =
            !owners.is_empty() && owners.iter().all(|owner| is_deployers(owner.manager));
        let is_absorbed = owners
            .iter()
            .any(|owner| strategy.absorbs.reaches(owner.manager));
        overwritten_if(
            is_given_up
                || is_absorbed
                || drops_its_item
                    && unit.len() == path.len()
                    && !owners.iter().any(|owner| owner.extent.is_atomic()),
        )
    }

    /// Whether someone applied a copy that has the field, which the next apply then takes out.
    fn was_applied(&self) -> bool {
        let applied = self.drift.live.last_applied();
        applied.is_some_and(|applied| self.has(applied, self.path()))
    }
}
