//! A change whose new value is hidden or unknown may be to the very value that the cluster has.
//! What the deploy does to drift at that place can then only be told with "may".

use crate::model::{Comparison, Fate, Finding};
use crate::value::{FieldPath, Value};

/// The findings are those of one declaration.
pub(crate) fn mark_uncertain(findings: &mut [Finding]) {
    let is_opaque_change = |finding: &Finding| {
        finding.comparison == Comparison::Change
            && finding.ruling.verdict.is_open()
            && (finding.difference.after.as_ref()).is_some_and(Value::is_opaque)
    };
    let is_hit_drift = |finding: &Finding| {
        finding.comparison == Comparison::Drift
            && matches!(
                finding.effects.fate,
                Some(Fate::Overwritten | Fate::FailsDeploy)
            )
    };
    let places = |test: &dyn Fn(&Finding) -> bool| -> Vec<FieldPath> {
        let found = findings.iter().filter(|finding| test(finding));
        found.map(|it| it.difference.path.clone()).collect()
    };
    let (changed, drifted) = (places(&is_opaque_change), places(&is_hit_drift));
    for finding in findings {
        let path = &finding.difference.path;
        // An object that is missing is so whatever the value.
        let meets =
            |other: &FieldPath| !path.is_empty() && !other.is_empty() && other.overlaps(path);
        let is_replacing = finding.difference.surroundings.replaces;
        finding.is_uncertain |= is_hit_drift(finding) && changed.iter().any(meets)
            || is_opaque_change(finding) && !is_replacing && drifted.iter().any(meets);
    }
}
