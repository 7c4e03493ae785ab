//! The overview: one row for each finding.

use super::escape::{self, code, table_head, table_row, word};
use super::fit::{Rank, Section};
use super::rows::Row;
use super::{Occasion, Page};
use crate::kubernetes::fields::WAYS_TO_THE_POD;
use crate::report::words::{ago, counted};
use crate::report::{Comparison, Edit, Finding, Verdict};

pub(super) fn section(page: &Page, rows: &[Row]) -> Section {
    let mut titles = vec!["", "resource", "field", "by"];
    if page.is_fleet() {
        titles.insert(1, "target");
    }
    if let Occasion::Tracking(_) = page.occasion {
        titles.push("since");
    }
    let rows = rows.iter().map(|row| table_row(&cells(page, row)));
    Section::new(Rank::Rows, "row", rows).under(&table_head(&titles))
}

fn cells(page: &Page, row: &Row) -> Vec<String> {
    let finding = row.finding;
    let resource = match row.others.len() {
        0 => escape::resource(&finding.resource),
        others => counted(others + 1, "object"),
    };
    let mut cells = vec![
        label(finding).to_owned(),
        resource,
        field(finding),
        author(page, row),
    ];
    if page.is_fleet() {
        cells.insert(1, word(&row.report.target));
    }
    if let Occasion::Tracking(history) = page.occasion {
        cells.push(history.age(&row.report.target, &finding.id));
    }
    cells
}

pub(super) fn label(finding: &Finding) -> &'static str {
    match finding.verdict {
        Verdict::Unknown => "unknown",
        _ => finding.comparison.word(),
    }
}

pub(super) fn field(finding: &Finding) -> String {
    match (&finding.path, finding.edit) {
        (None, _) => finding.verb().to_owned(),
        (Some(path), Edit::Changed) => code(short_path(path)),
        (Some(path), _) => format!("{} {}", code(short_path(path)), finding.verb()),
    }
}

/// A path without the way to the pod, which is the same in every workload.
pub(super) fn short_path(path: &str) -> &str {
    WAYS_TO_THE_POD
        .iter()
        .find_map(|way| path.strip_prefix(&way.join("."))?.strip_prefix('.'))
        .unwrap_or(path)
}

fn author(page: &Page, row: &Row) -> String {
    if row.finding.comparison == Comparison::Change {
        return match page.occasion {
            Occasion::PullRequest => "this pull request".to_owned(),
            _ => "the code".to_owned(),
        };
    }
    let Some(by) = &row.finding.changed_by else {
        return String::new();
    };
    match by.time.zip(row.report.checked_at) {
        Some((then, now)) => format!("{}, {}", code(&by.manager), ago(then, now)),
        None => code(&by.manager),
    }
}
