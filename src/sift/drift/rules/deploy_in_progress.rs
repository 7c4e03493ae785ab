//! Objects that a deploy may be writing at this moment.

use crate::sift::{Answer, Drift, Role, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "deploy-in-progress",
    "A deploy is running or was interrupted, and may have made this difference. Check again \
     once it has ended.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    need(drift.declared.facts.is_deploying, "No deploy is running.")?;
    need(
        drift.roles().all(|role| role == Role::Deployer)
            && !(drift.is_addition() && drift.owners().is_empty()),
        "The deployer did not write it.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn upgrading() -> Scene {
        Scene::new("Pod", "spec: {image: v1}", "spec: {image: v2}")
            .in_pending_release("shop")
            .with_later_revision("spec: {image: v2}")
    }

    #[test]
    fn doubts_what_the_deployer_wrote() {
        let scene = upgrading().owned("helm", "spec/image");
        assert_eq!(scene.drift(), ["deploy-in-progress"]);
    }

    #[test]
    fn a_hand_edit_is_real_meanwhile() {
        let scene = upgrading().owned("kubectl-set", "spec/image");
        assert_eq!(scene.drift(), ["real"]);
    }
}
