//! What the preview of a tool that embeds Helm means. That tool runs Helm only if it sees a change.

use std::path::Path;

use super::{ChartNeed, LastDeploy, Planner, PlannerFacts};
use crate::model::{Action, DeclaredBy, WhenMissing};
use crate::tools::helm::engine::render::Chart;
use crate::tools::helm::engine::{Record, ReleaseInputs};
use crate::value::Pattern;

pub(crate) struct PreviewPlanner {
    pub facts: PlannerFacts,
    pub leaves_version_open: bool,
    pub keeps_values: bool,
}

impl PlannerFacts {
    /// `action` is `Keep` when the tool sees no change, and `unnoticed_note` is what to say about
    /// one that it does not see.
    pub(crate) fn of_preview(
        declared_by: DeclaredBy,
        action: Action,
        when_missing: WhenMissing,
        unnoticed_note: &'static str,
    ) -> Self {
        Self {
            declared_by: Some(declared_by),
            action,
            note: (action == Action::Keep).then_some(unnoticed_note),
            when_missing,
        }
    }
}

impl Planner for PreviewPlanner {
    fn facts(&self) -> &PlannerFacts {
        &self.facts
    }

    fn keeps_values(&self, _: &ReleaseInputs) -> bool {
        self.keeps_values
    }

    /// The tool's word that it creates a release holds even without a cluster.
    fn is_new(&self, last: LastDeploy<'_>) -> bool {
        last.is_readable || self.facts.action != Action::Keep
    }

    /// The preview has already put the deployed values where the code ignores changes.
    fn inputs_to_render(
        &self,
        wanted: &ReleaseInputs,
        record: &Record,
        _: &[Pattern],
    ) -> ReleaseInputs {
        let deployed = wanted.as_deployed(record);
        // If the tool deploys nothing, an edit to the chart is news, but hand-set values are not.
        let mut inputs = if self.facts.action == Action::Keep {
            &deployed
        } else {
            wanted
        }
        .clone();
        // Where the tool has not resolved the version itself, it will keep the deployed one.
        if inputs
            .version_range()
            .is_some_and(|range| range.admits(record.version()))
        {
            inputs.version = record.version().into();
        }
        inputs.with_deployed_fallbacks(Some(&deployed), &[])
    }

    fn chart_need(
        &self,
        last: LastDeploy<'_>,
        changes_objects: Option<bool>,
        local: Option<&Path>,
        folder: &Path,
    ) -> ChartNeed {
        match local {
            _ if changes_objects != Some(false) => ChartNeed::Render,
            Some(path) if path.is_absolute() && !path.exists() && !path.starts_with(folder) => {
                ChartNeed::PassOver
            }
            // The tool does not notice an edit to a local chart.
            Some(_) if last.record.is_some() => ChartNeed::Render,
            _ => ChartNeed::Skip,
        }
    }

    fn leaves_version_open(&self, _: &ReleaseInputs, _: &str) -> bool {
        self.leaves_version_open
    }

    /// The tool has the old repository too, so a move to another one is a change.
    fn goes_by_name(&self, chart: &Chart) -> bool {
        chart.is_local
    }

    /// The tool writes both sides in its own terms.
    fn align(
        &self,
        _: &mut ReleaseInputs,
        _: &mut ReleaseInputs,
        _: LastDeploy<'_>,
        _: Option<&str>,
    ) {
    }
}
