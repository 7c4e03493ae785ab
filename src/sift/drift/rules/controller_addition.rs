//! What controllers and admission add beside the declared fields.

use crate::sift::drift::Drift;
use crate::sift::{Answer, Rule};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "controller-addition",
    "The field is not declared, and a controller added it, or admission did and nobody owns \
     it.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    // A scale to zero is the one hand edit that leaves a value with no owner.
    let is_scaled_to_zero =
        field.path.is(&["spec", "replicas"]) && field.after == Some(&Value::Int(0));
    // autoscaling/v1 shows later versions' fields as annotations, which nobody owns by that name.
    let is_converted = matches!(
        field.path.last_field(),
        Some(
            "autoscaling.alpha.kubernetes.io/metrics" | "autoscaling.alpha.kubernetes.io/behavior"
        )
    );
    Ok(
        drift.is_addition()
            && drift.is_left_to_controllers()
            && !is_scaled_to_zero
            && !is_converted,
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_a_filled_empty_string() {
        let scene =
            Scene::new("ConfigMap", "data: {ca: ''}", "data: {ca: x}").owned("manager", "data/ca");
        assert_eq!(scene.drift(), ["controller-addition"]);
    }

    #[test]
    fn undeclared_replicas_scaled_to_zero_are_real() {
        let scene = Scene::new("Deployment", "spec: {}", "spec: {replicas: 0}");
        assert_eq!(scene.drift(), ["real"]);
    }
}
