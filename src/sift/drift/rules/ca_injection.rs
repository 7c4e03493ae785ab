//! The certificate by which the API server trusts a webhook, which only the cluster can know.
//! <https://cert-manager.io/docs/concepts/ca-injector/>

use crate::kubernetes::body;
use crate::sift::drift::Drift;
use crate::sift::{Answer, Role, Rule, need};
use crate::value::{Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "ca-injection",
    "A controller put its certificate in a caBundle: one that an annotation or a placeholder asks \
     for, or that of a webhook inside the cluster.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    const REQUESTS: [&str; 2] = [
        "cert-manager.io/inject-",
        "service.beta.openshift.io/inject-cabundle",
    ];
    let field = &drift.field;
    let is_bundle = field.path.ends_with(&["caBundle"]) && !field.kind().holds_data();
    need(
        is_bundle && field.after.is_some(),
        "No caBundle was written.",
    )?;
    drift.need_left_to_controllers()?;
    let mut annotations = field.recorded.entries_at(&["metadata", "annotations"]);
    let is_requested =
        annotations.any(|(key, _)| REQUESTS.iter().any(|request| key.starts_with(request)));
    let declared = field
        .before
        .and_then(Value::as_str)
        .and_then(body::decode_base64);
    // Operators ship a throw-away certificate, since the server refuses one that does not parse.
    let is_in_cluster = field
        .path
        .ancestor(1)
        .follow(field.recorded, Side::Before)
        .is_some_and(|client| client.get("service").is_some());
    let is_rotated = is_in_cluster
        && drift
            .author()
            .is_some_and(|author| drift.role(author) == Role::Controller);
    let is_open = field.before.is_none_or(Value::is_blank)
        || declared.is_some_and(|bundle| bundle.trim_ascii().is_empty());
    need(
        is_requested || is_open || is_rotated,
        "A bundle is declared, and nothing asks for another.",
    )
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

    #[test]
    fn a_key_of_that_name_in_a_config_map_is_data() {
        let scene = Scene::new("ConfigMap", "data: {caBundle: ''}", "data: {caBundle: new}");
        assert_eq!(
            scene.owned("hotfix-bot", "data/caBundle").drift(),
            ["unrecognised-writer"]
        );
    }

    #[test]
    fn only_a_controller_may_rotate_the_bundle_of_a_service() {
        let rotated = |manager| {
            Scene::new(
                "APIService",
                "spec: {caBundle: b2xk, service: {name: a}}",
                "spec: {caBundle: bmV3, service: {name: a}}",
            )
            .owned(manager, "spec/caBundle")
            .drift()
        };
        assert_eq!(rotated("controller"), ["ca-injection"]);
        assert_eq!(rotated("hotfix-bot"), ["real"]);
    }
}
