//! Turns what was judged of one object into its findings.

use super::ObjectCheck;
use crate::cluster::Cluster;
use crate::diff::Difference;
use crate::model::{Action, Comparison, Fate, Outcome, Problem, Subject, Verdict};
use crate::sift::{FindingContext, Judged, absence};
use crate::value::FieldPath;

impl<'a> ObjectCheck<'a> {
    pub(super) fn drift(&self, judged: Vec<Judged<'_>>) -> Outcome {
        let mut outcome = self.findings(Comparison::Drift, judged);
        for finding in &mut outcome.findings {
            if finding.ruling.verdict == Verdict::Unknown {
                finding.ruling.lacked = finding
                    .ruling
                    .lacked
                    .take()
                    .or_else(|| self.unread_managers());
            }
            finding.declaration = Some(self.examined.number);
        }
        outcome
    }

    /// With its author, unknown drift might be real, and fail the check.
    fn unread_managers(&self) -> Option<Problem> {
        match &*self.cluster.handle.cluster {
            Cluster::Dump(dump) if self.live?.managers.is_empty() => dump.lacks_managers.clone(),
            _ => None,
        }
    }

    pub(super) fn subject(&self) -> Subject {
        self.cluster.handle.subject(self.declared.id.clone())
    }

    pub(super) fn findings(&self, comparison: Comparison, judged: Vec<Judged<'_>>) -> Outcome {
        if judged.is_empty() {
            return Outcome::default();
        }
        let (declared, is_drift) = (self.declared, comparison == Comparison::Drift);
        let action = declared.action(self.live).filter(|_| !is_drift);
        let note = match &declared.plan {
            _ if is_drift => declared.drift_note,
            Some(plan) if plan.keep_mark.is_some() && action == Some(Action::Orphan) => {
                Some("It leaves the deploy, and its own annotation keeps it in the cluster.")
            }
            Some(plan)
                if plan.action == Action::Create && self.live.is_some() && !declared.is_partial =>
            {
                Some("It exists already, and the deploy takes it over.")
            }
            plan => plan.as_ref().and_then(|plan| plan.note.as_deref()),
        };
        let context = FindingContext {
            subject: self.subject(),
            declared_by: self.declared.facts.declared_by.clone(),
            origin: &declared.origin,
            recorded: declared.recorded.as_ref(),
            desired: declared.desired(),
            live: self.live.filter(|_| is_drift),
            action,
            note,
            keeps_spurious: self.cluster.run.settings.keeps_spurious,
        };
        context.outcome(comparison, judged)
    }

    pub(super) fn absent(&self, fate: Option<Fate>) -> Judged<'a> {
        let difference =
            Difference::new(FieldPath::default(), self.declared.recorded.as_ref(), None);
        Judged {
            fate,
            ..Judged::new(difference, absence::judge(self.declared))
        }
    }

    pub(super) fn terminating(&self) -> Judged<'a> {
        Judged {
            note: Some("It has been deleted, and only a finalizer still holds it.".to_owned()),
            ..self.absent(self.declared.plan.as_ref().map(|_| Fate::Stays))
        }
    }
}
