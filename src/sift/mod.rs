//! A difference and evidence in, a verdict out. One rule a file, as plain functions. No I/O.

pub(crate) mod absence;
mod catalogue;
pub(crate) mod change;
mod co_owners;
mod deployer;
mod drift;
mod equivalence;
mod evidence;
mod field;
mod findings;
mod not_deployed;
pub(crate) mod opaque;
#[cfg(test)]
mod properties;
mod requested;
mod rule;
pub(crate) mod undeclared;

pub(crate) use crate::model::{Answer, Miss};
#[cfg(fuzzing)]
pub(crate) use catalogue::exercise as exercise_catalogue;
pub(crate) use catalogue::{Catalogue, Entitlement, Entry, Managers, Role, Roles};
pub(crate) use co_owners::CoOwner;
pub(crate) use deployer::Deployer;
pub(crate) use drift::rules::{is_autoscaler, kinds_that_entitle};
pub(crate) use drift::{
    CATALOGUE, Drift, FILLED_IN, FOREIGN_WRITES, LastWrite, PATCHED, Pair, RESTARTED,
};
pub(crate) use equivalence::is_same_value;
pub(crate) use evidence::{Evidence, Objects, Reference, Referrers};
pub(crate) use field::{Bodies, Field};
pub(crate) use findings::FindingContext;
pub(crate) use not_deployed::NOT_DEPLOYED;
pub(crate) use requested::{BASELINE, IGNORE_CHANGES, IGNORE_RULE};
pub(crate) use rule::{About, Judged, Judgement, Rule, Trial, describe, need};

/// The rules that hold whichever tool deploys an object, each table in the order of its trial.
pub(crate) fn rules() -> Vec<&'static About> {
    describe(equivalence::RULES)
        .chain(describe(drift::rules::BY_CONTENT))
        .chain(describe(drift::rules::BY_WRITER))
        .chain(describe(absence::RULES))
        .chain(describe(change::rules::RULES))
        .chain([&change::IDLE_STEP])
        .chain(opaque::RULES)
        .chain([
            &rule::UNREADABLE_EVIDENCE,
            &undeclared::NO_AUTHOR,
            &NOT_DEPLOYED,
            &IGNORE_RULE,
            &IGNORE_CHANGES,
            &BASELINE,
        ])
        .collect()
}
