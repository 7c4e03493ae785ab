//! What the server makes of a body as it decodes it: nulls and zeros go, and defaults come.

use crate::kubernetes::{Kind, ObjectId, Schema, defaults, fields};
use crate::value::{FieldPath, Map, Step, Value};

/// This is also the result of a creation, but for what the server allocates. Fields that the kind
/// does not have are left in, and no quantity is respelled.
pub(crate) fn stored(id: &ObjectId, mut body: Value, schema: Option<&Schema>) -> Value {
    let kind = &id.kind;
    if kind.is_built_in() {
        drop_zeros(kind, &mut FieldPath::default(), &mut body);
        defaults::fill_in(id, &mut body);
        return body;
    }
    if let Some(metadata) = body.at_mut(&["metadata"]) {
        drop_zeros(kind, &mut FieldPath::of(&["metadata"]), metadata);
    }
    if let Some(schema) = schema {
        schema.fill_in(&mut body);
    }
    // A body has no status, not even a default one.
    if let Some(fields) = body.as_map_mut() {
        fields.remove("status");
    }
    body
}

fn drop_zeros(kind: &Kind, path: &mut FieldPath, value: &mut Value) {
    match value {
        _ if fields::is_free_form(path) => {}
        Value::List(items) => {
            path.push(Step::index(0));
            for item in items {
                drop_zeros(kind, path, item);
            }
            path.pop();
        }
        Value::Map(map) => {
            let kept = std::mem::take(map).into_iter();
            let kept = kept.filter_map(|(name, mut field)| {
                path.push(Step::Field(name.clone()));
                drop_zeros(kind, path, &mut field);
                let is_kept = !is_dropped(kind, path, &field);
                path.pop();
                is_kept.then_some((name, field))
            });
            *map = Map::from_iter(kept);
        }
        Value::Null if fields::in_text_map(kind, path) => *value = "".into(),
        _ => {}
    }
}

/// An empty struct is kept, since a pointer to one is not nil.
fn is_dropped(kind: &Kind, path: &FieldPath, value: &Value) -> bool {
    let is_struct = |name: &str| {
        value.as_map().is_some()
            && !fields::is_text_map(name)
            && !matches!(name, "limits" | "requests")
    };
    // The partition of a disk is a plain number, and that of a rolling update is not.
    let is_pointer = || path.ends_with(&["rollingUpdate", "partition"]) && *value != Value::Null;
    value.is_zero()
        && !path.last_field().is_some_and(is_struct)
        && !is_pointer()
        && fields::zero_means_absent(kind, path, value)
}
