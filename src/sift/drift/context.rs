//! What a drift rule is given, and the questions that several rules ask.

use std::cell::OnceCell;

use crate::diff::Difference;
use crate::kubernetes::{Extent, LiveObject, Manager, Owner};
use crate::model::{Declared, Mark, Problem};
use crate::sift::{Answer, Deployer, Entitlement, Field, LastWrite, Pair, Role};
use crate::value::Value;

pub(crate) struct Drift<'a> {
    pub field: Field<'a>,
    pub declared: &'a Declared,
    pub live: &'a LiveObject,
    pub deployer: &'a dyn Deployer,
    pub(super) pair: Pair<'a>,
    entitlement: OnceCell<Result<Entitlement<'a>, Problem>>,
}

impl<'a> Drift<'a> {
    pub(crate) fn new(pair: Pair<'a>, difference: &'a Difference<'a>) -> Self {
        Self {
            field: pair.bodies().field(difference, pair.evidence),
            declared: pair.declared,
            live: pair.live,
            deployer: pair.deployer,
            pair,
            entitlement: OnceCell::new(),
        }
    }

    pub(crate) fn owners(&self) -> Vec<Owner<'a>> {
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
        // An addition with no owner passes for admission's, which must not hide a write that was
        // made through another API version. Metadata has the same names in every version.
        let is_content = self.field.after.is_some() && !self.field.path.starts_with(&["metadata"]);
        if owners.is_empty() && is_content {
            let may_be_by_hand = |manager: &&Manager| {
                matches!(self.role(manager), Role::Person | Role::Unrecognised)
            };
            let suspects = self
                .live
                .managers_in_other_versions()
                .filter(may_be_by_hand);
            owners.extend(suspects.filter_map(|manager| self.live.owner_by_another_name(manager)));
        }
        owners
    }

    pub(crate) fn role(&self, manager: &Manager) -> Role {
        self.pair.role(manager)
    }

    pub(crate) fn roles(&self) -> impl Iterator<Item = Role> {
        self.owners()
            .into_iter()
            .map(|owner| self.role(owner.manager))
    }

    /// The owner most likely to have made the difference.
    pub(crate) fn author(&self) -> Option<&'a Manager> {
        self.owners()
            .into_iter()
            .map(|owner| owner.manager)
            .min_by_key(|manager| self.role(manager))
    }

    /// Whether neither a person nor the deployer owns the field.
    pub(crate) fn is_left_to_controllers(&self) -> bool {
        self.roles()
            .all(|role| !matches!(role, Role::Person | Role::Deployer))
    }

    /// The owners or, since a removal and a new order have none, whoever owns what is left there.
    pub(crate) fn likely_writers(&self) -> Vec<&'a Manager> {
        let field = &self.field;
        let mut owners = self.owners();
        if owners.is_empty() && (field.after.is_none() || field.is_reorder) {
            owners = self
                .live
                .owners(&field.path.ancestor(usize::from(!field.is_reorder)));
        }
        owners.into_iter().map(|owner| owner.manager).collect()
    }

    pub(super) fn entitlement(&self) -> Result<Entitlement<'a>, Problem> {
        self.entitlement
            .get_or_init(|| self.pair.catalogue.entitlement(self))
            .clone()
    }

    /// The mark that the deployer itself puts at this place, if it puts one.
    pub(super) fn own_mark(&self) -> Option<Mark<'a>> {
        let path = Some(self.field.path).filter(|path| path.is(&["metadata", "*", "*"]))?;
        self.deployer
            .marks()
            .into_iter()
            .find(|mark| path.is(&["metadata", mark.map, mark.key]))
    }

    /// Whether the cluster has something where nothing, or only a blank, is declared.
    pub(crate) fn is_addition(&self) -> bool {
        // In a list, even a blank is a statement: `apiGroups: [""]` names the core group.
        let is_left_open =
            |before: &Value| before.is_blank() && self.field.path.last_field().is_some();
        self.field.after.is_some() && self.field.before.is_none_or(is_left_open)
    }

    /// What the deployer sent for this field; none unless the field is still the deployer's.
    pub(crate) fn last_write(&self) -> Option<LastWrite> {
        if self.roles().any(|role| role == Role::Person) {
            return None;
        }
        let owner = self
            .owners()
            .into_iter()
            .find(|owner| self.role(owner.manager) == Role::Deployer)?;
        Some(self.deployer.last_write(owner, self))
    }

    pub(crate) fn may_be_admission(&self) -> Answer {
        Ok(
            self.last_write() == Some(LastWrite::Unrecorded)
                && self.field.evidence.has_mutator()?,
        )
    }
}
