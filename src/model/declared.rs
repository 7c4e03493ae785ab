//! The one shape that every source is read into.

use std::sync::Arc;

use super::{Action, DeployerFacts, Desired, Origin, Plan, Provenance};
use crate::kubernetes::string_data::PlainKeys;
use crate::kubernetes::{LiveObject, ObjectId, Preconditions};
use crate::value::Value;

/// One object. Its values are bodies; see `kubernetes::body`.
pub(crate) struct Declared {
    pub id: ObjectId,
    /// What was last deployed; none for an object that is new.
    pub recorded: Option<Value>,
    pub plain_keys: PlainKeys,
    /// Those that the next deploy sends.
    pub preconditions: Option<Box<Preconditions>>,
    /// Whether the record has others.
    pub has_new_preconditions: bool,
    pub provenance: Provenance,
    /// What the next deploy does; none if no source says.
    pub plan: Option<Box<Plan>>,
    /// Whether it is a patch of someone else's object, so that only the declared fields count.
    pub is_partial: bool,
    /// Whether it exists only while a deploy or a test runs. It can change, but it cannot drift.
    pub is_hook: bool,
    /// What to count it as if it cannot be read. Without this, that leaves the check incomplete.
    pub unreadable_as: Option<&'static str>,
    /// What a reader should know about each way in which it has drifted.
    pub drift_note: Option<&'static str>,
    pub origin: Origin,
    /// The objects of one deploy share these where they can.
    pub facts: Arc<DeployerFacts>,
}

impl Declared {
    pub(crate) fn new(
        id: ObjectId,
        recorded: Option<Value>,
        origin: Origin,
        facts: impl Into<Arc<DeployerFacts>>,
    ) -> Self {
        Self {
            id,
            recorded,
            plain_keys: PlainKeys::default(),
            preconditions: None,
            has_new_preconditions: false,
            provenance: Provenance::default(),
            plan: None,
            is_partial: false,
            is_hook: false,
            unreadable_as: None,
            drift_note: None,
            origin,
            facts: facts.into(),
        }
    }

    /// The body after the next deploy; none if there is no plan, or it deletes the object.
    pub(crate) fn desired(&self) -> Option<&Value> {
        match &self.plan.as_ref()?.desired {
            Desired::Unchanged => self.recorded.as_ref(),
            Desired::Absent => None,
            Desired::Body(body) => Some(body),
        }
    }

    /// What the deploy does to the object, which may depend on what the live one says.
    pub(crate) fn action(&self, live: Option<&LiveObject>) -> Option<Action> {
        let plan = self.plan.as_ref()?;
        Some(match plan.keep_mark.zip(live) {
            Some((is_marked, live)) if is_marked(&live.body) => Action::Orphan,
            Some(_) => Action::Delete,
            None => plan.action,
        })
    }
}
