//! Writes the table of built-in types from the API server's OpenAPI documents.

use std::collections::BTreeMap;

use regex::Regex;
use serde_json::{Map, Value};

use crate::docs::assert_generated;
use crate::support::control_plane::ControlPlane;

const HEAD: &str = "\
# The fields of the built-in kinds in Kubernetes 1.34, for checks that have no cluster to ask.
# A test writes this file from an API server's OpenAPI documents. Each line is a type and its fields.
# `[T]` is a list, followed by its keys or by `set`, and `{T}` is a map. `T!` is there even if left out.
";

struct Table<'a> {
    schemas: &'a Map<String, Value>,
    lines: BTreeMap<String, String>,
}

#[test]
fn the_table_of_types_is_the_servers() {
    let plane = ControlPlane::shared();
    let is_stable = Regex::new(r"^(api|apis/([a-z]+|[a-z.]+\.k8s\.io))/v\d$").unwrap();
    let index = plane.get("/openapi/v3").json();
    let mut schemas = Map::new();
    for path in index["paths"]
        .as_object()
        .unwrap()
        .keys()
        .filter(|it| is_stable.is_match(it))
    {
        let mut document = plane.get(&format!("/openapi/v3/{path}")).json();
        schemas.append(document["components"]["schemas"].as_object_mut().unwrap());
    }
    let mut table = Table {
        schemas: &schemas,
        lines: BTreeMap::new(),
    };
    for (name, schema) in &schemas {
        let is_built_in = name.starts_with("io.k8s.api") || name.contains(".pkg.apis.");
        let metadata = reference(&schema["properties"]["metadata"]);
        let is_kind = schema.get("x-kubernetes-group-version-kind").is_some();
        if is_built_in && is_kind && metadata.is_some_and(|it| it.ends_with(".ObjectMeta")) {
            table.add(name);
        }
    }
    let lines = table
        .lines
        .iter()
        .map(|(name, fields)| format!("{name} {fields}\n"));
    assert_generated(
        "src/kubernetes/validate/types.txt",
        &(HEAD.to_owned() + &String::from_iter(lines)),
    );
}

fn reference(node: &Value) -> Option<&str> {
    let node = node.pointer("/allOf/0").unwrap_or(node);
    node["$ref"].as_str()?.rsplit('/').next()
}

impl Table<'_> {
    /// Returns the type's short name.
    fn add(&mut self, name: &str) -> String {
        let parts = Vec::from_iter(name.split('.'));
        let short = parts[parts.len() - 3..].join(".").replace(".v1.", ".");
        if !self.lines.contains_key(&short) {
            self.lines.insert(short.clone(), String::new());
            let fields = BTreeMap::from_iter(self.schemas[name]["properties"].as_object().unwrap());
            let is_object = fields.keys().any(|name| *name == "metadata");
            let fields = fields.iter().map(|(name, node)| {
                let is_always = reference(node).is_some() && node["default"].is_object();
                match name.as_str() {
                    "status" if is_object => "status:any".to_owned(),
                    _ => format!(
                        "{name}:{}{}",
                        self.shape(node),
                        if is_always { "!" } else { "" }
                    ),
                }
            });
            let line = Vec::from_iter(fields).join(" ");
            self.lines.insert(short.clone(), line);
        }
        short
    }

    fn shape(&mut self, node: &Value) -> String {
        let schemas = self.schemas;
        match (
            reference(node),
            node["format"].as_str(),
            node["type"].as_str(),
        ) {
            (Some(name), ..) if name.ends_with(".Quantity") => "quantity".into(),
            (Some(name), ..) if schemas[name].get("properties").is_some() => self.add(name),
            (Some(name), ..) => self.shape(&schemas[name]),
            (_, Some(format @ ("int32" | "byte" | "date-time" | "int-or-string")), _) => {
                format.into()
            }
            (.., Some("array")) => {
                let keys = node["x-kubernetes-list-map-keys"]
                    .as_array()
                    .into_iter()
                    .flatten();
                let keys = Vec::from_iter(keys.filter_map(Value::as_str)).join(",");
                let keys = if node["x-kubernetes-list-type"] == "set" {
                    "set"
                } else {
                    &keys
                };
                format!("[{}]{keys}", self.shape(&node["items"]))
            }
            (.., Some(name @ ("string" | "integer" | "number" | "boolean"))) => name.into(),
            _ => match node.get("additionalProperties") {
                Some(entry) => format!("{{{}}}", self.shape(entry)),
                None => "any".into(),
            },
        }
    }
}
