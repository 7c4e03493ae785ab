//! Whether two bodies leave the same object in a cluster. No I/O.

use crate::diff::{Difference, diff};
use crate::kubernetes::apply::stored;
use crate::kubernetes::{ObjectId, fields, lists};
use crate::sift::is_same_value;
use crate::value::{FieldPath, Value};

/// The places in which they do not.
pub(super) fn unlike(id: &ObjectId, first: &Value, second: &Value) -> Vec<FieldPath> {
    if first == second {
        return Vec::new();
    }
    let kind = &id.kind;
    let [first, second] = [first, second].map(|body| stored(id, body.clone(), None));
    let is_alike = |found: &Difference<'_>| match (found.before, found.after) {
        (Some(old), Some(new)) if found.is_reorder => {
            kind.is_built_in() && lists::order_is_meaningless(kind, &found.path, old, new)
        }
        (Some(old), Some(new)) => {
            old.is_opaque() && new.is_opaque() || is_same_value(kind, &found.path, old, new)
        }
        (Some(only), None) | (None, Some(only)) => {
            let is_empty_field = only.is_blank()
                && only.as_str().is_none()
                && found.path.last_field().is_some()
                && (kind.is_built_in() || *only == Value::Null);
            is_empty_field && !fields::means_something_when_empty(kind, &found.path)
        }
        (None, None) => true,
    };
    let found = diff(&first, &second, &|list| lists::keys_of(kind, list));
    Vec::from_iter(
        found
            .into_iter()
            .filter(|it| !is_alike(it))
            .map(|it| it.path),
    )
}

pub(super) fn overlap(first: &FieldPath, second: &FieldPath) -> bool {
    first.contains(second) || second.contains(first)
}
