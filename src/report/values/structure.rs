//! Compares documents, such as a dashboard that a ConfigMap holds as one line of JSON.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value as Json;
use serde_saphyr::DuplicateKeyPolicy;
use similar::{Algorithm, capture_diff_slices};

use crate::model::NAMING_FIELDS;

/// The same edit has to be made in this many places before it is told once.
const FEWEST_REPEATS: usize = 3;

/// One place in which two documents differ.
pub(super) struct Leaf<'a> {
    /// Such as `panels[Errors].query`.
    pub place: String,
    pub before: Option<&'a Json>,
    pub after: Option<&'a Json>,
    /// In how many more places the same field is edited in the same way.
    pub repeats: usize,
}

pub(super) fn as_json(text: &str) -> Option<Json> {
    serde_json::from_str(text).ok().filter(is_document)
}

/// Almost any line is YAML of some kind, so only a text of several lines counts.
pub(super) fn as_yaml(text: &str) -> Option<Json> {
    let text = Some(text).filter(|text| text.trim_end().contains('\n'))?;
    // Values that a template has put together often state a key twice.
    let options = serde_saphyr::options! { duplicate_keys: DuplicateKeyPolicy::LastWins };
    serde_saphyr::from_str_with_options(text, options)
        .ok()
        .filter(is_document)
}

fn is_document(value: &Json) -> bool {
    value.is_object() || value.is_array()
}

pub(super) fn leaves<'a>(before: &'a Json, after: &'a Json) -> Vec<Leaf<'a>> {
    let mut found = Vec::new();
    walk(String::new(), Some(before), Some(after), &mut found);
    without_repeats(found)
}

fn walk<'a>(
    place: String,
    before: Option<&'a Json>,
    after: Option<&'a Json>,
    found: &mut Vec<Leaf<'a>>,
) {
    match (before, after) {
        _ if before == after => {}
        (Some(Json::Object(old)), Some(Json::Object(new))) => {
            let dot = if place.is_empty() { "" } else { "." };
            for key in BTreeSet::from_iter(old.keys().chain(new.keys())) {
                walk(
                    format!("{place}{dot}{key}"),
                    old.get(key),
                    new.get(key),
                    found,
                );
            }
        }
        (Some(Json::Array(old)), Some(Json::Array(new))) => {
            for (from, to) in aligned(old, new) {
                let (before, after) = (from.map(|at| &old[at]), to.map(|at| &new[at]));
                let name = after.or(before).and_then(name_of);
                let name = name.unwrap_or_else(|| to.or(from).unwrap_or_default().to_string());
                walk(format!("{place}[{name}]"), before, after, found);
            }
        }
        _ => found.push(Leaf {
            place,
            before,
            after,
            repeats: 0,
        }),
    }
}

/// The positions of each item in the two lists, so that an inserted item shifts nothing.
fn aligned(old: &[Json], new: &[Json]) -> Vec<(Option<usize>, Option<usize>)> {
    let identities = |items: &[Json]| {
        let identity = |item: &Json| {
            name_of(item).unwrap_or_else(|| item.get("id").unwrap_or(item).to_string())
        };
        Vec::from_iter(items.iter().map(identity))
    };
    let mut pairs = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &identities(old), &identities(new)) {
        let (_, mut from, mut to) = operation.as_tag_tuple();
        // Items without names, or as many new ones as old ones, are most likely the same, edited.
        if from.len() == to.len() || old[from.clone()].iter().all(|it| name_of(it).is_none()) {
            let next = || Some((from.next(), to.next())).filter(|pair| *pair != (None, None));
            pairs.extend(std::iter::from_fn(next));
        } else {
            pairs.extend(from.map(|at| (Some(at), None)));
            pairs.extend(to.map(|at| (None, Some(at))));
        }
    }
    pairs
}

fn name_of(item: &Json) -> Option<String> {
    let mut names = NAMING_FIELDS
        .iter()
        .filter_map(|field| item.get(field)?.as_str());
    names.find(|name| !name.is_empty()).map(str::to_owned)
}

/// A generated document has the same edit in many places, which would bury the one that differs.
fn without_repeats(leaves: Vec<Leaf<'_>>) -> Vec<Leaf<'_>> {
    let mut alike: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, leaf) in leaves.iter().enumerate() {
        let field = leaf.place.rsplit('.').next();
        let edit = (field, leaf.before, leaf.after);
        alike.entry(edit).or_default().push(index);
    }
    let mut repeats = vec![Some(0); leaves.len()];
    for places in alike.into_values().filter(|it| it.len() >= FEWEST_REPEATS) {
        places.iter().for_each(|&index| repeats[index] = None);
        repeats[places[0]] = Some(places.len() - 1);
    }
    let mut kept: Vec<Leaf> = (leaves.into_iter().zip(repeats))
        .filter_map(|(leaf, repeats)| repeats.map(|repeats| Leaf { repeats, ..leaf }))
        .collect();
    kept.sort_by_key(|leaf| leaf.repeats > 0);
    kept
}
