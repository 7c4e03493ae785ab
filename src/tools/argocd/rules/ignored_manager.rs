//! <https://argo-cd.readthedocs.io/en/stable/user-guide/diffing/#application-level-configuration>

use crate::sift::{Answer, Drift, Role, Rule, need};
use crate::value::Text;

pub(super) const RULE: Rule<super::ManagersTest> = Rule::ignored(
    "ignored-manager",
    "Argo CD's ignoreDifferences lists the field's owner under managedFieldsManagers.",
    applies,
);

fn applies(listed: &[Text], drift: &Drift<'_>) -> Answer {
    need(!listed.is_empty(), "No manager is listed for this object.")?;
    let is_routine = drift.is_addition() && drift.roles().all(|role| role == Role::Controller);
    need(
        !is_routine,
        "What a controller adds is left to the rules by writer.",
    )?;
    let mut owners = drift.owners().iter();
    need(
        owners.any(|owner| listed.contains(&owner.manager.name)),
        "No owner of the field is listed.",
    )
}
