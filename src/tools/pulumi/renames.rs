//! A resource that gets another logical name, and no alias.
//!
//! Pulumi sees one resource to create and another to delete, and does both in that order. They are
//! the same object, so a provider that takes over what exists ends by deleting it.
//! <https://www.pulumi.com/docs/iac/concepts/options/aliases/>

use std::collections::HashSet;

use crate::kubernetes::ObjectId;
use crate::model::{Action, Address, Declared, WhenExisting};
use crate::source::ManagedObject;

const NOTE: &str = "The program declares this object again under another resource name. Pulumi \
                    creates that one and then deletes this, so the object ends up gone. Give the \
                    new resource an alias.";

/// Leaves only the deletion of each such pair.
pub(super) fn fold(objects: &mut Vec<ManagedObject>) {
    let keys = |objects: &[ManagedObject], test: fn(&Declared) -> bool| -> HashSet<Key> {
        objects
            .iter()
            .map(|object| &*object.declared)
            .filter(|declared| test(declared))
            .map(key)
            .collect()
    };
    let doomed = &keys(objects, is_upserted) & &keys(objects, is_deleted);
    if doomed.is_empty() {
        return;
    }
    objects.retain_mut(|ManagedObject { declared, .. }| {
        if !doomed.contains(&key(declared)) {
            return true;
        }
        if is_deleted(declared)
            && let Some(plan) = &mut declared.plan
        {
            plan.note = Some(NOTE.to_owned());
        }
        !is_upserted(declared)
    });
}

/// The object, and the address of its cluster.
type Key = (ObjectId, Option<Address>);

fn key(declared: &Declared) -> Key {
    let provider = declared.origin.provider.as_ref();
    (
        declared.id.clone(),
        provider.map(|provider| provider.address.clone()),
    )
}

fn is_deleted(declared: &Declared) -> bool {
    declared.action(None) == Some(Action::Delete)
}

fn is_upserted(declared: &Declared) -> bool {
    let plan = declared.plan.as_ref().filter(|_| !declared.is_partial);
    plan.is_some_and(|plan| {
        plan.action == Action::Create && plan.when_existing == WhenExisting::Adopt
    })
}
