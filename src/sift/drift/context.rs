//! What a drift rule is given, and the questions that several rules ask.

use super::{Managers, Pair, Role, Sent, sent};
use crate::diff::Difference;
use crate::kubernetes::{Extent, LiveObject, Manager, Owner};
use crate::sift::{Answer, Field};
use crate::sources::Declared;
use crate::value::Value;

pub(in crate::sift) struct Drift<'a> {
    pub field: Field<'a>,
    pub declared: &'a Declared,
    pub live: &'a LiveObject,
    managers: &'a Managers,
}

impl<'a> Drift<'a> {
    pub(super) fn new(pair: Pair<'a>, difference: &'a Difference<'a>) -> Self {
        let Pair {
            declared,
            live,
            managers,
            evidence,
            ..
        } = pair;
        Self {
            field: pair.bodies().field(difference, evidence),
            declared,
            live,
            managers,
        }
    }

    pub(in crate::sift) fn owners(&self) -> Vec<Owner<'a>> {
        let mut owners = self.live.owners(self.field.path);
        owners.retain(|owner| match owner.extent {
            // Reordering a keyed list takes none of its items from their owners.
            Extent::Container => !self.field.is_reorder,
            // An applier goes on owning the zeros that the server dropped from a removed item.
            Extent::Part => !self.field.is_reorder && self.field.after.is_some(),
            // A map whose last owned key was removed looks like an atomic one.
            Extent::AtomicMap => self.field.after.is_some(),
            Extent::Field | Extent::AtomicList => true,
        });
        owners
    }

    pub(in crate::sift) fn role(&self, manager: &Manager) -> Role {
        self.managers.role(manager, self.declared, self.live)
    }

    pub(super) fn roles(&self) -> impl Iterator<Item = Role> {
        self.owners()
            .into_iter()
            .map(|owner| self.role(owner.manager))
    }

    /// The owner most likely to have made the difference.
    pub(super) fn author(&self) -> Option<&'a Manager> {
        self.owners()
            .into_iter()
            .map(|owner| owner.manager)
            .min_by_key(|manager| self.role(manager))
    }

    /// Whether neither a person nor the deployer owns the field.
    pub(super) fn is_left_to_controllers(&self) -> bool {
        self.roles()
            .all(|role| matches!(role, Role::Controller | Role::Unrecognised))
    }

    /// Whether the cluster has something where nothing, or only a blank, is declared.
    pub(super) fn is_addition(&self) -> bool {
        // In a list, even a blank is a statement: `apiGroups: [""]` names the core group.
        let is_left_open =
            |before: &Value| before.is_blank() && self.field.path.last_field().is_some();
        self.field.after.is_some() && self.field.before.is_none_or(is_left_open)
    }

    /// What the deployer sent for this field; none unless the field is still the deployer's.
    pub(super) fn sent(&self) -> Option<Sent> {
        if self.is_addition() && self.roles().any(|role| role == Role::Person) {
            return None;
        }
        let owner = self
            .owners()
            .into_iter()
            .find(|owner| self.role(owner.manager) == Role::Deployer)?;
        Some(sent::by(owner, self))
    }

    pub(super) fn may_be_admission(&self) -> Answer {
        Ok(self.sent() == Some(Sent::Unrecorded) && self.field.evidence.has_mutator()?)
    }
}
