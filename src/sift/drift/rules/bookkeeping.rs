//! Labels and annotations by which tools keep track of an object.
//! <https://kubernetes.io/docs/reference/labels-annotations-taints/>

use crate::sift::{Answer, Drift, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "bookkeeping",
    "The label or annotation is how a deployer marks its objects, or how a controller counts \
     rollouts.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    const COUNTERS: [&str; 2] = [
        "deployment.kubernetes.io/revision",
        "deprecated.daemonset.template.generation",
    ];
    let field = &drift.field;
    match drift.own_mark() {
        Some(mark) => need(
            field.after.and_then(Value::as_str) == Some(&mark.value),
            "The deployer gives its mark another value.",
        ),
        None => need(
            COUNTERS
                .iter()
                .any(|key| field.path.is(&["metadata", "annotations", key])),
            "It is neither the deployer's mark nor a count of rollouts.",
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_the_marks_of_the_release() {
        let scene = Scene::new(
            "Pod",
            "metadata: {labels: {app.kubernetes.io/managed-by: us}}",
            "metadata: {labels: {app.kubernetes.io/managed-by: Helm}, annotations: \
             {meta.helm.sh/release-name: shop}}",
        )
        .in_release("shop");
        assert_eq!(scene.drift(), ["bookkeeping"; 2]);
    }

    #[test]
    fn the_mark_of_another_release_is_real() {
        let scene = Scene::new(
            "Pod",
            "metadata: {}",
            "metadata: {annotations: {meta.helm.sh/release-name: other}}",
        )
        .in_release("shop")
        .owned("helm", "metadata/annotations/meta.helm.sh~release-name");
        assert_eq!(scene.drift(), ["real"]);
    }
}
