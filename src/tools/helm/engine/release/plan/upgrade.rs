//! What `helm upgrade --install --reset-values` does with some inputs.

use std::path::Path;

use super::{ChartNeed, LastDeploy, Planner, PlannerFacts};
use crate::model::{Action, WhenMissing};
use crate::tools::helm::engine::render::Chart;
use crate::tools::helm::engine::{Record, ReleaseInputs, VersionRange};
use crate::value::Pattern;

pub(crate) struct UpgradePlanner;

impl Planner for UpgradePlanner {
    fn facts(&self) -> &PlannerFacts {
        &PlannerFacts {
            declared_by: None,
            action: Action::Update,
            note: None,
            when_missing: WhenMissing::Recreate,
        }
    }

    fn keeps_values(&self, inputs: &ReleaseInputs) -> bool {
        inputs.keeps_values()
    }

    fn is_new(&self, last: LastDeploy<'_>) -> bool {
        last.is_readable
    }

    fn inputs_to_render(
        &self,
        wanted: &ReleaseInputs,
        record: &Record,
        ignored: &[Pattern],
    ) -> ReleaseInputs {
        wanted.with_deployed_fallbacks(Some(&wanted.as_deployed(record)), ignored)
    }

    /// Only a render can tell whether the chart has changed, so it is always made if there is
    /// anything to compare it with.
    fn chart_need(
        &self,
        last: LastDeploy<'_>,
        changes_objects: Option<bool>,
        _: Option<&Path>,
        _: &Path,
    ) -> ChartNeed {
        if changes_objects.is_some() || last.is_readable {
            ChartNeed::Render
        } else {
            ChartNeed::Skip
        }
    }

    fn leaves_version_open(&self, wanted: &ReleaseInputs, deployed: &str) -> bool {
        wanted
            .version_range()
            .is_some_and(|range| range.is_open() && range.admits(deployed))
    }

    fn goes_by_name(&self, _: &Chart) -> bool {
        true
    }

    fn align(
        &self,
        before: &mut ReleaseInputs,
        after: &mut ReleaseInputs,
        last: LastDeploy<'_>,
        chart_version: Option<&str>,
    ) {
        // The inputs cannot say whether a sealed value changes, but Helm has a copy in the clear.
        if let Some(record) = last.record {
            *before = before.with_deployed_fallbacks(Some(&ReleaseInputs::of_record(record)), &[]);
        }
        if let Some(version) = chart_version {
            after.version = version.into();
        }
        before.keep_what_is_stated_in(after);
    }

    /// Helm ignores the version that is asked of a local chart, which can surprise.
    fn warning(&self, release: &str, wanted: &ReleaseInputs, chart: &Chart) -> Option<String> {
        let asked = VersionRange::parse(wanted.version.get()?)?;
        (chart.is_local && !asked.admits(&chart.version)).then(|| {
            format!(
                "The chart of {release} is local and has version {}. As with Helm, the spec's \
                 version is ignored.",
                chart.version
            )
        })
    }
}
