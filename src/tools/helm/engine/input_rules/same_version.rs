//! Pulumi shows a range, or nothing, as the version of a chart that it did not load.

use super::Input;
use crate::sift::{Answer, Rule, need};
use crate::tools::helm::engine::VersionRange;
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "same-version",
    "The version, once trimmed or resolved, is the one that is deployed.",
    applies,
);

fn applies(input: &Input<'_>) -> Answer {
    let text = |value: Option<&Value>| value.and_then(Value::scalar_text).unwrap_or_default();
    let (before, after) = (text(input.before), text(input.after));
    need(
        input.name() == "version"
            && VersionRange::parse(&after).is_some_and(|range| range.admits(&before)),
        "It is no range that admits the deployed version.",
    )
}

#[cfg(test)]
mod tests {
    use super::super::{Facts, release_verdicts};

    #[test]
    fn excuses_a_range_that_admits_the_deployed_version() {
        assert_eq!(
            release_verdicts("version: 1.2.3", "version: ' ^1.2'", &Facts::default()),
            ["same-version"]
        );
    }

    #[test]
    fn a_longer_version_is_real() {
        assert_eq!(
            release_verdicts("version: 0.11.1", "version: 0.11.10", &Facts::default()),
            ["real"]
        );
    }
}
