//! Reads the objects that the Applications list, and declares each with the record that it holds.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::application::Application;
use super::deployer::{SyncedObject, facts};
use super::ignore;
use super::record::{Basis, Record};
use super::status::{NOT_MANAGED, Resource, Standing};
use crate::cluster::{Cluster, ClusterHandle, Reading};
use crate::kubernetes::{Kind, ObjectId};
use crate::model::{Declared, Origin, Problem, Provenance};
use crate::source::{Expansion, ManagedObject};

pub(super) const NOT_YET_SYNCED: &str = "objects that Argo CD has yet to sync";
const NO_COPY: &str = "the object has no last-applied copy";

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
    for ((application, resource), record) in records {
        let has_deployed = application.has_synced || with_objects.contains(&*application.name);
        let (id, outcome) = (&resource.id, &mut expansion.outcome);
        let subject = || Some(handle.subject(id.clone()));
        match record {
            Ok(record) if record.is_copy && resource.standing == Standing::NotCompared => {
                outcome.pass_over(NOT_MANAGED, 1);
            }
            Ok(record)
                if matches!(record.basis, Basis::Missing | Basis::NotSynced)
                    && awaits_sync(resource, has_deployed) =>
            {
                let may_be_deleted = record.basis == Basis::Missing
                    && has_deployed
                    && application.was_synced_selectively;
                if may_be_deleted {
                    outcome.could_not_check(new_or_deleted(), subject());
                } else {
                    outcome.pass_over(NOT_YET_SYNCED, 1);
                }
            }
            Ok(record) if record.basis == Basis::NotSynced => {
                outcome.could_not_check(nothing_recorded(), subject());
            }
            Ok(record) => {
                if let Some(problem) = may_hide_a_removal(application, resource, &record) {
                    outcome.could_not_check(problem, subject());
                }
                expansion
                    .objects
                    .push(managed(application, resource, record));
                continue;
            }
            Err(problem) => outcome.could_not_check(problem, subject()),
        }
        super::grant(&handle.cluster, id, &["get", "list"], &mut expansion.rights);
    }
}

/// Whether an object that Argo CD has not written may simply be new.
pub(super) fn awaits_sync(resource: &Resource, has_deployed: bool) -> bool {
    resource.standing != Standing::Same && (resource.may_be_new || !has_deployed)
}

/// Without a copy, only Argo CD's own comparison with the synced source would show a removed field.
fn may_hide_a_removal(
    application: &Application,
    resource: &Resource,
    record: &Record,
) -> Option<Problem> {
    if record.basis != Basis::Owners || record.is_as_created || application.is_unchecked {
        return None;
    }
    let (state, cure) = match resource.standing {
        Standing::Same | Standing::Drifted => return None,
        Standing::Behind => (
            "is OutOfSync with a source that has changed",
            "See the difference with `argocd app diff`, and sync the Application.",
        ),
        Standing::NotCompared => (
            "has not been compared by Argo CD",
            "See the Application's conditions with `argocd app get`.",
        ),
    };
    Some(Problem::new(
        format!("{NO_COPY} and {state}, so a removed field would go unseen"),
        cure,
    ))
}

pub(super) fn is_for_lack_of_a_copy(problem: &Problem) -> bool {
    problem.cause.starts_with(NO_COPY)
}

/// One record for each id, in their order. The comparison gets the same version of each object, or
/// a sync in between would look like drift.
pub(super) fn read(
    cluster: &Cluster,
    kind: &Kind,
    ids: &[&ObjectId],
) -> Vec<Result<Record, Problem>> {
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

fn managed(application: &Arc<Application>, resource: &Resource, record: Record) -> ManagedObject {
    let facts = facts(&application.name, application.is_syncing);
    let mut declared = Declared {
        provenance: match (record.basis, resource.standing) {
            (Basis::LastApplied, _) | (_, Standing::Same) => Provenance::Cluster,
            _ => Provenance::Owners,
        },
        ..Declared::new(
            resource.id.clone(),
            Some(record.body),
            Origin::default(),
            facts,
        )
    };
    let deployer = Box::new(SyncedObject {
        application: application.clone(),
        ignored_managers: ignore::tolerate(
            &mut declared,
            &application.own_rules,
            &application.shared_rules,
        ),
        synced_at: record.synced_at,
        may_have_lost_a_field: record.basis == Basis::Owners
            && resource.standing == Standing::Drifted,
    });
    ManagedObject {
        declared: Box::new(declared),
        deployer,
    }
}

fn new_or_deleted() -> Problem {
    Problem::new(
        "the object is missing, and nothing says whether it is new in the source or was deleted",
        "Sync its Application.",
    )
}

fn nothing_recorded() -> Problem {
    Problem::new(
        "the object has neither a last-applied annotation nor a field that Argo CD owns",
        "Sync its Application. For a dump, pass kubectl --show-managed-fields.",
    )
}
