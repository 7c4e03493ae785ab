//! A check of a cluster that is not asked. What the base declares stands in for the live objects,
//! so the changes and the forecast come out as usual, and no drift can.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Run;
use super::compare::resolve_namespace;
use crate::cluster::{Access, Cluster, ClusterHandle, Clusters, Dump};
use crate::kubernetes::{LiveObject, body};
use crate::model::{Comparison, Declared, Outcome, Problem, Provider, Subject};
use crate::source::ManagedObject;
use crate::value::Text;

/// `--offline`. Providers that name different contexts stay apart, as their objects may be
/// namesakes.
pub(super) fn clusters(run: &Run<'_>, providers: BTreeSet<Arc<Provider>>) -> Clusters {
    let main = Arc::new(handle(run, None));
    let mut by_context = BTreeMap::new();
    for provider in &providers {
        let context = provider.address.context.as_deref();
        let own = || context.map_or(main.clone(), |it| Arc::new(handle(run, Some(it.into()))));
        by_context.entry(context).or_insert_with(own);
    }
    let with_handle = |provider: &Arc<Provider>| {
        let own = &by_context[&provider.address.context.as_deref()];
        (provider.clone(), own.clone())
    };
    let apart = providers.iter().filter(|_| by_context.len() > 1);
    Clusters {
        by_provider: apart.map(with_handle).collect(),
        main: main.clone(),
    }
}

pub(super) fn handle(run: &Run<'_>, label: Option<Text>) -> ClusterHandle {
    let namespace = run.settings.selection.namespace();
    ClusterHandle {
        cluster: Arc::new(Cluster::not_asked()),
        access: Access::default(),
        namespace: namespace.unwrap_or("default").into(),
        label,
        description: "the base".to_owned(),
        context: None,
    }
}

/// The same clusters, with each that is not asked made of the records of its objects.
pub(super) fn stand_in(mut clusters: Clusters, objects: &[ManagedObject]) -> Clusters {
    let unasked = |clusters: &Clusters| {
        let mut handles = clusters.by_provider.values().chain([&clusters.main]);
        handles.find(|it| it.cluster.is_not_asked()).cloned()
    };
    while let Some(old) = unasked(&clusters) {
        let is_here = |it: &&Declared| {
            !it.is_hook && Arc::ptr_eq(clusters.of(it.origin.provider.as_deref()), &old)
        };
        let here = objects.iter().map(|it| &*it.declared).filter(is_here);
        let dump = Dump::stand_in(here.filter_map(|it| as_deployed(it, &old.namespace)));
        let new = Arc::new(ClusterHandle {
            cluster: Arc::new(Cluster::Dump(dump)),
            ..ClusterHandle::clone(&old)
        });
        let handles = clusters
            .by_provider
            .values_mut()
            .chain([&mut clusters.main]);
        for handle in handles.filter(|it| Arc::ptr_eq(it, &old)) {
            *handle = new.clone();
        }
    }
    clusters
}

fn as_deployed(declared: &Declared, namespace: &str) -> Option<LiveObject> {
    let mut id = declared.id.clone();
    resolve_namespace(&mut id, None, namespace);
    let mut object = body::to_object(&id, declared.recorded.as_ref()?);
    if let Some(namespace) = &id.namespace {
        object.set_at(&["metadata", "namespace"], namespace.as_str().into());
    }
    for mark in &declared.facts.marks {
        object.set_at(
            &["metadata", mark.map, mark.key],
            mark.value.as_str().into(),
        );
    }
    Some(LiveObject::from_value(object))
}

/// Takes back all that comparing has said of a stand-in as if it were a cluster.
pub(super) fn keep_changes(clusters: &Clusters, mut outcome: Outcome) -> Outcome {
    let handles = clusters.by_provider.values().chain([&clusters.main]);
    let stand_ins = handles.filter(|it| it.cluster.is_stand_in());
    let labels = BTreeSet::from_iter(stand_ins.map(|it| it.label.as_ref()));
    let is_real = |subject: &Subject| !labels.contains(&subject.cluster.as_ref());
    (outcome.findings).retain(|it| it.comparison == Comparison::Change || is_real(&it.subject));
    let stands = |(_, subject): &(Problem, Option<Subject>)| match subject {
        Some(subject) => is_real(subject),
        None => !labels.contains(&None),
    };
    outcome.unforeseen.retain(stands);
    outcome
}
