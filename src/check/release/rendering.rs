//! Decides whether a release's chart is needed, and renders it no more often than it must.

use std::sync::Arc;

use super::inputs::{Inputs, UNPINNED, with};
use super::objects::Next;
use super::{ReleaseCheck, Stored, secrecy};
use crate::finding::{Comparison, Problem, Verdict};
use crate::helm::{Record, VersionRange, values};
use crate::render::{Chart, Location, Request, Target};
use crate::sources::BaselinePurpose;
use crate::sources::helm::{Author, ChartIntent, ChartObject};
use crate::value::{Path, Value};

const UNNOTICED: &str = "Pulumi sees no change in this release, and will not deploy this until \
                         the chart's version or a value changes.";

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
            && (self.is_readable
                || intent.author.urn().is_some() && self.release.deploys() == Some(true));
        match &inputs {
            Some(inputs) => self.report(
                Comparison::Change,
                Some((&inputs.before, &inputs.after)),
                self.sift_inputs(inputs, intent),
            ),
            None if is_new => self.report_whole(Comparison::Change, None, Some(&Value::Null), None),
            None => {}
        }

        let render = |chart: Result<Arc<Chart>, Problem>| self.render(&*chart?, intent, &settled);
        let has_secret_hook = loaded.is_some_and(Chart::has_secret_hook);
        let next = chart.map(render).transpose();
        let rendered = next.as_ref().ok().and_then(Option::as_ref);
        self.note_desired_secrets(intent, inputs.as_ref(), rendered, has_secret_hook);
        let mut next = match next {
            Ok(next) => next.unwrap_or_else(Next::unchanged),
            Err(problem) => {
                self.run
                    .ledger
                    .unchecked(problem, Some(self.site.subject(self.release.id())));
                return None;
            }
        };
        if self.release.deploys() == Some(false) {
            next.note = Some(UNNOTICED);
        } else if inputs.is_some_and(|inputs| {
            inputs.is_unpinned_upgrade && inputs.before.get("values") == inputs.after.get("values")
        }) {
            next.note = Some(UNPINNED);
        }
        // With no record, there is nothing to compare the objects with, unless they are all new.
        (self.stored.is_some() || is_new).then_some(next)
    }

    fn note_desired_secrets(
        &self,
        intent: &ChartIntent,
        inputs: Option<&Inputs>,
        rendered: Option<&Next>,
        has_secret_hook: bool,
    ) {
        let (recorded, desired) = (
            self.recorded_objects(),
            rendered.map_or(&[][..], |next| &next.objects),
        );
        let before = inputs
            .and_then(|inputs| inputs.before.get("values"))
            .unwrap_or(&Value::Null);
        let after = intent.inputs.get("values").unwrap_or(&Value::Null);
        secrecy::note_values(after, desired, self.run.secrets);
        if rendered.is_none() || has_secret_hook || !secrecy::have_same_secrets(recorded, desired) {
            secrecy::distrust_differences((before, recorded), (after, desired), self.run.secrets);
        }
    }

    /// Helm ignores the version that is asked of a local chart, which can surprise.
    fn warn_of_ignored_version(&self, chart: &Chart, intent: &ChartIntent) {
        let asked = intent
            .inputs
            .str_at(&["version"])
            .filter(|_| chart.is_local && intent.author.urn().is_none());
        if asked
            .and_then(VersionRange::parse)
            .is_some_and(|range| !range.admits(&chart.version))
        {
            let (name, version) = (&self.release.name, &chart.version);
            self.run.ledger.warn(format!(
                "The chart of {name} is local and has version {version}. As with Helm, the spec's \
                 version is ignored."
            ));
        }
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
        // If Pulumi deploys nothing, an edit to the chart is news, but hand-set values are not.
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
        let changes_objects = || {
            self.sift_inputs(&inputs, intent).iter().any(|one| {
                let input = one.difference.path.fields().next();
                one.judgement.verdict() == Verdict::Real
                    && matches!(
                        input,
                        Some("chart" | "version" | "values" | "postrender" | "repositoryOpts")
                    )
            })
        };
        match Location::of(settled, &intent.folder).local_path() {
            _ if settled.str_at(&["chart"]).is_none() => false,
            _ if intent.author.urn().is_none() || changes_objects() => true,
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
        // Under `reuseValues` Helm keeps the deployed chart's defaults too.
        let mut values = self
            .record()
            .filter(|_| values::are_reused(settled))
            .map_or_else(Value::empty_map, Record::chart_defaults);
        values::merge(&mut values, settled.get("values").unwrap_or(&Value::Null));
        let request = Request {
            chart,
            namespace: self.namespace,
            release: &self.release.name,
            values: &values,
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
        self.warn_of_ignored_version(chart, intent);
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
            next.baseline = self.baseline(stored, request, &next);
        }
        Ok(next)
    }

    /// Today's chart with the deployed values, which shows what the chart alone changes.
    fn baseline(
        &self,
        stored: &Stored,
        request: Request<'_>,
        next: &Next,
    ) -> Option<(BaselinePurpose, Vec<ChartObject>)> {
        let (record, renderer) = (&stored.history.record, &self.run.renderer);
        let purpose = if self.release.origin.ignores(&Path::of(&["checksum"])) {
            BaselinePurpose::IgnoreChartEdits
        } else if renderer.is_blind(request) {
            BaselinePurpose::DoubtOfflineRender
        } else if next
            .rerenders
            .iter()
            .any(|again| !are_equal(&next.objects, again))
        {
            BaselinePurpose::TellVolatility
        } else {
            return None;
        };
        // A new version is no silent edit, and may take other values.
        if request.chart.version != record.version() {
            return None;
        }
        let objects = if *request.values == record.config {
            next.objects.clone()
        } else {
            renderer
                .render(Request {
                    values: &record.config,
                    ..request
                })
                .ok()?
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
