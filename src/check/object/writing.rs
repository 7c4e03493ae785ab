//! What the deploy writes for one object, and whether the cluster would take it.

use super::ObjectCheck;
use crate::check::dry_run;
use crate::check::evidence::ObjectEvidence;
use crate::check::validity::{self, Validation};
use crate::forecast::{self, Failure, Forecast, Sifted, Write};
use crate::kubernetes::validate::Violation;
use crate::kubernetes::{Kind, LiveObject};
use crate::model::{Action, Fate, Outcome, Outlook, Plan, Problem};
use crate::sift::{Judged, Pair, Roles};
use crate::value::{FieldPath, Value};

impl<'a> ObjectCheck<'a> {
    /// The write that makes the object anew, if the deploy has one.
    pub(super) fn creation(&self, evidence: &ObjectEvidence<'_>) -> Option<Write<'a>> {
        let declared = self.declared;
        if forecast::of_missing_object(declared)? != Fate::Overwritten {
            return None;
        }
        let creating = |live: &LiveObject| {
            let roles = Roles::of(live);
            Write::creating(self.pair(&Value::Null, live, &roles, evidence))
        };
        let write = creating(&LiveObject::default().of_kind(&declared.id.kind))?;
        let precedent = write
            .is_guessed
            .then(|| validity::precedent(self.cluster, declared));
        precedent
            .flatten()
            .map_or(Some(write), |other| creating(&other))
    }

    /// Adds to the forecast what the server refuses. Returns the fields that it drops, and remarks.
    pub(super) fn validate(
        &self,
        write: Option<&Write<'_>>,
        evidence: &ObjectEvidence<'_>,
        sifted: &Sifted<'_>,
        forecast: &mut Forecast<'_>,
    ) -> (Vec<Violation>, Outcome) {
        let Some(write) = write else {
            return Default::default();
        };
        let validation = Validation {
            cluster: self.cluster,
            declared: self.declared,
            served: self.served,
            evidence,
            write,
            is_changed: sifted
                .changes
                .iter()
                .any(|it| it.judgement.verdict().is_open()),
        };
        let verdicts = validation.run();
        forecast.failures.extend(verdicts.failures);
        (verdicts.dropped, verdicts.outcome)
    }

    /// A deployer's own preview can stop a deploy whose write would work.
    pub(super) fn heed_preview(
        &self,
        update: Option<(Pair<'_>, &Write<'_>)>,
        evidence: &ObjectEvidence<'_>,
        sifted: &Sifted<'_>,
        forecast: &mut Forecast<'_>,
    ) {
        if forecast.fails() {
            return;
        }
        let rehearsal = update.and_then(|(pair, write)| write.rehearsal(pair));
        let mut tried = Forecast::default();
        self.validate(rehearsal.as_ref(), evidence, sifted, &mut tried);
        forecast
            .failures
            .extend(tried.failures.into_iter().map(Failure::in_rehearsal));
        if let Outlook::Failing(reason) = self.declared.origin.outlook
            && !forecast.fails()
        {
            forecast
                .failures
                .push(Failure::at(FieldPath::default(), reason));
        }
    }

    pub(super) fn unserved_kind(&self) -> Result<Option<Failure>, Problem> {
        let looks_it_up = |plan: &&Plan| match plan.action {
            Action::Create | Action::Update | Action::Replace => true,
            Action::Delete => plan.resolves_kinds_first,
            Action::Orphan => plan.resolves_kinds_first && plan.keep_mark.is_some(),
            Action::Keep => false,
        };
        let Some(plan) = self.declared.plan.as_deref().filter(looks_it_up) else {
            return Ok(None);
        };
        let recorded = &self.declared.id.kind;
        let desired = plan
            .api_version
            .as_ref()
            .map(|version| Kind::new(version, &recorded.name));
        let in_record = (desired.is_none() || plan.resolves_kinds_first).then_some(recorded);
        for kind in desired.iter().chain(in_record) {
            let served = self.cluster.handle.cluster.resolve(kind)?;
            let served = served.map(|served| served.kind);
            if served.as_ref() != Some(kind)
                && !self
                    .cluster
                    .new_kinds
                    .may_bring(kind, &self.declared.facts.declared_by)
            {
                return Ok(Some(forecast::of_unserved_kind(
                    kind,
                    served.as_ref(),
                    self.declared.desired().is_none()
                        || desired.as_ref().is_some_and(|it| it != kind),
                )));
            }
        }
        Ok(None)
    }

    pub(super) fn dry_run(
        &self,
        write: &Write<'_>,
        changes: &[Judged<'_>],
    ) -> Result<Option<Failure>, Problem> {
        match self.cluster.handle.cluster.api().zip(self.served) {
            Some((api, served)) if self.cluster.run.settings.dry_run => {
                dry_run::ask(api, served, self.declared, write, changes)
            }
            _ => Ok(None),
        }
    }
}
