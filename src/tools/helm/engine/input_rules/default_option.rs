//! Pulumi's state spells out every option that the program leaves unset.

use super::Input;
use crate::sift::{Answer, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "default-option",
    "The option is at its default on both sides, spelled out on one and left out on the \
     other.",
    applies,
);

fn applies(input: &Input<'_>) -> Answer {
    const DEFAULT_TIMEOUT: Value = Value::Int(300);
    let is_default = |value: Option<&Value>| {
        value.is_none_or(|value| {
            value.is_zero() || input.name() == "timeout" && *value == DEFAULT_TIMEOUT
        })
    };
    need(
        input.name() != "values" && is_default(input.before) && is_default(input.after),
        "It is no option that is at its default on both sides.",
    )
}

#[cfg(test)]
mod tests {
    use super::super::{Facts, release_verdicts};

    #[test]
    fn excuses_unset_options() {
        assert_eq!(
            release_verdicts(
                "{atomic: false, timeout: 0}",
                "timeout: 300",
                &Facts::default()
            ),
            ["default-option"; 2]
        );
    }

    #[test]
    fn an_option_turned_off_is_real() {
        assert_eq!(
            release_verdicts("atomic: true", "{}", &Facts::default()),
            ["real"]
        );
    }
}
