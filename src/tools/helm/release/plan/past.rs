//! Renders the deployed chart with the deployed values. That shows whether what is random now was
//! random at the last deploy too, and what only today's Helm renders differently.

use rayon::prelude::*;

use crate::diff::{Difference, diff};
use crate::model::Problem;
use crate::tools::helm::deployer::Past;
use crate::tools::helm::object_rules::{is_about_nulls, steady};
use crate::tools::helm::release::ReleaseCheck;
use crate::tools::helm::release::index::Index;
use crate::tools::helm::release::objects::NextObjects;
use crate::tools::helm::render::Request;
use crate::tools::helm::render::perturb::Lookups;
use crate::tools::helm::{ChartObject, Record};
use crate::value::{Side, Value};

/// A coin then passes for a constant once in 128 times.
const AGAINST_SMALL_CHANCES: usize = 6;

/// `today` is the request that `next` was rendered from.
pub(super) fn explain(
    check: &ReleaseCheck<'_>,
    record: &Record,
    today: Request<'_>,
    next: &mut NextObjects,
) {
    let has_null = |values: &Value| values.any(&mut |value| matches!(value, Value::Null));
    let changes = Changes::new(check, today.namespace, &next.objects);
    let has_moved_nulls = (has_null(&today.chart.defaults) || has_null(today.values))
        && changes.any(|_, found| is_about_nulls(found.before, found.after));
    if !has_moved_nulls && !changes.vary_in(&next.rerenders) {
        return;
    }
    let is_same_chart = check.release.ignores_chart_edits() || today.chart.is_as_in(record);
    let (past, renders) = if is_same_chart && *today.values == record.config {
        let managed = next.objects.iter().filter(|object| !object.is_from_crds());
        let copy = has_moved_nulls.then(|| managed.cloned().collect());
        (Past::Rendered, Vec::from_iter(copy))
    } else {
        render(check, record, today, is_same_chart, &changes).unwrap_or((Past::Unknown, Vec::new()))
    };
    next.has_nulls_moved_by_helm = has_moved_nulls
        && renders.first().is_some_and(|objects| {
            let deployed = Changes::new(check, today.namespace, objects);
            deployed.any(|_, found| is_about_nulls(found.before, found.after))
        });
    (next.past, next.as_deployed) = (past, renders);
}

fn render(
    check: &ReleaseCheck<'_>,
    record: &Record,
    today: Request<'_>,
    is_same_chart: bool,
    changes: &Changes<'_>,
) -> Result<(Past, Vec<Vec<ChartObject>>), Problem> {
    let renderer = check.renderer;
    let recorded = (!is_same_chart).then(|| renderer.recorded_chart(record, today.chart));
    let recorded = recorded.transpose()?;
    let request = Request {
        chart: recorded.as_ref().unwrap_or(today.chart),
        values: &record.config,
        replaces_defaults: false,
        integers: &[today.integers, &record.integers()].concat(),
        ..today
    };
    let plain = || renderer.render(request);
    let perturbed = || {
        let render = renderer.render_perturbed(request, Lookups::Kept);
        render.or_else(|_| plain())
    };
    let (first, second) = rayon::join(plain, perturbed);
    let mut renders = vec![first?, second?];
    let traits = request.traits();
    if traits.has_small_chances && changes.lose_something_steady_in(&renders) {
        let more = (0..AGAINST_SMALL_CHANCES).into_par_iter().map(|_| plain());
        renders.extend(more.collect::<Result<Vec<_>, _>>()?);
    }
    // With no cluster to ask, a value that a lookup kept is as random as the one that replaces it.
    let lost_its_lookups = traits.looks_up && !today.traits().looks_up;
    let past = if lost_its_lookups && renderer.is_blind(request) {
        Past::Unknown
    } else {
        Past::Rendered
    };
    Ok((past, renders))
}

/// A render, held against the record.
struct Changes<'a> {
    recorded: Index<'a>,
    rendered: Index<'a>,
}

impl<'a> Changes<'a> {
    fn new(check: &'a ReleaseCheck<'_>, namespace: &'a str, objects: &'a [ChartObject]) -> Self {
        Self {
            recorded: Index::new(check.recorded_objects(), namespace),
            rendered: Index::new(objects, namespace),
        }
    }

    fn any(&self, test: impl Fn(&ChartObject, &Difference<'_>) -> bool) -> bool {
        self.rendered.objects.iter().any(|object| {
            self.recorded.get(object).is_some_and(|recorded| {
                let differences = diff(&recorded.body, &object.body, &|_| Vec::new());
                differences.iter().any(|found| test(object, found))
            })
        })
    }

    fn vary_in(&self, rerenders: &[Vec<ChartObject>]) -> bool {
        rerenders.iter().flatten().any(|again| {
            let first = self.rendered.get(again);
            first.is_none_or(|object| object.body != again.body)
        })
    }

    fn lose_something_steady_in(&self, renders: &[Vec<ChartObject>]) -> bool {
        let namespace = self.rendered.namespace;
        let renders = Vec::from_iter(renders.iter().map(|objects| Index::new(objects, namespace)));
        self.any(|object, found| {
            let bodies = renders.iter().map(|render| render.get(object));
            let earlier = bodies.map(|earlier| found.path.follow(&earlier?.body, Side::Before));
            steady::is_lost(&Vec::from_iter(earlier), found.after)
        })
    }
}
