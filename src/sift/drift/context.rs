//! What a drift rule is given, and the questions that several rules ask.

use std::cell::OnceCell;
use std::sync::Arc;

use crate::diff::Difference;
use crate::kubernetes::{Extent, Kind, LiveObject, Manager, Owner};
use crate::model::{Declared, Mark, Problem};
use crate::sift::{Answer, Deployer, Entitlement, Field, LastWrite, Miss, Pair, Role, need};
use crate::value::{Text, Value};

pub(crate) struct Drift<'a> {
    pub field: Field<'a>,
    pub declared: &'a Declared,
    pub live: &'a LiveObject,
    pub deployer: &'a dyn Deployer,
    pub(super) pair: Pair<'a>,
    owners: OnceCell<Vec<Owner<'a>>>,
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
            owners: OnceCell::new(),
            entitlement: OnceCell::new(),
        }
    }

    pub(crate) fn owners(&self) -> &[Owner<'a>] {
        self.owners.get_or_init(|| self.find_owners())
    }

    fn find_owners(&self) -> Vec<Owner<'a>> {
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
                matches!(
                    self.role(manager),
                    Role::Person | Role::OtherDeployer | Role::Unrecognised
                )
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
        self.owners().iter().map(|owner| self.role(owner.manager))
    }

    /// The owner most likely to have made the difference.
    pub(crate) fn author(&self) -> Option<&'a Manager> {
        self.owners()
            .iter()
            .map(|owner| owner.manager)
            .min_by_key(|manager| self.role(manager))
    }

    /// Whether neither a person nor a deployer owns the field.
    pub(crate) fn is_left_to_controllers(&self) -> bool {
        self.roles().all(Role::may_be_controller)
    }

    /// The owners or, since a removal and a new order have none, whoever owns what is left there.
    pub(crate) fn likely_writers(&self) -> Vec<&'a Manager> {
        let field = &self.field;
        let managers = |owners: &[Owner<'a>]| owners.iter().map(|owner| owner.manager).collect();
        if self.owners().is_empty() && (field.after.is_none() || field.is_reorder) {
            let around = field.path.ancestor(usize::from(!field.is_reorder));
            return managers(&self.live.owners(&around));
        }
        managers(self.owners())
    }

    pub(super) fn entitlement(&self) -> Result<Entitlement<'a>, Problem> {
        self.entitlement
            .get_or_init(|| self.pair.catalogue.entitlement(self))
            .clone()
    }

    /// The mark that the deployer itself puts at this place, if it puts one.
    pub(super) fn own_mark(&self) -> Option<&'a Mark> {
        let path = Some(self.field.path).filter(|path| path.is(&["metadata", "*", "*"]))?;
        (self.declared.facts.marks.iter()).find(|mark| path.is(&["metadata", mark.map, mark.key]))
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
            .iter()
            .find(|owner| self.role(owner.manager) == Role::Deployer)?;
        Some(self.deployer.last_write(*owner, self))
    }

    /// Whether the owner may only have written back what someone else had put there, as one part of
    /// a value that has a single owner.
    pub(super) fn may_be_carried(&self) -> bool {
        let field = &self.field;
        let is_whole = |owner: &Owner<'_>| {
            owner.extent.is_atomic()
                || owner.extent == Extent::Field && matches!(field.after, Some(Value::List(_)))
        };
        let is_part_of_whole = field.is_reorder || self.owners().iter().any(is_whole);
        is_part_of_whole && !field.path.starts_with(&["metadata"]) && !self.is_first_edit()
    }

    /// Whether the deployer created the object as declared, and its content has had one write since.
    fn is_first_edit(&self) -> bool {
        let live = self.live;
        let is_stranger = |manager: &Manager| {
            manager.writes_content()
                && !matches!(self.role(manager), Role::Deployer | Role::Controller)
        };
        live.generation.is_some_and(|generation| generation <= 2)
            && !live.managers.iter().any(is_stranger)
            && live
                .last_applied()
                .is_none_or(|sent| self.is_as_declared_in(sent))
    }
}

/// Conditions that several rules have.
impl Drift<'_> {
    pub(crate) fn need_addition(&self) -> Answer {
        need(self.is_addition(), "It is no addition to what is declared.")
    }

    pub(super) fn need_left_to_controllers(&self) -> Answer {
        need(
            self.is_left_to_controllers(),
            "A person or a deployer owns the field.",
        )
    }

    pub(super) fn need_no_missing_entitlement(&self) -> Answer {
        need(
            !matches!(self.entitlement(), Ok(Entitlement::Missing(_))),
            "The catalogue has a condition for this write, which does not hold.",
        )
    }

    pub(super) fn need_mutator(&self) -> Answer {
        need(
            self.field.evidence.has_mutator()?,
            "No mutating webhook or policy matches the object.",
        )
    }

    pub(super) fn may_be_admission(&self) -> Answer {
        let sent = self
            .last_write()
            .ok_or("The field is not left to the deployer.")?;
        need(
            sent == LastWrite::Unrecorded,
            "It is known what the deployer sent.",
        )?;
        self.need_mutator()
    }

    /// The objects of some kinds that pass a test; `otherwise` is why the rule fails if there is
    /// none. Few differences need such evidence, so a role may well lack the right to it. The
    /// difference is then judged without it, and the check is no less complete.
    pub(super) fn need_any(
        &self,
        kinds: impl IntoIterator<Item = Kind>,
        namespace: Option<&Text>,
        test: impl Fn(&LiveObject) -> bool,
        otherwise: &'static str,
    ) -> Result<Vec<Arc<LiveObject>>, Miss> {
        let (mut found, mut miss) = (Vec::new(), Miss::from(otherwise));
        for kind in kinds {
            match self.field.evidence.list(&kind, namespace) {
                Ok(listed) => found.extend(listed.iter().filter(|it| test(it)).cloned()),
                Err(problem) => miss = format!("It lacked evidence: {problem}.").into(),
            }
        }
        if found.is_empty() {
            Err(miss)
        } else {
            Ok(found)
        }
    }

    /// The live number of replicas, if that is what differs. A custom kind may keep it anywhere.
    pub(super) fn scale(&self) -> Result<i64, Miss> {
        let field = &self.field;
        let has_scaled = |owner: &Owner<'_>| owner.manager.subresource == "scale";
        let is_scale = |_: &i64| {
            field.path.is(&["spec", "replicas"])
                || !field.kind().is_built_in() && self.owners().iter().any(has_scaled)
        };
        let replicas = field.after.and_then(Value::as_int).filter(is_scale);
        replicas.ok_or("It is no number of replicas.".into())
    }
}
