//! Tells the changes that deploying the base would make too from those of the branch.

use super::BaseCheck;
use super::by_hand::{self, Undone};
use crate::diff::diff;
use crate::model::{BaseView, Comparison, Edit, Finding, Outcome, agree_at};
use crate::source::Recheck;
use crate::tools::helm::engine::release::index::Index;
use crate::tools::helm::engine::release::objects::NextObjects;
use crate::tools::helm::engine::release::{ReleaseCheck, plan};
use crate::tools::helm::engine::render::Chart;
use crate::tools::helm::engine::{ChartObject, Intent, ReleaseInputs};
use crate::value::{Side, Value};

/// What deploying the base would leave of one release.
#[derive(Default)]
pub(in super::super) enum BaseObjects {
    #[default]
    Unknown,
    /// Those of the branch.
    Same,
    Rendered(Vec<ChartObject>),
}

impl BaseObjects {
    pub(in super::super) fn by_object<'a>(
        &'a self,
        namespace: &'a str,
    ) -> impl Fn(&ChartObject) -> BaseView + 'a {
        let index = match self {
            Self::Rendered(objects) => Index::new(objects, namespace),
            _ => Index::new(&[], namespace),
        };
        move |object| match self {
            Self::Unknown => BaseView::Unknown,
            Self::Same => BaseView::Same,
            Self::Rendered(_) => index.body(object).map_or(BaseView::Absent, BaseView::Body),
        }
    }
}

/// Gives `next` its base, and marks the changes to the release's own inputs in `outcome`. What it
/// returns tells an upgrade by hand as drift.
pub(in super::super) fn explain(
    check: &ReleaseCheck<'_>,
    next: &mut NextObjects,
    outcome: &mut Outcome,
) -> Option<Box<dyn Recheck>> {
    let base = BaseCheck::of(check).filter(|_| !check.context.is_offline)?;
    let is_change = |it: &Finding| it.comparison == Comparison::Change;
    if !outcome.findings.iter().any(is_change) && next.is_as_recorded(check) {
        return None;
    }
    let earlier = by_hand::earlier_revisions(base, outcome);
    // A checkout that is its own base has no branch to tell apart.
    if !base.tree.is_base() && earlier.is_empty() {
        return None;
    }
    let inputs = base.intent().and_then(|intent| {
        let chart = base.chart(intent).ok()?;
        Some(resolved(base.inputs_over(intent, base.record()), &chart))
    });
    let own_inputs = inputs_of_branch(check);
    let is_same = base.is_same() && inputs == own_inputs;
    let rendered = match (!is_same).then(|| base.render()).transpose() {
        Ok(rendered) => rendered,
        Err(problem) => {
            outcome.warn(format!(
                "The base of the release {} cannot be had, so all its changes count as this \
                 branch's: {problem}.",
                check.release.name
            ));
            return None;
        }
    };
    let objects = rendered.as_ref().unwrap_or(&next.objects);
    let undone = Undone::find(base, &earlier, (inputs.as_ref(), objects));
    if base.tree.is_base() {
        for change in outcome.findings.iter_mut().filter(|it| is_change(it)) {
            let (path, edit) = (&change.difference.path, change.difference.edit);
            change.in_base = match inputs.as_ref().zip(own_inputs.as_ref()) {
                _ if is_same => true,
                _ if path.is_empty() => edit == Edit::Added && !objects.is_empty(),
                Some((inputs, own)) => agree_at(path, inputs, own),
                None => false,
            };
        }
        next.base = rendered.map_or(BaseObjects::Same, BaseObjects::Rendered);
    }
    Some(Box::new(undone?))
}

fn inputs_of_branch(check: &ReleaseCheck<'_>) -> Option<Value> {
    let Some(Intent::Chart(intent)) = &check.release.intent else {
        return None;
    };
    let ignored = &check.release.origin.skipped_changes;
    let inputs = plan::inputs_over(intent, check.record(), ignored);
    let chart = check.renderer.chart(&inputs, &intent.folder).ok()?;
    Some(resolved(inputs, &chart))
}

/// The inputs as one tree, with the chart that they turned out to name.
fn resolved(mut inputs: ReleaseInputs, chart: &Chart) -> Value {
    (inputs.chart, inputs.version) = (chart.name.as_str().into(), chart.version.as_str().into());
    inputs.to_value()
}

/// Whether another tool's renders of two trees differ only where those of one tree do.
pub(super) fn differ_by_chance_alone(
    base: &[Vec<ChartObject>],
    head: &[Vec<ChartObject>],
    namespace: &str,
) -> bool {
    let ([base, ..], [head, others @ ..]) = (base, head) else {
        return false;
    };
    let in_base = Index::new(base, namespace);
    let others = Vec::from_iter(others.iter().map(|it| Index::new(it, namespace)));
    let is_alike = |object: &ChartObject| {
        in_base.get(object).is_some_and(|earlier| {
            let differences = diff(&earlier.body, &object.body, &|_| Vec::new());
            differences.iter().all(|found| {
                // A longer text may hold an edit beside a random part.
                let is_one_word = |text: &str| !text.contains(char::is_whitespace);
                let mut again = others.iter().filter_map(|it| it.get(object));
                found.after.and_then(Value::as_str).is_some_and(is_one_word)
                    && again.any(|it| found.path.follow(&it.body, Side::After) != found.after)
            })
        })
    };
    base.len() == head.len() && head.iter().all(is_alike)
}
