//! Renders the deployed chart with the deployed values. That shows whether what is random now was
//! random at the last deploy too, and what only today's Helm renders differently.

use std::sync::Arc;

use rayon::prelude::*;

use crate::diff::{Difference, diff};
use crate::kubernetes::body::decode_base64;
use crate::model::Problem;
use crate::tools::helm::engine::deployer::Past;
use crate::tools::helm::engine::object_rules::{is_about_nulls, is_of_checksum, steady};
use crate::tools::helm::engine::release::index::Index;
use crate::tools::helm::engine::release::objects::NextObjects;
use crate::tools::helm::engine::release::{ReleaseCheck, base};
use crate::tools::helm::engine::render::perturb::Lookups;
use crate::tools::helm::engine::render::{Chart, Request};
use crate::tools::helm::engine::{ChartObject, Record};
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
    next.may_have_other_templates = changes.relabel_a_chart()
        || !check.release.ignores_chart_edits() && !today.chart.has_the_templates_of(record);
    next.has_whole_past =
        check.context.is_offline && base::chart_like_the_deployed(check).is_some();
    let (past, renders) = match deployed_chart(check, record, today.chart) {
        Ok(None) if *today.values == record.config => {
            let copy = has_moved_nulls.then(|| without_crds(&next.objects));
            (Past::Rendered, Vec::from_iter(copy))
        }
        chart => chart
            .and_then(|chart| render(check, record, today, chart.as_deref(), &changes))
            .unwrap_or((Past::Unknown, Vec::new())),
    };
    next.has_nulls_moved_by_helm = has_moved_nulls
        && renders.first().is_some_and(|objects| {
            let deployed = Changes::new(check, today.namespace, objects);
            deployed.any(|_, found| is_about_nulls(found.before, found.after))
        });
    (next.past, next.as_deployed) = (past, renders);
}

/// Whether anything but the next deploy's inputs says that the record was post-rendered.
pub(super) fn was_post_rendered(check: &ReleaseCheck<'_>) -> bool {
    let stack = check.release.stack.as_ref();
    check.release.controller().is_some()
        || stack.is_some_and(|it| it.inputs.post_renderer().is_some())
}

/// Whether a render has another checksum on some pod template than the record has.
pub(super) fn moves_a_checksum(check: &ReleaseCheck<'_>, objects: &[ChartObject]) -> bool {
    Changes::new(check, check.target_namespace(), objects)
        .any(|_, found| is_of_checksum(&found.path, [found.before, found.after]))
}

/// Whether another tool's renders show that the chart is not the deployed one. They have only their
/// labels to say so, or a value that varies and that the deployed chart spells out.
pub(super) fn shows_another_chart(
    check: &ReleaseCheck<'_>,
    objects: &[ChartObject],
    rerenders: &[Vec<ChartObject>],
) -> bool {
    /// A shorter text may be a name that is picked from a list.
    const SHORTEST: usize = 8;
    let namespace = check.target_namespace();
    let changes = Changes::new(check, namespace, objects);
    let Some(record) = check.record().filter(|_| changes.vary_in(rerenders)) else {
        return false;
    };
    // Outside `templates/`, helmfile keeps a whole render of a chart that it has patched.
    let mut texts = vec![record.chart_defaults().expose().to_string()];
    let files = record.rendered_files().into_iter();
    let templates = files.filter(|(path, _)| path.starts_with("templates"));
    texts.extend(templates.filter_map(|(_, content)| String::from_utf8(content).ok()));
    let is_spelt_out = |value: &str| {
        let decoded = decode_base64(value).and_then(|bytes| String::from_utf8(bytes).ok());
        let mut forms = decoded.as_deref().into_iter().chain([value]);
        forms.any(|form| form.len() >= SHORTEST && texts.iter().any(|text| text.contains(form)))
    };
    let rerenders = Vec::from_iter(rerenders.iter().map(|again| Index::new(again, namespace)));
    changes.relabel_a_chart()
        || changes.any(|object, found| {
            let mut others = rerenders.iter().filter_map(|again| again.get(object));
            others.any(|other| found.path.follow(&other.body, Side::After) != found.after)
                && found
                    .before
                    .and_then(Value::as_str)
                    .is_some_and(is_spelt_out)
        })
}

/// None if it is today's. Helm records no subcharts, so they are the base's, or else today's.
fn deployed_chart(
    check: &ReleaseCheck<'_>,
    record: &Record,
    today: &Chart,
) -> Result<Option<Arc<Chart>>, Problem> {
    let ignores_edits = check.release.ignores_chart_edits() && !check.context.is_offline;
    let of_base = base::chart_like_the_deployed(check).filter(|_| !ignores_edits);
    let nearest = of_base.as_deref().unwrap_or(today);
    if ignores_edits || check.context.is_offline && of_base.is_some() || nearest.is_as_in(record) {
        return Ok(of_base.filter(|it| !it.files().eq(today.files())));
    }
    let recorded = check.renderer.recorded_chart(record, nearest)?;
    Ok(Some(Arc::new(recorded)))
}

fn without_crds(objects: &[ChartObject]) -> Vec<ChartObject> {
    let others = objects.iter().filter(|object| !object.is_from_crds());
    others.cloned().collect()
}

/// It takes two renders to tell what is steady. The base's may be one, and the record the other.
fn render(
    check: &ReleaseCheck<'_>,
    record: &Record,
    today: Request<'_>,
    chart: Option<&Chart>,
    changes: &Changes<'_>,
) -> Result<(Past, Vec<Vec<ChartObject>>), Problem> {
    let renderer = check.renderer;
    let request = Request {
        chart: chart.unwrap_or(today.chart),
        values: &record.config,
        replaces_defaults: false,
        integers: &[today.integers, &record.integers()].concat(),
        ..today
    };
    let traits = request.traits();
    // With no cluster, the record is a render that this run has made, with another clock.
    let is_record_a_render = !traits.reads_revision
        && (check.context.is_offline
            || !was_post_rendered(check) && renderer.takes_only_what_is_recorded(request));
    let plain = || renderer.render(request);
    let first =
        || base::render_of_the_deployed(check).map_or_else(plain, |it| Ok(without_crds(&it)));
    let second = || {
        if is_record_a_render {
            return Ok(without_crds(check.recorded_objects()));
        }
        let perturbed = renderer.render_perturbed(request, Lookups::Kept);
        perturbed.or_else(|_| plain())
    };
    let (first, second) = rayon::join(first, second);
    let mut renders = vec![first?, second?];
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

    /// By convention, a chart puts its name and version in one of these labels.
    fn relabel_a_chart(&self) -> bool {
        let labels = ["helm.sh/chart", "chart"];
        self.any(|_, found| {
            labels
                .iter()
                .any(|it| found.path.is(&["metadata", "labels", it]))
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
