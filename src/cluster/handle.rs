//! The clusters of one run, and which of them each declaration is in.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Access, Cluster};
use crate::kubernetes::ObjectId;
use crate::model::{Origin, Provider, Subject};
use crate::value::Text;

/// A cluster, with what the run knows it by.
#[derive(Clone)]
pub(crate) struct ClusterHandle {
    pub cluster: Arc<Cluster>,
    pub access: Access,
    /// The namespace of whatever names none.
    pub namespace: Text,
    /// What findings call it; none for the run's own cluster.
    pub label: Option<Text>,
    pub description: String,
    /// The kubeconfig's context, also if the user named none.
    pub context: Option<String>,
}

impl ClusterHandle {
    pub(crate) fn subject(&self, id: ObjectId) -> Subject {
        Subject {
            id,
            cluster: self.label.clone(),
        }
    }
}

pub(crate) struct Clusters {
    /// The run's own cluster, where everything is that no provider puts elsewhere.
    pub main: Arc<ClusterHandle>,
    pub by_provider: BTreeMap<Arc<Provider>, Arc<ClusterHandle>>,
}

impl Clusters {
    pub(crate) fn of(&self, provider: Option<&Provider>) -> &Arc<ClusterHandle> {
        provider
            .and_then(|provider| self.by_provider.get(provider))
            .unwrap_or(&self.main)
    }

    /// Sorts things by the cluster that they are in. The main one comes first, even if it has none.
    pub(crate) fn group<T>(
        &self,
        things: Vec<T>,
        origin: impl Fn(&T) -> &Origin,
    ) -> Vec<(Arc<ClusterHandle>, Vec<T>)> {
        let mut groups = vec![(self.main.clone(), Vec::new())];
        for thing in things {
            let handle = self.of(origin(&thing).provider.as_deref());
            match groups
                .iter_mut()
                .find(|(held, _)| Arc::ptr_eq(held, handle))
            {
                Some((_, group)) => group.push(thing),
                None => groups.push((handle.clone(), vec![thing])),
            }
        }
        groups
    }
}
