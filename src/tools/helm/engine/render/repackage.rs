//! A chart as a controller packages it again before it deploys: with other default values, or with
//! a build number behind its version.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Chart;
use super::files::Files;
use super::helm::Helm;
use super::template::values_file;
use crate::input;
use crate::model::Problem;
use crate::tools::helm::engine::{ReleaseInputs, values};
use crate::value::{Text, Value};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Repackaging {
    /// Together they take the place of its `values.yaml`.
    values_files: Vec<Text>,
    ignores_missing_files: bool,
    /// Where their paths start. Those of a chart from a repository are inside it.
    folder: Option<PathBuf>,
    version: Option<Text>,
}

impl Repackaging {
    /// None if the chart is deployed as it is.
    pub(super) fn of(inputs: &ReleaseInputs, chart: &Chart, folder: &Path) -> Option<Self> {
        let is_its_build = |it: &&str| it.split_once('+').is_some_and(|it| it.0 == chart.version);
        let (values_files, ignores_missing_files) = inputs.values_files();
        let version = inputs.deployed_build().filter(is_its_build);
        (version.is_some() || !values_files.is_empty()).then(|| Self {
            values_files,
            ignores_missing_files,
            folder: chart.is_local.then(|| folder.to_owned()),
            version: version.map(Text::from),
        })
    }

    pub(super) fn apply(&self, chart: &Chart, helm: &Helm) -> Result<Chart, Problem> {
        let repackage = || {
            let mut files = Files::default();
            for (path, content) in chart.files() {
                files.add(path.to_owned(), content.to_vec())?;
            }
            let mut write =
                |name: &str, value: &Value| files.add(name.into(), values_file(value).into());
            if let Some(version) = &self.version {
                let mut metadata = chart.files.yaml(Path::new("Chart.yaml"))?;
                metadata.set_at(&["version"], version.as_str().into());
                write("Chart.yaml", &metadata)?;
            }
            if !self.values_files.is_empty() {
                write("values.yaml", &self.defaults(chart)?)?;
            }
            let path = helm.scratch.new_folder()?;
            files.write(&path, |_, text| text.to_owned())?;
            Chart::of(files, path, chart.is_local, chart.folder.clone())
        };
        repackage().map_err(|error| {
            let cause = format!("cannot package the chart {}: {error:#}", chart.name);
            Problem::new(cause, "Check its valuesFiles.")
        })
    }

    fn defaults(&self, chart: &Chart) -> Result<Value> {
        let mut merged = Value::empty_map();
        for name in &self.values_files {
            let bytes = match &self.folder {
                Some(folder) => std::fs::read(folder.join(name.trim_start_matches('/'))).ok(),
                None => (chart.files.get(Path::new(name.trim_start_matches("./")))).cloned(),
            };
            if bytes.is_none() && self.ignores_missing_files {
                continue;
            }
            let text = input::decode(bytes.with_context(|| format!("there is no file {name}"))?)?;
            let documents = input::in_file(Path::new(name), input::documents(&text))?;
            let maps = documents.iter().filter(|it| it.value.as_map().is_some());
            maps.take(1)
                .for_each(|it| values::merge(&mut merged, &it.value));
        }
        Ok(merged)
    }
}
