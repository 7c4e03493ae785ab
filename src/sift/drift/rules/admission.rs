//! Mutating admission runs after ownership is recorded, so what it changes stays the deployer's.
//! <https://kubernetes.io/docs/reference/access-authn-authz/admission-controllers/>

use crate::kubernetes::fields;
use crate::sift::{Answer, Drift, LastWrite, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "admission",
    "The deployer still owns the field and is known to have sent what is declared, and the cluster \
     has something that can change it on the way in.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    match drift.last_write() {
        None => Err("The field is not left to the deployer.".into()),
        Some(LastWrite::Unrecorded) => Err("Nothing records what the deployer sent.".into()),
        Some(LastWrite::Other) => Err("Something else was sent under the deployer's name.".into()),
        Some(LastWrite::AsDeclared) => need(
            may_be_the_servers_own(drift) || !drift.field.evidence.stores_as_sent(),
            "The cluster has nothing that could change it on the way in.",
        ),
    }
}

/// Whether the API server does such a thing with no webhook or policy, which cannot be listed.
fn may_be_the_servers_own(drift: &Drift<'_>) -> bool {
    let field = &drift.field;
    // It fills in and drops fields of its types, and never an item of a list or a key of the
    // user's.
    let is_typed = field.kind().is_built_in()
        && field.path.last_field().is_some()
        && !fields::is_free_text(field.kind(), field.path);
    let fills_or_drops = field.before.is_none_or(Value::is_zero) || field.after.is_none();
    // Its built-in plugins add to a Pod's lists, and one of them sets the pull policy.
    let is_plugins = field.kind().is("Pod")
        && (drift.is_addition() || field.path.ends_with(&["imagePullPolicy"]));
    is_plugins || is_typed && fills_or_drops && !fields::concerns_access(field.kind(), field.path)
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn mirrored() -> Scene {
        Scene::new("Pod", "spec: {image: web}", "spec: {image: mirror/web}")
            .in_release("shop")
            .with_mutator()
    }

    #[test]
    fn excuses_a_field_that_helm_still_owns() {
        let scene = mirrored().owned("helm", "spec/image");
        assert_eq!(scene.drift(), ["admission"]);
    }

    #[test]
    fn what_a_failed_revision_applied_is_real() {
        let scene = mirrored()
            .owned("helm", "spec/image")
            .with_later_revision("spec: {image: mirror/web}");
        assert_eq!(scene.drift(), ["real"]);
    }

    #[test]
    fn in_a_cluster_with_no_admission_it_is_real() {
        let scene =
            Scene::new("Pod", "spec: {image: web}", "spec: {image: fix}").in_release("shop");
        assert_eq!(scene.owned("helm", "spec/image").drift(), ["real"]);
    }

    #[test]
    fn a_restore_is_not_the_deployer_though_it_owns_the_marks() {
        let scene = mirrored()
            .owned("velero", "spec/image")
            .owned("velero", "metadata/annotations/meta.helm.sh~release-name");
        assert_eq!(scene.drift(), ["real"]);
    }
}
