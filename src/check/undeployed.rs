//! Takes back the drift that may be only a branch's own edit.
//!
//! Files with no base count as what was deployed. Where git's default branch has something else,
//! that is a guess, unless the cluster shows that this checkout is the one that gets deployed.

use std::collections::HashSet;

use super::{Declaration, Deploy, Survey};
use crate::diff::diff;
use crate::kubernetes::{Manager, lists};
use crate::model::{Departure, Finding, OnDefaultBranch, Outcome, Verdict, agree_at};
use crate::sift::{NOT_DEPLOYED, Pair, Role};
use crate::value::Side;

/// The deploys that are shown to come from this checkout, and not from the default branch.
pub(crate) fn deployed_checkouts<'a>(survey: &'a Survey<'_>) -> HashSet<Deploy<'a>> {
    let proofs = survey.declarations().filter(|one| one.is_from_checkout());
    proofs.map(Deploy::of).collect()
}

pub(super) fn doubt(survey: &Survey<'_>, mut outcome: Outcome) -> Outcome {
    let deployed = deployed_checkouts(survey);
    let may_be_a_branchs = |finding: &Finding| {
        let departure = (survey.declaration_of(finding))
            .and_then(|declaration| declaration.declared().provenance.departure());
        matches!(departure, Some(Departure::Possible))
            && finding.ruling.verdict == Verdict::Real
            && !finding.is_by_person()
    };
    if outcome.findings.iter().any(may_be_a_branchs) {
        outcome.warn(
            "Git cannot show that these manifests are the default branch's. If they are not \
             deployed yet, name those that are with --base-ref or --base-manifests.",
        );
    }
    for finding in &mut outcome.findings {
        if finding.ruling.verdict == Verdict::Real
            && let Some(declaration) = survey.declaration_of(finding)
            && let Some(other) = declaration.declared().provenance.on_default_branch()
            && !deployed.contains(&Deploy::of(declaration))
            && may_be_undeployed(finding, declaration, other)
        {
            (finding.ruling.verdict, finding.ruling.rule) =
                (NOT_DEPLOYED.verdict, Some(NOT_DEPLOYED.id));
            finding.ruling.note = Some(format!(
                "This checkout differs from {branch} here, and nothing shows that it was deployed. \
                 Pass --base-ref {branch}, or whichever commit was.",
                branch = other.branch
            ));
        }
    }
    outcome
}

fn may_be_undeployed(
    finding: &Finding,
    declaration: Declaration<'_>,
    other: &OnDefaultBranch,
) -> bool {
    let (Some(recorded), path) = (&declaration.declared().recorded, &finding.difference.path)
    else {
        return false;
    };
    let copy = (declaration.drifted()).and_then(|drifted| drifted.live.last_applied());
    let is_gone_for_both = finding.difference.after.is_none()
        && (other.body.as_ref()).is_some_and(|body| {
            let is_unpaired = path.up_to_item(|item| item.key.is_empty()).len() < path.len();
            !is_unpaired && path.follow(body, Side::Before).is_some()
        });
    other.differs_at(path, recorded)
        && !finding.is_by_person()
        && !is_gone_for_both
        && copy.is_none_or(|copy| !agree_at(path, copy, recorded))
}

/// Whether the deployer has sent something that only the checkout declares. To own a field shows
/// that only after a server-side apply: any other writer owns the server's defaults too.
pub(super) fn is_from_checkout(pair: Pair<'_>) -> bool {
    let Some(other) = pair.declared.provenance.on_default_branch() else {
        return false;
    };
    let is_applier =
        |manager: &Manager| manager.applies_server_side() && pair.role(manager) == Role::Deployer;
    let (live, copy) = (pair.live, pair.live.last_applied());
    let Some(body) = &other.body else {
        return copy.is_some() || live.managers.iter().any(is_applier);
    };
    let keys = |list: &_| lists::keys_of(&pair.declared.id.kind, list);
    diff(body, pair.recorded, &keys).iter().any(|edit| {
        let is_in =
            |body| edit.after.is_some() && edit.after == edit.path.follow(body, Side::After);
        let is_applied = || (live.owners(&edit.path).iter()).any(|it| is_applier(it.manager));
        copy.is_some_and(is_in) || is_in(&live.body) && is_applied()
    })
}
