//! How helmfile upgrades each release. None of this reaches `helm template`, so it is read from
//! what `helmfile build` prints, which is one document for each file, as that was rendered.

use std::collections::HashMap;

use anyhow::Result;

use super::call::Call;
use crate::input;
use crate::value::{Text, Value};

#[derive(Default)]
pub(super) struct Upgrade {
    /// The kubeconfig's context that it is made in.
    pub context: Option<Text>,
    uninstalls: bool,
    pub reuses_values: bool,
    pub replaces_objects: bool,
    pub forces_conflicts: bool,
    pub takes_ownership: bool,
}

/// By namespace and name.
#[derive(Default)]
pub(super) struct Upgrades(HashMap<(String, String), Namesakes>);

impl Upgrades {
    pub(super) fn take(&mut self, key: &(String, String)) -> Namesakes {
        self.0.remove(key).unwrap_or_default()
    }
}

/// Those of the releases that share a namespace and a name, and differ in their contexts.
#[derive(Default)]
pub(super) struct Namesakes(Vec<Upgrade>);

impl Namesakes {
    /// The one in the call's context, or else the first that is left and is installed, or is not.
    pub(super) fn take(&mut self, call: Option<&Call>, is_installed: bool) -> Upgrade {
        let is_alike = |upgrade: &Upgrade| upgrade.uninstalls != is_installed;
        let is_there = |upgrade: &Upgrade| {
            is_alike(upgrade) && call.is_some_and(|it| it.context() == upgrade.context.as_deref())
        };
        let found = self.0.iter().position(is_there);
        let found = found.or_else(|| self.0.iter().position(is_alike));
        found.map(|at| self.0.remove(at)).unwrap_or_default()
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
                uninstalls: release.get("installed") == Some(&Value::Bool(false)),
                reuses_values: flag("reuseValues"),
                replaces_objects: flag("force"),
                forces_conflicts: flag("forceConflicts"),
                takes_ownership: flag("takeOwnership"),
            };
            let text = |key| release.str_at(&[key]).unwrap_or_default().to_owned();
            let key = (text("namespace"), text("name"));
            upgrades.0.entry(key).or_default().0.push(upgrade);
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
            let upgrade = upgrades
                .take(&(String::new(), name.to_owned()))
                .take(None, true);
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
        let built = "releases: [{name: a, kubeContext: asia, installed: false},\
                     {name: a, kubeContext: eu}, {name: a, kubeContext: us, force: true}]";
        let mut upgrades = parse(built, "default").unwrap();
        let mut namesakes = upgrades.take(&(String::new(), "a".to_owned()));
        let call = Call::new("".into(), vec!["--kube-context=us".to_owned()]);
        assert!(namesakes.take(Some(&call), true).replaces_objects);
        assert_eq!(namesakes.take(None, true).context, Some("eu".into()));
        assert_eq!(namesakes.take(None, false).context, Some("asia".into()));
    }
}
