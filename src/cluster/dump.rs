//! `--live`: the output of `kubectl get` in place of a cluster.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Served, Visit};
use crate::input::{self, json, name_of};
use crate::kubernetes::{Kind, LiveObject, ObjectId, body};
use crate::model::Problem;
use crate::value::{Text, Value};

/// By namespace and then by name.
type Objects = HashMap<Option<Text>, HashMap<Text, Arc<LiveObject>>>;

/// Complete for the kinds and the namespaces that appear in it, and silent on all others.
#[derive(Default)]
pub(crate) struct Dump {
    /// By group and kind.
    kinds: HashMap<(Text, Text), Objects>,
    namespaces: HashSet<Text>,
    /// Why nothing says who wrote an object that has no managed fields, if the dump is to blame.
    pub lacks_managers: Option<Problem>,
    pub warnings: Vec<String>,
    /// Whether it is made of declarations, and so is complete for nothing.
    pub(super) is_stand_in: bool,
}

impl Dump {
    pub(crate) fn load(paths: &[PathBuf]) -> Result<Self> {
        let mut dump = Self::default();
        for path in paths {
            let objects = read(path)?;
            if !objects.is_empty() && objects.iter().all(|object| object.managers.is_empty()) {
                let problem = Problem::new(
                    format!(
                        "{} has no managed fields, so nothing says who wrote what",
                        name_of(path)
                    ),
                    "Dump it with kubectl's --show-managed-fields.",
                );
                dump.warnings.push(format!("{problem}. {}", problem.cure));
                dump.lacks_managers = Some(problem);
            }
            objects.into_iter().for_each(|object| dump.insert(object));
        }
        Ok(dump)
    }

    pub(crate) fn stand_in(objects: impl Iterator<Item = LiveObject>) -> Self {
        let mut dump = Self {
            is_stand_in: true,
            ..Self::default()
        };
        objects.for_each(|object| dump.insert(object));
        dump
    }

    fn insert(&mut self, object: LiveObject) {
        let ObjectId {
            kind,
            namespace,
            name,
        } = object.id.clone();
        self.namespaces.extend(namespace.clone());
        let of_kind = self.kinds.entry((kind.group().into(), kind.name));
        let in_namespace = of_kind.or_default().entry(namespace).or_default();
        in_namespace.insert(name, Arc::new(object));
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = &LiveObject> {
        self.kinds
            .values()
            .flat_map(HashMap::values)
            .flat_map(HashMap::values)
            .map(Arc::as_ref)
    }

    pub(super) fn namespaced_kinds(&self) -> Vec<Served> {
        let examples = self
            .kinds
            .values()
            .filter_map(|objects| objects.values().flat_map(HashMap::values).next());
        let served = examples.map(|example| self.resolve(&example.id.kind));
        served.filter(|served| served.is_namespaced).collect()
    }

    fn of_kind(&self, kind: &Kind) -> Option<&Objects> {
        self.kinds.get(&(kind.group().into(), kind.name.clone()))
    }

    pub(super) fn resolve(&self, kind: &Kind) -> Served {
        let example = self.of_kind(kind).and_then(|objects| objects.keys().next());
        let is_namespaced = example.map_or(kind.seems_namespaced(), Option::is_some);
        Served {
            kind: kind.clone(),
            plural: kind.guess_plural(),
            is_namespaced,
        }
    }

    /// Fails unless an object that the dump lacks can be called deleted.
    pub(crate) fn covers(&self, kind: &Kind, namespace: Option<&str>) -> Result<(), Problem> {
        let cure = "Add it to the `kubectl get` that makes the dump. If the cluster has none \
                    left, check the cluster itself.";
        if self.is_stand_in {
            let cause = format!("no cluster was asked for any {}", kind.name);
            return Err(Problem::new(cause, "Check it without --offline."));
        }
        if self.of_kind(kind).is_none() {
            return Err(Problem::new(format!("the dump has no {}", kind.name), cure));
        }
        match namespace.filter(|namespace| !self.namespaces.contains(*namespace)) {
            Some(namespace) => Err(Problem::new(
                format!("the dump has nothing in the namespace {namespace}"),
                "Add it to the dump, or name another with --namespace.",
            )),
            None => Ok(()),
        }
    }

    pub(super) fn read(&self, wanted: &[&ObjectId], visit: Visit<'_>) {
        wanted
            .par_iter()
            .enumerate()
            .for_each(|(index, id)| match self.find(id) {
                Ok(object) => visit(index, Ok(object)),
                Err(problem) => visit(index, Err(&problem)),
            });
    }

    /// None if the object can be called deleted.
    fn find(&self, id: &ObjectId) -> Result<Option<&LiveObject>, Problem> {
        if !self.is_stand_in {
            self.covers(&id.kind, id.namespace.as_deref())?;
        }
        Ok(self.get(id).map(Arc::as_ref))
    }

    pub(super) fn get(&self, id: &ObjectId) -> Option<&Arc<LiveObject>> {
        self.of_kind(&id.kind)?.get(&id.namespace)?.get(&id.name)
    }

    pub(super) fn list(&self, kind: &Kind, namespace: Option<&str>) -> Vec<Arc<LiveObject>> {
        let Some(objects) = self.of_kind(kind) else {
            return Vec::new();
        };
        let wanted = match namespace {
            Some(namespace) => Vec::from_iter(objects.get(&Some(namespace.into()))),
            None => objects.values().collect(),
        };
        wanted
            .into_iter()
            .flat_map(HashMap::values)
            .cloned()
            .collect()
    }
}

fn read(path: &Path) -> Result<Vec<LiveObject>> {
    let text = input::read_printed(path)?;
    let parse = || {
        let objects = match json_list(&text) {
            Some(objects) => objects,
            None => any_documents(&text)?,
        };
        ensure!(
            objects
                .iter()
                .all(|object| !object.id.kind.name.is_empty() && !object.id.name.is_empty()),
            "it holds something other than Kubernetes objects; make it with `kubectl get KINDS -o \
             yaml --show-managed-fields`"
        );
        Ok(objects)
    };
    parse().with_context(|| name_of(path))
}

/// The usual form of a large dump, read on all cores. Errors are left to the general reader.
fn json_list(text: &str) -> Option<Vec<LiveObject>> {
    #[derive(Deserialize)]
    struct List<'a> {
        kind: Text,
        #[serde(borrow)]
        items: Vec<&'a RawValue>,
    }
    let (list, _) = json::parse_first::<List<'_>>(text)
        .ok()
        .filter(|(list, rest)| list.kind == "List" && rest.trim().is_empty())?;
    list.items
        .par_iter()
        .map(|item| serde_json::from_str(item.get()).ok())
        .collect()
}

fn any_documents(text: &str) -> Result<Vec<LiveObject>> {
    let documents = input::documents(text)?;
    ensure!(
        !documents.is_empty(),
        "it is empty; check that the command that wrote it succeeded"
    );
    let mut objects = Vec::new();
    for input::Document { value, line, .. } in documents {
        // kubectl writes a List's kind after its items, so a dump that was cut off has none.
        let is_cut_off = value.get("items").is_some()
            && value
                .str_at(&["kind"])
                .is_none_or(|kind| "List".starts_with(kind) && kind != "List");
        ensure!(
            !is_cut_off,
            "line {line}: the list that starts here is truncated; dump it again"
        );
        let items = match body::unwrap_list(value) {
            Ok(items) | Err(Value::List(items)) => items,
            Err(object) => vec![object],
        };
        objects.par_extend(items.into_par_iter().map(LiveObject::from_value));
    }
    Ok(objects)
}
