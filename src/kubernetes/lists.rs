//! The keys of built-in lists, and where their order has a meaning. A dump has no schemas, and no
//! schema speaks of order, so this is knowledge of the types.

use std::collections::BTreeSet;

use super::Kind;
use crate::value::{FieldPath, KeyField, Value};

pub(crate) fn keys_of(kind: &Kind, list: &FieldPath) -> Vec<KeyField> {
    let names: &[&str] = match list.last_field().unwrap_or_default() {
        "ports" if kind.is("Service") => &["port", "protocol"],
        "ports" if list.ends_with(&["[]", "ports"]) && in_pod_spec(list) => {
            &["containerPort", "protocol"]
        }
        "volumeMounts" => &["mountPath"],
        "volumeDevices" => &["devicePath"],
        "hostAliases" => &["ip"],
        "topologySpreadConstraints" => &["topologyKey", "whenUnsatisfiable"],
        "ownerReferences" => &["uid"],
        "claims"
        | "containers"
        | "env"
        | "ephemeralContainers"
        | "imagePullSecrets"
        | "initContainers"
        | "matchConditions"
        | "resourceClaims"
        | "schedulingGates"
        | "secrets"
        | "variables"
        | "versions"
        | "volumes"
        | "webhooks" => &["name"],
        _ => &[],
    };
    names
        .iter()
        .map(|name| KeyField {
            name: (*name).into(),
            default: default_of_key(name).into(),
        })
        .collect()
}

fn in_pod_spec(path: &FieldPath) -> bool {
    path.fields()
        .any(|field| matches!(field, "containers" | "initContainers"))
}

pub(super) fn default_of_key(name: &str) -> &'static str {
    if name == "protocol" { "TCP" } else { "" }
}

/// Whether a built-in list means the same in both orders.
pub(crate) fn order_is_meaningless(
    kind: &Kind,
    list: &FieldPath,
    before: &Value,
    after: &Value,
) -> bool {
    const UNORDERED: &[&str] = &[
        "accessModes",
        "add",
        "addresses",
        "apiGroups",
        "apiVersions",
        "categories",
        "clusterRoleSelectors",
        "drop",
        "egress",
        "endpoints",
        "enum",
        "except",
        "externalIPs",
        "finalizers",
        "from",
        "hostnames",
        "hosts",
        "ingress",
        "loadBalancerSourceRanges",
        "matchExpressions",
        "matchFields",
        "metrics",
        "nodeSelectorTerms",
        "nonResourceURLs",
        "operations",
        "policies",
        "policyTypes",
        "ports",
        "preferredDuringSchedulingIgnoredDuringExecution",
        "required",
        "requiredDuringSchedulingIgnoredDuringExecution",
        "resourceNames",
        "resources",
        "scopes",
        "shortNames",
        "subjects",
        "subsets",
        "supplementalGroups",
        "to",
        "tolerations",
        "values",
        "verbs",
        "volumeClaimTemplates",
    ];
    match list.last_field().unwrap_or_default() {
        _ if changes_what_a_pod_does(list, before, after) => false,
        "variables" => false,
        "webhooks" => !kind.is("MutatingWebhookConfiguration"),
        "rules" => matches!(
            kind.group(),
            "rbac.authorization.k8s.io" | "admissionregistration.k8s.io"
        ),
        name => UNORDERED.contains(&name) || !keys_of(kind, list).is_empty(),
    }
}

/// Whether a pod runs differently with the list in its new order. Custom kinds embed these lists
/// too, and their schemas call them maps all the same.
pub(crate) fn changes_what_a_pod_does(list: &FieldPath, before: &Value, after: &Value) -> bool {
    match list.last_field() {
        Some("env") => resolved_references(before) != resolved_references(after),
        name => name == Some("initContainers"),
    }
}

/// Whether the value at `path` has a keyed list whose order matters. Reordering one moves no owner.
pub(crate) fn has_telling_order(path: &FieldPath, value: &Value) -> bool {
    let is_several = |list: &Value| list.items_at(&[]).len() > 1;
    path.ends_with(&["initContainers"]) && is_several(value)
        || value.any(&mut |part| {
            part.get("initContainers").is_some_and(is_several) || references(part).next().is_some()
        })
}

/// Each `$(NAME)` in a list of variables that finds its variable, which must come earlier.
fn resolved_references(env: &Value) -> BTreeSet<(&str, &str)> {
    let mut defined = BTreeSet::new();
    let mut resolved = BTreeSet::new();
    for variable in env.items_at(&[]) {
        let name = variable.str_at(&["name"]).unwrap_or_default();
        resolved.extend(
            references(variable)
                .filter(|other| defined.contains(other))
                .map(|other| (name, other)),
        );
        defined.insert(name);
    }
    resolved
}

/// The variables that this one's value refers to.
pub(crate) fn references(variable: &Value) -> impl Iterator<Item = &str> {
    let value = variable.str_at(&["value"]).unwrap_or_default();
    value
        .split("$(")
        .skip(1)
        .filter_map(|rest| Some(rest.split_once(')')?.0))
}
