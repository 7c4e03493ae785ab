//! Collects what all threads find, and applies the user's ignore rules as it comes in.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

use super::locate::Locator;
use super::topic::Topic;
use crate::config::IgnoreRule;
use crate::diff::Difference;
use crate::finding::{Comparison, Edit, Finding, Outcome, Problem, Subject, Verdict};
use crate::sift::{IGNORE_CHANGES, IGNORE_RULE, Judged};
use crate::sources::Remarks;
use crate::value::Value;

pub(super) struct Ledger<'a> {
    rules: &'a [IgnoreRule],
    keeps_spurious: bool,
    today: Date,
    locator: Locator,
    outcome: Mutex<Outcome>,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(rules: &'a [IgnoreRule], keeps_spurious: bool, now: Timestamp) -> Self {
        let today = Offset::UTC.to_datetime(now).date();
        Self {
            rules,
            keeps_spurious,
            today,
            locator: Locator::default(),
            outcome: Mutex::default(),
        }
    }

    pub(super) fn outcome(&self) -> MutexGuard<'_, Outcome> {
        self.outcome.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn record(
        &self,
        topic: &Topic<'_>,
        comparison: Comparison,
        judged: Vec<Judged<'_>>,
    ) {
        let mut excused = Vec::with_capacity(judged.len());
        for mut one in judged {
            let is_spurious = one.judgement.verdict() == Verdict::Spurious;
            excused.extend(
                one.judgement
                    .rule
                    .filter(|_| is_spurious)
                    .map(|rule| rule.id),
            );
            if let Some(warning) = one.warning.take() {
                self.warn(warning);
            }
            if is_spurious && !self.keeps_spurious {
                continue;
            }
            let lacked = one.judgement.lacked.take();
            let finding = self.finding(topic, comparison, one);
            if let Some(problem) = lacked.filter(|_| finding.verdict != Verdict::Ignored) {
                self.unchecked(problem, Some(topic.subject.clone()));
            }
            self.outcome().findings.push(finding);
        }
        if !excused.is_empty() {
            let mut outcome = self.outcome();
            for rule in excused {
                *outcome.spurious.entry(rule).or_default() += 1;
            }
        }
    }

    fn finding(&self, topic: &Topic<'_>, comparison: Comparison, judged: Judged<'_>) -> Finding {
        let Judged {
            difference,
            judgement,
            author,
            is_by_person,
            fate,
            note,
            ..
        } = judged;
        let Difference {
            path,
            before,
            after,
            is_reorder,
        } = difference;
        let edit = match (before, after) {
            _ if is_reorder => Edit::Reordered,
            (None, _) => Edit::Added,
            (_, None) => Edit::Removed,
            _ if path.is_empty() && topic.is_replaced => Edit::Replaced,
            _ => Edit::Changed,
        };
        let shown = |value: Option<&Value>| value.filter(|_| !path.is_empty()).cloned();
        let general_note = topic
            .note
            .filter(|_| comparison == Comparison::Change && edit != Edit::Replaced);
        let mut finding = Finding {
            subject: topic.subject.clone(),
            tool: topic.tool.clone(),
            comparison,
            verdict: judgement.verdict(),
            rule: judgement.rule.map(|rule| rule.id),
            note: note.or_else(|| {
                judgement
                    .rule
                    .map(|rule| rule.reason)
                    .or(general_note)
                    .map(str::to_owned)
            }),
            edit,
            before: shown(before),
            after: shown(after),
            is_marked_secret: !path.is_empty() && topic.is_secret(&path),
            author: author.map(|author| (author.name.clone(), author.time)),
            generation: topic.live.and_then(|live| live.generation),
            is_by_person,
            fate,
            source: self.locator.locate(&topic.origin.places, &path),
            path,
        };
        if finding.verdict.is_open() {
            self.ignore_if_asked(&mut finding, topic);
        }
        finding
    }

    fn ignore_if_asked(&self, finding: &mut Finding, topic: &Topic<'_>) {
        // Every rule is tried, so that none is said to match nothing when another matched first.
        let rules = self
            .rules
            .iter()
            .filter(|rule| rule.applies(finding, topic.recorded.or(topic.desired), self.today));
        let reasons: Vec<&str> = rules.map(|rule| rule.reason.trim()).collect();
        if let Some(reason) = reasons.first() {
            (finding.rule, finding.note) = (Some(IGNORE_RULE.id), Some((*reason).to_owned()));
        } else if topic.origin.ignores(&finding.path) {
            (finding.rule, finding.note) = (
                Some(IGNORE_CHANGES.id),
                Some(IGNORE_CHANGES.reason.to_owned()),
            );
        } else {
            return;
        }
        finding.verdict = Verdict::Ignored;
    }

    pub(super) fn unchecked(&self, problem: Problem, subject: Option<Subject>) {
        self.outcome().unchecked.push((problem, subject));
    }

    pub(super) fn warn(&self, warning: String) {
        self.outcome().warnings.insert(warning);
    }

    pub(super) fn pass_over(&self, what: &'static str) {
        *self.outcome().passed_over.entry(what).or_default() += 1;
    }

    pub(super) fn count_object(&self) {
        self.outcome().objects += 1;
    }

    pub(super) fn close(&self, remarks: Remarks, live: BTreeSet<String>) -> Outcome {
        let mut outcome = std::mem::take(&mut *self.outcome());
        let subject = |id| Subject { id, cluster: None };
        outcome.unchecked.extend(
            remarks
                .unchecked
                .into_iter()
                .map(|(problem, id)| (problem, id.map(subject))),
        );
        outcome.passed_over.extend(remarks.passed_over);
        outcome.warnings.extend(remarks.warnings);
        let saw_all = outcome.unchecked.is_empty();
        outcome.warnings.extend(
            self.rules
                .iter()
                .filter_map(|rule| rule.warning(self.today, saw_all)),
        );
        Outcome {
            sources: remarks.sources,
            has_plan: remarks.has_plan,
            live,
            ..outcome
        }
    }
}
