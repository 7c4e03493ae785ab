//! Reports as GitHub-flavoured Markdown: the comment, the issue, the step summary and
//! `--format markdown`.

mod appendix;
mod details;
pub(crate) mod escape;
mod fit;
mod headline;
mod history;
mod rows;
mod table;
#[cfg(test)]
mod tests;
mod ways_out;

use jiff::Timestamp;

use super::words::counted;
use super::{Finding, Report, Tally};
use fit::{Rank, Section};
pub(crate) use history::{History, Sighting};
use rows::Row;

/// More rows than this are folded, so that a reader still reaches the details.
const OPEN_ROWS: usize = 25;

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
        let rows = rows::needing_attention(self.reports);
        let on_pull_request = matches!(self.occasion, Occasion::PullRequest);
        let (untouched, mut open): (Vec<Row>, Vec<Row>) = rows
            .into_iter()
            .partition(|row| on_pull_request && row.untouched);
        let more = open.split_off(open.len().min(OPEN_ROWS));
        let more_title = counted(rows::findings(&more), "more finding");
        let untouched_title = format!(
            "{} in objects that this pull request does not touch",
            counted(rows::findings(&untouched), "finding")
        );

        let mut sections = vec![
            table::section(self, &open),
            appendix::unchecked(self),
            details::section(self, &open),
            table::section(self, &more).folded(&more_title, Rank::FoldedRows),
            table::section(self, &untouched).folded(&untouched_title, Rank::FoldedRows),
            details::section(self, more.iter().chain(&untouched))
                .folded("Details of the folded findings", Rank::FoldedDetails),
        ];
        if let Occasion::Tracking(history) = self.occasion {
            sections.extend(history.sections(self));
        }
        sections.extend(appendix::sections(self));
        fit::within(limit, headline::render(self), &sections)
    }

    /// A note on some of the page's findings, to stand beside the line that declares them.
    pub(crate) fn render_note(&self, findings: &[(&'a Report, &'a Finding)]) -> String {
        let rows: Vec<Row> = findings
            .iter()
            .map(|(report, finding)| Row::single(report, finding))
            .collect();
        details::note(self, &rows)
    }

    /// The real and the unknown findings, each with its report.
    pub(crate) fn findings(&self) -> impl Iterator<Item = (&'a Report, &'a Finding)> + use<'a> {
        self.reports.iter().flat_map(|report| {
            let findings = report.findings.iter();
            findings
                .filter(|finding| finding.verdict.is_open())
                .map(move |finding| (report, finding))
        })
    }

    /// The counts, in which a missing report is one more thing left unchecked.
    pub(crate) fn tally(&self) -> Tally {
        let mut tally = Tally::of(self.reports);
        tally.unchecked += self.missing.len();
        tally
    }

    pub(crate) fn is_clean(&self) -> bool {
        self.tally().unchecked == 0 && self.findings().next().is_none()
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
