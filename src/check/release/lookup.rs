//! Finds the records of each release.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::check::{Run, Site};
use crate::cluster::records::{self, Releases, Revisions};
use crate::cluster::{Cluster, Failure};
use crate::finding::Problem;
use crate::helm::Driver;
use crate::kubernetes::ObjectId;
use crate::sources::helm::Release;
use crate::value::Text;

pub(super) struct Found {
    pub release: Release,
    /// None if the release is not installed.
    pub revisions: Result<Option<Revisions>, Problem>,
    pub seen: Seen,
}

/// A release as it was when its record was read.
pub(in crate::check) struct Seen {
    pub id: ObjectId,
    pub namespace: Text,
    pub name: Text,
    pub driver: Driver,
    /// The last revision and its status.
    pub head: Option<(u32, String)>,
    pub must_exist: bool,
}

pub(super) fn head_of(revisions: Option<&Revisions>) -> Option<(u32, String)> {
    revisions?
        .head()
        .map(|(number, status)| (number, status.to_owned()))
}

impl Found {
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
            must_exist: release.must_exist,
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
    releases: Releases,
    /// Why there may be others.
    gap: Option<Failure>,
}

impl From<Result<Releases, Failure>> for Search {
    fn from(found: Result<Releases, Failure>) -> Self {
        let gap = found.as_ref().err().cloned();
        let releases = found.unwrap_or_default();
        Self { releases, gap }
    }
}

impl Search {
    /// A release is absent only if the search left no gap.
    fn get(&self, namespace: &str, name: &str) -> Result<Option<Revisions>, Problem> {
        let found = self.releases.get(&(namespace.into(), name.into()));
        match (found, &self.gap) {
            (None, Some(gap)) => Err(gap.problem.clone()),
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
    let find = |driver| Search::from(records::find(cluster, driver, namespace, names));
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
    let gap = match cluster {
        // A dump holds the kind that its cluster keeps records in, and need not hold the other.
        Cluster::Dump(_) if names.is_empty() && !config_maps.releases.is_empty() => None,
        Cluster::Dump(_) => secrets.gap,
        _ => secrets
            .gap
            .or(config_maps.gap.filter(|gap| !gap.is_forbidden())),
    };
    let mut releases = config_maps.releases;
    releases.extend(secrets.releases);
    Search { releases, gap }
}

pub(in crate::check) fn find_one(
    cluster: &Cluster,
    namespace: &str,
    name: &str,
) -> Result<Option<Revisions>, Problem> {
    search(cluster, None, Some(namespace), &[name]).get(namespace, name)
}

pub(super) fn find_all(run: &Run<'_>, site: &Site, releases: Vec<Release>) -> Vec<Found> {
    let mut groups: BTreeMap<(Option<Driver>, Text), Vec<Release>> = BTreeMap::new();
    for mut release in releases {
        let namespace = release
            .namespace
            .get_or_insert_with(|| site.namespace.clone())
            .clone();
        groups
            .entry((release.driver, namespace))
            .or_default()
            .push(release);
    }
    let groups = Vec::from_iter(groups).into_par_iter().with_max_len(1);
    let mut found: Vec<Found> = groups
        .flat_map_iter(|((driver, namespace), group)| find_group(site, driver, &namespace, group))
        .collect();
    warn_of_namesakes(run, site, &found);
    if run.settings.selection.all_releases && site.is_main {
        let mut others = find_every(run, site);
        others.retain(|other| !found.iter().any(|named| named.seen.id == other.seen.id));
        found.extend(others);
    }
    found
}

fn find_group(
    site: &Site,
    driver: Option<Driver>,
    namespace: &Text,
    group: Vec<Release>,
) -> Vec<Found> {
    let names: Vec<&str> = group.iter().map(|release| release.name.as_str()).collect();
    let found = search(&site.cluster, driver, Some(namespace), &names);
    let with_revisions = |release: Release| {
        let revisions = found.get(namespace, &release.name);
        Found::new(release, revisions)
    };
    group.into_iter().map(with_revisions).collect()
}

/// A release that seems missing or new often just has the wrong namespace, or a slip in its name.
fn warn_of_namesakes(run: &Run<'_>, site: &Site, found: &[Found]) {
    let absent: Vec<&Seen> = found
        .iter()
        .filter(|one| matches!(one.revisions, Ok(None)) && one.release.stack.is_none())
        .map(|one| &one.seen)
        .collect();
    let Some(first) = absent.first() else { return };
    let mut unclaimed = records::names(&site.cluster, first.driver, None).unwrap_or_default();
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
            run.ledger.warn(format!(
                "There is no release {name} in the namespace {namespace}. Did you mean {other}/{held}?"
            ));
        }
    }
}

fn find_every(run: &Run<'_>, site: &Site) -> Vec<Found> {
    let namespace = run.settings.selection.namespace.as_deref();
    let mut found = search(&site.cluster, None, namespace, &[]);
    if let Some(failure) = found
        .gap
        .take_if(|gap| gap.is_forbidden() && namespace.is_none())
    {
        let cure = "Pass --namespace to check one namespace, or grant that right in all.";
        run.ledger
            .unchecked(Problem::new(&failure.problem.cause, cure), None);
        found = search(&site.cluster, None, Some(&site.namespace), &[]);
    }
    match found.gap {
        Some(gap) => run.ledger.unchecked(gap.problem, None),
        None if found.releases.is_empty() => note_emptiness(run, namespace),
        None => {}
    }
    let mut installed = Vec::new();
    for ((namespace, name), revisions) in found.releases {
        if revisions.is_uninstalled() {
            run.ledger.pass_over("uninstalled releases");
        } else {
            installed.push(Found::new(
                Release::named(Some(namespace), name),
                Ok(Some(revisions)),
            ));
        }
    }
    installed
}

/// Finding no release is far more often a wrong turn than a result.
fn note_emptiness(run: &Run<'_>, namespace: Option<&str>) {
    let cause = match namespace {
        None => "the cluster has no Helm release".to_owned(),
        Some(name) => format!("there is no Helm release in the namespace {name}"),
    };
    let cure = "Check --context and --namespace against `helm list -A`.";
    run.ledger.unchecked(Problem::new(cause, cure), None);
}
