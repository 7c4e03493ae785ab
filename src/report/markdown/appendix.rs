//! All but the findings: what was not checked, what was excused, and the scope.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::escape::{self, code, prose, table_head, table_row, word};
use super::fit::{Rank, Section};
use super::headline::{first_of, outcome, symbol};
use super::{Occasion, Page, list};
use crate::report::causes::{self, Counts};
use crate::report::words::{counted, thousands};
use crate::report::{Report, Tally, Unchecked, Verdict};

const OPEN_UNCHECKED: usize = 2;
const NAMED_RESOURCES: usize = 3;
const NAMED_SOURCES: usize = 20;

pub(super) fn unchecked(page: &Page) -> [Section; 2] {
    let items = problems(page, |report| &report.unchecked);
    open_and_folded(items, "Not checked", "unchecked item")
}

/// Whoever looks for drift alone need not hear of the forecast.
pub(super) fn unforeseen(page: &Page) -> [Section; 2] {
    let items = problems(page, |report| match page.occasion {
        Occasion::Plain | Occasion::PullRequest if report.scope.has_plan() => &report.unforeseen,
        _ => &[],
    });
    open_and_folded(items, "Not forecast", "unforeseen item")
}

fn problems(page: &Page, of: impl Fn(&Report) -> &[Unchecked]) -> Vec<String> {
    let items = page.reports.iter().flat_map(|report| {
        let problems = of(report).iter();
        problems.map(|problem| page.prefix(&report.target) + &cause_and_cure(problem))
    });
    items.collect()
}

/// The first few in the open, and the rest folded.
fn open_and_folded(mut open: Vec<String>, heading: &str, noun: &'static str) -> [Section; 2] {
    let more = open.split_off(open.len().min(OPEN_UNCHECKED));
    let title = counted(more.len(), &format!("more {noun}"));
    let section = |items: Vec<String>| list(Rank::Unchecked, noun, items.into_iter());
    [
        section(open).under(&format!("**{heading}**\n\n")),
        section(more).folded(&title, Rank::Unchecked),
    ]
}

fn cause_and_cure(unchecked: &Unchecked) -> String {
    let mut parts = vec![prose(&unchecked.reason)];
    let names: Vec<String> = unchecked.resources.iter().map(escape::resource).collect();
    if !names.is_empty() {
        parts.push(format!(
            "Affects {}",
            first_of(&names, NAMED_RESOURCES, ", ")
        ));
    }
    if !unchecked.cure.is_empty() {
        parts.push(format!("**To fix:** {}", prose(&unchecked.cure)));
    }
    parts.join(" · ")
}

pub(super) fn sections(page: &Page) -> [Section; 6] {
    [
        warnings(page),
        excused(page, Verdict::Ignored, "ignored difference"),
        spurious_by_rule(page),
        excused(page, Verdict::Spurious, "spurious difference"),
        targets(page),
        scope(page),
    ]
}

fn warnings(page: &Page) -> Section {
    let items = page.reports.iter().flat_map(|report| {
        let warnings = report.warnings.iter();
        warnings.map(|warning| page.prefix(&report.target) + &prose(warning))
    });
    let items = Vec::from_iter(items);
    let title = counted(items.len(), "warning");
    list(Rank::Scope, "warning", items.into_iter()).folded(&title, Rank::Scope)
}

fn excused(page: &Page, verdict: Verdict, noun: &'static str) -> Section {
    let mut rows = Vec::new();
    for report in page.reports {
        for finding in report.findings.iter().filter(|it| it.verdict == verdict) {
            rows.push(table_row(&[
                page.prefix(&report.target) + &escape::resource(&finding.resource),
                match &finding.path {
                    Some(path) => code(path),
                    None => finding.verb().to_owned(),
                },
                finding.rule.as_deref().map(code).unwrap_or_default(),
                finding.note.as_deref().map(prose).unwrap_or_default(),
            ]));
        }
    }
    let title = counted(rows.len(), noun);
    Section::new(Rank::Excused, noun, rows)
        .under(&table_head(&["resource", "field", "rule", "note"]))
        .folded(&title, Rank::Excused)
}

fn spurious_by_rule(page: &Page) -> Section {
    let mut counts = BTreeMap::new();
    for rule in page.reports.iter().flat_map(|report| &report.spurious) {
        *counts.entry(&rule.rule).or_insert(0) += rule.count;
    }
    let total = counted(counts.values().sum(), "spurious difference");
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    let rows = counts
        .into_iter()
        .map(|(rule, count)| table_row(&[code(rule), thousands(count)]));
    Section::new(Rank::Scope, "rule", rows)
        .under(&table_head(&["rule", "differences"]))
        .under("`driftsift explain RULE` gives a rule's reason.\n\n")
        .folded(&format!("{total}, by rule"), Rank::Scope)
}

fn targets(page: &Page) -> Section {
    let of_fleet = page.reports.iter().filter(|_| page.is_fleet());
    let reported = of_fleet.map(|report| {
        let tally = Tally::of([report]);
        let alone = std::slice::from_ref(report);
        let counts = Counts::of(alone, &causes::of(alone));
        let outcome = format!(
            "{} {}",
            symbol(&tally, &counts),
            outcome(page, &tally, &counts)
        );
        table_row(&[word(&report.target), outcome])
    });
    let missing = page.missing.iter();
    let missing = missing.map(|target| table_row(&[&word(target), "❔ no report"]));
    let rows = Vec::from_iter(missing.chain(reported).filter(|_| page.is_fleet()));
    let title = counted(rows.len(), "target");
    Section::new(Rank::Scope, "target", rows)
        .under(&table_head(&["target", "result"]))
        .folded(&title, Rank::Scope)
}

fn scope(page: &Page) -> Section {
    let reports = page.reports.iter();
    let items = reports.map(|report| page.prefix(&report.target) + &scope_of(report));
    list(Rank::Scope, "scope note", items).folded("What was checked", Rank::Scope)
}

fn scope_of(report: &Report) -> String {
    let scope = &report.scope;
    let named = |texts: &[String]| {
        let texts: Vec<String> = texts.iter().map(|text| prose(text)).collect();
        first_of(&texts, NAMED_SOURCES, ", ")
    };
    let mut text = counted(scope.objects, "object");
    if !scope.sources.is_empty() {
        text += &format!(" from {}", named(&scope.sources));
    }
    if !scope.live.is_empty() {
        text += &format!(", against {}", named(&scope.live));
    }
    if !scope.has_plan() {
        text += "\n  - Drift only: no source says what a deploy would do";
    }
    for passed in &scope.passed_over {
        let (what, count) = (prose(&passed.what), thousands(passed.count));
        text += &format!("\n  - Passed over: {what} ({count})");
    }
    if !scope.not_asked.is_empty() {
        let not_asked = Vec::from_iter(scope.not_asked.iter().map(|what| prose(what)));
        let not_asked = first_of(&not_asked, NAMED_SOURCES, "; ");
        text += &format!("\n  - Not asked about the deploy: {not_asked}");
    }
    text
}
