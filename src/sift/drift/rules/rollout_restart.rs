//! The stamp that `kubectl rollout restart` leaves.
//! <https://kubernetes.io/docs/reference/kubectl/generated/kubectl_rollout/kubectl_rollout_restart/>

use crate::sift::drift::Drift;
use crate::sift::{Answer, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "rollout-restart",
    "A restart stamps the pod template with the time, and changes nothing else.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    const STAMPS: [&str; 2] = ["kubectl.kubernetes.io/restartedAt", "cattle.io/timestamp"];
    need(
        STAMPS.iter().any(|stamp| {
            drift
                .field
                .path
                .ends_with(&["template", "metadata", "annotations", stamp])
        }),
        "It is not the stamp of a restart.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_the_stamp() {
        let scene = Scene::new(
            "Deployment",
            "template: {}",
            "template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}",
        );
        assert_eq!(scene.drift(), ["rollout-restart"]);
    }

    #[test]
    fn another_annotation_by_the_same_tool_is_real() {
        let scene = Scene::new(
            "Deployment",
            "template: {}",
            "template: {metadata: {annotations: {debug: now}}}",
        )
        .owned("kubectl-rollout", "template/metadata/annotations/debug");
        assert_eq!(scene.drift(), ["real"]);
    }
}
