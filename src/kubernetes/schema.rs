//! A kind's schema, from its CustomResourceDefinition or the server's OpenAPI document.

use std::sync::Arc;

use super::Kind;
use crate::value::{FieldPath, KeyField, Side, Step, Value};

pub(crate) struct Schema {
    root: Value,
    /// The OpenAPI document that `$ref`s point into.
    document: Arc<Value>,
    is_built_in: bool,
}

impl Schema {
    pub(crate) fn from_definition(definition: &Value, kind: &Kind) -> Option<Self> {
        let versions = definition.items_at(&["spec", "versions"]);
        let version = versions
            .iter()
            .find(|version| version.str_at(&["name"]) == Some(kind.version()))?;
        let root = version.at(&["schema", "openAPIV3Schema"])?.clone();
        Some(Self {
            root,
            document: Arc::default(),
            is_built_in: false,
        })
    }

    pub(crate) fn from_openapi(document: Arc<Value>, kind: &Kind) -> Option<Self> {
        let describes_kind = |schema: &&Value| {
            schema
                .items_at(&["x-kubernetes-group-version-kind"])
                .iter()
                .any(|named| {
                    named.str_at(&["kind"]) == Some(&kind.name)
                        && named.str_at(&["version"]) == Some(kind.version())
                        && named.str_at(&["group"]).unwrap_or_default() == kind.group()
                })
        };
        let schemas = document.entries_at(&["components", "schemas"]);
        let root = schemas
            .map(|(_, schema)| schema)
            .find(describes_kind)?
            .clone();
        Some(Self {
            root,
            document,
            is_built_in: kind.is_built_in(),
        })
    }

    /// Of one built-in type in a document.
    pub(super) fn of_type(document: Arc<Value>, root: Value) -> Self {
        Self {
            root,
            document,
            is_built_in: true,
        }
    }

    pub(super) fn root(&self) -> &Value {
        &self.root
    }

    pub(super) fn is_built_in(&self) -> bool {
        self.is_built_in
    }

    /// Whether the server validates by it. An aggregated API's refers to Go types, and only
    /// describes them.
    pub(super) fn is_of_definition(&self) -> bool {
        let mut fields = self.root.entries_at(&["properties"]);
        !self.is_built_in
            && fields.all(|(name, node)| name == "metadata" || Self::type_name(node).is_none())
    }

    /// The type that a node refers to.
    pub(super) fn type_name(node: &Value) -> Option<&str> {
        let reference = node.items_at(&["allOf"]).first().unwrap_or(node);
        reference.str_at(&["$ref"])?.rsplit('/').next()
    }

    pub(super) fn resolve<'a>(&'a self, node: &'a Value) -> &'a Value {
        Self::type_name(node)
            .and_then(|name| self.document.at(&["components", "schemas", name]))
            .unwrap_or(node)
    }

    fn child<'a>(&'a self, node: &'a Value, step: &Step) -> Option<&'a Value> {
        let node = self.resolve(node);
        match step {
            Step::Field(name) => node
                .at(&["properties", name])
                .or_else(|| node.get("additionalProperties")),
            Step::Item(_) => node.get("items"),
        }
    }

    /// The schema of each place along a path, from the root down to where the schema ends.
    fn along<'a>(&'a self, path: &FieldPath) -> Vec<&'a Value> {
        let mut nodes = vec![&self.root];
        for step in path.steps() {
            match nodes.last().and_then(|node| self.child(node, step)) {
                Some(node) => nodes.push(node),
                None => break,
            }
        }
        nodes
    }

    pub(super) fn at(&self, path: &FieldPath) -> Option<&Value> {
        self.along(path).get(path.len()).copied()
    }

    /// Whether the server discards the field, because the schema has no place for it.
    pub(crate) fn prunes(&self, path: &FieldPath) -> bool {
        let nodes = self.along(path);
        let (Some(last), Some(Step::Field(_))) = (nodes.last(), path.steps().get(nodes.len() - 1))
        else {
            return false;
        };
        let last = self.resolve(last);
        if self.is_built_in {
            return last.get("properties").is_some();
        }
        // A custom resource's metadata is kept whatever its schema says.
        let keeps = |node: &Value| {
            node.is_true_at(&["x-kubernetes-preserve-unknown-fields"])
                || node.is_true_at(&["x-kubernetes-embedded-resource"])
        };
        let in_metadata =
            path.steps()
                .iter()
                .zip(&nodes)
                .enumerate()
                .any(|(depth, (step, parent))| {
                    step.field() == Some("metadata") && (depth == 0 || keeps(parent))
                });
        let in_kept_list = nodes
            .iter()
            .rev()
            .nth(1)
            .is_some_and(|list| list.get("items").is_some() && keeps(list));
        last.str_at(&["type"]) == Some("object") && !keeps(last) && !in_metadata && !in_kept_list
    }

    /// What the field gets if `declared` is sent: its own default, or its part of the default of a
    /// map or list around it that `declared` leaves out.
    pub(crate) fn default_at(&self, path: &FieldPath, declared: &Value) -> Option<Value> {
        self.along(path)
            .into_iter()
            .enumerate()
            .find_map(|(depth, node)| {
                let mut default = node.get("default")?.clone();
                let is_left_out = matches!(
                    path.prefix(depth).follow(declared, Side::Before),
                    None | Some(Value::Null)
                );
                fill_in(node, &mut default);
                let mut rest = path.steps()[depth..].iter();
                rest.try_fold(&default, |value, step| step.follow(value, Side::After))
                    .filter(|_| is_left_out)
                    .cloned()
            })
    }

    /// Gives a custom object its defaults, and takes out the nulls that the schema does not allow.
    pub(crate) fn fill_in(&self, body: &mut Value) {
        fill_in(&self.root, body);
    }

    pub(crate) fn is_atomic_map(&self, path: &FieldPath) -> bool {
        self.at(path)
            .is_some_and(|node| node.str_at(&["x-kubernetes-map-type"]) == Some("atomic"))
    }

    pub(crate) fn own_default(&self, path: &FieldPath) -> Option<Value> {
        self.at(path)?.get("default").cloned()
    }

    /// controller-gen gives a quantity this marker and a pattern, and a port or a share no pattern.
    pub(crate) fn is_quantity(&self, path: &FieldPath) -> bool {
        self.at(path).is_some_and(|node| {
            node.is_true_at(&["x-kubernetes-int-or-string"])
                && node
                    .str_at(&["pattern"])
                    .is_some_and(|pattern| pattern.contains("KMG"))
        })
    }

    pub(crate) fn is_free_map(&self, path: &FieldPath) -> bool {
        self.at(path)
            .is_some_and(|node| node.get("additionalProperties").is_some())
    }

    /// Whether the list is a map or a set, rather than a sequence.
    pub(crate) fn is_unordered(&self, list: &FieldPath) -> bool {
        matches!(
            self.at(list)
                .and_then(|node| node.str_at(&["x-kubernetes-list-type"])),
            Some("map" | "set")
        )
    }

    pub(crate) fn keys_of(&self, list: &FieldPath) -> Vec<KeyField> {
        let Some(node) = self.at(list) else {
            return Vec::new();
        };
        let names = node
            .items_at(&["x-kubernetes-list-map-keys"])
            .iter()
            .filter_map(Value::as_str);
        let default = |name: &str| {
            node.at(&["items", "properties", name, "default"])?
                .scalar_text()
        };
        names
            .map(|name| KeyField {
                name: name.into(),
                default: default(name).unwrap_or_default(),
            })
            .collect()
    }
}

/// A default is itself defaulted.
fn fill_in(node: &Value, value: &mut Value) {
    match (value, node.get("items")) {
        (Value::List(items), Some(schema)) => {
            for item in items {
                fill_in(schema, item);
            }
        }
        (Value::Map(fields), _) => {
            let schema_of = |name: &str| {
                let others = node.get("additionalProperties");
                (node.at(&["properties", name])).or(others.filter(|it| it.as_map().is_some()))
            };
            let is_dropped = |name: &str, field: &Value| {
                *field == Value::Null
                    && schema_of(name).is_some_and(|schema| !schema.is_true_at(&["nullable"]))
            };
            let all = std::mem::take(fields).into_iter();
            *fields = all.filter(|(name, it)| !is_dropped(name, it)).collect();
            for (name, schema) in node.entries_at(&["properties"]) {
                if let (None, Some(default)) = (fields.get(name), schema.get("default")) {
                    fields.insert(name, default.clone());
                }
            }
            for (name, field) in fields.iter_mut() {
                if let Some(schema) = schema_of(name) {
                    fill_in(schema, field);
                }
            }
        }
        _ => {}
    }
}
