//! The kinds that a deploy defines itself, which the cluster cannot be expected to serve yet.

use std::collections::HashMap;

use crate::kubernetes::Kind;
use crate::model::{Action, DeclaredBy};
use crate::source::ManagedObject;
use crate::value::Text;

/// By API group, the deployers that write a definition in it.
pub(super) struct NewKinds(HashMap<Text, Vec<Definer>>);

struct Definer {
    declared_by: DeclaredBy,
    /// Whether it is applied before the rest, as no ordinary object of a deploy is.
    is_early: bool,
}

impl NewKinds {
    pub(super) fn of<'a>(objects: impl Iterator<Item = &'a ManagedObject>) -> Self {
        let mut groups: HashMap<Text, Vec<Definer>> = HashMap::new();
        for ManagedObject { declared, .. } in objects {
            let is_written = matches!(
                declared.action(None),
                Some(Action::Create | Action::Update | Action::Replace)
            );
            // A definition's name is its plural and then its group.
            let group = declared
                .id
                .name
                .split_once('.')
                .filter(|_| is_written && declared.id.kind.is("CustomResourceDefinition"));
            if let Some((_, group)) = group {
                let is_early = declared
                    .plan
                    .as_ref()
                    .is_some_and(|plan| !plan.resolves_kinds_first);
                groups.entry(group.into()).or_default().push(Definer {
                    declared_by: declared.facts.declared_by.clone(),
                    is_early,
                });
            }
        }
        Self(groups)
    }

    /// Whether the kind may be served by the time that this deployer needs it.
    pub(super) fn may_bring(&self, kind: &Kind, user: &DeclaredBy) -> bool {
        let mut definers = self.0.get(kind.group()).into_iter().flatten();
        definers.any(|definer| definer.is_early || definer.declared_by != *user)
    }
}
