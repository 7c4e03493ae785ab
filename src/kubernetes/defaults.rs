//! What the API server fills in for built-in kinds. Their OpenAPI schemas state almost none of it.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Kind, ObjectId, fields};
use crate::value::{FieldPath, Side, Value};

struct Constant {
    kinds: &'static str,
    path_end: Vec<&'static str>,
    value: Value,
}

impl Constant {
    fn is_at(&self, path: &FieldPath) -> bool {
        match &self.path_end[..] {
            ["", whole @ ..] => path.is(whole),
            end => path.ends_with(end),
        }
    }
}

/// By the last field name in their path.
static CONSTANTS: LazyLock<HashMap<&str, Vec<Constant>>> = LazyLock::new(|| {
    let mut constants: HashMap<_, Vec<_>> = HashMap::new();
    for constant in rows().filter_map(parse_row) {
        let name = constant
            .path_end
            .iter()
            .rfind(|name| **name != "[]")
            .copied();
        constants
            .entry(name.unwrap_or_default())
            .or_default()
            .push(constant);
    }
    constants
});

fn rows() -> impl Iterator<Item = &'static str> {
    include_str!("defaults.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn parse_row(row: &'static str) -> Option<Constant> {
    let mut columns = row.split_whitespace();
    Some(Constant {
        kinds: columns.next()?,
        path_end: columns.next()?.split('.').collect(),
        value: serde_json::from_str(columns.next()?).ok()?,
    })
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
    is_constant(id, path, value) || place.derived().is_some_and(|default| default == *value)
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
    let candidates = path
        .fields()
        .next_back()
        .and_then(|name| CONSTANTS.get(name));
    candidates.into_iter().flatten().any(|constant| {
        constant.value == *value
            && constant.is_at(path)
            && constant
                .kinds
                .split(',')
                .any(|kind| kind == "*" || kind == id.kind.name)
    })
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
    fn every_row_of_the_table_parses() {
        assert_eq!(rows().find(|row| parse_row(row).is_none()), None);
    }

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
