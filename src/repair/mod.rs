//! `driftsift repair`: puts back what was deployed, and works the same for every source.
//!
//! `assess` says of each finding whether it may be repaired, which a report needs to know too.
//! `plan` holds that against what the user chose, and a `job` writes one object.

mod absorbed;
mod accepted;
mod assess;
mod choice;
mod doubt;
mod habits;
mod hand_back;
mod history;
mod job;
mod loss;
mod marks;
mod obstacle;
mod ownership;
mod plan;
pub(crate) mod restore;
mod verify;
mod versions;
mod write;

use std::collections::HashSet;

use anyhow::Result;
use jiff::Timestamp;

use crate::check::Survey;
use crate::model::Outcome;
use crate::report::repair::Setback;
use crate::report::{self, Redactor, Report, Resource, Showing};
use crate::secrets::Secrets;
use plan::Plan;

pub(crate) use accepted::Accepted;
pub(crate) use assess::advise;
pub(crate) use choice::Choice;

pub(crate) struct Repair<'a> {
    pub target: &'a str,
    pub secrets: &'a Secrets,
    pub showing: Showing,
    /// Empty for all real drift.
    pub choices: &'a [Choice],
    pub accepted: &'a Accepted,
    /// Otherwise only the plan is shown.
    pub writes: bool,
}

impl Repair<'_> {
    /// Returns whether all that was selected is repaired, or could be.
    pub(crate) fn run(
        &self,
        mut outcome: Outcome,
        survey: Survey<'_>,
        print: impl Fn(&str) -> Result<()>,
    ) -> Result<bool> {
        let assessments = advise(&mut outcome, &survey, self.secrets);
        let report = self.report(&outcome);
        let mut shared = hand_back::candidates(&survey);
        let plan = Plan::new(self, &report, &outcome, &assessments, &shared);
        if !self.choices.is_empty() {
            hand_back::narrow(&mut shared, &plan, &outcome);
        }
        let redactor = Redactor::new(self.secrets, self.showing.clone());
        let mut hand_backs =
            Vec::from_iter(shared.iter().map(|it| hand_back::shown(*it, &redactor)));
        print(&report::repair::plan(
            &report,
            &plan.steps,
            &hand_backs,
            &plan.absent,
        ))?;

        let planned = plan.findings();
        let declined = plan.steps.len() - planned.len() + plan.absent.len();
        let saw_all = !self.choices.is_empty() || report.unchecked.is_empty();
        let is_possible = declined == 0 && saw_all;
        if !self.writes || planned.is_empty() && shared.is_empty() {
            print(&report::repair::offer(
                &report,
                planned.len(),
                shared.len(),
                declined,
            ))?;
            return Ok(is_possible);
        }

        let findings = planned
            .iter()
            .map(|shown| &outcome.findings[shown.position]);
        let (mut written, mut failures) = (HashSet::new(), Vec::new());
        // One failure does not stop the rest.
        for (subject, result) in job::run_all(findings, &shared, &survey) {
            failures.extend(result.err().map(|problem| Setback {
                resource: report::resource(&subject, &redactor),
                reason: format!("{}\n{}", redactor.reason(&problem), problem.cure),
            }));
            written.insert(subject.id);
        }
        let after = self.report(&survey.again(|id| written.contains(id)));
        // No finding would show that an object still has its other owners.
        let (kept, failures): (Vec<_>, Vec<_>) = (failures.into_iter())
            .partition(|failure| hand_backs.iter().any(|it| it.resource == failure.resource));
        let (repaired, mut setbacks) = verify::compare(&report, &planned, &after, failures);
        let has_kept = |resource: &Resource| kept.iter().any(|it| it.resource == *resource);
        hand_backs.retain(|it| !has_kept(&it.resource));
        setbacks.retain(|it| !has_kept(&it.resource));
        setbacks.extend(kept);
        print(&report::repair::result(
            repaired,
            plan.steps.len(),
            hand_backs.len(),
            &setbacks,
        ))?;
        Ok(is_possible && setbacks.is_empty())
    }

    fn report(&self, outcome: &Outcome) -> Report {
        let redactor = Redactor::new(self.secrets, self.showing.clone());
        report::build(outcome, self.target.to_owned(), Timestamp::now(), &redactor)
    }
}
