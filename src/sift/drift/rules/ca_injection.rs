//! Certificates that a controller is asked to fill in.

use crate::kubernetes::body;
use crate::sift::drift::Drift;
use crate::sift::{Answer, Rule};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "ca-injection",
    "A controller filled in a caBundle, which an annotation or a placeholder asks it to do.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    const REQUESTS: [&str; 2] = [
        "cert-manager.io/inject-",
        "service.beta.openshift.io/inject-cabundle",
    ];
    let field = &drift.field;
    if !field.path.ends_with(&["caBundle"])
        || field.after.is_none()
        || !drift.is_left_to_controllers()
    {
        return Ok(false);
    }
    let mut annotations = field.recorded.entries_at(&["metadata", "annotations"]);
    let is_requested =
        annotations.any(|(key, _)| REQUESTS.iter().any(|request| key.starts_with(request)));
    let declared = field
        .before
        .and_then(Value::as_str)
        .and_then(body::decode_base64);
    Ok(is_requested || declared.is_some_and(|bundle| bundle.trim_ascii().is_empty()))
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_a_filled_placeholder() {
        let scene = Scene::new(
            "APIService",
            "spec: {caBundle: Cg==}",
            "spec: {caBundle: bmV3}",
        )
        .owned("manager", "spec/caBundle");
        assert_eq!(scene.drift(), ["ca-injection"]);
    }

    #[test]
    fn a_bundle_replaced_unasked_is_real() {
        let scene = Scene::new(
            "APIService",
            "spec: {caBundle: b2xk}",
            "spec: {caBundle: bmV3}",
        )
        .owned("manager", "spec/caBundle");
        assert_eq!(scene.drift(), ["real"]);
    }
}
