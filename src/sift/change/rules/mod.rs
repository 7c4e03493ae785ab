//! The rules for a field that differs between the record and what a deploy would send.

mod chart_edit_ignored;
mod final_newlines;
mod offline_render;
mod restated_default;
mod volatile;

use super::Change;
use crate::sift::{Answer, Rule};

type Test = fn(&Change<'_>) -> Answer;

/// The first rule that applies decides.
pub(in crate::sift) const RULES: &[Rule<Test>] = &[
    restated_default::RULE,
    final_newlines::RULE,
    volatile::RULE,
    chart_edit_ignored::RULE,
    offline_render::RULE,
];
