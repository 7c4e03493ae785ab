//! A chart that is rendered and then applied by another tool, so that Helm keeps no record. Each
//! such render is a first install, and a `lookup` finds nothing.

use std::path::Path;
use std::sync::Arc;

use super::perturb::Lookups;
use super::template::{perturbed_values, values_file};
use super::variant::Variant;
use super::{Chart, Location, Renderer, Request};
use crate::model::Problem;
use crate::source::Trust;
use crate::tools::helm::engine::ChartObject;
use crate::value::{FieldPath, Text, Value};

#[derive(Clone, Copy)]
pub(crate) struct Unrecorded<'a> {
    pub chart: &'a Chart,
    pub namespace: &'a str,
    pub release: &'a str,
    pub values: &'a Value,
    pub integers: &'a [FieldPath],
    pub helm_major: u32,
    pub with_crds: bool,
    pub skips_schema: bool,
    pub capabilities: Capabilities<'a>,
}

/// What a chart is told about the cluster.
#[derive(Clone, Copy)]
pub(crate) struct Capabilities<'a> {
    pub version: &'a str,
    pub apis: &'a [Text],
}

impl Unrecorded<'_> {
    fn request(&self) -> Request<'_> {
        Request {
            chart: self.chart,
            namespace: self.namespace,
            release: self.release,
            values: self.values,
            replaces_defaults: false,
            integers: self.integers,
            post_renderer: None,
            post_renderer_arguments: &[],
            folder: Path::new(""),
            is_upgrade: false,
            revision: 1,
            helm_major: Some(self.helm_major),
            with_crds: self.with_crds,
            skips_schema: self.skips_schema,
            finish: None,
            target: None,
        }
    }

    pub(crate) fn asks_for_apis(&self) -> bool {
        self.request().traits().asks_for_apis
    }
}

impl Renderer {
    /// The chart in a folder of a tree, whose trust this is.
    pub(crate) fn chart_in(&self, folder: &Path, trust: &Trust) -> Result<Arc<Chart>, Problem> {
        self.load(Location::at(folder), trust)
    }

    /// `entry` has a `name`, a `version` and a `repository`, as a chart's dependency does.
    pub(crate) fn chart_from_repository(&self, entry: &Value) -> Result<Arc<Chart>, Problem> {
        let location = Location::default().dependency(entry, Path::new(""), &self.trust);
        self.load(location, &self.trust)
    }

    pub(crate) fn render_unrecorded(
        &self,
        release: &Unrecorded<'_>,
    ) -> Result<Vec<ChartObject>, Problem> {
        self.run_unrecorded(release, Variant::ORIGINAL)
    }

    /// Renders that differ from the first only in what is volatile; none if nothing can be.
    pub(crate) fn rerender_unrecorded(&self, release: &Unrecorded<'_>) -> Vec<Vec<ChartObject>> {
        let traits = release.request().traits();
        let count = usize::from(traits.may_be_volatile) + 2 * usize::from(traits.has_small_chances);
        let perturbed = || {
            let values = &perturbed_values(release.values, Lookups::Kept);
            let variant = Variant {
                perturbed: Some(Lookups::Kept),
                ..Variant::ORIGINAL
            };
            self.run_unrecorded(&Unrecorded { values, ..*release }, variant)
                .ok()
        };
        // The revision never moves here, so a chart that reads it must not be given another.
        let again = |_| {
            let perturbed = (!traits.reads_revision).then(perturbed).flatten();
            perturbed.or_else(|| self.render_unrecorded(release).ok())
        };
        (0..count).filter_map(again).collect()
    }

    fn run_unrecorded(
        &self,
        release: &Unrecorded<'_>,
        variant: Variant,
    ) -> Result<Vec<ChartObject>, Problem> {
        let (request, Capabilities { version, apis }) = (release.request(), release.capabilities);
        let mut command = self.template(&release.chart.path_of(variant, &self.helm)?, request)?;
        command.arg(format!("--kube-version={version}"));
        command.args(apis.iter().map(|api| format!("--api-versions={api}")));
        let values = values_file(release.values);
        let text = (self.helm).run(command, values.as_bytes(), request.failure())?;
        request.parse(&text)
    }
}
