//! Finds Helm's records in a cluster, and tells which revision counts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Record;
use crate::cluster::{Cluster, Failure, Listing, StateSecret};
use crate::kubernetes::{Kind, LiveObject, ObjectId};
use crate::model::Problem;
use crate::value::Text;

pub(crate) const RECORD_SECRET: StateSecret = StateSecret {
    secret_type: "helm.sh/release.v1",
    name_start: "sh.helm.release.",
};

/// Where Helm keeps its records.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Driver {
    Secret,
    ConfigMap,
    /// SQL or memory, which leave nothing in the cluster.
    Elsewhere,
}

impl Driver {
    pub(crate) fn named(name: &str) -> Self {
        match name.to_lowercase().as_str() {
            "secret" | "secrets" => Self::Secret,
            "configmap" | "configmaps" => Self::ConfigMap,
            _ => Self::Elsewhere,
        }
    }

    pub(crate) fn from_environment() -> Option<Self> {
        std::env::var("HELM_DRIVER")
            .ok()
            .filter(|name| !name.is_empty())
            .map(|name| Self::named(&name))
    }
}

/// The stored revisions of one release that can matter, oldest first. Never empty.
#[derive(Clone)]
pub(crate) struct Revisions(Vec<Arc<LiveObject>>);

/// By namespace and name.
pub(crate) type StoredReleases = BTreeMap<(Text, Text), Revisions>;

pub(crate) struct History {
    /// The newest deployed revision, or else the last one.
    pub record: Record,
    /// The revisions that failed or are pending, and may have been applied in part. Oldest first.
    pub others: Vec<Record>,
}

impl History {
    /// How many of the others a successful deploy has followed.
    pub(crate) fn count_superseded_failures(&self) -> usize {
        let is_followed = |other: &Record| {
            other.revision < self.record.revision && self.record.status() == "deployed"
        };
        self.others.partition_point(is_followed)
    }

    pub(crate) fn last(&self) -> &Record {
        self.others
            .last()
            .filter(|other| other.revision > self.record.revision)
            .unwrap_or(&self.record)
    }
}

fn number(stored: &LiveObject) -> u32 {
    stored
        .label("version")
        .and_then(|version| version.parse().ok())
        .unwrap_or_default()
}

fn is_deployed(stored: &LiveObject) -> bool {
    stored.label("status") == Some("deployed")
}

impl Revisions {
    /// The last revision and its status, which move whenever Helm acts.
    pub(crate) fn head(&self) -> Option<(u32, &str)> {
        self.0
            .last()
            .map(|last| (number(last), last.label("status").unwrap_or_default()))
    }

    pub(crate) fn driver(&self) -> Driver {
        self.0
            .first()
            .map_or(Driver::Secret, |stored| Driver::named(&stored.id.kind.name))
    }

    pub(crate) fn is_uninstalled(&self) -> bool {
        matches!(self.head(), Some((_, "uninstalled")))
    }

    pub(crate) fn decode(&self) -> Result<History, Problem> {
        let decode = |stored: &Arc<LiveObject>| {
            let stored_at = stored
                .managers
                .iter()
                .filter_map(|manager| manager.time)
                .max();
            Record::decode(stored.body.str_at(&["data", "release"]).unwrap_or_default())
                .map(|record| record.stored_at(stored_at))
                .map_err(|error| {
                    let cause = format!("Helm's record {} is corrupt: {error:#}", stored.id.name);
                    Problem::new(
                        cause,
                        "Restore it from a backup, or delete it and deploy the release again.",
                    )
                })
        };
        let counts = self
            .0
            .iter()
            .rposition(|stored| is_deployed(stored))
            .unwrap_or(self.0.len() - 1);
        let record = decode(&self.0[counts])?;
        // An earlier failure only explains leftovers, and is not worth failing for.
        let mut others: Vec<Record> = self.0[..counts]
            .iter()
            .filter_map(|stored| decode(stored).ok())
            .collect();
        for later in &self.0[counts + 1..] {
            others.push(decode(later)?);
        }
        Ok(History { record, others })
    }
}

pub(crate) fn name_of_record(release: &str, revision: u32) -> Text {
    format!("sh.helm.release.v1.{release}.v{revision}").into()
}

pub(crate) fn kind_of(driver: Driver) -> Result<Kind, Problem> {
    match driver {
        Driver::Secret => Ok(Kind::new("v1", "Secret")),
        Driver::ConfigMap => Ok(Kind::new("v1", "ConfigMap")),
        Driver::Elsewhere => Err(Problem::new(
            "Helm's driver keeps no records in the cluster",
            "Set HELM_DRIVER to secret or configmap, or pass `helm get manifest` with --manifests.",
        )),
    }
}

/// The releases of these names in a namespace; with no names, all in one or every namespace.
pub(crate) fn find(
    cluster: &Cluster,
    driver: Driver,
    namespace: Option<&str>,
    names: &[&str],
) -> Result<StoredReleases, Failure> {
    const MOST_NAMES_IN_A_URL: usize = 40;
    let kind = kind_of(driver)?;
    if let Cluster::Dump(dump) = cluster {
        dump.covers(&kind, namespace)?;
    }
    let named = match names.len() {
        1..=MOST_NAMES_IN_A_URL => format!(",name in ({})", names.join(",")),
        _ => String::new(),
    };
    let list = |selector: &str| {
        let listing = Listing {
            namespace,
            labels: Some(&format!("{selector}{named}")),
            is_metadata_only: false,
        };
        cluster
            .list(&kind, listing)
            .map(|stored| by_release(stored, names))
    };
    // Most records are superseded, and large, and say nothing about today.
    let current = || list("owner=helm,status!=superseded");
    let expected = || {
        if names.is_empty() {
            self::names(cluster, driver, namespace).map(|all| all.len())
        } else {
            Ok(names.len())
        }
    };
    match rayon::join(current, expected) {
        (Err(failure), _) if failure.is_forbidden() && !names.is_empty() => {
            probe_all(cluster, &kind, namespace, names).ok_or(failure)
        }
        // Deleting a record by hand can leave only superseded ones.
        (Ok(releases), Ok(expected)) if releases.len() < expected => list("owner=helm"),
        (releases, expected) => releases.and_then(|releases| expected.map(|_| releases)),
    }
}

/// The revisions that were once deployed before this one, as far as Helm keeps them. The newest
/// comes first.
pub(crate) fn superseded(
    cluster: &Cluster,
    driver: Driver,
    namespace: &str,
    name: &str,
    before: u32,
) -> Result<Vec<Record>, Failure> {
    let kind = kind_of(driver)?;
    let listing = Listing {
        namespace: Some(namespace),
        labels: Some(&format!("owner=helm,status=superseded,name={name}")),
        is_metadata_only: false,
    };
    let get = |revision| {
        let id = ObjectId {
            kind: kind.clone(),
            namespace: Some(namespace.into()),
            name: name_of_record(name, revision),
        };
        cluster.get(&id).transpose()
    };
    let mut stored = match cluster.list(&kind, listing) {
        Err(failure) if failure.is_forbidden() => (1..before).rev().map_while(get).collect(),
        listed => listed,
    }?;
    stored.retain(|it| it.label("name") == Some(name) && number(it) < before);
    stored.sort_by_key(|it| std::cmp::Reverse(number(it)));
    let texts = (stored.iter()).filter_map(|it| it.body.str_at(&["data", "release"]));
    Ok(texts.filter_map(|text| Record::decode(text).ok()).collect())
}

/// The namespace and name of every release that has any record.
pub(crate) fn names(
    cluster: &Cluster,
    driver: Driver,
    namespace: Option<&str>,
) -> Result<BTreeSet<(Text, Text)>, Failure> {
    let listing = Listing {
        namespace,
        labels: Some("owner=helm"),
        is_metadata_only: true,
    };
    Ok(by_release(cluster.list(&kind_of(driver)?, listing)?, &[])
        .into_keys()
        .collect())
}

fn by_release(mut stored: Vec<Arc<LiveObject>>, names: &[&str]) -> StoredReleases {
    stored.sort_by_key(|stored| number(stored));
    let mut releases = StoredReleases::new();
    for revision in stored
        .into_iter()
        .filter(|stored| stored.label("owner") == Some("helm"))
    {
        if let Some(name) = revision
            .label("name")
            .filter(|name| names.is_empty() || names.contains(name))
        {
            let key = (
                revision.id.namespace.clone().unwrap_or_default(),
                name.into(),
            );
            releases
                .entry(key)
                .or_insert(Revisions(Vec::new()))
                .0
                .push(revision);
        }
    }
    // Helm marks a revision superseded only once it has been deployed and replaced, so it left
    // nothing behind. It is kept only if it is the last, where a newer record has been deleted.
    for Revisions(revisions) in releases.values_mut() {
        let last = revisions.last().map(|last| number(last));
        revisions.retain(|stored| {
            stored.label("status") != Some("superseded") || Some(number(stored)) == last
        });
    }
    releases
}

/// With `get` alone, records are found by guessing their numbers. Not finding one proves nothing.
fn probe_all(
    cluster: &Cluster,
    kind: &Kind,
    namespace: Option<&str>,
    names: &[&str],
) -> Option<StoredReleases> {
    let mut stored = Vec::new();
    for name in names {
        let get = |revision: u32| {
            let name = name_of_record(name, revision);
            cluster.get(&ObjectId {
                kind: kind.clone(),
                namespace: namespace.map(Text::from),
                name,
            })
        };
        stored.extend(probe(get).ok().filter(|found| !found.is_empty())?);
    }
    Some(by_release(stored, names))
}

/// Helm keeps the last ten revisions by default, and the deployed one however old it is. So this
/// tries every ninth number, follows each hit both ways, and stops well past the last.
fn probe(
    get: impl Fn(u32) -> Result<Option<Arc<LiveObject>>, Failure>,
) -> Result<Vec<Arc<LiveObject>>, Failure> {
    const HIGHEST_GUESS: u32 = 500;
    const WIDEST_GAP: u32 = 50;
    let mut found: BTreeMap<u32, Arc<LiveObject>> = BTreeMap::new();
    for guess in (1..10).chain((10..=HIGHEST_GUESS).step_by(9)) {
        if found
            .last_key_value()
            .is_some_and(|(last, _)| guess > *last + WIDEST_GAP)
        {
            break;
        }
        let mut open = vec![guess];
        while let Some(revision) = open.pop() {
            if revision > 0
                && !found.contains_key(&revision)
                && let Some(stored) = get(revision)?
            {
                found.insert(revision, stored);
                open.extend([revision - 1, revision + 1]);
            }
        }
    }
    Ok(found.into_values().collect())
}
