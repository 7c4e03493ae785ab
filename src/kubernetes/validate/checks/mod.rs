//! The checks of built-in kinds that no schema holds. They are rows in `checks.txt`, each for one
//! type, and hold wherever an object has a value of that type.

mod check;
mod pod_relations;
mod relations;
mod row;

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Version, Violation, decode, types};
use crate::kubernetes::{Kind, Schema};
use crate::value::{FieldPath, Step, Value};
use row::Row;

/// By type.
static ROWS: LazyLock<HashMap<&str, Vec<Row>>> = LazyLock::new(|| {
    let mut rows: HashMap<_, Vec<_>> = HashMap::new();
    for (name, line) in lines() {
        rows.entry(name).or_default().extend(Row::parse(line));
    }
    rows
});

/// Each row, once for each type in the heading above it.
fn lines() -> impl Iterator<Item = (&'static str, &'static str)> {
    let sections = include_str!("checks.txt").split("\n[").skip(1);
    let sections = sections.filter_map(|section| section.split_once("]\n"));
    sections.flat_map(|(names, rows)| {
        let rows = rows
            .lines()
            .filter(|row| !row.is_empty() && !row.starts_with('#'));
        rows.flat_map(move |row| names.split_whitespace().map(move |name| (name, row)))
    })
}

/// A value of some type, and where it stands.
struct Place<'a> {
    kind: &'a Kind,
    /// The whole object.
    object: &'a Value,
    path: &'a FieldPath,
    value: &'a Value,
    /// Whether it has a field that only a later version of Kubernetes knows.
    has_newer_field: bool,
}

struct Walk<'a> {
    kind: &'a Kind,
    object: &'a Value,
    version: Option<Version>,
    path: FieldPath,
    found: Vec<Violation>,
}

/// Of a custom resource, only the metadata is checked.
pub(super) fn check(kind: &Kind, object: &Value, version: Option<Version>) -> Vec<Violation> {
    let mut walk = Walk {
        kind,
        object,
        version,
        path: FieldPath::default(),
        found: Vec::new(),
    };
    walk.rows("object", object, false);
    walk.rows(
        if kind.is_built_in() {
            "built-in"
        } else {
            "custom"
        },
        object,
        false,
    );
    if let Some(schema) = types::of_kind(kind) {
        walk.value(&schema, schema.root(), object);
    }
    walk.found
}

impl Walk<'_> {
    fn rows(&mut self, type_name: &str, value: &Value, has_newer_field: bool) {
        let place = Place {
            kind: self.kind,
            object: self.object,
            path: &self.path,
            value,
            has_newer_field,
        };
        for row in ROWS.get(type_name).into_iter().flatten() {
            row.check(&place, self.version, &mut self.found);
        }
    }

    /// The rows that are for the items of one list, and not for all values of their type.
    fn rows_of_items(&mut self, type_name: &str, value: &Value) {
        for (name, list) in value.entries_at(&[]) {
            for (position, item) in list.items_at(&[]).iter().enumerate() {
                self.path.push(Step::Field(name.clone()));
                self.path.push(Step::index(position));
                self.rows(&format!("{type_name}.{name}"), item, false);
                self.path.pop();
                self.path.pop();
            }
        }
    }

    fn value(&mut self, schema: &Schema, declared: &Value, value: &Value) {
        let node = schema.resolve(declared);
        if let Some(type_name) = Schema::type_name(declared) {
            if value.as_map().is_none() && !matches!(value, Value::Null) {
                return;
            }
            let mut names = value.entries_at(&[]).map(|(name, _)| name);
            let has_newer_field = names.any(|name| decode::field_of(node, name).is_none());
            self.rows(type_name, value, has_newer_field);
            self.rows_of_items(type_name, value);
        }
        for (step, inner) in Step::all_in(value) {
            let inner_node = match &step {
                Step::Field(name) => decode::field_of(node, name),
                Step::Item(_) => node.get("items"),
            };
            if let Some(inner_node) = inner_node {
                self.path.push(step);
                self.value(schema, inner_node, inner);
                self.path.pop();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_parses_and_is_of_a_known_type() {
        for (name, line) in lines() {
            assert!(Row::parse(line).is_some(), "{line}");
            let is_general = ["object", "built-in", "custom"].contains(&name);
            let holder = name.rsplit_once('.').and_then(|(it, _)| types::named(it));
            assert!(
                is_general || types::named(name).or(holder).is_some(),
                "{name}"
            );
        }
    }
}
