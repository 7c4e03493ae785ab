//! A label selector in the form of `matchLabels` and `matchExpressions`.

use crate::value::Value;

pub(super) fn is_empty(selector: &Value) -> bool {
    selector.entries_at(&[]).all(|(_, part)| part.is_blank())
}

pub(super) fn matches(selector: &Value, labels: &Value) -> bool {
    let holds = |expression: &Value| {
        let label = labels.get(expression.str_at(&["key"]).unwrap_or_default());
        let is_listed = label.is_some_and(|it| expression.items_at(&["values"]).contains(it));
        match expression.str_at(&["operator"]) {
            Some("In") => is_listed,
            Some("NotIn") => !is_listed,
            Some("Exists") => label.is_some(),
            _ => label.is_none(),
        }
    };
    let mut exact = selector.entries_at(&["matchLabels"]);
    exact.all(|(key, wanted)| labels.get(key) == Some(wanted))
        && selector.items_at(&["matchExpressions"]).iter().all(holds)
}
