//! Text that a controller parsed and wrote back in its own spelling, as EKS does with `aws-auth`.

use crate::input;
use crate::sift::{Answer, Drift, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "same-data",
    "A controller wrote the value back in its own spelling: the same number as text, or JSON or \
     YAML that holds the same data.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let is_same = match (drift.field.before, drift.field.after) {
        (Some(Value::String(before)), Some(Value::String(after))) => {
            data_in(before).is_some_and(|data| Some(data) == data_in(after))
        }
        (Some(Value::Int(number)), Some(Value::String(text)))
        | (Some(Value::String(text)), Some(Value::Int(number))) => {
            !drift.field.is_built_in() && number.to_string() == *text
        }
        _ => false,
    };
    need(is_same, "The two sides do not hold the same data.")?;
    need(!drift.owners().is_empty(), "The field has no owner.")?;
    drift.need_left_to_controllers()
}

/// Any text is YAML, as one long scalar, so only maps and lists count.
fn data_in(text: &str) -> Option<Vec<Value>> {
    let values: Vec<Value> = input::yaml::documents(text)
        .ok()?
        .into_iter()
        .map(|document| document.value)
        .collect();
    let is_data = |value: &Value| matches!(value, Value::Map(_) | Value::List(_));
    (!values.is_empty() && values.iter().all(is_data)).then_some(values)
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn written_back(text: &str, manager: &str) -> Vec<&'static str> {
        Scene::new(
            "ConfigMap",
            r#"data: {a: '{"x": [1, 2], "z": "w"}'}"#,
            &format!("data: {{a: '{text}'}}"),
        )
        .owned(manager, "data/a")
        .drift()
    }

    #[test]
    fn excuses_other_quotes_and_another_order_of_keys() {
        assert_eq!(written_back("{z: w, x: [1,2]}", "vpcLambda"), ["same-data"]);
    }

    #[test]
    fn other_data_or_a_persons_edit_is_real() {
        assert_eq!(written_back("{z: w, x: [2, 1]}", "vpcLambda"), ["real"]);
        assert_eq!(written_back("{z: w, x: [1,2]}", "kubectl-edit"), ["real"]);
    }
}
