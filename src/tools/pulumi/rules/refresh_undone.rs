//! An edit that a refresh copied into the stack, and that has been put back since.
//!
//! The record then has the edit and the cluster does not, until the next deploy or refresh. The
//! outputs show that the recorded value was somebody else's, and the live one is Pulumi's
//! (`tests/cases/stacks/repair-after-a-refresh-copied-the-edit`).

use crate::sift::{Answer, Deployer, Drift, Role, Rule, need};
use crate::tools::absorbed;
use crate::tools::pulumi::deployer::StackResource;
use crate::value::Side;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "refresh-undone",
    "The recorded value is an edit that a refresh copied into the stack, and the field is Pulumi's \
     again.",
    applies,
);

fn applies(state: &StackResource, drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    let is_ours = drift.roles().next().is_some() && drift.roles().all(|it| it == Role::Deployer);
    need(is_ours, "The field is not Pulumi's alone.")?;
    let then = state.last_seen().ok_or("The stack has no outputs.")?;
    // A list without keys has one owner, and was copied whole.
    let unit = field.path.up_to_item(|item| item.key.is_empty());
    let recorded = unit.follow(field.recorded, Side::Before);
    let owners = then.owners(&unit);
    let was_edited =
        !owners.is_empty() || absorbed::scaled_to_zero(then).is_some_and(|it| it.contains(&unit));
    need(
        was_edited
            && (owners.iter()).all(|it| state.is_editor(it.manager, drift.role(it.manager)))
            && recorded.is_some()
            && recorded == unit.follow(&then.body, Side::Before),
        "The outputs do not show the recorded value as an edit.",
    )?;
    let wanted = (drift.declared.desired()).map(|desired| unit.follow(desired, Side::Before));
    need(
        wanted != Some(recorded),
        "The program has adopted the edit.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn put_back_after(manager: &str) -> Scene {
        Scene::new("Pod", "spec: {image: fix}", "spec: {image: fix}")
            .owned(manager, "spec/image")
            .in_stack()
            .then_live("spec: {image: v1}")
            .disowned()
            .owned("pulumi-kubernetes", "spec/image")
    }

    #[test]
    fn excuses_the_value_that_pulumi_has_again() {
        assert_eq!(put_back_after("kubectl-set").drift(), ["refresh-undone"]);
    }

    #[test]
    fn a_recorded_value_that_pulumi_sent_or_the_program_wants_is_missed() {
        assert_eq!(put_back_after("pulumi-kubernetes").drift(), ["real"]);
        let adopted = put_back_after("kubectl-set").with_desired("spec: {image: fix}");
        assert_eq!(adopted.drift(), ["real"]);
    }
}
