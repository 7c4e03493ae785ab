//! An object's body: what is left to compare once its identity and the server's bookkeeping are
//! gone, with a Secret's data decoded.

use base64::alphabet::STANDARD;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Kind, ObjectId, string_data};
use crate::secrets::{Secrecy, Secrets};
use crate::value::{Map, Value};

pub(crate) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// The field manager that keeps that annotation.
pub(crate) const CLIENT_SIDE_APPLY: &str = "kubectl-client-side-apply";
/// The same program's, when it applies server-side.
pub(crate) const SERVER_SIDE_APPLY: &str = "kubectl";

const NOT_COMPARED: &[&str] = &[
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "managedFields",
    "name",
    "namespace",
    "resourceVersion",
    "selfLink",
    "uid",
];

/// Starts Secret data that is not text, and so stays in base64.
const BINARY: &str = "\0base64:";
/// Starts Secret data that should be base64 and is not.
const MALFORMED: &str = "\0malformed:";

/// Go overlooks the bits that the last character has to spare.
const AS_GO_DECODES: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub(crate) fn of(kind: &Kind, mut object: Value) -> Value {
    let Some(fields) = object.as_map_mut() else {
        return object;
    };
    fields.retain(|key| !matches!(key, "apiVersion" | "kind" | "status"));
    if kind.is("Secret") {
        decode_secret(fields);
    }
    if let Some(Value::Map(metadata)) = fields.get_mut("metadata") {
        metadata.retain(|key| !NOT_COMPARED.contains(&key));
        if let Some(Value::Map(annotations)) = metadata.get_mut("annotations")
            && annotations.remove(LAST_APPLIED).is_some()
            && annotations.is_empty()
        {
            metadata.remove("annotations");
        }
    }
    object
}

/// The server merges `stringData` over `data`, and ignores line breaks in base64.
fn decode_secret(fields: &mut Map) {
    if let Some(Value::Map(data)) = fields.get_mut("data") {
        data.iter_mut().for_each(|(_, value)| decode(value));
    }
    string_data::merge(fields);
}

fn decode(value: &mut Value) {
    let Value::String(text) = value else {
        return;
    };
    *text = match decode_base64(text).map(String::from_utf8) {
        Some(Ok(text)) => text.into(),
        Some(Err(binary)) => {
            format!("{BINARY}{}", BASE64_STANDARD.encode(binary.as_bytes())).into()
        }
        None => format!("{MALFORMED}{text}").into(),
    };
}

pub(crate) fn decode_base64(text: &str) -> Option<Vec<u8>> {
    AS_GO_DECODES
        .decode(text)
        .or_else(|_| AS_GO_DECODES.decode(text.replace(['\r', '\n'], "")))
        .ok()
}

/// Secret data as it was written, if it could not be decoded to text.
pub(crate) fn undecoded(text: &str) -> Option<&str> {
    text.strip_prefix(BINARY).or(text.strip_prefix(MALFORMED))
}

pub(crate) fn is_malformed(text: &str) -> bool {
    text.starts_with(MALFORMED)
}

/// How many bytes the server stores for a text.
pub(crate) fn size_of(text: &str) -> usize {
    undecoded(text).map_or(text.len(), |encoded| {
        encoded.trim_end_matches('=').len() * 3 / 4
    })
}

/// The object to send to an API server for this body.
pub(crate) fn to_object(id: &ObjectId, body: &Value) -> Value {
    let mut object = body.as_map().cloned().unwrap_or_default();
    let mut metadata = body
        .get("metadata")
        .and_then(Value::as_map)
        .cloned()
        .unwrap_or_default();
    metadata.insert("name", id.name.as_str().into());
    object.insert("metadata", Value::Map(metadata));
    object.insert("apiVersion", id.kind.api_version.as_str().into());
    object.insert("kind", id.kind.name.as_str().into());
    encoded(&id.kind, Value::Map(object))
}

/// With a Secret's data in base64 again.
pub(super) fn encoded(kind: &Kind, mut object: Value) -> Value {
    if let Some(data) = object.at_mut(&["data"]).filter(|_| kind.is("Secret")) {
        data.for_each_scalar_mut(&mut |value| {
            if let Some(text) = value.as_str() {
                let encoded =
                    undecoded(text).map_or_else(|| BASE64_STANDARD.encode(text), str::to_owned);
                *value = Value::String(encoded.into());
            }
        });
    }
    object
}

/// Remembers a Secret's data, so that it is masked wherever else it turns up.
pub(crate) fn note_secrets(kind: &Kind, body: &Value, secrets: &Secrets) {
    if kind.is("Secret") {
        for (key, value) in body.entries_at(&["data"]) {
            match value.as_str().and_then(undecoded) {
                Some(encoded) => secrets.add(encoded, Secrecy::Credential),
                None => secrets.add_all(key, value),
            }
        }
    }
}

/// The items of a `List`, with the kind that the items of a typed list leave out.
/// Any other document is given back.
pub(crate) fn unwrap_list(mut document: Value) -> Result<Vec<Value>, Value> {
    let Some(list) = Kind::of(&document) else {
        return Err(document);
    };
    let Some(item_kind) = list.name.strip_suffix("List") else {
        return Err(document);
    };
    let mut items = match document.at_mut(&["items"]) {
        Some(Value::List(items)) => std::mem::take(items),
        Some(Value::Null) => Vec::new(),
        None if item_kind.is_empty() => Vec::new(),
        _ => return Err(document),
    };
    for item in items.iter_mut().filter_map(Value::as_map_mut) {
        if item.get("kind").is_none() {
            item.insert("kind", item_kind.into());
            item.insert("apiVersion", list.api_version.as_str().into());
        }
    }
    Ok(items)
}
