//! Finds the settings that make a chart render one hotfix, and move nothing else.

use std::path::PathBuf;

use super::clues::Clues;
use super::guesses::{Guesser, Spelling};
use super::judge::{Goal, Judge, Render, Spill, Verdict};
use super::setting::Setting;
use super::trials::{self, Aim, Spellings, State};
use super::{Bench, gaps};
use crate::diff::Difference;
use crate::input;
use crate::tools::helm::engine::ChartObject;
use crate::tools::likeness;
use crate::value::{FieldPath, Value};

/// For one difference.
const MOST_RENDERS: usize = 16;
/// The same once a value is known that gives the field, since a better one is then unlikely.
const MOST_AFTER_A_SPILL: usize = 4;
/// How many fields one setting may move that others then hold still.
const MOST_CONTAINED: usize = 3;

/// Why a hotfix has no setting.
pub(super) enum Failure {
    NoSetting,
    /// These give the field, and move this too.
    Spills(Vec<Setting>, String),
}

impl Failure {
    pub(super) fn advice(self, bench: &Bench<'_>, object: Option<&ChartObject>) -> String {
        let (release, chart) = (bench.name, &bench.chart.name);
        match self {
            Self::NoSetting => {
                let cure = match object.and_then(|it| local_template(bench, it)) {
                    Some(file) => format!("Add one to {} and set it for {release}", input::name_of(&file)),
                    None => "Add one to a copy of the chart, or change the field with a Helm post-renderer".to_owned(),
                };
                format!("No value of the chart {chart} was found to give this. {cure}.")
            }
            Self::Spills(settings, what) => format!(
                "Setting {} in the values of {release} gives this, but changes {what} too. If that \
                 is right, set it by hand.",
                Setting::names(&settings)
            ),
        }
    }
}

/// Helm starts a template's path with the chart's name, which its folder need not have.
fn local_template(bench: &Bench<'_>, object: &ChartObject) -> Option<PathBuf> {
    let (_, inside) = object.template.split_once('/')?;
    let file = bench
        .chart
        .folder
        .as_ref()?
        .join(inside)
        .canonicalize()
        .ok()?;
    let here = std::env::current_dir().unwrap_or_default();
    Some(file.strip_prefix(here).unwrap_or(&file).to_owned())
}

/// The values with which the chart renders one more hotfix.
pub(super) fn reach(
    bench: &Bench<'_>,
    judge: &Judge<'_>,
    goal: &Goal<'_>,
    start: &State,
) -> Result<State, Failure> {
    let (hotfix, mut state) = (goal.hotfix, start.clone());
    let mut failure = None;
    for change in likeness::differences(&hotfix.declared.id.kind, hotfix.code, &hotfix.wanted) {
        let Some(object) = goal
            .object(&state.render)
            .filter(|_| goal.left_in(&state.render) > 0)
        else {
            break;
        };
        let (values, clues) = (
            &bench.over_defaults(&state.values),
            &Clues::new(bench.chart, object, &change.path),
        );
        let spelled = |spelling| {
            Guesser {
                values,
                clues,
                spelling,
            }
            .all(hotfix.code, &hotfix.wanted, &change)
        };
        let lists = Vec::from_iter(spellings(&change).map(spelled));
        let guesses = (0..lists[0].len()).map(|at| {
            let mut all = Spellings::from_iter(
                lists
                    .iter()
                    .filter_map(|it| Some(it.get(at)?.settings.clone())),
            );
            all.dedup();
            all
        });
        let mut field = Field {
            bench,
            judge,
            goal,
            before: &state.render,
            failure: None,
        };
        let next = trials::run(bench, &state, guesses, &mut field);
        failure = failure.or(field.failure);
        state = next.unwrap_or(state);
    }
    if goal.left_in(&state.render) == 0 {
        Ok(state)
    } else {
        Err(failure.unwrap_or(Failure::NoSetting))
    }
}

/// The search for one difference of a hotfix.
struct Field<'a> {
    bench: &'a Bench<'a>,
    judge: &'a Judge<'a>,
    goal: &'a Goal<'a>,
    before: &'a Render,
    /// The first near miss.
    failure: Option<Failure>,
}

impl Aim for Field<'_> {
    fn is_touched(&self, render: &Render) -> bool {
        self.goal.left_in(render) < self.goal.left_in(self.before)
    }

    fn take(&mut self, settings: &[Setting], trial: State) -> Option<State> {
        match self.judge.verdict(self.goal, self.before, &trial.render) {
            Verdict::Right => Some(trial),
            Verdict::Spills(spill) if self.failure.is_none() => {
                self.failure = Some(Failure::Spills(settings.to_vec(), spill.describe()));
                Containment {
                    field: self,
                    spill: &spill,
                    spilled: &trial.render,
                    left: MOST_CONTAINED,
                }
                .run(&trial)
            }
            Verdict::Spills(_) | Verdict::Missed => None,
        }
    }

    fn most_renders(&self) -> usize {
        if self.failure.is_some() {
            MOST_AFTER_A_SPILL
        } else {
            MOST_RENDERS
        }
    }
}

/// The search for a second setting that holds still what the first has moved, as a chart's own
/// node port that comes with a Service's type.
struct Containment<'a> {
    field: &'a Field<'a>,
    spill: &'a Spill,
    spilled: &'a Render,
    /// How many more such settings there may be.
    left: usize,
}

impl Containment<'_> {
    fn run(mut self, trial: &State) -> Option<State> {
        let (bench, object) = (self.field.bench, self.spill.object(self.spilled)?);
        let path = self
            .spill
            .gap
            .as_ref()
            .map_or_else(FieldPath::default, |it| it.path.clone());
        let (values, clues) = (
            &bench.over_defaults(&trial.values),
            &Clues::new(bench.chart, object, &path),
        );
        let guesser = Guesser {
            values,
            clues,
            spelling: Spelling::Plain,
        };
        let guesses = match self.field.judge.rightful(self.spill, self.field.before) {
            Some(rightful) => {
                let changes = likeness::differences(&object.id.kind, &object.body, rightful);
                let change = changes
                    .iter()
                    .find(|it| gaps::place_of(&it.path) == gaps::place_of(&path))?;
                guesser.all(&object.body, rightful, change)
            }
            None => guesser.against_the_object(),
        };
        // Nobody has vetted the text of that other field, so only switches and numbers are set.
        let is_plain =
            |it: &Setting| matches!(it.value, None | Some(Value::Bool(_) | Value::Int(_)));
        let guesses = guesses
            .into_iter()
            .map(|it| it.settings)
            .filter(|it| it.iter().all(is_plain));
        trials::run(bench, trial, guesses.map(|it| vec![it]), &mut self)
    }
}

impl Aim for Containment<'_> {
    fn is_touched(&self, render: &Render) -> bool {
        self.spill.differs(self.spilled, render)
    }

    fn take(&mut self, _: &[Setting], trial: State) -> Option<State> {
        let Field {
            judge,
            goal,
            before,
            ..
        } = self.field;
        if !self.field.is_touched(&trial.render) {
            return None;
        }
        match judge.verdict(goal, before, &trial.render) {
            Verdict::Right => Some(trial),
            Verdict::Spills(next) if self.left > 1 && self.spill.has_beside_it(&next) => {
                let rest = Containment {
                    spill: &next,
                    spilled: &trial.render,
                    left: self.left - 1,
                    ..*self
                };
                rest.run(&trial)
            }
            Verdict::Spills(_) | Verdict::Missed => None,
        }
    }

    fn most_renders(&self) -> usize {
        MOST_AFTER_A_SPILL
    }
}

/// The escaped one comes first, so that a chart which would execute the text does not get it bare.
fn spellings(change: &Difference<'_>) -> impl Iterator<Item = Spelling> {
    let new = change.after.unwrap_or(&Value::Null);
    let has_action = new.any(&mut |it| it.as_str().is_some_and(|it| it.contains("{{")));
    let needs_quotes = new.as_str().is_some_and(|text| {
        let read = input::yaml::documents(&format!("[{text}]")).unwrap_or_default();
        read.first()
            .is_none_or(|it| it.value.items_at(&[]) != std::slice::from_ref(new))
    });
    let all = [
        (Spelling::Template, has_action),
        (Spelling::Plain, true),
        (Spelling::Quoted, needs_quotes),
    ];
    all.into_iter()
        .filter(|(_, applies)| *applies)
        .map(|(it, _)| it)
}
