//! Decides whether a release's chart is needed, and renders it no more often than it must.

use std::sync::Arc;

use super::inputs::{UNPINNED, with};
use super::objects::Next;
use super::{ReleaseCheck, Stored};
use crate::finding::{Comparison, Problem, Verdict};
use crate::helm::{VersionRange, values};
use crate::render::{Chart, Location, Request, Target};
use crate::sources::BaselinePurpose;
use crate::sources::helm::{Author, ChartIntent, ChartObject};
use crate::value::{Path, Value};

const UNNOTICED: &str = "Pulumi sees no change in this release, and will not deploy this until the chart's version or a value changes.";

impl ReleaseCheck<'_> {
    /// Reports the changes to the inputs, and returns the objects that the deploy would leave.
    pub(super) fn plan(&self, intent: &ChartIntent) -> Option<Next> {
        self.run.secrets.add_named(&intent.inputs);
        let settled = self.settle(intent);
        let chart = self
            .needs_chart(intent, &settled)
            .then(|| self.run.renderer.chart(&settled, &intent.folder));
        let loaded = chart.as_ref().and_then(|chart| chart.as_deref().ok());
        let inputs = self.inputs(intent, loaded);
        // Pulumi's word that it creates a release holds without a cluster; a spec cannot know.
        let is_new = inputs.is_none()
            && (self.is_readable || intent.author.urn().is_some() && self.deploys() == Some(true));
        match &inputs {
            Some(inputs) => self.report(
                Comparison::Change,
                Some((&inputs.before, &inputs.after)),
                self.sift_inputs(inputs, intent),
            ),
            None if is_new => self.report_whole(Comparison::Change, None, Some(&Value::Null), None),
            None => {}
        }

        let given = intent.inputs.get("values").unwrap_or(&Value::Null);
        let next = chart
            .map(|chart: Result<Arc<Chart>, Problem>| self.render(&*chart?, intent, &settled))
            .transpose();
        let mut next = next
            .inspect_err(|problem| {
                self.distrust(given);
                self.run
                    .ledger
                    .unchecked(problem.clone(), Some(self.site.subject(self.release.id())));
            })
            .ok()?;
        match &mut next {
            Some(next) => {
                self.note_secrets(given, &next.objects);
                let is_unpinned = inputs.is_some_and(|inputs| {
                    inputs.is_unpinned_upgrade
                        && inputs.before.get("values") == inputs.after.get("values")
                });
                next.note = if self.deploys() == Some(false) {
                    Some(UNNOTICED)
                } else {
                    is_unpinned.then_some(UNPINNED)
                };
            }
            None => self.distrust(given),
        }
        // With no record, there is nothing to compare the objects with, unless they are all new.
        Some(next.unwrap_or_else(Next::unchanged)).filter(|_| self.stored.is_some() || is_new)
    }

    /// The inputs to render with: what is ignored or not known stays as it is deployed.
    fn settle(&self, intent: &ChartIntent) -> Value {
        let mut inputs = self.with_reused_values(&intent.inputs);
        let Some(record) = self.record() else {
            return values::settled(&inputs, None, &[]);
        };
        let deployed = with(
            &with(&inputs, "values", record.config.clone()),
            "version",
            record.version().into(),
        );
        let Author::Pulumi { deploys, .. } = intent.author else {
            return values::settled(&inputs, Some(&deployed), &self.release.origin.ignored);
        };
        // Where Pulumi has not resolved the version itself, it will keep the deployed one.
        if VersionRange::parse(inputs.str_at(&["version"]).unwrap_or_default())
            .is_some_and(|range| range.admits(record.version()))
        {
            inputs = with(&inputs, "version", record.version().into());
        }
        // If Pulumi deploys nothing, only an edit to the chart is news, and not values changed by hand.
        values::settled(
            if deploys { &inputs } else { &deployed },
            Some(&deployed),
            &[],
        )
    }

    fn needs_chart(&self, intent: &ChartIntent, settled: &Value) -> bool {
        let Some(inputs) = self.inputs(intent, None) else {
            return self.is_readable || intent.author.urn().is_some();
        };
        let changes_objects = self.sift_inputs(&inputs, intent).iter().any(|one| {
            let input = one.difference.path.fields().next();
            one.judgement.verdict() == Verdict::Real
                && matches!(
                    input,
                    Some("chart" | "version" | "values" | "postrender" | "repositoryOpts")
                )
        });
        match Location::of(settled, &intent.folder).local_path() {
            _ if settled.str_at(&["chart"]).is_none() => false,
            _ if changes_objects || intent.author.urn().is_none() => true,
            Some(path)
                if path.is_absolute() && !path.exists() && !path.starts_with(&intent.folder) =>
            {
                self.run
                    .ledger
                    .pass_over("unchanged charts at a path of another machine");
                false
            }
            // Pulumi does not notice an edit to a local chart.
            local => local.is_some() && self.stored.is_some(),
        }
    }

    fn render(
        &self,
        chart: &Chart,
        intent: &ChartIntent,
        settled: &Value,
    ) -> Result<Next, Problem> {
        let (renderer, api) = (&self.run.renderer, self.site.cluster.api());
        let apis = || {
            Ok(api
                .map(|api| api.served_apis())
                .transpose()?
                .unwrap_or_default())
        };
        let target = api.map(|api| Target {
            access: &self.site.access,
            version: api.version.as_deref(),
            apis: &apis,
        });
        let request = Request {
            chart,
            namespace: self.namespace,
            release: &self.release.name,
            values: settled.get("values").unwrap_or(&Value::Null),
            integers: match &intent.author {
                Author::Spec { integers } => integers,
                Author::Pulumi { .. } => &[],
            },
            post_renderer: settled.str_at(&["postrender"]),
            folder: &intent.folder,
            is_upgrade: self.stored.is_some() || self.release.stack.is_some(),
            target: target.as_ref(),
        };
        self.run.secrets.add_named(&chart.defaults);
        let mut next = Next {
            objects: renderer.render(request)?,
            ..Next::default()
        };
        if let Some(stored) = self
            .stored
            .as_ref()
            .filter(|stored| !are_equal(&stored.objects, &next.objects))
        {
            next.rerenders = renderer.rerender(request)?;
            next.baseline = self.baseline(stored, request, &next.objects);
        }
        Ok(next)
    }

    /// Today's chart with the deployed values, which shows what the chart alone changes.
    fn baseline(
        &self,
        stored: &Stored,
        request: Request<'_>,
        desired: &[ChartObject],
    ) -> Option<(BaselinePurpose, Vec<ChartObject>)> {
        let (record, renderer) = (&stored.history.record, &self.run.renderer);
        let purpose = if self
            .release
            .origin
            .ignored
            .iter()
            .any(|pattern| pattern.covers(&Path::of(&["checksum"])))
        {
            BaselinePurpose::IgnoreChartEdits
        } else {
            renderer
                .is_blind(request)
                .then_some(BaselinePurpose::DoubtOfflineRender)?
        };
        let objects = match *request.values == record.config {
            // A new version is no silent edit.
            _ if request.chart.version != record.version() => return None,
            true => desired.to_vec(),
            false => renderer
                .render(Request {
                    values: &record.config,
                    ..request
                })
                .ok()?,
        };
        Some((purpose, objects))
    }
}

fn are_equal(recorded: &[ChartObject], desired: &[ChartObject]) -> bool {
    recorded.len() == desired.len()
        && recorded
            .iter()
            .zip(desired)
            .all(|(old, new)| old.id == new.id && old.body == new.body)
}
