//! Whatever applies plain manifests. Only the live object says whether that is kubectl or a
//! GitOps controller.

use std::path::Path;
use std::sync::Arc;

use super::{encrypted, requests};
use crate::diff::Difference;
use crate::kubernetes::body::{CLIENT_SIDE_APPLY, SERVER_SIDE_APPLY};
use crate::kubernetes::{LiveObject, Manager, Owner};
use crate::model::{Declared, DeclaredBy, DeployerFacts, Force, ServerSide, WriteStrategy, Writer};
use crate::sift::{Deployer, Drift, Judged, LastWrite, Pair, Role, Trial};
use crate::tools::flux::kustomization::rules as kustomization;
use crate::value::{FieldPath, Side, Value};

const FLUX: &str = "kustomize-controller";
/// It holds the last-applied annotation, and nothing else, once kubectl applies server-side.
const ANNOTATION_KEEPER: &str = "kubectl-last-applied";

/// The starts of their managers' names.
const APPLIERS: &[&str] = &[
    CLIENT_SIDE_APPLY,
    "kubectl-create",
    ANNOTATION_KEEPER,
    "argocd-controller",
    "argocd-application-controller",
    FLUX,
    "helm",
    "kapp",
    "fleetagent",
    "Terraform",
];

pub(crate) struct Applier;

impl Applier {
    /// `kustomization` is the folder that the objects were built from, if they were.
    pub(crate) fn facts(kustomization: Option<&Path>) -> Arc<DeployerFacts> {
        let folder = kustomization.map(|folder| Value::from(&*folder.to_string_lossy()));
        let (tool, details) = match folder {
            Some(folder) => ("kustomize", vec![("kustomization", folder)]),
            None => ("manifests", Vec::new()),
        };
        // Where no other object shows how they are applied, the usual way is assumed.
        let creator = Writer::updating(CLIENT_SIDE_APPLY);
        Arc::new(DeployerFacts {
            advice_for_sealed: Some(
                "SOPS encrypts the declared value. Deploy again, or pass the decrypted manifests.",
            ),
            ..DeployerFacts::new(DeclaredBy { tool, details }, creator)
        })
    }
}

impl Deployer for Applier {
    fn is_named(&self, manager: &Manager) -> bool {
        match manager.program() {
            // Plain `kubectl` is a server-side apply, or else a scale or an undo.
            "kubectl" => manager.applies_server_side(),
            name => APPLIERS.iter().any(|start| name.starts_with(start)),
        }
    }

    /// `kubectl apply --field-manager` takes any name. Where no known name has written the object,
    /// the deployer is whoever owns the most fields that are as declared.
    fn acts_as(&self, manager: &Manager, declared: &Declared, live: &LiveObject) -> bool {
        if live.managers.iter().any(|other| self.is_named(other)) {
            return false;
        }
        let own = count_as_declared(manager, declared, live);
        own > 0
            && live
                .managers
                .iter()
                .all(|other| count_as_declared(other, declared, live) <= own)
    }

    fn last_write(&self, owner: Owner<'_>, drift: &Drift<'_>) -> LastWrite {
        last_write_by_annotation(owner, drift)
    }

    /// The next apply is taken to be of the same kind as the last.
    fn strategy(&self, pair: Pair<'_>) -> WriteStrategy {
        let is_applier = |manager: &&Manager| {
            manager.applies_server_side()
                && manager.name != ANNOTATION_KEEPER
                && pair.role(manager) == Role::Deployer
        };
        let Some(applier) = pair.live.managers.iter().find(is_applier) else {
            return WriteStrategy::ThreeWayFromLastApplied;
        };
        // GitOps controllers force their way; kubectl does only when it is told to.
        let forces = if applier.name == "kubectl" {
            Force::Nobody
        } else {
            Force::Everybody
        };
        let absorbs = if applier.name == FLUX && !requests::keeps_additions(&pair.live.body) {
            Force::Named("kubectl")
        } else {
            Force::Nobody
        };
        WriteStrategy::ServerSide(ServerSide { forces, absorbs })
    }

    /// A server-side apply leaves no entry of a client-side one, so with both, either may be a
    /// person's. The same goes for another tool's.
    fn applies_as(&self, pair: Pair<'_>) -> Option<&str> {
        let mut appliers = pair.live.managers.iter().filter(|it| self.is_named(it));
        let is_plain =
            |it: &Manager| it.name.starts_with(SERVER_SIDE_APPLY) && it.name != CLIENT_SIDE_APPLY;
        let is_kubectl = appliers.clone().any(|it| it.name == SERVER_SIDE_APPLY);
        (is_kubectl && appliers.all(is_plain)).then_some(SERVER_SIDE_APPLY)
    }

    fn guesses_strategy(&self, pair: Pair<'_>) -> bool {
        pair.live.managers.is_empty()
    }

    /// kubectl does, and the controllers that apply as it does leave that out.
    fn is_strict(&self, pair: Pair<'_>) -> bool {
        let mut appliers = pair.live.managers.iter().filter(|it| self.is_named(it));
        appliers.all(|applier| applier.program().starts_with("kubectl"))
    }

    fn leaves_alone(&self, pair: Pair<'_>, path: &FieldPath) -> bool {
        let is_flux = |manager: &Manager| manager.name == FLUX;
        let desired = pair.declared.desired();
        pair.live.managers.iter().any(is_flux)
            && (desired.is_some_and(requests::is_never_updated)
                || requests::is_paused(&pair.live.body)
                || kustomization::leaves_alone(pair.live, path, pair.evidence))
    }

    fn try_drift_rules(&self, trial: Trial, drift: &Drift<'_>) -> Trial {
        trial.by(kustomization::RULES, |test| test(drift))
    }

    fn sift_sealed<'a>(&self, pair: Pair<'a>, difference: Difference<'a>) -> Vec<Judged<'a>> {
        vec![encrypted::judge(pair, difference)]
    }
}

/// What a deployer last sent, if its only note of that is the last-applied annotation.
pub(crate) fn last_write_by_annotation(owner: Owner<'_>, drift: &Drift<'_>) -> LastWrite {
    let applied = drift
        .live
        .last_applied()
        .filter(|_| owner.manager.keeps_last_applied());
    match applied {
        _ if drift.is_addition_sent_by(owner) => LastWrite::Other,
        Some(applied) if drift.is_as_declared_in(applied) => LastWrite::AsDeclared,
        Some(_) => LastWrite::Other,
        None => LastWrite::Unrecorded,
    }
}

/// How many of a manager's fields hold their declared value, or may.
fn count_as_declared(manager: &Manager, declared: &Declared, live: &LiveObject) -> usize {
    let is_as_declared = |path: &FieldPath| {
        let recorded = declared
            .recorded
            .as_ref()
            .and_then(|body| path.follow(body, Side::Before));
        matches!(recorded, Some(Value::Sealed))
            || recorded.is_some_and(|value| !value.is_blank())
                && recorded == path.follow(&live.body, Side::After)
    };
    manager
        .leaves_in(declared.recorded.as_ref(), &live.body)
        .into_iter()
        .filter(is_as_declared)
        .count()
}
