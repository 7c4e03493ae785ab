//! Where one body differs from another, in a form that can be held against another comparison.

use crate::diff::Difference;
use crate::kubernetes::Kind;
use crate::tools::likeness::{differences, is_respelled};
use crate::value::{FieldPath, Step, Value};

#[derive(Clone)]
pub(super) struct Gap {
    pub path: FieldPath,
    /// The path without positions, which an added item would shift.
    pub place: String,
    before: Option<Value>,
    after: Option<Value>,
}

impl PartialEq for Gap {
    fn eq(&self, other: &Self) -> bool {
        (&self.place, &self.before, &self.after) == (&other.place, &other.before, &other.after)
    }
}

impl Gap {
    /// Whether neither side says anything, as with `null` and no key at all.
    pub(super) fn is_blank(&self) -> bool {
        self.before.iter().chain(&self.after).all(Value::is_blank)
    }

    /// Charts put a hash of their settings into an annotation, so that pods restart with them.
    pub(super) fn is_checksum(&self) -> bool {
        const SHORTEST_HASH: usize = 32;
        let is_hash = |side: &Option<Value>| {
            let text = side.as_ref().and_then(Value::as_str).unwrap_or_default();
            text.len() >= SHORTEST_HASH && text.chars().all(|it| it.is_ascii_hexdigit())
        };
        self.path.ends_with(&["annotations", "*"]) && is_hash(&self.before) && is_hash(&self.after)
    }
}

/// It leaves out what is only spelled or ordered otherwise, and what cannot be compared.
pub(super) fn between(kind: &Kind, before: &Value, after: &Value) -> Vec<Gap> {
    let counts = |it: &Difference<'_>| {
        let mut sides = it.before.iter().chain(&it.after);
        !sides.any(|it| it.is_partly_opaque()) && !is_respelled(kind, it)
    };
    let gap = |it: Difference<'_>| {
        let is_filled = it.after.is_some_and(|it| !it.is_blank());
        Gap {
            place: place_of(&it.path),
            before: it
                .before
                .filter(|it| !(is_filled && it.is_blank()))
                .cloned(),
            after: it.after.cloned(),
            path: it.path,
        }
    };
    differences(kind, before, after)
        .into_iter()
        .filter(counts)
        .map(gap)
        .collect()
}

pub(super) fn place_of(path: &FieldPath) -> String {
    let mut place = FieldPath::default();
    for step in path.steps() {
        place.push(match step {
            Step::Item(item) if item.key.is_empty() => Step::index(0),
            step => step.clone(),
        });
    }
    place.spell(str::to_owned)
}
