//! What is known about the writers in a cluster, as data: the names of people's tools, and what
//! each controller is entitled to write. Users add to both in `driftsift.yaml`.

mod condition;
mod entry;
mod roles;
mod written;

use std::hash::Hash;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::Drift;
use crate::input::yaml;
use crate::kubernetes::{Kind, Manager};
use crate::memo::Memo;
use crate::model::Problem;
use crate::value::{FieldPath, Text};

use condition::Standing;
use entry::Authorship;
pub(crate) use entry::Entry;
pub(crate) use roles::{Managers, Role, Roles};
pub(crate) use written::Written;
#[cfg(fuzzing)]
pub(crate) use written::exercise;

const FILES: [&str; 6] = [
    include_str!("entries/scalers.yaml"),
    include_str!("entries/delivery.yaml"),
    include_str!("entries/webhooks.yaml"),
    include_str!("entries/fillers.yaml"),
    include_str!("entries/marks.yaml"),
    include_str!("entries/platforms.yaml"),
];

static BUILT_IN: LazyLock<Vec<Entry>> =
    LazyLock::new(|| FILES.into_iter().flat_map(parse::<Vec<Entry>>).collect());

/// The built-in entries that pass a test, which thousands of objects would otherwise repeat.
type Shortlists<K> = LazyLock<Memo<K, Arc<[&'static Entry]>>>;

static BY_KIND: Shortlists<Kind> = LazyLock::new(Memo::default);
/// By the kind, and the names of the fields on the way to a place in it.
static BY_PLACE: Shortlists<(Kind, Vec<Text>)> = LazyLock::new(Memo::default);
static BY_MANAGER: Shortlists<Text> = LazyLock::new(Memo::default);

/// The files are compiled in, and the tests read every one.
fn parse<T: for<'de> Deserialize<'de>>(text: &str) -> T {
    let documents = yaml::documents(text).expect("built-in data is YAML");
    T::deserialize(documents[0].value.expose()).expect("built-in data has its form")
}

/// The built-in knowledge, with the user's before it.
#[derive(Clone, Copy)]
pub(crate) struct Catalogue<'a> {
    pub managers: &'a Managers,
    pub own_entries: &'a [Entry],
}

/// What the catalogue says about one write.
#[derive(Clone)]
pub(crate) enum Entitlement<'a> {
    Given(&'a Entry),
    /// A controller made a write that it is known for, and what would entitle it is not there.
    Missing(&'a Entry),
    /// The catalogue has nothing to say.
    Unlisted,
}

impl<'a> Catalogue<'a> {
    pub(crate) fn entries(self) -> impl Iterator<Item = &'a Entry> {
        self.own_entries.iter().chain(BUILT_IN.iter())
    }

    fn entries_for(self, kind: &Kind) -> impl Iterator<Item = &'a Entry> {
        self.shortlist(&BY_KIND, kind.clone(), |entry| entry.is_for(kind))
    }

    /// Those of them that may be about this place.
    fn entries_near(self, kind: &Kind, path: &FieldPath) -> impl Iterator<Item = &'a Entry> {
        let place = (kind.clone(), path.fields().map(Text::from).collect());
        self.shortlist(&BY_PLACE, place, |entry| {
            entry.may_reach(path) && entry.is_for(kind)
        })
    }

    fn entries_naming(self, manager: &Manager) -> impl Iterator<Item = &'a Entry> {
        self.shortlist(&BY_MANAGER, manager.name.clone(), |entry| {
            entry.names(manager)
        })
    }

    fn shortlist<K: Eq + Hash>(
        self,
        known: &Shortlists<K>,
        key: K,
        test: impl Fn(&&Entry) -> bool,
    ) -> impl Iterator<Item = &'a Entry> {
        let built_in = known.get(key, || BUILT_IN.iter().filter(&test).collect());
        let built_in = (0..built_in.len()).map(move |at| built_in[at]);
        self.own_entries.iter().filter(test).chain(built_in)
    }

    /// The kinds whose objects can entitle a write to one of this kind.
    pub(crate) fn naming_kinds(self, kind: &Kind) -> impl Iterator<Item = Kind> {
        self.entries_for(kind)
            .flat_map(|entry| &entry.when)
            .filter_map(|condition| condition.naming_kind())
    }

    pub(crate) fn entitlement(self, drift: &Drift<'_>) -> Result<Entitlement<'a>, Problem> {
        let mut result = Ok(Entitlement::Unlisted);
        let entries = self.entries_near(drift.field.kind(), drift.field.path);
        for entry in entries.filter(|entry| entry.describes(drift)) {
            let Some(authorship) = entry.authorship(drift) else {
                continue;
            };
            let standing = entry
                .when
                .iter()
                .map(|condition| condition.standing(entry, drift))
                .max();
            match (standing.unwrap_or(Standing::Met), authorship) {
                (Standing::Met, _) => return Ok(Entitlement::Given(entry)),
                (Standing::Unreadable(problem), _)
                | (Standing::NotDumped(problem), Authorship::Named) => result = Err(problem),
                (Standing::Unmet, Authorship::Named) => {
                    result = result.and(Ok(Entitlement::Missing(entry)))
                }
                _ => {}
            }
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_entry_is_sound_and_has_its_own_name_and_a_source() {
        let mut names = std::collections::HashSet::new();
        for entry in BUILT_IN.iter() {
            assert_eq!(entry.validate(), Ok(()), "{}", entry.name);
            assert!(names.insert(&entry.name), "{} is there twice", entry.name);
            assert!(
                entry
                    .source
                    .as_ref()
                    .is_some_and(|link| link.starts_with("https://")),
                "{}",
                entry.name
            );
        }
    }
}
