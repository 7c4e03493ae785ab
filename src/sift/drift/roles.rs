//! Tells people, deployers and controllers apart by the names of their field managers.

use schemars::JsonSchema;
use serde::Deserialize;
use wildmatch::WildMatch;

use crate::kubernetes::{LiveObject, Manager};
use crate::sources::{Declared, Deployer};
use crate::value::{Path, Side};

/// In the order in which owners are blamed for a difference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sift) enum Role {
    Person,
    /// The tool that deploys this very object.
    Deployer,
    /// Many operators are just `manager`, so no list of controllers can be complete.
    Unrecognised,
    Controller,
}

/// Field managers that driftsift does not know, or takes for something else. `*` is a wildcard.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Managers {
    /// Tools that people use: what they add is real drift.
    people: Vec<String>,
    /// Controllers: what they add is not.
    controllers: Vec<String>,
}

/// These three lists hold the starts of names.
const PEOPLE: &[&str] = &[
    "kubectl",
    "k9s",
    "Mozilla",
    "node-fetch",
    "Lens",
    "OpenLens",
    "Freelens",
    "headlamp",
    "dashboard",
    "kubenav",
    "GoogleCloudConsole",
    "curl",
    "PostmanRuntime",
];

const MANIFEST_DEPLOYERS: &[&str] = &[
    "kubectl-client-side-apply",
    "kubectl-create",
    "kubectl-last-applied",
    "argocd-controller",
    "argocd-application-controller",
    "kustomize-controller",
    "helm",
    "kapp",
    "Terraform",
];

const CONTROLLERS: &[&str] = &[
    "kube-",
    "clusterrole-aggregation-controller",
    "cloud-controller-manager",
    "k3s",
    "kubelet",
    "cert-manager",
    "cainjector",
    "Reloader",
    "admissionsenforcer",
    "rancher",
    "keda",
    "pilot-discovery",
    "openshift-",
    "rollouts-controller",
    "argocd-",
    "kustomize-controller",
    "helm",
    "pulumi-",
];

impl Managers {
    pub(super) fn role(&self, manager: &Manager, declared: &Declared, live: &LiveObject) -> Role {
        let name = manager.name.as_str();
        let is_listed = |names: &[String]| {
            names
                .iter()
                .any(|listed| WildMatch::new(listed).matches(name))
        };
        if is_listed(&self.people) {
            Role::Person
        } else if is_listed(&self.controllers) {
            Role::Controller
        } else if is_named_deployer(manager, &declared.deployer) {
            Role::Deployer
        } else if name == "oc" || starts_with_any(name, PEOPLE) {
            Role::Person
        } else if acts_as_deployer(manager, declared, live) {
            Role::Deployer
        } else if starts_with_any(name, CONTROLLERS) {
            Role::Controller
        } else {
            Role::Unrecognised
        }
    }
}

fn starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

fn is_named_deployer(manager: &Manager, deployer: &Deployer) -> bool {
    let name = manager.name.trim_end_matches(".exe");
    match deployer {
        // Plain `kubectl` is a server-side apply, or else a scale or an undo.
        Deployer::Manifests if name == "kubectl" => manager.applies_server_side(),
        Deployer::Manifests => starts_with_any(name, MANIFEST_DEPLOYERS),
        Deployer::Helm { .. } => name == "helm",
        Deployer::Pulumi(state) => {
            matches!(name, "pulumi-kubernetes" | "pulumi-resource-kubernetes")
                || state.server_side_manager() == Some(name)
        }
    }
}

/// A program that embeds Helm has its own name, and so has `kubectl apply --field-manager`.
fn acts_as_deployer(manager: &Manager, declared: &Declared, live: &LiveObject) -> bool {
    match &declared.deployer {
        Deployer::Helm { .. } => {
            let mark = Path::of(&["metadata", "annotations", "meta.helm.sh/release-name"]);
            manager.extent(&mark, &live.body).is_some()
        }
        Deployer::Manifests
            if live
                .managers
                .iter()
                .any(|other| is_named_deployer(other, &declared.deployer)) =>
        {
            false
        }
        Deployer::Manifests => {
            let own = count_as_declared(manager, declared, live);
            own > 0
                && !manager.is_merged_history()
                && live
                    .managers
                    .iter()
                    .all(|other| count_as_declared(other, declared, live) <= own)
        }
        Deployer::Pulumi(_) => false,
    }
}

/// How many of a manager's fields hold their declared value.
fn count_as_declared(manager: &Manager, declared: &Declared, live: &LiveObject) -> usize {
    let is_as_declared = |path: &Path| {
        let recorded = declared
            .recorded
            .as_ref()
            .and_then(|body| path.follow(body, Side::Before));
        recorded.is_some_and(|value| !value.is_blank())
            && recorded == path.follow(&live.body, Side::After)
    };
    manager.leaves().into_iter().filter(is_as_declared).count()
}
