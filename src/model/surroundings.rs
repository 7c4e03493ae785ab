//! What the rest of an object says about a difference. A path such as `rules[15].expr` identifies
//! a place, but only the object can tell a reader which alert that is, and a report lacks the
//! object.

use crate::value::{FieldPath, Item, Side, Step, Text, Value};

/// The fields by which people refer to a list item, the most telling first.
pub(crate) const NAMING_FIELDS: &[&str] = &[
    "alert",
    "record",
    "name",
    "title",
    "job_name",
    "host",
    "path",
    "resources",
    "nonResourceURLs",
    "verbs",
];

#[derive(Default)]
pub(crate) struct Surroundings {
    /// A list with a name, or null, for each item that the path gives by position.
    pub item_names: Option<Value>,
    /// The outermost place that only one side has, if the difference is just a part of it.
    pub part_of: Option<FieldPath>,
    /// The name of the object whose place this new one takes.
    pub renamed_from: Option<Text>,
    /// Whether the deploy makes this change by deleting the object and creating it again.
    pub replaces: bool,
}

impl Surroundings {
    pub(crate) fn of(path: &FieldPath, before: Option<&Value>, after: Option<&Value>) -> Self {
        let old = trail(path, before, Side::Before);
        let new = trail(path, after, Side::After);
        let (longer, shorter) = if new.len() >= old.len() {
            (&new, &old)
        } else {
            (&old, &new)
        };
        let names: Vec<Value> = (path.steps().iter().enumerate())
            .filter_map(|(depth, step)| match step {
                Step::Item(item) if item.key.is_empty() => Some((depth, item)),
                _ => None,
            })
            .map(|(depth, item)| {
                let next_field = path.steps().get(depth + 1).and_then(Step::field);
                let by_field = || name_by_field(longer.get(depth + 1)?, next_field);
                let by_flag = || name_by_flag(new.get(depth)?, item);
                by_field()
                    .or_else(by_flag)
                    .map_or(Value::Null, Value::String)
            })
            .collect();
        let is_part = (1..path.len()).contains(&shorter.len());
        Self {
            item_names: (names.iter().any(|name| name.as_str().is_some()))
                .then_some(Value::List(names)),
            part_of: is_part.then(|| path.prefix(shorter.len())),
            ..Self::default()
        }
    }
}

/// The body and each value on the way along the path, for as far as that side has it. Items are
/// taken by position, since a search by key would cost the whole list for each difference.
fn trail<'a>(path: &FieldPath, body: Option<&'a Value>, side: Side) -> Vec<&'a Value> {
    let mut steps = path.steps().iter();
    std::iter::successors(body, |value| {
        let next = match steps.next()? {
            Step::Field(name) => value.get(name),
            Step::Item(item) => value.items_at(&[]).get(item.position_on(side)?),
        };
        next.filter(|value| !matches!(value, Value::Null))
    })
    .collect()
}

/// The field that differs cannot name its item: a rule whose verbs change goes by its resources,
/// and one whose resources change goes by its verbs.
fn name_by_field(item: &Value, differing_field: Option<&str>) -> Option<Text> {
    const MOST_WORDS: usize = 8;
    let mut fields = (NAMING_FIELDS.iter()).filter(|field| Some(**field) != differing_field);
    fields.find_map(|field| {
        let name = match item.get(field)? {
            Value::List(words) => {
                let first = words.iter().take(MOST_WORDS).map(Value::as_str);
                let mut named = first.collect::<Option<Vec<_>>>()?;
                named.extend((words.len() > MOST_WORDS).then_some("…"));
                named.join(", ").into()
            }
            name => Text::from(name.as_str()?),
        };
        Some(name).filter(|name| !name.is_empty())
    })
}

/// `--timeout`, for the changed `30s` of `[--timeout, 30s]`.
fn name_by_flag(list: &Value, item: &Item) -> Option<Text> {
    let position = item.before.and(item.after)?;
    let [flag, value] = list
        .items_at(&[])
        .get(position.checked_sub(1)?..=position)?
    else {
        return None;
    };
    let (flag, value) = (flag.as_str()?, value.as_str()?);
    // In `--key=x` and in `-psecret`, the flag has its value already.
    let is_bare =
        flag.starts_with("--") && !flag.contains('=') || flag.starts_with('-') && flag.len() == 2;
    (is_bare && !value.starts_with('-')).then(|| flag.into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::yaml;

    /// The item names and the whole of the first difference.
    fn surroundings(before: &str, after: &str) -> (serde_json::Value, Option<String>) {
        let (before, after) = (yaml(before), yaml(after));
        let path = &crate::diff::diff(&before, &after, &|_| Vec::new())[0].path;
        let found = Surroundings::of(path, Some(&before), Some(&after));
        let whole = found.part_of.map(|whole| whole.spell(str::to_owned));
        (found.item_names.unwrap_or_default().expose(), whole)
    }

    #[test]
    fn an_item_is_named_by_a_field_that_stays() {
        for (before, after, names) in [
            (
                "g: [{r: [{alert: Down, for: 1m}]}]",
                "g: [{r: [{alert: Down, for: 2m}]}]",
                json!([null, "Down"]),
            ),
            (
                "r: [{resources: [pods], verbs: [get, list]}]",
                "r: [{resources: [pods, secrets], verbs: [get, list]}]",
                json!(["get, list", null]),
            ),
            ("a: [--wait, 1s]", "a: [--wait, 2s]", json!(["--wait"])),
            ("a: [-phunter2, x]", "a: [-phunter2, z]", json!(null)),
        ] {
            assert_eq!(surroundings(before, after).0, names, "{before}");
        }
    }

    #[test]
    fn a_field_is_part_of_what_goes_with_it() {
        let probe = "c: {probe: {get: {path: /, port: 80}}}";
        assert_eq!(surroundings(probe, "c: {z: 1}").1.unwrap(), "c.probe");
        assert_eq!(surroundings(probe, "c: {probe: {get: {port: 80}}}").1, None);
    }
}
