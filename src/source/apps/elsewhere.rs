//! Apps that deploy to another cluster than the run's own. That cluster is not asked, so their
//! objects show what the branch changes, and no drift.

use std::sync::Arc;

use super::view::Scene;
use crate::cluster::{Cluster, ClusterHandle, Clusters};
use crate::model::{Address, Declared, Desired, Problem, Provider};
use crate::source::Declarations;

/// The provider of the objects in the cluster that an app knows by this name.
pub(crate) fn other_cluster(name: &str) -> Arc<Provider> {
    Arc::new(Provider {
        stack: String::new(),
        name: name.to_owned(),
        alias: None,
        address: Address {
            context: Some(name.to_owned()),
            ..Address::default()
        },
        rebuild_command: "",
    })
}

pub(super) fn set_apart(scene: &Scene<'_>, found: &mut Declarations, clusters: &mut Clusters) {
    let is_theirs = |provider: &Arc<Provider>| *provider == other_cluster(&provider.name);
    let is_elsewhere = |it: &Declared| it.origin.provider.as_ref().is_some_and(is_theirs);
    let changes =
        |it: &Declared| (it.plan.iter()).any(|it| !matches!(it.desired, Desired::Unchanged));
    let unchanged = (found.objects).extract_if(.., |it| {
        is_elsewhere(&it.declared) && !changes(&it.declared)
    });
    (found.outcome).pass_over("unchanged objects in other clusters", unchanged.count());

    let declared = found.objects.iter().map(|it| &it.declared);
    let of_deferred = found.deferred.iter().flat_map(|it| it.providers());
    let providers = declared
        .clone()
        .map(|it| it.origin.provider.clone())
        .chain(of_deferred);
    for provider in providers.flatten().filter(is_theirs) {
        let handle = ClusterHandle {
            cluster: Arc::new(Cluster::not_asked()),
            label: Some(provider.name.as_str().into()),
            ..scene.handle.clone()
        };
        clusters
            .by_provider
            .entry(provider)
            .or_insert(Arc::new(handle));
    }
    for app in declared.filter(|it| is_elsewhere(it) && scene.following.is_app(&it.id.kind)) {
        let problem = Problem::new(
            "an app in another cluster is not followed",
            "Check that cluster's own folder with --manifests.",
        );
        let subject = clusters
            .of(app.origin.provider.as_deref())
            .subject(app.id.clone());
        found.outcome.could_not_check(problem, Some(subject));
    }
}
