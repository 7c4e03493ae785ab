//! Renders a release as the deploy would, and again only where a difference needs explaining.

use rayon::prelude::*;

use super::{key_order, past};
use crate::diff::diff;
use crate::model::Problem;
use crate::tools::helm::engine::deployer::{ControlPurpose, Past};
use crate::tools::helm::engine::release::index::Index;
use crate::tools::helm::engine::release::objects::NextObjects;
use crate::tools::helm::engine::release::{ReleaseCheck, base};
use crate::tools::helm::engine::render::perturb::Lookups;
use crate::tools::helm::engine::render::{Chance, Chart, KeyOrder, Request, Target};
use crate::tools::helm::engine::{ChartIntent, ChartObject, Record, ReleaseInputs, values};
use crate::value::{FieldPath, Side, Value};

/// Output with few possibilities, such as `randInt 0 2`, can agree in two renders by chance.
const AGAINST_SMALL_CHANCES: usize = 4;

/// One render, with nothing to explain its differences.
#[derive(Clone)]
pub(in super::super) struct Render {
    pub objects: Vec<ChartObject>,
    /// Whether it is known to have nothing volatile in it, and its keys in ascending order.
    pub is_pinned: bool,
}

pub(super) fn objects(
    check: &ReleaseCheck<'_>,
    intent: &ChartIntent,
    chart: &Chart,
    inputs: &ReleaseInputs,
) -> Result<NextObjects, Problem> {
    with_request(check, intent, chart, inputs, |request| {
        explained(check, inputs, request)
    })
}

pub(in super::super) fn once(
    check: &ReleaseCheck<'_>,
    intent: &ChartIntent,
    chart: &Chart,
    inputs: &ReleaseInputs,
) -> Result<Render, Problem> {
    with_request(check, intent, chart, inputs, |request| {
        let request = Request {
            with_crds: !inputs.skips_crds(),
            ..request
        };
        let (renders, is_record) = (Renderings { check, request }, check.context.is_offline);
        let pinned = renders.pinned(|| is_record || request.lists_keys());
        let is_pinned = pinned.is_some();
        let objects = match pinned {
            Some(objects) => objects,
            // In place of a record it must be of another time, or a timestamp would not move.
            None if is_record && request.traits().may_be_volatile => renders.again()?,
            None => check.renderer.render(request)?,
        };
        let is_pinned = is_pinned || renders.is_always_alike();
        Ok(Render { objects, is_pinned })
    })
}

/// A render to hold against others of the same chart, so it leaves out `crds/`.
pub(in super::super) fn trial(
    check: &ReleaseCheck<'_>,
    intent: &ChartIntent,
    chart: &Chart,
    inputs: &ReleaseInputs,
) -> Result<Vec<ChartObject>, Problem> {
    with_request(check, intent, chart, inputs, |request| {
        let pinned = Renderings { check, request }.pinned(|| false);
        pinned.map_or_else(|| check.renderer.render(request), Ok)
    })
}

/// Renders that differ from a trial only in what is volatile; none if nothing can be.
pub(in super::super) fn retrials(
    check: &ReleaseCheck<'_>,
    intent: &ChartIntent,
    chart: &Chart,
    inputs: &ReleaseInputs,
    against_small_chances: bool,
) -> Vec<Vec<ChartObject>> {
    with_request(check, intent, chart, inputs, |request| {
        let count = match request.chance() {
            Chance::Never => 0,
            _ if !against_small_chances => 1,
            _ => AGAINST_SMALL_CHANCES * usize::from(request.traits().has_small_chances),
        };
        let again = |_| Renderings { check, request }.again().ok();
        (0..count).into_par_iter().filter_map(again).collect()
    })
}

fn with_request<T>(
    check: &ReleaseCheck<'_>,
    intent: &ChartIntent,
    chart: &Chart,
    inputs: &ReleaseInputs,
    render: impl FnOnce(Request<'_>) -> T,
) -> T {
    // Under `reuseValues` Helm keeps the deployed chart's defaults, and ignores the new chart's.
    let reused = check.record().filter(|_| inputs.reuses_values());
    let mut values = reused.map_or_else(Value::empty_map, Record::chart_defaults);
    if reused.is_some_and(|record| record.helm_major() > 3) {
        values::drop_nulls(&mut values);
    }
    values::merge(&mut values, &inputs.values);
    if let Some(record) = reused.filter(|record| record.helm_major() == 3) {
        values::drop_restated_nulls(&mut values, &intent.inputs.values, &record.config);
    }
    let integers = integers(intent, inputs, check.record());
    let finish = |objects| match intent.planner.controller() {
        Some(it) => it.post_render(objects, check.recorded_objects(), check.context),
        None => Ok(objects),
    };
    let request = Request {
        finish: Some(&finish),
        chart,
        namespace: check.target_namespace(),
        release: &check.release.name,
        values: &values,
        replaces_defaults: reused.is_some(),
        integers: &integers,
        post_renderer: inputs.post_renderer(),
        post_renderer_arguments: inputs.post_renderer_arguments(),
        folder: &intent.folder,
        // Some charts refuse an upgrade whose lookups find nothing.
        is_upgrade: (check.stored().is_some() || check.release.stack.is_some())
            && !check.context.is_offline,
        revision: check
            .stored()
            .map_or(1, |stored| stored.history.last().revision.saturating_add(1)),
        helm_major: check.record().map(Record::helm_major),
        with_crds: false,
        skips_schema: inputs.skips_schema(),
        target: check.handle.cluster.api().map(|api| Target {
            access: &check.handle.access,
            api,
            read_only: check.context.read_only,
        }),
    };
    check.secrets.add_named(&chart.defaults);
    render(request)
}

fn explained(
    check: &ReleaseCheck<'_>,
    inputs: &ReleaseInputs,
    request: Request<'_>,
) -> Result<NextObjects, Problem> {
    let (renders, chart) = (Renderings { check, request }, request.chart);
    let deploy = Renderings {
        check,
        request: Request {
            with_crds: !inputs.skips_crds(),
            ..request
        },
    };
    let steady = check.record().and_then(|record| {
        // An untouched release of a random chart takes two renders side by side, and no third.
        let is_edited = || *request.values != record.config || !chart.is_as_in(record);
        (deploy.repeated(record)).or_else(|| deploy.pinned(is_edited).map(Ok))
    });
    let is_steady = steady.is_some() || renders.is_always_alike();

    // A chart that is random nearly always needs the second render, so the two run side by side.
    let expects_more = check.record().is_some() && !is_steady && request.traits().may_be_volatile;
    let (objects, again) = rayon::join(
        || steady.unwrap_or_else(|| check.renderer.render(deploy.request)),
        || expects_more.then(|| renders.again()),
    );
    let mut next = NextObjects {
        objects: objects?,
        has_hooks: !inputs.skips_hooks(),
        has_crds: true,
        may_have_other_subcharts: check
            .record()
            .is_some_and(|record| chart.may_have_other_subcharts_than(record)),
        past: Past::Rendered,
        ..NextObjects::default()
    };
    if let Some(record) = check.record().filter(|_| renders.has_unexplained(&next)) {
        let again = if is_steady {
            renders.in_another_order(&next.objects)
        } else {
            again.or_else(|| Some(renders.again()))
        };
        next.rerenders.extend(again.transpose()?);
        renders.explain(record, is_steady, &mut next)?;
        past::explain(check, record, request, &mut next);
    }
    Ok(next)
}

/// The places of the values that `--set` gives. One that only stands in for what the deploy will
/// give, such as an ignored build number, is given as it was last time.
fn integers(
    intent: &ChartIntent,
    inputs: &ReleaseInputs,
    record: Option<&Record>,
) -> Vec<FieldPath> {
    let stated = intent.inputs.with_reused_values(record).values;
    let stands_in = |place: &FieldPath| {
        place.follow(&stated, Side::After) != place.follow(&inputs.values, Side::After)
    };
    let deployed = record.into_iter().flat_map(Record::integers);
    let integers = intent.integers.iter().cloned();
    integers.chain(deployed.filter(stands_in)).collect()
}

struct Renderings<'a> {
    check: &'a ReleaseCheck<'a>,
    request: Request<'a>,
}

impl Renderings<'_> {
    fn is_always_alike(&self) -> bool {
        self.request.chance() == Chance::Never && !self.request.lists_keys()
    }

    /// The objects, if they are sure to be the recorded ones. The record does not say what
    /// post-rendered them, so nothing else may suggest that anything did.
    fn repeated(&self, record: &Record) -> Option<Result<Vec<ChartObject>, Problem>> {
        let (check, request) = (self.check, self.request);
        if past::was_post_rendered(check) || check.release.base.is_some() && !base::is_same(check) {
            return None;
        }
        let recorded = check.recorded_objects();
        let is_recorded = |objects: &[ChartObject]| self.are_alike(objects, recorded);
        (check.renderer).repeat(request, (record, recorded), is_recorded)
    }

    /// A render that leaves nothing to chance, where that saves others. For a chart that may call
    /// something random it is a bet, which costs a render if it is lost.
    fn pinned(&self, takes_the_bet: impl FnOnce() -> bool) -> Option<Vec<ChartObject>> {
        let is_worthwhile = match self.request.chance() {
            Chance::Never => self.request.lists_keys(),
            Chance::Perhaps => takes_the_bet(),
            Chance::Presumed => false,
        };
        is_worthwhile.then_some(())?;
        (self.check.renderer).render_pinned(self.request, KeyOrder::Ascending)
    }

    /// A second render, if the order of keys makes it differ from a pinned one. It is not needed
    /// where the base gives the record in the same order, since each difference is then an edit.
    fn in_another_order(
        &self,
        pinned: &[ChartObject],
    ) -> Option<Result<Vec<ChartObject>, Problem>> {
        let check = self.check;
        let is_recorded =
            |objects: &[ChartObject]| self.are_alike(objects, check.recorded_objects());
        if !self.request.lists_keys() || base::pinned_render(check).is_some_and(is_recorded) {
            return None;
        }
        match (check.renderer).render_pinned(self.request, KeyOrder::Descending) {
            Some(objects) => {
                let index = |objects| Index::new(objects, self.request.namespace);
                let recorded = index(check.recorded_objects());
                let objects = key_order::as_evidence(objects, &index(pinned), &recorded);
                (!self.are_alike(&objects, pinned)).then_some(Ok(objects))
            }
            None => Some(self.again()),
        }
    }

    fn are_alike(&self, one: &[ChartObject], other: &[ChartObject]) -> bool {
        let index = |objects| Index::new(objects, self.request.namespace);
        index(one).is_like(&index(other), |object| !object.is_from_crds())
    }

    /// A chart that cannot be rewritten still shows what is random in it.
    fn again(&self) -> Result<Vec<ChartObject>, Problem> {
        let renderer = self.check.renderer;
        renderer
            .render_perturbed(self.request, Lookups::Kept)
            .or_else(|_| renderer.render(self.request))
    }

    /// Adds the renders that could show some more of the differences to be no change.
    fn explain(
        &self,
        record: &Record,
        is_steady: bool,
        next: &mut NextObjects,
    ) -> Result<(), Problem> {
        let (renderer, traits) = (self.check.renderer, self.request.traits());
        let is_unexplained = self.has_unexplained(next);
        let may_vary = is_unexplained && !is_steady;
        let more = if may_vary && traits.has_small_chances {
            AGAINST_SMALL_CHANCES
        } else {
            0
        };
        let wants_first_install = is_unexplained
            && traits.looks_up
            && self.request.target.is_some()
            && self.request.chance() != Chance::Never
            && past::moves_a_checksum(self.check, &next.objects);
        // Some charts refuse an upgrade whose lookup finds nothing.
        let as_install = Request {
            is_upgrade: false,
            ..self.request
        };
        let render_more = || {
            let renders = (0..more)
                .into_par_iter()
                .map(|_| renderer.render(self.request));
            renders.collect::<Result<Vec<_>, _>>()
        };
        let render_first_install = || {
            let render = || renderer.render_perturbed(as_install, Lookups::Emptied);
            let (first, second) = wants_first_install.then(|| rayon::join(render, render))?;
            Some([first.ok()?, second.ok()?])
        };
        let ((more, first_install), control) = rayon::join(
            || rayon::join(render_more, render_first_install),
            || self.control(record, next, wants_first_install),
        );
        next.rerenders.extend(more?);
        // A chart may treat one revision unlike all the others, and that is usually the first.
        if may_vary && traits.reads_revision {
            let as_deployed = Request {
                revision: record.revision,
                ..self.request
            };
            next.rerenders.extend(renderer.render(as_deployed).ok());
        }
        (next.without_lookups, next.control) = (first_install, control);
        next.may_differ_by_helm = renderer.has_another_helm(self.request)
            && self
                .request
                .chart
                .defaults
                .any(&mut |value| matches!(value, Value::Null));
        Ok(())
    }

    /// Whether the deploy's render differs from the record at a place where the others agree
    /// with it.
    fn has_unexplained(&self, next: &NextObjects) -> bool {
        let index = |objects| Index::new(objects, self.request.namespace);
        let (old, new) = (index(self.check.recorded_objects()), index(&next.objects));
        let others: Vec<Index<'_>> = next
            .rerenders
            .iter()
            .map(|objects| index(objects))
            .collect();
        let is_deployed = |object: &&ChartObject| object.is_managed() || object.runs_on("upgrade");
        let is_unexplained = |object: &ChartObject| {
            let Some(recorded) = old.get(object) else {
                return true;
            };
            recorded.body != object.body
                && diff(&recorded.body, &object.body, &|_| Vec::new())
                    .iter()
                    .any(|found| {
                        // A longer text may hold an edit beside a random part. Only the rules can tell.
                        let is_one_word = found
                            .after
                            .and_then(Value::as_str)
                            .is_some_and(|text| !text.contains(char::is_whitespace));
                        let varies = |other: &Index<'_>| {
                            other.get(object).is_some_and(|again| {
                                found.path.follow(&again.body, Side::After) != found.after
                            })
                        };
                        !(is_one_word && others.iter().any(varies))
                    })
        };
        new.objects.iter().filter(is_deployed).any(is_unexplained)
            || old
                .objects
                .iter()
                .filter(is_deployed)
                .any(|object| new.get(object).is_none())
    }

    /// Today's chart with the deployed values, which shows what the chart alone changes.
    fn control(
        &self,
        record: &Record,
        next: &NextObjects,
        has_lookups: bool,
    ) -> Option<(ControlPurpose, Vec<ChartObject>)> {
        let (check, request) = (self.check, self.request);
        let purpose = if check.release.ignores_chart_edits() {
            ControlPurpose::IgnoreChartEdits
        } else if check.renderer.is_blind(request) && !check.context.is_offline {
            ControlPurpose::DoubtOfflineRender
        } else if has_lookups {
            ControlPurpose::TellVolatility
        } else {
            return None;
        };
        // A new version is no silent edit, and may take other values.
        if request.chart.version != record.version() {
            return None;
        }
        let objects = if *request.values == record.config {
            next.objects
                .iter()
                .filter(|object| !object.is_from_crds())
                .cloned()
                .collect()
        } else {
            check
                .renderer
                .render(Request {
                    values: &record.config,
                    replaces_defaults: false,
                    integers: &[request.integers, &record.integers()].concat(),
                    ..request
                })
                .ok()?
        };
        Some((purpose, objects))
    }
}
