//! The ignore rule that a reader can paste: one that matches a finding and nothing else.

use serde_json::Value;

use crate::report::json::escape_invisible;
use crate::report::redact::{MASK, has_mask};
use crate::report::yaml::scalar;
use crate::report::{Edit, Finding, Report};

/// The rule's lines. None if no rule can match this finding alone.
pub(super) fn of(report: &Report, finding: &Finding) -> Option<Vec<String>> {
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
    let selectors = selectors
        .into_iter()
        .filter_map(|(key, it)| Some((key, it?)));
    let target = Some(&*report.target).filter(|target| *target != "default");
    let path = finding.path.as_deref().unwrap_or_default();

    // Names are always patterns, a masked one is not the real one, and the path of a list covers
    // every edit inside it as well as its order.
    let mut names = selectors.clone().map(|(_, name)| name).chain(target);
    let is_inexact = names.any(|name| name.contains(['*', '?']) || name.contains(MASK));
    if is_inexact || path.contains(MASK) || finding.edit == Edit::Reordered {
        return None;
    }
    let selectors = Vec::from_iter(selectors.map(|(key, name)| format!("{key}: {}", scalar(name))));
    let lines = [
        Some(format!("- resource: {{{}}}", selectors.join(", "))),
        Some(format!("  path: {}", scalar(&without_wildcards(path)))),
        value_of(finding).map(|value| format!("  value: {value}")),
        Some(format!("  comparison: {}", finding.comparison.word())),
        target.map(|target| format!("  target: {}", scalar(target))),
        Some("  reason: why this is fine".to_owned()),
    ];
    Some(lines.into_iter().flatten().collect())
}

/// The live value, which the rule then protects from a deploy. None if it is hidden or long.
fn value_of(finding: &Finding) -> Option<String> {
    const LONGEST: usize = 200;
    let value = match &finding.after {
        _ if finding.path.is_none() || finding.values_hidden => return None,
        Some(Value::String(text)) => scalar(text),
        Some(value) => escape_invisible(&value.to_string()),
        None => (finding.edit == Edit::Removed).then(|| "null".to_owned())?,
    };
    (value.len() <= LONGEST && !has_mask(&value)).then_some(value)
}

/// A report quotes every key that holds one of these, and in quotes an escape is no wildcard.
fn without_wildcards(path: &str) -> String {
    path.replace('*', r"\u002a").replace('?', r"\u003f")
}
