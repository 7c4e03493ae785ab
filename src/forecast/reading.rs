//! Reads what becomes of each finding from the object that a write leaves.

use std::cell::OnceCell;

use super::alteration::Alterations;
use super::effects::{Failure, Forecast, NO_EFFECT, failing};
use super::excuse::Excuse;
use super::places::{Places, overlap};
use super::write::{self, Write};
use super::{Sifted, refusal, restart};
use crate::diff::Difference;
use crate::kubernetes::apply::{self, Cause, Refusal};
use crate::kubernetes::immutable;
use crate::model::{Comparison, Effects, Fate, Problem, Verdict, WriteStrategy};
use crate::sift::{Bodies, Judged, PATCHED, Pair};
use crate::value::{FieldPath, Side, Step, Value};

struct Reading<'a, 'w> {
    pair: Pair<'a>,
    write: &'w Write<'w>,
    alterations: Alterations<'w>,
    /// The write's refusals, with their positions in its list.
    refusals: Places<(usize, &'w Refusal)>,
    /// For each of those, the path of a finding that reports it.
    reported_at: Vec<Option<FieldPath>>,
    /// What the write would leave if there were no live object.
    created: OnceCell<Value>,
    forecast: Forecast<'a>,
}

pub(super) fn read<'a>(
    pair: Pair<'a>,
    write: &Write<'_>,
    sifted: &Sifted<'a>,
    idle_patches: &[Value],
) -> Forecast<'a> {
    let id = &pair.declared.id;
    // With the same defaults on both sides, one that this server lacks is no difference.
    let live = apply::stored(id, pair.live.body.clone(), write::schema(pair).as_deref());
    let bodies = Bodies {
        id,
        recorded: &live,
        other: &write.result,
    };
    let mut reading = Reading {
        pair,
        write,
        alterations: Alterations::between(bodies, pair.evidence),
        refusals: Places::new(write.refusals.iter().enumerate(), |(_, it)| &it.path),
        reported_at: vec![None; write.refusals.len()],
        created: OnceCell::new(),
        forecast: Forecast::default(),
    };
    let dropped = reading.dropped_assignment();
    for one in &sifted.drift {
        let effects = match Excuse::of(one) {
            Excuse::None => reading.drift(&one.difference, &sifted.changes),
            // All else that the cluster assigned goes too, and the cure is the same.
            Excuse::WrittenOnce if dropped.is_none() => reading.excused(one, idle_patches),
            _ => NO_EFFECT,
        };
        reading.forecast.drift.push(effects);
    }
    for one in &sifted.changes {
        let effects = reading.change(one);
        reading.forecast.changes.push(effects);
    }
    reading.note_regrouping();
    let unreported = (write.refusals.iter().zip(&reading.reported_at))
        .filter(|(it, at)| at.is_none() && !matches!(it.cause, Cause::PossibleConflict(_)))
        .map(|(it, _)| Failure::at(it.path.clone(), refusal::of_write(pair, it)));
    let mut forecast = reading.forecast;
    forecast.failures.extend(dropped);
    forecast.failures.extend(unreported);
    if write.refusals.is_empty() {
        forecast.failures.extend(refusal::unmet(pair, write));
    }
    forecast
}

impl<'a> Reading<'a, '_> {
    fn is_whole(&self) -> bool {
        self.write.old.is_none() || matches!(self.write.strategy, WriteStrategy::Whole)
    }

    fn drift(&mut self, drift: &Difference<'_>, changes: &[Judged<'_>]) -> Effects {
        let (pair, is_update) = (self.pair, self.write.old.is_some());
        let objection = pair.deployer.objection(pair.declared, drift);
        if let Some(reason) = objection.filter(|_| is_update) {
            return failing(reason.to_owned());
        }
        let mut undoing = self.alterations.undoing(drift, self.is_whole());
        undoing.retain(|_| !is_removed_from_the_code_too(drift, changes));
        if undoing.is_empty() && !drift.path.is_empty() {
            return with_fate(Fate::Stays);
        }
        let (restarts, frozen) = (self.restarts(&undoing), self.frozen(drift, &undoing));
        let conflict = self.conflict(&drift.path, Comparison::Drift);
        match self.known(frozen).or(conflict) {
            Some(reason) => failing(reason),
            None => Effects {
                restarts,
                ..with_fate(Fate::Overwritten)
            },
        }
    }

    /// What befalls a write that is no drift is a change, since the deploy makes it.
    fn excused(&mut self, one: &Judged<'a>, idle_patches: &[Value]) -> Effects {
        let (drift, path) = (&one.difference, &one.difference.path);
        let undoing = self.alterations.undoing(drift, self.is_whole());
        if undoing.is_empty() {
            return NO_EFFECT;
        }
        let restarts = self.restarts(&undoing);
        let frozen = match self.frozen(drift, &undoing) {
            Ok(Some(_)) if self.pair.evidence.has_mutator().unwrap_or(false) => Err(Problem::new(
                "the deploy undoes a field that cannot change, unless admission puts it back",
                "Put the live value in the code.",
            )),
            answer => answer,
        };
        let is_in_idle_patch = || {
            one.judgement.rule.is_some_and(|rule| rule.id == PATCHED)
                && (idle_patches.iter()).any(|patch| path.follow(patch, Side::After).is_some())
        };
        let conflict = self.conflict(path, Comparison::Drift);
        let effects = match conflict.or_else(|| self.known(frozen)) {
            Some(reason) => failing(reason),
            None if is_in_idle_patch() => Effects {
                fate: None,
                restarts,
                note: Some(refusal::UNDONE_PATCH.to_owned()),
            },
            None => {
                return Effects {
                    restarts,
                    ..NO_EFFECT
                };
            }
        };
        let desired = self.pair.declared.desired();
        let wanted = desired.and_then(|desired| path.follow(desired, Side::Before));
        let change = Difference::new(path.clone(), drift.after, wanted);
        self.forecast.surprises.push((change, effects));
        NO_EFFECT
    }

    fn change(&mut self, one: &Judged<'_>) -> Effects {
        let (pair, change) = (self.pair, &one.difference);
        if self.write.old.is_none() {
            return Effects {
                restarts: one.judgement.verdict() != Verdict::Spurious
                    && pair.live.id.kind.rolls_pods(&self.write.result),
                ..NO_EFFECT
            };
        }
        let making = self.alterations.making(change);
        if making.is_empty() {
            return match self.kept_account(change) {
                Some(reason) => failing(reason),
                None => Effects {
                    note: self
                        .outlasts(change)
                        .then(|| refusal::OF_REMOVAL.to_owned()),
                    ..NO_EFFECT
                },
            };
        }
        let (restarts, frozen) = (self.restarts(&making), self.frozen(change, &making));
        let conflict = self.conflict(&change.path, Comparison::Change);
        match self.known(frozen).or(conflict) {
            Some(reason) => failing(reason),
            None => Effects {
                restarts,
                ..NO_EFFECT
            },
        }
    }

    /// Whether what the code drops stays in the cluster, and not as a default.
    fn outlasts(&self, change: &Difference<'_>) -> bool {
        let (pair, path) = (self.pair, &change.path);
        let created = || {
            let sent = self.write.sent.clone().into_owned();
            apply::stored(&pair.declared.id, sent, write::schema(pair).as_deref())
        };
        let has_it = |body: &Value| {
            path.follow(body, Side::After)
                .is_some_and(|it| !it.is_zero())
        };
        change.after.is_none()
            && path.up_to_item(|item| item.key.is_empty()).len() == path.len()
            && has_it(&self.write.result)
            && !has_it(self.created.get_or_init(created))
    }

    /// A pod's spec has two fields for its service account, and each is the other's default.
    fn kept_account(&self, change: &Difference<'_>) -> Option<String> {
        const REASON: &str = "The deploy succeeds, but the pods keep this service account: the \
                              server restores it from the field's old name, `serviceAccount`. \
                              Declare `serviceAccountName: default`.";
        let name_in = |body| change.path.follow(body, Side::After)?.str_at(&[]);
        let is_kept = self.pair.live.id.kind.is_built_in()
            && change
                .path
                .ends_with(&["template", "spec", "serviceAccountName"])
            && name_in(&self.write.sent).is_none()
            && name_in(&self.write.result).is_some_and(|name| name != "default")
            && name_in(&self.write.result) == change.before.and_then(Value::as_str);
        is_kept.then(|| REASON.to_owned())
    }

    fn restarts(&self, alterations: &[&Difference<'_>]) -> bool {
        (alterations.iter()).any(|it| restart::at(self.pair, &self.write.result, &it.path))
    }

    fn may_be_refused(&self) -> bool {
        let plan = self.pair.declared.plan.as_ref();
        self.write.old.is_some() && plan.is_some_and(|plan| !plan.replaces_if_refused)
    }

    /// Whether one of a finding's alterations is to a field that cannot change.
    fn frozen(&self, finding: &Difference<'_>, alterations: &[&Difference<'_>]) -> refusal::Answer {
        for alteration in alterations.iter().filter(|_| self.may_be_refused()) {
            // An unknown value stands for all that is inside it.
            let is_inside = alteration.after.is_some_and(Value::is_opaque)
                && alteration.path.len() < finding.path.len();
            let path = &if is_inside { finding } else { alteration }.path;
            if let Some(reason) = refusal::of_update(self.pair, &self.write.result, path)? {
                return Ok(Some(reason));
            }
        }
        Ok(None)
    }

    /// The reason for a refusal, if one is known. What kept it from being known is noted.
    fn known(&mut self, answer: refusal::Answer) -> Option<String> {
        answer.map_err(|it| self.forecast.lacked.push(it)).ok()?
    }

    /// Where a changed field has drifted too, the drift has the conflict.
    fn conflict(&mut self, path: &FieldPath, comparison: Comparison) -> Option<String> {
        let mut reason = None;
        for &(position, refusal) in self.refusals.near(path) {
            let reported_at = &mut self.reported_at[position];
            let is_its = match refusal.cause {
                Cause::Conflict(_) if comparison == Comparison::Change => {
                    !reported_at.as_ref().is_some_and(|at| path.contains(at))
                }
                Cause::Conflict(_) | Cause::PossibleConflict(_) => comparison == Comparison::Drift,
                Cause::NoMergeKey(_) | Cause::RepeatedMergeKey(_) => false,
            };
            if is_its && overlap(path, comparison, &refusal.path) {
                reported_at.get_or_insert_with(|| path.clone());
                reason.get_or_insert_with(|| refusal::of_write(self.pair, refusal));
            }
        }
        reason
    }

    /// A patch that touches a list at all, if only with a blank, gathers the copies of each item.
    fn note_regrouping(&mut self) {
        let (pair, forecast) = (self.pair, &mut self.forecast);
        let is_explained = forecast.fails() || forecast.effects().any(|it| it.restarts);
        let template = FieldPath::of(&["spec", "template"]);
        let mut lists = self.alterations.new_orders_in(&template);
        let restarts = |list: &&FieldPath| restart::at(pair, &self.write.result, list);
        if let Some(list) = lists.find(restarts).filter(|_| !is_explained) {
            let [held, wanted] = [Some(&pair.live.body), pair.declared.desired()]
                .map(|body| list.follow(body?, Side::Before));
            let change = Difference {
                is_reorder: true,
                ..Difference::new(list.clone(), held, wanted)
            };
            let effects = Effects {
                fate: None,
                restarts: true,
                note: Some("The deploy's patch puts this list in another order.".to_owned()),
            };
            forecast.surprises.push((change, effects));
        }
    }

    /// A deploy can leave out what the cluster assigned, and fail on that though nothing has changed.
    fn dropped_assignment(&self) -> Option<Failure> {
        let (live, result) = (self.pair.live, &self.write.result);
        let is_dropped = |path: &FieldPath| {
            path.follow(&live.body, Side::After).is_some()
                && path.follow(result, Side::After).is_none()
                && !path.passes_opaque(result)
        };
        let path = immutable::assigned_for_good(&live.id.kind).find(is_dropped)?;
        let reason = if self.is_whole() {
            refusal::OF_REPLACEMENT
        } else {
            refusal::OF_CLEARING
        };
        self.may_be_refused().then(|| Failure::at(path, reason))
    }
}

fn with_fate(fate: Fate) -> Effects {
    Effects {
        fate: Some(fate),
        ..NO_EFFECT
    }
}

/// An item without a key that is gone from the live list cannot be looked for in the result.
fn is_removed_from_the_code_too(drift: &Difference<'_>, changes: &[Judged<'_>]) -> bool {
    let removes_it = |change: &Judged<'_>| {
        change.difference.after.is_none() && change.difference.path.contains(&drift.path)
    };
    matches!(drift.path.steps().last(), Some(Step::Item(item)) if item.key.is_empty())
        && drift.after.is_none()
        && changes.iter().any(removes_it)
}
