//! An upgrade between reading a record and reading its objects would look like drift.

use rayon::prelude::*;

use super::lookup::{Seen, head_of};
use crate::check::{Run, Site};
use crate::cluster::records;
use crate::finding::{Comparison, Finding, Problem, Tool, Verdict};

/// Reads the records again where drift was found, and takes back what Helm may have done since.
pub(in crate::check) fn discount_those_that_moved(run: &Run<'_>, site: &Site, releases: &[Seen]) {
    if site.cluster.api().is_none() {
        return;
    }
    releases
        .par_iter()
        .filter(|seen| seen.head.is_some())
        .for_each(|seen| {
            let is_in_doubt = |finding: &Finding| {
                finding.subject.cluster == site.label && may_be_helms_work(finding, seen)
            };
            if !run.ledger.outcome().findings.iter().any(is_in_doubt) {
                return;
            }
            let now = records::find(
                &site.cluster,
                seen.driver,
                Some(&seen.namespace),
                &[&seen.name],
            );
            if now.is_ok_and(|now| head_of(now.values().next()) != seen.head) {
                run.ledger
                    .outcome()
                    .findings
                    .retain(|finding| !is_in_doubt(finding));
                let problem = Problem::new(
                    "Helm changed the release while it was being checked",
                    "Check it again.",
                );
                run.ledger
                    .unchecked(problem, Some(site.subject(seen.id.clone())));
            }
        });
}

fn may_be_helms_work(finding: &Finding, seen: &Seen) -> bool {
    let Tool::Helm {
        namespace, release, ..
    } = &finding.tool
    else {
        return false;
    };
    (namespace, release) == (&seen.namespace, &seen.name)
        && finding.comparison == Comparison::Drift
        && finding.verdict != Verdict::Spurious
        && !finding.is_by_person
}
