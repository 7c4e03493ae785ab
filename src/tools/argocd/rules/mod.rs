//! The rules that hold only for what Argo CD deploys.

mod ignored_manager;
mod not_synced;
pub(super) mod out_of_sync;
mod synced_value;

use super::deployer::SyncedObject;
use super::rendered::RenderedObject;
use crate::sift::{About, Answer, Drift, Rule, describe};
use crate::value::Text;

/// It is given the `managedFieldsManagers` that are listed for the object.
type ManagersTest = fn(&[Text], &Drift<'_>) -> Answer;
type RenderTest = fn(&RenderedObject, &Drift<'_>) -> Answer;

pub(super) const BY_MANAGERS: &[Rule<ManagersTest>] = &[ignored_manager::RULE];
pub(super) const AGAINST_A_RENDER: &[Rule<RenderTest>] = &[synced_value::RULE, not_synced::RULE];

pub(super) fn all() -> Vec<&'static About> {
    let tables = describe(BY_MANAGERS).chain(describe(AGAINST_A_RENDER));
    tables.chain([&out_of_sync::UNEXPLAINED]).collect()
}
