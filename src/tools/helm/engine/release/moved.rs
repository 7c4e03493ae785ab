//! An upgrade between reading a record and reading its objects would look like drift.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::lookup::{Seen, head_of};
use crate::cluster::ClusterHandle;
use crate::model::{Comparison, Finding, Outcome, Problem, Verdict};
use crate::secrets::Secrets;
use crate::source::Recheck;
use crate::tools::helm::engine::deployer::release_of;
use crate::tools::helm::engine::storage;

/// The releases of one cluster, as they were when their records were read.
pub(super) struct Revisited {
    pub handle: Arc<ClusterHandle>,
    pub releases: Vec<Seen>,
}

impl Recheck for Revisited {
    fn recheck(&self, mut outcome: Outcome, _: &Secrets) -> Outcome {
        if self.handle.cluster.api().is_none() {
            return outcome;
        }
        let in_doubt: HashSet<(&str, &str)> = outcome
            .findings
            .iter()
            .filter_map(|finding| self.release_in_doubt(finding))
            .collect();
        let moved: Vec<&Seen> = self
            .releases
            .par_iter()
            .filter(|seen| {
                in_doubt.contains(&(&seen.namespace, &seen.name)) && self.has_moved(seen)
            })
            .collect();
        for seen in moved {
            outcome.findings.retain(|finding| {
                self.release_in_doubt(finding) != Some((&seen.namespace, &seen.name))
            });
            let problem = Problem::new(
                "Helm changed the release while it was being checked",
                "Check it again.",
            );
            outcome.could_not_check(problem, Some(self.handle.subject(seen.id.clone())));
        }
        outcome
    }
}

impl Revisited {
    /// The namespace and the name of the release whose upgrade may have made this finding.
    fn release_in_doubt<'a>(&self, finding: &'a Finding) -> Option<(&'a str, &'a str)> {
        let may_be_helms_work = finding.subject.cluster == self.handle.label
            && finding.comparison == Comparison::Drift
            && finding.ruling.verdict != Verdict::Spurious
            && !finding.is_by_person();
        release_of(&finding.declared_by).filter(|_| may_be_helms_work)
    }

    fn has_moved(&self, seen: &Seen) -> bool {
        let now = || {
            storage::find(
                &self.handle.cluster,
                seen.driver,
                Some(&seen.namespace),
                &[&seen.name],
            )
        };
        seen.head.is_some() && now().is_ok_and(|now| head_of(now.values().next()) != seen.head)
    }
}
