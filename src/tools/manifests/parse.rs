//! The Kubernetes objects in a text, whichever program wrote it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::not_objects::configures_another_tool;
use crate::input;
use crate::kubernetes::{Kind, ObjectId, Preconditions, body, string_data};
use crate::model::{Place, Route};
use crate::value::{FieldPath, Step, Text, Value};

/// An object in a text, and where it stands.
pub(crate) struct Manifest {
    pub id: ObjectId,
    pub body: Value,
    /// See `kubernetes::string_data`.
    pub plain_keys: Vec<Text>,
    pub preconditions: Option<Box<Preconditions>>,
    pub document_line: usize,
    /// The way to it through any Lists.
    pub start: FieldPath,
    /// A key that some map in its document has twice.
    pub repeated_key: Option<Text>,
}

impl Manifest {
    pub(crate) fn place_in(&self, file: &Arc<Path>) -> Place {
        Place {
            file: file.clone(),
            line: self.document_line,
            route: Some(Route {
                start: self.start.clone(),
                ..Route::default()
            }),
        }
    }
}

/// The objects of a text, and the lines of its documents that are none.
#[derive(Default)]
pub(crate) struct Parsed {
    pub manifests: Vec<Manifest>,
    pub other_lines: Vec<usize>,
    /// The documents with `kind` and `metadata` but no `apiVersion`, as some CI systems' files are.
    pub unversioned_lines: Vec<usize>,
    /// What to tell the user about the file.
    pub warning: Option<String>,
    /// How many objects have only a `generateName`.
    pub nameless: usize,
    /// How many documents are other tools' settings.
    pub foreign: usize,
}

pub(crate) fn parse(text: &str) -> Result<Parsed> {
    let parsed = parse_among_other_files(text)?;
    match parsed.unversioned_lines.first() {
        Some(line) => Err(incomplete(*line)),
        None => Ok(parsed),
    }
}

/// The same for a text that nobody has called a manifest, and that may be some other tool's.
pub(super) fn parse_among_other_files(text: &str) -> Result<Parsed> {
    let mut parsed = Parsed::default();
    for mut document in input::documents(text)? {
        // `helm template` prints these for a chart from a registry, outside any object of its own.
        if let Some(keys) = document.value.as_map_mut() {
            keys.retain(|key| !matches!(key, "Pulled" | "Digest"));
        }
        let first = parsed.manifests.len();
        parsed.add(document.value, document.line, FieldPath::default())?;
        if let Some(manifest) = parsed.manifests.get_mut(first) {
            manifest.repeated_key = document.repeated_key;
        }
    }
    Ok(parsed)
}

fn incomplete(line: usize) -> anyhow::Error {
    anyhow!("line {line}: an object needs apiVersion, kind and metadata.name, as text")
}

fn holds_objects(items: &[Value]) -> bool {
    items.iter().any(|item| ObjectId::of(item).is_some())
}

/// Whether it is surely meant for a cluster, even if it has no `apiVersion`.
fn has_everyday_kind(object: &Value) -> bool {
    const KINDS: [&str; 12] = [
        "ConfigMap",
        "CronJob",
        "DaemonSet",
        "Deployment",
        "Ingress",
        "Namespace",
        "PersistentVolumeClaim",
        "Pod",
        "Secret",
        "Service",
        "ServiceAccount",
        "StatefulSet",
    ];
    object
        .str_at(&["kind"])
        .is_some_and(|kind| KINDS.contains(&kind))
}

impl Parsed {
    fn add_all(&mut self, items: Vec<Value>, document_line: usize, list: &FieldPath) -> Result<()> {
        let mut items = items.into_iter().enumerate();
        items.try_for_each(|(index, item)| {
            self.add(item, document_line, list.join(&[Step::index(index)]))
        })
    }

    fn add(&mut self, document: Value, document_line: usize, start: FieldPath) -> Result<()> {
        let object = match body::unwrap_list(document) {
            Ok(items) => {
                return self.add_all(
                    items,
                    document_line,
                    &start.join(&[Step::Field("items".into())]),
                );
            }
            // This is what `jq .items` and Jsonnet print.
            Err(Value::List(items)) if holds_objects(&items) => {
                return self.add_all(items, document_line, &start);
            }
            Err(object) => object,
        };
        let kind = Kind::of(&object);
        let has = |keys: &[&str]| object.at(keys).is_some();
        match ObjectId::of(&object) {
            _ if kind.as_ref().is_some_and(configures_another_tool) => self.foreign += 1,
            Some(id) => self.manifests.push(Manifest {
                plain_keys: string_data::keys_of(&object),
                preconditions: Preconditions::of(&object),
                body: body::of(&id.kind, object),
                id,
                document_line,
                start,
                repeated_key: None,
            }),
            None if kind.is_some() && has(&["metadata", "generateName"]) => self.nameless += 1,
            // kubectl writes a List's kind after its items, so one that was cut off has none.
            None if holds_objects(object.items_at(&["items"])) => {
                bail!(
                    "line {document_line}: the list that starts here is truncated; write it \
                     again, whole"
                )
            }
            None if has(&["metadata"]) && (has(&["apiVersion"]) || has_everyday_kind(&object)) => {
                return Err(incomplete(document_line));
            }
            None if has(&["metadata"]) && has(&["kind"]) => {
                self.unversioned_lines.push(document_line)
            }
            None if object.is_blank() => {}
            None => self.other_lines.push(document_line),
        }
        Ok(())
    }
}
