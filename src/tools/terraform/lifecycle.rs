//! `lifecycle.ignore_changes`, which says that something else may set these attributes.
//!
//! <https://developer.hashicorp.com/terraform/language/meta-arguments/lifecycle#ignore_changes>

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::hcl::regex;
use super::instance::{Instance, ResourceType};
use super::values;
use crate::value::{FieldPath, Pattern, Side};

const SOURCES_OF_VALUES: [&str; 4] = ["values", "set", "set_list", "set_sensitive"];

/// The places in a release's inputs, or in an object, whose drift these entries allow.
pub(super) fn tolerated_drift(entries: &[String], instance: &Instance) -> Vec<Pattern> {
    let paths = paths(entries);
    let places = match instance.resource_type {
        ResourceType::Release => in_release(&paths, instance),
        // These take the kind's fields to translate.
        ResourceType::Typed(_) => Vec::new(),
        _ => paths.iter().filter_map(in_object).collect(),
    };
    places.iter().filter_map(pattern).collect()
}

pub(super) fn paths(entries: &[String]) -> Vec<FieldPath> {
    /// HCL takes `spec.0.replicas` for `spec[0].replicas`.
    static POSITION: LazyLock<Regex> = LazyLock::new(|| regex(r#""[^"]*"|\.(\d+)\b"#));
    let bracketed = |found: &Captures<'_>| match found.get(1) {
        Some(position) => format!("[{}]", position.as_str()),
        None => found[0].to_owned(),
    };
    let parse = |entry: &String| Pattern::parse_plain(&POSITION.replace_all(entry, bracketed));
    let patterns = entries.iter().filter_map(parse);
    patterns.filter_map(|it| it.to_path()).collect()
}

/// The object as a whole is no attribute: an apply brings back one that was deleted.
pub(super) fn pattern(place: &FieldPath) -> Option<Pattern> {
    if place.is_empty() {
        return Pattern::parse_plain("*");
    }
    Pattern::parse_plain(&place.spell(str::to_owned))
}

fn in_object(ignored: &FieldPath) -> Option<FieldPath> {
    let is_of_object = matches!(
        ignored.fields().next()?,
        "all" | "manifest" | "object" | "yaml_body" | "yaml_incluster"
    );
    is_of_object.then(|| FieldPath::default().join(&ignored.steps()[1..]))
}

fn in_release(ignored: &[FieldPath], instance: &Instance) -> Vec<FieldPath> {
    let ignores = |name: &str| {
        ignored
            .iter()
            .any(|path| path.is(&[name]) || path.is(&["all"]))
    };
    let names = ["chart", "version"]
        .into_iter()
        .filter(|name| ignores(name));
    let mut places = Vec::from_iter(names.map(|name| FieldPath::of(&[name])));

    let is_unused = |name: &str| instance.attributes.get(name).is_none_or(|it| it.is_blank());
    let mut sources = SOURCES_OF_VALUES.into_iter();
    if sources.clone().any(ignores) && sources.all(|name| ignores(name) || is_unused(name)) {
        places.push(FieldPath::of(&["values"]));
        return places;
    }
    // Another attribute still has a say, so only what the ignored ones alone set is free.
    let is_ignored = |item: &FieldPath| ignored.iter().any(|path| item.overlaps(path));
    let held = values::merge_some(instance, &SOURCES_OF_VALUES, |item| !is_ignored(item));
    let free = values::merge_some(instance, &SOURCES_OF_VALUES, is_ignored);
    let mut leaves = Vec::new();
    values::add_leaves(&free, &mut FieldPath::default(), &mut leaves);
    leaves.retain(|leaf| leaf.follow(&held, Side::Before).is_none());
    places.extend(
        leaves
            .iter()
            .map(|leaf| FieldPath::of(&["values"]).join(leaf.steps())),
    );
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_may_follow_a_dot() {
        let entries = [
            r#"spec.0.port.12.labels["v1.2"]"#,
            r#"spec[0].port[12].labels["v1.2"]"#,
        ];
        let [dotted, bracketed] = &paths(&entries.map(str::to_owned))[..] else {
            panic!("an entry is lost");
        };
        assert!(dotted.contains(bracketed) && bracketed.contains(dotted));
    }
}
