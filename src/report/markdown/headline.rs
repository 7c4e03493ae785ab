//! The top of the page, from which a reader knows whether to care. Its size is bounded.

use super::escape::{self, code, word};
use super::{Occasion, Page};
use crate::report::causes::{Cause, Counts, consequences};
use crate::report::phrase::Phrase;
use crate::report::words::{counted, given_name, thousands};
use crate::report::{Standing, Tally};

const NAMED_TARGETS: usize = 10;

/// The verdict, then what the deploy will do, then the version of each of `charts`.
pub(super) fn render(page: &Page, counts: &Counts, charts: &[Cause]) -> String {
    let tally = page.tally();
    let told = consequences::of(page.reports);
    let (symbol, outcome) = (symbol(&tally, counts), outcome(page, &tally, counts));
    let name = word(given_name(page.name).unwrap_or("driftsift"));
    let blocks = [
        Some(format!("### {symbol} {name}: {outcome}")),
        alert("CAUTION", &told.failures),
        alert("WARNING", &told.losses),
        missing(page),
        cluster_only(page),
        base_only(page),
        told.restarts.as_ref().map(escape::phrase),
    ];
    let charts = charts.iter().map(|it| escape::phrase(&it.chart_version()));
    let blocks = blocks.into_iter().flatten().chain(charts);
    blocks.map(|block| block + "\n\n").collect()
}

pub(super) fn symbol(tally: &Tally, counts: &Counts) -> &'static str {
    match tally.standing() {
        _ if counts.fails => "⛔",
        Standing::Drift | Standing::Overwrite => "⚠️",
        Standing::Unchecked | Standing::Unknown => "❔",
        Standing::Change | Standing::Unchanged => "📝",
        Standing::Clean => "✅",
    }
}

pub(super) fn outcome(page: &Page, tally: &Tally, counts: &Counts) -> String {
    let changes = counts.changes().map(|changes| match page.occasion {
        Occasion::PullRequest => changes,
        _ if tally.offline > 0 => changes,
        _ => changes + " not deployed yet",
    });
    let parts = [
        counts.drifted(),
        changes,
        Counts::part(counts.in_base, "waiting in the base"),
        Counts::part(counts.unknown, "unknown"),
        Counts::part(tally.unchecked, "unchecked"),
    ];
    let outcome = parts
        .into_iter()
        .flatten()
        .reduce(|all, part| format!("{all}, {part}"));
    let outcome = outcome.unwrap_or_else(|| match tally.standing() {
        Standing::Overwrite => counted(tally.ignored, "ignored difference"),
        Standing::Unchanged => "no change".to_owned(),
        _ => "no drift".to_owned(),
    });
    if counts.fails {
        outcome + ", and the deploy fails"
    } else {
        outcome
    }
}

/// How much was checked, and when.
pub(super) fn facts(page: &Page) -> String {
    let tally = page.tally();
    let scopes = || page.reports.iter().map(|report| &report.scope);
    let mut checked = counted(scopes().map(|scope| scope.objects).sum(), "object");
    if let releases @ 1.. = scopes().map(|scope| scope.releases).sum() {
        checked += &format!(" and {}", counted(releases, "release"));
    }
    checked += " checked";
    if let Some(time) = page.checked_at() {
        checked += &time.strftime(" on %Y-%m-%d at %H:%M UTC").to_string();
    }
    let mut facts = vec![checked];
    if tally.spurious > 0 {
        let spurious = counted(tally.spurious, "spurious difference");
        facts.push(format!("{spurious} filtered"));
    }
    if tally.ignored > 0 {
        facts.push(format!("{} ignored", thousands(tally.ignored)));
    }
    facts.extend(page.run_url.map(|url| format!("[run]({url})")));
    facts.join(" · ")
}

fn alert(level: &str, sentences: &[Phrase]) -> Option<String> {
    let bullet = if sentences.len() > 1 { "- " } else { "" };
    let lines = sentences
        .iter()
        .map(|it| format!("\n> {bullet}{}", escape::phrase(it)));
    (!sentences.is_empty()).then(|| format!("> [!{level}]{}", String::from_iter(lines)))
}

fn missing(page: &Page) -> Option<String> {
    let targets: Vec<String> = page.missing.iter().map(|target| code(target)).collect();
    let targets = first_of(&targets, NAMED_TARGETS, ", ");
    (!targets.is_empty()).then(|| {
        format!("> [!IMPORTANT]\n> No report came from {targets}. The run's log says why.")
    })
}

/// A step that passes on a pull request must not seem to vouch for code that it never saw.
fn cluster_only(page: &Page) -> Option<String> {
    let reports = page.reports.iter().filter(|it| !it.scope.has_plan());
    let targets = Vec::from_iter(reports.clone().map(|report| code(&report.target)));
    if targets.is_empty() || !matches!(page.occasion, Occasion::PullRequest) {
        return None;
    }
    let mut note = "> [!NOTE]\n> This pull request itself was not looked at".to_owned();
    if page.is_fleet() {
        note += &format!(" for {}", first_of(&targets, NAMED_TARGETS, ", "));
    }
    note += ", only the cluster.";
    let lack = reports.flat_map(|report| &report.unforeseen).next();
    note.extend(lack.map(|lack| format!(" {}", escape::prose(&lack.cure))));
    Some(note)
}

/// Nor must one that saw no cluster seem to vouch for that.
fn base_only(page: &Page) -> Option<String> {
    let reports = page.reports.iter().filter(|it| it.scope.is_offline());
    let targets = Vec::from_iter(reports.map(|report| code(&report.target)));
    let which = format!(" for {}", first_of(&targets, NAMED_TARGETS, ", "));
    let which = if page.is_fleet() { &*which } else { "" };
    (!targets.is_empty())
        .then(|| format!("Compared with the base alone{which}, so drift was not looked for."))
}

/// `a, b and 7 more`.
pub(super) fn first_of(names: &[String], most: usize, separator: &str) -> String {
    const LONGEST_LIST: usize = 2000;
    let mut length = 0;
    let fitting = names.iter().take(most).take_while(|name| {
        length += name.len();
        length <= LONGEST_LIST
    });
    let (named, rest) = names.split_at(fitting.count());
    match rest.len() {
        0 => named.join(separator),
        more => format!("{} and {} more", named.join(separator), thousands(more)),
    }
}
