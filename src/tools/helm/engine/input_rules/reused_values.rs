//! Helm keeps earlier values under `reuseValues`, and when an upgrade gives none.

use super::Input;
use crate::sift::{Answer, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "reused-values",
    "Helm kept this value from an earlier revision when the release was last deployed.",
    applies,
);

fn applies(input: &Input<'_>) -> Answer {
    need(
        input.facts.keeps_earlier_values,
        "The deploy keeps no earlier values.",
    )?;
    need(
        input.name() == "values" && input.before.is_none(),
        "It is no value that only the record has.",
    )
}

#[cfg(test)]
mod tests {
    use super::super::{Facts, release_verdicts};

    #[test]
    fn excuses_a_kept_value() {
        assert_eq!(
            release_verdicts(
                "values: {}",
                "values: {a: 1}",
                &Facts {
                    keeps_earlier_values: true,
                    ..Facts::default()
                }
            ),
            ["reused-values"]
        );
    }

    #[test]
    fn a_changed_value_is_real() {
        assert_eq!(
            release_verdicts(
                "values: {a: 0}",
                "values: {a: 1}",
                &Facts {
                    keeps_earlier_values: true,
                    ..Facts::default()
                }
            ),
            ["real"]
        );
    }
}
