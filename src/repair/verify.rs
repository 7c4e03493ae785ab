//! What a second check shows of a repair. No I/O.

use std::collections::HashSet;

use crate::model::Comparison;
use crate::report::repair::Setback;
use crate::report::{Finding, Report, Resource};

/// How many of the planned findings are gone, and what has gone wrong.
///
/// A write can take effect and still fail, as when a gateway loses the reply. So one of the
/// `failures` counts only if its object is the worse for it.
pub(super) fn compare(
    before: &Report,
    planned: &[&Finding],
    after: &Report,
    mut failures: Vec<Setback>,
) -> (usize, Vec<Setback>) {
    let earlier: HashSet<&str> = open_drift(before).map(|finding| &*finding.id).collect();
    let mut gone: HashSet<&str> = planned.iter().map(|finding| &*finding.id).collect();
    let mut setbacks = Vec::new();
    for finding in open_drift(after) {
        let state = match &*finding.id {
            id if gone.remove(id) => "still differs",
            id if !earlier.contains(id) => "differs now",
            _ => continue,
        };
        let place = finding.path.as_deref().unwrap_or("the object");
        let by = finding.changed_by.as_ref();
        let by = by.map(|by| format!(", last written by {}", by.manager));
        setbacks.push(Setback {
            resource: finding.resource.clone(),
            reason: format!("{place} {state}{}", by.unwrap_or_default()),
        });
    }
    let mut unread: HashSet<&Resource> = HashSet::new();
    for entry in &after.unchecked {
        unread.extend(&entry.resources);
        setbacks.extend(entry.resources.iter().map(|resource| Setback {
            resource: resource.clone(),
            reason: format!("it could not be checked again: {}", entry.reason),
        }));
    }
    let is_repaired =
        |finding: &&&Finding| gone.contains(&*finding.id) && !unread.contains(&finding.resource);
    let repaired = planned.iter().filter(is_repaired).count();

    let resources_of = |setbacks: &[Setback]| -> HashSet<Resource> {
        setbacks.iter().map(|it| it.resource.clone()).collect()
    };
    let set_back = resources_of(&setbacks);
    failures.retain(|failure| set_back.contains(&failure.resource));
    // A failure says more than the differences that it leaves.
    let failed = resources_of(&failures);
    failures.extend(
        setbacks
            .into_iter()
            .filter(|it| !failed.contains(&it.resource)),
    );
    (repaired, failures)
}

fn open_drift(report: &Report) -> impl Iterator<Item = &Finding> {
    let findings = report.findings.iter();
    findings.filter(|finding| finding.verdict.is_open() && finding.comparison == Comparison::Drift)
}
