//! <https://kubernetes.io/docs/reference/access-authn-authz/rbac/#aggregated-clusterroles>

use crate::sift::drift::Drift;
use crate::sift::{Answer, Role, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "role-aggregation",
    "The ClusterRole has an aggregationRule, so the control plane writes its rules.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    let is_rule = field.kind().is("ClusterRole") && field.path.starts_with(&["rules"]);
    need(is_rule, "It is not in the rules of a ClusterRole.")?;
    let aggregates = [field.recorded, field.other].iter().all(|body| {
        body.get("aggregationRule")
            .is_some_and(|rule| !rule.is_blank())
    });
    need(aggregates, "The role aggregates no others.")?;
    need(
        drift.roles().all(|role| role != Role::Person),
        "A person owns the rules.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_aggregated_rules() {
        let scene = Scene::new(
            "ClusterRole",
            "{aggregationRule: {a: 1}, rules: []}",
            "{aggregationRule: {a: 1}, rules: [{verbs: [get]}]}",
        );
        assert_eq!(scene.drift(), ["role-aggregation"]);
    }

    #[test]
    fn a_rule_added_to_a_plain_role_is_real() {
        let scene = Scene::new("ClusterRole", "rules: []", "rules: [{verbs: [get]}]")
            .owned("kubectl-patch", "rules");
        assert_eq!(scene.drift(), ["real"]);
    }
}
