//! A chart that is ready to render, with its dependencies in place.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, ensure};

use super::Location;
use super::files::Files;
use super::habits::Habits;
use super::helm::Helm;
use super::perturb::Traits;
use super::variant::{Variant, is_template};
use crate::memo::Memo;
use crate::model::Problem;
use crate::scratch::cannot_write;
use crate::source::Trust;
use crate::tools::helm::engine::{VersionRange, values};
use crate::value::{Text, Value};

pub(crate) struct Chart {
    pub name: Text,
    pub version: Text,
    /// Its default values, with those of its subcharts.
    pub defaults: Value,
    pub is_local: bool,
    /// Where the user's own templates are, if the chart is a folder.
    pub folder: Option<PathBuf>,
    pub(super) traits: Traits,
    /// The user's own chart, or a copy where that lacks dependencies.
    pub(super) path: PathBuf,
    pub(super) files: Files,
    pub(super) copies: Memo<Variant, Result<PathBuf, Problem>>,
    pub(super) habits: OnceLock<Habits>,
    /// For each group of its releases, whether one has rendered as it is recorded.
    pub(super) witnesses: Memo<String, bool>,
}

impl Chart {
    pub(super) fn load(location: &Location, helm: &Helm, trust: &Trust) -> Result<Self, Problem> {
        let mut loader = Loader {
            helm,
            trust,
            files: Files::default(),
            added_dependencies: 0,
        };
        let mut path = loader.add(location, Path::new(""))?;
        let Loader {
            files,
            added_dependencies,
            ..
        } = loader;
        if added_dependencies > 0 {
            path = helm.scratch.new_folder()?;
            files
                .write(&path, |_, text| text.to_owned())
                .map_err(cannot_write)?;
        }
        let local = location.local_path();
        let folder = local.filter(|path| path.is_dir()).map(Path::to_owned);
        Self::of(files, path, local.is_some(), folder).map_err(|error| unreadable(location, &error))
    }

    /// `path` is where Helm finds these files.
    pub(super) fn of(
        files: Files,
        path: PathBuf,
        is_local: bool,
        folder: Option<PathBuf>,
    ) -> Result<Self> {
        let metadata = files.yaml(Path::new("Chart.yaml"))?;
        let text = |key| text_at(&metadata, key);
        ensure!(!text("name").is_empty(), "its Chart.yaml has no name");
        Ok(Self {
            name: text("name"),
            version: text("version"),
            defaults: values::as_helm_holds(defaults(&files, Path::new(""))?),
            is_local,
            folder,
            traits: Traits::of(files.templates()),
            path,
            files,
            copies: Memo::default(),
            habits: OnceLock::new(),
            witnesses: Memo::default(),
        })
    }

    /// Any file may be given to `tpl`, so all are read.
    pub(super) fn habits(&self) -> &Habits {
        self.habits.get_or_init(|| {
            let mut habits = Habits::of_values(&self.defaults);
            for (path, content) in self.files() {
                habits.add(&String::from_utf8_lossy(content), is_template(path));
            }
            habits
        })
    }

    pub(crate) fn looks_up(&self) -> bool {
        self.traits.looks_up
    }

    pub(crate) fn has_subcharts(&self) -> bool {
        self.files.paths().any(|path| path.starts_with("charts"))
    }

    /// Each file by its path, those of the subcharts too.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        (self.files.paths()).filter_map(|path| Some((path, &**self.files.get(path)?)))
    }

    /// What to give `helm` for a variant of this chart.
    pub(super) fn path_of(&self, variant: Variant, helm: &Helm) -> Result<PathBuf, Problem> {
        if variant == Variant::ORIGINAL {
            return Ok(self.path.clone());
        }
        self.copies.get(variant, || {
            let folder = helm.scratch.new_folder()?;
            let rewrite = |path: &Path, text: &str| variant.rewrite(path, text);
            self.files.write(&folder, rewrite).map_err(cannot_write)?;
            Ok(folder)
        })
    }
}

fn unreadable(location: &Location, error: &anyhow::Error) -> Problem {
    Problem::new(
        format!("cannot load the chart {}: {error:#}", location.chart),
        "Check it with `helm lint`.",
    )
}

struct Loader<'a> {
    helm: &'a Helm,
    trust: &'a Trust,
    files: Files,
    added_dependencies: usize,
}

impl Loader<'_> {
    /// Adds a chart at `root`, and returns where it was read from.
    fn add(&mut self, location: &Location, root: &Path) -> Result<PathBuf, Problem> {
        const MOST_DEPENDENCIES: usize = 200;
        let fail = |error: anyhow::Error| unreadable(location, &error);
        if let Some(path) = location.local_path() {
            self.trust.admit_path(path).map_err(fail)?;
        }
        let path = location.fetch(self.helm)?;
        self.files
            .add_chart(&path, root, self.trust)
            .map_err(fail)?;
        if path.is_dir() {
            for dependency in self.missing(location, root, &path).map_err(fail)? {
                self.added_dependencies += 1;
                if self.added_dependencies > MOST_DEPENDENCIES {
                    return Err(fail(anyhow::anyhow!(
                        "its dependencies go round in a circle"
                    )));
                }
                let name = format!("dependency-{}", self.added_dependencies);
                self.add(&dependency, &root.join("charts").join(name))?;
            }
        }
        Ok(path)
    }

    /// Fetching these one by one needs no `helm repo add`, which `helm dependency build` does.
    fn missing(&self, parent: &Location, root: &Path, folder: &Path) -> Result<Vec<Location>> {
        let mut present = Vec::new();
        for subchart in self.files.subcharts(root) {
            present.push(
                self.files
                    .yaml(&subchart.join("Chart.yaml"))?
                    .get("name")
                    .cloned(),
            );
        }
        let (wanted, locked) = (
            dependencies(&self.files, root, "yaml")?,
            dependencies(&self.files, root, "lock")?,
        );
        let mut missing = Vec::new();
        for dependency in &wanted {
            if present.contains(&dependency.get("name").cloned()) {
                continue;
            }
            // One chart may be listed in two versions, and a lock may be older than the list.
            let range = VersionRange::parse(&text_at(dependency, "version"));
            let is_its_lock = |lock: &&Value| {
                let admits = |range: &VersionRange| range.admits(&text_at(lock, "version"));
                lock.get("name") == dependency.get("name") && range.as_ref().is_none_or(admits)
            };
            let lock = locked.iter().find(is_its_lock);
            let lock = lock.filter(|_| !parent.updates_dependencies);
            let location = parent.dependency(lock.unwrap_or(dependency), folder, self.trust);
            if !missing.contains(&location) {
                missing.push(location);
            }
        }
        Ok(missing)
    }
}

/// YAML reads a version such as `1.2` as a number.
fn text_at(entry: &Value, key: &str) -> Text {
    let text = entry.get(key).and_then(Value::scalar_text);
    text.unwrap_or_default()
}

/// Charts of the first API version list them in files of their own.
pub(super) fn dependencies(files: &Files, root: &Path, extension: &str) -> Result<Vec<Value>> {
    let listed = |name: &str| {
        Ok(files
            .yaml(&root.join(name).with_extension(extension))?
            .items_at(&["dependencies"])
            .to_vec())
    };
    Ok([listed("Chart"), listed("requirements")]
        .into_iter()
        .collect::<Result<Vec<_>>>()?
        .concat())
}

fn defaults(files: &Files, root: &Path) -> Result<Value> {
    let dependencies = dependencies(files, root, "yaml")?;
    let mut merged = crate::value::Map::default();
    for subchart in files.subcharts(root) {
        let metadata = files.yaml(&subchart.join("Chart.yaml"))?;
        let uses = dependencies
            .iter()
            .filter(|dependency| dependency.get("name") == metadata.get("name"));
        let aliases = uses.filter_map(|dependency| dependency.str_at(&["alias"]));
        let inherited = defaults(files, &subchart)?;
        aliases
            .chain(metadata.str_at(&["name"]))
            .for_each(|key| merged.insert(key, inherited.clone()));
    }
    let mut merged = Value::Map(merged);
    values::merge(&mut merged, &files.yaml(&root.join("values.yaml"))?);
    Ok(merged)
}
