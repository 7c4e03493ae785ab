//! The fields of the built-in kinds, from a table, in the form of an OpenAPI document.

use std::sync::{Arc, LazyLock};

use super::Version;
use crate::kubernetes::{Kind, Schema};
use crate::value::{Text, Value};

/// The version of Kubernetes that the table describes.
pub(super) const VERSION: Version = (1, 34);

static DOCUMENT: LazyLock<Arc<Value>> = LazyLock::new(|| {
    let types = lines().map(|(name, fields)| {
        let fields = fields.split(' ').filter_map(|field| field.split_once(':'));
        let fields = fields.map(|(name, shape)| (name.into(), node(shape)));
        let properties = Value::Map(fields.collect());
        let schema = map([("type", "object".into()), ("properties", properties)]);
        (Text::from(name), schema)
    });
    let schemas = map([("schemas", Value::Map(types.collect()))]);
    Arc::new(map([("components", schemas)]))
});

pub(in crate::kubernetes) fn lines() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("types.txt").lines();
    lines.filter_map(|line| line.split_once(' ').filter(|(name, _)| *name != "#"))
}

fn map<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Value::Map(
        entries
            .into_iter()
            .map(|(key, value)| (key.into(), value))
            .collect(),
    )
}

fn node(shape: &str) -> Value {
    if let Some((item, keys)) = shape.strip_prefix('[').and_then(|it| it.rsplit_once(']')) {
        let list_type = match keys {
            "" => "atomic",
            "set" => "set",
            _ => "map",
        };
        let keys = keys.split(',').filter(|_| list_type == "map");
        return map([
            ("type", "array".into()),
            ("items", node(item)),
            ("x-kubernetes-list-type", list_type.into()),
            (
                "x-kubernetes-list-map-keys",
                Value::List(keys.map(Value::from).collect()),
            ),
        ]);
    }
    if let Some(entry) = shape.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
        return map([
            ("type", "object".into()),
            ("additionalProperties", node(entry)),
        ]);
    }
    if let Some(name) = shape.strip_suffix('!') {
        return map([("$ref", name.into()), ("default", Value::empty_map())]);
    }
    match shape {
        "any" => Value::empty_map(),
        "boolean" | "integer" | "number" | "string" => map([("type", shape.into())]),
        "int32" => map([("type", "integer".into()), ("format", shape.into())]),
        "byte" | "date-time" => map([("type", "string".into()), ("format", shape.into())]),
        "int-or-string" | "quantity" => map([("format", shape.into())]),
        name => map([("$ref", name.into())]),
    }
}

/// None for a kind or a version that the table lacks.
pub(super) fn of_kind(kind: &Kind) -> Option<Schema> {
    named(&name_of(kind)?)
}

pub(in crate::kubernetes) fn name_of(kind: &Kind) -> Option<String> {
    let group = match kind.group().split('.').next() {
        _ if !kind.is_built_in() => return None,
        None | Some("") => "core",
        Some(group) => group,
    };
    Some(match kind.version() {
        "v1" => format!("{group}.{}", kind.name),
        version => format!("{group}.{version}.{}", kind.name),
    })
}

pub(super) fn named(name: &str) -> Option<Schema> {
    DOCUMENT.at(&["components", "schemas", name])?;
    Some(Schema::of_type(DOCUMENT.clone(), node(name)))
}

/// Whether some type has a field of this name.
pub(super) fn has_field(name: &str) -> bool {
    let mut types = DOCUMENT.entries_at(&["components", "schemas"]);
    types.any(|(_, schema)| schema.at(&["properties", name]).is_some())
}
