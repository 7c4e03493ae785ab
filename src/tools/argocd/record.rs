//! What Argo CD last deployed, as far as the live object shows it.

use jiff::Timestamp;

use super::deployer::{is_argo_cd, is_recreated};
use super::tracking;
use crate::kubernetes::{Extent, LiveObject, Manager, Owner};
use crate::value::{FieldPath, Map, Step, Value};

pub(super) struct Record {
    /// What cannot be known of it is sealed.
    pub body: Value,
    pub basis: Basis,
    /// When Argo CD last wrote the object.
    pub synced_at: Option<Timestamp>,
    /// Whether the spec is known to be the one that the object was created with.
    pub is_as_created: bool,
    /// Whether it only bears the marks of another object.
    pub is_copy: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Basis {
    /// The last-applied annotation, which is the whole rendered object.
    LastApplied,
    /// A field that Argo CD still owns is as it was deployed.
    Owners,
    Missing,
    /// The object exists, and nothing shows that Argo CD has written it.
    NotSynced,
}

impl Record {
    pub(super) fn of(live: Option<&LiveObject>) -> Self {
        let (basis, body) = live.map_or((Basis::Missing, Value::Sealed), recorded_in);
        Self {
            body,
            basis,
            synced_at: live.and_then(synced_at),
            is_as_created: live.is_some_and(|live| live.generation == Some(1)),
            is_copy: live.is_some_and(tracking::is_copy),
        }
    }
}

fn synced_at(live: &LiveObject) -> Option<Timestamp> {
    let own = live.managers.iter().filter(|manager| is_argo_cd(manager));
    own.filter_map(|manager| manager.time).max()
}

fn recorded_in(live: &LiveObject) -> (Basis, Value) {
    let own = || live.managers.iter().filter(|manager| is_argo_cd(manager));
    // A person's `kubectl apply` rewrites the copy, and a server-side apply lets it go stale.
    let is_anothers = !own().any(Manager::keeps_last_applied)
        && live.managers.iter().any(Manager::keeps_last_applied);
    let is_stale = own().any(|manager| manager.applies_server_side());
    match live.last_applied() {
        Some(copy) if !is_anothers && !is_stale => (Basis::LastApplied, copy.clone()),
        _ if live.managers.is_empty() => (Basis::NotSynced, Value::Sealed),
        _ if own().next().is_none() && live.annotation(super::TRACKING_ID).is_none() => {
            (Basis::NotSynced, Value::Sealed)
        }
        _ => {
            let body = own_part(&live.body, &mut FieldPath::default(), live);
            (Basis::Owners, body.unwrap_or_else(Value::empty_map))
        }
    }
}

/// The value without the list items that others added. A field that others own is sealed, since
/// they may have added it or changed it.
fn own_part(value: &Value, path: &mut FieldPath, live: &LiveObject) -> Option<Value> {
    let owners = live.owners(path);
    let is_own = |owner: &Owner<'_>| is_argo_cd(owner.manager);
    if !path.is_empty() {
        if owners.iter().all(is_own) {
            return Some(value.clone());
        }
        let is_shared = owners.iter().any(is_own);
        if !is_shared && path.last_field().is_none() {
            return None;
        }
        if owners.iter().all(|owner| owner.extent == Extent::Field) {
            return Some(if is_shared {
                value.clone()
            } else {
                Value::Sealed
            });
        }
    }
    let mut inside = |step: Step, inner: &Value| {
        path.push(step);
        let part = own_part(inner, path, live);
        path.pop();
        part
    };
    let part = match value {
        Value::Map(map) => {
            let fields = map.iter().filter_map(|(key, inner)| {
                Some((key.clone(), inside(Step::Field(key.clone()), inner)?))
            });
            Value::Map(Map::from_iter(fields))
        }
        // Where someone has recreated the object, all items are theirs, and none need be new.
        Value::List(_) if is_recreated(live) => Value::Sealed,
        Value::List(items) => {
            let items = items.iter().enumerate();
            Value::List(
                items
                    .filter_map(|(at, item)| inside(Step::index(at), item))
                    .collect(),
            )
        }
        scalar => scalar.clone(),
    };
    (!part.is_blank() || value.is_blank()).then_some(part)
}
