//! Flux. Its Kustomizations and HelmReleases are apps, which are followed from the manifests or,
//! with `--flux`, from the cluster.

mod controller;
pub(crate) mod envsubst;
mod generated;
mod ignore;
mod inserted;
pub(super) mod kustomization;
mod release;
mod source;

use super::{Selection, Tool};
use crate::cluster::Clusters;
use crate::secrets::Secrets;
use crate::sift::{About, describe};
use crate::source::apps::{App, View};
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

/// Whether an app is suspended once the branch is merged. `flux suspend` does that in the cluster
/// alone, and it then lasts unless the repository has a say in that field.
fn is_suspended(app: &App, view: &View<'_>) -> bool {
    const PLACE: &[&str] = &["spec", "suspend"];
    let states_it = |it: &App| it.body.at(PLACE).is_some();
    if states_it(app) || view.deployed(&app.id).is_some_and(|it| states_it(&it)) {
        return app.body.is_true_at(PLACE);
    }
    (view.in_cluster(&app.id)).is_some_and(|it| it.body.is_true_at(PLACE))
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
