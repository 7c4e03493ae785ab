//! The overview: one row for each cause.

use super::escape::{self, code, table_head, table_row, word};
use super::fit::{Rank, Section};
use super::{Occasion, Page, short_names};
use crate::report::Comparison;
use crate::report::causes::{Cause, Reported, Topic};
use crate::report::words::{ago, counted};

pub(super) const HEAD_LINES: usize = 2;

pub(super) fn section(page: &Page, causes: &[Cause], limit: usize) -> Section {
    let history = match page.occasion {
        Occasion::Tracking(history) => Some(history),
        _ => None,
    };
    let authors = Vec::from_iter(causes.iter().map(author));
    let with_author = authors.iter().filter(|author| !author.is_empty()).count();
    let has_column_of_authors = 2 * with_author >= causes.len();
    // A column that is the same in every row, or mostly empty, only takes room from the values.
    let is_change = |cause: &Cause| standing(cause) == Comparison::Change.word();
    let columns = [
        ("", !causes.iter().all(is_change)),
        ("target", page.is_fleet()),
        ("resource", true),
        ("field", true),
        ("old → new", true),
        ("by", has_column_of_authors),
        ("since", history.is_some()),
    ];
    let shown = |cells: [String; 7]| {
        let cells = cells.into_iter().zip(columns);
        Vec::from_iter(cells.filter_map(|(cell, (_, is_shown))| is_shown.then_some(cell)))
    };
    let firsts = Vec::from_iter(causes.iter().map(|cause| &cause.first().resource));
    let short_names = short_names::of(&firsts);
    let subject = |cause: &Cause| match cause.resources()[..] {
        [only] if let Some(name) = short_names.get(only) => {
            format!("{} {}", word(&only.kind), code(name))
        }
        _ => escape::phrase(&cause.subject()),
    };
    let rows = causes.iter().zip(authors).map(|(cause, author)| {
        let gist = cause.gist();
        let mut value = escape::phrase(&gist.value);
        if !has_column_of_authors && !author.is_empty() {
            value = format!("{value} by {author}").trim_start().to_owned();
        }
        table_row(&shown([
            standing(cause),
            targets(cause),
            subject(cause),
            escape::phrase(&gist.field),
            value,
            author,
            history.map(|it| it.age(cause)).unwrap_or_default(),
        ]))
    });
    let titles = shown(columns.map(|(title, _)| title.to_owned()));
    Section::up_to(limit, Rank::Rows, "row", rows).under(&table_head(&titles))
}

/// What kind of finding it is, and what the deploy does to it if that stops a gate.
fn standing(cause: &Cause) -> String {
    let findings = cause.findings().map(|it| it.finding);
    let worst = findings.filter(|it| it.stops_a_gate());
    let worst = worst.max_by_key(|it| (it.fails_deploy, it.is_certain()));
    let label = cause.first().label();
    let fate = match worst.map(|it| (it.fails_deploy, it.is_certain())) {
        None => return label.to_owned(),
        Some((true, true)) => "fails",
        Some((true, false)) => "may fail",
        Some((false, true)) => "overwritten",
        Some((false, false)) => "may be overwritten",
    };
    format!("{label}, **{fate}**")
}

pub(super) fn targets(cause: &Cause) -> String {
    match cause.targets()[..] {
        [only] => word(only),
        ref several => counted(several.len(), "target"),
    }
}

fn author(cause: &Cause) -> String {
    let Reported { report, finding } = cause.reported();
    let is_in_question = matches!(cause.topic, Topic::Writer(_));
    let Some(by) = finding.changed_by.as_ref().filter(|_| !is_in_question) else {
        return String::new();
    };
    let times = cause
        .findings()
        .filter_map(|it| it.finding.changed_by.as_ref()?.time);
    match times.max().zip(report.checked_at) {
        Some((then, now)) => format!("{}, {}", code(&by.manager), ago(then, now)),
        None => code(&by.manager),
    }
}
