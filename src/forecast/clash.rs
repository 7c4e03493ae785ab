//! A deploy merges its fields into the live object, and the server refuses the result where it then
//! has two things that exclude each other.
//!
//! Say that someone turns a probe from `httpGet` into `tcpSocket` by hand. The deploy puts `httpGet`
//! back and leaves `tcpSocket`, which it never declared, and a probe may have only one of them.

use crate::diff::Difference;
use crate::sift::Pair;
use crate::value::{FieldPath, Side, Value};

const EXCLUSIVE: [&[&str]; 3] = [
    &["value", "valueFrom"],
    &[
        "configMapKeyRef",
        "fieldRef",
        "resourceFieldRef",
        "secretKeyRef",
    ],
    &["exec", "grpc", "httpGet", "sleep", "tcpSocket"],
];

/// Why the deploy fails on an addition that it does not remove, if it does.
pub(super) fn with_addition(
    pair: Pair<'_>,
    desired: &Value,
    drift: &Difference<'_>,
) -> Option<String> {
    let kind = &pair.live.id.kind;
    let added = drift
        .after
        .filter(|_| drift.before.is_none() && kind.is_built_in())?;
    let rival = if kind.is("Service") && drift.path.is(&["spec", "ports", "[]"]) {
        rival_port(pair, desired, added)
    } else {
        let is_in_container = drift.path.fields().any(|name| name.ends_with("ontainers"));
        is_in_container.then(|| rival_field(desired, &drift.path))?
    }?;
    Some(format!(
        "The deploy puts {rival} beside this, and the server refuses to have both. Undo this \
         edit first."
    ))
}

fn rival_field(desired: &Value, path: &FieldPath) -> Option<String> {
    (1..=path.len()).find_map(|length| {
        let place = path.prefix(length);
        let (name, parent) = (
            place.last_field()?,
            place.ancestor(1).follow(desired, Side::Before)?,
        );
        let group = EXCLUSIVE.iter().find(|group| group.contains(&name))?;
        let is_set = |other: &&&str| {
            **other != name && parent.get(other).is_some_and(|value| !value.is_zero())
        };
        group.iter().find(is_set).map(|other| format!("`{other}`"))
    })
}

/// Ports merge by number, and each of several needs a name of its own.
fn rival_port(pair: Pair<'_>, desired: &Value, added: &Value) -> Option<String> {
    let held = pair.live.body.items_at(&["spec", "ports"]);
    let name = |port: &Value| port.str_at(&["name"]).unwrap_or_default().to_owned();
    let is_rival = |port: &&Value| {
        held.iter().all(|held| held.get("port") != port.get("port"))
            && (name(port) == name(added) || name(port).is_empty() || name(added).is_empty())
    };
    let rival = desired.items_at(&["spec", "ports"]).iter().find(is_rival);
    rival.map(|_| "the declared port".to_owned())
}

/// Why the deploy fails on a workload's new strategy, if it does.
pub(super) fn with_strategy(result: &Value, path: &FieldPath) -> Option<String> {
    let strategy = path.ancestor(1).follow(result, Side::After)?;
    let is_left = path.is(&["spec", "*", "type"])
        && strategy.get("rollingUpdate").is_some()
        && strategy.str_at(&["type"])? != "RollingUpdate"
        && result
            .at(&["spec", "updateStrategy", "rollingUpdate", "maxSurge"])
            .is_none();
    is_left.then(|| {
        "The server filled in `rollingUpdate`, the deploy does not remove it, and this strategy \
         may not have it. Make this change with `kubectl patch` first, with `rollingUpdate: null`."
            .to_owned()
    })
}
