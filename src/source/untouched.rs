//! `--deploys changed`, for sources that are files: what the branch leaves as the base has it is
//! not deployed, unless it is deployed together with something that does change.

use std::collections::{HashMap, HashSet};

use super::{Key, ManagedObject, key_of};
use crate::model::{Action, Declared, Desired};

/// What is deployed as one, on one side: a whole source, a build, or a file.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Unit {
    source: usize,
    part: String,
}

pub(super) struct Units<'a> {
    namespace: &'a str,
    /// Whoever names several paths deploys each as one. A single path is taken apart.
    has_one_source: bool,
    by_object: HashMap<Key, Vec<Unit>>,
}

impl<'a> Units<'a> {
    pub(super) fn new(namespace: &'a str, sources: usize) -> Self {
        Self {
            namespace,
            has_one_source: sources == 1,
            by_object: HashMap::new(),
        }
    }

    /// Notes what one source declares, in the base or in the branch.
    pub(super) fn add(&mut self, source: usize, objects: &[ManagedObject]) {
        for ManagedObject { declared, .. } in objects {
            let part = self.has_one_source.then(|| part_of(declared));
            let part = part.unwrap_or_default();
            let key = key_of(&declared.id, self.namespace);
            let units = self.by_object.entry(key).or_default();
            units.push(Unit { source, part });
        }
    }

    /// Takes the objects of each unit in which nothing changes out of the deploy.
    pub(super) fn leave_untouched(&self, objects: &mut [ManagedObject]) {
        let units_of = |declared: &Declared| {
            let units = self.by_object.get(&key_of(&declared.id, self.namespace));
            units.map_or(&[][..], Vec::as_slice)
        };
        let changes = |declared: &&Declared| {
            declared.has_new_preconditions
                || (declared.plan.as_ref())
                    .is_some_and(|it| !matches!(it.desired, Desired::Unchanged))
        };
        let changed = objects.iter().map(|it| &*it.declared).filter(changes);
        let touched: HashSet<&Unit> = changed.flat_map(units_of).collect();
        for ManagedObject { declared, .. } in objects {
            let units = units_of(declared);
            if !units.is_empty()
                && !units.iter().any(|unit| touched.contains(unit))
                && let Some(plan) = &mut declared.plan
            {
                plan.action = Action::Keep;
            }
        }
    }
}

/// The build that an object comes from, or else its file.
fn part_of(declared: &Declared) -> String {
    let details = declared.facts.declared_by.details.iter();
    let build = String::from_iter(details.filter_map(|(_, detail)| detail.as_str()));
    match declared.origin.places.first() {
        Some(place) if build.is_empty() => place.file.display().to_string(),
        _ => build,
    }
}
