//! The values behind the rows, folded by resource, each with its ways out.

use std::collections::HashMap;

use super::escape::{self, code, fence, html_code, html_word, prose, shortened};
use super::fit::{Rank, Section};
use super::headline::first_of;
use super::rows::Row;
use super::{Page, table, ways_out};
use crate::report::words::counted;
use crate::report::{Finding, SourceLine};

/// A resource with more findings gets several folds, so that each can be left out by itself.
const FINDINGS_IN_A_FOLD: usize = 10;
const DIFF_LINES: usize = 40;
const LONGEST_DIFF_LINE: usize = 300;
const NAMED_RESOURCES: usize = 10;

pub(super) fn section<'a>(page: &Page, rows: impl IntoIterator<Item = &'a Row<'a>>) -> Section {
    let mut folds: Vec<Vec<&Row>> = Vec::new();
    let mut fold_of_resource = HashMap::new();
    for row in rows {
        let key = (&row.report.target, &row.finding.resource);
        let index = if row.others.is_empty() {
            *fold_of_resource.entry(key).or_insert(folds.len())
        } else {
            folds.len()
        };
        match folds.get_mut(index) {
            Some(fold) => fold.push(row),
            None => folds.push(vec![row]),
        }
    }
    let folds = folds
        .iter()
        .flat_map(|rows| rows.chunks(FINDINGS_IN_A_FOLD))
        .map(|rows| {
            let (summary, body) = (summary(page, rows[0]), advised(rows, difference));
            format!("<details><summary>{summary}</summary>\n\n{body}</details>\n")
        });
    Section::new(Rank::Details, "diff", folds)
}

/// The same, unfolded. It holds no relative time, so it stays the same from run to run.
pub(super) fn note(page: &Page, rows: &[Row]) -> String {
    advised(&Vec::from_iter(rows), |row| {
        format!(
            "**{}** · {}{}\n\n{}",
            table::label(row.finding),
            page.prefix(&row.report.target),
            escape::resource(&row.finding.resource),
            difference(row)
        )
    })
}

/// The drift and then the changes, each followed by its own ways out.
fn advised(rows: &[&Row], show: impl Fn(&Row) -> String) -> String {
    let mut rows = rows.to_vec();
    rows.sort_by_key(|row| row.finding.comparison);
    let mut text = String::new();
    for alike in rows.chunk_by(|a, b| a.finding.comparison == b.finding.comparison) {
        text.extend(alike.iter().map(|row| show(row)));
        text += &ways_out::render(alike);
        text.push('\n');
    }
    text
}

fn summary(page: &Page, row: &Row) -> String {
    let Finding { resource, path, .. } = row.finding;
    let mut parts = Vec::new();
    if page.is_fleet() {
        parts.push(html_word(&row.report.target));
    }
    if let (Some(path), others @ 1..) = (path, row.others.len()) {
        let objects = counted(others + 1, "object");
        parts.push(format!("{} on {objects}", html_code(path)));
        return parts.join(" · ");
    }
    let (kind, name) = (html_word(&resource.kind), html_code(&resource.full_name()));
    parts.push(format!("{kind} {name}"));
    parts.extend(resource.cluster.as_deref().map(html_code));
    parts.extend(row.finding.source.as_ref().map(place));
    parts.join(" · ")
}

fn place(source: &SourceLine) -> String {
    match source.line {
        Some(line) => html_code(&format!("{}:{line}", source.file)),
        None => html_code(&source.file),
    }
}

fn difference(row: &Row) -> String {
    let finding = row.finding;
    let mut text = format!("{}\n", diff(finding));
    let mut sentences = Vec::new();
    if let Some(by) = &finding.changed_by {
        let time = by
            .time
            .map(|time| time.strftime(" on %Y-%m-%d at %H:%M UTC"));
        let time = time.map(|time| time.to_string()).unwrap_or_default();
        sentences.push(format!("Written by {}{time}.", code(&by.manager)));
    }
    if finding.fails_deploy {
        sentences.push("**Deploying fails on this.**".to_owned());
    } else if finding.overwritten == Some(true) {
        sentences.push("**Deploying overwrites this.**".to_owned());
    }
    if let Some(note) = &finding.note {
        sentences.push(format!("Note: {}", prose(note)));
    }
    if !row.others.is_empty() {
        let resources = [&finding.resource].into_iter().chain(row.others.clone());
        let names: Vec<String> = resources.map(escape::resource).collect();
        sentences.push(format!("On {}.", first_of(&names, NAMED_RESOURCES, ", ")));
    }
    if !sentences.is_empty() {
        text += &format!("{}\n\n", sentences.join(" "));
    }
    text
}

fn diff(finding: &Finding) -> String {
    let (comparison, verb) = (finding.comparison.word(), finding.verb());
    let mut lines = vec![match &finding.path {
        Some(path) => format!("@@ {comparison}: {path} @@"),
        None => format!("@@ {comparison}: {verb} @@"),
    }];
    let values = finding.diff_lines();
    lines.extend(values.iter().take(DIFF_LINES).cloned());
    if let Some(more @ 1..) = values.len().checked_sub(DIFF_LINES) {
        lines.push(format!("# {}", counted(more, "more line")));
    }
    if finding.values_hidden && finding.path.is_some() {
        lines.push(format!("# {verb}; the values are hidden"));
    }
    let lines = lines.iter().map(|line| shortened(line, LONGEST_DIFF_LINE));
    fence("diff", lines)
}
