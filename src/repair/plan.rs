//! What a repair does about each finding that its user selected. No I/O.

use std::collections::HashMap;

use super::assess::{Assessments, Condition};
use super::{Choice, Repair, hand_back};
use crate::check::{Declaration, is_unfinished_repair};
use crate::model::{self, Comparison, Outcome, Remedy, Verdict};
use crate::report::repair::{Declined, Step};
use crate::report::{Finding, Report};

const A_CHANGE: &str = "This is a change in the code, and no drift.";
const IGNORED: &str = "It is ignored. Take away the rule that ignores it.";

pub(super) struct Plan<'a> {
    pub steps: Vec<Step<'a>>,
    /// The chosen ids that no finding has.
    pub absent: Vec<&'a str>,
    /// The positions of the chosen changes that only another owner is in the way of.
    pub blocked: Vec<usize>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(
        repair: &Repair<'a>,
        report: &'a Report,
        outcome: &Outcome,
        assessments: &Assessments,
        shared: &[Declaration<'_>],
    ) -> Self {
        let choices = repair.choices.iter();
        let mut choices: HashMap<&str, &Choice> = choices.map(|it| (&*it.id, it)).collect();
        let accepted = repair.accepted.objection();
        let (mut steps, mut blocked) = (Vec::new(), Vec::new());
        for shown in &report.findings {
            let (finding, choice) = (
                &outcome.findings[shown.position],
                choices.remove(&*shown.id),
            );
            if choice.is_some() && hand_back::clears_the_way_for(finding, shared) {
                blocked.push(shown.position);
                continue;
            }
            let assessment = assessments.get(&shown.position);
            let is_real_drift =
                (shown.verdict, shown.comparison) == (Verdict::Real, Comparison::Drift);
            // The command that was interrupted may name other findings, which are gone now.
            let declined = if is_unfinished_repair(finding) {
                None
            } else if choice.is_some() || repair.choices.is_empty() && is_real_drift {
                let is_accepted = || accepted(finding).filter(|_| choice.is_none());
                refusal(finding, choice, assessment.map(|it| it.condition))
                    .or_else(|| is_accepted().map(Declined::unless_named))
            } else {
                continue;
            };
            let written = assessment.filter(|_| declined.is_none());
            steps.push(Step {
                finding: shown,
                restarts: written.is_some_and(|it| it.restarts),
                caution: written.and_then(|it| match it.condition {
                    Condition::Named(reason) => Some(reason),
                    _ => None,
                }),
                comes_back: written.is_some_and(|it| it.comes_back),
                only_hands_over: is_unfinished_repair(finding),
                declined,
            });
        }
        let mut absent = Vec::from_iter(choices.into_keys());
        absent.sort_unstable();
        Self {
            steps,
            absent,
            blocked,
        }
    }

    /// The findings that are to be put back.
    pub(super) fn findings(&self) -> Vec<&'a Finding> {
        let planned = self.steps.iter().filter(|step| step.declined.is_none());
        planned.map(|step| step.finding).collect()
    }
}

fn refusal(
    finding: &model::Finding,
    choice: Option<&Choice>,
    condition: Option<Condition>,
) -> Option<Declined> {
    let stamp = choice.and_then(|choice| choice.stamp.as_ref());
    match (finding.comparison, finding.ruling.verdict, &finding.remedy) {
        (Comparison::Change, ..) => Some(Declined::because(A_CHANGE)),
        (_, Verdict::Ignored, _) => Some(Declined::because(IGNORED)),
        (_, Verdict::Real, Remedy::ByHand { advice, .. }) => Some(Declined::because(advice)),
        // A report's command is no consent, since that report knew of no such reason.
        (_, Verdict::Real, Remedy::RepairIfNamed(reason)) => {
            (choice.is_none() || stamp.is_some()).then(|| Declined::unless_named(*reason))
        }
        (_, Verdict::Real, Remedy::Repair { .. }) => match (choice, condition) {
            (Some(choice), _) if !choice.is_as_shown(finding) => {
                Some(Declined::because(Choice::NOT_AS_SHOWN))
            }
            (None, Some(Condition::Chosen(reason))) => Some(Declined::unless_named(reason)),
            _ => None,
        },
        _ => Some(Declined::because(
            "It is not known to be drift. `driftsift check` says what would settle it.",
        )),
    }
}
