//! How helmfile upgrades each release. None of this reaches `helm template`, so it is read from
//! what `helmfile build` prints, which is one document for each file, as that was rendered.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::arguments::Arguments;
use super::call::Call;
use super::references;
use crate::input;
use crate::secrets::Doubt;
use crate::value::{Map, Text, Value};

/// Each option among a release's inputs, its key in a helmfile, and Helm's flags for it.
const SWITCHES: [(&str, &str, &[&str]); 3] = [
    ("forceUpdate", "force", &["--force", "--force-replace"]),
    ("takeOwnership", "takeOwnership", &["--take-ownership"]),
    ("skipCrds", "skipCRDs", &["--skip-crds"]),
];

#[derive(Default)]
pub(super) struct Upgrade {
    /// Its `kubeContext`.
    context: Option<Text>,
    pub arguments: Arguments,
    uninstalls: bool,
    pub forces_conflicts: bool,
    /// Whether helm-diff is told to look at the live objects, and so sees drift.
    pub diffs_live: bool,
    /// By their names among a release's inputs.
    pub options: Map,
    /// What may be secret among the values that it is given.
    pub doubt: Option<Arc<Doubt>>,
    /// The entries of its `values`: the names of files, and maps.
    pub values: Vec<Value>,
    /// The files that the releases of its helmfile name, once for each time. None if a parent's
    /// `selectors` may hide some of those.
    pub files_of_all: Option<Arc<[Text]>>,
    /// The environment, if its entry serves others too.
    pub one_of_several: Option<Text>,
}

impl Upgrade {
    /// The first of the layers that has a setting decides it.
    fn of(layers: &[&Value]) -> Self {
        let setting = |key| layers.iter().find_map(|layer| layer.get(key));
        let uninstalls = setting("installed") == Some(&Value::Bool(false));
        let of_sync = setting("syncArgs").filter(|_| !uninstalls);
        let arguments = Arguments::new(of_sync, setting("args"));
        let is_on = |key, flags: &[&str]| {
            setting(key) == Some(&Value::Bool(true))
                || flags.iter().any(|flag| arguments.is_on(flag))
        };

        let mut options = Map::default();
        for (input, ..) in SWITCHES.iter().filter(|(_, key, flags)| is_on(key, flags)) {
            options.insert(input, Value::Bool(true));
        }
        if is_on("reuseValues", &[]) && !arguments.is_on("--reset-values") {
            options.insert("reuseValues", Value::Bool(true));
        }
        if arguments.is_on("--no-hooks") {
            options.insert("disableWebhooks", Value::Bool(true));
        }
        if setting("createNamespace") != Some(&Value::Bool(false))
            || arguments.is_on("--create-namespace")
        {
            options.insert("createNamespace", Value::Bool(true));
        }
        let server_side = setting("serverSide").and_then(Value::scalar_text);
        // `auto` keeps the way that the release was last applied.
        if let Some(Ok(is_on)) = arguments
            .value_of("--server-side")
            .or(server_side.as_deref())
            .map(str::parse)
        {
            options.insert("serverSide", Value::Bool(is_on));
        }
        if setting("updateStrategy").and_then(Value::as_str) == Some("reinstallIfForbidden") {
            options.insert("reinstallIfForbidden", Value::Bool(true));
        }
        let context = layers
            .iter()
            .find_map(|layer| layer.str_at(&["kubeContext"]));
        Self {
            context: context.map(Text::from),
            uninstalls,
            forces_conflicts: is_on("forceConflicts", &["--force-conflicts"]),
            diffs_live: setting("diffArgs").is_some_and(|list| {
                let is_it = |text: &str| text.contains("--three-way-merge");
                list.any(&mut |it| it.as_str().is_some_and(is_it))
            }),
            options,
            arguments,
            ..Self::default()
        }
    }

    /// The context that the helmfile names for it. A release that is uninstalled, or that fails to
    /// render, has no call.
    pub(super) fn context<'a>(&'a self, call: Option<&'a Call>) -> Option<&'a str> {
        let named = call.map_or(self.context.as_deref(), Call::context);
        self.arguments.value_of("--kube-context").or(named)
    }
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

/// `overrides` are the settings that the command line gives every release.
pub(super) fn parse(built: &str, environment: &str, overrides: &Value) -> Result<Upgrades> {
    let (mut upgrades, states) = (Upgrades::default(), states_in(built)?);
    let doubt = references::doubt(built, &states).map(Arc::new);
    let mut children = states
        .iter()
        .flat_map(|(_, it)| it.items_at(&["helmfiles"]));
    let is_whole = children.all(|it| it.items_at(&["selectors"]).is_empty());
    for (source, file) in &states {
        let inherited = [
            file.at(&["environments", environment]),
            file.get("helmDefaults"),
        ];
        let environments = file.entries_at(&["environments"]);
        // helmfile always has `default`, whether anything is deployed with it or not.
        let has_others = { environments }
            .any(|(name, it)| name != environment && (name != "default" || !it.is_blank()));
        let of_source = states.iter().filter(|(it, _)| it == source);
        let releases = of_source.flat_map(|(_, it)| it.items_at(&["releases"]));
        let values = releases.flat_map(|it| it.items_at(&["values"]));
        let files_of_all: Option<Arc<[Text]>> =
            is_whole.then(|| values.filter_map(Value::as_str).map(Text::from).collect());
        for release in file.items_at(&["releases"]) {
            let layers = [overrides, release]
                .into_iter()
                .chain(inherited.into_iter().flatten());
            let upgrade = Upgrade {
                doubt: doubt.clone(),
                values: release.items_at(&["values"]).to_vec(),
                files_of_all: files_of_all.clone(),
                one_of_several: has_others.then(|| environment.into()),
                ..Upgrade::of(&Vec::from_iter(layers))
            };
            let text = |key| release.str_at(&[key]).unwrap_or_default().to_owned();
            let key = (text("namespace"), text("name"));
            upgrades.0.entry(key).or_default().0.push(upgrade);
        }
    }
    Ok(upgrades)
}

/// Each document of a build, with the helmfile that it is from. A parent may include one twice.
pub(super) fn states_in(built: &str) -> Result<Vec<(&str, Value)>> {
    let mut parts = built.split("\n#  Source: ");
    let first = parts.next().map(|text| ("", text));
    let mut states = Vec::new();
    for (source, text) in first
        .into_iter()
        .chain(parts.filter_map(|it| it.split_once('\n')))
    {
        states.extend(
            input::documents(text)?
                .into_iter()
                .map(|it| (source, it.value)),
        );
    }
    Ok(states)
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
        let mut upgrades = parse(built, "prod", &Value::Null).unwrap();
        let found = ["a", "b", "c"].map(|name| {
            let upgrade = upgrades
                .take(&(String::new(), name.to_owned()))
                .take(None, true);
            (
                upgrade.options.get("forceUpdate").is_some(),
                upgrade.context,
            )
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
    fn keys_and_arguments_become_options() {
        let built = "helmDefaults: {skipCRDs: true, serverSide: 'false', syncArgs: [--force]}\n\
                     releases: [{name: a}, {name: b, serverSide: auto, createNamespace: false}]";
        let mut upgrades = parse(built, "default", &Value::Null).unwrap();
        for (name, expected) in [
            (
                "a",
                "{skipCrds: true, forceUpdate: true, serverSide: false, createNamespace: true}",
            ),
            ("b", "{skipCrds: true, forceUpdate: true}"),
        ] {
            let mut namesakes = upgrades.take(&(String::new(), name.to_owned()));
            let options = namesakes.take(None, true).options;
            assert_eq!(Value::Map(options), crate::testing::yaml(expected));
        }
    }

    #[test]
    fn namesakes_are_told_apart_by_their_contexts() {
        let built = "releases: [{name: a, kubeContext: asia, installed: false},\
                     {name: a, kubeContext: eu}, {name: a, kubeContext: us, force: true}]";
        let mut upgrades = parse(built, "default", &Value::Null).unwrap();
        let mut namesakes = upgrades.take(&(String::new(), "a".to_owned()));
        let call = Call::new("".into(), vec!["--kube-context=us".to_owned()]);
        assert!(
            namesakes
                .take(Some(&call), true)
                .options
                .get("forceUpdate")
                .is_some()
        );
        assert_eq!(namesakes.take(None, true).context, Some("eu".into()));
        assert_eq!(namesakes.take(None, false).context, Some("asia".into()));
    }
}
