//! The chart that was deployed, as far as Helm's record has it. That lacks the subcharts.

use std::path::{Component, Path};

use anyhow::ensure;

use super::chart::dependencies;
use super::template::values_file;
use super::{Chart, Renderer};
use crate::model::Problem;
use crate::tools::helm::engine::{Record, values};
use crate::value::Value;

impl Chart {
    /// Whether it has the templates, the files and the defaults of the deployed chart.
    pub(crate) fn is_as_in(&self, record: &Record) -> bool {
        let defaults = record.chart_defaults();
        let own_defaults = self.files.yaml(Path::new("values.yaml"));
        self.has_the_templates_of(record)
            // A record has the defaults of some subcharts, and not of others.
            && is_part_of(&defaults, &self.defaults)
            && own_defaults.is_ok_and(|own| is_part_of(&values::as_helm_holds(own), &defaults))
    }

    /// Whether it has the deployed chart's templates and files, and nothing says that its
    /// subcharts do not.
    pub(crate) fn has_the_templates_of(&self, record: &Record) -> bool {
        let deployed = record.rendered_files();
        let is_template = |path: &Path| path.starts_with("templates");
        let count = deployed
            .iter()
            .filter(|(path, _)| is_template(path))
            .count();
        !self.may_have_other_subcharts_than(record)
            && self.files.paths().filter(|path| is_template(path)).count() == count
            && deployed
                .iter()
                .all(|(path, content)| self.files.get(path) == Some(content))
    }

    /// Whether its version, or one that it asks of a dependency or has locked, is not the deployed
    /// chart's.
    pub(crate) fn may_have_other_subcharts_than(&self, record: &Record) -> bool {
        let listed_in = |file| dependencies(&self.files, Path::new(""), file).unwrap_or_default();
        let (listed, mut locked) = (listed_in("yaml"), listed_in("lock"));
        if locked.is_empty() {
            let subcharts = self.files.subcharts(Path::new("")).into_iter();
            locked.extend(subcharts.flat_map(|root| self.files.yaml(&root.join("Chart.yaml"))));
        }
        let version = |entry: &Value| entry.get("version").and_then(Value::scalar_text);
        // A record lists only the dependencies that were enabled, and under their aliases.
        let is_listed = |deployed: &Value| listed.iter().any(|it| version(it) == version(deployed));
        let is_locked = |deployed: &Value| {
            let mut namesakes = locked
                .iter()
                .filter(|it| it.get("name") == deployed.get("name"));
            namesakes.any(|it| version(it) == version(deployed))
        };
        let deployed = record.chart_metadata().items_at(&["dependencies"]);
        self.name != record.chart()
            || self.version != record.version()
            || !deployed.iter().all(is_listed)
            || !record.locked_dependencies().iter().all(is_locked)
    }
}

impl Renderer {
    /// The deployed chart, with the subcharts of another.
    pub(crate) fn recorded_chart(&self, record: &Record, other: &Chart) -> Result<Chart, Problem> {
        let assemble = || {
            let mut files = other.files.of_subcharts();
            let mut metadata = record.chart_metadata().clone();
            let listed = dependencies(&other.files, Path::new(""), "yaml")?;
            metadata.set_at(&["dependencies"], Value::List(listed));
            files.add("Chart.yaml".into(), values_file(&metadata).into())?;
            let defaults = values_file(&record.chart_defaults());
            files.add("values.yaml".into(), defaults.into())?;
            for (path, content) in record.rendered_files() {
                let mut parts = path.components();
                let is_inside = parts.all(|part| matches!(part, Component::Normal(_)));
                ensure!(is_inside, "a file in it lies outside the chart");
                files.add(path, content)?;
            }
            let path = self.helm.scratch.new_folder()?;
            files.write(&path, |_, text| text.to_owned())?;
            Chart::of(files, path, true, None)
        };
        assemble().map_err(|error| {
            let cause = format!("cannot load the chart in Helm's record: {error:#}");
            Problem::new(cause, "Deploy the release again.")
        })
    }
}

/// Blanks do not count, since Helm adds and drops them as it merges the defaults of subcharts.
fn is_part_of(part: &Value, whole: &Value) -> bool {
    match part {
        Value::Map(fields) => fields
            .iter()
            .all(|(key, inner)| is_part_of(inner, whole.get(key).unwrap_or(&Value::Null))),
        _ => part == whole || part.is_blank() && whole.is_blank(),
    }
}
