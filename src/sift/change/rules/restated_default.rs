//! A default that is newly written out, or no longer is.

use crate::kubernetes::defaults;
use crate::sift::{Answer, Field, Rule, need};
use crate::value::{Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "restated-default",
    "One side leaves the field out and the other spells out its default, so the object stays \
     the same.",
    applies,
);

fn applies(field: &Field<'_>) -> Answer {
    let (value, body, side) = match (field.before, field.after) {
        (None | Some(Value::Null), Some(value)) => (value, field.recorded, Side::Before),
        (Some(value), None | Some(Value::Null)) => (value, field.other, Side::After),
        _ => return Err("Both sides have a value.".into()),
    };
    need(
        !field.path.is(&["spec", "replicas"]),
        "Stating the replicas takes them from an autoscaler, whatever the number.",
    )?;
    need(
        field.kind().is_built_in() && defaults::is_default(field.id, field.path, value, body, side),
        "The value is no default of a built-in kind.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_a_stated_default() {
        let scene = Scene::new("Service", "spec: {}", "spec: {type: ClusterIP}");
        assert_eq!(scene.change(), ["restated-default"]);
    }

    #[test]
    fn a_key_that_is_spelled_like_a_field_has_no_default() {
        let scene = Scene::new("ConfigMap", "data: {failurePolicy: Fail}", "data: {}");
        assert_eq!(scene.change(), ["real"]);
    }

    #[test]
    fn another_value_is_real() {
        let scene = Scene::new("Service", "spec: {}", "spec: {type: NodePort}");
        assert_eq!(scene.change(), ["real"]);
    }
}
