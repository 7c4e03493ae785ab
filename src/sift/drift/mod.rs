//! Recorded against live. A difference is real until a rule says otherwise.

mod context;
mod last_write;

pub(super) mod rules;

use super::field::Bodies;
use super::{Catalogue, Deployer, Evidence, Judged, Role, Roles, Trial, equivalence};
use crate::diff::Difference;
use crate::kubernetes::{LiveObject, Manager};
use crate::model::{Declared, Edit, Finding, ManagerEntry, Verdict, Writes};
use crate::value::Value;

pub(crate) use context::Drift;
pub(crate) use last_write::LastWrite;

pub(crate) use rules::{CATALOGUE, FILLED_IN, FOREIGN_WRITES, PATCHED, RESTARTED};

/// One recorded object and its live counterpart.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub declared: &'a Declared,
    pub deployer: &'a dyn Deployer,
    pub recorded: &'a Value,
    pub live: &'a LiveObject,
    pub catalogue: Catalogue<'a>,
    pub roles: &'a Roles,
    pub evidence: &'a dyn Evidence,
}

impl<'a> Pair<'a> {
    pub(crate) fn sift(self) -> Vec<Judged<'a>> {
        let mut judged = Vec::new();
        for difference in self.bodies().differences(self.evidence) {
            match difference.before {
                None if self.declared.is_partial => {}
                Some(Value::Sealed) => judged.extend(self.deployer.sift_sealed(self, difference)),
                _ => judged.push(self.judge(difference)),
            }
        }
        let unseen = self.deployer.find_unseen(self, &judged);
        judged.extend(unseen);
        judged
    }

    fn bodies(self) -> Bodies<'a> {
        Bodies {
            id: &self.declared.id,
            recorded: self.recorded,
            other: &self.live.body,
        }
    }

    pub(crate) fn role(self, manager: &Manager) -> Role {
        self.roles.with_reason(manager, self).0
    }

    pub(crate) fn judge(self, difference: Difference<'a>) -> Judged<'a> {
        let drift = Drift::new(self, &difference);
        let trial = Trial::default()
            .by(equivalence::RULES, |test| test(&drift.field))
            .by(rules::BY_CONTENT, |test| test(&drift));
        let trial = self.deployer.try_drift_rules(trial, &drift);
        let judgement = trial.by(rules::BY_WRITER, |test| test(&drift)).judgement();
        let note = judgement.rule.and_then(|rule| rules::note(rule, &drift));
        let mut judged = Judged {
            note,
            ..Judged::new(difference, judgement)
        };
        if judged.judgement.verdict() != Verdict::Spurious {
            self.attribute(&mut judged);
        }
        judged
    }

    /// Who has written the object and the field of a finding, and how the next deploy will.
    pub(crate) fn writes(self, finding: &Finding) -> Writes {
        let difference = Difference {
            is_reorder: finding.difference.edit == Edit::Reordered,
            ..Difference::new(
                finding.difference.path.clone(),
                finding.difference.before.as_ref(),
                finding.difference.after.as_ref(),
            )
        };
        let drift = Drift::new(self, &difference);
        let is_whole = difference.path.is_empty();
        let owners = if is_whole { &[] } else { drift.owners() };
        let entry = |manager: &Manager| {
            let owner = owners.iter().find(|it| it.manager.is_same_entry(manager));
            let (role, because) = self.roles.with_reason(manager, self);
            ManagerEntry {
                name: manager.name.clone(),
                operation: manager.operation.clone(),
                subresource: manager.subresource.clone(),
                time: manager.time,
                extent: owner.map(|owner| owner.extent),
                taken_for: role.noun(),
                because,
            }
        };
        Writes {
            entries: self.live.managers.iter().map(entry).collect(),
            strategy: self.deployer.strategy(self),
        }
    }

    /// Says who made a difference.
    pub(crate) fn attribute(self, judged: &mut Judged<'a>) {
        let drift = Drift::new(self, &judged.difference);
        let author = drift.author();
        judged.is_by_person = author.is_some_and(|author| drift.role(author) == Role::Person);
        judged.author = self
            .live
            .managers
            .iter()
            .find(|manager| author.is_some_and(|author| author.is_same_entry(manager)));
    }
}
