//! One thing that a controller may write. The built-in entries and the user's have this one form.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::condition::Condition;
use super::written::{KindTest, Wildcard, Written, any_matches};
use crate::kubernetes::{Kind, Manager};
use crate::model::Edit;
use crate::sift::{Drift, LastWrite, Role};
use crate::value::{FieldPath, Pattern, Side, Text, Value};

/// A write that is no drift: who may make it, where, and what entitles them to.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(rename = "CatalogueEntry")]
pub(crate) struct Entry {
    pub name: String,
    /// The field managers that make it; `*` alone is anyone. By default, any that is neither a
    /// person's tool nor a deployer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    managers: Vec<Written<Wildcard>>,
    /// Whether these names carry people's edits too, so that what else they write is drift.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) also_people: bool,
    /// Whether the API server does it on the way in, so that no manager's name shows.
    #[serde(default, skip_serializing_if = "Not::not")]
    by_server: bool,
    /// Whether whatever deploys the object does it.
    #[serde(default, skip_serializing_if = "Not::not")]
    by_deployer: bool,
    /// `Kind` or `Kind.group`. By default, any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    kinds: Vec<Written<KindTest>>,
    /// As in an ignore rule. `[name=web]` finds an item in any list.
    paths: Vec<Written<Pattern>>,
    /// By default, any. To fill in a declared blank is to add.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    edits: Vec<Edit>,
    /// The declared values that it may replace; `''` is none. For a new item, that is the list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    from: Vec<Written<Wildcard>>,
    /// The values that it may write.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    to: Vec<Written<Wildcard>>,
    /// What entitles it here. Any one of these will do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) when: Vec<Condition>,
    /// Why this is as declared.
    pub reason: String,
    /// Where the controller's own code or manual says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) source: Option<String>,
}

/// How well the object's `managedFields` show that a write is this entry's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Authorship {
    /// One of its managers made it.
    Named,
    /// Someone made it whom the entry admits without naming.
    Admitted,
    /// Nothing says who made it, so the entitlement alone must speak for it.
    Untraced,
}

impl Entry {
    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        if self.paths.is_empty() {
            Err("`paths` is empty; list the fields that may be written")
        } else if self.reason.trim().is_empty() {
            Err("the reason is empty; say why this write is as declared")
        } else if self.when.iter().any(Condition::is_empty) {
            Err(
                "an item of `when` asks for nothing; give it an annotation, a label, a mark, a \
                 field or namedBy",
            )
        } else {
            Ok(())
        }
    }

    fn is_for_anyone(&self) -> bool {
        self.managers.iter().any(|name| name.text() == "*")
    }

    pub(super) fn names(&self, manager: &Manager) -> bool {
        !self.is_for_anyone() && any_matches(&self.managers, manager.program())
    }

    pub(super) fn is_for(&self, kind: &Kind) -> bool {
        self.kinds.is_empty() || self.kinds.iter().any(|test| test.holds(kind))
    }

    /// Whether one of its paths may cover this one, going by the names of the fields alone.
    pub(super) fn may_reach(&self, path: &FieldPath) -> bool {
        self.paths.iter().any(|it| it.has_all_its_fields_on(path))
    }

    /// Whether a difference in one of its kinds is the write that it describes, whoever made it.
    pub(super) fn describes(&self, drift: &Drift<'_>) -> bool {
        let field = &drift.field;
        let (edit, body, side) = match field.after {
            _ if field.is_reorder => (Edit::Reordered, field.other, Side::After),
            None => (Edit::Removed, field.recorded, Side::Before),
            Some(_) if drift.is_addition() => (Edit::Added, field.other, Side::After),
            Some(_) => (Edit::Changed, field.other, Side::After),
        };
        let allows = |values: &[Written<Wildcard>], value: Option<&Value>| {
            let text = value
                .filter(|value| !value.is_blank())
                .map_or(Some(Text::default()), Value::scalar_text);
            values.is_empty() || text.is_some_and(|text| any_matches(values, &text))
        };
        let replaced = match (edit, field.path.last_field()) {
            (Edit::Added, None) => field.path.ancestor(1).follow(field.recorded, Side::Before),
            _ => field.before,
        };
        (self.edits.is_empty() || self.edits.contains(&edit))
            && self
                .paths
                .iter()
                .any(|path| path.covers_in(field.path, body, side))
            && allows(&self.from, replaced)
            && allows(&self.to, field.after)
    }

    /// None if someone else made the write.
    pub(super) fn authorship(&self, drift: &Drift<'_>) -> Option<Authorship> {
        if self.is_for_anyone() {
            return Some(Authorship::Admitted);
        }
        if self.by_server {
            let is_deployers = drift
                .roles()
                .all(|role| matches!(role, Role::Deployer | Role::Restorer));
            return (is_deployers && drift.last_write() != Some(LastWrite::Other))
                .then_some(Authorship::Admitted);
        }
        let writers = drift.likely_writers();
        let is_stranger =
            |manager: &&Manager| !self.names(manager) && drift.role(manager) == Role::Person;
        let is_admitted = |manager: &&Manager| match drift.role(manager) {
            // A restore keeps what controllers had written, under its own name.
            Role::Restorer => drift.is_addition() || !self.when.is_empty(),
            Role::Deployer | Role::OtherDeployer => self.by_deployer,
            _ => self.managers.is_empty(),
        };
        // A scale to zero leaves no owner, and a dump may have left all of them out.
        let is_scale = drift.field.path.is(&["spec", "replicas"]) && drift.field.after.is_some();
        let has_no_record = drift.live.managers.is_empty();
        if writers.iter().any(is_stranger) {
            None
        } else if writers.iter().any(|manager| self.names(manager)) {
            Some(Authorship::Named)
        } else if writers.iter().any(is_admitted) {
            Some(Authorship::Admitted)
        } else if writers.is_empty() && (is_scale || has_no_record) {
            (!self.when.is_empty() || has_no_record && drift.is_addition() && self.by_deployer)
                .then_some(Authorship::Untraced)
        } else {
            None
        }
    }
}
