//! How Argo CD writes an object, and what can be said of a field that it has no record of.

use std::sync::Arc;

use jiff::Timestamp;

use super::application::Application;
use super::rules;
use crate::diff::Difference;
use crate::kubernetes::{Extent, LiveObject, Manager, Owner, defaults};
use crate::model::{DeclaredBy, DeployerFacts, Force, ServerSide, WriteStrategy, Writer};
use crate::sift::{Deployer, Drift, Judged, LastWrite, Pair, Role, Trial};
use crate::tools::manifests::last_write_by_annotation;
use crate::value::{FieldPath, Text, Value};

const UNRECORDED: &str = "Argo CD kept no copy of the object, so the value that it deployed here, \
                          if any, is not known.";

pub(super) struct SyncedObject {
    pub application: Arc<Application>,
    /// The `managedFieldsManagers` whose fields are to be ignored.
    pub ignored_managers: Vec<Text>,
    /// When Argo CD last wrote the object.
    pub synced_at: Option<Timestamp>,
    /// Whether Argo CD finds that it has drifted, and there is no copy to show how.
    pub may_have_lost_a_field: bool,
}

pub(super) fn is_argo_cd(manager: &Manager) -> bool {
    matches!(
        manager.program(),
        "argocd-controller" | "argocd-application-controller" | "argocd-applicationset-controller"
    )
}

/// Whoever recreates an object owns all of it, its defaults too, and leaves Argo CD no field.
pub(super) fn is_recreated(live: &LiveObject) -> bool {
    !live.managers.iter().any(is_argo_cd)
}

pub(super) fn facts(application: &str, is_syncing: bool) -> DeployerFacts {
    let declared_by = DeclaredBy {
        tool: "argocd",
        details: vec![("application", application.into())],
    };
    DeployerFacts {
        is_deploying: is_syncing,
        advice_for_sealed: Some(
            "Nothing in the cluster records what Argo CD deployed here. Sync the Application, and \
             remove by hand what the sync leaves.",
        ),
        ..DeployerFacts::new(declared_by, Writer::updating("argocd-controller"))
    }
}

impl Deployer for SyncedObject {
    fn is_named(&self, manager: &Manager) -> bool {
        is_argo_cd(manager)
    }

    fn last_write(&self, owner: Owner<'_>, drift: &Drift<'_>) -> LastWrite {
        last_write_by_annotation(owner, drift)
    }

    fn strategy(&self, pair: Pair<'_>) -> WriteStrategy {
        let mut own = pair
            .live
            .managers
            .iter()
            .filter(|manager| is_argo_cd(manager));
        if own.any(Manager::applies_server_side) {
            WriteStrategy::ServerSide(ServerSide {
                forces: Force::Everybody,
                ..ServerSide::default()
            })
        } else {
            WriteStrategy::ThreeWayFromLastApplied
        }
    }

    fn try_drift_rules(&self, trial: Trial, drift: &Drift<'_>) -> Trial {
        trial.by(rules::BY_MANAGERS, |test| {
            test(&self.ignored_managers, drift)
        })
    }

    /// Someone else owns the field, and may have added it or changed it.
    fn sift_sealed<'a>(&self, pair: Pair<'a>, difference: Difference<'a>) -> Vec<Judged<'a>> {
        // The object has appeared, or lost the field, since its record was read.
        if difference.path.is_empty() || difference.after.is_none() {
            return Vec::new();
        }
        // Whoever applied the object before Argo CD took it over still owns its defaults. Anyone
        // since then has chosen the value, even if it is the default. A scale has no time.
        let is_later = |manager: &Manager| {
            !is_recreated(pair.live) && (manager.time.is_none() || manager.time >= self.synced_at)
        };
        let was_chosen = pair
            .live
            .owners(&difference.path)
            .iter()
            .map(|owner| owner.manager)
            .filter(|manager| pair.role(manager) == Role::Person && is_later(manager))
            .any(|manager| !came_with_another_edit(pair.live, &difference.path, manager));
        let before = was_chosen.then_some(&Value::Unknown);
        let mut judged = pair.judge(Difference {
            before,
            ..difference
        });
        judged.difference.before = Some(&Value::Unknown);
        if judged.judgement.rule.is_none() {
            judged.note = Some(UNRECORDED.to_owned());
        }
        vec![judged]
    }

    fn find_unseen<'a>(&self, pair: Pair<'a>, judged: &[Judged<'_>]) -> Vec<Judged<'a>> {
        let unseen = || rules::out_of_sync::judge(self, pair, judged);
        Vec::from_iter(self.may_have_lost_a_field.then(unseen).flatten())
    }
}

/// A writer also owns the defaults that its edit brings: those inside a block that it adds, such as
/// a probe, and those that follow from a field that it sets, such as a Service's type.
fn came_with_another_edit(live: &LiveObject, path: &FieldPath, writer: &Manager) -> bool {
    let extent_at = |path: &FieldPath| Some(writer.owner(path, &live.body)?.extent);
    let parent = path.ancestor(1);
    let is_declared = |owner: &Owner<'_>| is_argo_cd(owner.manager);
    extent_at(&parent) == Some(Extent::Container) && !live.owners(&parent).iter().any(is_declared)
        || defaults::switch_of(&live.id.kind, path).is_some_and(|it| extent_at(&it).is_some())
}
