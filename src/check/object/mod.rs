//! Both comparisons and the forecast, for one declaration of one object.

mod findings;
mod writing;

use super::compare::Comparer;
use super::evidence::ObjectEvidence;
use super::survey::Examined;
use super::{secrets, unfinished, validity};
use crate::cluster::Served;
use crate::forecast::{self, Forecast, Sifted, Write, preconditions};
use crate::kubernetes::LiveObject;
use crate::model::{Action, Comparison, Declared, Outcome, Problem};
use crate::sift::{Deployer, Pair, Roles, change};
use crate::value::Value;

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
            let refusal = write.as_ref().and_then(|write| match live {
                _ if cluster.handle.cluster.is_stand_in() => None,
                Some(_) => preconditions::of_update(declared, write),
                None => preconditions::of_creation(declared, write),
            });
            forecast.failures.extend(refusal);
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
}
