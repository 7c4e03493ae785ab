//! `apply` on plain JSON. The tests that have a real server to hold it against are another crate.

use serde::Deserialize;
use serde_json::Value as Json;

use super::{Method, Standing, apply};
use crate::kubernetes::string_data::{self, PlainKeys};
use crate::kubernetes::{LiveObject, Manager, Schema, body};
use crate::value::Value;

#[derive(Clone, Copy)]
pub enum Way {
    TwoWay,
    ThreeWay,
    ServerSide { manager: &'static str, forces: bool },
    Replacement,
}

/// The object that a write leaves; none if the write is refused before it is validated.
pub fn applied(way: Way, objects: [&Json; 3], definition: &Json) -> Option<Json> {
    let read = |json: &Json| Value::deserialize(json).unwrap_or_default();
    let [record, sent, live] = objects.map(|object| LiveObject::from_value(read(object)));
    let plain_keys = PlainKeys {
        recorded: string_data::keys_of(&read(objects[0])),
        sent: string_data::keys_of(&read(objects[1])),
    };
    let record = Some(&record.body);
    let standing = |other: &Manager| match way {
        Way::ServerSide { manager, forces } => Standing::to_kubectl(manager, forces, other),
        _ => Standing::default(),
    };
    let method = match way {
        Way::TwoWay => Method::TwoWay { record },
        Way::ThreeWay => Method::ThreeWay { record },
        Way::ServerSide { manager, .. } => Method::ServerSide {
            name: Some(manager),
            record,
            standing: &standing,
        },
        Way::Replacement => Method::Replacement,
    };
    let kind = &live.id.kind;
    let schema = Schema::from_definition(&read(definition), kind).filter(|_| !kind.is_built_in());
    let result = apply(method, &sent.body, &plain_keys, &live, schema.as_ref());
    (result.refusals.is_empty()).then(|| body::to_object(&live.id, &result.body).expose())
}
