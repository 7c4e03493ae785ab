//! Finds the records of each release.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::stored::Stored;
use crate::cluster::{Cluster, ClusterHandle, Failure};
use crate::kubernetes::ObjectId;
use crate::model::{Outcome, Problem};
use crate::source::Namespaces;
use crate::tools::helm::engine::storage::{self, Revisions, StoredReleases};
use crate::tools::helm::engine::{Driver, Release};
use crate::value::Text;

pub(crate) struct Found {
    pub release: Release,
    /// None if the release is not installed.
    pub revisions: Result<Option<Revisions>, Problem>,
    pub seen: Seen,
}

/// A release as it was when its record was read.
pub(crate) struct Seen {
    pub id: ObjectId,
    pub namespace: Text,
    pub name: Text,
    pub driver: Driver,
    /// The last revision and its status.
    pub head: Option<(u32, String)>,
}

pub(super) fn head_of(revisions: Option<&Revisions>) -> Option<(u32, String)> {
    revisions?
        .head()
        .map(|(number, status)| (number, status.to_owned()))
}

impl Found {
    pub(super) fn parse(&self) -> Result<Option<Stored>, Problem> {
        let revisions = self.revisions.as_ref().map_err(Clone::clone)?;
        revisions
            .as_ref()
            .map(|revisions| Stored::parse(revisions.decode()?))
            .transpose()
    }

    fn new(release: Release, revisions: Result<Option<Revisions>, Problem>) -> Self {
        let stored = revisions.as_ref().ok().and_then(Option::as_ref);
        let seen = Seen {
            id: release.id(),
            namespace: release.namespace.clone().unwrap_or_default(),
            name: release.name.clone(),
            driver: stored
                .map(Revisions::driver)
                .or(release.driver)
                .or_else(Driver::from_environment)
                .unwrap_or(Driver::Secret),
            head: head_of(stored),
        };
        Self {
            release,
            revisions: revisions.map(|found| found.filter(|revisions| !revisions.is_uninstalled())),
            seen,
        }
    }
}

/// The releases that a search found.
struct Search {
    releases: StoredReleases,
    /// Why there may be others.
    failure: Option<Failure>,
}

impl From<Result<StoredReleases, Failure>> for Search {
    fn from(found: Result<StoredReleases, Failure>) -> Self {
        let failure = found.as_ref().err().cloned();
        let releases = found.unwrap_or_default();
        Self { releases, failure }
    }
}

impl Search {
    /// A release is absent only if the whole search succeeded.
    fn get(&self, namespace: &str, name: &str) -> Result<Option<Revisions>, Problem> {
        let found = self.releases.get(&(namespace.into(), name.into()));
        match (found, &self.failure) {
            (None, Some(failure)) => Err(failure.problem.clone()),
            _ => Ok(found.cloned()),
        }
    }
}

/// Where nothing names a driver, Secrets are searched, and ConfigMaps too if they may be read.
fn search(
    cluster: &Cluster,
    driver: Option<Driver>,
    namespace: Option<&str>,
    names: &[&str],
) -> Search {
    let find = |driver| Search::from(storage::find(cluster, driver, namespace, names));
    if let Some(driver) = driver.or_else(Driver::from_environment) {
        return find(driver);
    }
    let (secrets, config_maps) = if names.is_empty() {
        rayon::join(|| find(Driver::Secret), || find(Driver::ConfigMap))
    } else {
        match find(Driver::Secret) {
            secrets if secrets.releases.len() == names.len() => return secrets,
            secrets => (secrets, find(Driver::ConfigMap)),
        }
    };
    let failure = match cluster {
        // A dump holds the kind that its cluster keeps records in, and need not hold the other.
        Cluster::Dump(_) if names.is_empty() && !config_maps.releases.is_empty() => {
            config_maps.failure
        }
        Cluster::Dump(_) => secrets.failure,
        _ => secrets.failure.or(config_maps
            .failure
            .filter(|failure| !failure.is_forbidden())),
    };
    let mut releases = config_maps.releases;
    releases.extend(secrets.releases);
    Search { releases, failure }
}

pub(crate) fn find_one(
    cluster: &Cluster,
    namespace: &str,
    name: &str,
) -> Result<Option<Revisions>, Problem> {
    search(cluster, None, Some(namespace), &[name]).get(namespace, name)
}

/// The records of a release that has been looked up before.
pub(super) fn find_again(
    cluster: &Cluster,
    release: &Release,
    namespace: &str,
) -> Result<Option<Revisions>, Problem> {
    search(cluster, release.driver, Some(namespace), &[&release.name]).get(namespace, &release.name)
}

pub(super) fn find_named(handle: &ClusterHandle, releases: Vec<Release>) -> (Vec<Found>, Outcome) {
    let mut groups: BTreeMap<(Option<Driver>, Text), Vec<Release>> = BTreeMap::new();
    for mut release in releases {
        let namespace = release
            .namespace
            .get_or_insert_with(|| handle.namespace.clone())
            .clone();
        groups
            .entry((release.driver, namespace))
            .or_default()
            .push(release);
    }
    let groups = Vec::from_iter(groups).into_par_iter().with_max_len(1);
    let found: Vec<Found> = groups
        .flat_map_iter(|((driver, namespace), group)| find_group(handle, driver, &namespace, group))
        .collect();
    let outcome = warn_of_namesakes(handle, &found);
    (found, outcome)
}

/// Where no cluster is asked, no release has a record.
pub(super) fn unasked(handle: &ClusterHandle, releases: Vec<Release>) -> Vec<Found> {
    let found = |mut release: Release| {
        let namespace = &mut release.namespace;
        namespace.get_or_insert_with(|| handle.namespace.clone());
        Found::new(release, Ok(None))
    };
    releases.into_iter().map(found).collect()
}

fn find_group(
    handle: &ClusterHandle,
    driver: Option<Driver>,
    namespace: &Text,
    group: Vec<Release>,
) -> Vec<Found> {
    let names: Vec<&str> = group.iter().map(|release| release.name.as_str()).collect();
    let found = search(&handle.cluster, driver, Some(namespace), &names);
    let with_revisions = |release: Release| {
        let revisions = found.get(namespace, &release.name);
        Found::new(release, revisions)
    };
    group.into_iter().map(with_revisions).collect()
}

/// A release that seems missing or new often just has the wrong namespace, or a slip in its name.
fn warn_of_namesakes(handle: &ClusterHandle, found: &[Found]) -> Outcome {
    let mut outcome = Outcome::default();
    let absent: Vec<&Seen> = found
        .iter()
        .filter(|one| matches!(one.revisions, Ok(None)) && one.release.stack.is_none())
        .map(|one| &one.seen)
        .collect();
    let Some(first) = absent.first() else {
        return outcome;
    };
    let mut unclaimed = storage::names(&handle.cluster, first.driver, None).unwrap_or_default();
    for Found { seen, .. } in found {
        unclaimed.remove(&(seen.namespace.clone(), seen.name.clone()));
    }
    for Seen {
        namespace, name, ..
    } in absent
    {
        let namesake = unclaimed.iter().find(|(_, held)| held == name);
        let is_slip = |held: &str| strsim::osa_distance(held, name) <= 1;
        let neighbour = unclaimed
            .iter()
            .find(|(other, held)| other == namespace && is_slip(held));
        if let Some((other, held)) = namesake.or(neighbour) {
            outcome.warn(format!(
                "There is no release {name} in the namespace {namespace}. Did you mean \
                 {other}/{held}?"
            ));
        }
    }
    outcome
}

pub(crate) fn find_every(handle: &ClusterHandle, namespaces: &Namespaces) -> (Vec<Found>, Outcome) {
    let lists = namespaces.to_list().into_par_iter();
    let lists: Vec<_> = lists.map(|it| find_in(handle, it)).collect();
    let (mut all, mut outcome) = (Vec::new(), Outcome::default());
    for (found, remarks) in lists {
        all.extend(found);
        outcome.add(remarks);
    }
    let excluded = all.extract_if(.., |it| !namespaces.admits(&it.seen.namespace));
    outcome.pass_over("releases in excluded namespaces", excluded.count());
    (all, outcome)
}

fn find_in(handle: &ClusterHandle, namespace: Option<&str>) -> (Vec<Found>, Outcome) {
    let mut outcome = Outcome::default();
    let mut found = search(&handle.cluster, None, namespace, &[]);
    if let Some(failure) = found
        .failure
        .take_if(|failure| failure.is_forbidden() && namespace.is_none())
    {
        let cure = "Pass --namespace to check one namespace, or grant that right in all.";
        outcome.could_not_check(Problem::new(&failure.problem.cause, cure), None);
        found = search(&handle.cluster, None, Some(&handle.namespace), &[]);
    }
    match found.failure {
        Some(failure) => outcome.could_not_check(failure.problem, None),
        None if found.releases.is_empty() => outcome.could_not_check(emptiness(namespace), None),
        None => {}
    }
    let mut installed = Vec::new();
    for ((namespace, name), revisions) in found.releases {
        if revisions.is_uninstalled() {
            outcome.pass_over("uninstalled releases", 1);
        } else {
            installed.push(Found::new(
                Release::named(Some(namespace), name),
                Ok(Some(revisions)),
            ));
        }
    }
    (installed, outcome)
}

/// Finding no release is far more often a wrong turn than a result.
fn emptiness(namespace: Option<&str>) -> Problem {
    let cause = match namespace {
        None => "the cluster has no Helm release".to_owned(),
        Some(name) => format!("there is no Helm release in the namespace {name}"),
    };
    let cure = "Check --context and --namespace against `helm list -A`.";
    Problem::new(cause, cure)
}
