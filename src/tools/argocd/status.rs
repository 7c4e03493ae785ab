//! What an Application's `status` says of its objects and of its last sync.
//!
//! <https://github.com/argoproj/argo-cd/blob/master/controller/state.go>, at `CompareAppState`

use std::collections::HashSet;

use crate::kubernetes::{Kind, ObjectId};
use crate::model::{Outcome, Problem};
use crate::value::{Text, Value};

pub(super) struct Status(pub Value);

/// An object that the Application wants.
pub(super) struct Resource {
    pub id: ObjectId,
    pub standing: Standing,
    /// Whether it may have come with a change that no sync has deployed.
    pub may_be_new: bool,
}

/// How Argo CD finds an object, held against its source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Same,
    /// OutOfSync, though the source is the one that was last synced.
    Drifted,
    /// OutOfSync, and the source may have changed since the object was last synced.
    Behind,
    NotCompared,
}

impl Status {
    fn phase(&self) -> Option<&str> {
        self.0.str_at(&["operationState", "phase"])
    }

    fn last_sync(&self) -> Option<&Value> {
        self.0.items_at(&["history"]).last()
    }

    pub(super) fn is_compared(&self) -> bool {
        matches!(
            self.0.str_at(&["sync", "status"]),
            Some("Synced" | "OutOfSync")
        )
    }

    pub(super) fn is_syncing(&self) -> bool {
        matches!(self.phase(), Some("Running" | "Terminating"))
    }

    pub(super) fn has_synced(&self) -> bool {
        self.last_sync().is_some() || !self.results(false).is_empty()
    }

    /// Whether the last sync left some objects out, so that its results do not say which are new.
    pub(super) fn was_selective(&self) -> bool {
        let sync = self.0.at(&["operationState", "operation", "sync"]);
        sync.is_some_and(|sync| {
            let mut options = sync.items_at(&["syncOptions"]).iter();
            !sync.items_at(&["resources"]).is_empty()
                || options.any(|option| option.as_str() == Some("ApplyOutOfSyncOnly=true"))
        })
    }

    /// A sync that failed is `Running` for as long as it is retried.
    fn is_half_synced(&self) -> bool {
        let retries = self.0.at(&["operationState", "retryCount"]);
        let is_retrying = self.is_syncing() && retries.and_then(Value::as_int) > Some(0);
        let is_dry_run = self
            .0
            .is_true_at(&["operationState", "operation", "sync", "dryRun"]);
        (is_retrying || matches!(self.phase(), Some("Failed" | "Error")))
            && !is_dry_run
            && self.0.str_at(&["sync", "status"]) != Some("Synced")
    }

    /// Whether a chart or a plugin makes the objects, which may then differ from render to render.
    pub(super) fn may_be_volatile(&self) -> bool {
        let types = self.0.items_at(&["sourceTypes"]).iter();
        types
            .chain(self.0.get("sourceType"))
            .any(|source| matches!(source.as_str(), Some("Helm" | "Plugin")))
    }

    /// Why the list of objects, or the record that each holds, cannot be relied on. Argo CD's own
    /// messages are left out, since they can quote a secret from the source.
    pub(super) fn problem(&self) -> Option<Problem> {
        let lists_nothing = self.0.items_at(&["resources"]).is_empty()
            && self.0.str_at(&["sync", "status"]) != Some("Synced");
        let (cause, cure) = if lists_nothing {
            (
                "Argo CD has not listed the objects of the Application",
                "See its conditions with `argocd app get`.",
            )
        } else if !self.is_compared() {
            (
                "Argo CD cannot compare the Application with its source, so a deleted object \
                 would go unseen",
                "See its conditions with `argocd app get`.",
            )
        } else if self.is_half_synced() {
            (
                "the Application's last sync failed, so only some of its objects may be as the \
                 source has them",
                "See why with `argocd app get --show-operation`, and sync it again.",
            )
        } else {
            return None;
        };
        Some(Problem::new(cause, cure))
    }

    /// The objects that the last operation failed on, or else those that it applied.
    fn results(&self, has_failed: bool) -> HashSet<ObjectId> {
        self.0
            .items_at(&["operationState", "syncResult", "resources"])
            .iter()
            .filter(|result| (result.str_at(&["status"]) == Some("SyncFailed")) == has_failed)
            .map(id_of)
            .collect()
    }

    /// The revision of each source, if all objects were last synced from just these sources.
    pub(super) fn synced_revisions(&self, sources: &[Value]) -> Option<Vec<&str>> {
        let sync = self
            .last_sync()
            .filter(|it| super::sources_of(it) == sources)?;
        let operation = self.0.at(&["operationState", "syncResult"]);
        fn revisions_of(sync: &Value) -> Vec<&str> {
            let revisions = sync
                .items_at(&["revisions"])
                .iter()
                .filter_map(Value::as_str);
            revisions.chain(sync.str_at(&["revision"])).collect()
        }
        let revisions = revisions_of(sync);
        let is_latest = operation.is_none_or(|it| revisions_of(it) == revisions);
        (is_latest && revisions.len() == sources.len()).then_some(revisions)
    }

    /// Whether a sync was of the source that Argo CD now compares with.
    fn is_current(&self, sync: &Value) -> bool {
        ["revision", "revisions", "source", "sources"]
            .iter()
            .all(|key| {
                let compared = self.0.at(&["sync", key]);
                let compared = compared.or(self.0.at(&["sync", "comparedTo", key]));
                compared
                    .zip(sync.get(key))
                    .is_none_or(|(now, then)| now == then || now.is_blank() || then.is_blank())
            })
    }

    /// The objects that the Application deploys. The others that it lists are passed over.
    pub(super) fn resources(&self, outcome: &mut Outcome) -> Vec<Resource> {
        let (applied, failed) = (self.results(false), self.results(true));
        let was_current = self.last_sync().map(|sync| self.is_current(sync));
        // A sync of chosen objects leaves no history, and is later than all that is there.
        let operation = self.0.at(&["operationState", "syncResult"]);
        let is_operation_current = operation.is_some_and(|sync| self.is_current(sync));
        let is_up_to_date = |id: &ObjectId| {
            if applied.contains(id) && operation.is_some_and(names_a_revision) {
                is_operation_current
            } else {
                was_current == Some(true) && !failed.contains(id)
            }
        };

        let mut resources = Vec::new();
        for entry in self.0.items_at(&["resources"]) {
            let id = id_of(entry);
            let standing = match entry.str_at(&["status"]) {
                _ if entry.is_true_at(&["hook"]) => {
                    Err("hooks and tests, whose drift is not checked")
                }
                None => Err(NOT_MANAGED),
                // With no source to go by, Argo CD marks every object as one to prune.
                Some(_) if !self.is_compared() => Ok(Standing::NotCompared),
                _ if entry.is_true_at(&["requiresPruning"]) => {
                    Err("objects that Argo CD has yet to prune")
                }
                Some("Synced") => Ok(Standing::Same),
                Some("OutOfSync") if is_up_to_date(&id) => Ok(Standing::Drifted),
                Some("OutOfSync") => Ok(Standing::Behind),
                Some(_) => Ok(Standing::NotCompared),
            };
            match standing {
                Ok(standing) => resources.push(Resource {
                    may_be_new: was_current == Some(false) && !applied.contains(&id)
                        || failed.contains(&id),
                    standing,
                    id,
                }),
                Err(what) => outcome.pass_over(what, 1),
            }
        }
        resources
    }
}

/// Those with `hook: Skip`, and copies that bear another object's tracking id.
pub(super) const NOT_MANAGED: &str = "objects that Argo CD lists and does not manage";

fn names_a_revision(sync: &Value) -> bool {
    sync.get("revision").or(sync.get("revisions")).is_some()
}

fn id_of(entry: &Value) -> ObjectId {
    let text = |key| entry.str_at(&[key]);
    let version = text("version").unwrap_or("v1");
    let api_version =
        text("group").map_or(version.to_owned(), |group| format!("{group}/{version}"));
    ObjectId {
        kind: Kind::new(&api_version, text("kind").unwrap_or_default()),
        namespace: text("namespace").map(Text::from),
        name: text("name").unwrap_or_default().into(),
    }
}
