//! The rules for a field that differs between the record and the cluster.

mod admission;
mod allocated;
mod autoscaler;
mod before_import;
mod bookkeeping;
mod ca_injection;
mod controller_addition;
mod custom_zero;
mod deploy_in_progress;
mod dry_run;
mod other_api_version;
mod patched;
mod possible_admission;
mod pruned;
mod risky_addition;
mod role_aggregation;
mod rollout_restart;
mod server_default;
mod shadowed_variable;
mod untracked_addition;
mod volume_binding;

use super::Drift;
use crate::sift::{Answer, Rule};

pub(super) use autoscaler::warn_of_conflict;

type Test = fn(&Drift<'_>) -> Answer;

/// The first rule that applies decides. Defaults come before ownership, which is slower to read.
pub(in crate::sift) const RULES: &[Rule<Test>] = &[
    server_default::RULE,
    allocated::RULE,
    bookkeeping::RULE,
    rollout_restart::RULE,
    custom_zero::RULE,
    shadowed_variable::RULE,
    autoscaler::RULE,
    ca_injection::RULE,
    role_aggregation::RULE,
    volume_binding::RULE,
    patched::RULE,
    pruned::RULE,
    admission::RULE,
    dry_run::RULE,
    deploy_in_progress::RULE,
    possible_admission::RULE,
    before_import::RULE,
    untracked_addition::RULE,
    risky_addition::RULE,
    controller_addition::RULE,
    other_api_version::RULE,
];
