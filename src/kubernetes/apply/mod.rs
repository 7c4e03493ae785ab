//! The object that a write leaves in the cluster, worked out without writing.
//!
//! Say that the code has `replicas: 2` and a new image, and someone has scaled to 5 and added a
//! variable. A two-way patch leaves the replicas, a three-way patch sets them back to 2, and a
//! server-side apply conflicts on them. The variable, which no code declares, outlives all three,
//! and only a replacement removes it.
//!
//! A sealed or unknown value equals nothing, so it is always sent, and is in the result as it is.
//! `tests/integration/writes` holds the results against kubectl, Helm and a real server.

pub mod for_tests;
mod patch;
mod server_side;
mod service;
mod shape;
mod stored;
#[cfg(test)]
mod tests;

use super::body::SERVER_SIDE_APPLY;
use super::string_data::{self, PlainKeys};
use super::{LiveObject, Manager, Schema};
use crate::value::{FieldPath, Text, Value};
use shape::Shape;

pub(crate) use stored::stored;

/// How an object that exists is written. A `record` is what the writer remembers having sent last.
#[derive(Clone, Copy)]
pub(crate) enum Method<'a> {
    /// A patch of what differs from the record.
    TwoWay {
        record: Option<&'a Value>,
    },
    /// A patch of what differs from the live object, which also removes what only the record has.
    ThreeWay {
        record: Option<&'a Value>,
    },
    /// The record stands in for the applier's entry in `managedFields`, where there is none.
    ServerSide {
        record: Option<&'a Value>,
        standing: &'a dyn Fn(&Manager) -> Standing,
        /// The applier's field manager, where that is known.
        name: Option<&'a str>,
    },
    Replacement,
}

/// What an entry of `managedFields` is to a server-side apply.
#[derive(Clone, Copy, Default)]
pub(crate) struct Standing {
    /// Whether it is the applier's, or is made so. What only such entries own goes unless it is sent.
    pub is_own: bool,
    /// Whether to send another value for one of its fields is a conflict.
    pub is_rival: bool,
}

impl Standing {
    /// To an apply by kubectl under this name. It takes over the entry of a client-side apply, but
    /// only once it has got past that, and never the entry of a creation.
    pub(crate) fn to_kubectl(name: &str, forces: bool, entry: &Manager) -> Self {
        let is_applier = entry.name == name && entry.applies_server_side();
        Self {
            is_own: is_applier || !entry.applies_server_side() && entry.keeps_last_applied(),
            is_rival: !is_applier && !forces,
        }
    }
}

pub(crate) struct Applied {
    /// What the server goes on to validate. Past a refusal, it is as if the write were forced.
    pub body: Value,
    pub refusals: Vec<Refusal>,
}

/// A place at which the write itself fails, before anything is validated.
pub(crate) struct Refusal {
    pub path: FieldPath,
    pub cause: Cause,
}

#[cfg_attr(test, derive(Debug, PartialEq))]
pub(crate) enum Cause {
    /// This manager owns the field.
    Conflict(Text),
    /// The same, inside a sealed or unknown value, which may not have the field.
    PossibleConflict(Text),
    /// An item of the list lacks this field, by which a patch merges it.
    NoMergeKey(Text),
    /// The list has two items with the same value in this field, and changes in a way that a patch
    /// cannot put in order.
    RepeatedMergeKey(Text),
}

/// `schema` is that of a custom kind. Without it, the object's `managedFields` show how it merges.
pub(crate) fn apply(
    method: Method<'_>,
    sent: &Value,
    plain_keys: &PlainKeys,
    live: &LiveObject,
    schema: Option<&Schema>,
) -> Applied {
    let shape = Shape { live, schema };
    let Applied { body, refusals } = match method {
        Method::TwoWay { record } => patch::apply(shape, record, sent, record),
        Method::ThreeWay { record } if live.id.kind.is("Secret") => {
            let record = record.map(|it| string_data::split(it, &plain_keys.recorded));
            let sent = string_data::split(sent, &plain_keys.sent);
            let mut applied = patch::apply(shape, record.as_deref(), &sent, Some(&live.body));
            applied
                .body
                .as_map_mut()
                .into_iter()
                .for_each(string_data::merge);
            applied
        }
        Method::ThreeWay { record } => patch::apply(shape, record, sent, Some(&live.body)),
        Method::ServerSide {
            record,
            standing,
            name,
        } => {
            let forgiven = name
                .filter(|name| *name == SERVER_SIDE_APPLY)
                .and_then(|_| live.last_applied());
            let applier = server_side::Applier {
                record,
                forgiven,
                plain_keys: &plain_keys.sent,
            };
            server_side::apply(shape, applier, sent, standing)
        }
        Method::Replacement => Applied {
            body: sent.clone(),
            refusals: Vec::new(),
        },
    };
    let mut body = stored(&live.id, body, schema);
    if live.id.kind.is("Service") {
        service::carry_over(&live.body, &mut body);
    }
    // Only their own subresource changes these.
    if live.id.kind.is("Namespace")
        && body.as_map().is_some()
        && let Some(finalizers) = live.body.at(&["spec", "finalizers"])
    {
        body.set_at(&["spec", "finalizers"], finalizers.clone());
    }
    Applied { body, refusals }
}
