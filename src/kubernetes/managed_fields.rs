//! Who owns which field: <https://kubernetes.io/docs/reference/using-api/server-side-apply/>.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::body::LAST_APPLIED;
use super::{LiveObject, lists};
use crate::value::{FieldPath, Item, KeyPart, Side, Step, Text, Value};

/// One entry of `managedFields`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Manager {
    #[serde(rename = "manager")]
    pub name: Text,
    pub operation: Text,
    pub subresource: Text,
    pub time: Option<Timestamp>,
    /// The version that it wrote in, by whose names it lists its fields.
    #[serde(rename = "apiVersion")]
    api_version: Text,
    #[serde(rename = "fieldsV1")]
    unparsed: Option<Box<RawValue>>,
    #[serde(skip)]
    fields: OnceLock<Value>,
    #[serde(skip)]
    metadata_fields: OnceLock<Value>,
}

#[derive(Clone, Copy)]
pub(crate) struct Owner<'a> {
    pub manager: &'a Manager,
    pub extent: Extent,
    /// How many steps of the path its entry spells out.
    depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// The field itself.
    Field,
    /// The item, list or map itself, and some of what is inside it.
    Container,
    /// Only some of what is inside it.
    Part,
    /// An atomic list or map that holds it. Whoever changes any part of one owns all of it.
    AtomicList,
    AtomicMap,
}

impl Extent {
    pub(crate) fn is_atomic(self) -> bool {
        matches!(self, Self::AtomicList | Self::AtomicMap)
    }
}

impl Manager {
    /// The author of something that has no `managedFields`, such as a Helm revision.
    pub(crate) fn named(name: &str, time: Option<Timestamp>) -> Self {
        Self {
            name: name.into(),
            time,
            ..Self::default()
        }
    }

    pub(crate) fn from_value(entry: &Value) -> Option<Self> {
        let text = |key: &str| Text::from(entry.str_at(&[key]).unwrap_or_default());
        Some(Self {
            name: text("manager"),
            operation: text("operation"),
            subresource: text("subresource"),
            time: text("time").parse().ok(),
            api_version: text("apiVersion"),
            // As text it takes a tenth of the memory.
            unparsed: serde_json::value::to_raw_value(&entry.get("fieldsV1")?.expose()).ok(),
            ..Self::default()
        })
    }

    /// Whether it writes the annotation in which client-side apply records what it sent.
    pub(crate) fn keeps_last_applied(&self) -> bool {
        // A server-side apply refreshes that annotation under one name only, and does not own it.
        self.applies_server_side() && self.name == "kubectl"
            || self
                .metadata_fields()
                .at(&["f:metadata", "f:annotations", &format!("f:{LAST_APPLIED}")])
                .is_some()
    }

    /// The name without the ending that a program has on Windows.
    pub(crate) fn program(&self) -> &str {
        self.name.trim_end_matches(".exe")
    }

    pub(crate) fn writes_status(&self) -> bool {
        self.subresource == "status" || self.fields().get("f:status").is_some()
    }

    fn holds_finalizer(&self) -> bool {
        self.metadata_fields()
            .entries_at(&["f:metadata", "f:finalizers"])
            .any(|(key, _)| key.starts_with("v:"))
    }

    /// Whether it owns anything but metadata and status.
    pub(crate) fn writes_content(&self) -> bool {
        let mut parts = self.fields().entries_at(&[]);
        parts.any(|(key, _)| !matches!(key.as_str(), "f:metadata" | "f:status"))
    }

    pub(crate) fn applies_server_side(&self) -> bool {
        self.operation == "Apply"
    }

    /// Whether the server has folded the writes of several managers into this entry.
    pub(crate) fn is_merged_history(&self) -> bool {
        matches!(self.name.as_str(), "ancient-changes" | "before-first-apply")
    }

    /// Whether the other entry is this one, perhaps at another time.
    pub(crate) fn is_same_entry(&self, other: &Self) -> bool {
        (&self.name, &self.operation, &self.subresource)
            == (&other.name, &other.operation, &other.subresource)
    }

    fn fields(&self) -> &Value {
        let parse = || serde_json::from_str(self.unparsed.as_ref()?.get()).ok();
        self.fields.get_or_init(|| parse().unwrap_or_default())
    }

    /// The same with only the metadata, which is all that is asked about most objects.
    fn metadata_fields(&self) -> &Value {
        #[derive(Deserialize)]
        struct Fields {
            #[serde(rename = "f:metadata")]
            metadata: Value,
        }
        let parse = || {
            let Fields { metadata } = serde_json::from_str(self.unparsed.as_ref()?.get()).ok()?;
            Some(Value::Map(
                [("f:metadata".into(), metadata)].into_iter().collect(),
            ))
        };
        (self.metadata_fields).get_or_init(|| parse().unwrap_or_default())
    }

    /// How this entry owns the place at `path` in `body`, if at all.
    pub(crate) fn owner(&self, path: &FieldPath, body: &Value) -> Option<Owner<'_>> {
        let owner = |extent, depth| Owner {
            manager: self,
            extent,
            depth,
        };
        let mut node = if path.starts_with(&["metadata"]) {
            self.metadata_fields()
        } else {
            self.fields()
        };
        let (mut value, mut previous): (_, Option<&Step>) = (Some(body), None);
        for (depth, step) in path.steps().iter().enumerate() {
            if node.is_blank() {
                // A childless item is one of several with the same key, and proves nothing.
                return match (step, previous?.field()?) {
                    (Step::Item(item), _) => list_may_be_atomic(&path.prefix(depth), item)
                        .then(|| owner(Extent::AtomicList, depth)),
                    (Step::Field(_), map) => {
                        may_be_atomic(map).then(|| owner(Extent::AtomicMap, depth))
                    }
                };
            }
            value = value.and_then(|value| step.follow(value, Side::After));
            node = match step {
                Step::Field(name) => node.get(&(Text::from("f:") + name))?,
                Step::Item(item) => entry_of_item(node, item, value)?,
            };
            previous = Some(step);
        }
        let extent = match node.get(".") {
            _ if node.is_blank() => Extent::Field,
            Some(_) => Extent::Container,
            None => Extent::Part,
        };
        Some(owner(extent, path.len()))
    }

    /// Every place that this entry owns and that has nothing owned inside it.
    pub(crate) fn leaves(&self) -> Vec<FieldPath> {
        self.leaves_in(None, &Value::Null)
    }

    /// The same, as paths that know where their items are in two bodies, and so need no scan there.
    pub(crate) fn leaves_in(&self, before: Option<&Value>, after: &Value) -> Vec<FieldPath> {
        let mut leaves = Vec::new();
        collect_leaves(
            self.fields(),
            [before, Some(after)],
            &mut FieldPath::default(),
            &mut leaves,
        );
        leaves
    }
}

/// An atomic map and an owned map that was empty are written alike. These are never atomic.
fn may_be_atomic(map: &str) -> bool {
    !matches!(
        map,
        "affinity"
            | "annotations"
            | "capabilities"
            | "data"
            | "emptyDir"
            | "labels"
            | "lifecycle"
            | "metadata"
            | "resources"
            | "securityContext"
            | "spec"
            | "strategy"
            | "updateStrategy"
    )
}

/// An entry keeps `f:list: {}` when it loses the last item of a keyed list, which looks just like
/// owning an atomic one. Few of the lists that we pair by key are atomic to the server.
fn list_may_be_atomic(list: &FieldPath, item: &Item) -> bool {
    let is_set = list.is(&["metadata", "finalizers"]);
    item.key.is_empty() && !is_set
        || list.is(&["imagePullSecrets"])
        || list.is(&["spec", "versions"])
        || list.is(&["spec", "variables"])
}

/// The part of a list's entry that is about one item.
fn entry_of_item<'a>(list: &'a Value, item: &Item, value: Option<&Value>) -> Option<&'a Value> {
    // The server writes each key as compact JSON, so an item's own is found without a scan.
    let example = list
        .entries_at(&[])
        .find_map(|(key, _)| Some((key, parse_key(key)?)));
    if let Some((written, fields)) =
        example.filter(|(written, fields)| spell_key(fields, fields).as_deref() == Some(written))
        && let Some(key) = value.and_then(|value| spell_key(&fields, value))
    {
        // Where a key has several fields, some items' keys may lack one.
        let is_only_spelling = !written.contains(',');
        match list.get(&key) {
            None if !is_only_spelling => {}
            entry => return entry,
        }
    }
    let mut entries = list.entries_at(&[]);
    Some(entries.find(|(key, _)| names_item(key, item, value))?.1)
}

fn parse_key(key: &str) -> Option<Value> {
    serde_json::from_str(key.strip_prefix("k:")?).ok()
}

/// The key of an item, with the fields that another key has. None if Go might escape it otherwise.
fn spell_key(other: &Value, item: &Value) -> Option<String> {
    let is_plain = |text: &str| {
        text.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_./:".contains(&byte))
    };
    let part = |(name, _): (&Text, _)| match item.get(name)? {
        Value::Int(number) => Some(format!(r#""{name}":{number}"#)),
        Value::String(text) if !text.is_empty() && is_plain(text) => {
            Some(format!(r#""{name}":"{text}""#))
        }
        _ => None,
    };
    let parts: Option<Vec<String>> = other.entries_at(&[]).map(part).collect();
    Some(format!("k:{{{}}}", parts?.join(",")))
}

fn names_item(key: &str, item: &Item, value: Option<&Value>) -> bool {
    let Some((marker, json)) = key.split_once(':') else {
        return false;
    };
    // A search for the key's text spares parsing the keys of all other items.
    let is_plain = |part: &&KeyPart| {
        !part.is_default
            && part
                .text
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    if item
        .key
        .iter()
        .filter(is_plain)
        .any(|part| !json.contains(part.text.as_str()))
    {
        return false;
    }
    let Ok(named) = serde_json::from_str::<Value>(json) else {
        return false;
    };
    match (marker, value) {
        ("v", Some(value)) => named == *value,
        ("k", Some(Value::Map(fields))) => named.entries_at(&[]).all(|(name, wanted)| {
            fields
                .get(name)
                .map_or(wanted.is_zero(), |held| held == wanted)
        }),
        ("k", _) => !item.key.is_empty() && item.has_key(|name| named.get(name)?.scalar_text()),
        _ => false,
    }
}

fn collect_leaves(
    node: &Value,
    bodies: [Option<&Value>; 2],
    path: &mut FieldPath,
    leaves: &mut Vec<FieldPath>,
) {
    let mut is_leaf = true;
    let mut positions = None;
    for (key, child) in node.entries_at(&[]) {
        let step = match (key.strip_prefix("f:"), parse_key(key)) {
            (Some(name), _) => Step::Field(name.into()),
            (_, Some(fields)) => {
                let positions = positions
                    .get_or_insert_with(|| bodies.map(|list| positions_by_key(list, &fields)));
                let [before, after] = positions
                    .each_ref()
                    .map(|by_key| by_key.get(key.as_str()).copied());
                Step::Item(Arc::new(Item {
                    before,
                    after,
                    key: key_parts(&fields),
                }))
            }
            _ => continue,
        };
        let inside = |at: usize, side| match &step {
            Step::Field(name) => bodies[at]?.get(name),
            Step::Item(item) => bodies[at]?.items_at(&[]).get(item.position_on(side)?),
        };
        let bodies = [inside(0, Side::Before), inside(1, Side::After)];
        is_leaf = false;
        path.push(step);
        collect_leaves(child, bodies, path, leaves);
        path.pop();
    }
    if is_leaf && !path.is_empty() {
        leaves.push(path.clone());
    }
}

/// By each item's key, spelled with the fields that `example` has.
fn positions_by_key(list: Option<&Value>, example: &Value) -> HashMap<String, usize> {
    let items = list
        .into_iter()
        .flat_map(|list| list.items_at(&[]))
        .enumerate();
    items
        .filter_map(|(at, item)| Some((spell_key(example, item)?, at)))
        .collect()
}

fn key_parts(key: &Value) -> Vec<KeyPart> {
    let parts = key.entries_at(&[]).map(|(name, value)| {
        let text = value.scalar_text().unwrap_or_default();
        KeyPart {
            is_default: lists::default_of_key(name) == text,
            name: name.clone(),
            text,
        }
    });
    parts.collect()
}

impl LiveObject {
    pub(crate) fn owners(&self, path: &FieldPath) -> Vec<Owner<'_>> {
        let mut owners = self.owners_as_spelled(path);
        // Nothing inside an atomic value has an owner of its own. So where one entry reaches
        // further than another, the other's `f:parent: {}` is what is left of a map that it lost.
        let deepest = owners.iter().map(|owner| owner.depth).max();
        owners.retain(|owner| Some(owner.depth) == deepest);
        // Server-side apply records `stringData` as it was sent, and nobody for `data`.
        let is_secret_key = self.id.kind.is("Secret") && path.is(&["data", "*"]);
        if owners.is_empty() && is_secret_key && path.follow(&self.body, Side::After).is_some() {
            return self
                .owners_as_spelled(&FieldPath::of(&["stringData"]).join(&path.steps()[1..]));
        }
        owners
    }

    /// Whether this name, which may be from another object, writes this one's status.
    pub(crate) fn is_run_by(&self, manager: &Manager) -> bool {
        self.namesakes(manager).any(Manager::writes_status)
    }

    /// Whether this name reconciles the object: it writes the status, or holds a finalizer.
    pub(crate) fn is_reconciled_by(&self, manager: &Manager) -> bool {
        self.is_run_by(manager) || self.namesakes(manager).any(Manager::holds_finalizer)
    }

    fn namesakes(&self, manager: &Manager) -> impl Iterator<Item = &Manager> {
        self.managers.iter().filter(|own| own.name == manager.name)
    }

    /// The entries that were written in another API version than the object was read in.
    pub(crate) fn managers_in_other_versions(&self) -> impl Iterator<Item = &Manager> {
        self.managers.iter().filter(|manager| {
            !manager.api_version.is_empty() && manager.api_version != self.id.kind.api_version
        })
    }

    /// Such an entry may own a field that has another name in this version. It may then be the
    /// owner of any field that seems to have none.
    pub(crate) fn owner_by_another_name<'a>(&self, manager: &'a Manager) -> Option<Owner<'a>> {
        let is_renamed = |leaf: &FieldPath| {
            !leaf.starts_with(&["metadata"])
                && !leaf.starts_with(&["status"])
                && leaf.follow(&self.body, Side::After).is_none()
        };
        let owns_one = manager.leaves_in(None, &self.body).iter().any(is_renamed);
        owns_one.then_some(Owner {
            manager,
            extent: Extent::Field,
            depth: 0,
        })
    }

    fn owners_as_spelled(&self, path: &FieldPath) -> Vec<Owner<'_>> {
        self.managers
            .iter()
            .filter_map(|manager| manager.owner(path, &self.body))
            .collect()
    }
}
