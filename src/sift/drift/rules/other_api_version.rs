//! Objects that could not be read in the version that declares them.
//! <https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definition-versioning/>

use crate::sift::drift::Drift;
use crate::sift::{Answer, Role, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "other-api-version",
    "The object was read in another API version than it is declared in, where the field may \
     have another name. Declare it in a version that the cluster serves.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    need(
        drift.live.id.kind != *drift.field.kind(),
        "The object was read in the version that declares it.",
    )?;
    need(
        drift.roles().all(|role| role == Role::Deployer),
        "Someone other than the deployer owns the field.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn converted() -> Scene {
        Scene::new("Widget", "spec: {a: 1}", "spec: {a: 2}").read_as("example.com/v2")
    }

    #[test]
    fn doubts_a_difference_with_no_author() {
        let scene = converted();
        assert_eq!(scene.drift(), ["other-api-version"]);
    }

    #[test]
    fn a_hand_edit_is_real_in_any_version() {
        let scene = converted().owned("kubectl-edit", "spec/a");
        assert_eq!(scene.drift(), ["real"]);
    }
}
