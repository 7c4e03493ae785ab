//! Helm 4 drops the nulls in a chart's default values, and Helm 3 renders them.

use super::Change;
use crate::sift::{Answer, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "other-helm",
    "The release was deployed with another major version of Helm than is at hand, and the two \
     render null values differently. Put that version on PATH as helm3 or helm4.",
    applies,
);

fn applies(change: &Change<'_>) -> Answer {
    let count_nulls = |side: Option<&Value>| match side {
        Some(Value::String(text)) => ["null", "<nil>", "<no value>"]
            .iter()
            .map(|word| text.matches(word).count())
            .sum(),
        side => usize::from(
            side.is_some_and(|value| value.any(&mut |part| matches!(part, Value::Null))),
        ),
    };
    let field = change.field;
    let is_about_nulls = count_nulls(field.before) != count_nulls(field.after);
    need(
        change.renders.may_differ_by_helm,
        "The Helm at hand renders as the one that deployed it.",
    )?;
    need(
        is_about_nulls || change.is_of_checksum(),
        "The difference has nothing to do with null values.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn rendered(text: &str) -> Vec<&'static str> {
        Scene::new(
            "ConfigMap",
            "a: 'port=80 proxy=null'",
            &format!("a: {text}"),
        )
        .with_renders(|renders| renders.may_differ_by_helm = true)
        .change()
    }

    #[test]
    fn doubts_a_null_that_is_gone() {
        assert_eq!(rendered("port=80"), ["other-helm"]);
    }

    #[test]
    fn any_other_edit_is_real() {
        assert_eq!(rendered("port=81 proxy=null"), ["real"]);
    }
}
