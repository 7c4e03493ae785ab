//! The figures of a headline. They count objects and causes, where `Tally` counts findings.

use super::{Cause, Reported, distinct};
use crate::report::words::{counted, thousands};
use crate::report::{Comparison, Finding, Report, Verdict};

pub(crate) struct Counts {
    /// The objects and releases that have drifted.
    drifted: usize,
    /// Those of them whose drift the deploy overwrites or fails on.
    pub hit: usize,
    changes: usize,
    changed_objects: usize,
    /// The changes that are merged already, and folded away.
    pub in_base: usize,
    pub unknown: usize,
    /// Whether the deploy is known to fail.
    pub fails: bool,
}

impl Counts {
    pub(crate) fn of(reports: &[Report], causes: &[Cause<'_>]) -> Self {
        let objects = |label: &str, test: fn(&Finding) -> bool| {
            let findings = Reported::all(reports, |it| it.label() == label && test(it));
            distinct(findings.map(|it| (&it.report.target, &it.finding.resource))).len()
        };
        let causes = |label: &str| {
            causes
                .iter()
                .filter(|it| it.first().label() == label)
                .count()
        };
        let (drift, change) = (Comparison::Drift.word(), Comparison::Change.word());
        let mut failing = Reported::all(reports, |it| it.fails_deploy);
        Self {
            drifted: objects(drift, |_| true),
            hit: objects(drift, Finding::is_in_the_way),
            changes: causes(change),
            changed_objects: objects(change, |it| !it.resource.is_release() && !it.is_folded()),
            in_base: super::in_base(reports).len(),
            unknown: causes(Verdict::Unknown.word()),
            fails: failing.any(|it| it.finding.is_certain()),
        }
    }

    /// `3 drifted objects`, if there are any.
    pub(crate) fn drifted(&self) -> Option<String> {
        (self.drifted > 0).then(|| counted(self.drifted, "drifted object"))
    }

    /// `14 changes to 98 objects`, if there are any.
    pub(crate) fn changes(&self) -> Option<String> {
        let changes = counted(self.changes, "change");
        match (self.changes, self.changed_objects) {
            (0, _) => None,
            (_, 0) | (1, 1) => Some(changes),
            (_, objects) => Some(format!("{changes} to {}", counted(objects, "object"))),
        }
    }

    /// `3 unknown`, unless there are none.
    pub(crate) fn part(count: usize, what: &str) -> Option<String> {
        (count > 0).then(|| format!("{} {what}", thousands(count)))
    }
}
