//! The top of the page, from which a reader knows whether to care. Its size is bounded.

use super::escape::{self, code, word};
use super::{Occasion, Page};
use crate::report::words::{counted, thousands};
use crate::report::{Comparison, Finding, Standing, Tally, Verdict};

const NAMED_FINDINGS: usize = 3;
const NAMED_TARGETS: usize = 10;

pub(super) fn render(page: &Page) -> String {
    let tally = page.tally();
    let blocks = [
        Some(format!(
            "### {} {}: {}",
            symbol(&tally),
            word(page.name),
            outcome(page, &tally)
        )),
        Some(facts(page, &tally)),
        alert(page, "CAUTION", "Deploying fails on", |finding| {
            finding.fails_deploy
        }),
        alert(page, "WARNING", "Deploying overwrites", |finding| {
            finding.overwritten == Some(true) && !finding.fails_deploy
        }),
        missing(page),
    ];
    let blocks = blocks.into_iter().flatten();
    blocks.map(|block| block + "\n\n").collect()
}

pub(super) fn symbol(tally: &Tally) -> &'static str {
    match tally.standing() {
        Standing::Drift => "⚠️",
        Standing::Unchecked | Standing::Unknown => "❔",
        Standing::Change => "📝",
        Standing::Clean => "✅",
    }
}

pub(super) fn outcome(page: &Page, tally: &Tally) -> String {
    let changed = match page.occasion {
        Occasion::PullRequest => "changed by this pull request",
        _ => "not deployed yet",
    };
    let counts = [
        (tally.drift, "drifted"),
        (tally.change, changed),
        (tally.unknown, "unknown"),
        (tally.unchecked, "unchecked"),
    ];
    let parts: Vec<String> = counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{} {what}", thousands(count)))
        .collect();
    if parts.is_empty() {
        "no drift".to_owned()
    } else {
        parts.join(", ")
    }
}

fn facts(page: &Page, tally: &Tally) -> String {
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

fn alert(page: &Page, level: &str, lead: &str, test: fn(&Finding) -> bool) -> Option<String> {
    let names: Vec<String> = page
        .findings()
        .filter(|(_, finding)| {
            (finding.verdict, finding.comparison) == (Verdict::Real, Comparison::Drift)
                && test(finding)
        })
        .map(|(report, finding)| {
            let what = match &finding.path {
                Some(path) => code(super::table::short_path(path)),
                None => finding.verb().to_owned(),
            };
            let resource = escape::resource(&finding.resource);
            format!("{}{resource}, {what}", page.prefix(&report.target))
        })
        .collect();
    let changes = match names.len() {
        0 => return None,
        1 => "a change".to_owned(),
        count => counted(count, "change"),
    };
    let names = first_of(&names, NAMED_FINDINGS, "; ");
    Some(format!(
        "> [!{level}]\n> {lead} {changes} made in the cluster: {names}."
    ))
}

fn missing(page: &Page) -> Option<String> {
    let targets: Vec<String> = page.missing.iter().map(|target| code(target)).collect();
    let targets = first_of(&targets, NAMED_TARGETS, ", ");
    (!targets.is_empty()).then(|| {
        format!("> [!IMPORTANT]\n> No report came from {targets}. The run's log says why.")
    })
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
