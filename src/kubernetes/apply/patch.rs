//! The patches that clients work out for themselves: strategic ones for built-in kinds, and JSON
//! merge patches, which send each list whole, for the rest.
//! <https://kubernetes.io/docs/tasks/manage-kubernetes-objects/declarative-config/#how-apply-calculates-differences-and-merges-changes>
//!
//! No patch is built here. Each part of it is applied to the target as soon as it is found.

use std::collections::{HashMap, HashSet};

use super::shape::{Keys, Shape};
use super::{Applied, Cause, Refusal};
use crate::value::{FieldPath, Map, Step, Text, Value};

/// What a patch is made from, at one place.
#[derive(Clone, Copy)]
struct Views<'a> {
    /// What this has and `sent` lacks is removed.
    record: Option<&'a Value>,
    sent: &'a Value,
    /// What `sent` has and this lacks is set.
    seen: Option<&'a Value>,
}

struct Patcher<'a> {
    shape: Shape<'a>,
    path: FieldPath,
    refusals: Vec<Refusal>,
}

pub(super) fn apply(
    shape: Shape<'_>,
    record: Option<&Value>,
    sent: &Value,
    seen: Option<&Value>,
) -> Applied {
    let mut patcher = Patcher {
        shape,
        path: FieldPath::default(),
        refusals: Vec::new(),
    };
    let mut body = shape.live.body.clone();
    patcher.value(Views { record, sent, seen }, &mut body);
    Applied {
        body,
        refusals: patcher.refusals,
    }
}

/// Each method returns whether the patch has anything for its place. A null target is absent.
impl Patcher<'_> {
    fn value(&mut self, views: Views<'_>, target: &mut Value) -> bool {
        let is_sent = match views.sent {
            Value::Map(_) if self.shape.is_patched_whole(&self.path) => true,
            Value::Map(sent) => return self.map(views, sent, target),
            Value::List(sent) => match self.shape.patch_keys(&self.path) {
                Some(keys) if !sent.iter().any(|item| keys.are_hidden_in(item)) => {
                    return self.list(views, &keys, target);
                }
                _ => views.seen != Some(views.sent),
            },
            // A strategic patch sends a null every time, and a JSON one only the first.
            Value::Null if !self.shape.kind().is_built_in() => views.record != Some(views.sent),
            _ => views.seen != Some(views.sent),
        };
        if is_sent {
            *target = views.sent.clone();
        }
        is_sent
    }

    fn map(&mut self, views: Views<'_>, sent: &Map, target: &mut Value) -> bool {
        let seen = views.seen.and_then(Value::as_map);
        let had_map = target.as_map().is_some();
        let mut fields = target.as_map_mut().map(std::mem::take).unwrap_or_default();
        let recorded = views.record.into_iter().flat_map(|it| it.entries_at(&[]));
        let dropped: HashSet<&str> = recorded
            .map(|(name, _)| name.as_str())
            .filter(|name| sent.get(name).is_none())
            .collect();
        fields.retain(|name| !dropped.contains(name));
        let mut is_sent = seen.is_none() || !dropped.is_empty();
        for (name, value) in sent.iter() {
            let inside = Views {
                record: views.record.and_then(|record| record.get(name)),
                sent: value,
                seen: seen.and_then(|seen| seen.get(name)),
            };
            self.path.push(Step::Field(name.clone()));
            let field = fields.entry(name);
            is_sent |= self.value(inside, field);
            if *field == Value::Null {
                fields.remove(name);
            }
            self.path.pop();
        }
        if let Some(seen) = seen.filter(|_| self.shape.retains_keys(&self.path)) {
            let is_set = |name: &str| sent.get(name).is_some_and(|value| *value != Value::Null);
            let has_more = seen.iter().any(|(name, _)| sent.get(name).is_none());
            if (is_sent || has_more) && sent.iter().any(|(name, _)| is_set(name)) {
                fields.retain(is_set);
                is_sent = true;
            }
        }
        if is_sent || had_map {
            *target = Value::Map(fields);
        }
        is_sent
    }

    fn list(&mut self, views: Views<'_>, keys: &Keys, target: &mut Value) -> bool {
        let [recorded, sent, seen] = [views.record, Some(views.sent), views.seen]
            .map(|list| list.map_or(&[][..], |list| list.items_at(&[])));
        let Value::List(items) = target else {
            let is_sent = views.seen != Some(views.sent);
            if is_sent {
                *target = views.sent.clone();
            }
            return is_sent;
        };
        let key_name = keys.0.first().map(|key| &key.name);
        // The server stores `name: ""` as no name, and every later patch of the list fails on it.
        let mut compared = [recorded, seen].into_iter().filter(|old| !old.is_empty());
        if let Some(name) = key_name
            && compared.any(|old| old.iter().chain(sent).any(|item| lacks(item, name)))
        {
            self.refuse(Cause::NoMergeKey(name.clone()));
        }

        // One copy fewer of a key is a deletion, and that takes every copy.
        let [mut recorded_by_key, mut sent_by_key, mut seen_by_key] =
            [recorded, sent, seen].map(|items| by_key(items, keys));
        let deleted: HashSet<Vec<Text>> = (recorded_by_key.iter())
            .filter(|(key, copies)| copies.len() > sent_by_key.get(*key).map_or(0, Vec::len))
            .map(|(key, _)| key.clone())
            .collect();
        let length = items.len();
        items.retain(|item| !deleted.contains(&keys.of(item)));

        // Copies are paired from the end, and whatever differs is merged into the first live one.
        let order = Vec::from_iter(sent.iter().map(|item| keys.of(item)));
        let mut positions = first_positions(items.iter().map(|item| keys.of(item)));
        let mut patched = Vec::new();
        for key in &order {
            let [old, new] = [&recorded_by_key, &sent_by_key]
                .map(|copies| copies.get(key).into_iter().flatten().rev());
            // What differs is lost with the deletion, unless it joins the removal of a field.
            if deleted.contains(key) && !old.zip(new).any(|(old, new)| drops_a_field(old, new)) {
                continue;
            }
            for copy in sent_by_key.remove(key).into_iter().flatten().rev() {
                let inside = Views {
                    record: recorded_by_key.get_mut(key).and_then(Vec::pop),
                    sent: copy,
                    seen: seen_by_key.get_mut(key).and_then(Vec::pop),
                };
                let position = positions.get(key).copied();
                let mut added = Value::Null;
                self.path.push(keys.step_to(copy, position));
                if self.value(inside, position.map_or(&mut added, |at| &mut items[at])) {
                    patched.push(key);
                }
                self.path.pop();
                if added != Value::Null {
                    if let Some((name, value)) = key_name.and_then(|it| Some((it, copy.get(it)?))) {
                        added.set_at(&[name], value.clone());
                    }
                    positions.insert(key.clone(), items.len());
                    items.push(added);
                }
            }
        }

        let mut rest = order.iter();
        if let Some(name) = key_name.filter(|_| !seen.is_empty())
            && !patched.iter().all(|key| rest.any(|next| next == *key))
        {
            self.refuse(Cause::RepeatedMergeKey(name.clone()));
        }
        let is_in_order = seen.iter().map(|it| keys.of(it)).eq(order.iter().cloned());
        let is_sent = !patched.is_empty() || !deleted.is_empty() || !is_in_order;
        if is_sent {
            *items = in_order(std::mem::take(items), length, &order, keys);
        }
        is_sent
    }

    fn refuse(&mut self, cause: Cause) {
        let path = self.path.clone();
        self.refusals.push(Refusal { path, cause });
    }
}

fn drops_a_field(record: &Value, sent: &Value) -> bool {
    let mut fields = record.entries_at(&[]);
    sent.as_map().is_some()
        && fields.any(|(name, old)| sent.get(name).is_none_or(|new| drops_a_field(old, new)))
}

fn lacks(item: &Value, name: &str) -> bool {
    item.as_map().is_some_and(|item| item.get(name).is_none())
}

fn by_key<'a>(items: &'a [Value], keys: &Keys) -> HashMap<Vec<Text>, Vec<&'a Value>> {
    let mut copies: HashMap<_, Vec<_>> = HashMap::new();
    for item in items {
        copies.entry(keys.of(item)).or_default().push(item);
    }
    copies
}

fn first_positions(keys: impl Iterator<Item = Vec<Text>>) -> HashMap<Vec<Text>, usize> {
    let mut positions = HashMap::new();
    for (position, key) in keys.enumerate() {
        positions.entry(key).or_insert(position);
    }
    positions
}

/// The declared items in their `order`, with each other one before the next declared item that it
/// preceded. A new item precedes the others, unless it fills the room that a deletion has left in
/// the list's old `length`.
fn in_order(items: Vec<Value>, length: usize, order: &[Vec<Text>], keys: &Keys) -> Vec<Value> {
    let declared_at = first_positions(order.iter().cloned());
    let held_at = first_positions(items.iter().take(length).map(|item| keys.of(item)));
    let (mut declared, mut others): (Vec<_>, Vec<_>) = (items.into_iter())
        .map(|item| (keys.of(&item), item))
        .partition(|(key, _)| declared_at.contains_key(key));
    declared.sort_by_key(|(key, _)| declared_at.get(key));
    others.sort_by_key(|(key, _)| held_at.get(key));
    let mut others = others.into_iter().peekable();
    let mut all = Vec::new();
    for (key, item) in declared {
        let preceded = |(other, _): &(Vec<Text>, Value)| held_at.get(other) < held_at.get(&key);
        all.extend(std::iter::from_fn(|| others.next_if(preceded)).map(|(_, other)| other));
        all.push(item);
    }
    all.extend(others.map(|(_, other)| other));
    all
}
