//! What stands in the way of a deploy although each object is sound by itself. It takes the cluster
//! after the deploy, which is what is live, plus what the deploy writes, less what it deletes.
//! No I/O.

mod allocations;
mod deploy;
mod hooks;
mod makers;
mod namespaces;
mod needs;
mod quotas;
mod usage;

use std::sync::Arc;

use crate::kubernetes::{Kind, LiveObject, ObjectId};
use crate::model::{Action, Declared};
use crate::sift::Objects;
use crate::value::{Text, Value};

use deploy::Deploy;
pub(crate) use needs::{LASTING_WORKLOADS, is_read_by_pods};

/// What the deploy does to an object that it creates, changes or deletes, or to a hook that it runs.
pub(crate) struct Alteration {
    pub action: Action,
    pub live: Option<LiveObject>,
    /// The body that it leaves; none if it deletes the object.
    pub result: Option<Value>,
}

/// One declaration in the deploy to one cluster.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    /// What the check knows it by.
    pub number: usize,
    pub declared: &'a Declared,
    /// None if the deploy leaves the object as it is.
    pub alteration: Option<&'a Alteration>,
    /// Whether the deploy gives an existing workload another kind of pod.
    pub changes_pods: bool,
}

pub(crate) struct Obstacle {
    /// The number of the step that meets it.
    pub step: usize,
    /// A field's name or a value, by which to find the change that causes it.
    pub clue: Text,
    /// What goes wrong, and the way round it.
    pub reason: String,
    /// Whether the deploy fails. If not, it only depends on something that no source shows.
    pub is_fatal: bool,
}

/// Evidence that could not be had. Whoever fetches it says so in the report.
pub(crate) struct Unread;

/// The rest of the cluster, as it is before the deploy.
pub(crate) trait Neighbourhood: Sync {
    /// None only if it is known not to exist.
    fn object(&self, id: &ObjectId) -> Result<Option<Arc<LiveObject>>, Unread>;

    fn list(&self, kind: &Kind, namespace: Option<&Text>) -> Result<Objects, Unread>;

    /// Whether a webhook or a policy may change the pods of this namespace on their way in.
    fn may_change_pods(&self, namespace: &Text) -> bool;
}

pub(crate) fn all(steps: &[Step<'_>], cluster: &dyn Neighbourhood) -> Vec<Obstacle> {
    let deploy = Deploy::new(steps, cluster);
    let checks = [
        namespaces::obstacles,
        hooks::obstacles,
        allocations::obstacles,
        needs::obstacles,
        quotas::obstacles,
    ];
    checks.iter().flat_map(|check| check(&deploy)).collect()
}

impl<'a> Step<'a> {
    fn id(self) -> &'a ObjectId {
        &self.declared.id
    }

    fn live(self) -> Option<&'a LiveObject> {
        self.alteration?.live.as_ref()
    }

    fn result(self) -> Option<&'a Value> {
        self.alteration?.result.as_ref()
    }

    /// Taking a patch away leaves its object.
    fn deletes(self) -> bool {
        !self.declared.is_partial
            && self
                .alteration
                .is_some_and(|it| it.action == Action::Delete)
    }

    fn creates(self) -> bool {
        self.result().is_some() && self.live().is_none()
    }

    /// That of its deployer, if it is in the same namespace.
    fn added_record(self) -> Option<&'a ObjectId> {
        let record = self.declared.facts.added_record.as_ref();
        record.filter(|record| record.namespace == self.id().namespace)
    }

    fn is_early(self) -> bool {
        self.declared
            .plan
            .as_ref()
            .is_some_and(|plan| plan.is_early)
    }

    /// Whether its pods end by themselves.
    fn runs_once(self) -> bool {
        self.id().kind.is("Job") || self.declared.is_hook
    }

    fn shares_deployer_with(self, other: Self) -> bool {
        self.declared.facts.declared_by == other.declared.facts.declared_by
    }

    /// Whether it is sure to come after the other. Deployers run in an order that nobody tells us.
    fn follows(self, other: Self) -> bool {
        let is_later = if self.deletes() {
            !self.declared.facts.may_delete_first
        } else {
            other.is_early() && !self.is_early()
        };
        is_later && self.shares_deployer_with(other)
    }

    fn fails(self, clue: &str, reason: String) -> Obstacle {
        Obstacle {
            step: self.number,
            clue: clue.into(),
            reason,
            is_fatal: true,
        }
    }
}

/// An object as a sentence names it.
fn named(id: &ObjectId) -> String {
    format!("{} `{}`", id.kind.name, id.name)
}
