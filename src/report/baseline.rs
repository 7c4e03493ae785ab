//! `--baseline`: the findings of an earlier report are ignored for as long as they stay the same.

use std::collections::HashMap;

use super::redact::has_mask;
use super::{Edit, Finding, Report, Verdict};
use crate::sift::BASELINE;

pub(crate) fn apply(report: &mut Report, baseline: &Report) {
    // A report that was itself made with a baseline can be the next one.
    let was_open = |finding: &&Finding| {
        finding.verdict.is_open() || finding.rule.as_deref() == Some(BASELINE.id)
    };
    let earlier: HashMap<&str, &Finding> = baseline
        .findings
        .iter()
        .filter(was_open)
        .map(|finding| (finding.id.as_str(), finding))
        .collect();
    for finding in report
        .findings
        .iter_mut()
        .filter(|finding| finding.verdict.is_open())
    {
        if earlier
            .get(finding.id.as_str())
            .is_some_and(|earlier| is_same(earlier, finding))
        {
            (finding.verdict, finding.rule) = (Verdict::Ignored, Some(BASELINE.id.to_owned()));
            // The deploy fails all the same, and the note says why.
            if !finding.fails_deploy {
                finding.note = Some(BASELINE.reason.to_owned());
            }
        }
    }
    report.findings.sort_by_key(|finding| finding.verdict);
}

fn is_same(earlier: &Finding, now: &Finding) -> bool {
    let has_become_real = earlier.verdict == Verdict::Unknown && now.verdict == Verdict::Real;
    let is_newly_at_stake = now.is_in_the_way() && !earlier.is_in_the_way();
    // A finding about a whole object has no values, and its body may be withheld.
    let bodies = earlier.object.as_ref().zip(now.object.as_ref());
    earlier.edit == now.edit
        && bodies.is_none_or(|(earlier, now)| earlier == now)
        && !has_become_real
        && !is_newly_at_stake
        && has_same_values(earlier, now)
}

fn has_same_values(earlier: &Finding, now: &Finding) -> bool {
    if earlier.values_hidden || now.values_hidden {
        return is_untouched(earlier, now);
    }
    // JSON has one null for both "absent" and "null".
    let shown = |finding: &Finding| {
        [&finding.before, &finding.after].map(|value| value.clone().unwrap_or_default())
    };
    // One mask looks like another.
    let is_masked = shown(now).iter().any(|value| has_mask(&value.to_string()));
    shown(earlier) == shown(now) && (!is_masked || is_untouched(earlier, now))
}

/// A report holds no hash of a hidden value. The time of its last write can vouch for it and, for a
/// scale, which has no time, the object's generation.
fn is_untouched(earlier: &Finding, now: &Finding) -> bool {
    let is_dated = now
        .changed_by
        .as_ref()
        .is_some_and(|author| author.time.is_some());
    let is_in_spec = now
        .path
        .as_ref()
        .is_some_and(|path| path.starts_with("spec."));
    now.edit == Edit::Removed
        || is_dated && earlier.changed_by == now.changed_by
        || is_in_spec && now.generation.is_some() && earlier.generation == now.generation
}
