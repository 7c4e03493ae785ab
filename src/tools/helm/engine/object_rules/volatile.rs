//! Chart output that differs from one render to the next.
//!
//! A chart that calls `randAlphaNum` or `now` never renders as it was recorded, so every check
//! would find a change. We therefore render it again with another clock and revision. Whatever
//! differs between our own two renders is volatile, and the record only has to agree with the rest.
//!
//! Say that the record has `id=aaa port=1`, and our renders have `id=bbb port=1` and
//! `id=ccc port=1`. They share `id=… port=1`, which the record fits, so nothing changes. Had they
//! said `port=2`, the record would not fit, and the change would be real although the line is
//! random (`tests/cases/helm/change-inside-random-config.yaml`). This excuses changes only: a live
//! object must match its record, random or not.
//!
//! <https://helm.sh/docs/howto/charts_tips_and_tricks/#automatically-roll-deployments>

use std::collections::BTreeSet;

use super::Change;
use super::steady::was_steady;
use super::template::Template;
use crate::sift::{Answer, Rule, need};
use crate::value::{Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "volatile",
    "The chart renders this differently each time: it is random, or comes from the clock or the \
     revision.",
    applies,
);

pub(super) fn applies(change: &Change<'_>) -> Answer {
    need(
        is_volatile(change),
        "What varies between renders does not account for the difference.",
    )?;
    need(
        !was_steady(change),
        "The deployed chart renders this the same each time.",
    )
}

fn is_volatile(change: &Change<'_>) -> bool {
    let field = change.field;
    if field.is_unpaired_item() {
        return change
            .renders
            .again
            .iter()
            .flatten()
            .any(|body| is_volatile_item(change, body));
    }
    let in_rerenders = change
        .renders
        .again
        .iter()
        .map(|body| field.path.follow(body.as_ref()?, Side::After));
    let others: Vec<Option<&Value>> = in_rerenders.filter(|other| *other != field.after).collect();
    match (field.before, field.after) {
        // A field that every render has is really new, though its value be random.
        (None, _) => others.iter().any(Option::is_none),
        (_, None) => !others.is_empty() || had_a_volatile_name(change),
        _ if others.is_empty() => false,
        (Some(Value::String(recorded)), Some(Value::String(desired))) => {
            let texts: Option<Vec<&str>> = others
                .iter()
                .map(|other| other.and_then(Value::as_str))
                .collect();
            texts.is_none_or(|texts| Template::common_to(desired, &texts).fits(recorded))
        }
        (_, Some(list)) if field.is_reorder => others
            .iter()
            .flatten()
            .any(|other| is_shuffled(list, other)),
        _ => true,
    }
}

/// Whether an added or removed item comes and goes, or is one half of a random item's replacement.
fn is_volatile_item(change: &Change<'_>, rerender: &Value) -> bool {
    let field = change.field;
    let (desired, again) = (field.siblings_in(field.other), field.siblings_in(rerender));
    let recorded = field
        .path
        .ancestor(1)
        .follow(field.recorded, Side::Before)
        .map_or(0, |list| list.items_at(&[]).len());
    match field.after {
        Some(added) => {
            !again.contains(added) && (again.len() < desired.len() || desired.len() <= recorded)
        }
        None => {
            again.len() > desired.len()
                || desired.len() >= recorded && desired.iter().any(|item| !again.contains(item))
        }
    }
}

/// Whether a removed key or named item has a successor whose name differs between renders.
fn had_a_volatile_name(change: &Change<'_>) -> bool {
    let field = change.field;
    let name = field
        .path
        .last_field()
        .or_else(|| field.before?.str_at(&["name"]));
    let parent = field.path.ancestor(1);
    let desired = names_in(parent.follow(field.other, Side::After));
    change.renders.again.iter().flatten().any(|body| {
        let again = names_in(parent.follow(body, Side::After));
        let mut pairs = desired.difference(&again).zip(again.difference(&desired));
        name.is_some_and(|name| {
            pairs.any(|(one, other)| {
                one.len() == name.len() && Template::common_to(one, &[other]).fits(name)
            })
        })
    })
}

fn names_in(collection: Option<&Value>) -> BTreeSet<&str> {
    let collection = collection.unwrap_or(&Value::Null);
    let keys = collection.entries_at(&[]).map(|(key, _)| key.as_str());
    keys.chain(
        collection
            .items_at(&[])
            .iter()
            .filter_map(|item| item.str_at(&["name"])),
    )
    .collect()
}

/// Whether the items that two lists share are in another order.
fn is_shuffled(list: &Value, other: &Value) -> bool {
    let position = |item: &Value| other.items_at(&[]).iter().position(|held| held == item);
    !list.items_at(&[]).iter().filter_map(position).is_sorted()
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_the_random_part_of_a_text() {
        let scene = Scene::new("ConfigMap", "a: id=aaa port=1", "a: id=bbb port=1")
            .with_rerender("a: id=ccc port=1");
        assert_eq!(scene.change(), ["volatile"]);
    }

    #[test]
    fn a_random_item_may_move_and_a_removed_one_is_still_real() {
        let moved = Scene::new("Pod", "args: [x1, a, b]", "args: [a, b, x2]")
            .with_rerender("args: [a, b, x3]");
        assert_eq!(moved.change(), ["volatile"; 2]);
        let shortened =
            Scene::new("Pod", "args: [a, b, x1]", "args: [b, x2]").with_rerender("args: [b, x3]");
        assert_eq!(shortened.change(), ["real", "volatile"]);
    }

    #[test]
    fn an_edit_beside_it_and_a_new_random_field_are_real() {
        let scene = Scene::new("ConfigMap", "a: id=aaa port=1", "{a: id=bbb port=2, b: x}")
            .with_rerender("{a: id=ccc port=2, b: z}");
        assert_eq!(scene.change(), ["real"; 2]);
    }
}
