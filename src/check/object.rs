//! Both comparisons and the forecast, for one declaration of one object.

use super::compare::Comparer;
use super::evidence::ObjectEvidence;
use super::survey::Examined;
use super::validity::{self, Validation};
use super::{dry_run, secrets, unfinished};
use crate::cluster::{Cluster, Served};
use crate::diff::Difference;
use crate::forecast::{self, Failure, Forecast, Sifted, Write};
use crate::kubernetes::validate::Violation;
use crate::kubernetes::{Kind, LiveObject};
use crate::model::{
    Action, Comparison, Declared, Fate, Outcome, Outlook, Plan, Problem, Subject, Verdict,
};
use crate::sift::{Deployer, FindingContext, Judged, Pair, Roles, absence, change};
use crate::value::{FieldPath, Value};

pub(super) struct ObjectCheck<'a> {
    cluster: &'a Comparer<'a>,
    examined: &'a Examined,
    declared: &'a Declared,
    deployer: &'a dyn Deployer,
    patches: &'a [&'a Declared],
    served: Option<&'a Served>,
    live: Option<&'a LiveObject>,
}

impl<'a> ObjectCheck<'a> {
    pub(super) fn new(
        cluster: &'a Comparer<'a>,
        examined: &'a Examined,
        patches: &'a [&'a Declared],
        served: Option<&'a Served>,
        live: Option<&'a LiveObject>,
    ) -> Self {
        cluster.run.progress.advance();
        let check = Self {
            cluster,
            examined,
            declared: examined.declared(),
            deployer: &*examined.object.deployer,
            patches,
            served,
            live,
        };
        secrets::note(cluster.run, &check.subject(), check.declared, live);
        check
    }

    /// A hook is made anew each time that it runs, so there is no live object to ask about.
    pub(super) fn hook(&self) -> Outcome {
        let evidence =
            ObjectEvidence::new(&self.cluster.shared, self.declared, self.served, None, &[]);
        let mut sifted = Sifted {
            changes: change::sift(self.declared, None, self.deployer, &evidence),
            drift: Vec::new(),
        };
        self.examined.note_alteration(None, self.declared.desired());
        let write = (!sifted.changes.is_empty()).then(|| self.creation(&evidence));
        let mut forecast = Forecast::default();
        let mut outcome = self
            .validate(write.flatten().as_ref(), &evidence, &sifted, &mut forecast)
            .1;
        forecast.settle(&mut sifted, None, self.declared.desired());
        outcome.add(self.findings(Comparison::Change, sifted.changes));
        outcome.pass_over("hooks and tests, whose drift is not checked", 1);
        outcome
    }

    /// `problem` is why the live object could not be read.
    pub(super) fn run(&self, problem: Option<&Problem>) -> Outcome {
        let Self {
            cluster,
            declared,
            deployer,
            live,
            ..
        } = *self;
        let bodies = |patches: &mut dyn Iterator<Item = &&Declared>| {
            Vec::from_iter(patches.filter_map(|patch| patch.recorded.clone()))
        };
        let patches = bodies(&mut self.patches.iter());
        let evidence = ObjectEvidence::new(&cluster.shared, declared, self.served, live, &patches);
        let roles = live.map(Roles::of).unwrap_or_default();
        let adopted = live
            .filter(|live| declared.recorded.is_none() && forecast::adopts(declared, live))
            .map(|live| &live.body);
        let mut sifted = Sifted {
            changes: change::sift(declared, adopted, deployer, &evidence),
            drift: Vec::new(),
        };

        let recorded = declared.recorded.as_ref().or(adopted);
        let pair = (recorded.zip(live))
            .map(|(recorded, live)| self.pair(recorded, live, &roles, &evidence));
        let (mut write, mut forecast) = (None, Forecast::default());
        match (pair, live) {
            (Some(pair), _) => {
                if adopted.is_none() && !cluster.handle.cluster.is_stand_in() {
                    sifted.drift = pair.sift();
                }
                let idle = bodies(
                    &mut self
                        .patches
                        .iter()
                        .filter(|patch| patch.action(None) == Some(Action::Keep)),
                );
                write = Write::over(pair, &sifted);
                forecast = forecast::foresee(pair, write.as_ref(), &sifted, &idle);
                let doubt =
                    adopted.and_then(|_| forecast::doubt_of_adoption(pair, &sifted.changes));
                forecast.lacked.extend(doubt);
            }
            (None, Some(live)) => {
                (forecast.failures).extend(forecast::of_existing_object(declared, live))
            }
            (None, None) if recorded.is_none() || problem.is_none() => {
                write = self.creation(&evidence);
            }
            (None, None) => {}
        }
        if problem.is_none() {
            let result = write
                .as_ref()
                .filter(|it| !it.is_idle)
                .map(|it| &*it.result);
            self.examined.note_alteration(live, result);
        }
        match self.unserved_kind() {
            Ok(failure) => drop(forecast.failures.splice(..0, failure)),
            Err(unresolved) => forecast
                .lacked
                .extend(problem.is_none().then_some(unresolved)),
        }
        let (dropped, remarks) = self.validate(write.as_ref(), &evidence, &sifted, &mut forecast);
        if let Some(write) = write.as_ref().filter(|_| !forecast.fails()) {
            match self.dry_run(write, &sifted.changes) {
                Ok(failure) => forecast.failures.extend(failure),
                Err(problem) => forecast.lacked.push(problem),
            }
        }
        self.heed_preview(pair.zip(write.as_ref()), &evidence, &sifted, &mut forecast);
        let lacked = forecast.settle(&mut sifted, live.map(|it| &it.body), declared.desired());
        validity::note_dropped(&dropped, &mut sifted.changes);

        match pair {
            Some(pair) if adopted.is_none() => {
                let terminating = pair.live.is_terminating.then(|| self.terminating());
                sifted.drift.extend(terminating);
                sifted.drift.extend(unfinished::repair_of(pair));
                self.examined.note(Some(pair), &sifted.drift);
            }
            None if recorded.is_some() && problem.is_none() => {
                let fate = forecast::of_missing_object(declared);
                sifted.drift.push(self.absent(fate));
                self.examined.note(None, &sifted.drift);
            }
            _ => {}
        }

        let mut outcome = self.findings(Comparison::Change, sifted.changes);
        outcome.add(self.drift(sifted.drift));
        forecast::mark_uncertain(&mut outcome.findings);
        outcome.add(remarks);
        for finding in &mut outcome.findings {
            finding.ruling.reasoning.writes = pair.map(|pair| Box::new(pair.writes(finding)));
        }
        for problem in lacked {
            outcome.could_not_foresee(problem, Some(self.subject()));
        }
        if let Some(problem) = evidence.failed_dry_run() {
            outcome.warn(format!(
                "A dry run failed, so it settled nothing: {problem}."
            ));
        }
        match (problem, &declared.recorded, declared.unreadable_as) {
            (None, ..) => {}
            (Some(_), _, Some(what)) => outcome.pass_over(what, 1),
            (Some(problem), Some(_), None) => {
                outcome.could_not_check(problem.clone(), Some(self.subject()))
            }
            // The change is known all the same, but not whether the new object's name is taken.
            (Some(problem), None, None) => {
                outcome.could_not_foresee(problem.clone(), Some(self.subject()))
            }
        }
        outcome
    }

    fn pair<'p>(
        &'p self,
        recorded: &'p Value,
        live: &'p LiveObject,
        roles: &'p Roles,
        evidence: &'p ObjectEvidence<'_>,
    ) -> Pair<'p> {
        Pair {
            declared: self.declared,
            deployer: self.deployer,
            recorded,
            live,
            catalogue: self.cluster.run.settings.config.catalogue(),
            roles,
            evidence,
        }
    }

    /// The write that makes the object anew, if the deploy has one.
    fn creation(&self, evidence: &ObjectEvidence<'_>) -> Option<Write<'a>> {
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
    fn validate(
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
    fn heed_preview(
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

    fn drift(&self, judged: Vec<Judged<'_>>) -> Outcome {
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

    fn unserved_kind(&self) -> Result<Option<Failure>, Problem> {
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

    fn dry_run(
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

    fn subject(&self) -> Subject {
        self.cluster.handle.subject(self.declared.id.clone())
    }

    fn findings(&self, comparison: Comparison, judged: Vec<Judged<'_>>) -> Outcome {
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

    fn absent(&self, fate: Option<Fate>) -> Judged<'a> {
        let difference =
            Difference::new(FieldPath::default(), self.declared.recorded.as_ref(), None);
        Judged {
            fate,
            ..Judged::new(difference, absence::judge(self.declared))
        }
    }

    fn terminating(&self) -> Judged<'a> {
        Judged {
            note: Some("It has been deleted, and only a finalizer still holds it.".to_owned()),
            ..self.absent(self.declared.plan.as_ref().map(|_| Fate::Stays))
        }
    }
}
