//! The places in an object that have a finding already, so that nothing inside one gets another.

use std::collections::HashSet;

use crate::value::FieldPath;

/// Kept as text, so that asking costs no more when there are thousands.
#[derive(Default)]
pub(super) struct Places(HashSet<String>);

impl Places {
    pub(super) fn add(&mut self, path: &FieldPath) {
        self.0.insert(path.spell(str::to_owned));
    }

    /// Whether `path` is one of them, or lies inside one.
    pub(super) fn cover(&self, path: &FieldPath) -> bool {
        (0..=path.len()).any(|length| self.0.contains(&path.prefix(length).spell(str::to_owned)))
    }
}
