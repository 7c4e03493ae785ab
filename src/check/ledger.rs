//! Collects what all threads find, and applies the user's ignore rules as it comes in.

use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

use super::Site;
use super::locate::Locator;
use crate::config::IgnoreRule;
use crate::diff::Difference;
use crate::finding::{Comparison, Edit, Finding, Outcome, Problem, Subject, Tool, Verdict};
use crate::sift::Judged;
use crate::sources::{Declared, Deploy, Deployer, Origin, Remarks};
use crate::value::{Path, Side, Step, Value, names_a_credential};

/// What some differences are about.
pub(super) struct Topic<'a> {
    pub subject: Subject,
    pub tool: Tool,
    pub origin: &'a Origin,
    pub recorded: Option<&'a Value>,
    pub desired: Option<&'a Value>,
    pub live: Option<&'a Value>,
    /// For each change that has no note of its own.
    pub note: Option<&'a str>,
    pub is_replaced: bool,
}

impl<'a> Topic<'a> {
    pub(super) fn new(subject: Subject, tool: Tool, origin: &'a Origin) -> Self {
        Self {
            subject,
            tool,
            origin,
            recorded: None,
            desired: None,
            live: None,
            note: None,
            is_replaced: false,
        }
    }

    pub(super) fn of_object(site: &Site, declared: &'a Declared) -> Self {
        let tool = match &declared.deployer {
            Deployer::Manifests => Tool::Manifests,
            Deployer::Pulumi(state) => Tool::Pulumi {
                urn: state.urn.clone(),
            },
            Deployer::Helm { revision, .. } => Tool::Helm {
                namespace: revision.namespace.clone(),
                release: revision.release.clone(),
                revision: revision.number,
            },
        };
        let plan = declared.plan.as_deref();
        Self {
            recorded: declared.recorded.as_ref(),
            desired: declared.desired(),
            note: plan.and_then(|plan| plan.note.as_deref()),
            is_replaced: plan.is_some_and(|plan| plan.deploy == Deploy::Replaced),
            ..Self::new(site.subject(declared.id.clone()), tool, &declared.origin)
        }
    }

    fn is_secret(&self, path: &Path) -> bool {
        let mut marked = self
            .origin
            .secret_paths
            .iter()
            .map(|secret| secret.up_to_item(|_| true));
        let bodies = [
            (self.recorded, Side::Before),
            (self.live.or(self.desired), Side::After),
        ];
        marked.any(|secret| secret.contains(path) || path.contains(&secret))
            || bodies.into_iter().any(|(body, side)| {
                body.is_some_and(|body| is_named_by_neighbour(path, body, side))
            })
    }
}

/// `{name: API_TOKEN, value: …}`, or the argument after `--password`.
fn is_named_by_neighbour(path: &Path, body: &Value, side: Side) -> bool {
    let Some(parent) = path.ancestor(1).follow(body, side) else {
        return false;
    };
    let name = match (path.steps().last(), side) {
        (Some(Step::Field(field)), _) if field == "value" => parent.str_at(&["name"]),
        (Some(Step::Item(item)), side) => {
            let position = if matches!(side, Side::Before) {
                item.before
            } else {
                item.after
            };
            let previous = position
                .and_then(|position| parent.items_at(&[]).get(position.checked_sub(1)?)?.as_str());
            previous.filter(|flag| flag.starts_with('-') && !flag.contains('='))
        }
        _ => None,
    };
    name.is_some_and(names_a_credential)
}

pub(super) struct Ledger<'a> {
    rules: &'a [IgnoreRule],
    keeps_spurious: bool,
    today: Date,
    locator: Locator,
    outcome: Mutex<Outcome>,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(rules: &'a [IgnoreRule], keeps_spurious: bool) -> Self {
        let today = Offset::UTC.to_datetime(Timestamp::now()).date();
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
            excused
                .into_iter()
                .for_each(|rule| *outcome.spurious.entry(rule).or_default() += 1);
        }
    }

    fn finding(&self, topic: &Topic<'_>, comparison: Comparison, judged: Judged<'_>) -> Finding {
        let Judged {
            difference,
            judgement,
            author,
            fate,
            note,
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
            fate,
            source: self.locator.locate(&topic.origin.places, &path),
            path,
        };
        if matches!(finding.verdict, Verdict::Real | Verdict::Unknown) {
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
            (finding.rule, finding.note) = (
                Some(crate::sift::IGNORE_RULE.id),
                Some((*reason).to_owned()),
            );
        } else if topic
            .origin
            .ignored
            .iter()
            .any(|pattern| pattern.covers(&finding.path))
        {
            (finding.rule, finding.note) = (
                Some(crate::sift::IGNORE_CHANGES.id),
                Some(crate::sift::IGNORE_CHANGES.reason.to_owned()),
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

    pub(super) fn close(
        &self,
        remarks: Remarks,
        live: std::collections::BTreeSet<String>,
    ) -> Outcome {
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
