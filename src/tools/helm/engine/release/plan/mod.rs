//! What the next deploy changes in a release: first in its inputs, and then in its objects.

mod compare;
mod controlled;
mod key_order;
mod past;
mod preview;
mod render;
mod stand_in;
#[cfg(test)]
mod tests;
mod upgrade;

use std::path::Path;
use std::sync::Arc;

use super::objects::NextObjects;
use super::{ReleaseCheck, secrecy};
use crate::diff::Difference;
use crate::forecast;
use crate::model::{Action, Comparison, DeclaredBy, Edit, Outcome, Problem, WhenMissing};
use crate::sift::{Judged, Judgement};
use crate::tools::helm::engine::render::{Chart, Location};
use crate::tools::helm::engine::{
    ChartIntent, ChartObject, Intent, Record, ReleaseInputs, StackRelease,
};
use crate::value::{FieldPath, Pattern, Value};

use compare::{ComparedInputs, UNPINNED};
pub(crate) use controlled::{ControllerPlanner, HelmController};
pub(crate) use preview::PreviewPlanner;
pub(super) use render::{Render, once as render_once, retrials, trial};
pub(crate) use upgrade::UpgradePlanner;

/// What is known of a release's last deploy.
#[derive(Clone, Copy)]
pub(crate) struct LastDeploy<'a> {
    record: Option<&'a Record>,
    stack: Option<&'a StackRelease>,
    /// Whether Helm's records could be read, so that having none means "not installed".
    is_readable: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum ChartNeed {
    Render,
    /// The objects stay as they are recorded.
    Skip,
    /// The same, as far as can be told: the chart's path exists only on another machine.
    PassOver,
}

/// What a deploy does to a release, whatever Helm has recorded.
pub(crate) struct PlannerFacts {
    /// The tool that embeds Helm, if one does.
    pub declared_by: Option<DeclaredBy>,
    /// An update installs a release that is not there.
    pub action: Action,
    /// What a reader should know about every change to an object.
    pub note: Option<&'static str>,
    pub when_missing: WhenMissing,
}

/// What desired inputs mean depends on who wrote them. Those of a `helm upgrade` are a wish that
/// nothing has resolved, and a preview is the word of the tool that will deploy.
pub(crate) trait Planner: Send + Sync {
    fn facts(&self) -> &PlannerFacts;

    /// The controller that runs Helm, if one does.
    fn controller(&self) -> Option<&dyn HelmController> {
        None
    }

    /// Whether the upgrade keeps deployed values that these inputs lack.
    fn keeps_values(&self, inputs: &ReleaseInputs) -> bool;

    /// Whether a release of which nothing is recorded is known to be new.
    fn is_new(&self, last: LastDeploy<'_>) -> bool;

    /// What Helm would be given for an upgrade. What is ignored or not known stays as deployed.
    fn inputs_to_render(
        &self,
        wanted: &ReleaseInputs,
        record: &Record,
        ignored: &[Pattern],
    ) -> ReleaseInputs;

    /// `changes_objects` is none if nothing is recorded. `local` is a local chart's path.
    fn chart_need(
        &self,
        last: LastDeploy<'_>,
        changes_objects: Option<bool>,
        local: Option<&Path>,
        folder: &Path,
    ) -> ChartNeed;

    /// Whether the code leaves it to the repository which version comes after the deployed one.
    fn leaves_version_open(&self, wanted: &ReleaseInputs, deployed: &str) -> bool;

    /// Whether this chart, if it has the deployed one's name, is that chart wherever it now lies.
    fn goes_by_name(&self, chart: &Chart) -> bool;

    /// Puts the two sides into the same terms.
    fn align(
        &self,
        before: &mut ReleaseInputs,
        after: &mut ReleaseInputs,
        last: LastDeploy<'_>,
        chart_version: Option<&str>,
    );

    /// What to tell the user about the chart that the inputs turned out to name.
    fn warning(&self, _release: &str, _wanted: &ReleaseInputs, _chart: &Chart) -> Option<String> {
        None
    }
}

/// The changes to the release's own inputs, and the objects that the deploy would leave.
pub(super) fn check(check: &ReleaseCheck<'_>) -> (Outcome, Option<NextObjects>) {
    let whole = |edit| check.whole_finding(Comparison::Change, edit, None);
    match (&check.release.intent, &check.stored) {
        (Some(Intent::Chart(intent)), Ok(Some(_)))
            if intent.planner.facts().action == Action::Create && check.release.stack.is_none() =>
        {
            (name_is_taken(check, intent), None)
        }
        (Some(Intent::Chart(intent)), _) => check_chart(check, intent),
        (Some(Intent::Uninstall | Intent::Orphan), Ok(None)) if !check.release.must_exist => {
            Default::default()
        }
        (Some(Intent::Uninstall | Intent::Orphan), _) => {
            (whole(Edit::Removed), Some(NextObjects::default()))
        }
        (Some(Intent::Rendered(renders)), Ok(stored)) => {
            let next = renders.split_first().map(|(first, others)| NextObjects {
                objects: first.clone(),
                rerenders: others.to_vec(),
                may_have_other_templates: past::shows_another_chart(check, first, others),
                has_hooks: first.iter().any(ChartObject::is_hook),
                has_crds: first.iter().any(ChartObject::is_from_crds),
                ..NextObjects::default()
            });
            match stored {
                Some(_) => (Outcome::default(), next),
                None => (whole(Edit::Added), next),
            }
        }
        (Some(Intent::Rendered(_)), Err(_)) | (None, _) => (Outcome::default(), None),
    }
}

fn name_is_taken(check: &ReleaseCheck<'_>, intent: &ChartIntent) -> Outcome {
    check.secrets.add_named(&intent.inputs.to_value());
    let mut created = Judged::new(
        Difference::new(FieldPath::default(), None, Some(&Value::Null)),
        Judgement::REAL,
    );
    let reason = "A release of this name is installed already, and the deploy does not take it \
                  over. Import it, or uninstall it.";
    forecast::fail(&mut created, reason.to_owned());
    check.findings(Comparison::Change, None, vec![created])
}

fn check_chart(check: &ReleaseCheck<'_>, intent: &ChartIntent) -> (Outcome, Option<NextObjects>) {
    let mut outcome = Outcome::default();
    let last = LastDeploy {
        record: check.record(),
        stack: check.release.stack.as_ref(),
        is_readable: check.stored.is_ok(),
    };
    check.secrets.add_named(&intent.inputs.to_value());

    // The stack has in the clear what a preview hides, such as the password of a repository.
    let to_render = inputs_over(intent, last.record, &check.release.origin.skipped_changes)
        .with_login_of(last.stack.map(|stack| &stack.inputs));
    let need = chart_need(intent, last, &to_render);
    if need == ChartNeed::PassOver {
        outcome.pass_over("unchanged charts at a path of another machine", 1);
    }
    let chart =
        (need == ChartNeed::Render).then(|| check.renderer.chart(&to_render, &intent.folder));
    let loaded = chart.as_ref().and_then(|chart| chart.as_deref().ok());
    let warning = loaded.and_then(|chart| {
        intent
            .planner
            .warning(&check.release.name, &intent.inputs, chart)
    });
    outcome.warnings.extend(warning);

    let compared = ComparedInputs::new(intent, last, loaded);
    let is_new = compared.is_none() && intent.planner.is_new(last);
    if let Some(compared) = &compared {
        let sides = (&compared.before, &compared.after);
        outcome.add(check.findings(
            Comparison::Change,
            Some(sides),
            compared.sift(&intent.hints),
        ));
    } else if is_new {
        outcome.add(check.whole_finding(Comparison::Change, Edit::Added, None));
    }

    if intent.planner.facts().action == Action::Replace {
        outcome.add(check.whole_finding(Comparison::Change, Edit::Replaced, None));
    }

    let render = |chart: Arc<Chart>| {
        withhold_deployed_values(check, intent, &to_render)?;
        let render = |inputs: &ReleaseInputs| render::objects(check, intent, &chart, inputs);
        let (first, others) = stand_in::attempts(intent, &to_render, check.secrets);
        render(&first).or_else(|problem| {
            others
                .iter()
                .find_map(|inputs| render(inputs).ok())
                .ok_or(problem)
        })
    };
    let next = (chart.clone().map(|chart| chart.and_then(render))).transpose();
    let rendered = next
        .as_ref()
        .ok()
        .and_then(Option::as_ref)
        .map(|next| &*next.objects);
    if let Some(chart) = loaded {
        let objects = check
            .recorded_objects()
            .iter()
            .chain(rendered.unwrap_or_default());
        let (name, desired) = (&check.release.name, Some((chart, &to_render.values)));
        secrecy::note_looked_up(name, last.record, desired, objects, check.secrets);
    }
    let old_values = compared
        .as_ref()
        .map_or(&Value::Null, |compared| &compared.old_values);
    secrecy::note_desired(
        (old_values, check.recorded_objects()),
        &intent.inputs.values,
        rendered,
        check.secrets,
    );

    let mut next = match next {
        Ok(next) => next.unwrap_or_else(NextObjects::unchanged),
        Err(problem) => {
            if !check.context.trust.is_untrusted && loaded.is_some_and(Chart::looks_up) {
                let (cluster, namespace) = (&check.handle.cluster, check.target_namespace());
                secrecy::note_namespace(cluster, namespace, check.secrets);
            }
            outcome.could_not_check(problem, Some(check.subject()));
            return (outcome, None);
        }
    };
    next.chart = chart.and_then(Result::ok);
    let only_the_repository_moved =
        compared.is_some_and(|compared| compared.is_unpinned_upgrade && compared.has_same_values);
    next.note = intent
        .planner
        .facts()
        .note
        .or(only_the_repository_moved.then_some(UNPINNED));
    // With no record, there is nothing to compare the objects with, unless they are all new.
    (outcome, (last.record.is_some() || is_new).then_some(next))
}

/// An untrusted chart could print whatever it is given, even as an object's name.
pub(super) fn withhold_deployed_values(
    check: &ReleaseCheck<'_>,
    intent: &ChartIntent,
    to_render: &ReleaseInputs,
) -> Result<(), Problem> {
    let takes_some = to_render.reuses_values() || to_render.values != intent.inputs.values;
    let has_secrets = check.record().is_some() && !check.context.is_offline;
    if check.context.trust.is_untrusted && has_secrets && takes_some {
        return Err(Problem::new(
            format!(
                "the release {} keeps deployed values, which --untrusted gives to no chart",
                check.release.name
            ),
            "Check it from a branch that you trust, or drop its reuseValues and ignoreChanges.",
        ));
    }
    Ok(())
}

/// What Helm is given for the revision after this one.
pub(super) fn inputs_over(
    intent: &ChartIntent,
    record: Option<&Record>,
    ignored: &[Pattern],
) -> ReleaseInputs {
    let wanted = intent.inputs.with_reused_values(record);
    match record {
        Some(record) => intent.planner.inputs_to_render(&wanted, record, ignored),
        None => wanted.with_deployed_fallbacks(None, &[]),
    }
}

fn chart_need(intent: &ChartIntent, last: LastDeploy<'_>, to_render: &ReleaseInputs) -> ChartNeed {
    let changes_objects = ComparedInputs::new(intent, last, None)
        .map(|compared| compared.changes_objects(&intent.hints));
    if changes_objects.is_some() && to_render.chart.get().is_none() {
        return ChartNeed::Skip;
    }
    let location = Location::of(to_render, &intent.folder);
    intent
        .planner
        .chart_need(last, changes_objects, location.local_path(), &intent.folder)
}
