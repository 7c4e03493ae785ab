//! The rows of `defaults.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Kind;
use crate::value::{FieldPath, Map, Value};

#[derive(Clone)]
pub(super) struct Row {
    kinds: &'static str,
    /// It starts with an empty name if it is the whole path.
    path_end: Vec<&'static str>,
    /// None for a value that is worked out from other fields.
    pub value: Option<Value>,
    conditions: Vec<&'static str>,
}

impl Row {
    pub(super) fn name(&self) -> &'static str {
        self.path_end.last().copied().unwrap_or_default()
    }

    fn parent(&self) -> &[&'static str] {
        &self.path_end[..self.path_end.len() - 1]
    }

    fn is_for(&self, kind: &Kind) -> bool {
        self.kinds == "*" || self.kinds.split(',').any(|name| name == kind.name)
    }

    /// Whether the server fills the field in beside these.
    pub(super) fn is_due_in(&self, siblings: &Map) -> bool {
        self.conditions.iter().all(|condition| {
            match (condition.strip_prefix('!'), condition.split_once('=')) {
                _ if *condition == "maybe" => false,
                (Some(absent), _) => siblings.get(absent).is_none(),
                (_, Some((name, values))) => (siblings.get(name).and_then(Value::as_str))
                    .is_some_and(|held| values.split('|').any(|value| value == held)),
                _ => siblings.get(condition).is_some(),
            }
        })
    }
}

fn is_end_of(path: &FieldPath, end: &[&str]) -> bool {
    match end {
        ["", whole @ ..] => path.is(whole),
        end => path.ends_with(end),
    }
}

type Index = LazyLock<HashMap<&'static str, Vec<Row>>>;

static BY_FIELD: Index = LazyLock::new(|| index(|row| &row.path_end));
static BY_PARENT: Index = LazyLock::new(|| index(Row::parent));

/// By the last field name in a part of their path, in the order of the file.
fn index(part: fn(&Row) -> &[&'static str]) -> HashMap<&'static str, Vec<Row>> {
    let mut index: HashMap<_, Vec<_>> = HashMap::new();
    for row in lines().filter_map(parse).flatten() {
        let name = part(&row).iter().rfind(|name| **name != "[]").copied();
        index.entry(name.unwrap_or_default()).or_default().push(row);
    }
    index
}

fn look_up(index: &'static Index, path: &FieldPath) -> impl Iterator<Item = &'static Row> + use<> {
    let name = path.fields().next_back().unwrap_or_default();
    index.get(name).into_iter().flatten()
}

/// The rows for this place.
pub(super) fn at(kind: &Kind, path: &FieldPath) -> impl Iterator<Item = &'static Row> {
    look_up(&BY_FIELD, path).filter(|row| is_end_of(path, &row.path_end) && row.is_for(kind))
}

/// The rows for the fields of the map at this place.
pub(super) fn inside(kind: &Kind, map: &FieldPath) -> impl Iterator<Item = &'static Row> {
    look_up(&BY_PARENT, map).filter(|row| is_end_of(map, row.parent()) && row.is_for(kind))
}

fn lines() -> impl Iterator<Item = &'static str> {
    include_str!("defaults.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn parse(line: &'static str) -> Option<Vec<Row>> {
    let mut columns = line.split_whitespace();
    let (kinds, (first, rest)) = (columns.next()?, columns.next()?.split_once('.')?);
    let value = match columns.next()? {
        "?" => None,
        json => Some(serde_json::from_str(json).ok()?),
    };
    let starts: &[(&str, &str)] = match first {
        "POD" => &[(kinds, "template.spec"), ("Pod", ".spec")],
        "CONTAINER" => &[
            (kinds, "containers.[]"),
            (kinds, "initContainers.[]"),
            (kinds, "ephemeralContainers.[]"),
        ],
        "PROBE" => &[
            (kinds, "livenessProbe"),
            (kinds, "readinessProbe"),
            (kinds, "startupProbe"),
        ],
        first => &[(kinds, first)],
    };
    let row = |&(kinds, start): &(&'static str, &'static str)| Row {
        kinds,
        path_end: start.split('.').chain(rest.split('.')).collect(),
        value: value.clone(),
        conditions: columns.clone().collect(),
    };
    Some(starts.iter().map(row).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_parses() {
        assert_eq!(lines().find(|line| parse(line).is_none()), None);
    }
}
