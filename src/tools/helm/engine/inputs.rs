//! What a deploy hands to Helm. Reports name its parts as Pulumi's `helm.sh/v3:Release` does,
//! whichever source they came from, and this file alone knows those names.

use super::{Record, VersionRange, values};
use crate::value::{FieldPath, Map, Pattern, Text, Value};

#[derive(Clone, Default)]
pub(crate) struct ReleaseInputs {
    pub chart: TextInput,
    /// An exact version or a range.
    pub version: TextInput,
    /// All values, merged. Null if none are given.
    pub values: Value,
    /// The rest, most of which is only ever compared.
    options: Map,
}

#[derive(Clone, Default)]
pub(crate) enum TextInput {
    #[default]
    Unset,
    Given(Text),
    /// Unknown until the deploy, or sealed.
    Opaque(Value),
}

/// How to get a chart that is not local. Paths are as the user wrote them.
pub(crate) struct FetchOptions<'a> {
    pub repository: Option<&'a str>,
    /// A user name and a password.
    pub login: Option<(&'a str, &'a str)>,
    pub passes_credentials: bool,
    /// Whether the repository is asked even if a local chart has the name.
    pub prefers_repository: bool,
    /// Helm's flags for TLS files, and their paths.
    pub tls_files: Vec<(&'static str, &'a str)>,
    pub verifies: bool,
    pub keyring: Option<&'a str>,
    pub allows_prereleases: bool,
    pub updates_dependencies: bool,
}

impl TextInput {
    /// The text, if it is given and not empty.
    pub(crate) fn get(&self) -> Option<&str> {
        match self {
            Self::Given(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    fn of(value: Option<Value>) -> Self {
        match value {
            None => Self::Unset,
            Some(Value::String(text)) => Self::Given(text),
            Some(other) => Self::Opaque(other),
        }
    }

    fn to_value(&self) -> Option<Value> {
        match self {
            Self::Unset => None,
            Self::Given(text) => Some(Value::String(text.clone())),
            Self::Opaque(value) => Some(value.clone()),
        }
    }
}

impl From<&str> for TextInput {
    fn from(text: &str) -> Self {
        Self::Given(text.into())
    }
}

impl From<Value> for ReleaseInputs {
    fn from(inputs: Value) -> Self {
        let Value::Map(mut options) = inputs else {
            return Self::default();
        };
        Self {
            chart: TextInput::of(options.remove("chart")),
            version: TextInput::of(options.remove("version")),
            values: options.remove("values").unwrap_or_default(),
            options,
        }
    }
}

impl ReleaseInputs {
    /// The three inputs that Helm records.
    pub(super) fn new(chart: &str, version: &str, values: &Value) -> Self {
        Self {
            chart: chart.into(),
            version: version.into(),
            values: values::as_helm_holds(values.clone()),
            options: Map::default(),
        }
    }

    pub(super) fn of_record(record: &Record) -> Self {
        Self::new(record.chart(), record.version(), &record.config)
    }

    /// One tree, to compare with another.
    pub(super) fn to_value(&self) -> Value {
        let mut fields = self.options.clone();
        let values = Some(self.values.clone()).filter(|values| !matches!(values, Value::Null));
        for (name, value) in [
            ("chart", self.chart.to_value()),
            ("version", self.version.to_value()),
            ("values", values),
        ] {
            if let Some(value) = value {
                fields.insert(name, value);
            }
        }
        Value::Map(fields)
    }

    /// Whether a change at this place of that tree can change what the chart renders.
    pub(super) fn affects_objects(path: &FieldPath) -> bool {
        matches!(
            path.fields().next(),
            Some(
                "chart" | "version" | "values" | "postrender" | "postrenderArgs" | "repositoryOpts"
            )
        )
    }

    fn text(&self, keys: &[&str]) -> Option<&str> {
        let (first, rest) = keys.split_first()?;
        self.options.get(first)?.str_at(rest)
    }

    fn flag(&self, name: &str) -> bool {
        self.options
            .get(name)
            .is_some_and(|flag| flag.is_true_at(&[]))
    }

    pub(super) fn version_range(&self) -> Option<VersionRange> {
        VersionRange::parse(self.version.get().unwrap_or_default())
    }

    pub(crate) fn post_renderer(&self) -> Option<&str> {
        self.text(&["postrender"])
    }

    pub(super) fn post_renderer_arguments(&self) -> &[Value] {
        let arguments = self.options.get("postrenderArgs");
        arguments.map_or(&[], |arguments| arguments.items_at(&[]))
    }

    pub(super) fn skips_crds(&self) -> bool {
        self.flag("skipCrds")
    }

    /// The name is Pulumi's, for Helm's `--no-hooks`.
    pub(super) fn skips_hooks(&self) -> bool {
        self.flag("disableWebhooks")
    }

    /// Helm 3's `--force`, and Helm 4's `--force-replace`.
    pub(super) fn forces_replacement(&self) -> bool {
        self.flag("forceUpdate")
    }

    pub(super) fn creates_namespace(&self) -> bool {
        self.flag("createNamespace")
    }

    pub(super) fn max_history(&self) -> Option<u32> {
        self.options.get("maxHistory")?.as_int()?.try_into().ok()
    }

    pub(super) fn takes_ownership(&self) -> bool {
        self.flag("takeOwnership")
    }

    pub(crate) fn resets_values(&self) -> bool {
        self.flag("resetValues")
    }

    /// Whether an upgrade starts from the deployed values. `resetValues` wins, as in Helm.
    pub(crate) fn reuses_values(&self) -> bool {
        self.flag("reuseValues") && !self.resets_values()
    }

    /// The same, or it does so over the new chart's defaults and not the deployed one's.
    pub(crate) fn keeps_values(&self) -> bool {
        self.reuses_values() || self.flag("resetThenReuseValues") && !self.resets_values()
    }

    /// Helm 4's `--server-side`. None leaves it to the way that the release was last applied.
    pub(super) fn applies_server_side(&self) -> Option<bool> {
        self.options
            .get("serverSide")
            .map(|_| self.flag("serverSide"))
    }

    pub(super) fn reinstalls_if_forbidden(&self) -> bool {
        self.flag("reinstallIfForbidden")
    }

    pub(super) fn skips_schema(&self) -> bool {
        self.flag("skipSchemaValidation")
    }

    /// Whether an upgrade creates the new definitions of `crds/`, and whether it replaces the rest.
    pub(super) fn upgrades_crds(&self) -> (bool, bool) {
        let policy = self.text(&["upgradeCrds"]).unwrap_or_default();
        (policy.starts_with("Create"), policy.ends_with("Replace"))
    }

    /// The files that take the place of the chart's defaults, and whether they may be missing.
    pub(super) fn values_files(&self) -> (Vec<Text>, bool) {
        let files = self.options.get("valuesFiles").into_iter();
        let files = files
            .flat_map(|it| it.items_at(&[]))
            .filter_map(Value::scalar_text);
        (files.collect(), self.flag("ignoreMissingValuesFiles"))
    }

    /// A controller may add `+BUILD` to a chart's version. That is then taken to stay as deployed.
    pub(super) fn keep_build_of(&mut self, deployed_version: &str) {
        self.options
            .insert("deployedBuild", deployed_version.into());
    }

    pub(super) fn deployed_build(&self) -> Option<&str> {
        self.text(&["deployedBuild"])
    }

    pub(super) fn prefer_repository(&mut self) {
        self.options.insert("prefersRepository", Value::Bool(true));
    }

    pub(crate) fn fetch_options(&self) -> FetchOptions<'_> {
        const TLS_FILES: [(&str, &str); 3] = [
            ("--ca-file", "caFile"),
            ("--cert-file", "certFile"),
            ("--key-file", "keyFile"),
        ];
        let option = |name: &str| self.text(&["repositoryOpts", name]);
        FetchOptions {
            repository: option("repo"),
            login: option("username").zip(option("password")),
            passes_credentials: self.flag("passCredentials"),
            prefers_repository: self.flag("prefersRepository"),
            tls_files: TLS_FILES
                .into_iter()
                .filter_map(|(flag, name)| Some((flag, option(name)?)))
                .collect(),
            verifies: self.flag("verify"),
            keyring: self.text(&["keyring"]),
            allows_prereleases: self.flag("devel"),
            updates_dependencies: self.flag("dependencyUpdate"),
        }
    }

    /// The values as Helm would take them: a map, over the deployed ones under `reuseValues`.
    pub(super) fn with_reused_values(&self, record: Option<&Record>) -> Self {
        let reused = record.filter(|_| self.keeps_values());
        let mut merged = reused.map_or_else(Value::empty_map, |record| record.config.clone());
        values::merge(&mut merged, &values::as_helm_holds(self.values.clone()));
        Self {
            values: merged,
            ..self.clone()
        }
    }

    /// These options, with the version and the values that are deployed.
    pub(super) fn as_deployed(&self, record: &Record) -> Self {
        Self {
            version: record.version().into(),
            values: record.config.clone(),
            ..self.clone()
        }
    }

    /// Each part that is ignored, unknown or sealed becomes what `deployed` has there, or goes.
    pub(super) fn with_deployed_fallbacks(
        &self,
        deployed: Option<&Self>,
        ignored: &[Pattern],
    ) -> Self {
        let deployed = deployed.map(Self::to_value);
        values::with_deployed_fallbacks(&self.to_value(), deployed.as_ref(), ignored).into()
    }

    /// These inputs with the login that `earlier` has for the same repository, if they have none.
    pub(super) fn with_login_of(mut self, earlier: Option<&Self>) -> Self {
        let lacks_it = |earlier: &&Self| {
            self.fetch_options().login.is_none()
                && earlier.fetch_options().repository == self.fetch_options().repository
        };
        if let Some(options) = earlier
            .filter(lacks_it)
            .and_then(|earlier| earlier.options.get("repositoryOpts"))
            .filter(|options| !options.is_partly_opaque())
        {
            self.options.insert("repositoryOpts", options.clone());
        }
        self
    }

    /// What the templates see, as a tree like `to_value`'s.
    pub(super) fn values_over(&self, defaults: &Value) -> Value {
        let mut merged = defaults.clone();
        values::merge(&mut merged, &self.values);
        values::drop_overridden_globals(&mut merged);
        Self::new("", "", &merged).to_value()
    }

    pub(super) fn drop_options(&mut self) {
        self.options = Map::default();
    }

    /// Drops what `other` does not state, and so cannot be said to change.
    pub(super) fn keep_what_is_stated_in(&mut self, other: &Self) {
        self.options
            .retain(|name| other.options.get(name).is_some());
        for (ours, theirs) in [
            (&mut self.chart, &other.chart),
            (&mut self.version, &other.version),
        ] {
            if matches!(theirs, TextInput::Unset) {
                *ours = TextInput::Unset;
            }
        }
    }

    /// The name and the namespace say which release this is, so they are not compared. One that is
    /// unknown stays: the deploy may then move the release.
    pub(super) fn drop_identity(before: &mut Self, after: &mut Self) {
        for name in ["name", "namespace"] {
            if !matches!(after.options.get(name), Some(Value::Unknown)) {
                before.options.remove(name);
                after.options.remove(name);
            }
        }
    }
}
