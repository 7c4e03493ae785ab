//! What a spec or a preview changes in a release's own inputs.

use super::ReleaseCheck;
use crate::finding::Verdict;
use crate::helm::{VersionRange, values};
use crate::render::Chart;
use crate::sift::release::Facts;
use crate::sift::{self, Judged};
use crate::sources::helm::{Author, ChartIntent};
use crate::value::{Map, Value};

pub(super) const UNPINNED: &str = "The chart's version is not pinned, and its repository has a \
                                   newer one: that, and not the code, brings this. Set an exact \
                                   version.";

/// The inputs that Helm records.
pub(super) fn essentials(chart: &str, version: &str, values: &Value) -> Value {
    let values = values::as_helm_holds(values.clone());
    Value::Map(Map::from(vec![
        ("chart".into(), chart.into()),
        ("values".into(), values),
        ("version".into(), version.into()),
    ]))
}

/// The inputs with their values merged over a chart's defaults.
pub(super) fn over_defaults(inputs: &Value, defaults: &Value) -> Value {
    let mut merged = defaults.clone();
    if let Some(values) = inputs.get("values") {
        values::merge(&mut merged, values);
    }
    essentials("", "", &merged)
}

pub(super) fn with(inputs: &Value, name: &str, value: Value) -> Value {
    let mut fields = inputs.as_map().cloned().unwrap_or_default();
    fields.insert(name, value);
    Value::Map(fields)
}

/// The recorded and the desired inputs, in comparable form.
pub(super) struct Inputs {
    pub before: Value,
    pub after: Value,
    merged: (Value, Value),
    is_same_chart: bool,
    pub is_unpinned_upgrade: bool,
}

impl ReleaseCheck<'_> {
    /// None if nothing is recorded. `chart` is the desired one, where it has been loaded.
    pub(super) fn inputs(&self, intent: &ChartIntent, chart: Option<&Chart>) -> Option<Inputs> {
        let (record, is_spec) = (self.record(), matches!(intent.author, Author::Spec { .. }));
        let deployed =
            record.map(|record| essentials(record.chart(), record.version(), &record.config));
        let mut after = self.with_reused_values(&intent.inputs);
        let mut before = match &self.release.stack {
            Some(stack) => {
                let inputs = with(
                    &self.with_reused_values(&stack.inputs),
                    "version",
                    stack.deployed_version().unwrap_or_default().into(),
                );
                // A preview says itself whether a secret changes. For a spec, Helm's copy can.
                if is_spec && deployed.is_some() {
                    values::settled(&inputs, deployed.as_ref(), &[])
                } else {
                    inputs
                }
            }
            None => deployed?,
        };
        let range = VersionRange::parse(after.str_at(&["version"]).unwrap_or_default());
        let deployed_version = before.str_at(&["version"]).unwrap_or_default().to_owned();
        let is_open = match intent.author {
            Author::Spec { .. } => {
                range.is_some_and(|range| range.is_open() && range.admits(&deployed_version))
            }
            // Pulumi fills in the version, but lists only the inputs that the program gave.
            Author::Pulumi { .. } => {
                !intent.hints.sources.is_empty()
                    && !intent
                        .hints
                        .sources
                        .iter()
                        .any(|(input, _)| input == "version")
            }
        };
        if let Some(chart) = chart.filter(|_| is_spec) {
            after = with(&after, "version", chart.version.as_str().into());
        }
        self.keep_comparable(&mut before, &mut after, chart, is_spec);

        let old_defaults = record
            .map(|record| record.chart_defaults())
            .unwrap_or_else(Value::empty_map);
        let new_defaults = chart.map_or(&old_defaults, |chart| &chart.defaults);
        // A record lacks the defaults of subcharts that Chart.yaml does not declare.
        let mut known_defaults = new_defaults.clone();
        values::merge(&mut known_defaults, &old_defaults);
        let deployed_chart = record.map(|record| record.chart()).or(self
            .release
            .stack
            .as_ref()
            .and_then(|stack| stack.chart.as_deref()));
        Some(Inputs {
            merged: (
                over_defaults(&before, &known_defaults),
                over_defaults(&after, new_defaults),
            ),
            is_same_chart: chart.is_some_and(|chart| {
                (chart.is_local || is_spec) && Some(chart.name.as_str()) == deployed_chart
            }),
            is_unpinned_upgrade: is_open
                && chart.is_some_and(|chart| !chart.is_local && chart.version != deployed_version),
            before,
            after,
        })
    }

    /// `values` is always a map, and under `reuseValues` it starts from the deployed ones.
    pub(super) fn with_reused_values(&self, inputs: &Value) -> Value {
        let given = values::as_helm_holds(inputs.get("values").cloned().unwrap_or_default());
        let reused = self.record().filter(|_| values::are_reused(inputs));
        let mut merged = reused.map_or_else(Value::empty_map, |record| record.config.clone());
        values::merge(&mut merged, &given);
        with(inputs, "values", merged)
    }

    /// An option is compared only where both sides could have stated it.
    fn keep_comparable(
        &self,
        before: &mut Value,
        after: &mut Value,
        chart: Option<&Chart>,
        is_spec: bool,
    ) {
        let (Some(before), Some(after)) = (before.as_map_mut(), after.as_map_mut()) else {
            return;
        };
        // These say which release this is, unless they are unknown.
        for name in ["name", "namespace"] {
            if !matches!(after.get(name), Some(Value::Unknown)) {
                before.remove(name);
                after.remove(name);
            }
        }
        if self.release.stack.is_none() {
            after.retain(|name| matches!(name, "values" | "version"));
            if let Some(chart) = chart {
                after.insert("chart", chart.name.as_str().into());
            }
        }
        if is_spec || self.release.stack.is_none() {
            before.retain(|name| after.get(name).is_some());
        }
    }

    pub(super) fn sift_inputs<'i>(
        &self,
        inputs: &'i Inputs,
        intent: &ChartIntent,
    ) -> Vec<Judged<'i>> {
        let facts = Facts {
            merged: Some((&inputs.merged.0, &inputs.merged.1)),
            deployed_chart: self.record().map(|record| record.chart()),
            is_same_chart: inputs.is_same_chart,
            is_imported: self
                .release
                .stack
                .as_ref()
                .is_some_and(|stack| stack.is_imported),
            keeps_earlier_values: false,
        };
        let mut judged =
            sift::release::change(&inputs.before, &inputs.after, &intent.hints, &facts);
        let is_new_version = |one: &&mut Judged<'_>| {
            one.difference.path.is(&["version"]) && one.judgement.verdict() == Verdict::Real
        };
        for version in judged
            .iter_mut()
            .filter(is_new_version)
            .filter(|_| inputs.is_unpinned_upgrade)
        {
            version.note = Some(UNPINNED.to_owned());
        }
        judged
    }
}
