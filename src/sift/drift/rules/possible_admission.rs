//! Reading alone cannot tell admission from an edited copy applied under the deployer's name.
//! <https://kubernetes.io/docs/reference/access-authn-authz/extensible-admission-controllers/>

use crate::sift::drift::Drift;
use crate::sift::{Answer, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "possible-admission",
    "The deployer owns the field, nothing records what it sent, and a mutating webhook or \
     policy matches the object. --dry-run settles it.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    drift.may_be_admission()?;
    need(
        drift.field.evidence.dry_runs().is_none(),
        "A dry run has settled it.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn raised() -> Scene {
        Scene::new("Pod", "spec: {cpu: 1}", "spec: {cpu: 2}").owned("argocd-controller", "spec/cpu")
    }

    #[test]
    fn doubts_a_value_beside_a_matching_webhook() {
        let scene = raised().with_mutator();
        assert_eq!(scene.drift(), ["possible-admission"]);
    }

    #[test]
    fn with_no_webhook_it_is_real() {
        let scene = raised();
        assert_eq!(scene.drift(), ["real"]);
    }
}
