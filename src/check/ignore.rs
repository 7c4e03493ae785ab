//! Applies what the user asked to ignore, in the configuration or in a source.

use jiff::Timestamp;
use jiff::tz::Offset;

use crate::config::{Config, IgnoreRules};
use crate::model::{Finding, Outcome, Verdict};
use crate::sift::{About, IGNORE_CHANGES, IGNORE_RULE};

pub(super) fn apply(config: &Config, now: Timestamp, mut outcome: Outcome) -> Outcome {
    let today = Offset::UTC.to_datetime(now).date();
    let rules = IgnoreRules::new(&config.ignore, config.target(), today);
    for finding in outcome
        .findings
        .iter_mut()
        .filter(|finding| finding.verdict.is_open())
    {
        if let Some((rule, reason)) = reason_to_ignore(&rules, finding) {
            finding.verdict = Verdict::Ignored;
            (finding.rule, finding.note) = (Some(rule.id), Some(reason.to_owned()));
        } else if let Some(problem) = finding.lacked.take() {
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

fn reason_to_ignore<'a>(
    rules: &IgnoreRules<'a>,
    finding: &Finding,
) -> Option<(&'static About, &'a str)> {
    match rules.first_for(finding) {
        Some(rule) => Some((&IGNORE_RULE, rule.reason())),
        None => finding
            .is_ignored_by_source
            .then_some((&IGNORE_CHANGES, IGNORE_CHANGES.reason)),
    }
}
