//! What the Argo CD in the run's cluster knows and the repository does not. Each is asked once.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::application;
use super::destination::{self, Destination};
use crate::cluster::{Cluster, Listing};
use crate::kubernetes::{Kind, LiveObject, ObjectId};
use crate::memo::Memo;
use crate::model::{Outcome, Problem};
use crate::source::{Namespaces, sops};
use crate::value::{Text, Value};

const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";

#[derive(Default)]
pub(super) struct Installation {
    applications: Memo<(), Arc<[Arc<LiveObject>]>>,
    clusters: Memo<Text, Result<BTreeMap<Text, Value>, Problem>>,
    is_here: Memo<Destination, bool>,
}

impl Installation {
    /// Those that can be listed.
    pub(super) fn applications(&self, cluster: &Cluster) -> Arc<[Arc<LiveObject>]> {
        let list =
            || application::within(cluster, &Namespaces::default(), &mut Outcome::default()).into();
        self.applications.get((), list)
    }

    /// Whether the objects of some Application show that a destination is this cluster.
    pub(super) fn is_here(&self, cluster: &Cluster, wanted: &Destination) -> bool {
        let all = self.applications(cluster);
        self.is_here.get(wanted.clone(), || {
            let bound = all.iter().filter(|it| Destination::of(&it.body) == *wanted);
            destination::is_here(cluster, &Vec::from_iter(bound.cloned()))
        })
    }

    /// The cluster Secrets in a namespace, by their names.
    pub(super) fn clusters(
        &self,
        cluster: &Cluster,
        home: &Text,
    ) -> Result<BTreeMap<Text, Value>, Problem> {
        self.clusters.get(home.clone(), || {
            let (kind, labels) = (Kind::new("v1", "Secret"), format!("{SECRET_TYPE}=cluster"));
            cluster.covers(&kind)?;
            let listing = Listing {
                namespace: Some(home),
                labels: Some(&labels),
                ..Listing::default()
            };
            let secrets = cluster.list(&kind, listing)?;
            Ok(secrets
                .iter()
                .map(|it| (&it.id, &it.body))
                .filter_map(cluster_in)
                .collect())
        })
    }
}

/// The name of a cluster's Secret, and its body without the credentials.
pub(super) fn cluster_in((id, secret): (&ObjectId, &Value)) -> Option<(Text, Value)> {
    let is_cluster = secret.str_at(&["metadata", "labels", SECRET_TYPE]) == Some("cluster");
    let mut secret = (is_cluster && !sops::is_encrypted(secret)).then(|| secret.clone())?;
    let data = secret.at_mut(&["data"])?.as_map_mut()?;
    data.retain(|key| matches!(key, "name" | "server" | "project"));
    Some((id.name.clone(), secret))
}
