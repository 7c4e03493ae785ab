//! Recorded against desired: what a deploy would do.

pub(super) mod rules;
mod template;

use super::field::Bodies;
use super::{About, Evidence, Field, Judged, Judgement, Trial, equivalence, gaps};
use crate::diff::Difference;
use crate::finding::Verdict;
use crate::sources::{BaselinePurpose, Declared, Deploy, Desired, Plan};
use crate::value::{Path, Value};

pub(super) const RULES_BESIDE_THE_TABLE: [&About; 2] = [&IDLE_STEP, &VOLATILE_NAME];

const IDLE_STEP: About = About {
    id: "idle-step",
    verdict: Verdict::Spurious,
    reason: "The preview has a step for this object, but the program's inputs are the recorded \
             ones. Pulumi is reacting to admission, to drift or to a collected Job.",
};

const VOLATILE_NAME: About = About {
    id: "volatile-name",
    verdict: Verdict::Spurious,
    reason: "The object gets another name on every deploy: a random one, or one with the revision.",
};

pub(in crate::sift) struct Change<'a> {
    field: Field<'a>,
    declared: &'a Declared,
    plan: &'a Plan,
}

impl Change<'_> {
    /// Whether the chart renders this difference with the deployed values too.
    fn is_in_baseline(&self, purpose: BaselinePurpose) -> bool {
        let field = &self.field;

        let baseline = self
            .plan
            .baseline
            .as_ref()
            .filter(|baseline| baseline.purpose == purpose);
        baseline.is_some_and(|baseline| match &baseline.body {
            None => field.after.is_none(),
            // Whole objects are alike if both exist: they may have random parts.
            Some(_) if field.path.is_empty() => field.after.is_some(),
            Some(body) => field.is_as_in(body),
        })
    }
}

pub(crate) fn sift<'a>(declared: &'a Declared, evidence: &dyn Evidence) -> Vec<Judged<'a>> {
    let Some(plan) = declared
        .plan
        .as_deref()
        .filter(|plan| !matches!(plan.desired, Desired::Unchanged))
    else {
        return Vec::new();
    };
    let (recorded, desired) = (declared.recorded.as_ref(), declared.desired());
    let bodies = Bodies {
        id: &declared.id,
        recorded: recorded.unwrap_or(&Value::Null),
        other: desired.unwrap_or(&Value::Null),
    };
    let judge = |difference: Difference<'a>| {
        let change = Change {
            field: bodies.field(&difference, evidence),
            declared,
            plan,
        };
        let trial = Trial::default()
            .by(equivalence::RULES, &change.field)
            .by(rules::RULES, &change);
        let judgement = trial.judgement();
        // A schema could only show that a real edit has no effect, so the edit stands without one.
        Judged::new(
            difference,
            if judgement.lacked.is_some() {
                Judgement::REAL
            } else {
                judgement
            },
        )
    };
    let whole = Difference::new(Path::default(), recorded, desired);
    if recorded.is_none() || desired.is_none() {
        return vec![judge(whole)];
    }

    let differences = bodies.differences(evidence).into_iter();
    let mut judged: Vec<Judged<'a>> = differences
        .flat_map(|found| gaps::judge(&found, &plan.hints).unwrap_or_else(|| vec![judge(found)]))
        .collect();
    let is_all_spurious = judged
        .iter()
        .all(|field| field.judgement.verdict() == Verdict::Spurious);
    let names_no_field = plan.hints.changed.as_ref().is_none_or(Vec::is_empty);
    match plan.deploy {
        _ if plan.is_renamed => judged.push(Judged::new(whole, &VOLATILE_NAME)),
        // Something outside the inputs forces it, such as a taint or another provider.
        Deploy::Replaced if is_all_spurious && names_no_field => {
            judged.push(Judged::new(whole, Judgement::REAL))
        }
        Deploy::Replaced | Deploy::Pulumi { .. } if judged.is_empty() => {
            judged.push(Judged::new(whole, &IDLE_STEP))
        }
        _ => {}
    }
    judged
}
