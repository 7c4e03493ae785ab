//! Recorded against live. A difference is real until a rule says otherwise.

mod absorbed;
mod context;
mod roles;
pub(super) mod rules;
pub(super) mod sealed;
mod sent;

use super::field::Bodies;
use super::{About, Evidence, Judged, Trial, equivalence, overwrite};
use crate::diff::Difference;
use crate::finding::Verdict;
use crate::kubernetes::LiveObject;
use crate::sources::Declared;
use crate::value::Value;

pub(super) use context::Drift;
pub(crate) use roles::Managers;
pub(super) use roles::Role;
use sent::Sent;

/// These judge what the diff cannot see: Pulumi's two ways of hiding drift.
pub(super) const RULES_BESIDE_THE_TABLE: [&About; 3] =
    [&absorbed::RULE, &sealed::UNMOVED, &sealed::MOVED];

/// One recorded object and its live counterpart.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub declared: &'a Declared,
    pub recorded: &'a Value,
    pub live: &'a LiveObject,
    pub managers: &'a Managers,
    pub evidence: &'a dyn Evidence,
}

impl<'a> Pair<'a> {
    pub(crate) fn sift(self) -> Vec<Judged<'a>> {
        let mut judged = Vec::new();
        for difference in self.bodies().differences(self.evidence) {
            match difference.before {
                None if self.declared.is_partial => {}
                Some(Value::Sealed) => judged.extend(sealed::judge(self, difference)),
                _ => judged.push(self.judge(difference)),
            }
        }
        let absorbed = absorbed::find(self, &judged);
        judged.extend(absorbed);
        judged
    }

    fn bodies(self) -> Bodies<'a> {
        Bodies {
            id: &self.declared.id,
            recorded: self.recorded,
            other: &self.live.body,
        }
    }

    fn judge(self, difference: Difference<'a>) -> Judged<'a> {
        let drift = Drift::new(self, &difference);
        let judgement = Trial::default()
            .by(equivalence::RULES, &drift.field)
            .by(rules::RULES, &drift)
            .judgement();
        let mut judged = Judged {
            warning: rules::warn_of_conflict(&drift, &judgement),
            ..Judged::new(difference, judgement)
        };
        if judged.judgement.verdict() != Verdict::Spurious {
            self.attribute(&mut judged);
        }
        judged
    }

    /// Says who made a difference, and what the next deploy does to it.
    fn attribute(self, judged: &mut Judged<'a>) {
        let drift = Drift::new(self, &judged.difference);
        let (author, fate) = (drift.author(), overwrite::of_field(&drift));
        judged.is_by_person = author.is_some_and(|author| drift.role(author) == Role::Person);
        judged.author = self
            .live
            .managers
            .iter()
            .find(|manager| author.is_some_and(|author| author.is_same_entry(manager)));
        judged.fate = fate;
    }
}
