//! How kustomize-controller writes an object.

use std::sync::Arc;

use crate::diff::Difference;
use crate::kubernetes::{Manager, ObjectId, Owner};
use crate::model::{DeclaredBy, DeployerFacts, Force, Mark, ServerSide, WriteStrategy, Writer};
use crate::sift::{Deployer, Drift, Judged, LastWrite, Pair, Trial};
use crate::tools::flux::ignore::IgnoreRule;
use crate::tools::flux::{KUSTOMIZATION_LABEL, KUSTOMIZATION_NAMESPACE_LABEL};
use crate::tools::manifests::{Applier, requests};
use crate::value::FieldPath;

const MANAGER: &str = "kustomize-controller";

pub(super) fn facts(kustomization: &ObjectId) -> DeployerFacts {
    let namespace = kustomization.namespace.clone().unwrap_or_default();
    let name = format!("{namespace}/{}", kustomization.name);
    let declared_by = DeclaredBy {
        tool: "flux",
        details: vec![("kustomization", name.as_str().into())],
    };
    let creator = Writer {
        name: MANAGER.into(),
        applies_server_side: true,
    };
    let label = |key, value| Mark {
        map: "labels",
        key,
        value,
    };
    DeployerFacts {
        marks: vec![
            label(KUSTOMIZATION_LABEL, kustomization.name.clone()),
            label(KUSTOMIZATION_NAMESPACE_LABEL, namespace),
        ],
        forces_conflicts: true,
        advice_for_sealed: Some("The declared value is encrypted. Run `flux reconcile`."),
        ..DeployerFacts::new(declared_by, creator)
    }
}

/// It keeps no record of its own, and so is judged as any applier of manifests is.
/// These are the Kustomization's rules for what it does not write.
pub(super) struct KustomizeController(pub Arc<[IgnoreRule]>);

impl Deployer for KustomizeController {
    fn is_named(&self, manager: &Manager) -> bool {
        manager.name == MANAGER
    }

    fn last_write(&self, owner: Owner<'_>, drift: &Drift<'_>) -> LastWrite {
        Applier.last_write(owner, drift)
    }

    fn strategy(&self, pair: Pair<'_>) -> WriteStrategy {
        let body = pair.declared.desired().unwrap_or(pair.recorded);
        WriteStrategy::ServerSide(ServerSide {
            forces: Force::Everybody,
            absorbs: if requests::keeps_additions(body) {
                Force::Nobody
            } else {
                Force::Named("kubectl")
            },
        })
    }

    fn leaves_alone(&self, pair: Pair<'_>, path: &FieldPath) -> bool {
        pair.declared
            .desired()
            .is_some_and(requests::is_never_updated)
            || requests::is_paused(&pair.live.body)
            || self.0.iter().any(|rule| rule.covers(pair.live, path))
    }

    fn try_drift_rules(&self, trial: Trial, drift: &Drift<'_>) -> Trial {
        Applier.try_drift_rules(trial, drift)
    }

    fn sift_sealed<'a>(&self, pair: Pair<'a>, difference: Difference<'a>) -> Vec<Judged<'a>> {
        Applier.sift_sealed(pair, difference)
    }
}
