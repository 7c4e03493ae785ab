//! Manifests take their base for what is deployed, but the base may itself await its deploy. The
//! cluster then differs from it, although nobody has touched the cluster.
//!
//! The evidence is in git: the deployer last wrote the object when the branch was at an earlier
//! commit, and the live value is that commit's. Such drift is told as the change that it is.

use std::collections::HashMap;

use super::{Declaration, Run, Survey};
use crate::model::{
    Comparison, Declared, Edit, Fate, Finding, Outcome, Provenance, Verdict, agree_at,
};
use crate::sift::Role;
use crate::source::{Checkout, Key, SourceContext, key_of};
use crate::tools;
use crate::value::{Side, Value};

/// Each takes a copy of the repository, and a build of every kustomization.
const MOST_COMMITS: usize = 4;

pub(super) fn retell(
    run: &Run<'_>,
    context: &SourceContext<'_>,
    survey: &Survey<'_>,
    mut outcome: Outcome,
) -> Outcome {
    let suspect = |finding: &Finding| {
        let declaration = survey.declaration_of(finding)?;
        let Declared {
            provenance, plan, ..
        } = declaration.declared();
        let is_of_base = matches!(provenance, Provenance::Checkout(None)) && plan.is_some();
        (is_of_base && finding.ruling.verdict.is_open()).then_some(declaration)
    };
    let any = outcome.findings.iter().any(|it| suspect(it).is_some());
    let Some(mut history) = any.then(|| History::of(run, context)).flatten() else {
        return outcome;
    };
    let (mut awaiting, mut deployed) = (Vec::new(), Vec::new());
    for (position, finding) in outcome.findings.iter().enumerate() {
        if let Some(commit) = suspect(finding).and_then(|it| history.explains(it, finding)) {
            awaiting.push(position);
            deployed.push(commit);
        }
    }
    // An object that is missing has no writer. It is new if all that is behind comes before it.
    for (position, finding) in outcome.findings.iter().enumerate() {
        let key = key_of(&finding.subject.id, &context.namespace);
        if suspect(finding).is_some_and(Declaration::is_missing)
            && !deployed.is_empty()
            && deployed
                .iter()
                .all(|commit| history.body(commit, &key).is_none())
        {
            awaiting.push(position);
        }
    }

    awaiting.sort_unstable();
    for position in awaiting.into_iter().rev() {
        let drift = outcome.findings.remove(position);
        let is_told = outcome.findings.iter().any(|change| {
            change.comparison == Comparison::Change
                && change.subject.id == drift.subject.id
                && change.difference.path.contains(&drift.difference.path)
        });
        let declared = survey.declaration_of(&drift).map(Declaration::declared);
        let change = declared.filter(|_| !is_told).map(|it| as_change(drift, it));
        outcome.findings.extend(change);
    }
    outcome
}

fn as_change(mut finding: Finding, declared: &Declared) -> Finding {
    let difference = &mut finding.difference;
    std::mem::swap(&mut difference.before, &mut difference.after);
    difference.edit = match difference.edit {
        Edit::Added => Edit::Removed,
        Edit::Removed => Edit::Added,
        other => other,
    };
    if difference.path.is_empty() {
        difference.object = declared.desired().cloned();
    }
    finding.effects.fate = finding.effects.fate.filter(|it| *it == Fate::FailsDeploy);
    let ruling = &mut finding.ruling;
    (ruling.verdict, ruling.rule, ruling.note, ruling.lacked) = (Verdict::Real, None, None, None);
    Finding {
        comparison: Comparison::Change,
        in_base: true,
        declaration: None,
        author: None,
        ..finding
    }
}

/// The commits before the base, as far as they have been asked for.
struct History<'a> {
    run: &'a Run<'a>,
    context: &'a SourceContext<'a>,
    checkout: Checkout,
    base: String,
    commits: HashMap<i64, Option<String>>,
    bodies: HashMap<String, Option<HashMap<Key, Value>>>,
}

impl<'a> History<'a> {
    fn of(run: &'a Run<'a>, context: &'a SourceContext<'a>) -> Option<Self> {
        let (selection, checkout) = (&run.settings.selection, Checkout::around_here()?);
        let reference = selection
            .base_ref
            .as_ref()
            .or(selection.default_base_ref.as_ref());
        Some(Self {
            run,
            context,
            base: checkout.commit(reference?)?,
            checkout,
            commits: HashMap::new(),
            bodies: HashMap::new(),
        })
    }

    /// The earlier commit whose deploy has left this drift, if one has.
    fn explains(&mut self, declaration: Declaration<'_>, drift: &Finding) -> Option<String> {
        let (live, path) = (&declaration.drifted()?.live, &drift.difference.path);
        let (written, is_deployers) = declaration.beside(live, |pair| {
            let own = live
                .managers
                .iter()
                .filter(|it| pair.role(it) == Role::Deployer);
            let wrote_it = |name| own.clone().any(|manager| manager.name == name);
            let is_deployers = drift
                .author
                .as_ref()
                .is_none_or(|it| wrote_it(it.name.clone()));
            (own.filter_map(|manager| manager.time).max(), is_deployers)
        })?;
        let written = written.filter(|_| is_deployers && !path.is_empty())?;
        let at = || self.checkout.commit_at(&self.base, written);
        let commit = self.commits.entry(written.as_second()).or_insert_with(at);
        let commit = commit.clone().filter(|it| *it != self.base)?;
        self.read(&commit);
        let declared = declaration.declared();
        let earlier = self.body(&commit, &key_of(&declared.id, &self.context.namespace))?;
        let (theirs, held) = (
            path.follow(earlier, Side::After),
            drift.difference.after.as_ref(),
        );
        // The server has filled in the defaults of a whole item.
        let is_as_earlier = theirs == held
            || theirs.is_some()
                && held.is_some()
                && drift.difference.before.is_none()
                && live
                    .last_applied()
                    .is_some_and(|sent| agree_at(path, sent, earlier));
        (is_as_earlier && !agree_at(path, earlier, declared.recorded.as_ref()?)).then_some(commit)
    }

    fn read(&mut self, commit: &str) {
        if self.bodies.contains_key(commit) || self.bodies.len() >= MOST_COMMITS {
            return;
        }
        let (run, namespace) = (self.run, &self.context.namespace);
        let objects =
            tools::load_commit(&run.settings.selection, commit, self.context, run.secrets);
        let bodies = objects.map(|objects| {
            let declared = objects.into_iter().map(|it| it.declared);
            HashMap::from_iter(
                declared.filter_map(|it| Some((key_of(&it.id, namespace), it.recorded?))),
            )
        });
        self.bodies.insert(commit.to_owned(), bodies);
    }

    fn body(&self, commit: &str, key: &Key) -> Option<&Value> {
        self.bodies.get(commit)?.as_ref()?.get(key)
    }
}
