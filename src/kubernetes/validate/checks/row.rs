//! One row of `checks.txt`, whose head explains the form.

use std::ops::RangeInclusive;

use super::Place;
use super::check::{Check, Words, is_set};
use crate::kubernetes::validate::{Version, Violation};
use crate::value::{FieldPath, Step, Value};

pub(super) struct Row {
    paths: Vec<Words>,
    check: Check,
    conditions: Vec<Condition>,
    /// Those of Kubernetes that have this check, unless all do.
    versions: Option<RangeInclusive<Version>>,
}

struct Condition {
    field: &'static str,
    /// Without any, the condition is that the field is set.
    values: Option<Words>,
    is_negated: bool,
}

impl Row {
    pub(super) fn parse(line: &'static str) -> Option<Self> {
        let (row, versions) = match (line.split_once(" since 1."), line.split_once(" until 1.")) {
            (Some((row, minor)), _) => (row, Some((1, minor.parse().ok()?)..=(u32::MAX, 0))),
            (_, Some((row, minor))) => (row, Some((0, 0)..=(1, minor.parse().ok()?))),
            _ => (line, None),
        };
        let (row, conditions) = row.split_once(" if ").unwrap_or((row, ""));
        let mut words = row.split_whitespace();
        let steps = |path: &'static str| path.split('.').filter(|step| !step.is_empty()).collect();
        Some(Self {
            paths: words.next()?.split(',').map(steps).collect(),
            check: Check::parse(words.next()?, words.collect())?,
            conditions: conditions
                .split_whitespace()
                .map(Condition::parse)
                .collect(),
            versions,
        })
    }

    pub(super) fn check(
        &self,
        place: &Place<'_>,
        version: Option<Version>,
        found: &mut Vec<Violation>,
    ) {
        let is_in_force =
            (self.versions.as_ref()).is_none_or(|all| version.is_some_and(|it| all.contains(&it)));
        if !is_in_force || !self.conditions.iter().all(|it| it.holds(place)) {
            return;
        }
        let start = found.len();
        for steps in &self.paths {
            visit(
                place.path.clone(),
                Some(place.value),
                steps,
                &mut |path, value| {
                    self.check.run(place, path, value, found);
                },
            );
        }
        let because = self.conditions.iter().filter(|it| it.field != "kind");
        let because = Vec::from_iter(
            because
                .map(Condition::describe)
                .filter(|_| found.len() > start),
        );
        for violation in found[start..].iter_mut().filter(|_| !because.is_empty()) {
            let detail = format!("{} when {}", violation.detail, because.join(" and "));
            violation.detail = detail.trim_start().to_owned();
        }
    }
}

/// Visits each place that the steps lead to, also where it is absent, but not where it is hidden.
fn visit(
    mut path: FieldPath,
    value: Option<&Value>,
    steps: &[&str],
    each: &mut impl FnMut(&FieldPath, &Value),
) {
    let value = value.unwrap_or(&Value::Null);
    match steps.split_first() {
        _ if value.is_opaque() => {}
        None => each(&path, value),
        Some((&"*", rest)) => {
            for (step, inner) in Step::all_in(value) {
                visit(path.join(&[step]), Some(inner), rest, each);
            }
        }
        Some((name, rest)) => {
            path.push(Step::Field((*name).into()));
            visit(path, value.get(name), rest, each);
        }
    }
}

impl Condition {
    fn parse(text: &'static str) -> Self {
        let (field, values) = match text.split_once('=') {
            Some((field, values)) => (field, Some(values.split('|').collect())),
            None => (text, None),
        };
        Self {
            field: field.trim_matches('!'),
            values,
            is_negated: field.contains('!'),
        }
    }

    fn holds(&self, place: &Place<'_>) -> bool {
        let (steps, mut holds) = (Vec::from_iter(self.field.split('.')), false);
        visit(
            FieldPath::default(),
            Some(place.value),
            &steps,
            &mut |path, value| {
                let is_met = match &self.values {
                    Some(values) => values.contains(&&*value.scalar_text().unwrap_or_default()),
                    None => is_set(place, path, value),
                };
                holds |= is_met != self.is_negated;
            },
        );
        holds
    }

    fn describe(&self) -> String {
        let not = if self.is_negated { "not " } else { "" };
        let values = self.values.iter().flatten().filter(|it| !it.is_empty());
        match Vec::from_iter(values.copied()).join(" or ") {
            values if values.is_empty() => format!("{} is {not}set", self.field),
            values => format!("{} is {not}{values}", self.field),
        }
    }
}
