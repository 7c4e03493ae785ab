//! The rules for a Helm release's chart, version, values and options.

mod computed_input;
mod default_option;
mod machine_dependent;
mod not_recorded;
mod reused_values;
mod same_values;
mod same_version;

use super::Input;
use crate::sift::{Answer, Rule};

type Test = fn(&Input<'_>) -> Answer;

/// The first rule that applies decides.
pub(in crate::sift) const RULES: &[Rule<Test>] = &[
    computed_input::RULE,
    default_option::RULE,
    machine_dependent::RULE,
    not_recorded::RULE,
    same_version::RULE,
    same_values::RULE,
    reused_values::RULE,
];
