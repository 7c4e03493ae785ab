//! What a deploy sends for an object, which is not quite what the code says.

use super::Sifted;
use super::excuse::Excuse;
use crate::model::{Declared, Verdict, WriteStrategy};
use crate::sift::{Bodies, Judged, Pair};
use crate::value::{FieldPath, Side, Step, Value};

pub(super) fn with_marks(declared: &Declared, desired: &Value) -> Value {
    let mut sent = desired.clone();
    for mark in &declared.facts.marks {
        let path = FieldPath::of(&["metadata", mark.map, mark.key]);
        put(&mut sent, path.steps(), Some(&mark.value.as_str().into()));
    }
    sent
}

pub(super) fn over(
    pair: Pair<'_>,
    desired: &Value,
    strategy: WriteStrategy,
    sifted: &Sifted<'_>,
) -> Value {
    let mut sent = with_marks(pair.declared, desired);
    // A body lacks the name and the last-applied annotation, so these maps are never sent empty.
    let is_annotated = matches!(strategy, WriteStrategy::ThreeWayFromLastApplied);
    let map = &["metadata", "annotations"][..=usize::from(is_annotated)];
    if sent.at(map).is_none_or(Value::is_blank) {
        let empty = Value::empty_map();
        put(&mut sent, FieldPath::of(map).steps(), Some(&empty));
    }

    let live = &pair.live.body;
    let bodies = Bodies {
        id: &pair.declared.id,
        recorded: desired,
        other: live,
    };
    let mut last_kept: Option<FieldPath> = None;
    // From the end, so that no removal moves an item that is still to come.
    for difference in bodies.differences(pair.evidence).iter().rev() {
        let path = &difference.path;
        if last_kept.as_ref().is_some_and(|kept| kept.contains(path)) {
            continue;
        }
        if pair.deployer.leaves_alone(pair, path) {
            let mut places = (1..=path.len()).map(|length| path.prefix(length));
            last_kept = places.find(|place| pair.deployer.leaves_alone(pair, place));
            if let Some(place) = &last_kept {
                put(&mut sent, place.steps(), place.follow(live, Side::After));
            }
        } else if let (Some(Value::Sealed), Some(held)) = (difference.before, difference.after) {
            unseal(&mut sent, path, held, sifted);
        }
    }
    sent
}

/// A sealed value that the code does not change is the live one, but for where that has drifted.
fn unseal(sent: &mut Value, path: &FieldPath, held: &Value, sifted: &Sifted<'_>) {
    let may_change_it = |change: &Judged<'_>| {
        let changed = &change.difference.path;
        change.judgement.verdict() != Verdict::Spurious
            && !changed.is_empty()
            && path.overlaps(changed)
    };
    if sifted.changes.iter().any(may_change_it) {
        return;
    }
    put(sent, path.steps(), Some(held));
    let inside = sifted.drift.iter().rev();
    for drift in inside.filter(|drift| path.contains(&drift.difference.path)) {
        if matches!(Excuse::of(drift), Excuse::None | Excuse::WrittenOnce) {
            let declared = drift.difference.before.map(|_| &Value::Sealed);
            put(sent, drift.difference.path.steps(), declared);
        }
    }
}

/// Sets or removes a place, unless it lies inside a sealed or unknown value.
fn put(target: &mut Value, steps: &[Step], value: Option<&Value>) {
    let Some((step, rest)) = steps.split_first() else {
        *target = value.cloned().unwrap_or_default();
        return;
    };
    let is_removal = rest.is_empty() && value.is_none();
    if *target == Value::Null && value.is_some() {
        *target = match step {
            Step::Field(_) => Value::empty_map(),
            Step::Item(_) => Value::List(Vec::new()),
        };
    }
    match (step, target) {
        (Step::Field(name), Value::Map(fields)) if is_removal => drop(fields.remove(name)),
        (Step::Field(name), Value::Map(fields)) if value.or(fields.get(name)).is_some() => {
            put(fields.entry(name), rest, value);
        }
        (Step::Item(item), Value::List(items)) => {
            let position = item.position_in(items, Side::Before);
            match position.filter(|&at| at < items.len()) {
                Some(at) if is_removal => drop(items.remove(at)),
                Some(at) => put(&mut items[at], rest, value),
                None => items.extend(value.filter(|_| rest.is_empty()).cloned()),
            }
        }
        _ => {}
    }
}
