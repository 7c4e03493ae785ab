//! Replicas that belong to a HorizontalPodAutoscaler.
//! <https://kubernetes.io/docs/tasks/run-application/horizontal-pod-autoscale/>

use std::sync::{Arc, LazyLock};

use crate::kubernetes::{Kind, LiveObject, Owner};
use crate::sift::catalogue::Written;
use crate::sift::{Answer, Drift, Reference, Referrers, Role, Rule, need};
use crate::value::{Pattern, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "autoscaler",
    "A HorizontalPodAutoscaler targets this object, the replicas are within its bounds, and no \
     person or deploy set them since.",
    applies,
);

static TARGET: LazyLock<Vec<Written<Pattern>>> =
    LazyLock::new(|| Vec::from_iter("spec.scaleTargetRef.name".parse()));

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    let replicas = drift.scale()?;
    let owners = drift.owners();
    let is_controller =
        |owner: &Owner<'_>| matches!(drift.role(owner.manager), Role::Controller | Role::Restorer);
    let may_be_autoscaler =
        |owner: &Owner<'_>| is_controller(owner) || owner.manager.subresource == "scale";
    need(
        drift.is_left_to_controllers() && owners.iter().all(may_be_autoscaler),
        "No controller set the replicas.",
    )?;
    let reference = Reference {
        kind: Kind::new("autoscaling/v2", "HorizontalPodAutoscaler"),
        at: &TARGET,
    };
    let mut autoscalers = match field.evidence.referrers(&reference)? {
        Referrers::Found(autoscalers) => autoscalers,
        Referrers::NotServed | Referrers::NotDumped(_) => Vec::new(),
    };
    autoscalers.retain(|autoscaler| targets(&autoscaler.body, field.kind()));
    need(
        !autoscalers.is_empty(),
        "No HorizontalPodAutoscaler targets the object.",
    )?;
    autoscalers.retain(|autoscaler| allows(&autoscaler.body, replicas));
    need(
        !autoscalers.is_empty(),
        "The replicas are outside the autoscaler's bounds.",
    )?;
    let has_scaled = |autoscaler: &Arc<LiveObject>| {
        let is_its_work =
            |owner: &Owner<'_>| is_controller(owner) || autoscaler.is_run_by(owner.manager);
        owners.iter().all(is_its_work)
    };
    need(
        autoscalers.iter().any(has_scaled),
        "Whoever scaled it does not write the autoscaler's status.",
    )
}

fn targets(autoscaler: &Value, kind: &Kind) -> bool {
    let target = |key| autoscaler.str_at(&["spec", "scaleTargetRef", key]);
    let group_matches =
        target("apiVersion").is_none_or(|version| Kind::new(version, "").group() == kind.group());
    target("kind") == Some(&kind.name) && group_matches
}

fn allows(autoscaler: &Value, replicas: i64) -> bool {
    let bound = |name| autoscaler.at(&["spec", name]).and_then(Value::as_int);
    replicas >= bound("minReplicas").unwrap_or(1)
        && bound("maxReplicas").is_none_or(|most| replicas <= most)
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn scaled_to(replicas: u32) -> Scene {
        Scene::new(
            "Deployment",
            "spec: {replicas: 1}",
            &format!("spec: {{replicas: {replicas}}}"),
        )
        .beside(
            "autoscaling/v2 HorizontalPodAutoscaler",
            "spec: {scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 5}",
        )
    }

    #[test]
    fn excuses_the_work_of_the_autoscaler() {
        let scene = scaled_to(3).owned("kube-controller-manager", "spec/replicas");
        assert_eq!(scene.drift(), ["autoscaler"]);
    }

    #[test]
    fn scaling_by_hand_is_real_beside_an_autoscaler() {
        assert_eq!(
            scaled_to(3).owned("kubectl", "spec/replicas").drift(),
            ["real"]
        );
        assert_eq!(scaled_to(0).drift(), ["real"]);
    }

    #[test]
    fn more_than_it_allows_is_real() {
        assert_eq!(
            scaled_to(6)
                .owned("kube-controller-manager", "spec/replicas")
                .drift(),
            ["real"]
        );
    }
}
