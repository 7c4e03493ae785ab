//! Flux. Its Kustomizations and HelmReleases are apps, which are followed from the manifests or,
//! with `--flux`, from the cluster.

mod controller;
pub(crate) mod envsubst;
mod generated;
mod ignore;
pub(super) mod kustomization;
mod release;
pub(crate) mod selector;
mod source;

use super::{Selection, Tool};
use crate::cluster::Clusters;
use crate::secrets::Secrets;
use crate::sift::{About, describe};
use crate::source::{Expansion, Roots};
use crate::value::Value;

pub(crate) use release::unfollowed::note_values_from;

pub(super) const KUSTOMIZATION_LABEL: &str = "kustomize.toolkit.fluxcd.io/name";
const KUSTOMIZATION_NAMESPACE_LABEL: &str = "kustomize.toolkit.fluxcd.io/namespace";

pub(super) const KUSTOMIZATION: (&str, &str) = ("kustomize.toolkit.fluxcd.io/v1", "Kustomization");
const HELM_RELEASE: (&str, &str) = ("helm.toolkit.fluxcd.io/v2", "HelmRelease");

pub(super) struct Flux;

impl Tool for Flux {
    fn describe(&self, selection: &Selection) -> Vec<String> {
        let within = selection.namespace_scope().describe();
        let name = format!("Flux's Kustomizations and HelmReleases{within}");
        Vec::from_iter(selection.flux.then_some(name))
    }

    fn has_plan(&self, selection: &Selection) -> bool {
        selection.flux && selection.base_ref.is_some()
    }

    fn is_from_repository(&self, selection: &Selection) -> bool {
        selection.flux
    }

    fn select(&self, selection: &Selection, roots: &mut Roots) {
        let following = &mut roots.following;
        following.controllers.push(&Flux);
        if selection.flux {
            (following.from_cluster).push((&Flux, selection.namespace_scope()));
        }
    }

    fn rules(&self) -> Vec<&'static About> {
        describe(kustomization::rules::RULES).collect()
    }

    fn amend(&self, expansion: &mut Expansion, clusters: &Clusters, secrets: &Secrets) {
        release::unfollowed::amend(expansion, clusters, secrets);
        let repeats = release::Repeats::among(&expansion.objects);
        expansion.rechecks.push(Box::new(repeats));
    }
}

pub(crate) fn is_of_helm_release(body: &Value) -> bool {
    release::owner_of(body).is_some()
}

/// An app's `commonMetadata` overrides what an object says, and leaves its pods alone.
fn add_common_metadata(object: &mut Value, app: &Value) {
    for map in ["labels", "annotations"] {
        for (key, value) in app.entries_at(&["spec", "commonMetadata", map]) {
            object.set_at(&["metadata", map, key], value.clone());
        }
    }
}

/// The name of the kubeconfig with which an app deploys to another cluster.
fn other_cluster_of(app: &Value) -> Option<&str> {
    let mut holders = ["secretRef", "configMapRef"].into_iter();
    holders.find_map(|holder| app.str_at(&["spec", "kubeConfig", holder, "name"]))
}
