//! `--baseline`: the findings of an earlier report are ignored for as long as they stay the same.

use std::collections::HashMap;

use super::{Finding, Report, Verdict};
use crate::sift::BASELINE;

pub(crate) fn apply(report: &mut Report, baseline: &Report) {
    // A report that was itself made with a baseline can be the next one.
    let was_open =
        |finding: &&Finding| is_open(finding) || finding.rule.as_deref() == Some(BASELINE.id);
    let earlier: HashMap<&str, &Finding> = baseline
        .findings
        .iter()
        .filter(was_open)
        .map(|finding| (finding.id.as_str(), finding))
        .collect();
    for finding in report
        .findings
        .iter_mut()
        .filter(|finding| is_open(finding))
    {
        if earlier
            .get(finding.id.as_str())
            .is_some_and(|earlier| is_same(earlier, finding))
        {
            (finding.verdict, finding.rule, finding.note) = (
                Verdict::Ignored,
                Some(BASELINE.id.to_owned()),
                Some(BASELINE.reason.to_owned()),
            );
        }
    }
    report.findings.sort_by_key(|finding| finding.verdict);
}

fn is_open(finding: &Finding) -> bool {
    matches!(finding.verdict, Verdict::Real | Verdict::Unknown)
}

/// A report holds no hash of a hidden value, so the time of its last write has to stand in.
fn is_same(earlier: &Finding, now: &Finding) -> bool {
    earlier.edit == now.edit
        && match earlier.values_hidden || now.values_hidden {
            true => earlier.changed_by == now.changed_by,
            false => [(&earlier.before, &now.before), (&earlier.after, &now.after)]
                .iter()
                .all(|(then, now)| {
                    then.as_ref().filter(|value| !value.is_null())
                        == now.as_ref().filter(|value| !value.is_null())
                }),
        }
}
