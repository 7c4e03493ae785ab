//! Writes that the catalogue entitles a controller to make.

use crate::sift::{Answer, Drift, Entitlement, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "catalogue",
    "A controller wrote what the catalogue entitles it to write here. \
     `driftsift explain catalogue` prints the entries.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    need(
        drift.own_mark().is_none(),
        "The deployer's own mark has another value, so something else has taken the object.",
    )?;
    match drift.entitlement()? {
        Entitlement::Given(_) => Ok(()),
        Entitlement::Missing(entry) => Err(format!(
            "The entry {} describes this write, but none of its conditions holds.",
            entry.name
        )
        .into()),
        Entitlement::Unlisted => Err("No entry describes this write by this writer.".into()),
    }
}

pub(super) fn note(drift: &Drift<'_>) -> Option<String> {
    match drift.entitlement() {
        Ok(Entitlement::Given(entry)) => Some(format!("{}: {}", entry.name, entry.reason.trim())),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    const SCALED_OBJECT: &str = "keda.sh/v1alpha1 ScaledObject";

    fn scaled_to(replicas: u32) -> Scene {
        Scene::new(
            "Deployment",
            "spec: {replicas: 1}",
            &format!("spec: {{replicas: {replicas}}}"),
        )
    }

    fn under_keda(scene: Scene, bounds: &str) -> Vec<&'static str> {
        scene
            .beside(
                SCALED_OBJECT,
                &format!("spec: {{scaleTargetRef: {{name: web}}, {bounds}}}"),
            )
            .drift()
    }

    #[test]
    fn excuses_a_write_that_another_object_asks_for() {
        assert_eq!(
            under_keda(
                scaled_to(2).owned("keda", "spec/replicas"),
                "maxReplicaCount: 8"
            ),
            ["catalogue"]
        );
        assert_eq!(
            under_keda(scaled_to(0), "minReplicaCount: 0"),
            ["catalogue"]
        );
    }

    #[test]
    fn a_person_or_a_number_out_of_bounds_is_real() {
        assert_eq!(
            under_keda(
                scaled_to(2).owned("kubectl", "spec/replicas"),
                "maxReplicaCount: 8"
            ),
            ["real"]
        );
        assert_eq!(
            under_keda(
                scaled_to(9).owned("keda", "spec/replicas"),
                "maxReplicaCount: 8"
            ),
            ["real"]
        );
        assert_eq!(under_keda(scaled_to(0), "minReplicaCount: 1"), ["real"]);
    }

    #[test]
    fn without_its_entitlement_even_an_addition_is_real() {
        let pinned = |service: &str| {
            Scene::new(
                "Service",
                "spec: {selector: {}}",
                "spec: {selector: {rollouts-pod-template-hash: x}}",
            )
            .owned("rollouts-controller", "spec/selector")
            .beside(
                "argoproj.io/v1alpha1 Rollout",
                &format!("spec: {{strategy: {{blueGreen: {{activeService: {service}}}}}}}"),
            )
            .drift()
        };
        assert_eq!(pinned("web"), ["catalogue"]);
        assert_eq!(pinned("other"), ["real"]);
    }

    #[test]
    fn a_webhook_may_be_closed_and_never_opened() {
        let turned = |from: &str, to: &str| {
            let body = |policy| {
                format!(
                    "{{metadata: {{labels: {{app: istiod}}}}, \
                     webhooks: [{{name: a, failurePolicy: {policy}}}]}}"
                )
            };
            Scene::new("ValidatingWebhookConfiguration", &body(from), &body(to))
                .owned("pilot-discovery", "webhooks/name=a/failurePolicy")
                .drift()
        };
        assert_eq!(turned("Ignore", "Fail"), ["catalogue"]);
        assert_eq!(turned("Fail", "Ignore"), ["real"]);
    }

    #[test]
    fn a_mark_that_a_person_wrote_entitles_nobody() {
        let asleep = |marker: &str| {
            let live = "{metadata: {annotations: {downscaler/original-replicas: '3'}}, \
                        spec: {replicas: 0}}";
            Scene::new("Deployment", "spec: {replicas: 3}", live)
                .owned(marker, "metadata/annotations/downscaler~original-replicas")
                .drift()
        };
        assert_eq!(asleep("pykube-ng"), ["catalogue"; 2]);
        assert_eq!(asleep("kubectl-annotate"), ["real"; 2]);
    }
}
