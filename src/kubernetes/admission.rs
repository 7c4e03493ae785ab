//! Whether a mutating webhook or policy may act on an object. CEL conditions are taken to hold.

use super::Kind;
use crate::value::Value;

/// An object on its way into the cluster.
pub(crate) struct Request<'a> {
    pub kind: &'a Kind,
    pub plural: &'a str,
    pub body: &'a Value,
    /// The body of its Namespace; none for other cluster-scoped objects.
    pub namespace: Option<&'a Value>,
}

/// A webhook, or a policy together with one of its bindings.
pub(crate) struct Mutator {
    /// Each has rules and selectors, and all must match.
    scopes: Vec<Value>,
}

impl Mutator {
    pub(crate) fn webhooks(configuration: &Value) -> impl Iterator<Item = Self> {
        configuration
            .items_at(&["webhooks"])
            .iter()
            .map(|webhook| Self {
                scopes: vec![webhook.clone()],
            })
    }

    pub(crate) fn policy(policy: &Value, binding: &Value) -> Self {
        let scopes = [
            policy.at(&["spec", "matchConstraints"]),
            binding.at(&["spec", "matchResources"]),
        ];
        Self {
            scopes: scopes.into_iter().flatten().cloned().collect(),
        }
    }

    /// `operation` is `CREATE` or `UPDATE`.
    pub(crate) fn matches(&self, request: &Request<'_>, operation: &str) -> bool {
        self.scopes.iter().enumerate().all(|(index, scope)| {
            let mut rules = ["rules", "resourceRules"]
                .iter()
                .flat_map(|list| scope.items_at(&[list]))
                .peekable();
            let is_binding_without_rules = index > 0 && rules.peek().is_none();
            (is_binding_without_rules || rules.any(|rule| rule_matches(rule, request, operation)))
                && selects(scope.get("objectSelector"), request.body)
                && request
                    .namespace
                    .is_none_or(|namespace| selects(scope.get("namespaceSelector"), namespace))
        })
    }
}

fn rule_matches(rule: &Value, request: &Request<'_>, operation: &str) -> bool {
    // `pods/*` stands for a pod itself, as well as for its subresources.
    let lists = |field: &str, wanted: &str| {
        rule.items_at(&[field])
            .iter()
            .filter_map(Value::as_str)
            .any(|held| [wanted, "*"].contains(&held.trim_end_matches("/*")))
    };
    lists("operations", operation)
        && lists("apiGroups", request.kind.group())
        && lists("resources", request.plural)
}

fn selects(selector: Option<&Value>, object: &Value) -> bool {
    let Some(selector) = selector else {
        return true;
    };
    let label = |key: &str| object.at(&["metadata", "labels", key]);
    let holds = |expression: &Value| {
        let held = label(expression.str_at(&["key"]).unwrap_or_default());
        let is_listed = held.is_some_and(|held| expression.items_at(&["values"]).contains(held));
        match expression.str_at(&["operator"]) {
            Some("In") => is_listed,
            Some("NotIn") => !is_listed,
            Some("DoesNotExist") => held.is_none(),
            _ => held.is_some(),
        }
    };
    selector
        .entries_at(&["matchLabels"])
        .all(|(key, wanted)| label(key) == Some(wanted))
        && selector.items_at(&["matchExpressions"]).iter().all(holds)
}
