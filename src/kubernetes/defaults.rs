//! What the API server fills in for built-in kinds. Their OpenAPI schemas state almost none of it.

use super::{Kind, ObjectId, default_table, fields};
use crate::value::{FieldPath, Side, Step, Value};

/// Gives a body, which has no nulls and no zeros that the server drops, every default that it lacks.
pub(crate) fn fill_in(id: &ObjectId, body: &mut Value) {
    fill(id, &body.clone(), &mut FieldPath::default(), body);
    let is_open = |metadata: &Value| !metadata.get("labels").unwrap_or(metadata).is_opaque();
    if id.kind.is("Namespace") && body.get("metadata").is_some_and(is_open) {
        let label = ["metadata", "labels", "kubernetes.io/metadata.name"];
        body.set_at(&label, id.name.as_str().into());
    }
    let takes_labels = id.kind.is("Job") || id.kind.is("ReplicationController");
    if takes_labels
        && body.get("metadata").is_some_and(is_open)
        && body.at(&["metadata", "labels"]).is_none()
        && let Some(labels) = body.at(&["spec", "template", "metadata", "labels"])
    {
        body.set_at(&["metadata", "labels"], labels.clone());
    }
}

fn fill(id: &ObjectId, body: &Value, path: &mut FieldPath, value: &mut Value) {
    match value {
        _ if fields::is_free_form(path) => {}
        Value::Map(map) => {
            // The old name of the field only mirrors the new one.
            if path.ends_with(&["spec"]) && map.get("serviceAccountName").is_some() {
                map.remove("serviceAccount");
            }
            for row in default_table::inside(&id.kind, path) {
                if map.get(row.name()).is_some() || !row.is_due_in(map) {
                    continue;
                }
                let derived = || {
                    let path = &path.join(&[Step::Field(row.name().into())]);
                    let side = Side::After;
                    Place {
                        id,
                        path,
                        body,
                        side,
                    }
                    .derived()
                };
                if let Some(default) = row.value.clone().or_else(derived) {
                    map.insert(row.name(), default);
                }
            }
            for (name, field) in map.iter_mut() {
                path.push(Step::Field(name.clone()));
                fill(id, body, path, field);
                path.pop();
            }
        }
        Value::List(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                path.push(Step::index(index));
                fill(id, body, path, item);
                path.pop();
            }
        }
        _ => {}
    }
}

/// Whether the server would put `value` at `path` if `body` left that field out.
pub(crate) fn is_default(
    id: &ObjectId,
    path: &FieldPath,
    value: &Value,
    body: &Value,
    side: Side,
) -> bool {
    let place = Place {
        id,
        path,
        body,
        side,
    };
    if fields::in_text_map(&id.kind, path) {
        return place.label().is_some_and(|default| default == *value);
    }
    // An autoscaler's rules are filled in only where it has a `behavior` at all.
    if id.kind.is("HorizontalPodAutoscaler")
        && path.starts_with(&["spec", "behavior"])
        && body
            .at(&["spec", "behavior"])
            .is_none_or(|behavior| *behavior == Value::Null)
    {
        return false;
    }
    if path.last_field().is_none() {
        // A Pod's lists are appended to. Any other list gets its default items only if it has none.
        let takes_items = id.kind.name == "Pod" || place.ancestor(1).is_none_or(Value::is_blank);
        return takes_items && is_constant(id, path, value) || place.is_merged_label_key(value);
    }
    match place.derived() {
        // In a Job, what follows from another field takes the constant's place.
        Some(default) if id.kind.is("Job") => default == *value,
        derived => derived.as_ref() == Some(value) || is_constant(id, path, value),
    }
}

/// The field whose value decides whether the one at `path` gets a default at all.
pub(crate) fn switch_of(kind: &Kind, path: &FieldPath) -> Option<FieldPath> {
    const BY_TYPE: [&str; 4] = [
        "allocateLoadBalancerNodePorts",
        "externalTrafficPolicy",
        "internalTrafficPolicy",
        "ipFamilyPolicy",
    ];
    let follows_type = kind.is("Service") && BY_TYPE.iter().any(|name| path.is(&["spec", name]));
    follows_type.then(|| FieldPath::of(&["spec", "type"]))
}

fn is_constant(id: &ObjectId, path: &FieldPath, value: &Value) -> bool {
    default_table::at(&id.kind, path).any(|row| row.value.as_ref() == Some(value))
}

struct Place<'a> {
    id: &'a ObjectId,
    path: &'a FieldPath,
    body: &'a Value,
    side: Side,
}

impl Place<'_> {
    fn ancestor(&self, levels: usize) -> Option<&Value> {
        let steps = self
            .path
            .steps()
            .get(..self.path.len().checked_sub(levels)?)?;
        steps
            .iter()
            .try_fold(self.body, |value, step| step.follow(value, self.side))
    }

    fn sibling(&self, name: &str) -> Option<&Value> {
        self.ancestor(1)?
            .get(name)
            .filter(|value| !value.is_blank())
    }

    fn derived(&self) -> Option<Value> {
        let (path, name) = (self.path, self.path.last_field()?);
        match (self.id.kind.name.as_str(), name) {
            (_, "imagePullPolicy") => Some(pull_policy(
                self.sibling("image")
                    .and_then(Value::as_str)
                    .unwrap_or_default(),
            )),
            (_, "pullPolicy") => Some(pull_policy(self.sibling("reference")?.as_str()?)),
            (_, "serviceAccount") => self.sibling("serviceAccountName").cloned(),
            (_, "serviceAccountName") => self.sibling("serviceAccount").cloned(),
            (_, "hostPort") if self.ancestor(5)?.is_true_at(&["hostNetwork"]) => {
                self.sibling("containerPort").cloned()
            }
            (_, "emptyDir") => {
                let mut sources = self
                    .ancestor(1)?
                    .entries_at(&[])
                    .filter(|(_, value)| !matches!(value, Value::Null));
                sources
                    .all(|(key, _)| key == "name" || key == "emptyDir")
                    .then(Value::empty_map)
            }
            ("Service", "targetPort") => self.sibling("port").cloned(),
            ("Service", "ipFamilyPolicy") if self.sibling("selector").is_none() => {
                Some("RequireDualStack".into())
            }
            ("Job", "completions") => self.sibling("parallelism").map(|_| Value::Null),
            ("Job", "podReplacementPolicy") => {
                self.sibling("podFailurePolicy").map(|_| "Failed".into())
            }
            ("Job", "backoffLimit") => self
                .sibling("backoffLimitPerIndex")
                .map(|_| Value::Int(i32::MAX.into())),
            ("NetworkPolicy", "policyTypes") => {
                let egress = self.sibling("egress").map(|_| "Egress".into());
                Some(Value::List(
                    ["Ingress".into()].into_iter().chain(egress).collect(),
                ))
            }
            ("CustomResourceDefinition", "singular") => Some(
                self.sibling("kind")?
                    .as_str()?
                    .to_lowercase()
                    .as_str()
                    .into(),
            ),
            ("CustomResourceDefinition", "listKind") => Some(
                format!("{}List", self.sibling("kind")?.as_str()?)
                    .as_str()
                    .into(),
            ),
            ("Pod", _) if path.ends_with(&["requests", "*"]) => self.first_of(&["limits"], name),
            ("LimitRange", _) if path.ends_with(&["default", "*"]) => self.first_of(&["max"], name),
            ("LimitRange", _) if path.ends_with(&["defaultRequest", "*"]) => {
                self.first_of(&["default", "max", "min"], name)
            }
            _ => None,
        }
    }

    /// A Pod's `matchLabelKeys` are merged into the selector beside them.
    fn is_merged_label_key(&self, expression: &Value) -> bool {
        let is_listed = |list: &str| {
            self.ancestor(3)
                .zip(expression.get("key"))
                .is_some_and(|(term, key)| term.items_at(&[list]).contains(key))
        };
        self.id.kind.name == "Pod"
            && self
                .path
                .ends_with(&["labelSelector", "matchExpressions", "[]"])
            && (is_listed("matchLabelKeys") || is_listed("mismatchLabelKeys"))
    }

    /// The same resource in the first of these neighbouring lists that has it.
    fn first_of(&self, lists: &[&str], resource: &str) -> Option<Value> {
        lists
            .iter()
            .find_map(|list| self.ancestor(2)?.at(&[list, resource]))
            .cloned()
    }

    /// Of all the keys in maps of text, only a few labels have a default.
    fn label(&self) -> Option<Value> {
        let name = self.path.last_field()?;
        match (self.id.kind.name.as_str(), name) {
            ("ReplicationController", _) if self.path.is(&["spec", "selector", "*"]) => {
                self.template_label(name)
            }
            _ if !self.path.ends_with(&["labels", "*"]) => None,
            ("Namespace", "kubernetes.io/metadata.name")
            | ("Job", "job-name" | "batch.kubernetes.io/job-name") => {
                Some(self.id.name.as_str().into())
            }
            ("Job" | "ReplicationController", _) if self.path.starts_with(&["metadata"]) => {
                self.template_label(name)
            }
            _ => None,
        }
    }

    fn template_label(&self, name: &str) -> Option<Value> {
        self.body
            .at(&["spec", "template", "metadata", "labels", name])
            .cloned()
    }
}

fn pull_policy(image: &str) -> Value {
    let (name, has_digest) = image
        .split_once('@')
        .map_or((image, false), |(name, _)| (name, true));
    let tag = name
        .rsplit('/')
        .next()
        .and_then(|last| last.split_once(':'))
        .map(|(_, tag)| tag);
    match (tag, has_digest) {
        // The server finds no tag in a reference that it cannot parse, such as a placeholder.
        _ if !is_reference(name) => "IfNotPresent".into(),
        (Some("latest"), _) | (None, false) => "Always".into(),
        _ => "IfNotPresent".into(),
    }
}

/// Whether this is a repository with perhaps a registry and a tag. Only those two may have
/// capitals.
fn is_reference(name: &str) -> bool {
    let is_registry =
        |(host, _): &(&str, &str)| host.contains(['.', ':']) || host.contains(char::is_uppercase);
    let rest = name
        .split_once('/')
        .filter(is_registry)
        .map_or(name, |(_, rest)| rest);
    let repository = rest
        .split_once(':')
        .map_or(rest, |(repository, _)| repository);
    let is_part = |part: &str| {
        let is_edge = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        part.starts_with(is_edge) && part.ends_with(is_edge) && !part.contains(char::is_uppercase)
    };
    name.chars()
        .all(|c| c.is_ascii_alphanumeric() || "._-/:[]".contains(c))
        && repository.split('/').all(is_part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pull_policy_follows_the_tag() {
        for image in ["web", "web:latest", "registry:5000/web"] {
            assert_eq!(pull_policy(image), "Always".into(), "{image}");
        }
        for image in [
            "web:1",
            "IMAGE",
            "${image}",
            "",
            "web@sha256:00",
            "registry:5000/web:1",
        ] {
            assert_eq!(pull_policy(image), "IfNotPresent".into(), "{image}");
        }
    }
}
