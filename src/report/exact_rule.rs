//! The ignore rule that matches one finding and nothing else, for `accept` to write or a reader to
//! paste.

use serde_json::Value;

use super::json::escape_invisible;
use super::redact::{MASK, has_mask};
use super::words::given_name;
use super::yaml::scalar;
use super::{Edit, Finding, Report};

/// Each part has the name of its key in the configuration.
pub(crate) struct ExactRule<'a> {
    pub resource: Vec<(&'static str, &'a str)>,
    pub path: String,
    /// None if the report does not show it. Null if the field or the object is gone.
    pub value: Option<Value>,
    /// Where it shows a part of a map or a list: that part, with null for the rest.
    pub shown_part: Option<Value>,
    pub comparison: &'static str,
    pub target: Option<&'a str>,
}

impl<'a> ExactRule<'a> {
    /// None if no rule can name the finding's place alone.
    pub(crate) fn of(report: &'a Report, finding: &'a Finding) -> Option<Self> {
        let resource = &finding.resource;
        let group = resource.api_version.split_once('/');
        // Beside mapped clusters, the empty name stands for the run's own.
        let own_cluster = (report.scope.live.len() > 1).then_some("");
        let selectors = [
            ("apiGroup", Some(group.map_or("", |(group, _)| group))),
            ("kind", Some(&*resource.kind)),
            ("namespace", resource.namespace.as_deref()),
            ("name", Some(&*resource.name)),
            ("cluster", resource.cluster.as_deref().or(own_cluster)),
        ];
        let selectors = selectors.into_iter();
        let rule = Self {
            resource: Vec::from_iter(selectors.filter_map(|(key, it)| Some((key, it?)))),
            path: without_wildcards(finding.path.as_deref().unwrap_or_default()),
            value: value_of(finding),
            shown_part: (finding.after.clone().map(without_masked)).filter(|it| !it.is_null()),
            comparison: finding.comparison.word(),
            target: given_name(&report.target),
        };
        // Names are always patterns, and a masked one is not the real one.
        let mut names = rule.resource.iter().map(|it| it.1).chain(rule.target);
        let is_inexact = names.any(|name| name.contains(['*', '?']) || name.contains(MASK));
        (!is_inexact && !rule.path.contains(MASK)).then_some(rule)
    }

    /// The lines to paste under `ignore:`. A long value is left out.
    pub(super) fn lines(&self) -> Vec<String> {
        const LONGEST: usize = 200;
        let spell = |(key, name): &(&str, &str)| format!("{key}: {}", scalar(name));
        let selectors = Vec::from_iter(self.resource.iter().map(spell));
        let value = self.value.as_ref().map(|value| match value {
            Value::String(text) => scalar(text),
            value => escape_invisible(&value.to_string()),
        });
        let lines = [
            Some(format!("- resource: {{{}}}", selectors.join(", "))),
            Some(format!("  path: {}", scalar(&self.path))),
            (value.filter(|it| it.len() <= LONGEST)).map(|value| format!("  value: {value}")),
            Some(format!("  comparison: {}", self.comparison)),
            (self.target).map(|target| format!("  target: {}", scalar(target))),
            Some(format!("  reason: {}", Self::REASON)),
        ];
        lines.into_iter().flatten().collect()
    }

    /// What stands where the reader gives a reason.
    pub(crate) const REASON: &'static str = "why this is fine";
}

fn value_of(finding: &Finding) -> Option<Value> {
    match &finding.after {
        None if finding.edit == Edit::Removed => Some(Value::Null),
        _ if finding.path.is_none() || finding.values_hidden => None,
        after => after.clone().filter(|it| !has_mask(&it.to_string())),
    }
}

fn without_masked(value: Value) -> Value {
    match value {
        Value::String(text) if has_mask(&text) => Value::Null,
        Value::Array(items) => items.into_iter().map(without_masked).collect(),
        Value::Object(map) => {
            (map.into_iter().map(|(key, it)| (key, without_masked(it)))).collect()
        }
        other => other,
    }
}

/// A report quotes every key that holds one of these, and in quotes an escape is no wildcard.
fn without_wildcards(path: &str) -> String {
    path.replace('*', r"\u002a").replace('?', r"\u003f")
}
