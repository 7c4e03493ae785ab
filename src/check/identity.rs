//! Whether a cluster is the one that a stack was deployed to. In another one everything would look
//! like drift, and the uids in the stack's outputs can tell.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::site::{Share, Site};
use crate::cluster::Cluster;
use crate::finding::Problem;
use crate::sources::{Declared, Origin, Provider};

const SAMPLE: usize = 24;

#[derive(PartialEq)]
enum Sighting {
    Same,
    AnotherUid,
    Missing,
}

/// Moves what belongs elsewhere to an unreadable site, so that its changes are still reported.
pub(super) fn set_strangers_apart(site: Site, share: Share) -> Vec<(Site, Share)> {
    let Share {
        mut objects,
        mut releases,
    } = share;
    let mut by_provider: BTreeMap<Arc<Provider>, Vec<&Declared>> = BTreeMap::new();
    for object in objects.iter().filter(|object| object.recorded.is_some()) {
        if let Some(provider) = &object.origin.provider {
            by_provider
                .entry(provider.clone())
                .or_default()
                .push(object);
        }
    }
    by_provider.retain(|_, objects| is_elsewhere(&site.cluster, objects));
    let strangers: Vec<Arc<Provider>> = by_provider.into_keys().collect();

    let mut shares = Vec::new();
    for provider in strangers {
        let is_theirs = |origin: &Origin| origin.provider.as_ref() == Some(&provider);
        let cause = format!(
            "this seems to be another cluster than the one that the provider {} deployed to: no \
             object has the uid that the stack recorded",
            provider.name
        );
        let cure = "Pass the right --context, or map the provider under `clusters` in \
                    driftsift.yaml. If all was deleted or rebuilt, run `pulumi up --refresh`.";
        let unreadable = Site {
            cluster: Arc::new(Cluster::Unreachable(Problem::new(cause, cure))),
            access: site.access.clone(),
            namespace: site.namespace.clone(),
            label: site.label.clone(),
            description: site.description.clone(),
            is_main: false,
        };
        let objects = objects
            .extract_if(.., |object| is_theirs(&object.origin))
            .collect();
        let releases = releases
            .extract_if(.., |release| is_theirs(&release.origin))
            .collect();
        shares.push((unreadable, Share { objects, releases }));
    }
    shares.insert(0, (site, Share { objects, releases }));
    shares
}

fn is_elsewhere(cluster: &Cluster, objects: &[&Declared]) -> bool {
    let look = |declared: &Declared| {
        let recorded = declared
            .pulumi()?
            .outputs()
            .filter(|outputs| outputs.uid.is_some() && !outputs.id.kind.is("Job"))?;
        if let Cluster::Dump(dump) = cluster {
            dump.covers(&recorded.id.kind, recorded.id.namespace.as_deref())
                .ok()?;
        }
        Some(match cluster.get(&recorded.id).ok()? {
            Some(live) if live.uid.is_none() || live.uid == recorded.uid => Sighting::Same,
            Some(_) => Sighting::AnotherUid,
            None => Sighting::Missing,
        })
    };
    // In the right cluster, one request is nearly always enough.
    if objects
        .first()
        .is_none_or(|first| look(first) == Some(Sighting::Same))
    {
        return false;
    }
    let sample: Vec<&Declared> = objects
        .iter()
        .copied()
        .step_by(objects.len().div_ceil(SAMPLE))
        .collect();
    let seen: Vec<Sighting> = sample
        .into_par_iter()
        .with_max_len(1)
        .filter_map(look)
        .collect();
    // An object or two may well have been deleted or recreated by hand.
    let enough = if seen.contains(&Sighting::AnotherUid) {
        2
    } else {
        3
    };
    !seen.contains(&Sighting::Same) && seen.len() >= enough
}
