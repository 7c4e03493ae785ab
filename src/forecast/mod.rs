//! What the next deploy will do about the differences that sifting found: overwrite them, fail on
//! them, or restart pods for them. It goes by the way that the deploy writes, and never by which
//! tool that is. No I/O.

mod clash;
mod creation;
mod overwrite;
mod refusal;
mod restart;
mod written;

use crate::diff::Difference;
use crate::kubernetes::immutable;
use crate::model::{Action, Fate, Problem, Verdict, WriteStrategy};
use crate::sift::{FOREIGN_WRITES, Judged, Judgement, PATCHED, Pair};
use crate::value::{FieldPath, Side, Value};

pub(crate) use creation::{adopts, doubt_of_adoption, of_existing_object, of_unserved_kind};
pub(crate) use overwrite::of_missing_object;
pub(crate) use restart::unless_paused as restarts_at;

/// Both comparisons of one live object.
pub(crate) struct Sifted<'a> {
    pub changes: Vec<Judged<'a>>,
    pub drift: Vec<Judged<'a>>,
    /// Why the deploy may overwrite or fail on more than these say.
    pub lacked: Vec<Problem>,
}

/// `idle_patches` are the patches of this object that the deploy will not apply again.
pub(crate) fn foresee<'a>(pair: Pair<'a>, sifted: &mut Sifted<'a>, idle_patches: &[Value]) {
    let Some(action) = pair.declared.action(Some(pair.live)) else {
        return;
    };
    let (mut surprises, lacked) = (Vec::new(), &mut sifted.lacked);
    for one in &mut sifted.drift {
        surprises.extend(foresee_drift(pair, action, one, idle_patches, lacked));
    }
    if let Some(desired) = pair.declared.desired().filter(|_| action != Action::Keep) {
        for one in &mut sifted.changes {
            foresee_change(pair, action, desired, one, &sifted.drift, lacked);
        }
        surprises.extend(foresee_replacement(pair, action, desired));
    }
    for surprise in surprises {
        let is_there = |change: &&mut Judged<'_>| {
            change.difference.path.contains(&surprise.difference.path)
                && change.judgement.verdict().is_open()
        };
        match sifted.changes.iter_mut().find(is_there) {
            Some(change) => {
                (change.fate, change.note_on_deploy) = (surprise.fate, surprise.note_on_deploy)
            }
            None => sifted.changes.push(surprise),
        }
    }
}

/// Returns the change that the deploy makes, or fails to make, to a write that is no drift.
fn foresee_drift<'a>(
    pair: Pair<'a>,
    action: Action,
    one: &mut Judged<'a>,
    idle_patches: &[Value],
    lacked: &mut Vec<Problem>,
) -> Option<Judged<'a>> {
    let excuse = one
        .judgement
        .rule
        .filter(|rule| rule.verdict == Verdict::Spurious);
    // Nothing can be told of a sealed value that may or may not have moved.
    let is_in_doubt = matches!(one.difference.before, Some(Value::Sealed))
        && one.judgement.rule.is_some()
        && one.author.is_none();
    if is_in_doubt && excuse.is_none() && !matches!(action, Action::Keep | Action::Orphan) {
        lacked.push(Problem::new(
            "a sealed value may have been edited in the cluster, and the deploy writes it",
            "Give driftsift the state's secrets, or a newer state.",
        ));
    }
    if is_in_doubt || excuse.is_some_and(|rule| !FOREIGN_WRITES.contains(&rule.id)) {
        return None;
    }
    let (path, fate) = (
        &one.difference.path,
        overwrite::of_field(pair, &one.difference),
    );
    let desired = pair.declared.desired();
    let restarts = fate == Some(Fate::Overwritten)
        && desired.is_some_and(|desired| restart::at(pair, desired, path));
    let Some(excuse) = excuse else {
        (one.fate, one.restarts) = (fate, restarts);
        let refusal =
            desired
                .filter(|_| action == Action::Update)
                .and_then(|desired| match fate? {
                    Fate::Overwritten => known(refusal::at(pair, desired, path), lacked),
                    Fate::Stays => clash::with_addition(pair, desired, &one.difference),
                    Fate::FailsDeploy => None,
                });
        let objection = pair
            .deployer
            .objection(pair.declared, &one.difference)
            .filter(|_| action == Action::Update);
        if let Some(reason) = objection.map(str::to_owned).or(refusal) {
            fail(one, reason);
        } else if fate == Some(Fate::FailsDeploy) && one.judgement.rule.is_none() {
            one.note
                .get_or_insert_with(|| refusal::conflict(pair, &one.difference.path));
        }
        return None;
    };
    let wanted = path.follow(desired?, Side::Before);
    let mut change = Judged::new(
        Difference::new(path.clone(), one.difference.after, wanted),
        Judgement::REAL,
    );
    let is_in_idle_patch = || {
        idle_patches
            .iter()
            .any(|patch| path.follow(patch, Side::After).is_some())
    };
    match fate? {
        Fate::FailsDeploy => fail(&mut change, refusal::conflict(pair, path)),
        Fate::Overwritten if excuse.id == PATCHED && is_in_idle_patch() => {
            change.note_on_deploy = Some(
                "The deploy undoes a patch of this object, and does not apply the patch again."
                    .to_owned(),
            );
            change.restarts = restarts;
        }
        _ => {
            one.restarts = restarts;
            return None;
        }
    }
    Some(change)
}

/// A deploy that sends the object whole leaves out what the cluster assigned to it, and fails on
/// that even if nothing has changed.
fn foresee_replacement<'a>(pair: Pair<'a>, action: Action, desired: &Value) -> Option<Judged<'a>> {
    let path = immutable::assigned_for_good(&pair.live.id.kind)?;
    let assigned = path.follow(&pair.live.body, Side::After)?;
    let is_dropped = action == Action::Update
        && !pair.declared.plan.as_ref()?.replaces_if_refused
        && matches!(pair.deployer.strategy(pair), WriteStrategy::Whole)
        && path.follow(desired, Side::After).is_none();
    is_dropped.then(|| {
        let mut change = Judged::new(Difference::new(path, Some(assigned), None), Judgement::REAL);
        fail(&mut change, refusal::OF_REPLACEMENT.to_owned());
        change
    })
}

fn foresee_change(
    pair: Pair<'_>,
    action: Action,
    desired: &Value,
    one: &mut Judged<'_>,
    drift: &[Judged<'_>],
    lacked: &mut Vec<Problem>,
) {
    let path = &one.difference.path;
    let is_open = one.judgement.verdict() != Verdict::Spurious;
    if action == Action::Replace {
        one.restarts = is_open && pair.live.id.kind.rolls_pods(desired);
        return;
    }
    let is_skipped = pair.deployer.leaves_alone(pair, &FieldPath::default());
    if is_skipped || !written::alters_live(pair, desired, &one.difference) {
        return;
    }
    one.restarts = restart::at(pair, desired, path);
    // Where the field has drifted too, that finding has the conflict.
    let has_drifted = || {
        drift.iter().any(|drift| {
            drift.fate == Some(Fate::FailsDeploy) && path.contains(&drift.difference.path)
        })
    };
    let conflict = || {
        (overwrite::conflicts(pair, &one.difference) && !has_drifted())
            .then(|| refusal::conflict(pair, path))
    };
    let refusal = known(refusal::at(pair, desired, path), lacked)
        .or_else(|| clash::with_strategy(pair, desired, path));
    if let Some(reason) = refusal.or_else(conflict) {
        fail(one, reason);
    }
}

/// The reason for a refusal, if one is known. What kept it from being known joins `lacked`.
fn known(answer: refusal::Answer, lacked: &mut Vec<Problem>) -> Option<String> {
    answer.map_err(|problem| lacked.push(problem)).ok()?
}

/// Why the server is known to refuse any update of the live object at `path`.
pub(crate) fn refusal_at(pair: Pair<'_>, wanted: &Value, path: &FieldPath) -> Option<String> {
    refusal::of_update(pair, wanted, path).ok()?
}

/// What fails a deploy is no longer excused.
pub(crate) fn fail(one: &mut Judged<'_>, reason: String) {
    if one.judgement.verdict() == Verdict::Spurious {
        one.judgement = Judgement::REAL;
    }
    (one.fate, one.restarts, one.note_on_deploy) = (Some(Fate::FailsDeploy), false, Some(reason));
}
