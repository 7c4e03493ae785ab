//! All that is to be undone in one object, which may be declared more than once.

use std::collections::{BTreeMap, HashMap};

use super::absorbed;
use super::habits::Habits;
use super::ownership::{Ceded, Heirs};
use super::restore::{Restorer, Undo};
use super::write::Target;
use crate::check::{Declaration, Survey, Witnesses, is_unfinished_repair};
use crate::kubernetes::{LiveObject, ObjectId};
use crate::model::{Edit, Finding, Problem, Subject};
use crate::value::{Side, Text, Value};

type Key<'a> = (Option<&'a Text>, &'a ObjectId);

struct Job<'a> {
    /// The declaration of the first finding.
    first: Declaration<'a>,
    /// Every declaration of the object, each with its findings that are to be undone.
    parts: Vec<(Declaration<'a>, Vec<&'a Finding>)>,
    ceded: Vec<Ceded<'a>>,
}

/// Writes each object that has any of these findings, or is `shared` with owners who are to go.
pub(super) fn run_all<'a>(
    findings: impl Iterator<Item = &'a Finding>,
    shared: &[Declaration<'a>],
    survey: &'a Survey<'_>,
) -> Vec<(Subject, Result<(), Problem>)> {
    let key_of = |one: Declaration<'a>| (one.cluster().label.as_ref(), &one.declared().id);
    let mut jobs: BTreeMap<Key<'a>, Job<'a>> = BTreeMap::new();
    let mut to_undo: HashMap<usize, Vec<&Finding>> = HashMap::new();
    for (finding, first) in findings.filter_map(|it| Some((it, survey.declaration_of(it)?))) {
        jobs.entry(key_of(first)).or_insert(Job::of(first));
        if !is_unfinished_repair(finding) {
            to_undo.entry(first.number()).or_default().push(finding);
        }
    }
    for &one in shared {
        let job = jobs.entry(key_of(one)).or_insert(Job::of(one));
        job.ceded
            .extend(one.drifted().into_iter().flat_map(|drifted| {
                (drifted.co_owners.iter()).map(|owner| Ceded {
                    owner,
                    as_read: &drifted.live.body,
                })
            }));
    }
    for one in survey.declarations() {
        if let Some(job) = jobs.get_mut(&key_of(one)) {
            let findings = to_undo.remove(&one.number()).unwrap_or_default();
            job.parts.push((one, findings));
        }
    }
    let mut jobs = Vec::from_iter(jobs.into_values());
    jobs.sort_by_key(Job::rank);
    let witnesses = Witnesses::of(survey);
    let run = |job: &Job<'a>| {
        let subject = job.first.cluster().subject(job.first.declared().id.clone());
        (subject, job.run(&witnesses))
    };
    jobs.iter().map(run).collect()
}

impl<'a> Job<'a> {
    fn of(first: Declaration<'a>) -> Self {
        Self {
            first,
            parts: Vec::new(),
            ceded: Vec::new(),
        }
    }

    /// What others live in comes first, and pods that restart find their configuration repaired.
    fn rank(&self) -> (bool, bool) {
        let declared = self.first.declared();
        let kind = &declared.id.kind;
        let holds_others = kind.is("Namespace") || kind.is("CustomResourceDefinition");
        let rolls_pods = (declared.recorded.as_ref()).is_some_and(|body| kind.rolls_pods(body));
        (!holds_others, rolls_pods)
    }

    fn run(&self, witnesses: &Witnesses<'a>) -> Result<(), Problem> {
        let first = self.first;
        let target = Target::new(first.cluster(), &first.declared().id)?;
        let live = first.drifted().map(|drifted| &drifted.live);
        let all = self.parts.iter().map(|(declaration, _)| *declaration);
        let is_whole = |one: &Declaration<'_>| !one.declared().is_partial;
        let whole = std::iter::once(first).chain(all.clone()).find(is_whole);
        let habits = Habits::of(whole.unwrap_or(first), live, witnesses);
        let written = match live {
            Some(live) => target.update(live, &self.restored(live)),
            None => target.create(&habits.object_to_create()),
        };
        let patch_of = |one: Declaration<'a>| {
            Some((
                one.declared().facts.creator.clone(),
                one.declared().recorded.as_ref()?,
            ))
        };
        let heirs = Heirs {
            of_patches: all
                .filter(|one| !is_whole(one))
                .filter_map(patch_of)
                .collect(),
            of_the_rest: habits.writer,
            ceded: &self.ceded,
        };
        // A write that has failed may have taken effect all the same.
        written.and(target.hand_over(&heirs))
    }

    fn restored(&self, live: &LiveObject) -> Value {
        let mut body = live.body.clone();
        for (declaration, findings) in &self.parts {
            // Positions in a list no longer hold once another declaration has rewritten it, so such
            // a finding waits for the next run.
            let is_in_place = |finding: &&&Finding| {
                let list = finding.difference.path.up_to_item(|_| true);
                list.follow(&body, Side::After) == list.follow(&live.body, Side::After)
            };
            let undos = Vec::from_iter(findings.iter().filter(is_in_place).map(|finding| Undo {
                path: &finding.difference.path,
                is_reorder: finding.difference.edit == Edit::Reordered,
            }));
            if let Some(recorded) = &declaration.declared().recorded
                && let Some(drifted) = declaration.drifted().filter(|_| !undos.is_empty())
            {
                let restorer = Restorer::new(&live.id.kind, &drifted.differences, &undos);
                let recorded = absorbed::record_without(findings, recorded);
                body = restorer.body(&recorded, &body, &undos);
            }
        }
        body
    }
}
