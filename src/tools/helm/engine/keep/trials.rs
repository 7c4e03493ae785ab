//! Renders guesses until one is taken. The likeliest are rendered alone, and the others in groups:
//! a group that leaves the field as it is rules out all its guesses in one render.

use std::ops::Range;
use std::rc::Rc;

use super::Bench;
use super::judge::Render;
use super::setting::Setting;
use crate::value::Value;

/// Where each group ends in the list of guesses.
const GROUPS: [usize; 5] = [1, 2, 6, 18, 64];

/// A release's values, and what they render to.
#[derive(Clone)]
pub(super) struct State {
    pub values: Value,
    pub render: Rc<Render>,
}

/// One guess, in each spelling that is worth a trial.
pub(super) type Spellings = Vec<Vec<Setting>>;

/// What the trials look for.
pub(super) trait Aim {
    /// Whether a render has changed the field in any way.
    fn is_touched(&self, render: &Render) -> bool;

    /// What to go on with, if settings that touch the field will do.
    fn take(&mut self, settings: &[Setting], trial: State) -> Option<State>;

    fn most_renders(&self) -> usize;
}

/// The state that the first guess which will do leads to.
pub(super) fn run(
    bench: &Bench<'_>,
    start: &State,
    guesses: impl Iterator<Item = Spellings>,
    aim: &mut impl Aim,
) -> Option<State> {
    let mut distinct = Vec::new();
    for guess in guesses.filter(|it| !it[0].is_empty()) {
        if distinct.len() < GROUPS[GROUPS.len() - 1] && !distinct.contains(&guess) {
            distinct.push(guess);
        }
    }
    let ends = GROUPS.map(|end| end.min(distinct.len()));
    let mut trials = Trials {
        bench,
        start,
        guesses: &distinct,
        aim,
        renders: 0,
    };
    let mut groups = [0].into_iter().chain(ends).zip(ends);
    groups.find_map(|(start, end)| trials.among(start..end))
}

struct Trials<'a> {
    bench: &'a Bench<'a>,
    start: &'a State,
    guesses: &'a [Spellings],
    aim: &'a mut dyn Aim,
    renders: usize,
}

impl Trials<'_> {
    fn among(&mut self, range: Range<usize>) -> Option<State> {
        let guesses = &self.guesses[range.clone()];
        if guesses.is_empty() || self.renders >= self.aim.most_renders() {
            return None;
        }
        if let [guess] = guesses {
            return self.alone(guess);
        }
        // Of two guesses for one value, the likelier has the last word.
        let settings = Vec::from_iter(guesses.iter().rev().flat_map(|it| it[0].clone()));
        if self
            .render(&settings)
            .is_some_and(|it| !self.aim.is_touched(&it.render))
        {
            return None;
        }
        let middle = range.start + range.len() / 2;
        self.among(range.start..middle)
            .or_else(|| self.among(middle..range.end))
    }

    fn alone(&mut self, guess: &Spellings) -> Option<State> {
        for settings in guess {
            let Some(trial) = self.render(settings) else {
                continue;
            };
            if !self.aim.is_touched(&trial.render) {
                break;
            }
            if let Some(next) = self.aim.take(settings, trial) {
                return Some(next);
            }
        }
        None
    }

    /// None if the chart refuses the values. What Helm says then is of no use, and may quote one.
    fn render(&mut self, settings: &[Setting]) -> Option<State> {
        self.renders += 1;
        let mut values = self.start.values.clone();
        (settings.iter()).for_each(|it| it.apply(&mut values, &self.bench.chart.defaults));
        let objects = (self.bench.render)(&values).ok()?;
        let render = Rc::new(Render::new(objects, self.bench.namespace));
        Some(State { values, render })
    }
}
