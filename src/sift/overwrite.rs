//! What the next deploy does to drift. Each way of writing an object puts back different things;
//! `docs/overwrites.md` has the table.

use super::drift::{Drift, Role};
use super::equivalence::is_same_value;
use crate::finding::Fate;
use crate::kubernetes::{Extent, Kind, Manager};
use crate::sources::{Declared, Deploy};
use crate::value::{Path, Side, Value};

pub(crate) fn of_missing_object(declared: &Declared) -> Option<Fate> {
    Some(match declared.plan.as_ref()?.deploy {
        _ if declared.desired().is_none() => Fate::Stays,
        Deploy::Skipped => Fate::Stays,
        // Pulumi updates an object that its state has, and finds none.
        Deploy::Pulumi { refreshes: false } => Fate::FailsDeploy,
        _ => Fate::Overwritten,
    })
}

pub(super) fn of_field(drift: &Drift<'_>) -> Option<Fate> {
    let deploy = drift.declared.plan.as_ref()?.deploy;
    if deploy == Deploy::Skipped {
        return Some(Fate::Stays);
    }
    let Some(desired) = drift.declared.desired() else {
        return Some(Fate::Overwritten);
    };
    let next = Next { drift, desired };
    Some(match deploy {
        _ if next.adopts_drift() => Fate::Stays,
        Deploy::Skipped => Fate::Stays,
        Deploy::Replaced => Fate::Overwritten,
        Deploy::HelmClientSide if !has_strategic_merge(drift.field.kind()) => next.two_way_patch(),
        Deploy::HelmClientSide => next.three_way_patch(),
        Deploy::HelmServerSide => next.server_side_apply(|_| false),
        Deploy::Kubectl => next.kubectl(),
        Deploy::Pulumi { refreshes } => next.pulumi(refreshes),
    })
}

fn has_strategic_merge(kind: &Kind) -> bool {
    kind.is_built_in() && !kind.is("CustomResourceDefinition")
}

fn overwritten_if(condition: bool) -> Fate {
    if condition {
        Fate::Overwritten
    } else {
        Fate::Stays
    }
}

struct Next<'a> {
    drift: &'a Drift<'a>,
    desired: &'a Value,
}

impl Next<'_> {
    fn path(&self) -> &Path {
        self.drift.field.path
    }

    /// Whether a body has the place. What lies inside a secret is taken to be as recorded.
    fn has(&self, body: &Value, path: &Path) -> bool {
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

    fn declares(&self, path: &Path) -> bool {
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
        let agrees_at = |path: &Path| {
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
    fn patch_unit(&self) -> Path {
        let merges = has_strategic_merge(self.drift.field.kind());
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

    /// Helm patches a custom resource with only what differs between the two manifests.
    fn two_way_patch(&self) -> Fate {
        let unit = self.patch_unit();
        let is_sent = unit.follow(self.drift.field.recorded, Side::Before)
            != unit.follow(self.desired, Side::Before);
        overwritten_if(is_sent || self.deletes_a_parent())
    }

    /// `yields` says which other managers the deployer takes fields from.
    fn server_side_apply(&self, yields: impl Fn(&Manager) -> bool) -> Fate {
        let (path, owners) = (self.path(), self.drift.owners());
        let unit = match owners.first().map(|owner| owner.extent) {
            Some(Extent::AtomicList) => path.up_to_item(|item| item.key.is_empty()),
            Some(Extent::AtomicMap) => path.ancestor(1),
            _ => path.clone(),
        };
        let is_deployers = |manager: &Manager| self.drift.role(manager) == Role::Deployer;
        if self.declares(&unit) {
            let conflicts = owners
                .iter()
                .any(|owner| !is_deployers(owner.manager) && !yields(owner.manager));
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
        overwritten_if(
            is_given_up
                || drops_its_item
                    && unit.len() == path.len()
                    && !owners.iter().any(|owner| owner.extent.is_atomic()),
        )
    }

    fn kubectl(&self) -> Fate {
        let drift = self.drift;
        let applier =
            drift.live.managers.iter().find(|manager| {
                manager.applies_server_side() && drift.role(manager) == Role::Deployer
            });
        match applier {
            // GitOps controllers force their way; kubectl does only when told to.
            Some(applier) => self.server_side_apply(|_| applier.name != "kubectl"),
            None if drift
                .live
                .last_applied()
                .is_some_and(|applied| self.has(applied, self.path())) =>
            {
                Fate::Overwritten
            }
            None => self.three_way_patch(),
        }
    }

    fn pulumi(&self, refreshes: bool) -> Fate {
        let drift = self.drift;
        if drift
            .declared
            .pulumi()
            .and_then(|state| state.server_side_manager())
            .is_none()
        {
            return self.three_way_patch();
        }
        // Pulumi first makes kubectl's fields its own, and so removes the undeclared ones.
        let is_taken_over =
            |manager: &Manager| manager.name.starts_with("kubectl") && !drift.declared.is_partial;
        let is_forced =
            self.desired
                .is_true_at(&["metadata", "annotations", "pulumi.com/patchForce"]);
        let program_changed = !refreshes || self.desired != drift.field.recorded;
        match self.server_side_apply(|manager| is_forced || is_taken_over(manager)) {
            Fate::Stays => overwritten_if(
                program_changed
                    && drift
                        .owners()
                        .iter()
                        .any(|owner| is_taken_over(owner.manager)),
            ),
            fate => fate,
        }
    }
}

/// Whether the live value is the desired one, give or take defaults and spelling.
fn is_fulfilled(kind: &Kind, path: &Path, desired: &Value, live: &Value) -> bool {
    match (desired, live) {
        (Value::Map(desired), Value::Map(live)) => desired.iter().all(|(key, wanted)| {
            let path = path.join(Path::of(&[key]).steps());
            live.get(key).map_or(wanted.is_zero(), |held| {
                is_fulfilled(kind, &path, wanted, held)
            })
        }),
        (Value::List(desired), Value::List(live)) => {
            desired.len() == live.len()
                && desired
                    .iter()
                    .zip(live)
                    .all(|(wanted, held)| is_fulfilled(kind, path, wanted, held))
        }
        _ => desired == live || is_same_value(kind, path, desired, live),
    }
}
