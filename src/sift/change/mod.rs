//! Recorded against desired: what a deploy would do.

pub(super) mod rules;

use super::field::Bodies;
use super::{About, Deployer, Evidence, Judged, Judgement, Trial, equivalence, opaque};
use crate::diff::Difference;
use crate::model::{Action, Declared, Desired, Verdict};
use crate::value::{FieldPath, Value};

pub(super) const IDLE_STEP: About = About {
    id: "idle-step",
    verdict: Verdict::Spurious,
    reason: "The preview has a step for this object, but the program's inputs are the recorded \
             ones. The deployer is reacting to admission, to drift or to a collected Job.",
};

/// `existing` is the body of a live object that the deploy takes over, and stands for the record.
pub(crate) fn sift<'a>(
    declared: &'a Declared,
    existing: Option<&'a Value>,
    deployer: &dyn Deployer,
    evidence: &dyn Evidence,
) -> Vec<Judged<'a>> {
    let Some(plan) = declared
        .plan
        .as_deref()
        .filter(|plan| !matches!(plan.desired, Desired::Unchanged))
    else {
        return Vec::new();
    };
    let (recorded, desired) = (existing.or(declared.recorded.as_ref()), declared.desired());
    let bodies = Bodies {
        id: &declared.id,
        recorded: recorded.unwrap_or(&Value::Null),
        other: desired.unwrap_or(&Value::Null),
    };
    let judge = |difference: Difference<'a>| {
        let field = bodies.field(&difference, evidence);
        let trial = Trial::default()
            .by(equivalence::RULES, |test| test(&field))
            .by(rules::RULES, |test| test(&field));
        let judgement = deployer.try_change_rules(trial, &field).judgement();
        // A schema could only show that a real edit has no effect, so the edit stands without one.
        Judged::new(
            difference,
            if judgement.lacked.is_some() {
                Judgement {
                    attempts: judgement.attempts,
                    ..Judgement::REAL
                }
            } else {
                judgement
            },
        )
    };
    let whole = Difference::new(FieldPath::default(), recorded, desired);
    if recorded.is_none() || desired.is_none() {
        return vec![judge(whole)];
    }

    // What an existing object has besides stays as it is.
    let is_written = |found: &Difference<'_>| existing.is_none() || found.after.is_some();
    let differences = bodies.differences(evidence).into_iter().filter(is_written);
    let mut judged: Vec<Judged<'a>> = differences
        .flat_map(|found| opaque::judge(&found, &plan.hints).unwrap_or_else(|| vec![judge(found)]))
        .collect();
    let is_all_spurious = judged
        .iter()
        .all(|field| field.judgement.verdict() == Verdict::Spurious);
    let shows_no_edit = |field: &Judged<'_>| {
        field.judgement.verdict() == Verdict::Spurious || opaque::is_undecided(field)
    };
    let names_no_field = plan.hints.changed.as_ref().is_none_or(Vec::is_empty);
    if let Some(rule) = deployer.excuse_for_new_name() {
        judged.push(Judged::new(whole, rule));
        return judged;
    }
    match plan.action {
        // Something outside the inputs forces it, such as a taint or another provider.
        Action::Replace if names_no_field && judged.iter().all(shows_no_edit) => {
            judged.retain(|field| !opaque::is_undecided(field));
            judged.push(Judged::new(whole, Judgement::REAL))
        }
        Action::Create if is_all_spurious && existing.is_some() && !declared.is_partial => judged
            .push(Judged::new(
                Difference::new(FieldPath::default(), None, desired),
                Judgement::REAL,
            )),
        Action::Create | Action::Update | Action::Replace if judged.is_empty() => {
            judged.push(Judged::new(whole, &IDLE_STEP))
        }
        _ => {}
    }
    judged
}
