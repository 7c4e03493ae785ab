//! Which objects a repair frees of the owners that are in a deploy's way. No value changes.

use std::collections::HashSet;

use super::plan::Plan;
use crate::check::{Declaration, Survey};
use crate::model::{Comparison, Fate, Finding, Outcome, Subject};
use crate::report::repair::HandBack;
use crate::report::{self, Redactor};

pub(super) fn candidates<'a>(survey: &'a Survey<'_>) -> Vec<Declaration<'a>> {
    let has_co_owners = |one: &Declaration<'_>| !one.co_owners().is_empty();
    survey.declarations().filter(has_co_owners).collect()
}

/// Whether this is a change that the deploy fails on, in a field that can be handed back.
pub(super) fn clears_the_way_for(finding: &Finding, candidates: &[Declaration<'_>]) -> bool {
    let path = &finding.difference.path;
    let owns_it = |one: &Declaration<'_>| {
        let mut fields = one.co_owners().iter().flat_map(|owner| &owner.fields);
        is_about(&finding.subject, *one) && fields.any(|it| it.overlaps(path))
    };
    (finding.comparison, finding.effects.fate) == (Comparison::Change, Some(Fate::FailsDeploy))
        && candidates.iter().any(owns_it)
}

/// Leaves the objects that the chosen findings are about.
pub(super) fn narrow(candidates: &mut Vec<Declaration<'_>>, plan: &Plan<'_>, outcome: &Outcome) {
    let planned = plan.findings().into_iter().map(|shown| shown.position);
    let subjects =
        (planned.chain(plan.blocked.iter().copied())).map(|at| &outcome.findings[at].subject);
    let chosen = HashSet::<_>::from_iter(subjects.map(|it| (&it.cluster, &it.id)));
    candidates.retain(|one| chosen.contains(&(&one.cluster().label, &one.declared().id)));
}

fn is_about(subject: &Subject, declaration: Declaration<'_>) -> bool {
    subject.id == declaration.declared().id && subject.cluster == declaration.cluster().label
}

pub(super) fn shown(declaration: Declaration<'_>, redactor: &Redactor) -> HandBack {
    let subject = declaration
        .cluster()
        .subject(declaration.declared().id.clone());
    let owners = declaration.co_owners().iter().map(|owner| {
        let fields = (owner.fields.iter()).map(|path| path.spell(|key| redactor.name(key)));
        (redactor.name(&owner.manager.name), fields.collect())
    });
    HandBack {
        resource: report::resource(&subject, redactor),
        owners: owners.collect(),
    }
}
