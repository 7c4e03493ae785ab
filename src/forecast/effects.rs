//! What a forecast says, and the one place where that is put on findings.

use super::Sifted;
use super::excuse::Excuse;
use super::places::overlap;
use crate::diff::Difference;
use crate::model::{Comparison, Effects, Fate, Problem, Verdict};
use crate::sift::{Judged, Judgement};
use crate::value::{FieldPath, Side, Value};

#[derive(Default)]
pub(crate) struct Forecast<'a> {
    /// These two are in the order of the findings.
    pub(super) drift: Vec<Effects>,
    pub(super) changes: Vec<Effects>,
    /// What the deploy does, or fails to do, to a write that is no drift.
    pub(super) surprises: Vec<(Difference<'a>, Effects)>,
    pub failures: Vec<Failure>,
    /// Why the deploy may overwrite or fail on more than these say.
    pub lacked: Vec<Problem>,
}

/// A failure that is known by its place. It goes on the findings there, or makes one.
pub(crate) struct Failure {
    /// A place in the result; empty for the whole object.
    pub path: FieldPath,
    pub reason: String,
    /// Another program's own words.
    pub quote: Option<String>,
}

impl Failure {
    pub(crate) fn at(path: FieldPath, reason: impl Into<String>) -> Self {
        Self {
            path,
            reason: reason.into(),
            quote: None,
        }
    }
}

pub(super) const NO_EFFECT: Effects = Effects {
    fate: None,
    restarts: false,
    note: None,
};

pub(super) fn failing(reason: String) -> Effects {
    Effects {
        fate: Some(Fate::FailsDeploy),
        restarts: false,
        note: Some(reason),
    }
}

/// For a finding that belongs to no object's forecast, such as one about a release.
pub(crate) fn fail(one: &mut Judged<'_>, reason: String) {
    set(one, failing(reason));
}

/// What fails a deploy is no longer excused.
fn set(one: &mut Judged<'_>, effects: Effects) {
    if effects.fate == Some(Fate::FailsDeploy) && one.judgement.verdict() == Verdict::Spurious {
        one.judgement = Judgement::REAL;
    }
    (one.fate, one.restarts, one.note_on_deploy) = (effects.fate, effects.restarts, effects.note);
}

impl<'a> Forecast<'a> {
    pub(super) fn of_all_drift(sifted: &Sifted<'_>, fate: Fate) -> Self {
        let effects = |one: &Judged<'_>| Effects {
            fate: (Excuse::of(one) == Excuse::None).then_some(fate),
            ..NO_EFFECT
        };
        Self {
            drift: sifted.drift.iter().map(effects).collect(),
            ..Self::default()
        }
    }

    pub(super) fn effects(&self) -> impl Iterator<Item = &Effects> {
        let surprises = self.surprises.iter().map(|(_, effects)| effects);
        self.drift.iter().chain(&self.changes).chain(surprises)
    }

    pub(crate) fn fails(&self) -> bool {
        !self.failures.is_empty() || self.effects().any(|it| it.fate == Some(Fate::FailsDeploy))
    }

    /// Puts each effect on its finding, and returns what was lacking. A finding that is made here
    /// shows the `live` and the `desired` value.
    pub(crate) fn settle(
        self,
        sifted: &mut Sifted<'a>,
        live: Option<&'a Value>,
        desired: Option<&'a Value>,
    ) -> Vec<Problem> {
        let drift = sifted.drift.iter_mut().zip(self.drift);
        for (one, effects) in drift.chain(sifted.changes.iter_mut().zip(self.changes)) {
            set(one, effects);
        }
        for (difference, effects) in self.surprises {
            let holds_it = |change: &Judged<'_>| {
                is_open(change) && change.difference.path.contains(&difference.path)
            };
            let found = sifted.changes.iter().position(holds_it);
            set(change_at(sifted, found, difference), effects);
        }
        for failure in self.failures {
            place(&failure, sifted, [live, desired]);
        }
        self.lacked
    }
}

fn is_open(one: &Judged<'_>) -> bool {
    one.judgement.verdict().is_open()
}

/// The change that was found, or else a new one.
fn change_at<'s, 'a>(
    sifted: &'s mut Sifted<'a>,
    found: Option<usize>,
    difference: Difference<'a>,
) -> &'s mut Judged<'a> {
    let changes = &mut sifted.changes;
    let position = found.unwrap_or_else(|| {
        changes.push(Judged::new(difference, Judgement::REAL));
        changes.len() - 1
    });
    &mut changes[position]
}

fn place<'a>(failure: &Failure, sifted: &mut Sifted<'a>, bodies: [Option<&'a Value>; 2]) {
    let path = &failure.path;
    let mark = |one: &mut Judged<'_>| {
        if one.fate != Some(Fate::FailsDeploy) {
            fail(one, failure.reason.clone());
            one.quote.clone_from(&failure.quote);
            one.failing_field = one.difference.path.contains(path).then(|| path.clone());
        }
    };
    for (findings, comparison) in [
        (&mut sifted.changes, Comparison::Change),
        (&mut sifted.drift, Comparison::Drift),
    ] {
        let is_there =
            |one: &&mut Judged<'_>| is_open(one) && overlap(&one.difference.path, comparison, path);
        if let Some(one) = findings.iter_mut().find(is_there) {
            return mark(one);
        }
    }
    // A patch can lose an item because of what the code does to its neighbour.
    let list = path.up_to_last_item();
    let is_near = |one: &Judged<'_>| {
        let changed = &one.difference.path;
        list.contains(changed) && changed.len() <= list.len() + 1 && is_open(one)
            || !changed.is_empty() && overlap(changed, Comparison::Change, path)
    };
    let found = sifted.changes.iter().position(is_near);
    let [held, wanted] = bodies.map(|body| path.follow(body?, Side::After));
    let difference = match held.or(wanted) {
        Some(_) => Difference::new(path.clone(), held, wanted),
        None => Difference::new(path.clone(), Some(&Value::Null), Some(&Value::Null)),
    };
    mark(change_at(sifted, found, difference));
}
