//! A label selector, as text such as `tier=web,env in (eu,us),!canary`, or as an object has it.
//!
//! <https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/#label-selectors>

use crate::value::Value;

pub(crate) struct Selector(Vec<Requirement>);

struct Requirement {
    key: String,
    /// None if any value will do.
    values: Option<Vec<Value>>,
    is_negated: bool,
}

impl Selector {
    /// From `matchLabels` and `matchExpressions`. None if an operator is not valid.
    pub(crate) fn of(selector: &Value) -> Option<Self> {
        let exact = selector.entries_at(&["matchLabels"]).map(|(key, value)| {
            Some(Requirement {
                key: key.to_string(),
                values: Some(vec![value.clone()]),
                is_negated: false,
            })
        });
        let expressions = selector.items_at(&["matchExpressions"]).iter();
        let all = exact.chain(expressions.map(Requirement::of));
        all.collect::<Option<_>>().map(Self)
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut is_in_set = false;
        let ends_requirement = |character| {
            is_in_set = character == '(' || is_in_set && character != ')';
            character == ',' && !is_in_set
        };
        let requirements = text
            .split(ends_requirement)
            .map(str::trim)
            .filter(|text| !text.is_empty());
        requirements
            .map(Requirement::parse)
            .collect::<Option<_>>()
            .map(Self)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn matches(&self, labels: &Value) -> bool {
        self.0.iter().all(|it| {
            let is_wanted = |held| it.values.as_ref().is_none_or(|all| all.contains(held));
            labels.get(&it.key).is_some_and(is_wanted) != it.is_negated
        })
    }

    pub(crate) fn selects(&self, object: &Value) -> bool {
        self.matches(object.at(&["metadata", "labels"]).unwrap_or(&Value::Null))
    }
}

impl Requirement {
    fn of(expression: &Value) -> Option<Self> {
        let (has_values, is_negated) = match expression.str_at(&["operator"])? {
            "In" => (true, false),
            "NotIn" => (true, true),
            "Exists" => (false, false),
            "DoesNotExist" => (false, true),
            _ => return None,
        };
        Some(Self {
            key: expression.str_at(&["key"]).unwrap_or_default().to_owned(),
            values: has_values.then(|| expression.items_at(&["values"]).to_vec()),
            is_negated,
        })
    }

    fn parse(text: &str) -> Option<Self> {
        let (key, values, is_negated) = if let Some((head, set)) = text.split_once('(') {
            let (key, operator) = head.trim().rsplit_once(' ')?;
            let is_negated = operator == "notin";
            (is_negated || operator == "in").then_some(())?;
            (key, Some(set.strip_suffix(')')?), is_negated)
        } else if let Some((key, value)) = text.split_once('=') {
            (
                key.trim_end_matches('!'),
                Some(value.trim_start_matches('=')),
                key.ends_with('!'),
            )
        } else {
            (text.trim_start_matches('!'), None, text.starts_with('!'))
        };
        let key = key.trim();
        let is_key = key
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
        (is_key && !key.is_empty()).then(|| Self {
            key: key.to_owned(),
            values: values.map(|all| all.split(',').map(|it| it.trim().into()).collect()),
            is_negated,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn reads_every_kind_of_requirement() {
        let matches = |text| {
            Selector::parse(text)
                .unwrap()
                .matches(&yaml("{a: x, b: z}"))
        };
        for text in [
            "",
            "a=x",
            "a == x, b",
            "a in (w, x),!c",
            "c notin (x)",
            "a!=w",
        ] {
            assert!(matches(text), "{text}");
        }
        for text in ["a=w", "a=x,c", "!a", "a notin (w,x)", "c in (x)", "b != z"] {
            assert!(!matches(text), "{text}");
        }
        assert!(Selector::parse("a near (x)").is_none());
    }

    #[test]
    fn knows_four_operators() {
        let matches = |operator| {
            let text = format!("matchExpressions: [{{key: a, operator: {operator}, values: [w]}}]");
            Selector::of(&yaml(&text)).map(|it| it.matches(&yaml("{a: x}")))
        };
        let answers = ["In", "NotIn", "Exists", "DoesNotExist", "in"].map(matches);
        assert_eq!(
            answers,
            [Some(false), Some(true), Some(true), Some(false), None]
        );
    }
}
