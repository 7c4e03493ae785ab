//! The state keeps a manifest as it was written, and the provider converts it before it is sent.

use crate::sift::{Answer, Field, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "converted-type",
    "The value is the same, as text on one side and as a number or a boolean on the other. \
     Terraform's provider converts it to the type that the schema has.",
    applies,
);

fn applies(field: &Field<'_>) -> Answer {
    need(
        is_converted(field.before, field.after),
        "The two sides are not the same as text.",
    )
}

fn is_converted(before: Option<&Value>, after: Option<&Value>) -> bool {
    let [before, after] = [before, after].map(|value| value.and_then(Value::scalar_text));
    before.is_some() && before == after
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn excuses_a_number_that_became_text() {
        assert!(is_converted(Some(&Value::Int(8080)), Some(&"8080".into())));
    }

    #[test]
    fn another_number_is_real() {
        assert!(!is_converted(Some(&Value::Int(8080)), Some(&"8081".into())));
    }
}
