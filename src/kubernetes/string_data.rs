//! A Secret's `stringData`. The server copies it over `data` after a write has been merged, and does
//! not store it. So no write removes a key that came that way, or conflicts with its owners.

use std::borrow::Cow;

use crate::value::{Map, Text, Value};

/// The keys that stand under `stringData`, which a body no longer tells from those under `data`.
#[derive(Clone, Default)]
pub(crate) struct PlainKeys {
    pub recorded: Vec<Text>,
    pub sent: Vec<Text>,
}

/// Takes an object as it was written, and not its body.
pub(crate) fn keys_of(object: &Value) -> Vec<Text> {
    let entries = object.entries_at(&["stringData"]);
    entries.map(|(key, _)| key.clone()).collect()
}

pub(super) fn merge(fields: &mut Map) {
    let Some(strings) = fields.remove("stringData").filter(|it| !it.is_blank()) else {
        return;
    };
    match (fields.entry("data"), strings) {
        (Value::Map(data), Value::Map(strings)) => strings
            .into_iter()
            .for_each(|(key, value)| data.insert(&key, value)),
        (Value::Sealed | Value::Unknown, _) => {}
        (data, strings) => *data = strings,
    }
}

/// The body with these keys under `stringData` again.
pub(super) fn split<'a>(body: &'a Value, keys: &[Text]) -> Cow<'a, Value> {
    let mut body = Cow::Borrowed(body);
    for key in keys {
        let Some(Value::Map(data)) = body.to_mut().at_mut(&["data"]) else {
            break;
        };
        let (Some(value), is_last) = (data.remove(key), data.is_empty()) else {
            continue;
        };
        body.to_mut().set_at(&["stringData", key], value);
        if let Some(fields) = body.to_mut().as_map_mut().filter(|_| is_last) {
            fields.remove("data");
        }
    }
    body
}
