//! Finds each release's records, and at the end whether Helm acted while we looked.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::check::{Run, Site};
use crate::cluster::records::{self, Releases, Revisions};
use crate::cluster::{Cluster, Failure};
use crate::finding::{Comparison, Finding, Problem, Tool, Verdict};
use crate::helm::Driver;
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
    pub namespace: Text,
    pub name: Text,
    pub driver: Driver,
    head: Option<(u32, String)>,
}

fn head_of(revisions: Option<&Revisions>) -> Option<(u32, String)> {
    revisions?
        .head()
        .map(|(number, status)| (number, status.to_owned()))
}

impl Found {
    fn new(
        release: Release,
        driver: Driver,
        revisions: Result<Option<Revisions>, Problem>,
    ) -> Self {
        let head = head_of(revisions.as_ref().ok().and_then(Option::as_ref));
        let seen = Seen {
            namespace: release.namespace.clone().unwrap_or_default(),
            name: release.name.clone(),
            driver,
            head,
        };
        Self {
            release,
            revisions: revisions.map(|found| found.filter(|revisions| !revisions.is_uninstalled())),
            seen,
        }
    }
}

/// Where nothing names a driver, ConfigMaps are tried once Secrets have nothing.
fn search(
    cluster: &Cluster,
    driver: Option<Driver>,
    namespace: Option<&str>,
    names: &[&str],
) -> (Driver, Result<Releases, Failure>) {
    let named = driver.or_else(Driver::from_environment);
    let first = named.unwrap_or(Driver::Secret);
    let found = records::find(cluster, first, namespace, names);
    let has_nothing = found
        .as_ref()
        .map_or(matches!(cluster, Cluster::Dump(_)), Releases::is_empty);
    match (named.is_none() && has_nothing)
        .then(|| records::find(cluster, Driver::ConfigMap, namespace, names))
    {
        Some(Ok(releases)) if !releases.is_empty() => (Driver::ConfigMap, Ok(releases)),
        _ => (first, found),
    }
}

pub(in crate::check) fn find_one(
    cluster: &Cluster,
    namespace: &str,
    name: &str,
) -> Result<Option<Revisions>, Problem> {
    Ok(search(cluster, None, Some(namespace), &[name])
        .1?
        .into_values()
        .next())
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
    let find_group = |((driver, namespace), group): ((Option<Driver>, Text), Vec<Release>)| {
        let names: Vec<&str> = group.iter().map(|release| release.name.as_str()).collect();
        let (driver, found) = search(&site.cluster, driver, Some(&namespace), &names);
        let found = found.map_err(Problem::from);
        group.into_iter().map(move |release| {
            let revisions = found.as_ref().map(|found| {
                found
                    .get(&(namespace.clone(), release.name.clone()))
                    .cloned()
            });
            Found::new(release, driver, revisions.map_err(Clone::clone))
        })
    };
    let mut found: Vec<Found> = Vec::from_iter(groups)
        .into_par_iter()
        .with_max_len(1)
        .flat_map_iter(find_group)
        .collect();
    if run.settings.selection.all_releases && site.is_main {
        let mut others = find_every(run, site);
        others.retain(|other| {
            !found
                .iter()
                .any(|named| named.release.id() == other.release.id())
        });
        found.extend(others);
    }
    found
}

fn find_every(run: &Run<'_>, site: &Site) -> Vec<Found> {
    let namespace = run.settings.selection.namespace.as_deref();
    let (mut driver, mut found) = search(&site.cluster, None, namespace, &[]);
    if let Some(failure) = found
        .as_ref()
        .err()
        .filter(|failure| failure.is_forbidden() && namespace.is_none())
    {
        let cure = "Pass --namespace to check one namespace, or grant that right in all; `driftsift rbac` prints the role.";
        run.ledger.unchecked(
            Problem {
                cure: cure.to_owned(),
                ..failure.problem.clone()
            },
            None,
        );
        (driver, found) = search(&site.cluster, None, Some(&site.namespace), &[]);
    }
    let releases = match found {
        Ok(releases) => releases,
        Err(failure) => {
            run.ledger.unchecked(failure.problem, None);
            return Vec::new();
        }
    };
    if releases.is_empty() {
        run.ledger.warn(
            "No Helm releases were found. Is this the right context and namespace?".to_owned(),
        );
    }
    let installed = releases.into_iter().filter(|(_, revisions)| {
        revisions
            .is_uninstalled()
            .then(|| run.ledger.pass_over("uninstalled releases"))
            .is_none()
    });
    installed
        .map(|((namespace, name), revisions)| {
            Found::new(
                Release::named(Some(namespace), name),
                driver,
                Ok(Some(revisions)),
            )
        })
        .collect()
}

/// An upgrade between reading a record and reading its objects would look like drift.
pub(in crate::check) fn discount_those_that_moved(run: &Run<'_>, site: &Site, releases: &[Seen]) {
    let is_drift_in = |finding: &Finding, seen: &Seen| {
        let is_its_object = matches!(&finding.tool, Tool::Helm { namespace, release, .. } if (namespace, release) == (&seen.namespace, &seen.name));
        is_its_object
            && finding.subject.cluster == site.label
            && finding.comparison == Comparison::Drift
            && finding.verdict != Verdict::Spurious
    };
    // What a person's tool did is drift, whatever Helm did meanwhile.
    let may_be_helms = |finding: &Finding| {
        finding
            .author
            .as_ref()
            .is_none_or(|(manager, _)| !manager.starts_with("kubectl"))
    };
    let is_suspect = |seen: &&Seen| {
        run.ledger
            .outcome()
            .findings
            .iter()
            .any(|finding| is_drift_in(finding, seen) && may_be_helms(finding))
    };
    let suspects: Vec<&Seen> = releases
        .iter()
        .filter(|seen| seen.head.is_some() && site.cluster.api().is_some())
        .filter(is_suspect)
        .collect();
    suspects.into_par_iter().with_max_len(1).for_each(|seen| {
        let Ok(now) = records::find(
            &site.cluster,
            seen.driver,
            Some(&seen.namespace),
            &[&seen.name],
        ) else {
            return;
        };
        if head_of(now.values().next()) != seen.head {
            run.ledger
                .outcome()
                .findings
                .retain(|finding| !(is_drift_in(finding, seen) && may_be_helms(finding)));
            let problem = Problem::new(
                "Helm changed the release while it was being checked",
                "Check it again.",
            );
            run.ledger.unchecked(
                problem,
                Some(
                    site.subject(
                        Release::named(Some(seen.namespace.clone()), seen.name.clone()).id(),
                    ),
                ),
            );
        }
    });
}
