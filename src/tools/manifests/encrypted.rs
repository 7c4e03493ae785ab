//! Drift in a value that SOPS encrypts. It cannot be compared, but whoever edits it takes the field
//! from the deployer.
//!
//! <https://kubernetes.io/docs/reference/using-api/server-side-apply/#field-management>

use crate::diff::Difference;
use crate::kubernetes::Manager;
use crate::model::Verdict;
use crate::sift::{About, Judged, Pair, Role};
use crate::value::Value;

pub(super) const RULES: [&About; 2] = [&UNTOUCHED, &UNTRACKED];

const UNTOUCHED: About = About {
    id: "encrypted-untouched",
    verdict: Verdict::Spurious,
    reason: "SOPS encrypts the value, so it cannot be compared, but only its deployer has written \
             it.",
};

const UNTRACKED: About = About {
    id: "encrypted-untracked",
    verdict: Verdict::Unknown,
    reason: "SOPS encrypts the value, and the object does not say who has written it.",
};

pub(super) fn judge<'a>(pair: Pair<'a>, difference: Difference<'a>) -> Judged<'a> {
    let Some(live) = difference.after else {
        return pair.judge(difference);
    };
    if pair.live.managers.is_empty() {
        return Judged::new(difference, &UNTRACKED);
    }
    let is_deployer = |manager: &Manager| pair.role(manager) == Role::Deployer;
    // A server-side apply owns all that it sends, until another writer changes it.
    let is_applier = |manager: &Manager| manager.applies_server_side() && is_deployer(manager);
    let has_applier = pair.live.managers.iter().any(is_applier);
    let owners = pair.live.owners(&difference.path);
    let own = (owners.iter().map(|owner| owner.manager))
        .filter(|manager| is_deployer(manager) && (!has_applier || is_applier(manager)))
        .count();
    // Two writers share a scalar only if they agree. Data that came as `stringData` has no owner.
    let is_shared = own > 0 && !matches!(live, Value::List(_) | Value::Map(_));
    if own == owners.len() || is_shared {
        Judged::new(difference, &UNTOUCHED)
    } else {
        pair.judge(difference)
    }
}
