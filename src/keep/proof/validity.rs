//! Whether the edited code can still be created from nothing. No I/O.
//!
//! The next deploy does not show that, since it is merged with a live object that has all that was
//! left out, such as the volume of a mount.

use std::collections::{BTreeMap, BTreeSet};

use crate::keep::view::Key;
use crate::keep::wish::Wish;
use crate::kubernetes::ObjectId;
use crate::kubernetes::validate::{Request, Violation};
use crate::model::Problem;
use crate::value::Value;

/// The proposals that make an object invalid. Each wish comes with the proposal that keeps it.
pub(super) fn spoilers<'a>(
    kept: impl Iterator<Item = (usize, &'a Wish<'a>)>,
) -> BTreeMap<usize, Problem> {
    let mut by_object: BTreeMap<&Key, Vec<(usize, &Wish<'_>)>> = BTreeMap::new();
    for (proposal, wish) in kept.filter(|(_, it)| !it.object.key.is_partial) {
        let of_object = by_object.entry(&wish.object.key).or_default();
        of_object.push((proposal, wish));
    }
    let mut spoilers = BTreeMap::new();
    for (key, wishes) in by_object {
        let object = &wishes[0].1.object;
        let known = complaints(&key.id, &object.with(std::iter::empty()));
        let new_without = |left_out: Option<usize>| {
            let rest = wishes.iter().filter(|(it, _)| Some(*it) != left_out);
            &complaints(&key.id, &object.with(rest.map(|(_, wish)| *wish))) - &known
        };
        let new = new_without(None);
        let Some(first) = new.first() else {
            continue;
        };
        let proposals = wishes.iter().map(|(proposal, _)| *proposal);
        let mut blamed = Vec::from_iter(proposals.clone().filter_map(|proposal| {
            let cured = &new - &new_without(Some(proposal));
            Some((proposal, refusal(cured.first()?)))
        }));
        if blamed.is_empty() {
            blamed.extend(proposals.map(|proposal| (proposal, refusal(first))));
        }
        spoilers.extend(blamed);
    }
    spoilers
}

fn refusal(complaint: &str) -> Problem {
    let cause =
        format!("another edit must go with it, or a fresh deploy would be refused ({complaint})");
    Problem::new(cause, "")
}

fn complaints(id: &ObjectId, body: &Value) -> BTreeSet<String> {
    // Unknown fields and wrong types fail the next deploy too, and here would hide all else.
    let creation = Request {
        id,
        sent: body,
        result: body,
        old: None,
        last_applied: None,
        is_server_side: false,
        keeps_copy: false,
        refuses_unknown_fields: false,
        fits_to_schema: true,
        schema: None,
        version: None,
    };
    let refusals = creation.validate().refusals;
    refusals.iter().map(Violation::complaint).collect()
}
