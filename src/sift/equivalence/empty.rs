//! A field that is empty on one side and absent on the other.
//! <https://github.com/kubernetes/community/blob/master/contributors/devel/sig-architecture/api-conventions.md#optional-vs-required>

use crate::kubernetes::fields;
use crate::sift::{Answer, Field, Rule, need};
use crate::value::{FieldPath, Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "empty",
    "The field is null, empty or a zero that the API server does not store, which is the same as \
     leaving it out.",
    applies,
);

fn applies(field: &Field<'_>) -> Answer {
    let is_nothing = |value: Option<&Value>| match value {
        None | Some(Value::Null) => true,
        Some(zero) if field.is_built_in() => {
            fields::zero_means_absent(field.kind(), field.path, zero)
        }
        Some(value) => is_embedded_blank(field.path, value),
    };
    // The server stores a null in a map of text as an empty string.
    if matches!(field.before, Some(Value::Null)) && field.after == Some(&"".into()) {
        return Ok(());
    }
    need(
        is_nothing(field.before) && is_nothing(field.after),
        "One side has a value that means something.",
    )?;
    need(
        !takes_a_selector_with_it(field),
        "An empty selector selects everything.",
    )
}

/// Custom kinds embed Kubernetes' own types, and Go writes these parts of them even when empty. Any
/// other empty map may be a setting, as in `automated: {}`.
fn is_embedded_blank(path: &FieldPath, value: &Value) -> bool {
    const PLACES: [&[&str]; 6] = [
        &["containers", "[]", "resources"],
        &["initContainers", "[]", "resources"],
        &["podTemplate", "metadata"],
        &["template", "metadata"],
        &["volumeClaimTemplates", "[]", "metadata"],
        &["volumeClaimTemplates", "[]", "status"],
    ];
    *value == Value::empty_map() && PLACES.iter().any(|end| path.ends_with(end))
}

/// `namespaceSelector: {matchLabels: {}}` holds only an empty field, and yet selects everything.
fn takes_a_selector_with_it(field: &Field<'_>) -> bool {
    let parent = field.path.ancestor(1);
    let has_parent = |body, side| {
        parent
            .follow(body, side)
            .is_some_and(|parent| parent.as_map().is_some())
    };
    fields::means_something_when_empty(field.kind(), &parent)
        && !parent.ends_with(&["emptyDir"])
        && has_parent(field.recorded, Side::Before) != has_parent(field.other, Side::After)
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_zeros_that_the_server_drops() {
        let scene = Scene::new(
            "Pod",
            "spec: {hostPID: false, tolerations: [], priorityClassName: '', affinity: }",
            "spec: {securityContext: {}}",
        );
        assert_eq!(scene.drift(), ["empty"; 5]);
    }

    #[test]
    fn in_a_custom_resource_only_the_blanks_of_embedded_types_mean_nothing() {
        let scene = Scene::new(
            "Widget",
            "spec: {containers: [{name: a}]}",
            "spec: {automated: {}, containers: [{name: a, resources: {}}]}",
        );
        assert_eq!(
            scene.owned("kubectl-edit", "spec/automated").drift(),
            ["real", "empty"]
        );
    }

    #[test]
    fn a_zero_that_the_server_keeps_is_real() {
        let scene = Scene::new(
            "Pod",
            "spec: {automountServiceAccountToken: false, labels: {a: ''}, labelSelector: \
             {matchLabels: {}}}",
            "spec: {}",
        );
        assert_eq!(scene.drift(), ["real"; 3]);
    }
}
