//! Applies what the user asked to ignore, in the configuration or in a source.

use jiff::Timestamp;

use crate::config::{Config, IgnoreRules, day_of};
use crate::model::{Finding, Outcome, Verdict};
use crate::sift::{About, IGNORE_CHANGES, IGNORE_RULE};

pub(super) fn apply(config: &Config, now: Timestamp, mut outcome: Outcome) -> Outcome {
    let today = day_of(now);
    let rules = IgnoreRules::new(&config.ignore, Some(config.target()), today);
    for finding in outcome
        .findings
        .iter_mut()
        .filter(|finding| finding.ruling.verdict.is_open())
    {
        if let Some(rule) = rules.first_for(finding) {
            finding.ruling.is_accepted = rule.names_a_value();
            ignore(finding, &IGNORE_RULE, rule.reason());
        } else if finding.ruling.is_ignored_by_source {
            ignore(finding, &IGNORE_CHANGES, IGNORE_CHANGES.reason);
        } else if let Some(problem) = finding.ruling.lacked.take() {
            // Evidence that could not be read matters only for a finding that someone wants.
            outcome
                .unchecked
                .push((problem, Some(finding.subject.clone())));
        }
    }
    let saw_all = outcome.unchecked.is_empty();
    outcome.warnings.extend(rules.warnings(saw_all));
    outcome
}

fn ignore(finding: &mut Finding, rule: &'static About, reason: &str) {
    (finding.ruling.verdict, finding.ruling.rule) = (Verdict::Ignored, Some(rule.id));
    finding.ruling.note = Some(reason.to_owned());
}
