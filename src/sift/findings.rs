//! Turns judged differences, which borrow from the two bodies, into findings that outlive them.

use super::rule::UNREADABLE_EVIDENCE;
use super::{Judged, Judgement};
use crate::diff::Difference;
use crate::kubernetes::LiveObject;
use crate::model::{
    Action, Author, Comparison, Concealment, DeclaredBy, Edit, Effects, Fate, Finding, Location,
    Origin, Outcome, Outlook, OwnedDifference, Reasoning, Remedy, Ruling, Subject, Surroundings,
    Verdict,
};
use crate::value::Value;

const UNDECLARED: &str = "A repair deletes no object. Delete it, or declare it.";
const DEPLOY_AGAIN: &str = "Only its deployer can put this back. Deploy it again.";

/// The object or release that some differences are about.
pub(crate) struct FindingContext<'a> {
    pub subject: Subject,
    pub declared_by: DeclaredBy,
    pub origin: &'a Origin,
    pub recorded: Option<&'a Value>,
    pub desired: Option<&'a Value>,
    pub live: Option<&'a LiveObject>,
    pub action: Option<Action>,
    /// For each finding that has no note of its own.
    pub note: Option<&'a str>,
    /// Whether spurious differences become findings, or are only counted.
    pub keeps_spurious: bool,
}

impl FindingContext<'_> {
    pub(crate) fn outcome(&self, comparison: Comparison, mut judged: Vec<Judged<'_>>) -> Outcome {
        if let Outlook::Vetoed(reason) = self.origin.outlook {
            judged
                .iter_mut()
                .for_each(|one| veto(one, comparison, reason));
        }
        let mut outcome = Outcome::default();
        for one in judged {
            let excuse = one
                .judgement
                .rule
                .filter(|rule| rule.verdict == Verdict::Spurious);
            if let Some(rule) = excuse {
                *outcome.spurious.entry(rule.id).or_default() += 1;
            }
            // A difference can be no news and still restart pods, as a random annotation does.
            if excuse.is_none() || self.keeps_spurious || one.restarts {
                outcome.findings.push(self.finding(comparison, one));
            }
        }
        outcome
    }

    fn finding(&self, comparison: Comparison, judged: Judged<'_>) -> Finding {
        let Judged {
            difference,
            judgement,
            author,
            is_by_person,
            fate,
            restarts,
            note,
            note_on_deploy,
            quote,
            failing_field,
            default,
        } = judged;
        let edit = self.edit(comparison, &difference);
        let Difference {
            path,
            before,
            after,
            ..
        } = difference;
        // A deploy can fail at a place that neither body has.
        let has_values = !path.is_empty() && [before, after] != [Some(&Value::Null); 2];
        let shown = |value: Option<&Value>| value.filter(|_| has_values).cloned();
        let is_whole_change = path.is_empty() && comparison == Comparison::Change;
        let is_drift = comparison == Comparison::Drift;
        // Being told to ignore a path does not always keep the deployer from writing it.
        let stays = fate.is_none_or(|fate| fate == Fate::Stays);
        let judgement = match &self.origin.unread_tolerances {
            Some(problem) if is_drift && stays && judgement.verdict().is_open() => Judgement {
                rule: Some(&UNREADABLE_EVIDENCE),
                lacked: Some(problem.clone()),
                ..judgement
            },
            _ => judgement,
        };
        let verdict = judgement.verdict();
        let reason = judgement.rule.map(|rule| rule.reason);
        let general_note = self.note.filter(|_| edit != Edit::Replaced);
        let labels = self
            .recorded
            .or(self.desired)
            .and_then(|body| body.at(&["metadata", "labels"]));
        let newer = self.live.map(|live| &live.body).or(self.desired);
        Finding {
            subject: self.subject.clone(),
            declared_by: self.declared_by.clone(),
            declaration: None,
            comparison,
            in_base: false,
            ruling: Ruling {
                verdict,
                rule: judgement.rule.map(|rule| rule.id),
                note: note.or_else(|| reason.or(general_note).map(str::to_owned)),
                quote,
                reasoning: Reasoning {
                    attempts: judgement.attempts,
                    writes: None,
                },
                lacked: judgement.lacked,
                is_ignored_by_source: stays
                    && match comparison {
                        Comparison::Drift => self.origin.tolerates_drift_at(&path),
                        Comparison::Change => self.origin.skips_changes_at(&path),
                    },
                is_accepted: false,
            },
            author: author.map(|author| Author {
                name: author.name.clone(),
                time: author.time,
                is_person: is_by_person,
            }),
            effects: Effects {
                fate,
                restarts,
                note: note_on_deploy,
            },
            is_uncertain: self.origin.outlook == Outlook::Tentative,
            location: Location {
                places: self.origin.places.clone(),
                field: failing_field,
                source: None,
            },
            remedy: if edit == Edit::Added && path.is_empty() {
                Remedy::by_hand(UNDECLARED)
            } else {
                Remedy::ByHand {
                    advice: DEPLOY_AGAIN,
                    command: self.origin.redeploy.clone(),
                }
            },
            difference: OwnedDifference {
                edit,
                before: shown(before),
                after: shown(after),
                default: shown(default),
                object: before
                    .xor(after)
                    .filter(|body| is_whole_change && !body.is_blank())
                    .cloned(),
                concealment: Concealment::at(&path, self.origin, self.recorded, newer),
                surroundings: Surroundings {
                    replaces: !is_drift && self.action == Some(Action::Replace),
                    ..Surroundings::of(&path, self.recorded, newer)
                },
                labels: labels.cloned().unwrap_or_default(),
                generation: self.live.and_then(|live| live.generation),
                path,
            },
        }
    }

    fn edit(&self, comparison: Comparison, difference: &Difference<'_>) -> Edit {
        let action = self.action.filter(|_| difference.path.is_empty());
        let is_left = comparison == Comparison::Change
            && matches!(action, Some(Action::Orphan | Action::Keep));
        match (difference.before, difference.after) {
            _ if difference.is_reorder => Edit::Reordered,
            (None, _) => Edit::Added,
            (_, None) if is_left => Edit::Orphaned,
            (_, None) => Edit::Removed,
            _ if action == Some(Action::Replace) => Edit::Replaced,
            _ => Edit::Changed,
        }
    }
}

/// A step that is not taken overwrites and restarts nothing.
fn veto(one: &mut Judged<'_>, comparison: Comparison, reason: &str) {
    one.restarts = false;
    if comparison == Comparison::Drift {
        (one.fate, one.note_on_deploy) = (one.fate.map(|_| Fate::Stays), None);
    } else if one.judgement.verdict().is_open() || one.difference.path.is_empty() {
        if !one.judgement.verdict().is_open() {
            one.judgement = Judgement::REAL;
        }
        (one.fate, one.note_on_deploy) = (Some(Fate::FailsDeploy), Some(reason.to_owned()));
    }
}
