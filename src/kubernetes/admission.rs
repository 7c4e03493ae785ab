//! Whether a webhook or a policy may act on an object. CEL conditions are taken to hold.

use super::{Kind, ObjectId, Selector};
use crate::value::Value;

pub(crate) const GROUP: &str = "admissionregistration.k8s.io";

/// An object on its way into the cluster.
pub(crate) struct Request<'a> {
    pub kind: &'a Kind,
    pub plural: &'a str,
    pub body: &'a Value,
    /// The body of its Namespace; none for other cluster-scoped objects.
    pub namespace: Option<&'a Value>,
}

/// What a webhook acts on, or a policy together with one of its bindings.
pub(crate) struct Scope {
    /// Each has rules and selectors, and all must match.
    parts: Vec<Value>,
}

impl Scope {
    pub(crate) fn webhooks(configuration: &Value) -> impl Iterator<Item = Self> {
        configuration
            .items_at(&["webhooks"])
            .iter()
            .map(|webhook| Self {
                parts: vec![webhook.clone()],
            })
    }

    pub(crate) fn policy(policy: &Value, binding: &Value) -> Self {
        let parts = [
            policy.at(&["spec", "matchConstraints"]),
            binding.at(&["spec", "matchResources"]),
        ];
        Self {
            parts: parts.into_iter().flatten().cloned().collect(),
        }
    }

    pub(crate) fn webhook_name(&self) -> Option<&str> {
        self.parts.first()?.str_at(&["name"])
    }

    /// `operation` is `CREATE` or `UPDATE`.
    pub(crate) fn matches(&self, request: &Request<'_>, operation: &str) -> bool {
        self.has_rule(|rule| rule_matches(rule, request, operation))
            && self.parts.iter().all(|part| {
                selects(part.get("objectSelector"), request.body)
                    && request
                        .namespace
                        .is_none_or(|namespace| selects(part.get("namespaceSelector"), namespace))
            })
    }

    /// Whether the rules that match do so for this very object, and none excludes it.
    pub(crate) fn includes(&self, id: &ObjectId, request: &Request<'_>, operation: &str) -> bool {
        let other_scope = if id.namespace.is_some() {
            "Cluster"
        } else {
            "Namespaced"
        };
        let is_for_it = |rule: &Value| {
            let names = rule.items_at(&["resourceNames"]);
            rule_matches(rule, request, operation)
                && rule.str_at(&["scope"]) != Some(other_scope)
                && (names.is_empty() || names.contains(&id.name.as_str().into()))
        };
        let mut exclusions = self
            .parts
            .iter()
            .flat_map(|it| it.items_at(&["excludeResourceRules"]));
        self.has_rule(is_for_it) && !exclusions.any(is_for_it)
    }

    /// Otherwise it sees the object in another version, if it sees it at all.
    pub(crate) fn names_version(&self, kind: &Kind, plural: &str) -> bool {
        self.has_rule(|rule| {
            lists(rule, "resources", plural) && lists(rule, "apiVersions", kind.version())
        })
    }

    fn has_rule(&self, test: impl Fn(&Value) -> bool) -> bool {
        self.parts.iter().enumerate().all(|(index, part)| {
            let rules = ["rules", "resourceRules"].iter();
            let mut rules = rules.flat_map(|list| part.items_at(&[list])).peekable();
            let is_binding_without_rules = index > 0 && rules.peek().is_none();
            is_binding_without_rules || rules.any(&test)
        })
    }
}

/// `pods/*` stands for a pod itself, as well as for its subresources.
fn lists(rule: &Value, field: &str, wanted: &str) -> bool {
    let mut held = rule.items_at(&[field]).iter().filter_map(Value::as_str);
    held.any(|held| [wanted, "*"].contains(&held.trim_end_matches("/*")))
}

fn rule_matches(rule: &Value, request: &Request<'_>, operation: &str) -> bool {
    lists(rule, "operations", operation)
        && lists(rule, "apiGroups", request.kind.group())
        && lists(rule, "resources", request.plural)
}

/// The server stores no selector that is not valid, and says so itself of one that it is sent.
pub(crate) fn selects(selector: Option<&Value>, object: &Value) -> bool {
    (selector.and_then(Selector::of)).is_none_or(|it| it.selects(object))
}
