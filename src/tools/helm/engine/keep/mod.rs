//! Keeps drift in what a chart renders: `search` finds the values that give the live fields, and
//! `writing` puts them into one of the `layers` that the release takes its values from.

mod clues;
mod commands;
mod gaps;
mod guesses;
mod judge;
mod layers;
mod pieces;
mod search;
mod setting;
mod sharing;
mod trials;
mod writing;

use std::rc::Rc;

use super::{Chart, ChartObject, values};
use crate::model::Problem;
use crate::secrets::Secrets;
use crate::source::SourceContext;
use crate::tools::{Hotfix, Proposal};
use crate::value::{FieldPath, Value};
use judge::{Goal, Judge, Render};
use search::Failure;
use setting::Setting;
use trials::State;
use writing::Writing;

pub(crate) use layers::{Form, Home, Layer, Layers, Template};
pub(crate) use setting::as_template;

type Renders<'a> = &'a dyn Fn(&Value) -> Result<Vec<ChartObject>, Problem>;

/// One release, ready to be rendered with other values.
pub(crate) struct Bench<'a> {
    pub name: &'a str,
    /// Where its objects go, unless they say otherwise.
    pub namespace: &'a str,
    pub chart: &'a Chart,
    /// As the code has them, without the chart's defaults.
    pub values: &'a Value,
    pub render: Renders<'a>,
    /// Renders of those values that differ only by chance and the clock. It is asked a second time, with
    /// `true`, if those do not explain a difference: output with few possibilities may have agreed.
    pub rerender: &'a dyn Fn(bool) -> Vec<Vec<ChartObject>>,
    /// Where the values come from. The last has the last word.
    pub layers: Vec<Layer>,
    /// The values that come from the command line or the environment.
    pub per_run: &'a [FieldPath],
}

impl Bench<'_> {
    fn over_defaults(&self, values: &Value) -> Value {
        let mut all = self.chart.defaults.clone();
        values::merge(&mut all, values);
        all
    }
}

/// What all the releases of one `keep` share.
pub(crate) struct Keeping<'a> {
    pub context: &'a SourceContext<'a>,
    pub secrets: &'a Secrets,
}

impl<'a> Keeping<'a> {
    pub(crate) fn new(context: &'a SourceContext<'a>, secrets: &'a Secrets) -> Self {
        Self { context, secrets }
    }

    /// Answers for the hotfixes of one release. Each builds on those before it, so all that can be
    /// kept make one proposal.
    pub(crate) fn propose(
        &self,
        bench: &Bench<'_>,
        hotfixes: &[&'a Hotfix<'a>],
    ) -> Vec<Proposal<'a>> {
        let first = match (bench.render)(bench.values) {
            Ok(objects) => Rc::new(Render::new(objects, bench.namespace)),
            Err(problem) => return unrendered(hotfixes, &problem),
        };
        let goals = Vec::from_iter(hotfixes.iter().map(|it| Goal::new(it, bench.namespace)));
        let (judge, writing) = (
            Judge::new(bench, &goals, &first),
            Writing::new(bench, self, hotfixes[0]),
        );
        let mut state = State {
            values: bench.values.clone(),
            render: first.clone(),
        };
        let mut declined = Vec::new();
        for goal in &goals {
            let reached = if goal.is_open_in(&first) {
                search::reach(bench, &judge, goal, &state)
            } else {
                Err(Failure::NoSetting)
            };
            let written = reached
                .map_err(|it| it.advice(bench, goal.object(&first)))
                .and_then(|next| {
                    writing
                        .plans(&next.values)
                        .map(|_| next.clone())
                        .map_err(|reason| {
                            let names =
                                Setting::names(&Setting::between(&state.values, &next.values));
                            format!(
                                "It takes {names} in the values of {}, but {reason}.",
                                bench.name
                            )
                        })
                });
            match written {
                Ok(next) => state = next,
                Err(advice) => declined.push((goal, advice)),
            }
        }
        // One value may settle a hotfix that it was not meant for.
        let is_kept = |goal: &Goal<'_>| goal.is_open_in(&first) && goal.left_in(&state.render) == 0;
        declined.retain(|(goal, _)| !is_kept(goal));
        let mut all = Vec::from_iter(
            declined
                .into_iter()
                .map(|(goal, advice)| Proposal::declined(goal.hotfix, advice)),
        );
        let kept = Vec::from_iter(
            goals
                .iter()
                .filter(|it| is_kept(it))
                .map(|it| it.hotfix.number),
        );
        if !kept.is_empty() {
            all.push(writing.proposal(kept, &state.values, &judge.moves(&state.render)));
        }
        all
    }
}

/// The answer for a release whose chart cannot be tried.
pub(crate) fn unrendered<'a>(hotfixes: &[&Hotfix<'_>], problem: &Problem) -> Vec<Proposal<'a>> {
    let advice = format!(
        "No value could be tried, since {}. {}",
        problem.cause, problem.cure
    );
    hotfixes
        .iter()
        .map(|it| Proposal::declined(it, &advice))
        .collect()
}

/// Sorts hotfixes by the release that renders them, which `release_of` gives if there is one.
pub(crate) fn by_release<'a, T>(
    hotfixes: &'a [Hotfix<'a>],
    release_of: impl Fn(&'a Hotfix<'a>) -> Option<&'a T>,
) -> Vec<(&'a T, Vec<&'a Hotfix<'a>>)> {
    let mut groups: Vec<(&T, Vec<_>)> = Vec::new();
    for hotfix in hotfixes {
        let Some(release) = release_of(hotfix) else {
            continue;
        };
        match groups.iter_mut().find(|(it, _)| std::ptr::eq(*it, release)) {
            Some((_, group)) => group.push(hotfix),
            None => groups.push((release, vec![hotfix])),
        }
    }
    groups
}

#[cfg(fuzzing)]
pub(crate) fn exercise_pieces(old: &str, new: &str) {
    let ways = ["image", "value"].map(|field| pieces::ways(field, old, new));
    for piece in ways.iter().flatten().flatten() {
        let _ = (piece.in_place_of(old), piece.endings().count());
    }
}
