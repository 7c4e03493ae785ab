//! What controllers and admission add beside the declared fields.
//! <https://kubernetes.io/docs/reference/using-api/server-side-apply/#field-management>

use super::unowned_scale::follows_a_scale_to_zero;
use crate::sift::drift::Drift;
use crate::sift::{Answer, Role, Rule, need};
use crate::value::{FieldPath, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "controller-addition",
    "The field is not declared, and a controller added it, or admission did and nobody owns \
     it.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    drift.need_addition()?;
    need(
        !drift.live.managers.is_empty(),
        "The object has no managedFields.",
    )?;
    let is_controllers = drift.roles().all(|role| role == Role::Controller)
        || is_a_note(field.path) && drift.is_left_to_controllers();
    need(
        is_controllers,
        "An owner of the field is not known for a controller.",
    )?;
    drift.need_no_missing_entitlement()?;
    // autoscaling/v1 shows later versions' fields as annotations, which nobody owns by that name.
    let is_converted = matches!(
        field.path.last_field(),
        Some(
            "autoscaling.alpha.kubernetes.io/metrics" | "autoscaling.alpha.kubernetes.io/behavior"
        )
    );
    // An update that leaves the address out keeps it, and takes away its owner.
    let is_headless = field.kind().is("Service")
        && field.path.is(&["spec", "clusterIP"])
        && drift.owners().is_empty();
    let is_stopped = field.path.is(&["spec", "replicas"]) && field.after == Some(&Value::Int(0));
    need(
        !(is_converted || is_headless || is_stopped || follows_a_scale_to_zero(drift)),
        "A person's edit of this field can leave it without an owner.",
    )
}

/// Finalizers, and keys under a domain, are how programs keep notes on an object.
/// <https://kubernetes.io/docs/concepts/overview/working-with-objects/annotations/#syntax-and-character-set>
pub(super) fn is_a_note(path: &FieldPath) -> bool {
    let has_domain = path.last_field().is_some_and(|key| key.contains('/'));
    path.starts_with(&["metadata", "finalizers"]) || path.is(&["metadata", "*", "*"]) && has_domain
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
