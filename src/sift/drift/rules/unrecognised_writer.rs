//! Not knowing who wrote a field is no evidence that a controller did.

use crate::sift::{Answer, Drift, Role, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "unrecognised-writer",
    "The field is not declared, and nothing shows whether the manager that added it is a \
     controller or a person's tool. List it under managers in driftsift.yaml, as one or the other.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    drift.need_addition()?;
    drift.need_left_to_controllers()?;
    need(
        drift.roles().any(|role| role == Role::Unrecognised),
        "No owner is unrecognised.",
    )
}

pub(super) fn note(drift: &Drift<'_>) -> Option<String> {
    let name = serde_json::Value::from(drift.author()?.name.as_str());
    Some(format!(
        "Nothing shows whether a controller or a person added this. Say which in driftsift.yaml: \
         `managers: {{controllers: [{name}]}}` or `managers: {{people: [{name}]}}`."
    ))
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn annotated(key: &str) -> Vec<&'static str> {
        Scene::new(
            "Pod",
            "metadata: {}",
            &format!("metadata: {{annotations: {{{key}: x}}}}"),
        )
        .owned(
            "hotfix-bot",
            &format!("metadata/annotations/{}", key.replace('/', "~")),
        )
        .drift()
    }

    #[test]
    fn doubts_an_addition_by_a_name_that_nothing_speaks_for() {
        assert_eq!(annotated("debug"), ["unrecognised-writer"]);
    }

    #[test]
    fn a_note_under_its_own_domain_is_a_controllers() {
        assert_eq!(annotated("example.com/seen"), ["controller-addition"]);
    }
}
