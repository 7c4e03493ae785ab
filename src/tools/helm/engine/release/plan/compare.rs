//! The recorded and the desired inputs of a release, in a form in which they can be compared.

use super::LastDeploy;
use crate::diff::Difference;
use crate::model::{Hints, Verdict};
use crate::sift::Judged;
use crate::tools::helm::engine::input_rules::{self, Facts};
use crate::tools::helm::engine::inputs::TextInput;
use crate::tools::helm::engine::render::Chart;
use crate::tools::helm::engine::{ChartIntent, Record, ReleaseInputs, values};
use crate::value::{Side, Text, Value};

pub(super) const UNPINNED: &str = "The chart's version is not pinned, and its repository has a \
                                   newer one: that, and not the code, brings this. Set an exact \
                                   version.";

pub(super) struct ComparedInputs<'a> {
    pub before: Value,
    pub after: Value,
    pub old_values: Value,
    pub has_same_values: bool,
    pub is_unpinned_upgrade: bool,
    /// Both sides again, with the values merged over the chart's defaults.
    merged: (Value, Value),
    is_same_chart: bool,
    last: LastDeploy<'a>,
}

impl<'a> ComparedInputs<'a> {
    /// None if nothing is recorded. `chart` is the desired one, where it has been loaded.
    pub(super) fn new(
        intent: &ChartIntent,
        last: LastDeploy<'a>,
        chart: Option<&Chart>,
    ) -> Option<Self> {
        let planner = &intent.planner;
        let mut before = last.inputs()?;
        let mut after = intent.inputs.with_reused_values(last.record);
        let deployed_version = Text::from(before.version.get().unwrap_or_default());
        let is_open = planner.leaves_version_open(&after, &deployed_version);

        planner.align(
            &mut before,
            &mut after,
            last,
            chart.map(|chart| &*chart.version),
        );
        ReleaseInputs::drop_identity(&mut before, &mut after);
        // Helm's record has no options, and knows a chart by its name alone.
        if last.stack.is_none() {
            after.drop_options();
            after.chart = chart.map_or(TextInput::Unset, |chart| chart.name.as_str().into());
            before.keep_what_is_stated_in(&after);
        }

        let old_defaults = last
            .record
            .map_or_else(Value::empty_map, Record::chart_defaults);
        let new_defaults = chart
            .filter(|_| last.record.is_none() || !intent.inputs.reuses_values())
            .map_or(&old_defaults, |chart| &chart.defaults);
        // A record lacks the defaults of subcharts that Chart.yaml does not declare.
        let mut known_defaults = new_defaults.clone();
        values::merge(&mut known_defaults, &old_defaults);
        Some(Self {
            merged: (
                before.values_over(&known_defaults),
                after.values_over(new_defaults),
            ),
            is_same_chart: chart.is_some_and(|chart| {
                planner.goes_by_name(chart) && last.chart() == Some(&chart.name)
            }),
            is_unpinned_upgrade: is_open
                && chart.is_some_and(|chart| !chart.is_local && chart.version != deployed_version),
            has_same_values: before.values == after.values,
            before: before.to_value(),
            after: after.to_value(),
            old_values: before.values,
            last,
        })
    }

    pub(super) fn sift(&self, hints: &Hints) -> Vec<Judged<'_>> {
        let facts = Facts {
            merged: Some((&self.merged.0, &self.merged.1)),
            deployed_chart: self.last.record.map(Record::chart),
            is_same_chart: self.is_same_chart,
            is_imported: self.last.stack.is_some_and(|stack| stack.is_imported),
            keeps_earlier_values: false,
        };
        let mut judged = input_rules::change(&self.before, &self.after, hints, &facts);
        for one in judged
            .iter_mut()
            .filter(|one| one.judgement.verdict() == Verdict::Real)
        {
            let Difference {
                path,
                before,
                after,
                ..
            } = &one.difference;
            if self.is_unpinned_upgrade && path.is(&["version"]) {
                one.note = Some(UNPINNED.to_owned());
            }
            // A list replaces its default as a whole, so only a field has a default of its own.
            one.default = match (before, after) {
                _ if !path.starts_with(&["values"]) || path.fields().count() < path.len() => None,
                (None, _) => path.follow(&self.merged.0, Side::Before),
                (_, None) => path.follow(&self.merged.1, Side::After),
                _ => None,
            };
        }
        judged
    }

    pub(super) fn changes_objects(&self, hints: &Hints) -> bool {
        self.sift(hints).iter().any(|one| {
            one.judgement.verdict() == Verdict::Real
                && ReleaseInputs::affects_objects(&one.difference.path)
        })
    }
}

impl LastDeploy<'_> {
    /// The stack's inputs are fuller than Helm's, so they are the record where there are both.
    fn inputs(&self) -> Option<ReleaseInputs> {
        let Some(stack) = self.stack else {
            return self.record.map(ReleaseInputs::of_record);
        };
        let mut inputs = stack.inputs.with_reused_values(self.record);
        inputs.version = stack.deployed_version().unwrap_or_default().into();
        Some(inputs)
    }

    fn chart(&self) -> Option<&str> {
        self.record
            .map(Record::chart)
            .or_else(|| self.stack?.chart.as_deref())
    }
}
