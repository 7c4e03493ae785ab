//! `driftsift.yaml`: sources, clusters, field managers and ignore rules.

mod ignore;
mod rule;
mod secrets;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::input::{self, typed};
use crate::sift::{Catalogue, Entry, Managers};
use crate::source::{Rules, Trust};
use crate::tools::Selection;
use crate::value::{self, Step, Value};

use ignore::IgnoreRule;
pub(crate) use ignore::{IgnoreRules, day_of};
use secrets::SecretRules;

const FILE_NAMES: [&str; 2] = [Config::FILE_NAME, "driftsift.yml"];

/// driftsift's configuration. Paths start at this file.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "driftsift.yaml")]
pub(crate) struct Config {
    /// The version of this format.
    #[schemars(required, range(min = 1, max = 1))]
    version: Option<i64>,
    /// The name of what is checked, unless --target gives one.
    pub target: Option<String>,
    /// What to check, unless a flag names a source.
    #[serde(default)]
    pub sources: Selection,
    /// The cluster of each provider or context that a source names. The others mean the run's own.
    #[serde(default)]
    pub clusters: BTreeMap<String, ClusterChoice>,
    #[serde(default)]
    managers: Managers,
    /// What controllers may write, beside the entries that `driftsift explain catalogue` prints.
    #[serde(default)]
    catalogue: Vec<Entry>,
    #[serde(default)]
    pub ignore: Vec<IgnoreRule>,
    #[serde(default)]
    pub secrets: SecretRules,
    /// Why the file on disk is not obeyed, if it is not.
    #[serde(skip)]
    pub warning: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClusterChoice {
    /// By default the kubeconfig's current one.
    pub context: Option<String>,
    /// By default the one that the run uses.
    pub kubeconfig: Option<PathBuf>,
}

/// A configuration's text, which may be the base's and not that of the file on disk.
pub(crate) struct Found<'a> {
    file: &'a Path,
    pub text: String,
    /// Why it is not obeyed, if it is not.
    pub warning: Option<String>,
}

impl Config {
    pub(crate) const FILE_NAME: &str = "driftsift.yaml";
    pub(crate) const VERSION: i64 = 1;

    /// The named file, or else `./driftsift.yaml` or `.yml` if that is there.
    pub(crate) fn find(named: Option<&Path>) -> Option<&Path> {
        let defaults = FILE_NAMES.map(Path::new);
        named.or(defaults.into_iter().find(|file| file.exists()))
    }

    /// The files in this folder and in each above it, as far as a repository's root.
    pub(crate) fn files_above(start: &Path) -> Vec<PathBuf> {
        let (start, mut files) = (start.canonicalize().unwrap_or_default(), Vec::new());
        for folder in start.ancestors().filter(|folder| folder.has_root()) {
            let mut candidates = FILE_NAMES.iter().map(|name| folder.join(name));
            files.extend(candidates.find(|file| file.exists()));
            if folder.join(".git").exists() {
                break;
            }
        }
        files
    }

    pub(crate) fn load(named: Option<&Path>, trust: &Trust) -> Result<Self> {
        let Some(Found {
            file,
            text,
            warning,
        }) = Self::read(named, trust)?
        else {
            return Ok(Self::default());
        };
        let obeyed = |config: Self| match warning {
            None => config,
            // To hide more does no harm, whoever asks for it.
            warning => Self {
                secrets: config.secrets,
                warning,
                ..Self::default()
            },
        };
        (Self::parse(&text).map(obeyed))
            .and_then(|config| config.rooted_at(file.parent().unwrap_or(Path::new("")), trust))
            .with_context(|| input::name_of(file))
    }

    /// The file to obey, or else one that is there and is not to be obeyed.
    pub(crate) fn read<'a>(named: Option<&'a Path>, trust: &Trust) -> Result<Option<Found<'a>>> {
        let defaults = FILE_NAMES
            .into_iter()
            .map(Path::new)
            .filter(|_| named.is_none());
        let on_disk = |file: &'a Path, warning| {
            trust.admit_argument(file)?;
            let text = input::read_text(file)?;
            Ok(Found {
                file,
                text,
                warning,
            })
        };
        let mut disregarded = None;
        for file in named.into_iter().chain(defaults) {
            match trust.rules_at(file, named.is_some())? {
                Rules::OfBase(text) => {
                    return Ok(Some(Found {
                        file,
                        text,
                        warning: None,
                    }));
                }
                Rules::OnDisk if named.is_some() || file.exists() => {
                    return on_disk(file, None).map(Some);
                }
                Rules::OnDisk => {}
                Rules::Disregarded(warning) => disregarded = Some((file, Some(warning))),
            }
        }
        disregarded
            .map(|(file, warning)| on_disk(file, warning))
            .transpose()
    }

    /// For a command that writes values to files: what the repository hides stays hidden in its
    /// subfolders, and beside another configuration.
    pub(crate) fn inherit_hidden(&mut self, trust: &Trust) -> Result<()> {
        for file in Self::files_above(Path::new(".")) {
            self.secrets
                .hide_too(Self::load(Some(&file), trust)?.secrets);
        }
        Ok(())
    }

    pub(crate) fn catalogue(&self) -> Catalogue<'_> {
        Catalogue {
            managers: &self.managers,
            own_entries: &self.catalogue,
        }
    }

    pub(crate) fn target(&self) -> &str {
        self.target.as_deref().unwrap_or("default")
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        let mut document = typed::single_document(text, None)?;
        // A later version may have keys that this one would only call unknown.
        let version = document.get("version").and_then(Value::as_int);
        ensure!(
            version.is_none_or(|version| version <= Self::VERSION),
            "its version is newer than this driftsift reads, which is {}; upgrade driftsift",
            Self::VERSION
        );
        if let Some(sections) = document.as_map_mut() {
            // A section whose entries are all commented out is null.
            *sections = std::mem::take(sections)
                .into_iter()
                .filter(|(_, section)| !matches!(section, Value::Null))
                .collect();
        }
        ensure!(
            document.get("releases").is_none(),
            "this looks like a release spec; pass it with --spec"
        );
        let mut config: Self = typed::deserialize(&document, text)?;
        ensure!(
            config.version == Some(Self::VERSION),
            "start the file with `version: {}`",
            Self::VERSION
        );
        let outlines = input::yaml::Outline::all(text);
        for (index, rule) in config.ignore.iter_mut().enumerate() {
            let place = value::FieldPath::of(&["ignore"]).join(&[Step::index(index)]);
            rule.0.line = outlines
                .first()
                .map_or(1, |outline| outline.locate(&place).line);
            rule.validate()
                .map_err(|message| typed::error_at(text, &place, message))?;
        }
        for (index, entry) in config.catalogue.iter().enumerate() {
            let place = value::FieldPath::of(&["catalogue"]).join(&[Step::index(index)]);
            entry
                .validate()
                .map_err(|message| typed::error_at(text, &place, message))?;
        }
        config.secrets.validate(text)?;
        Ok(config)
    }

    fn rooted_at(mut self, folder: &Path, trust: &Trust) -> Result<Self> {
        self.sources.admit_programs(trust)?;
        self.secrets.admit(trust)?;
        // A copy of the base's file may lie beside the checkout, and says nothing of where that is.
        if trust.admit_path(&folder.join(".")).is_ok() {
            self.sources.project.get_or_insert_with(|| ".".into());
        }
        for path in self
            .sources
            .paths_mut()
            .filter(|path| !input::is_stdin(path))
        {
            *path = folder.join(&*path);
            trust.admit_path(path)?;
        }
        for kubeconfig in self
            .clusters
            .values_mut()
            .filter_map(|choice| choice.kubeconfig.as_mut())
        {
            trust.require("`kubeconfig`, which can name a command,")?;
            *kubeconfig = folder.join(&*kubeconfig);
        }
        Ok(self)
    }
}
