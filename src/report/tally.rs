//! The counts that headlines, outputs and the exit code are made from.

use super::{Comparison, Report, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub drift: usize,
    pub change: usize,
    /// The wanted drift that the deploy does or may undo, and whatever it does or may fail on.
    pub overwrite: usize,
    pub unknown: usize,
    pub ignored: usize,
    pub spurious: usize,
    pub unchecked: usize,
    /// The reports that did not look for drift.
    pub offline: usize,
}

impl Tally {
    pub(crate) fn of<'a>(reports: impl IntoIterator<Item = &'a Report>) -> Self {
        let mut tally = Self::default();
        for report in reports {
            tally.offline += usize::from(report.scope.is_offline());
            tally.unchecked += report.unchecked.len();
            tally.spurious += report.spurious.iter().map(|rule| rule.count).sum::<usize>();
            for finding in &report.findings {
                tally.overwrite += usize::from(finding.stops_a_gate());
                match (finding.verdict, finding.comparison) {
                    (Verdict::Real, Comparison::Drift) => tally.drift += 1,
                    (Verdict::Real, Comparison::Change) => tally.change += 1,
                    (Verdict::Unknown, _) => tally.unknown += 1,
                    (Verdict::Ignored, _) => tally.ignored += 1,
                    (Verdict::Spurious, _) => {}
                }
            }
        }
        tally
    }

    pub(crate) fn standing(&self) -> Standing {
        match self {
            Self { drift: 1.., .. } => Standing::Drift,
            Self { unchecked: 1.., .. } => Standing::Unchecked,
            Self { unknown: 1.., .. } => Standing::Unknown,
            Self { change: 1.., .. } => Standing::Change,
            Self { overwrite: 1.., .. } => Standing::Overwrite,
            Self { offline: 1.., .. } => Standing::Unchanged,
            _ => Standing::Clean,
        }
    }
}

/// The verdict on a whole run: the first of these that applies.
#[derive(Clone, Copy)]
pub(crate) enum Standing {
    Drift,
    Unchecked,
    Unknown,
    Change,
    /// Every finding is ignored, and yet one is in the deploy's way.
    Overwrite,
    /// Nothing differs from the base, and drift was not looked for.
    Unchanged,
    Clean,
}

impl Standing {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Drift => "drift",
            Self::Unchecked => "unchecked",
            Self::Unknown => "unknown",
            Self::Change => "change",
            Self::Overwrite => "overwrite",
            Self::Unchanged => "unchanged",
            Self::Clean => "clean",
        }
    }
}
