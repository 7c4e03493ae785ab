//! Whether a cluster is the one that a stack was deployed to. In another one everything would look
//! like drift, and the uids in the stack's outputs can tell.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::cluster::{Cluster, ClusterHandle, Clusters};
use crate::kubernetes::Manager;
use crate::model::{Problem, Provider, Writer};
use crate::source::ManagedObject;

const SAMPLE: usize = 24;

#[derive(PartialEq)]
enum UidMatch {
    Same,
    /// A repair has made it again.
    Recreated,
    AnotherUid,
    Missing,
}

/// Gives each provider whose objects are elsewhere a cluster that cannot be read. Its drift is then
/// unchecked, and its changes are still reported. Returns the providers whose objects were found.
pub(super) fn set_apart(clusters: &mut Clusters, objects: &[ManagedObject]) -> Vec<Arc<Provider>> {
    let mut by_provider: BTreeMap<&Arc<Provider>, Vec<&ManagedObject>> = BTreeMap::new();
    for object in objects
        .iter()
        .filter(|object| object.declared.recorded.is_some())
    {
        if let Some(provider) = &object.declared.origin.provider {
            by_provider.entry(provider).or_default().push(object);
        }
    }
    let look = |(provider, objects): (_, Vec<_>)| {
        let handle = clusters.of(Some(Arc::as_ref(provider))).clone();
        (provider, sample(&handle.cluster, &objects), handle)
    };
    let samples: Vec<(&Arc<Provider>, Vec<UidMatch>, Arc<ClusterHandle>)> =
        by_provider.into_iter().map(look).collect();
    for (provider, seen, handle) in &samples {
        let is_anothers = samples.iter().any(|(other, seen, theirs)| {
            Arc::ptr_eq(handle, theirs)
                && other.address != provider.address
                && seen.contains(&UidMatch::Same)
        });
        if is_elsewhere(seen, is_anothers) {
            let unreadable = ClusterHandle {
                cluster: Arc::new(Cluster::Unreachable(problem(provider))),
                ..ClusterHandle::clone(handle)
            };
            clusters
                .by_provider
                .insert(Arc::clone(provider), Arc::new(unreadable));
        }
    }
    let found = samples
        .iter()
        .filter(|(_, seen, _)| seen.contains(&UidMatch::Same));
    found.map(|(provider, ..)| Arc::clone(provider)).collect()
}

fn problem(provider: &Provider) -> Problem {
    let cause = format!(
        "this seems to be another cluster than the one that the provider {} deployed to: no object \
         has the uid that the stack recorded",
        provider.name
    );
    let cure = format!(
        "Pass the right --context, or map the provider under `clusters` in driftsift.yaml. If all \
         was deleted or rebuilt, run `{}`.",
        provider.rebuild_command
    );
    Problem::new(cause, cure)
}

fn sample(cluster: &Cluster, objects: &[&ManagedObject]) -> Vec<UidMatch> {
    let look = |object: &ManagedObject| {
        let recorded = object
            .deployer
            .last_seen()
            .filter(|outputs| outputs.uid.is_some() && !outputs.id.kind.is("Job"))?;
        if let Cluster::Dump(dump) = cluster {
            dump.covers(&recorded.id.kind, recorded.id.namespace.as_deref())
                .ok()?;
        }
        // The server gives a time to each creation. A repair hands its entry over without one.
        let is_from_repair = |entry: &Manager| {
            entry.time.is_none() && object.deployer.is_named(entry) || entry.name == Writer::REPAIR
        };
        Some(match cluster.get(&recorded.id).ok()? {
            Some(live) if live.uid.is_none() || live.uid == recorded.uid => UidMatch::Same,
            Some(live) if live.managers.iter().any(is_from_repair) => UidMatch::Recreated,
            Some(_) => UidMatch::AnotherUid,
            None => UidMatch::Missing,
        })
    };
    // In the right cluster, one request is nearly always enough.
    if objects
        .first()
        .is_none_or(|first| look(first) == Some(UidMatch::Same))
    {
        return vec![UidMatch::Same];
    }
    let sample: Vec<&ManagedObject> = objects
        .iter()
        .copied()
        .step_by(objects.len().div_ceil(SAMPLE))
        .collect();
    sample
        .into_par_iter()
        .with_max_len(1)
        .filter_map(look)
        .collect()
}

/// `is_anothers` says that a provider with other settings is known to be for this cluster.
fn is_elsewhere(seen: &[UidMatch], is_anothers: bool) -> bool {
    // The repair may have been of another stack's namesake, so the other objects have their say.
    let against = Vec::from_iter(seen.iter().filter(|it| **it != UidMatch::Recreated));
    if against.len() < seen.len() && !seen.contains(&UidMatch::AnotherUid) && !is_anothers {
        return false;
    }
    // An object or two may well have been deleted or recreated by hand.
    let enough = if is_anothers {
        1
    } else if seen.contains(&UidMatch::AnotherUid) {
        2
    } else {
        3
    };
    !seen.contains(&UidMatch::Same) && against.len() >= enough
}
