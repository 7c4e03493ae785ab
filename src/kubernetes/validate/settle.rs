//! What the server makes of an object between reading and validating it.

use super::decode::{field_of, is_embedded, is_heading};
use crate::kubernetes::Schema;
use crate::value::Value;

/// What becomes of the fields that a schema lacks. Our own table may lack what a server has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unknown {
    Pruned,
    Kept,
}

/// Makes a value what the server goes on to validate: without the fields that the schema lacks, and
/// with the schema's defaults.
pub(super) fn settle(
    schema: &Schema,
    declared: &Value,
    value: &mut Value,
    unknown: Unknown,
    is_root: bool,
) {
    let node = schema.resolve(declared);
    let is_custom = !schema.is_built_in();
    let keeps_all = node.is_true_at(&["x-kubernetes-preserve-unknown-fields"]);
    match value {
        Value::List(items) => {
            if let Some(item_node) = node.get("items").filter(|_| !keeps_all) {
                for item in items {
                    settle(schema, item_node, item, unknown, false);
                }
            }
        }
        Value::Map(map) => {
            let is_kept =
                |name: &str| is_custom && (is_root || is_embedded(node)) && is_heading(name);
            let is_closed = !keeps_all
                && unknown == Unknown::Pruned
                && (node.get("properties").is_some()
                    || is_custom && node.str_at(&["type"]) == Some("object"));
            let is_dropped = |&(name, value): &(&str, &Value)| match field_of(node, name) {
                _ if is_kept(name) => false,
                Some(field) => {
                    let is_nullable = field.is_true_at(&["nullable"])
                        || !is_custom && node.get("properties").is_none();
                    matches!(value, Value::Null) && !is_nullable
                }
                None => is_closed,
            };
            let entries = map.iter().map(|(name, value)| (name.as_str(), value));
            let dropped = entries.filter(is_dropped).map(|(name, _)| name.to_owned());
            for name in Vec::from_iter(dropped) {
                map.remove(&name);
            }
            for (name, field) in node.entries_at(&["properties"]) {
                // What a built-in schema calls a default is mostly the zero value of a Go type.
                let default = field
                    .get("default")
                    .filter(|it| is_custom || it.as_map().is_some());
                if let (None, Some(default)) = (map.get(name), default) {
                    map.insert(name, default.clone());
                }
            }
            for (name, value) in map.iter_mut().filter(|(name, _)| !is_kept(name)) {
                if let Some(field) = field_of(node, name) {
                    settle(schema, field, value, unknown, false);
                }
            }
        }
        _ => {}
    }
}
