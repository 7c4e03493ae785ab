//! Reads the objects that the Applications list, and declares each with the record that it holds.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::application::{Application, Resource};
use super::deployer::SyncedObject;
use super::record::{Basis, Record};
use crate::cluster::{Cluster, ClusterHandle, Reading};
use crate::kubernetes::{Kind, ObjectId};
use crate::model::{Declared, Origin, Problem};
use crate::source::{Expansion, ManagedObject};

/// An object, and the Application that lists it.
type Listed<'a> = (&'a Arc<Application>, &'a Resource);

pub(super) fn declare(
    handle: &ClusterHandle,
    applications: &[Arc<Application>],
    expansion: &mut Expansion,
) {
    // Where two Applications share an object, it has still only one record.
    let mut by_kind: BTreeMap<&Kind, BTreeMap<&ObjectId, Listed<'_>>> = BTreeMap::new();
    for application in applications {
        for resource in &application.resources {
            let of_kind = by_kind.entry(&resource.id.kind).or_default();
            of_kind
                .entry(&resource.id)
                .or_insert((application, resource));
        }
    }
    let records: Vec<(Listed<'_>, Result<Record, Problem>)> = by_kind
        .into_par_iter()
        .flat_map_iter(|(kind, listed)| {
            let records = read(
                &handle.cluster,
                kind,
                &Vec::from_iter(listed.keys().copied()),
            );
            listed.into_values().zip(records)
        })
        .collect();

    let exists = |record: &Result<Record, Problem>| {
        record
            .as_ref()
            .is_ok_and(|record| record.basis != Basis::Missing)
    };
    let with_objects = records.iter().filter(|(_, record)| exists(record));
    let with_objects: HashSet<&str> = with_objects
        .map(|((application, _), _)| &*application.name)
        .collect();
    let mut without_copy = BTreeSet::new();
    for ((application, resource), record) in records {
        let has_deployed = application.has_synced || with_objects.contains(&*application.name);
        let awaits_sync = resource.is_out_of_sync && (resource.may_be_new || !has_deployed);
        let id = &resource.id;
        match record {
            Ok(record)
                if matches!(record.basis, Basis::Missing | Basis::NotSynced) && awaits_sync =>
            {
                expansion
                    .outcome
                    .pass_over("objects that Argo CD has yet to sync", 1);
            }
            Ok(record) if record.basis == Basis::NotSynced => {
                expansion
                    .outcome
                    .could_not_check(nothing_recorded(), Some(handle.subject(id.clone())));
            }
            Ok(record) => {
                without_copy.extend((record.basis == Basis::Owners).then_some(&*application.name));
                expansion.objects.push(managed(application, id, record));
                continue;
            }
            Err(problem) => expansion
                .outcome
                .could_not_check(problem, Some(handle.subject(id.clone()))),
        }
        // The next run reads this object too, though no declaration asks for it.
        let served = handle.cluster.resolve(&id.kind).ok().flatten();
        let plural = served.map_or_else(|| id.kind.guess_plural(), |served| served.plural);
        expansion.rights.grant(
            id.namespace.as_ref(),
            id.kind.group(),
            &plural,
            &["get", "list"],
        );
    }
    expansion
        .outcome
        .warnings
        .extend(warning_of_limit(&without_copy));
}

/// One record for each id, in their order. The comparison gets the same version of each object, or
/// a sync in between would look like drift.
fn read(cluster: &Cluster, kind: &Kind, ids: &[&ObjectId]) -> Vec<Result<Record, Problem>> {
    let records = Vec::from_iter(ids.iter().map(|_| OnceLock::new()));
    let visit = |index: usize, reading: Reading<'_>| {
        records[index].get_or_init(|| reading.map(Record::of).map_err(Clone::clone));
    };
    match cluster.resolve(kind) {
        Ok(Some(served)) => cluster.read_ahead(&served, ids, &visit),
        Ok(None) => {}
        Err(failure) => (0..ids.len()).for_each(|index| visit(index, Err(&failure.problem))),
    }
    let records = records.into_iter().map(OnceLock::into_inner);
    records
        .map(|record| record.unwrap_or_else(|| Ok(Record::of(None))))
        .collect()
}

fn managed(application: &Arc<Application>, id: &ObjectId, record: Record) -> ManagedObject {
    let rules = application
        .own_rules
        .iter()
        .chain(&*application.shared_rules);
    let rules = Vec::from_iter(rules.filter(|rule| rule.selects(id)));
    let origin = Origin {
        ignored: rules.iter().flat_map(|rule| rule.paths.clone()).collect(),
        ..Origin::default()
    };
    ManagedObject {
        deployer: Box::new(SyncedObject {
            application: application.clone(),
            ignored_managers: rules
                .iter()
                .flat_map(|rule| rule.managers.clone())
                .collect(),
            synced_at: record.synced_at,
        }),
        declared: Declared::new(id.clone(), Some(record.body), origin),
    }
}

fn nothing_recorded() -> Problem {
    Problem::new(
        "the object has neither a last-applied annotation nor a field that Argo CD owns",
        "Sync its Application. For a dump, pass kubectl --show-managed-fields.",
    )
}

fn warning_of_limit(applications: &BTreeSet<&str>) -> Option<String> {
    const MOST_NAMED: usize = 3;
    let mut names = Vec::from_iter(applications.iter().copied().take(MOST_NAMED)).join(", ");
    if applications.len() > MOST_NAMED {
        names += &format!(" and {} more", applications.len() - MOST_NAMED);
    }
    (!applications.is_empty()).then(|| {
        format!(
            "Objects of {names} have no last-applied copy, as under server-side apply. For those, \
             a missing object and a field that a person owns are found, but no earlier value and \
             no removed field."
        )
    })
}
