//! The counts that headlines, outputs and the exit code are made from.

use super::{Comparison, Report, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub drift: usize,
    pub change: usize,
    /// Real drift that the deploy undoes or fails on.
    pub overwrite: usize,
    pub unknown: usize,
    pub ignored: usize,
    pub spurious: usize,
    pub unchecked: usize,
}

impl Tally {
    pub(crate) fn of<'a>(reports: impl IntoIterator<Item = &'a Report>) -> Self {
        let mut tally = Self::default();
        for report in reports {
            tally.unchecked += report.unchecked.len();
            tally.spurious += report.spurious.iter().map(|rule| rule.count).sum::<usize>();
            for finding in &report.findings {
                match (finding.verdict, finding.comparison) {
                    (Verdict::Real, Comparison::Drift) => {
                        tally.drift += 1;
                        if finding.is_in_the_way() {
                            tally.overwrite += 1;
                        }
                    }
                    (Verdict::Real, Comparison::Change) => tally.change += 1,
                    (Verdict::Unknown, _) => tally.unknown += 1,
                    (Verdict::Ignored, _) => tally.ignored += 1,
                    (Verdict::Spurious, _) => {}
                }
            }
        }
        tally
    }

    /// One word for the whole run: the first of these that applies.
    pub(crate) fn verdict(&self) -> &'static str {
        [
            (self.drift, "drift"),
            (self.unchecked, "unchecked"),
            (self.unknown, "unknown"),
            (self.change, "change"),
        ]
        .into_iter()
        .find(|(count, _)| *count > 0)
        .map_or("clean", |(_, word)| word)
    }
}
