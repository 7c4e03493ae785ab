//! An import can recover only what Helm stores.

use super::Input;
use crate::sift::{Answer, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "not-recorded",
    "The release was imported, and Helm does not record this option, so the stack could not \
     know it.",
    applies,
);

fn applies(input: &Input<'_>) -> Answer {
    need(input.facts.is_imported, "The release was not imported.")?;
    let was_unknowable = match input.name() {
        "name" | "namespace" | "values" | "version" | "description" => false,
        // The import guesses where the chart is; Helm records only its name.
        "chart" => input
            .after
            .and_then(Value::as_str)
            .zip(input.facts.deployed_chart)
            .is_some_and(|(chart, name)| chart.contains(name)),
        _ => input.before.is_none_or(Value::is_zero),
    };
    need(was_unknowable, "Helm records it.")
}

#[cfg(test)]
mod tests {
    use super::super::{Facts, release_verdicts};

    #[test]
    fn excuses_options_after_an_import() {
        assert_eq!(
            release_verdicts(
                "timeout: 0",
                "{timeout: 600, repositoryOpts: {repo: a}}",
                &Facts {
                    is_imported: true,
                    ..Facts::default()
                }
            ),
            ["not-recorded"; 2]
        );
    }

    #[test]
    fn otherwise_they_are_real() {
        assert_eq!(
            release_verdicts("timeout: 0", "timeout: 600", &Facts::default()),
            ["real"]
        );
    }
}
