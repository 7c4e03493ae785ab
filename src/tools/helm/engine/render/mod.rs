//! Loads charts and renders them with the real `helm`. Nothing is written into a user's chart.

mod actions;
mod cache;
mod chart;
mod fetch;
mod files;
mod habits;
mod helm;
mod helmignore;
mod offer;
pub(crate) mod perturb;
mod pin;
mod recorded;
mod repackage;
mod repeat;
mod repository;
mod template;
mod unrecorded;
mod variant;

use std::path::Path;
use std::sync::Arc;

use super::ReleaseInputs;
use crate::memo::Memo;
use crate::model::Problem;
use crate::runtime::Runtime;
use crate::source::Trust;

pub(crate) use cache::CHART_CACHE_VARIABLE;
pub(crate) use chart::Chart;
pub(crate) use fetch::Location;
pub(crate) use habits::Chance;
use helm::Helm;
pub(crate) use helm::most_helms_at_once;
pub(crate) use pin::KeyOrder;
use repackage::Repackaging;
pub(crate) use template::{Request, Target};
pub(crate) use unrecorded::{Capabilities, Unrecorded};

pub(crate) struct Renderer {
    helm: Helm,
    trust: Trust,
    charts: Memo<(Location, Option<Repackaging>), Result<Arc<Chart>, Problem>>,
}

impl Renderer {
    pub(crate) fn new(runtime: Runtime, trust: Trust) -> Self {
        Self {
            helm: Helm::new(runtime, &trust),
            trust,
            charts: Memo::default(),
        }
    }

    /// The major version of the Helm that renders a release which this one deployed.
    pub(crate) fn major_for(&self, deployed_by: Option<u32>) -> Option<u32> {
        let version = self.helm.version(self.helm.nearest_to(deployed_by));
        version.ok().map(|(major, _)| major)
    }

    /// Asks Helm for its version now, so that the first render need not wait for that.
    pub(crate) fn warm_up(&self) {
        self.helm.usual();
    }

    /// The chart that a release's inputs name, fetched once however many releases use it.
    pub(crate) fn chart(
        &self,
        inputs: &ReleaseInputs,
        folder: &Path,
    ) -> Result<Arc<Chart>, Problem> {
        self.chart_under(inputs, folder, &self.trust)
    }

    /// The same for a chart in another tree than the checkout, which it may not reach out of.
    pub(crate) fn chart_under(
        &self,
        inputs: &ReleaseInputs,
        folder: &Path,
        trust: &Trust,
    ) -> Result<Arc<Chart>, Problem> {
        let location = Location::of(inputs, folder);
        let chart = self.load(location.clone(), trust)?;
        let Some(repackaging) = Repackaging::of(inputs, &chart, folder) else {
            return Ok(chart);
        };
        self.charts.get((location, Some(repackaging.clone())), || {
            repackaging.apply(&chart, &self.helm).map(Arc::new)
        })
    }

    fn load(&self, location: Location, trust: &Trust) -> Result<Arc<Chart>, Problem> {
        self.charts.get((location.clone(), None), || {
            Chart::load(&location, &self.helm, trust).map(Arc::new)
        })
    }
}

/// Gives a template to each reader of its actions.
#[cfg(fuzzing)]
pub(crate) fn exercise_actions(template: &str) {
    habits::Habits::default().add(template, true);
    pin::pin(template, KeyOrder::Descending);
}
