//! Helm 3 renders the nulls in a chart's default values, and Helm 4.2 drops them. Other minor
//! versions differ too, and a record names only the major one.

use super::Change;
use crate::sift::{Answer, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "other-helm",
    "The release was deployed with another version of Helm than is at hand, and the two render \
     null values differently. Put that version on PATH as helm, helm3 or helm4.",
    applies,
);

fn applies(change: &Change<'_>) -> Answer {
    let (field, renders) = (change.field, change.renders);
    let deployed = renders.as_deployed.first().and_then(Option::as_ref);
    let comes_from_no_edit =
        renders.has_nulls_moved_by_helm && deployed.is_some_and(|body| field.is_as_in(body));
    need(
        renders.may_differ_by_helm || comes_from_no_edit,
        "The Helm at hand renders as the one that deployed it.",
    )?;
    need(
        is_about_nulls(field.before, field.after) || change.is_of_checksum(),
        "The difference has nothing to do with null values.",
    )
}

pub(crate) fn is_about_nulls(before: Option<&Value>, after: Option<&Value>) -> bool {
    let count_nulls = |side: Option<&Value>| match side {
        Some(Value::String(text)) => ["null", "<nil>", "<no value>"]
            .iter()
            .map(|word| text.matches(word).count())
            .sum(),
        side => usize::from(
            side.is_some_and(|value| value.any(&mut |part| matches!(part, Value::Null))),
        ),
    };
    count_nulls(before) != count_nulls(after)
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
