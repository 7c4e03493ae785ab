//! What the server finds while it reads what was sent, before it validates: values of the wrong
//! type, fields that it does not know, and list items that a server-side apply cannot tell apart.

use std::collections::HashSet;

use super::{Fault, Violation, formats, types};
use crate::kubernetes::{Schema, body, lists};
use crate::value::{FieldPath, Step, Value};

struct Decoder<'a> {
    schema: &'a Schema,
    is_server_side: bool,
    path: FieldPath,
    found: Vec<Violation>,
}

/// Unknown fields are among these, whether or not the deployer minds them.
pub(super) fn check(schema: &Schema, sent: &Value, is_server_side: bool) -> Vec<Violation> {
    let mut decoder = Decoder {
        schema,
        is_server_side,
        path: FieldPath::default(),
        found: Vec::new(),
    };
    decoder.value(schema.root(), sent, false);
    if !schema.is_built_in()
        && let Some((schema, metadata)) = types::named("meta.ObjectMeta").zip(sent.get("metadata"))
    {
        let found = check(&schema, metadata, is_server_side).into_iter();
        decoder.found.extend(found.map(|found| Violation {
            path: FieldPath::of(&["metadata"]).join(found.path.steps()),
            ..found
        }));
    }
    decoder.found
}

impl Decoder<'_> {
    fn report(&mut self, fault: Fault, detail: impl Into<String>) {
        self.found.push(Violation::new(&self.path, fault, detail));
    }

    /// `is_open` says that an unknown field is let through here, because of a type further up.
    fn value(&mut self, declared: &Value, value: &Value, is_open: bool) {
        if matches!(value, Value::Null) || value.is_opaque() {
            return;
        }
        let node = self.schema.resolve(declared);
        // A custom resource's types are checked with the rest of its schema, but for an apply.
        if (self.schema.is_built_in() || self.is_server_side)
            && let Some(detail) = self.mismatch(declared, node, value)
        {
            return self.report(Fault::WrongType, detail);
        }
        let keeps_all = node.is_true_at(&["x-kubernetes-preserve-unknown-fields"]);
        match value {
            Value::Map(_) => self.fields(node, value, is_open || keeps_all),
            Value::List(items) => self.items(node, items, is_open || keeps_all),
            _ => {}
        }
    }

    fn mismatch(&self, declared: &Value, node: &Value, value: &Value) -> Option<String> {
        if !self.schema.is_built_in() {
            return type_mismatch(node, value);
        }
        let is_quantity = Schema::type_name(declared).is_some_and(|it| it.ends_with(".Quantity"));
        let format = node.str_at(&["format"]);
        let wanted = match (format.or(is_quantity.then_some("quantity")), value) {
            (Some("quantity"), Value::Int(_) | Value::Float(_)) => return None,
            (Some("quantity"), Value::String(text)) if formats::is_quantity(text) => return None,
            (Some("quantity"), _) => "a quantity, such as 500m or 2Gi",
            (Some("int32" | "int-or-string"), Value::Int(it)) if i32::try_from(*it).is_err() => {
                "a number that fits in 32 bits"
            }
            // A body holds a Secret's data decoded.
            (Some("byte"), Value::String(text)) if self.path.is(&["data", "*"]) => {
                body::is_malformed(text).then_some("base64, or stand under stringData")?
            }
            (Some("byte"), Value::String(text)) if body::decode_base64(text).is_none() => "base64",
            (Some("byte"), Value::List(_)) if !self.is_server_side => return None,
            (Some("date-time"), Value::String(text)) if !formats::is_time(text) => {
                "a time, such as 2030-01-31T12:00:00Z"
            }
            _ => return type_mismatch(node, value),
        };
        Some(format!("must be {wanted}"))
    }

    fn fields(&mut self, node: &Value, map: &Value, is_open: bool) {
        let is_built_in = self.schema.is_built_in();
        let is_resource = self.path.is_empty() || is_embedded(node);
        // An apply takes a type with no fields to be a free map, and the server prunes it later.
        let is_closed = node.get("properties").is_some()
            || !is_built_in && !self.is_server_side && node.str_at(&["type"]) == Some("object");
        for (name, value) in map.entries_at(&[]) {
            if !is_built_in && is_resource && is_heading(name) {
                continue;
            }
            self.path.push(Step::Field(name.clone()));
            match field_of(node, name) {
                Some(field) if matches!(value, Value::Null) && self.keeps_null(field) => {
                    self.report(
                        Fault::Null,
                        "is null, which a server-side apply does not drop",
                    );
                }
                Some(field) => self.value(field, value, is_open && self.is_server_side),
                None if is_closed && !is_open => self.report(Fault::UnknownField, hint(node, name)),
                None => {}
            }
            self.path.pop();
        }
    }

    /// Any other write has such a null taken out before the definition's schema sees it.
    fn keeps_null(&self, field: &Value) -> bool {
        let is_typed =
            field.get("type").is_some() || field.is_true_at(&["x-kubernetes-int-or-string"]);
        self.is_server_side
            && is_typed
            && !field.is_true_at(&["nullable"])
            && field.get("default").is_none()
            && self.schema.is_of_definition()
    }

    fn items(&mut self, node: &Value, items: &[Value], is_open: bool) {
        let Some(item_node) = node.get("items") else {
            return;
        };
        let mut seen = HashSet::new();
        for (position, item) in items.iter().enumerate() {
            self.path.push(Step::index(position));
            self.value(item_node, item, is_open);
            let is_keyed = matches!(
                node.str_at(&["x-kubernetes-list-type"]),
                Some("map" | "set")
            );
            if self.is_server_side && is_keyed && matches!(item, Value::Null) {
                self.report(
                    Fault::Null,
                    "is null, which a server-side apply does not take",
                );
            }
            let key = self.is_server_side.then(|| key_of(self.schema, node, item));
            if key.flatten().is_some_and(|key| !seen.insert(key)) {
                self.report(
                    Fault::Duplicate,
                    "an earlier item has the same key, which a server-side apply does not take",
                );
            }
            self.path.pop();
        }
    }
}

/// What identifies an item of a set or of a keyed list.
pub(super) fn key_of(schema: &Schema, list: &Value, item: &Value) -> Option<String> {
    let text = |value: &Value| (!value.is_partly_opaque()).then(|| value.expose().to_string());
    let part = |name: &Value| {
        let name = name.as_str()?;
        let default = || {
            schema
                .resolve(list.get("items")?)
                .at(&["properties", name, "default"])
        };
        match item.get(name).or_else(default) {
            Some(value) => text(value),
            None => text(&lists::default_of_key(name).into()),
        }
    };
    match list.str_at(&["x-kubernetes-list-type"])? {
        "set" => text(item),
        "map" if item.as_map().is_some() => {
            let names = list.items_at(&["x-kubernetes-list-map-keys"]).iter();
            Some(names.map(part).collect::<Option<Vec<_>>>()?.join(","))
        }
        _ => None,
    }
}

pub(super) fn field_of<'a>(node: &'a Value, name: &str) -> Option<&'a Value> {
    let declared = node.at(&["properties", name]);
    declared.or_else(|| node.get("additionalProperties"))
}

pub(super) fn is_embedded(node: &Value) -> bool {
    node.is_true_at(&["x-kubernetes-embedded-resource"])
}

/// The fields that every resource has, whatever its schema says.
pub(super) fn is_heading(name: &str) -> bool {
    matches!(name, "apiVersion" | "kind" | "metadata")
}

pub(super) fn type_mismatch(node: &Value, value: &Value) -> Option<String> {
    let is_either = node.is_true_at(&["x-kubernetes-int-or-string"])
        || node.str_at(&["format"]) == Some("int-or-string");
    let wanted = match (node.str_at(&["type"]), value) {
        (_, Value::Int(_) | Value::String(_)) if is_either => return None,
        _ if is_either => "a whole number or a string",
        (Some("string"), Value::String(_))
        | (Some("integer" | "number"), Value::Int(_))
        | (Some("number"), Value::Float(_))
        | (Some("boolean"), Value::Bool(_))
        | (Some("array"), Value::List(_))
        | (Some("object"), Value::Map(_)) => return None,
        (Some("string"), Value::Int(_) | Value::Float(_) | Value::Bool(_)) => "a string, in quotes",
        (Some("string"), _) => "a string",
        (Some("integer"), _) => "a whole number",
        (Some("number"), _) => "a number",
        (Some("boolean"), _) => "true or false",
        (Some("array"), _) => "a list",
        (Some("object"), _) => "a map",
        _ => return None,
    };
    let found = match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Int(_) | Value::Float(_) => "a number",
        Value::List(_) => "a list",
        Value::Map(_) => "a map",
        _ => "a string",
    };
    Some(format!("is {found}, and must be {wanted}"))
}

/// Names the field that was most likely meant, if one is that close.
fn hint(node: &Value, name: &str) -> String {
    let distance = |known: &str| strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase());
    let known = node.entries_at(&["properties"]);
    match known.map(|(known, _)| (distance(known), known)).min() {
        Some((distance, known)) if distance <= (name.len() / 4).clamp(1, 2) => {
            format!("the nearest is `{known}`")
        }
        _ => String::new(),
    }
}
