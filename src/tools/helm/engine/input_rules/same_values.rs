//! Values that differ in how they are given, and not in what the chart sees.

use super::Input;
use crate::sift::{Answer, Rule, need};
use crate::value::{Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "same-values",
    "Merged with the chart's defaults, the values are the same.",
    applies,
);

fn applies(input: &Input<'_>) -> Answer {
    let Some((before, after)) = input.facts.merged.filter(|_| input.name() == "values") else {
        return Err("It is no value of a chart whose defaults are known.".into());
    };
    // A list replaces its default as a whole.
    let path = input.path.up_to_item(|_| true);
    let seen = |values| {
        path.follow(values, Side::Before)
            .filter(|value| !is_nothing(value))
    };
    need(
        seen(before) == seen(after),
        "Merged with the chart's defaults, the values still differ.",
    )
}

fn is_nothing(value: &Value) -> bool {
    matches!(value, Value::Null | Value::Map(_)) && value.is_blank()
}

#[cfg(test)]
mod tests {
    use super::super::{Facts, release_verdicts};
    use crate::testing::yaml;

    #[test]
    fn excuses_a_restated_default() {
        let merged = yaml("values: {a: 1}");
        assert_eq!(
            release_verdicts(
                "values: {}",
                "values: {a: 1}",
                &Facts {
                    merged: Some((&merged, &merged)),
                    ..Facts::default()
                }
            ),
            ["same-values"]
        );
    }

    #[test]
    fn a_null_that_deletes_a_default_is_real() {
        let (old, new) = (yaml("values: {a: 1}"), yaml("values: {a: null}"));
        assert_eq!(
            release_verdicts(
                "values: {}",
                "values: {a: null}",
                &Facts {
                    merged: Some((&old, &new)),
                    ..Facts::default()
                }
            ),
            ["real"]
        );
    }
}
