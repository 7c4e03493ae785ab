//! All but the findings: what was not checked, what was excused, and the scope.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::escape::{self, code, prose, table_head, table_row, word};
use super::fit::{Rank, Section};
use super::headline::{first_of, outcome, symbol};
use super::{Page, list, table};
use crate::report::words::{counted, thousands};
use crate::report::{Comparison, Report, Tally, Unchecked, Verdict};

const NAMED_RESOURCES: usize = 5;
const NAMED_SOURCES: usize = 20;

pub(super) fn unchecked(page: &Page) -> Section {
    let items = page.reports.iter().flat_map(|report| {
        let unchecked = report.unchecked.iter();
        unchecked.map(|unchecked| page.prefix(&report.target) + &cause_and_cure(unchecked))
    });
    list(Rank::Unchecked, "unchecked item", items).under("**Not checked**\n\n")
}

fn cause_and_cure(unchecked: &Unchecked) -> String {
    let mut text = prose(&unchecked.reason);
    let names: Vec<String> = unchecked.resources.iter().map(escape::resource).collect();
    if !names.is_empty() {
        text += &format!("\n  - Affects {}", first_of(&names, NAMED_RESOURCES, ", "));
    }
    if !unchecked.cure.is_empty() {
        text += &format!("\n  - To fix: {}", prose(&unchecked.cure));
    }
    text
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
                table::field(finding),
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
    let reported = page.reports.iter().map(|report| {
        let tally = Tally::of([report]);
        let outcome = format!("{} {}", symbol(&tally), outcome(page, &tally));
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
    if !scope.comparisons.contains(&Comparison::Change) {
        text += "\n  - Drift only: no source says what a deploy would do";
    }
    for passed in &scope.passed_over {
        let (what, count) = (prose(&passed.what), thousands(passed.count));
        text += &format!("\n  - Passed over: {what} ({count})");
    }
    text
}
