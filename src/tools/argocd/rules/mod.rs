//! The rules that hold only for what Argo CD deploys.

mod ignored_manager;
pub(super) mod out_of_sync;

use super::deployer::SyncedObject;
use crate::sift::{About, Answer, Drift, Rule, describe};

type Test = fn(&SyncedObject, &Drift<'_>) -> Answer;

pub(super) const RULES: &[Rule<Test>] = &[ignored_manager::RULE];

pub(super) fn all() -> Vec<&'static About> {
    describe(RULES).chain([&out_of_sync::UNEXPLAINED]).collect()
}
