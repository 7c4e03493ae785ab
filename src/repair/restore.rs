//! The live body with some differences undone, and every other one as it is. No I/O.
//!
//! Say that someone has changed an image and added a probe, and a webhook has added a sidecar. The
//! image gets its recorded value. The probe goes whole, with the defaults that the server put into
//! it, since half a probe is not valid. The sidecar stays where it is in the list.

use std::collections::{BTreeMap, HashSet};

use crate::diff::align;
use crate::kubernetes::{Kind, lists};
use crate::value::{FieldPath, Item, KeyField, Side, Step, Value};

/// A field, and the neighbour that the server derives from it. Left as it is, the neighbour would
/// bring the old value back or contradict the new one.
const DERIVED: [(&str, &str); 4] = [
    ("kind", "apiGroup"),
    ("serviceAccountName", "serviceAccount"),
    ("sessionAffinity", "sessionAffinityConfig"),
    ("type", "rollingUpdate"),
];

/// The place of one difference to undo.
#[derive(Clone, Copy)]
pub(crate) struct Undo<'a> {
    pub path: &'a FieldPath,
    /// Whether the place is a list whose items are only to be put in order.
    pub is_reorder: bool,
}

pub(crate) struct Restorer<'a> {
    kind: &'a Kind,
    /// The differences that are to stay.
    kept: Vec<&'a FieldPath>,
}

impl<'a> Restorer<'a> {
    /// `differences` are all of them, those to undo too.
    pub(crate) fn new(kind: &'a Kind, differences: &'a [FieldPath], undos: &[Undo<'_>]) -> Self {
        let undone: HashSet<_> = undos.iter().map(|undo| key_of(undo.path)).collect();
        let kept = differences
            .iter()
            .filter(|path| !undone.contains(&key_of(path)))
            .collect();
        Self { kind, kept }
    }

    pub(crate) fn body(&self, recorded: &Value, live: &Value, undos: &[Undo<'_>]) -> Value {
        self.value(&FieldPath::default(), Some(recorded), Some(live), undos)
            .unwrap_or_default()
    }

    fn value(
        &self,
        place: &FieldPath,
        recorded: Option<&Value>,
        live: Option<&Value>,
        undos: &[Undo<'_>],
    ) -> Option<Value> {
        let ends_here = |undo: &Undo<'_>| undo.path.len() == place.len() && !undo.is_reorder;
        // A body lacks the part of the metadata that is not compared, and that must not go with it.
        let goes_whole = recorded.is_none_or(|value| *value == Value::Null)
            && !place.starts_with(&["metadata"])
            && !self.keeps_any_in(place);
        if goes_whole || undos.iter().any(ends_here) {
            return recorded.cloned();
        }
        let (recorded, live) = (
            recorded.unwrap_or(&Value::Null),
            live.unwrap_or(&Value::Null),
        );
        let is_list = [recorded, live]
            .iter()
            .any(|value| matches!(value, Value::List(_)));
        Some(if is_list {
            self.list(place, recorded.items_at(&[]), live.items_at(&[]), undos)
        } else {
            self.map(place, recorded, live, undos)
        })
    }

    fn map(&self, place: &FieldPath, recorded: &Value, live: &Value, undos: &[Undo<'_>]) -> Value {
        let mut map = live.as_map().cloned().unwrap_or_default();
        let inside = |key: &str| place.join(FieldPath::of(&[key]).steps());
        for (key, undos) in grouped(undos, |undo| undo.path.steps().get(place.len())?.field()) {
            match self.value(&inside(key), recorded.get(key), live.get(key), &undos) {
                Some(value) => map.insert(key, value),
                None => drop(map.remove(key)),
            }
            let derived = DERIVED
                .iter()
                .filter(|(source, _)| *source == key && self.kind.is_built_in());
            for (_, neighbour) in derived {
                if recorded.get(neighbour).is_none() && !self.keeps_any_in(&inside(neighbour)) {
                    map.remove(neighbour);
                }
            }
        }
        Value::Map(map)
    }

    fn list(
        &self,
        place: &FieldPath,
        recorded: &[Value],
        live: &[Value],
        undos: &[Undo<'_>],
    ) -> Value {
        let by_item = grouped(undos, |undo| {
            item_at(undo.path, place.len()).map(|item| (item.after, item.before))
        });
        // Each live item, with its position in the record if it has one.
        let mut items: Vec<(Option<usize>, Option<Value>)> =
            live.iter().map(|item| (None, Some(item.clone()))).collect();
        for item in align::items(recorded, live, &self.keys(place, undos)) {
            if let Some(position) = item.after {
                items[position].0 = item.before;
            }
        }
        let mut missing = Vec::new();
        for ((after, before), undos) in by_item {
            let (old, new) = (
                before.and_then(|at| recorded.get(at)),
                after.and_then(|at| live.get(at)),
            );
            let restored = (
                before,
                self.value(&undos[0].path.prefix(place.len() + 1), old, new, &undos),
            );
            match after.and_then(|at| items.get_mut(at)) {
                Some(item) => *item = restored,
                None => missing.push(restored),
            }
        }
        if undos.iter().any(|undo| undo.path.len() == place.len()) {
            sort_recorded(&mut items);
        }
        for item in missing {
            let successor = items.iter().position(|(position, _)| *position > item.0);
            items.insert(successor.unwrap_or(items.len()), item);
        }
        Value::List(items.into_iter().filter_map(|(_, item)| item).collect())
    }

    /// The keys by which the check paired the items, as far as a path shows them.
    fn keys(&self, list: &FieldPath, undos: &[Undo<'_>]) -> Vec<KeyField> {
        let Some(item) = undos.iter().find_map(|undo| item_at(undo.path, list.len())) else {
            return lists::keys_of(self.kind, list);
        };
        let fields = item.key.iter().map(|part| KeyField {
            name: part.name.clone(),
            default: if part.is_default {
                part.text.clone()
            } else {
                "".into()
            },
        });
        fields.collect()
    }

    fn keeps_any_in(&self, place: &FieldPath) -> bool {
        self.kept.iter().any(|path| place.contains(path))
    }
}

/// The place around a difference whose parts make sense only together: a list without keys, or an
/// item such as a variable or a volume. A container's fields stand each for itself.
pub(crate) fn unit_of(path: &FieldPath) -> FieldPath {
    let list = path.up_to_item(|item| item.key.is_empty());
    let mut items = (0..path.len()).filter(|&depth| item_at(path, depth).is_some());
    let innermost = items.next_back().map(|depth| path.prefix(depth + 1));
    let is_container = |item: &FieldPath| {
        item.ends_with(&["containers", "[]"]) || item.ends_with(&["initContainers", "[]"])
    };
    let item = innermost.filter(|item| list.len() == path.len() && !is_container(item));
    item.unwrap_or(list)
}

fn item_at(path: &FieldPath, depth: usize) -> Option<&Item> {
    match path.steps().get(depth)? {
        Step::Item(item) => Some(item),
        Step::Field(_) => None,
    }
}

/// Tells apart even an added and a removed item that have one position.
fn key_of(path: &FieldPath) -> (String, Vec<Option<usize>>) {
    let positions = (0..path.len())
        .filter_map(|depth| item_at(path, depth))
        .map(|item| item.position_on(Side::After));
    (path.spell(str::to_owned), positions.collect())
}

fn grouped<'a, Key: Ord>(
    undos: &[Undo<'a>],
    key: impl Fn(Undo<'a>) -> Option<Key>,
) -> BTreeMap<Key, Vec<Undo<'a>>> {
    let mut groups: BTreeMap<Key, Vec<Undo<'a>>> = BTreeMap::new();
    for &undo in undos {
        if let Some(key) = key(undo) {
            groups.entry(key).or_default().push(undo);
        }
    }
    groups
}

/// Puts the recorded items in their order, around the others.
fn sort_recorded(items: &mut [(Option<usize>, Option<Value>)]) {
    let mut sorted: Vec<_> = items
        .iter()
        .filter(|(position, _)| position.is_some())
        .cloned()
        .collect();
    sorted.sort_by_key(|(position, _)| *position);
    for (slot, item) in items
        .iter_mut()
        .filter(|(position, _)| position.is_some())
        .zip(sorted)
    {
        *slot = item;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::diff;
    use crate::testing::yaml;

    /// Undoes each difference but those whose path has the word `stays`, or `default` for one that
    /// the server filled in.
    fn restored(recorded: &str, live: &str) -> Value {
        let (kind, recorded, live) = (Kind::new("v1", "Pod"), yaml(recorded), yaml(live));
        let mut differences = diff(&recorded, &live, &|path| lists::keys_of(&kind, path));
        let has = |path: &FieldPath, word| path.spell(str::to_owned).contains(word);
        differences.retain(|found| !has(&found.path, "default"));
        let paths = Vec::from_iter(differences.iter().map(|found| found.path.clone()));
        let undos = differences
            .iter()
            .filter(|found| !has(&found.path, "stays"));
        let undos = Vec::from_iter(undos.map(|found| Undo {
            path: &found.path,
            is_reorder: found.is_reorder,
        }));
        Restorer::new(&kind, &paths, &undos).body(&recorded, &live, &undos)
    }

    #[test]
    fn an_added_map_goes_with_its_defaults_unless_something_in_it_stays() {
        assert_eq!(
            restored(
                "spec: {}",
                "spec: {probe: {port: 1, default: 2}, other: {mine: 1, stays: 2}}"
            ),
            yaml("spec: {other: {stays: 2}}")
        );
    }

    #[test]
    fn items_return_to_their_places_around_a_foreign_one() {
        assert_eq!(
            restored(
                "env: [{name: a}, {name: b, value: x}, {name: c}, {name: d}]",
                "env: [{name: stays}, {name: d}, {name: e}, {name: b, value: z}, {name: a}]"
            ),
            yaml("env: [{name: stays}, {name: a}, {name: b, value: x}, {name: c}, {name: d}]")
        );
    }

    #[test]
    fn a_derived_neighbour_goes_with_its_source() {
        assert_eq!(
            restored(
                "strategy: {type: Recreate}",
                "strategy: {type: RollingUpdate, rollingUpdate: {default: 1}}"
            ),
            yaml("strategy: {type: Recreate}")
        );
    }

    #[test]
    fn undoing_every_difference_between_two_lists_gives_the_first() {
        let mut random = fastrand::Rng::with_seed(16);
        for _ in 0..500 {
            let mut list = || {
                let items =
                    Vec::from_iter((0..random.usize(1..6)).map(|_| random.u8(..5).to_string()));
                format!("args: [{}]", items.join(", "))
            };
            let (recorded, live) = (list(), list());
            assert_eq!(restored(&recorded, &live), yaml(&recorded), "{live}");
        }
    }
}
