//! The rules that rest on what a stack remembers.

mod before_import;
mod directions;
mod refresh_undone;
pub(super) mod sealed;

use super::deployer::StackResource;
use crate::sift::{About, Answer, Drift, Field, Rule, describe};
use crate::tools::absorbed;

type Test = fn(&StackResource, &Drift<'_>) -> Answer;

pub(super) const RULES: &[Rule<Test>] = &[before_import::RULE, refresh_undone::RULE];

type ChangeTest = fn(&StackResource, &Field<'_>) -> Answer;

pub(super) const CHANGE_RULES: &[Rule<ChangeTest>] = &[directions::RULE];

pub(super) fn all() -> Vec<&'static About> {
    describe(RULES)
        .chain([&absorbed::RULE])
        .chain(describe(CHANGE_RULES))
        .collect()
}
