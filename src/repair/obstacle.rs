//! The drift that no repair can put back, each with what to do instead.

use super::absorbed;
use crate::check::Declaration;
use crate::forecast;
use crate::kubernetes::immutable;
use crate::model::{Edit, Finding, Provenance};
use crate::sift::{Pair, Role};
use crate::value::Value;

const DEPLOYING: &str = "A deploy is writing this object. Check again when it has ended.";
const FAILED: &str = "The last deploy failed, and may have written this. Roll it back, or deploy \
                      a change that mends it.";
const TERMINATING: &str =
    "It is being deleted, which cannot be undone. Repair again once it has gone.";
const SEALED: &str = "The recorded value is sealed. Pass a state with its secrets open.";
const FROZEN: &str = "The API server does not let this field change back. Put the live value in \
                      the code, or delete the object and repair again.";
const NOT_OURS: &str = "The source only patches this object. Have its owner create it again.";
const UNSERVED: &str =
    "The cluster no longer serves this kind. Repair again once its definition is back.";

/// `pair` is none if the object is missing.
pub(super) fn of(
    finding: &Finding,
    declaration: Declaration<'_>,
    pair: Option<Pair<'_>>,
) -> Option<&'static str> {
    let declared = declaration.declared();
    let sealed = declared.facts.advice_for_sealed.unwrap_or(SEALED);
    // The deployer never wrote a body that has such a note, so it is no record to go back to.
    (declared.drift_note)
        .or(declared.facts.is_deploying.then_some(DEPLOYING))
        .or(may_be_from_failure(finding, declaration, pair).then_some(FAILED))
        .or_else(|| match pair {
            Some(pair) => of_field(finding, pair, sealed),
            None => of_creation(declaration, sealed),
        })
}

/// A state keeps the inputs of the last good deploy, so someone else's edit has a value to go back to.
pub(super) fn may_be_from_failure(
    finding: &Finding,
    declaration: Declaration<'_>,
    pair: Option<Pair<'_>>,
) -> bool {
    let declared = declaration.declared();
    let is_anothers = |pair: Pair<'_>| {
        let mut owners = pair.live.owners(&finding.difference.path).into_iter();
        finding.author.is_some() && owners.all(|it| pair.role(it.manager) != Role::Deployer)
    };
    declared.facts.has_failed
        && !(matches!(declared.provenance, Provenance::State) && pair.is_none_or(is_anothers))
}

fn of_creation(declaration: Declaration<'_>, sealed: &'static str) -> Option<&'static str> {
    let declared = declaration.declared();
    let served = declaration.cluster().cluster.resolve(&declared.id.kind);
    let is_sealed = (declared.recorded.as_ref()).is_some_and(Value::is_partly_opaque);
    (declared.is_partial.then_some(NOT_OURS))
        .or(matches!(served, Ok(None)).then_some(UNSERVED))
        .or(is_sealed.then_some(sealed))
}

fn of_field(finding: &Finding, pair: Pair<'_>, sealed: &'static str) -> Option<&'static str> {
    let is_unrecorded = matches!(pair.declared.provenance, Provenance::Owners)
        && (finding.difference.edit == Edit::Added || finding.difference.path.is_empty());
    if pair.live.is_terminating {
        Some(TERMINATING)
    } else if is_sealed(finding, pair) || is_unrecorded {
        Some(sealed)
    } else if immutable::outlives_removal(pair.live, &finding.difference.path) {
        Some(FROZEN)
    } else {
        let is_absorbed = absorbed::is_absorbed(finding, pair.recorded);
        let wanted = pair
            .declared
            .desired()
            .filter(|_| is_absorbed)
            .unwrap_or(pair.recorded);
        forecast::refusal_at(pair, wanted, &finding.difference.path).map(|_| FROZEN)
    }
}

pub(super) fn is_sealed(finding: &Finding, pair: Pair<'_>) -> bool {
    finding
        .difference
        .before
        .as_ref()
        .is_some_and(Value::is_partly_opaque)
        || finding.difference.path.passes_opaque(pair.recorded)
}
