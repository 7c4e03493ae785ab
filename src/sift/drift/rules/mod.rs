//! The rules for a field that differs between the record and the cluster.

mod admission;
mod allocated;
mod autoscaler;
mod bookkeeping;
mod ca_injection;
mod catalogue;
mod controller_addition;
mod custom_autoscaler;
mod custom_zero;
mod deploy_in_progress;
mod dry_run;
mod other_api_version;
mod own_controller;
mod patched;
mod possible_admission;
mod pruned;
mod risky_addition;
mod role_aggregation;
mod rollout_restart;
mod same_data;
mod server_default;
mod shadowed_variable;
mod unowned_scale;
mod unrecognised_writer;
mod untracked_addition;
mod volume_binding;
mod workload_fills;
mod written_back;

use crate::sift::{About, Answer, Drift, Rule};

pub(crate) use custom_autoscaler::is_autoscaler;
pub(crate) use workload_fills::kinds_that_entitle;

/// The rules that excuse another writer's value in a declared field. That is no drift, but a
/// server-side deploy still fails on it.
pub(crate) const FOREIGN_WRITES: [&str; 10] = [
    autoscaler::RULE.about.id,
    ca_injection::RULE.about.id,
    CATALOGUE,
    controller_addition::RULE.about.id,
    own_controller::RULE.about.id,
    custom_autoscaler::RULE.about.id,
    PATCHED,
    role_aggregation::RULE.about.id,
    same_data::RULE.about.id,
    workload_fills::RULE.about.id,
];
pub(crate) const PATCHED: &str = patched::RULE.about.id;
pub(crate) const RESTARTED: &str = rollout_restart::RULE.about.id;

/// The rules that excuse what the server adds by itself, and takes away with what it belongs to.
pub(crate) const FILLED_IN: [&str; 3] = [
    crate::sift::equivalence::EMPTY,
    server_default::RULE.about.id,
    allocated::RULE.about.id,
];

pub(crate) const CATALOGUE: &str = catalogue::RULE.about.id;

type Test = fn(&Drift<'_>) -> Answer;

/// The first rule that applies decides. These go by what the field is and holds, and come first
/// because ownership is slower to read.
pub(in crate::sift) const BY_CONTENT: &[Rule<Test>] = &[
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
];

/// These go by who wrote the field.
pub(in crate::sift) const BY_WRITER: &[Rule<Test>] = &[
    catalogue::RULE,
    same_data::RULE,
    own_controller::RULE,
    custom_autoscaler::RULE,
    workload_fills::RULE,
    admission::RULE,
    dry_run::RULE,
    deploy_in_progress::RULE,
    possible_admission::RULE,
    untracked_addition::RULE,
    risky_addition::RULE,
    written_back::RULE,
    unowned_scale::RULE,
    controller_addition::RULE,
    unrecognised_writer::RULE,
    other_api_version::RULE,
];

/// What a rule has to say about this very difference, in place of its general reason.
pub(super) fn note(rule: &About, drift: &Drift<'_>) -> Option<String> {
    match rule.id {
        CATALOGUE => catalogue::note(drift),
        id if id == unrecognised_writer::RULE.about.id => unrecognised_writer::note(drift),
        _ => None,
    }
}
