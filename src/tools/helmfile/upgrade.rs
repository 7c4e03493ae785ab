//! How helmfile upgrades each release. None of this reaches `helm template`, so it is read from
//! what `helmfile build` prints, which is one document for each file, as that was rendered.

use std::collections::HashMap;

use anyhow::Result;

use crate::input;
use crate::value::{Text, Value};

#[derive(Default)]
pub(super) struct Upgrade {
    /// The kubeconfig's context that it is made in.
    pub context: Option<Text>,
    pub reuses_values: bool,
    pub replaces_objects: bool,
    pub forces_conflicts: bool,
    pub takes_ownership: bool,
}

/// By namespace and name, which releases in different contexts may share.
#[derive(Default)]
pub(super) struct Upgrades(HashMap<(String, String), Vec<Upgrade>>);

impl Upgrades {
    /// The one in that context, or else the first that is left.
    pub(super) fn take(&mut self, key: &(String, String), context: Option<&str>) -> Upgrade {
        let Some(namesakes) = self.0.get_mut(key).filter(|left| !left.is_empty()) else {
            return Upgrade::default();
        };
        let is_there = |upgrade: &Upgrade| upgrade.context.as_deref() == context;
        namesakes.remove(namesakes.iter().position(is_there).unwrap_or(0))
    }
}

pub(super) fn parse(built: &str, environment: &str) -> Result<Upgrades> {
    let mut upgrades = Upgrades::default();
    for file in input::documents(built)?
        .iter()
        .map(|document| &document.value)
    {
        let inherited = [
            file.at(&["environments", environment]),
            file.get("helmDefaults"),
        ];
        for release in file.items_at(&["releases"]) {
            let layers = || std::iter::once(release).chain(inherited.into_iter().flatten());
            let flag = |key| layers().find_map(|layer| layer.get(key)) == Some(&Value::Bool(true));
            let context = layers().find_map(|layer| layer.str_at(&["kubeContext"]));
            let upgrade = Upgrade {
                context: context.map(Text::from),
                reuses_values: flag("reuseValues"),
                replaces_objects: flag("force"),
                forces_conflicts: flag("forceConflicts"),
                takes_ownership: flag("takeOwnership"),
            };
            let text = |key| release.str_at(&[key]).unwrap_or_default().to_owned();
            let key = (text("namespace"), text("name"));
            upgrades.0.entry(key).or_default().push(upgrade);
        }
    }
    Ok(upgrades)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_overrides_its_environment_and_the_defaults_of_its_own_file() {
        let built = "helmDefaults: {force: true, kubeContext: eu}\n\
                     environments: {prod: {kubeContext: us}}\n\
                     releases: [{name: a}, {name: b, force: false, kubeContext: asia}]\n\
                     ---\nreleases: [{name: c}]";
        let mut upgrades = parse(built, "prod").unwrap();
        let found = ["a", "b", "c"].map(|name| {
            let upgrade = upgrades.take(&(String::new(), name.to_owned()), None);
            (upgrade.replaces_objects, upgrade.context)
        });
        assert_eq!(
            found,
            [
                (true, Some("us".into())),
                (false, Some("asia".into())),
                (false, None)
            ]
        );
    }

    #[test]
    fn namesakes_are_told_apart_by_their_contexts() {
        let built =
            "releases: [{name: a, kubeContext: eu}, {name: a, kubeContext: us, force: true}]";
        let mut upgrades = parse(built, "default").unwrap();
        let key = (String::new(), "a".to_owned());
        assert!(upgrades.take(&key, Some("us")).replaces_objects);
        assert!(!upgrades.take(&key, Some("eu")).replaces_objects);
    }
}
