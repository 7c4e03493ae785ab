//! Reports as GitHub-flavoured Markdown: the comment, the issue, the step summary and
//! `--format markdown`.

mod answers;
mod appendix;
mod details;
pub(crate) mod escape;
mod fit;
mod headline;
mod history;
mod short_names;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use jiff::Timestamp;

use super::causes::{self, Cause, Counts, Reported};
use super::words::counted;
use super::{Comparison, Finding, Report, Tally, Verdict};
use fit::{Rank, Section};
pub(crate) use history::{History, Sighting};

/// The lines that a reader sees before opening anything. The table gets what the rest leaves.
const OPEN_LINES: usize = 25;
const FEWEST_OPEN_ROWS: usize = 3;
/// With more charts than this, their versions are rows like any other.
const MOST_CHARTS: usize = 2;

/// One report, at any length.
pub(crate) fn render(report: &Report) -> String {
    let page = Page {
        name: &report.target,
        reports: std::slice::from_ref(report),
        missing: &[],
        run_url: None,
        occasion: Occasion::Plain,
    };
    page.render(usize::MAX)
}

/// The reports that are published together.
#[derive(Clone, Copy)]
pub(crate) struct Page<'a> {
    pub name: &'a str,
    pub reports: &'a [Report],
    /// Targets that should have sent a report and did not.
    pub missing: &'a [String],
    pub run_url: Option<&'a str>,
    pub occasion: Occasion<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Occasion<'a> {
    Plain,
    PullRequest,
    Tracking(&'a History),
}

impl<'a> Page<'a> {
    /// The page in at most `limit` bytes, given a limit of ten thousand or more.
    pub(crate) fn render(&self, limit: usize) -> String {
        let causes = causes::of(self.reports);
        let counts = Counts::of(self.reports, &causes);
        let are_few = causes.iter().filter(|it| it.is_chart_version()).count() <= MOST_CHARTS;
        let (charts, causes): (Vec<_>, Vec<_>) =
            (causes.into_iter()).partition(|it| are_few && it.is_chart_version());
        let (causes, untouched) = self.split_off_untouched(causes);
        let headline = headline::render(self, &counts, &charts);
        let rest = self.sections_after_the_table(&causes, &untouched, limit);

        let taken =
            fit::filled_lines(&headline) + rest.iter().map(Section::open_lines).sum::<usize>();
        let room = OPEN_LINES.saturating_sub(taken + table::HEAD_LINES);
        // The fold with the other rows takes a line too.
        let rows = if causes.len() <= room {
            room
        } else {
            room.saturating_sub(1)
        };
        let (open, more) = causes.split_at(rows.max(FEWEST_OPEN_ROWS).min(causes.len()));
        let more_title = counted(more.len(), "more row");
        let mut sections = vec![
            table::section(self, open, limit),
            table::section(self, more, limit).folded(&more_title, Rank::FoldedRows),
        ];
        sections.extend(rest);
        fit::within(limit, headline, &sections)
    }

    fn sections_after_the_table(
        &self,
        causes: &[Cause],
        untouched: &[Cause],
        limit: usize,
    ) -> Vec<Section> {
        let findings = untouched.iter().flat_map(Cause::findings).count();
        let title = format!(
            "{} in objects that this pull request does not touch",
            counted(findings, "finding")
        );
        let mut sections = Vec::from(appendix::unchecked(self));
        sections.extend(appendix::unforeseen(self));
        sections.push(Section::new(
            Rank::Rows,
            "line",
            [headline::facts(self) + "\n"],
        ));
        sections.push(table::section(self, untouched, limit).folded(&title, Rank::FoldedRows));
        let merged = causes::in_base(self.reports);
        let title = format!(
            "{} merged earlier and not deployed yet",
            counted(merged.len(), "change")
        );
        sections.push(table::section(self, &merged, limit).folded(&title, Rank::FoldedRows));
        sections.extend(details::sections(
            self,
            causes.iter().chain(untouched),
            limit,
        ));
        if let Occasion::Tracking(history) = self.occasion {
            sections.extend(history.sections(self));
        }
        sections.extend(appendix::sections(self));
        sections
    }

    /// On a pull request, parts the drift in objects that the deploy is known to leave alone from
    /// the rest, which comes first.
    fn split_off_untouched(&self, causes: Vec<Cause<'a>>) -> (Vec<Cause<'a>>, Vec<Cause<'a>>) {
        if !matches!(self.occasion, Occasion::PullRequest) {
            return (causes, Vec::new());
        }
        let object = |it: Reported<'a>| (&it.report.target, &it.finding.resource);
        let touches = |it: &Finding| {
            let is_own_change = it.comparison == Comparison::Change && !it.is_folded();
            it.verdict.is_open() && is_own_change || it.stops_a_gate()
        };
        let touched: HashSet<_> = Reported::all(self.reports, touches).map(object).collect();
        let may_be_touched = |it: Reported<'a>| {
            let Reported { report, finding } = it;
            let mut gaps = report.unchecked.iter().chain(&report.unforeseen).peekable();
            // Drift with no fate is outside the deploy, unless a part of the deploy is not known.
            let is_in_a_gap = finding.overwritten.is_none() && gaps.peek().is_some()
                || gaps.any(|gap| gap.resources.contains(&finding.resource));
            !report.scope.has_plan() || is_in_a_gap || touched.contains(&object(it))
        };
        (causes.into_iter()).partition(|cause| cause.findings().any(may_be_touched))
    }

    /// A note on some of the page's findings, to stand beside the line that declares them.
    pub(crate) fn render_note(&self, findings: &[(&'a Report, &'a Finding)]) -> String {
        let findings = findings.iter();
        let findings = findings.map(|&(report, finding)| Reported { report, finding });
        details::note(self, &causes::among(findings))
    }

    /// The real and the unknown findings, each with its report. A pull request does not answer for
    /// what is merged already.
    pub(crate) fn findings(&self) -> impl Iterator<Item = (&'a Report, &'a Finding)> + use<'a> {
        let folds = matches!(self.occasion, Occasion::PullRequest);
        self.reports.iter().flat_map(move |report| {
            let findings = report.findings.iter();
            findings
                .filter(move |it| it.verdict.is_open() && !(folds && it.is_folded()))
                .map(move |finding| (report, finding))
        })
    }

    /// The keys of the findings that are there, but ignored.
    pub(crate) fn ignored(&self) -> HashSet<(String, String)> {
        let ignored = Reported::all(self.reports, |it| it.verdict == Verdict::Ignored);
        ignored
            .map(|it| Sighting::of(it.report, it.finding).key())
            .collect()
    }

    /// The counts, in which a missing report is one more thing left unchecked.
    pub(crate) fn tally(&self) -> Tally {
        let mut tally = Tally::of(self.reports);
        tally.unchecked += self.missing.len();
        tally
    }

    pub(crate) fn is_clean(&self) -> bool {
        let tally = self.tally();
        // Ignored drift can be in the deploy's way, and the author has to hear of that.
        let is_in_the_way = tally.overwrite > 0 && matches!(self.occasion, Occasion::PullRequest);
        tally.unchecked == 0 && !is_in_the_way && self.findings().next().is_none()
    }

    pub(crate) fn checked_at(&self) -> Option<Timestamp> {
        self.reports
            .iter()
            .filter_map(|report| report.checked_at)
            .max()
    }

    /// What to put before an item to say which target it is from, if that is in doubt.
    fn prefix(&self, target: &str) -> String {
        if self.is_fleet() {
            format!("{}: ", escape::word(target))
        } else {
            String::new()
        }
    }

    fn is_fleet(&self) -> bool {
        self.reports.len() + self.missing.len() > 1
    }
}

fn list(rank: Rank, noun: &'static str, items: impl Iterator<Item = String>) -> Section {
    Section::new(rank, noun, items.map(|item| format!("- {item}\n")))
}
