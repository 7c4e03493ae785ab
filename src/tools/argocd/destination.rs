//! Which Applications deploy to the cluster that they are in.
//!
//! That cluster can be registered under any name or address. Only Argo CD's cluster Secrets say
//! which, and they hold the credentials of every cluster, so we look for the objects instead.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::status::{Resource, Standing, Status};
use super::tracking;
use crate::cluster::Cluster;
use crate::kubernetes::{LiveObject, ObjectId};
use crate::model::{Outcome, Problem, Subject};
use crate::source::Expansion;
use crate::value::Value;

pub(super) const IN_CLUSTER: &str = "in-cluster";
pub(super) const LOCAL_SERVER: &str = "https://kubernetes.default.svc";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Destination {
    Local,
    Name(String),
    Server(String),
}

/// From the weakest evidence to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Whereabouts {
    Unknown,
    Elsewhere,
    Here,
}

/// The Applications for this cluster. The others are passed over, or are unchecked if in doubt.
pub(super) fn keep_local(
    cluster: &Cluster,
    applications: Vec<Arc<LiveObject>>,
    expansion: &mut Expansion,
) -> Vec<Arc<LiveObject>> {
    let mut by_destination: BTreeMap<Destination, Vec<Arc<LiveObject>>> = BTreeMap::new();
    for application in applications {
        let bound = by_destination.entry(Destination::of(&application.body));
        bound.or_default().push(application);
    }
    let mut local = by_destination
        .remove(&Destination::Local)
        .unwrap_or_default();
    let searched: Vec<_> = by_destination
        .into_par_iter()
        .map(|(destination, bound)| (search(cluster, &bound), destination, bound))
        .collect();
    for ((whereabouts, sought), destination, bound) in searched {
        for id in &sought {
            super::grant(cluster, id, &["get"], &mut expansion.rights);
        }
        let outcome = &mut expansion.outcome;
        match (whereabouts, destination) {
            (Whereabouts::Here, _) => local.extend(bound),
            (Whereabouts::Unknown, Destination::Name(name)) if !sought.is_empty() => {
                for application in bound {
                    let (id, cluster) = (application.id.clone(), None);
                    outcome.could_not_check(unplaced(&name), Some(Subject { id, cluster }));
                }
            }
            _ => outcome.pass_over("Applications for another cluster", bound.len()),
        }
    }
    local.sort_by(|left, right| left.id.cmp(&right.id));
    local
}

impl Destination {
    pub(super) fn of(application: &Value) -> Self {
        let given = |key| application.str_at(&["spec", "destination", key]);
        Self::given(given("server"), given("name").unwrap_or_default())
    }

    fn given(server: Option<&str>, name: &str) -> Self {
        let Some(server) = server else {
            return match name {
                IN_CLUSTER => Self::Local,
                name => Self::Name(name.to_owned()),
            };
        };
        let address = server.trim_start_matches("https://");
        match address.split([':', '/']).next() {
            Some("kubernetes.default.svc" | "kubernetes.default.svc.cluster.local") => Self::Local,
            _ => Self::Server(server.to_owned()),
        }
    }

    /// The same cluster by its name, if one of these cluster Secrets has it.
    pub(super) fn among<'a>(self, secrets: impl Iterator<Item = &'a Value>) -> Self {
        let mut known = secrets.map(|secret| {
            let name = secret.str_at(&["data", "name"]).unwrap_or_default();
            let by_server = Self::given(secret.str_at(&["data", "server"]), name);
            (by_server, Self::given(None, name))
        });
        match known.find(|(by_server, by_name)| *by_server == self || *by_name == self) {
            Some((Self::Local, _)) => Self::Local,
            Some((_, by_name)) => by_name,
            None => self,
        }
    }

    /// What a report calls it; none for the cluster that Argo CD runs in.
    pub(super) fn name(&self) -> Option<&str> {
        match self {
            Self::Local => None,
            Self::Name(name) => Some(name),
            Self::Server(server) => {
                Some(server.trim_start_matches("https://").trim_end_matches('/'))
            }
        }
    }
}

/// Whether Applications that share a destination deploy to this cluster.
pub(super) fn is_here(cluster: &Cluster, applications: &[Arc<LiveObject>]) -> bool {
    search(cluster, applications).0 == Whereabouts::Here
}

/// Looks here for a few objects of the Applications that share a destination, and returns those too.
fn search(cluster: &Cluster, applications: &[Arc<LiveObject>]) -> (Whereabouts, Vec<ObjectId>) {
    const ENOUGH_ANSWERS: usize = 5;
    let (mut whereabouts, mut sought, mut answers) = (Whereabouts::Unknown, Vec::new(), 0);
    for (application, resource) in samples(applications) {
        let found = cluster.covers(&resource.id.kind).ok();
        let found = found.and_then(|()| cluster.get(&resource.id).ok());
        answers += usize::from(found.is_some());
        let is_here = found.and_then(|live| match live {
            Some(live) => tracking::belongs_to(&live, application),
            // What is OutOfSync may be missing from its own cluster too.
            None => (resource.standing == Standing::Same).then_some(false),
        });
        whereabouts = whereabouts.max(match is_here {
            Some(true) => Whereabouts::Here,
            Some(false) => Whereabouts::Elsewhere,
            None => Whereabouts::Unknown,
        });
        sought.push(resource.id);
        if whereabouts == Whereabouts::Here || answers == ENOUGH_ANSWERS {
            break;
        }
    }
    (whereabouts, sought)
}

/// One deployed object of each kind, since the role may read only some kinds. Those that are sure
/// to exist come first, and Secrets last.
fn samples(applications: &[Arc<LiveObject>]) -> Vec<(&ObjectId, Resource)> {
    let mut samples = Vec::new();
    for application in applications {
        let status = Status(application.status());
        let resources = status.resources(&mut Outcome::default()).into_iter();
        let deployed =
            resources.filter(|it| it.standing != Standing::Behind || status.has_synced());
        samples.extend(deployed.map(|resource| (&application.id, resource)));
    }
    samples.sort_by_key(|(_, it)| (it.id.kind.is("Secret"), it.standing != Standing::Same));
    let mut kinds = HashSet::new();
    samples.retain(|(_, resource)| kinds.insert(resource.id.kind.clone()));
    samples
}

fn unplaced(name: &str) -> Problem {
    Problem::new(
        format!("no object shows whether Argo CD's cluster {name} is this one"),
        "Sync one of its Applications, and grant what `driftsift rbac --argocd` prints.",
    )
}
