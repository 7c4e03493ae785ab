//! A Helm release's own inputs: its chart, version, values and options.

pub(super) mod rules;
pub(crate) mod state;

use super::drift::sealed;
use super::{Judged, Trial, gaps};
use crate::diff::{Difference, diff};
use crate::sources::Hints;
use crate::value::{Path, Value};

/// What is known of a release besides the two sets of inputs.
#[derive(Default)]
pub(crate) struct Facts<'a> {
    /// The two sets again, with `values` merged over the chart's defaults.
    pub merged: Option<(&'a Value, &'a Value)>,
    pub deployed_chart: Option<&'a str>,
    /// Whether the desired chart is a local one that has the deployed one's name.
    pub is_same_chart: bool,
    pub is_imported: bool,
    pub keeps_earlier_values: bool,
}

pub(in crate::sift) struct Input<'a> {
    path: &'a Path,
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
        Some(Value::Sealed) if is_same_revision => Judged::new(difference, &sealed::UNMOVED),
        Some(Value::Sealed) if difference.after.is_some() => {
            Judged::new(difference, &sealed::MOVED)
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
        let gap = gaps::judge(&by_rule.difference, hints)
            .filter(|_| is_content || by_rule.judgement.rule.is_none());
        gap.unwrap_or_else(|| vec![by_rule])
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
    let judgement = Trial::default().by(rules::RULES, &input).judgement();
    Judged::new(difference, judgement)
}
