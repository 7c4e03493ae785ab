//! What Helm itself refuses, before or after the server has had its say about each object.

mod record_size;

use super::ReleaseCheck;
use super::index::Index;
use super::objects::NextObjects;
use crate::diff::Difference;
use crate::model::{Action, Comparison, Fate, Outcome};
use crate::sift::{Judged, Judgement};
use crate::tools::flux;
use crate::value::{FieldPath, Value};

/// Each refusal lands on the finding for the release as a whole, or for the option that causes it.
pub(super) fn foresee(check: &ReleaseCheck<'_>, next: Option<&NextObjects>, outcome: &mut Outcome) {
    if check.release.deploys() != Some(true) || check.stored.is_err() {
        return;
    }
    if let Some((option, reason)) = of_force(check) {
        let forced = Difference::new(FieldPath::of(&[option]), None, Some(&Value::Bool(true)));
        refuse(check, forced, reason.to_owned(), outcome);
    }
    let of_objects = |next| {
        of_repeats(check, next)
            .or_else(|| of_repeated_key(check, next))
            .or_else(|| record_size::refusal(check, next))
    };
    if let Some(reason) = next.and_then(of_objects) {
        let whole = Difference::new(FieldPath::default(), Some(&Value::Null), Some(&Value::Null));
        refuse(check, whole, reason, outcome);
    }
}

fn refuse(check: &ReleaseCheck<'_>, place: Difference<'_>, reason: String, outcome: &mut Outcome) {
    let held = outcome.findings.iter().position(|finding| {
        finding.comparison == Comparison::Change
            && finding.ruling.verdict.is_open()
            && finding.difference.path.len() == place.path.len()
            && finding.difference.path.contains(&place.path)
    });
    let at = held.unwrap_or(outcome.findings.len());
    if held.is_none() {
        let judged = vec![Judged::new(place, Judgement::REAL)];
        outcome.add(check.findings(Comparison::Change, None, judged));
    }
    let effects = &mut outcome.findings[at].effects;
    (effects.fate, effects.note) = (Some(Fate::FailsDeploy), Some(reason));
}

/// An install takes either flag with either way of applying.
fn of_force(check: &ReleaseCheck<'_>) -> Option<(&'static str, &'static str)> {
    let (release, is_server_side) = (check.release, check.applies_server_side());
    if check.stored().is_none() || release.action() != Some(Action::Update) {
        None
    } else if release.forces_replacement() && is_server_side {
        let reason = "The release is applied server-side, and Helm refuses to force such an \
                      upgrade. Drop the force, or upgrade once with --server-side=false.";
        Some(("forceUpdate", reason))
    } else if release.forces_conflicts && !is_server_side && release.stack.is_none() {
        let reason = "The release is applied client-side, and Helm refuses to force conflicts in \
                      such an upgrade. Drop the force, or add --server-side=true.";
        Some(("forceConflicts", reason))
    } else {
        None
    }
}

/// Client-side, Helm creates the first of two new objects that have one name, and fails on the other.
fn of_repeats(check: &ReleaseCheck<'_>, next: &NextObjects) -> Option<String> {
    let namespace = check.target_namespace();
    let (old, new) = (
        Index::new(check.recorded_objects(), namespace),
        Index::new(&next.objects, namespace),
    );
    let mut objects = next.objects.iter().enumerate();
    let (_, first) =
        objects.find(|(at, it)| it.is_managed() && !new.counts(*at) && old.get(it).is_none())?;
    let mut templates = vec![first.template.as_str(), &new.get(first)?.template];
    templates.dedup();
    let both = templates.join(" and ");
    (!check.applies_server_side()).then(|| {
        format!(
            "The chart renders the {} `{}` twice, in {both}, and Helm cannot create it twice. \
             Rename one, or drop it.",
            first.id.kind.name, first.id.name
        )
    })
}

/// Helm keeps the last of two equal keys. Flux passes each render through kustomize, which does not.
fn of_repeated_key(check: &ReleaseCheck<'_>, next: &NextObjects) -> Option<String> {
    let mut objects = next.objects.iter().filter(|it| it.is_managed());
    let (object, key) = objects.find_map(|it| Some((it, it.repeated_key.as_ref()?)))?;
    let mut both = check.recorded_objects().iter().chain(&next.objects);
    both.any(|it| flux::is_of_helm_release(&it.body)).then(|| {
        format!(
            "Flux refuses what {} renders: mapping key `{key}` already defined. Take the key out of \
             the values or out of the template.",
            object.template
        )
    })
}
