//! Whether two bodies leave the same object in a cluster. No I/O.

use crate::diff::{Difference, diff};
use crate::kubernetes::apply::stored;
use crate::kubernetes::{Kind, ObjectId, fields, lists};
use crate::sift::is_same_value;
use crate::value::{FieldPath, Value};

/// The places in which they do not.
pub(crate) fn unlike(id: &ObjectId, first: &Value, second: &Value) -> Vec<FieldPath> {
    if first == second {
        return Vec::new();
    }
    let kind = &id.kind;
    let [first, second] = [first, second].map(|body| stored(id, body.clone(), None));
    let is_alike = |found: &Difference<'_>| match (found.before, found.after) {
        (Some(_), Some(_)) => is_respelled(kind, found),
        (Some(only), None) | (None, Some(only)) => {
            let is_empty_field = only.is_blank()
                && only.as_str().is_none()
                && found.path.last_field().is_some()
                && (kind.is_built_in() || *only == Value::Null);
            is_empty_field && !fields::means_something_when_empty(kind, &found.path)
        }
        (None, None) => true,
    };
    let found = differences(kind, &first, &second);
    Vec::from_iter(
        found
            .into_iter()
            .filter(|it| !is_alike(it))
            .map(|it| it.path),
    )
}

pub(crate) fn differences<'a>(
    kind: &Kind,
    before: &'a Value,
    after: &'a Value,
) -> Vec<Difference<'a>> {
    diff(before, after, &|list| lists::keys_of(kind, list))
}

/// Whether both sides say the same, in other words or in another order.
pub(super) fn is_respelled(kind: &Kind, found: &Difference<'_>) -> bool {
    found.before.zip(found.after).is_some_and(|(old, new)| {
        if found.is_reorder {
            kind.is_built_in() && lists::order_is_meaningless(kind, &found.path, old, new)
        } else {
            old.is_opaque() && new.is_opaque() || is_same_value(kind, &found.path, old, new)
        }
    })
}
