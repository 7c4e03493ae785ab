//! Inputs of a Pulumi Release that nobody wrote.

use super::Input;
use crate::sift::{Answer, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "computed-input",
    "The SDK or the provider computes this input, so it says nothing of what the program \
     wants.",
    applies,
);

fn applies(input: &Input<'_>) -> Answer {
    need(
        matches!(
            input.name(),
            "apiVersion" | "checksum" | "compat" | "kind" | "manifest" | "resourceNames"
        ),
        "The program gives this input.",
    )
}

#[cfg(test)]
mod tests {
    use super::super::{Facts, release_verdicts};

    #[test]
    fn excuses_compat_and_the_checksum() {
        assert_eq!(
            release_verdicts(
                "checksum: a",
                "{checksum: b, compat: 'true'}",
                &Facts::default()
            ),
            ["computed-input"; 2]
        );
    }

    #[test]
    fn a_value_of_that_name_is_real() {
        assert_eq!(
            release_verdicts(
                "values: {checksum: a}",
                "values: {checksum: b}",
                &Facts::default()
            ),
            ["real"]
        );
    }
}
