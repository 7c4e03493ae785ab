//! The rules for a Helm release's chart, version, values and options.

mod computed_input;
mod default_option;
mod machine_dependent;
mod not_recorded;
mod reused_values;
mod same_values;
mod same_version;

use crate::diff::{Difference, diff};
use crate::model::Hints;
use crate::sift::{About, Answer, Judged, Rule, Trial, describe, opaque};
use crate::tools::sealed;
use crate::value::{FieldPath, Value};

type Test = fn(&Input<'_>) -> Answer;

/// The first rule that applies decides.
const RULES: &[Rule<Test>] = &[
    computed_input::RULE,
    default_option::RULE,
    machine_dependent::RULE,
    not_recorded::RULE,
    same_version::RULE,
    same_values::RULE,
    reused_values::RULE,
];

pub(super) fn all() -> impl Iterator<Item = &'static About> {
    describe(RULES)
}

/// What is known of a release besides the two sets of inputs.
#[derive(Default)]
pub(crate) struct Facts<'a> {
    /// The two sets again, with `values` merged over the chart's defaults.
    pub merged: Option<(&'a Value, &'a Value)>,
    pub deployed_chart: Option<&'a str>,
    /// Whether the desired chart is the deployed one, wherever it now lies.
    pub is_same_chart: bool,
    pub is_imported: bool,
    pub keeps_earlier_values: bool,
}

struct Input<'a> {
    path: &'a FieldPath,
    before: Option<&'a Value>,
    after: Option<&'a Value>,
    facts: &'a Facts<'a>,
}

impl Input<'_> {
    fn name(&self) -> &str {
        self.path.fields().next().unwrap_or_default()
    }
}

/// The stack's inputs against Helm's record.
pub(crate) fn drift<'a>(
    stack: &'a Value,
    record: &'a Value,
    is_same_revision: bool,
    facts: &Facts<'_>,
) -> Vec<Judged<'a>> {
    let judge = |difference: Difference<'a>| match difference.before {
        Some(Value::Sealed) if is_same_revision => Judged::new(difference, &sealed::SEALED_UNMOVED),
        Some(Value::Sealed) if difference.after.is_some() => {
            Judged::new(difference, &sealed::SEALED_MOVED)
        }
        _ => judge(difference, facts),
    };
    differences(stack, record).map(judge).collect()
}

pub(crate) fn change<'a>(
    recorded: &'a Value,
    desired: &'a Value,
    hints: &Hints,
    facts: &Facts<'_>,
) -> Vec<Judged<'a>> {
    let judge = |difference: Difference<'a>| {
        let by_rule = judge(difference, facts);
        // An unknown version or value may turn out to be anything; a computed input never matters.
        let is_content = matches!(
            by_rule.difference.path.fields().next(),
            Some("values" | "version")
        );
        let by_hints = opaque::judge(&by_rule.difference, hints)
            .filter(|_| is_content || by_rule.judgement.rule.is_none());
        by_hints.unwrap_or_else(|| vec![by_rule])
    };
    differences(recorded, desired).flat_map(judge).collect()
}

fn differences<'a>(before: &'a Value, after: &'a Value) -> impl Iterator<Item = Difference<'a>> {
    diff(before, after, &|_| Vec::new()).into_iter()
}

fn judge<'a>(difference: Difference<'a>, facts: &Facts<'_>) -> Judged<'a> {
    let input = Input {
        path: &difference.path,
        before: difference.before,
        after: difference.after,
        facts,
    };
    let judgement = Trial::default().by(RULES, |test| test(&input)).judgement();
    Judged::new(difference, judgement)
}

#[cfg(test)]
fn release_verdicts(before: &str, after: &str, facts: &Facts) -> Vec<&'static str> {
    use crate::testing::{rule_names, yaml};
    rule_names(&change(
        &yaml(before),
        &yaml(after),
        &Hints::default(),
        facts,
    ))
}
