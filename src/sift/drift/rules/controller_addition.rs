//! What controllers and admission add beside the declared fields.
//! <https://kubernetes.io/docs/reference/using-api/server-side-apply/#field-management>

use crate::sift::drift::Drift;
use crate::sift::{Answer, Entitlement, Role, Rule};
use crate::value::{FieldPath, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "controller-addition",
    "The field is not declared, and a controller added it, or admission did and nobody owns \
     it.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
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
    let is_controllers = || {
        drift.roles().all(|role| role == Role::Controller)
            || is_a_note(field.path) && drift.is_left_to_controllers()
    };
    Ok(drift.is_addition()
        && !drift.live.managers.is_empty()
        && !is_converted
        && !is_headless
        && is_controllers()
        && !matches!(drift.entitlement(), Ok(Entitlement::Missing))
        && !is_scaled_through_zero(drift)?)
}

/// Finalizers, and keys under a domain, are how programs keep notes on an object.
/// <https://kubernetes.io/docs/concepts/overview/working-with-objects/annotations/#syntax-and-character-set>
pub(super) fn is_a_note(path: &FieldPath) -> bool {
    let has_domain = path.last_field().is_some_and(|key| key.contains('/'));
    path.starts_with(&["metadata", "finalizers"]) || path.is(&["metadata", "*", "*"]) && has_domain
}

/// A scale to zero is the one hand edit that leaves a value with no owner, and later scales do not
/// give it one. Only admission leaves the same trace.
fn is_scaled_through_zero(drift: &Drift<'_>) -> Answer {
    const GENERATION_AFTER_TWO_SCALES: i64 = 3;
    let field = &drift.field;
    if !field.path.is(&["spec", "replicas"]) {
        return Ok(false);
    }
    Ok(field.after == Some(&Value::Int(0))
        || drift.owners().is_empty()
            && drift.live.generation >= Some(GENERATION_AFTER_TWO_SCALES)
            && !field.evidence.has_mutator()?)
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

    #[test]
    fn unowned_replicas_are_real_unless_admission_may_have_set_them() {
        let scene = || Scene::new("Deployment", "spec: {}", "spec: {replicas: 4}").at_generation(3);
        assert_eq!(scene().drift(), ["real"]);
        assert_eq!(scene().with_mutator().drift(), ["controller-addition"]);
    }
}
