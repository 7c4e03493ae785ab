//! What is known about the writers in a cluster, as data: the names of people's tools, and what
//! each controller is entitled to write. Users add to both in `driftsift.yaml`.

mod condition;
mod entry;
mod roles;
mod written;

use std::sync::LazyLock;

use serde::Deserialize;

use super::Drift;
use crate::input::yaml;
use crate::kubernetes::Kind;
use crate::model::Problem;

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
    Missing,
    /// The catalogue has nothing to say.
    Unlisted,
}

impl<'a> Catalogue<'a> {
    pub(crate) fn entries(self) -> impl Iterator<Item = &'a Entry> {
        self.own_entries.iter().chain(BUILT_IN.iter())
    }

    /// The kinds whose objects can entitle a write to one of this kind.
    pub(crate) fn naming_kinds(self, kind: &Kind) -> impl Iterator<Item = Kind> {
        let entries = self.entries().filter(|entry| entry.is_for(kind));
        entries
            .flat_map(|entry| &entry.when)
            .filter_map(|condition| condition.naming_kind())
    }

    pub(crate) fn entitlement(self, drift: &Drift<'_>) -> Result<Entitlement<'a>, Problem> {
        let mut result = Ok(Entitlement::Unlisted);
        for entry in self.entries().filter(|entry| entry.describes(drift)) {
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
                    result = result.and(Ok(Entitlement::Missing))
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
