//! Looks at each cluster's deploy as a whole, and puts what is in its way on the findings.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use super::compare::{Compared, Comparer};
use super::survey::Examined;
use crate::cluster::{Cluster, Failure, Listing};
use crate::diff::Difference;
use crate::kubernetes::{Kind, LiveObject, ObjectId, pods};
use crate::memo::Memo;
use crate::model::{Comparison, Declared, Fate, Finding, Outcome, Verdict};
use crate::obstacles::{self, LASTING_WORKLOADS, Neighbourhood, Obstacle, Step, Unread};
use crate::sift::{FindingContext, Judged, Judgement, Objects};
use crate::source::Rights;
use crate::value::{FieldPath, Step as PathStep, Text, Value};

/// `outcome` has the findings of this cluster alone.
pub(super) fn foresee(compared: &Compared<'_>, mut outcome: Outcome) -> Outcome {
    let Compared { comparer, objects } = compared;
    if objects.iter().all(|it| it.alteration.get().is_none()) {
        return outcome;
    }
    let changes_pods = |finding: &&Finding| {
        let is_of_jobs = finding
            .difference
            .path
            .starts_with(&["spec", "jobTemplate"]);
        finding.effects.restarts || is_of_jobs && is_open_change(finding)
    };
    let with_new_pods = outcome.findings.iter().filter(changes_pods);
    let with_new_pods: HashSet<&ObjectId> = with_new_pods.map(|it| &it.subject.id).collect();
    let steps = Vec::from_iter(objects.iter().enumerate().map(|(number, examined)| Step {
        number,
        declared: examined.declared(),
        alteration: examined.alteration.get().map(|it| &**it),
        changes_pods: with_new_pods.contains(&examined.declared().id),
    }));
    let reader = Reader {
        comparer,
        objects: Memo::default(),
        lists: Memo::default(),
        remarks: Mutex::default(),
    };
    let obstacles = obstacles::all(&steps, &reader);
    outcome.add(
        reader
            .remarks
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner),
    );

    let mut changes: HashMap<ObjectId, Vec<usize>> = HashMap::new();
    for (position, finding) in outcome.findings.iter().enumerate() {
        if is_open_change(finding) {
            changes
                .entry(finding.subject.id.clone())
                .or_default()
                .push(position);
        }
    }
    for obstacle in obstacles {
        let examined = &objects[obstacle.step];
        let positions = changes.entry(examined.declared().id.clone()).or_default();
        if positions.is_empty() && obstacle.is_fatal {
            positions.push(outcome.findings.len());
            outcome.add(whole_finding(comparer, examined));
        }
        let is_cause = |at: &&usize| has_clue(&outcome.findings[**at], &obstacle.clue);
        if let Some(&at) = positions.iter().find(is_cause).or(positions.first()) {
            pin(obstacle, &mut outcome.findings[at]);
        }
    }
    outcome
}

/// What `foresee` may read for this declaration. No role gets Secrets only to see their keys.
pub(super) fn add_rights(rights: &mut Rights, declared: &Declared, plural: &str) {
    let ObjectId {
        kind, namespace, ..
    } = &declared.id;
    let Some(namespace) = namespace else {
        return;
    };
    let mut grant =
        |group: &str, plural: &str, verb| rights.grant(Some(namespace), group, plural, &[verb]);
    grant("", "resourcequotas", "list");
    grant("", "limitranges", "list");
    if declared.is_hook {
        grant(kind.group(), plural, "get");
    }
    if obstacles::is_read_by_pods(kind) {
        for kind in LASTING_WORKLOADS.map(|(version, name)| Kind::new(version, name)) {
            grant(kind.group(), &kind.guess_plural(), "list");
        }
    }
    let body = declared.desired().or(declared.recorded.as_ref());
    if body.is_some_and(|body| pods::spec_of(kind, body).is_some()) {
        for plural in ["configmaps", "persistentvolumeclaims", "serviceaccounts"] {
            grant("", plural, "get");
        }
        rights.grant(None, "scheduling.k8s.io", "priorityclasses", &["get"]);
        rights.grant(None, "node.k8s.io", "runtimeclasses", &["get"]);
    }
    if kind.is("Service") {
        rights.grant(None, "", "services", &["list"]);
    }
}

fn is_open_change(finding: &Finding) -> bool {
    finding.comparison == Comparison::Change && finding.ruling.verdict.is_open()
}

fn has_clue(finding: &Finding, clue: &str) -> bool {
    let is_clue = |value: &Value| value.scalar_text().is_some_and(|text| text == clue);
    let in_step = |step: &PathStep| match step {
        PathStep::Field(name) => name == clue,
        PathStep::Item(item) => item.key.iter().any(|part| part.text == clue),
    };
    let difference = &finding.difference;
    difference.path.steps().iter().any(in_step)
        || difference
            .after
            .iter()
            .any(|after| after.any(&mut |it| is_clue(it)))
}

/// The first reason for a failure stands.
fn pin(obstacle: Obstacle, finding: &mut Finding) {
    let effects = &mut finding.effects;
    if effects.fate == Some(Fate::FailsDeploy) {
        return;
    }
    if obstacle.is_fatal {
        (effects.fate, effects.note) = (Some(Fate::FailsDeploy), Some(obstacle.reason));
        finding.ruling.verdict = Verdict::Real;
        finding.ruling.rule = None;
    } else {
        effects.note.get_or_insert(obstacle.reason);
    }
}

/// For an object that the deploy fails on although the code has not changed it.
fn whole_finding(comparer: &Comparer<'_>, examined: &Examined) -> Outcome {
    let declared = examined.declared();
    let context = FindingContext {
        subject: comparer.handle.subject(declared.id.clone()),
        declared_by: declared.facts.declared_by.clone(),
        origin: &declared.origin,
        recorded: declared.recorded.as_ref(),
        desired: declared.desired(),
        live: None,
        action: None,
        note: None,
        keeps_spurious: false,
    };
    let whole = Difference::new(FieldPath::default(), Some(&Value::Null), Some(&Value::Null));
    context.outcome(
        Comparison::Change,
        vec![Judged::new(whole, Judgement::REAL)],
    )
}

struct Reader<'a> {
    comparer: &'a Comparer<'a>,
    objects: Memo<ObjectId, Result<Option<Arc<LiveObject>>, Failure>>,
    lists: Memo<(Kind, Option<Text>), Result<Objects, Failure>>,
    /// What could not be read.
    remarks: Mutex<Outcome>,
}

impl Reader<'_> {
    fn cluster(&self) -> &Cluster {
        &self.comparer.handle.cluster
    }

    /// A role may be narrow on purpose. Any other failure leaves a doubt about this deploy.
    fn unread(&self, kind: &Kind, verb: &str, failure: Failure) -> Unread {
        let mut remarks = self.remarks.lock().unwrap_or_else(PoisonError::into_inner);
        if failure.is_forbidden() {
            let plural = kind.guess_plural();
            remarks.did_not_ask(format!("{plural} that this role may not {verb}"));
        } else {
            remarks.could_not_foresee(failure.problem, None);
        }
        Unread
    }
}

impl Neighbourhood for Reader<'_> {
    fn object(&self, id: &ObjectId) -> Result<Option<Arc<LiveObject>>, Unread> {
        let found = self.objects.get(id.clone(), || self.cluster().get(id));
        match found.map_err(|failure| self.unread(&id.kind, "get", failure))? {
            // A dump has only what someone thought of asking for.
            None if self.cluster().api().is_none() => Err(Unread),
            found => Ok(found),
        }
    }

    fn list(&self, kind: &Kind, namespace: Option<&Text>) -> Result<Objects, Unread> {
        let listing = Listing {
            namespace: namespace.map(Text::as_str),
            ..Listing::default()
        };
        let read = || Ok(self.cluster().list(kind, listing)?.into());
        let found = self.lists.get((kind.clone(), namespace.cloned()), read);
        let found = found.map_err(|failure| self.unread(kind, "list", failure))?;
        self.cluster()
            .covers(kind)
            .map_or(Err(Unread), |()| Ok(found))
    }

    fn may_change_pods(&self, namespace: &Text) -> bool {
        self.comparer.shared.may_change_pods(namespace)
    }
}
