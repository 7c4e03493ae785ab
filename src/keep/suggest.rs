//! The edits of `keep` as lines that a pull request's review can suggest.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use similar::{DiffTag, TextDiff};

use super::{Keep, way_from};
use crate::check::{Survey, in_repository};
use crate::edit::Change;
use crate::model::{Comparison, Outcome, Verdict};
use crate::repair::Choice;
use crate::report::{Finding, Report, Suggestion};

/// As many as a review has comments.
const MOST_FINDINGS: usize = 20;

/// The drift whose code may be in the pull request's diff, since the branch changes something that
/// is declared with it. To try the rest would cost a render and a check for nothing.
pub(crate) fn candidates(report: &Report) -> Vec<Choice> {
    let is_of_branch = |it: &&Finding| it.comparison == Comparison::Change && !it.in_base;
    let changes = Vec::from_iter(report.findings.iter().filter(is_of_branch));
    let drift = (report.findings.iter())
        .filter(|it| (it.comparison, it.verdict) == (Comparison::Drift, Verdict::Real))
        .filter(|it| {
            changes
                .iter()
                .any(|change| change.declared_by == it.declared_by)
        });
    let choice = |finding: &Finding| Choice {
        id: finding.id.clone(),
        stamp: None,
    };
    drift.take(MOST_FINDINGS).map(choice).collect()
}

impl Keep<'_> {
    /// By the position of each finding in the outcome.
    pub(crate) fn suggestions(
        &self,
        outcome: &Outcome,
        files: Vec<PathBuf>,
        survey: &Survey<'_>,
    ) -> Result<HashMap<usize, Vec<Suggestion>>> {
        let plan = self.plan(outcome, files, survey)?;
        let (here, redactor) = (Path::new(".").canonicalize()?, self.redactor());
        let mut by_finding = HashMap::new();
        for part @ (steps, draft) in &plan.parts {
            let in_file = |(file, change): (&Path, &Change)| {
                let name = in_repository(&way_from(&here, file));
                let (old, new) = (change.before()?, change.after());
                let hunks = hunks(old, new).into_iter();
                let suggestions = hunks.map(|it| Suggestion::new(&name, it, new, &redactor));
                suggestions.collect::<Option<Vec<_>>>()
            };
            // Half of an edit is not worth suggesting.
            let all: Option<Vec<_>> = draft.changes().map(in_file).collect();
            if let Some(all) = all.filter(|_| !plan.is_discreet(part, outcome)) {
                let positions = steps.iter().map(|&it| plan.steps[it].finding.position);
                by_finding.extend(positions.map(|position| (position, all.concat())));
            }
        }
        Ok(by_finding)
    }
}

/// The old lines and the new of each place that differs. A suggestion must replace a line, so an
/// insertion takes in the one before it.
fn hunks(old: &str, new: &str) -> Vec<[Range<usize>; 2]> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines()));
    let diff = TextDiff::from_slices(&old, &new);
    let differing = diff.ops().iter().filter(|it| it.tag() != DiffTag::Equal);
    let widened = differing.map(|hunk| match (hunk.tag(), hunk.old_range().start) {
        (DiffTag::Insert, 0) => [hunk.old_range(), hunk.new_range()].map(|it| it.start..it.end + 1),
        (DiffTag::Insert, _) => {
            [hunk.old_range(), hunk.new_range()].map(|it| it.start.saturating_sub(1)..it.end)
        }
        _ => [hunk.old_range(), hunk.new_range()],
    });
    widened
        .filter(|[replaced, _]| replaced.end <= old.len())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::hunks;

    #[test]
    fn every_hunk_replaces_a_line() {
        assert_eq!(hunks("a\nb\n", "a\nx\nb\n"), [[0..1, 0..2]]);
        assert_eq!(hunks("a\nb\n", "x\na\nb\n"), [[0..1, 0..2]]);
        assert_eq!(hunks("a\nb\nc", "x\nb\n"), [[0..1, 0..1], [2..3, 2..2]]);
    }
}
