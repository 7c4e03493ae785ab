//! A release that a controller in the cluster upgrades, from inputs that the repository holds.

use std::path::Path;

use super::{ChartNeed, LastDeploy, Planner, PlannerFacts, UpgradePlanner};
use crate::model::{Action, Declared, Problem, WhenMissing};
use crate::secrets::Secrets;
use crate::source::SourceContext;
use crate::tools::helm::engine::render::Chart;
use crate::tools::helm::engine::{ChartObject, Record, ReleaseInputs};
use crate::value::{Pattern, Value};

/// What a controller does besides running Helm.
pub(crate) trait HelmController: Send + Sync {
    /// Makes of a render what the controller would have Helm record.
    fn post_render(
        &self,
        objects: Vec<ChartObject>,
        recorded: &[ChartObject],
        context: &SourceContext<'_>,
    ) -> Result<Vec<ChartObject>, Problem>;

    /// Adds what it says of one object, such as the drift that it tolerates.
    fn adapt(&self, declared: &mut Declared);

    /// Remembers the secrets among the values of one revision.
    fn note_secrets(&self, values: &Value, secrets: &Secrets);
}

pub(crate) struct ControllerPlanner {
    facts: PlannerFacts,
    /// Otherwise Helm's record is all that is needed, and no chart is fetched.
    has_inputs: bool,
    controller: Box<dyn HelmController>,
}

impl ControllerPlanner {
    pub(crate) fn new(
        action: Action,
        note: Option<&'static str>,
        has_inputs: bool,
        controller: Box<dyn HelmController>,
    ) -> Self {
        let facts = PlannerFacts {
            declared_by: None,
            action,
            note,
            when_missing: WhenMissing::Recreate,
        };
        Self {
            facts,
            has_inputs,
            controller,
        }
    }
}

impl Planner for ControllerPlanner {
    fn facts(&self) -> &PlannerFacts {
        &self.facts
    }

    fn controller(&self) -> Option<&dyn HelmController> {
        Some(&*self.controller)
    }

    fn keeps_values(&self, inputs: &ReleaseInputs) -> bool {
        inputs.reuses_values()
    }

    fn is_new(&self, last: LastDeploy<'_>) -> bool {
        self.has_inputs && last.is_readable
    }

    fn inputs_to_render(
        &self,
        wanted: &ReleaseInputs,
        record: &Record,
        ignored: &[Pattern],
    ) -> ReleaseInputs {
        let mut inputs = UpgradePlanner.inputs_to_render(wanted, record, ignored);
        inputs.keep_build_of(record.version());
        inputs
    }

    fn chart_need(
        &self,
        last: LastDeploy<'_>,
        changes_objects: Option<bool>,
        local: Option<&Path>,
        folder: &Path,
    ) -> ChartNeed {
        if self.has_inputs {
            UpgradePlanner.chart_need(last, changes_objects, local, folder)
        } else {
            ChartNeed::Skip
        }
    }

    /// The controller follows a range by itself, so that is no surprise.
    fn leaves_version_open(&self, _: &ReleaseInputs, _: &str) -> bool {
        false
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
        if self.has_inputs {
            UpgradePlanner.align(before, after, last, chart_version);
        } else {
            after.clone_from(before);
        }
    }
}
