//! A difference and evidence in, a verdict out. One rule a file, as plain functions. No I/O.

pub(crate) mod absence;
pub(crate) mod change;
pub(crate) mod drift;
mod equivalence;
mod evidence;
mod field;
mod gaps;
pub(crate) mod overwrite;
#[cfg(test)]
mod properties;
pub(crate) mod release;
mod requested;
mod rule;

pub(crate) use evidence::Evidence;
use field::Field;
pub(crate) use requested::{BASELINE, IGNORE_CHANGES, IGNORE_RULE};
pub(crate) use rule::{About, Judged, Judgement};
use rule::{Answer, Rule, Trial};

/// Every rule, for `driftsift explain` and the manual.
pub(crate) fn catalogue() -> Vec<&'static About> {
    fn about<Test>(rules: &'static [Rule<Test>]) -> impl Iterator<Item = &'static About> {
        rules.iter().map(|rule| &rule.about)
    }
    about(equivalence::RULES)
        .chain(about(drift::rules::RULES))
        .chain(about(absence::RULES))
        .chain(drift::RULES_BESIDE_THE_TABLE)
        .chain(about(change::rules::RULES))
        .chain(change::RULES_BESIDE_THE_TABLE)
        .chain(gaps::RULES)
        .chain(about(release::rules::RULES))
        .chain([
            &release::state::PENDING,
            &rule::UNREADABLE_EVIDENCE,
            &IGNORE_CHANGES,
            &IGNORE_RULE,
            &BASELINE,
        ])
        .collect()
}
