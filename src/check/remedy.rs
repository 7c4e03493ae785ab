//! Whether a repair can put each of one object's findings back, and what it needs for that.

use std::sync::Arc;

use crate::forecast;
use crate::kubernetes::{Manager, immutable};
use crate::model::{
    AsRead, Declared, Doubt, DriftedObject, Finding, Outcome, Remedy, Subject, Verdict, Writer,
};
use crate::sift::{Deployer, FILLED_IN, Judged, Pair, Role};
use crate::value::{FieldPath, Side, Value};

const DEPLOYING: &str = "A deploy is writing this object. Check again when it has ended.";
const FAILED: &str =
    "The last deploy failed, so its record may not be what you want. Deploy again, or roll back.";
const TERMINATING: &str =
    "It is being deleted, which cannot be undone. Repair again once it has gone.";
const SEALED: &str =
    "The recorded value is sealed. Pass a state with its secrets open, or deploy again.";
const ABSORBED: &str = "The deployer's own record has this edit now. Deploy again.";
const FROZEN: &str = "The API server does not let this field change back. Put the live value in \
                      the code, or delete the object and repair again.";
const NOT_OURS: &str = "The source only patches this object. Have its owner create it again.";
const UNSERVED: &str =
    "The cluster no longer serves this kind. Repair again once its definition is back.";

pub(super) struct Remedies<'a> {
    pub declared: &'a Declared,
    pub deployer: &'a dyn Deployer,
    /// None if the object is missing.
    pub pair: Option<Pair<'a>>,
    pub is_served: bool,
}

impl Remedies<'_> {
    /// What a repair has to remember of the object. None if it has nothing to do there.
    pub(super) fn object(
        &self,
        subject: Subject,
        drift: &[Judged<'_>],
    ) -> Option<Arc<DriftedObject>> {
        if !self.is_half_repaired()
            && drift
                .iter()
                .all(|one| one.judgement.verdict() != Verdict::Real)
        {
            return None;
        }
        let mut recorded = self.declared.recorded.clone()?;
        for mark in self.deployer.marks().iter().filter(|_| self.pair.is_none()) {
            recorded.set_at(&["metadata", mark.map, mark.key], mark.value.into());
        }
        let is_filled_in = |one: &&Judged<'_>| {
            one.judgement
                .rule
                .is_some_and(|rule| FILLED_IN.contains(&rule.id))
        };
        Some(Arc::new(DriftedObject {
            subject,
            recorded,
            live: self.pair.map(|pair| AsRead {
                uid: pair.live.uid.clone(),
                body: pair.live.body.clone(),
            }),
            differences: drift
                .iter()
                .filter(|one| !is_filled_in(one))
                .map(|one| one.difference.path.clone())
                .collect(),
            entry: self.deployers_entry(),
            creator: self.deployer.creator(),
        }))
    }

    pub(super) fn attach(&self, object: Option<Arc<DriftedObject>>, drift: &mut Outcome) {
        for finding in drift
            .findings
            .iter_mut()
            .filter(|finding| finding.verdict == Verdict::Real)
        {
            finding.remedy = self
                .obstacle(finding)
                .map_or_else(|| self.repair(finding, object.clone()), Remedy::by_hand);
        }
        drift
            .half_repaired
            .extend(object.filter(|_| self.is_half_repaired()));
    }

    fn obstacle(&self, finding: &Finding) -> Option<&'static str> {
        // The deployer never wrote this body, so it is no record to go back to.
        if let Some(note) = self.declared.drift_note {
            return Some(note);
        }
        if self.deployer.is_deploying() {
            return Some(DEPLOYING);
        }
        if self.deployer.has_failed() {
            return Some(FAILED);
        }
        let sealed = self.deployer.advice_for_sealed().unwrap_or(SEALED);
        let Some(pair) = self.pair else {
            let is_sealed = self
                .declared
                .recorded
                .as_ref()
                .is_some_and(Value::is_partly_opaque);
            let obstacles = [
                (self.declared.is_partial, NOT_OURS),
                (!self.is_served, UNSERVED),
                (is_sealed, sealed),
            ];
            return obstacles
                .into_iter()
                .find_map(|(applies, why)| applies.then_some(why));
        };
        let recorded = finding.path.follow(pair.recorded, Side::Before);
        if pair.live.is_terminating {
            Some(TERMINATING)
        } else if finding.before.as_ref().is_some_and(Value::is_partly_opaque)
            || finding.path.passes_opaque(pair.recorded)
        {
            Some(sealed)
        } else if finding.before.is_some() && finding.before.as_ref() != recorded {
            Some(ABSORBED)
        } else if immutable::outlives_removal(pair.live, &finding.path) {
            Some(FROZEN)
        } else {
            forecast::refusal_at(pair, pair.recorded, &finding.path).map(|_| FROZEN)
        }
    }

    fn repair(&self, finding: &Finding, object: Option<Arc<DriftedObject>>) -> Remedy {
        Remedy::Repair {
            restarts: self
                .pair
                .is_some_and(|pair| forecast::restarts_at(pair, pair.recorded, &finding.path)),
            doubt: object
                .as_ref()
                .and_then(|_| doubt(self.pair?, &finding.path)),
            object,
        }
    }

    fn is_half_repaired(&self) -> bool {
        let is_ours = |manager: &Manager| manager.name == Writer::REPAIR;
        self.pair
            .is_some_and(|pair| pair.live.managers.iter().any(is_ours))
    }

    /// A tool that turns to server-side apply leaves its old entry, so this is the one it uses now.
    pub(super) fn deployers_entry(&self) -> Option<Writer> {
        let pair = self.pair?;
        let is_deployers = |manager: &&Manager| {
            manager.subresource.is_empty()
                && manager.name != Writer::REPAIR
                && pair.role(manager) == Role::Deployer
        };
        let entries = pair.live.managers.iter().filter(is_deployers);
        let entry = entries.max_by_key(|manager| {
            // An entry that holds nothing but kubectl's annotation applies nothing.
            let size = manager.leaves().len();
            (
                manager.applies_server_side() && manager.name != "kubectl-last-applied",
                size,
            )
        })?;
        Some(Writer {
            name: entry.name.clone(),
            applies_server_side: entry.applies_server_side(),
        })
    }
}

fn doubt(pair: Pair<'_>, path: &FieldPath) -> Option<Doubt> {
    let owners = pair.live.owners(path);
    let roles = Vec::from_iter(owners.iter().map(|owner| pair.role(owner.manager)));
    if roles.contains(&Role::Controller) {
        return Some(Doubt::ComesBack);
    }
    // An order has no owner, so the deployer still owns a list that a person has reordered.
    let is_list = matches!(
        path.follow(&pair.live.body, Side::After),
        Some(Value::List(_))
    );
    let is_deployers = !roles.is_empty() && roles.iter().all(|role| *role == Role::Deployer);
    (is_deployers && !is_list).then_some(Doubt::WasDeployed)
}
