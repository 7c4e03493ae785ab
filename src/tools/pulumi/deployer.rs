//! What a stack remembers of one object, and how Pulumi's Kubernetes provider writes it.
//! <https://www.pulumi.com/registry/packages/kubernetes/how-to-guides/managing-resources-with-server-side-apply/>

use std::sync::LazyLock;

use jiff::Timestamp;

use super::rules::{self, sealed};
use super::strategy;
use crate::diff::Difference;
use crate::kubernetes::{LiveObject, Manager, Owner};
use crate::model::{DeclaredBy, WriteStrategy, Writer};
use crate::sift::{Deployer, Drift, Field, Judged, LastWrite, Pair, Role, Trial};
use crate::tools::absorbed::{self, Refresh};
use crate::value::{FieldPath, Pattern, Side, Step, Text, Value};

pub(super) type Lazy<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

/// The names that the provider has had for creations and for client-side updates.
pub(super) const CLIENT_SIDE_MANAGERS: [&str; 2] =
    ["pulumi-kubernetes", "pulumi-resource-kubernetes"];

pub(crate) struct StackResource {
    /// Parsed only when a difference needs them, because they are most of a stack's bytes.
    pub outputs: Lazy<Option<Box<LiveObject>>>,
    /// The name that its updates are made under.
    pub manager: Option<Text>,
    pub created: Option<Timestamp>,
    pub modified: Option<Timestamp>,
    pub is_imported: bool,
    /// Whether the last update failed after it may have been written, so that the outputs need not
    /// be what the server made of the inputs.
    pub has_failed: bool,
    /// Whether a refresh copies hand edits to the outputs alone, as version 3 of the provider does.
    pub refreshes_outputs_only: bool,
    /// Whether the next deploy creates the resource, so that there are no outputs to go by.
    pub is_new: bool,
    pub is_patch: bool,
    /// Whether the next deploy deletes the resource.
    pub is_dropped: bool,
    /// None if it is only known to write as it did before.
    pub applies_server_side: Option<bool>,
    pub skips_preview: bool,
    /// The paths in `ignoreChanges`, for which the provider is asked to send the live value.
    pub keeps_live: Vec<Pattern>,
}

pub(super) fn declared_by(urn: &str) -> DeclaredBy {
    DeclaredBy {
        tool: "pulumi",
        details: vec![("urn", urn.into())],
    }
}

impl StackResource {
    /// Whether what this entry owns of the declared fields may be an edit.
    pub(super) fn is_editor(&self, manager: &Manager, role: Role) -> bool {
        self.predates_write_by(manager)
            && match role {
                Role::Person | Role::Unrecognised => true,
                // Each patch in a stack has a manager of its own.
                Role::OtherDeployer => !manager.name.starts_with("pulumi-"),
                Role::Deployer | Role::Restorer | Role::Controller => false,
            }
    }

    /// One that was deployed without a hitch, and that the cluster gave back as `outputs`.
    #[cfg(test)]
    pub(crate) fn deployed_as(outputs: LiveObject) -> Self {
        Self {
            outputs: LazyLock::new(Box::new(|| Some(Box::new(outputs)))),
            manager: None,
            created: None,
            modified: None,
            is_imported: false,
            has_failed: false,
            refreshes_outputs_only: false,
            is_new: false,
            is_patch: false,
            is_dropped: false,
            applies_server_side: None,
            skips_preview: false,
            keeps_live: Vec::new(),
        }
    }

    /// Whether this manager wrote to the object after Pulumi created or imported it.
    pub(super) fn predates_write_by(&self, manager: &Manager) -> bool {
        match (manager.time, self.created) {
            _ if !self.is_imported => true,
            (Some(written), Some(imported)) => written > imported,
            // A scale has no time. It can have reached the state only if that was written again.
            _ => self.modified > self.created,
        }
    }

    /// Under the name of its updates, what a repair leaves is in the way of none of them.
    pub(super) fn creator(&self) -> Writer {
        let client_side = || Writer::updating(CLIENT_SIDE_MANAGERS[0]);
        (self.server_side_manager()).map_or_else(client_side, Writer::applying)
    }

    /// The manager that server-side updates are made as; none under client-side apply.
    pub(super) fn server_side_manager(&self) -> Option<&str> {
        (self.manager.as_deref()).filter(|name| !CLIENT_SIDE_MANAGERS.contains(name))
    }
}

impl Deployer for StackResource {
    /// On the object of a Patch, the client-side names are those of whoever created it.
    fn is_named(&self, manager: &Manager) -> bool {
        self.manager.as_ref() == Some(&manager.name)
            || !self.is_patch && CLIENT_SIDE_MANAGERS.contains(&manager.program())
    }

    /// The outputs are the server's answer to Pulumi's last write. If they already hold the live
    /// value, the cluster made it from the inputs.
    fn last_write(&self, owner: Owner<'_>, drift: &Drift<'_>) -> LastWrite {
        let Some(outputs) = self.last_seen() else {
            return LastWrite::Unrecorded;
        };
        let came_back_so = drift.field.is_as_in(&outputs.body);
        // Admission also acts on other people's writes, and then moves no ownership.
        let has_not_written_since = outputs.uid == drift.live.uid
            && outputs
                .managers
                .iter()
                .any(|then| then.is_same_entry(owner.manager) && then.time == owner.manager.time);
        match (self.has_failed, came_back_so, has_not_written_since) {
            (false, true, _) => LastWrite::AsDeclared,
            (false, false, true) => LastWrite::Unrecorded,
            _ => LastWrite::Other,
        }
    }

    fn strategy(&self, pair: Pair<'_>) -> WriteStrategy {
        strategy::of(self, pair)
    }

    fn rehearses(&self, pair: Pair<'_>) -> bool {
        matches!(self.strategy(pair), WriteStrategy::ServerSide(_))
            && strategy::is_rehearsed(self, pair)
    }

    /// The provider sends the live value of an ignored path, if there is one. It finds that value
    /// by splitting the path's text at each dot, which fails on an index and on any key that the
    /// engine writes in quotes.
    fn leaves_alone(&self, pair: Pair<'_>, path: &FieldPath) -> bool {
        let is_bare = |step: &Step| {
            matches!(step, Step::Field(key)
                if key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_'))
        };
        let is_found = |place: &FieldPath| {
            place.steps().iter().all(is_bare)
                && place.follow(&pair.live.body, Side::After).is_some()
        };
        let mut ignored = self.keeps_live.iter().filter_map(Pattern::to_path);
        ignored.any(|place| place.contains(path) && is_found(&place))
    }

    fn try_change_rules(&self, trial: Trial, field: &Field<'_>) -> Trial {
        trial.by(rules::CHANGE_RULES, |test| test(self, field))
    }

    fn last_seen(&self) -> Option<&LiveObject> {
        self.outputs.as_deref()
    }

    /// The outputs show what the server kept, even where there is no schema to read.
    fn saw_discarded(&self, drift: &Drift<'_>) -> bool {
        let path = drift.field.path;
        let is_kept = self.keeps_live.iter().any(|place| place.covers(path));
        if self.has_failed || self.refreshes_outputs_only || is_kept {
            return false;
        }
        self.last_seen().is_some_and(|outputs| {
            let at = |length| path.prefix(length).follow(&outputs.body, Side::Before);
            at(path.len()).is_none()
                && !(0..path.len()).any(|length| matches!(at(length), Some(Value::Sealed)))
        })
    }

    fn try_drift_rules(&self, trial: Trial, drift: &Drift<'_>) -> Trial {
        trial.by(rules::RULES, |test| test(self, drift))
    }

    fn sift_sealed<'a>(&self, pair: Pair<'a>, difference: Difference<'a>) -> Vec<Judged<'a>> {
        sealed::judge(self, pair, difference)
    }

    fn find_unseen<'a>(&self, pair: Pair<'a>, judged: &[Judged<'_>]) -> Vec<Judged<'a>> {
        let is_editor = |manager: &Manager, role| self.is_editor(manager, role);
        absorbed::find(pair, judged, &is_editor, Refresh::CopiesDeclaredFields)
    }
}
