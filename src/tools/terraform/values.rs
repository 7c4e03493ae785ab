//! Merges a `helm_release`'s values as the provider does: the `values` documents in order, then
//! `set`, `set_list` and `set_sensitive`.
//!
//! <https://registry.terraform.io/providers/hashicorp/helm/latest/docs/resources/release>

use anyhow::{Context, Result};

use super::instance::Instance;
use crate::input::yaml;
use crate::secrets::Secrets;
use crate::tools::helm::engine::{set, values};
use crate::value::{FieldPath, Side, Step, Value};

pub(super) struct Merged {
    pub values: Value,
    /// The places that `set` made integers.
    pub integers: Vec<FieldPath>,
    /// The places that something sensitive was written to.
    pub secret_paths: Vec<FieldPath>,
}

/// `recorded` stands in for a document that is not known until the apply.
pub(super) fn merge(
    instance: &Instance,
    recorded: Option<&Instance>,
    secrets: &Secrets,
) -> Result<Merged> {
    let mut merger = Merger {
        instance,
        secrets,
        values: Value::empty_map(),
        assigned: Vec::new(),
        secret_paths: Vec::new(),
        is_known: true,
    };
    merger.add_documents(recorded)?;
    for attribute in ["set", "set_list", "set_sensitive"] {
        merger
            .add_assignments(attribute)
            .with_context(|| format!("in `{attribute}`"))?;
    }
    let Merger {
        values,
        mut assigned,
        secret_paths,
        is_known,
        ..
    } = merger;
    assigned.retain(|path| matches!(path.follow(&values, Side::After), Some(Value::Int(_))));
    Ok(Merged {
        values: if is_known { values } else { Value::Unknown },
        integers: assigned,
        secret_paths,
    })
}

/// The values that some items of these attributes, such as `set[1]`, give by themselves.
pub(super) fn merge_some(
    instance: &Instance,
    attributes: &[&str],
    is_wanted: impl Fn(&FieldPath) -> bool,
) -> Value {
    let mut part = instance.clone();
    for attribute in attributes {
        let item = |position| FieldPath::of(&[attribute]).join(&[Step::index(position)]);
        let items = instance
            .attributes
            .items_at(&[attribute])
            .iter()
            .enumerate();
        let items = items.filter(|(position, _)| is_wanted(&item(*position)));
        let items = items.map(|(_, item)| item.clone()).collect();
        part.attributes.set_at(&[attribute], Value::List(items));
    }
    let merged = merge(&part, None, &Secrets::default());
    merged.map(|merged| merged.values).unwrap_or_default()
}

struct Merger<'a> {
    instance: &'a Instance,
    secrets: &'a Secrets,
    values: Value,
    assigned: Vec<FieldPath>,
    secret_paths: Vec<FieldPath>,
    /// False once something unknown could have been written to any place.
    is_known: bool,
}

impl<'a> Merger<'a> {
    /// The items of a list attribute, and whether each is sensitive.
    fn items(&mut self, attribute: &str) -> Vec<(&'a Value, bool)> {
        let instance = self.instance;
        self.is_known &= !matches!(instance.attributes.get(attribute), Some(Value::Unknown));
        let is_marked = |position| {
            instance.is_marked(&FieldPath::of(&[attribute]).join(&[Step::index(position)]))
        };
        let items = instance
            .attributes
            .items_at(&[attribute])
            .iter()
            .enumerate();
        items
            .map(|(position, item)| (item, is_marked(position)))
            .collect()
    }

    fn add_documents(&mut self, recorded: Option<&Instance>) -> Result<()> {
        let documents = self.items("values");
        let earlier = recorded.map_or(&[][..], |recorded| {
            recorded.attributes.items_at(&["values"])
        });
        for (position, &(text, is_marked)) in documents.iter().enumerate() {
            let parse = |text: &Value| {
                parse_document(text).with_context(|| format!("in `values[{position}]`"))
            };
            let mut document = parse(text)?;
            if matches!(text, Value::Unknown) {
                // Only what it set last time is unknown, so the other documents still compare.
                let last = earlier
                    .get(position)
                    .filter(|_| documents.len() > 1 && documents.len() == earlier.len());
                document = last.map_or(Ok(Value::Null), parse)?;
                self.is_known &= !document.is_blank();
                make_leaves_unknown(&mut document);
            }
            // Nothing says which part of a sensitive document made it so.
            if is_marked {
                self.secrets.add_confidential(&document);
                add_leaves(&document, &mut FieldPath::default(), &mut self.secret_paths);
            }
            if document.as_map().is_some() {
                values::merge(&mut self.values, &document);
            }
        }
        Ok(())
    }

    fn add_assignments(&mut self, attribute: &str) -> Result<()> {
        for (item, is_marked) in self.items(attribute) {
            let Some(name) = item.str_at(&["name"]) else {
                self.is_known &= !item.is_partly_opaque();
                continue;
            };
            let is_secret = is_marked || attribute == "set_sensitive";
            let value = item.get("value").unwrap_or(&Value::Null);
            if is_secret {
                self.secrets.add_confidential(value);
            }
            let value = &self.as_sent(value);
            let places = assign(&mut self.values, name, value, item.str_at(&["type"]))?;
            for place in places.iter().filter(|_| is_secret) {
                // Helm's escapes are gone from the value that lands.
                self.secrets
                    .add_confidential(place.follow(&self.values, Side::After).unwrap_or(value));
                self.secret_paths.push(place.clone());
            }
            self.assigned.extend(places);
        }
        Ok(())
    }

    /// Version 2 of the provider, whose blocks are lists, drops the empty texts of a `set_list`.
    fn as_sent(&self, value: &Value) -> Value {
        let mut value = value.clone();
        if let Value::List(items) = &mut value
            && let Some(Value::List(_)) = self.instance.attributes.get("postrender")
        {
            items.retain(|item| item.as_str() != Some(""));
        }
        value
    }
}

/// The provider reads only the first document of a text, and adds no newline to its end.
fn parse_document(text: &Value) -> Result<Value> {
    let documents = yaml::documents_ending_as_written(text.as_str().unwrap_or_default())?;
    let first = documents.into_iter().next().map(|document| document.value);
    Ok(values::as_helm_holds(first.unwrap_or_default()))
}

fn assign(
    values: &mut Value,
    name: &str,
    value: &Value,
    type_name: Option<&str>,
) -> Result<Vec<FieldPath>> {
    if value.is_partly_opaque() {
        return Ok(vec![set::assign_value(values, name, Value::Unknown)?]);
    }
    let text = match value {
        Value::List(items) => {
            let texts = items.iter().filter_map(Value::as_str);
            format!("{{{}}}", Vec::from_iter(texts).join(","))
        }
        scalar => scalar.scalar_text().unwrap_or_default().into(),
    };
    match type_name {
        // Unlike Helm's `--set-literal`, this is YAML, and its name is one key whatever it holds.
        Some("literal") => {
            let parsed = parse_document(&format!("value: {text}").as_str().into()).ok();
            let value = parsed.and_then(|parsed| parsed.get("value").cloned());
            if let Some(values) = values.as_map_mut() {
                values.insert(name, value.unwrap_or_else(|| text.as_str().into()));
            }
            Ok(vec![FieldPath::of(&[name])])
        }
        Some("string") => set::assign_texts(values, &format!("{name}={text}")),
        _ => set::assign(values, &format!("{name}={text}"), &|text| {
            Ok(text.to_owned())
        }),
    }
}

/// A list replaces another as a whole, so it is one leaf.
fn make_leaves_unknown(value: &mut Value) {
    match value {
        Value::Map(map) => map
            .iter_mut()
            .for_each(|(_, inner)| make_leaves_unknown(inner)),
        leaf => *leaf = Value::Unknown,
    }
}

pub(super) fn add_leaves(value: &Value, path: &mut FieldPath, leaves: &mut Vec<FieldPath>) {
    for (key, inner) in value.entries_at(&[]) {
        path.push(Step::Field(key.clone()));
        match inner {
            Value::Map(_) => add_leaves(inner, path, leaves),
            _ => leaves.push(path.clone()),
        }
        path.pop();
    }
}
