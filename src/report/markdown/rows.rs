//! Which findings share a row, and in what order the rows come.

use std::collections::{HashMap, HashSet};

use crate::report::{Comparison, Finding, Report, Resource, Verdict};

/// The same label has to change on this many objects before they share a row.
const SMALLEST_GROUP: usize = 3;

pub(super) struct Row<'a> {
    pub report: &'a Report,
    pub finding: &'a Finding,
    /// Other resources with the very same difference.
    pub others: Vec<&'a Resource>,
    /// Whether it is drift in an object that the deploy is known to leave alone.
    pub untouched: bool,
}

impl<'a> Row<'a> {
    pub(super) fn single(report: &'a Report, finding: &'a Finding) -> Self {
        Self {
            report,
            finding,
            others: Vec::new(),
            untouched: false,
        }
    }
}

pub(super) fn findings(rows: &[Row]) -> usize {
    rows.iter().map(|row| 1 + row.others.len()).sum()
}

/// Every real or unknown finding, the most dangerous first.
pub(super) fn needing_attention(reports: &[Report]) -> Vec<Row<'_>> {
    let mut rows: Vec<Row> = reports.iter().flat_map(rows_of).collect();
    rows.sort_by_key(|Row { finding, .. }| {
        let survives = !finding.is_in_the_way();
        (finding.verdict, survives, finding.risk, finding.comparison)
    });
    rows
}

fn rows_of(report: &Report) -> Vec<Row<'_>> {
    let knows_the_deploy = report.scope.comparisons.contains(&Comparison::Change);
    let findings = || report.findings.iter().filter(|it| it.verdict.is_open());
    let touched: HashSet<&Resource> = findings()
        .filter(|finding| finding.comparison == Comparison::Change || finding.is_in_the_way())
        .map(|finding| &finding.resource)
        .collect();
    let mut sizes = HashMap::new();
    for key in findings().filter_map(group_key) {
        *sizes.entry(key).or_insert(0) += 1;
    }

    let mut rows: Vec<Row> = Vec::new();
    let mut row_of_group = HashMap::new();
    for finding in findings() {
        let untouched = knows_the_deploy && !touched.contains(&finding.resource);
        let index = match group_key(finding).filter(|key| sizes[key] >= SMALLEST_GROUP) {
            Some(key) => *row_of_group.entry(key).or_insert(rows.len()),
            None => rows.len(),
        };
        match rows.get_mut(index) {
            Some(row) => {
                row.others.push(&finding.resource);
                row.untouched &= untouched;
            }
            None => rows.push(Row {
                untouched,
                ..Row::single(report, finding)
            }),
        }
    }
    rows
}

/// Equal for findings that say the same of a label or an annotation.
fn group_key(finding: &Finding) -> Option<String> {
    let path = finding.path.as_ref()?;
    let is_label = path.contains("metadata.labels") || path.contains("metadata.annotations");
    (is_label && finding.verdict == Verdict::Real && !finding.is_in_the_way()).then(|| {
        let manager = finding.changed_by.as_ref().map(|by| &by.manager);
        let (comparison, verb) = (finding.comparison.word(), finding.verb());
        let (before, after) = (&finding.before, &finding.after);
        serde_json::json!([path, comparison, verb, manager, before, after]).to_string()
    })
}
