//! How the provider writes a typed resource.

use std::sync::Arc;

use super::{Typed, names, rules};
use crate::kubernetes::{Manager, Owner};
use crate::model::{Force, ServerSide, WriteStrategy, Writer};
use crate::sift::{Deployer, Drift, Field, Judged, LastWrite, Pair, Role, Trial};
use crate::tools::absorbed;
use crate::tools::terraform::deployer::CLIENT_SIDE_MANAGER;
use crate::tools::terraform::entry::Entry;
use crate::value::{FieldPath, Side, Text, Value};

#[derive(Clone)]
pub(super) struct TypedObject {
    /// The name under which a patch is applied. The other types are updated.
    applier: Option<Text>,
    forces: bool,
    /// The body that the plan's refresh read.
    refreshed: Option<Arc<Value>>,
    /// Whether the provider sends more than the body has.
    pub sends_more: bool,
}

impl TypedObject {
    pub(super) fn new(
        entry: &Entry<'_>,
        typed: Typed,
        refreshed: Option<Value>,
        has_strays: bool,
    ) -> Self {
        let last = &entry.recorded.unwrap_or(entry.newest).attributes;
        let mut attributes = last.entries_at(&[]);
        Self {
            applier: typed.is_patch().then(|| {
                last.str_at(&["field_manager"])
                    .unwrap_or("Terraform")
                    .into()
            }),
            forces: entry.newest.attributes.is_true_at(&["force"]),
            refreshed: refreshed.map(Arc::new),
            sends_more: has_strays
                || attributes.any(|(name, it)| names::is_write_only(name) && !it.is_zero()),
        }
    }

    /// Whether the plan has at this place what its refresh read.
    pub(super) fn keeps(&self, desired: &Value, path: &FieldPath) -> bool {
        // An item without a key has no place of its own in the refreshed list.
        let place = path.up_to_item(|item| item.key.is_empty());
        let refreshed = self.refreshed.as_deref();
        refreshed
            .is_some_and(|it| place.follow(it, Side::After) == place.follow(desired, Side::After))
    }

    pub(super) fn creator(&self) -> Writer {
        (self.applier.as_deref()).map_or(Writer::updating(CLIENT_SIDE_MANAGER), Writer::applying)
    }
}

impl Deployer for TypedObject {
    fn is_named(&self, writer: &Manager) -> bool {
        match &self.applier {
            Some(name) => writer.applies_server_side() && writer.name == name,
            None => writer.name == CLIENT_SIDE_MANAGER,
        }
    }

    /// The state has what the server answered, so a difference is from some other write.
    fn last_write(&self, _: Owner<'_>, _: &Drift<'_>) -> LastWrite {
        LastWrite::Other
    }

    fn strategy(&self, _: Pair<'_>) -> WriteStrategy {
        if self.applier.is_none() {
            return WriteStrategy::Whole;
        }
        WriteStrategy::ServerSide(ServerSide {
            forces: if self.forces {
                Force::Everybody
            } else {
                Force::Nobody
            },
            ..ServerSide::default()
        })
    }

    /// An apply makes the object what the plan says, wherever that is not what the refresh read.
    fn leaves_alone(&self, pair: Pair<'_>, path: &FieldPath) -> bool {
        let desired = pair.declared.desired().filter(|_| self.applier.is_none());
        desired.is_some_and(|desired| self.keeps(desired, path))
    }

    fn try_drift_rules(&self, trial: Trial, drift: &Drift<'_>) -> Trial {
        let trial = trial.by(rules::OF_SPELLING, |test| test(&drift.field));
        trial.by(rules::OF_DRIFT, |test| test(self, drift))
    }

    fn try_change_rules(&self, trial: Trial, field: &Field<'_>) -> Trial {
        let trial = trial.by(rules::OF_SPELLING, |test| test(field));
        trial.by(rules::OF_CHANGES, |test| test(self, field))
    }

    /// An apply puts back all that the code says, so what is older than the last one is as the code
    /// has it. An object that was only imported is still its creator's.
    fn find_unseen<'a>(&self, pair: Pair<'a>, judged: &[Judged<'_>]) -> Vec<Judged<'a>> {
        let own = pair.live.managers.iter().filter(|it| self.is_named(it));
        let applied = own.filter_map(|manager| manager.time).max();
        let is_editor = |manager: &Manager, role: Role| match applied {
            _ if !matches!(role, Role::Person | Role::Unrecognised) => false,
            Some(applied) => manager.time.is_none_or(|time| time >= applied),
            None => role == Role::Person && !CREATORS.contains(&manager.name.as_str()),
        };
        absorbed::find(pair, judged, &is_editor, absorbed::Refresh::CopiesAll)
    }
}

const CREATORS: [&str; 3] = ["kubectl", "kubectl-client-side-apply", "kubectl-create"];
