//! What the Go types of built-in fields imply and OpenAPI does not say.

use super::Kind;
use crate::value::{FieldPath, Value};

/// Where workloads keep the spec of their pods.
pub(crate) const WAYS_TO_THE_POD: [&[&str]; 2] = [
    &["spec", "template", "spec"],
    &["spec", "jobTemplate", "spec", "template", "spec"],
];

/// Maps from text to text, where an empty value is still a key and no value is ever respelled.
const TEXT_MAPS: &[&str] = &[
    "annotations",
    "binaryData",
    "data",
    "labels",
    "matchLabels",
    "nodeSelector",
    "parameters",
    "volumeAttributes",
];

/// The booleans and numbers that are not pointers, so that the server drops a `false` or `0`.
/// API conventions make every newer optional field a pointer, so this list does not grow.
const PLAIN_SCALARS: &[&str] = &[
    "chapAuthDiscovery",
    "chapAuthSession",
    "clusterScope",
    "failureThreshold",
    "globalDefault",
    "handSize",
    "queues",
    "queueLengthLimit",
    "healthCheckNodePort",
    "hostIPC",
    "hostNetwork",
    "hostPID",
    "hostPort",
    "initialDelaySeconds",
    "minReadySeconds",
    "nodePort",
    "number",
    "partition",
    "paused",
    "periodSeconds",
    "publishNotReadyAddresses",
    "readOnly",
    "sslEnabled",
    "stdin",
    "stdinOnce",
    "successThreshold",
    "targetPort",
    "timeoutSeconds",
    "tty",
];

/// The same, of CustomResourceDefinitions and APIServices.
const PLAIN_EXTENSION_SCALARS: &[&str] = &[
    "deprecated",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "insecureSkipTLSVerify",
    "nullable",
    "preserveUnknownFields",
    "priority",
    "uniqueItems",
    "x-kubernetes-embedded-resource",
    "x-kubernetes-int-or-string",
];

const RESOURCE_LISTS: &[&str] = &[
    "capacity",
    "default",
    "defaultRequest",
    "hard",
    "limits",
    "max",
    "maxLimitRequestRatio",
    "min",
    "overhead",
    "podFixed",
    "requests",
];

fn parent_field(path: &FieldPath) -> Option<&str> {
    path.steps().iter().rev().nth(1)?.field()
}

pub(crate) fn is_text_map(name: &str) -> bool {
    TEXT_MAPS.contains(&name)
}

/// Whether the value is only ever text to the server, whatever it looks like.
pub(crate) fn is_free_text(kind: &Kind, path: &FieldPath) -> bool {
    in_text_map(kind, path)
        || path.ends_with(&["env", "[]", "value"])
        || path.ends_with(&["args", "[]"])
        || path.ends_with(&["command", "[]"])
}

/// Whether what is inside follows no rule of the fields around it, whatever its keys are called.
pub(crate) fn is_free_form(path: &FieldPath) -> bool {
    path.ends_with(&["openAPIV3Schema"]) || path.ends_with(&["opaque", "parameters"])
}

/// Whether the last step is a key of the user's, which may be spelled like any field.
pub(crate) fn in_text_map(kind: &Kind, path: &FieldPath) -> bool {
    // A schema's properties may have any name, and an IngressClass's `parameters` are a struct.
    let is_lookalike = (kind.is("CustomResourceDefinition") || kind.is("IngressClass"))
        && path.starts_with(&["spec"]);
    !is_lookalike && parent_field(path).is_some_and(is_text_map)
        || has_plain_selector(kind) && path.is(&["spec", "selector", "*"])
}

fn has_plain_selector(kind: &Kind) -> bool {
    kind.is("Service") || kind.is("ReplicationController")
}

/// Whether a built-in field that holds `zero` is the same as one that is left out.
pub(crate) fn zero_means_absent(kind: &Kind, path: &FieldPath, zero: &Value) -> bool {
    let Some(name) = path.last_field() else {
        return false;
    };
    let is_extension = matches!(
        kind.group(),
        "apiextensions.k8s.io" | "apiregistration.k8s.io"
    );
    match zero {
        Value::Null => true,
        _ if !zero.is_zero() || in_text_map(kind, path) => false,
        _ if is_extension && matches!(name, "default" | "example") => false,
        Value::List(_) => true,
        Value::Map(_) => !means_something_when_empty(kind, path),
        // An empty class asks for none, and an absent one for the cluster's default.
        Value::String(_) => name != "storageClassName" || kind.is("PersistentVolume"),
        _ if is_extension => PLAIN_EXTENSION_SCALARS.contains(&name),
        _ => PLAIN_SCALARS.contains(&name),
    }
}

/// Whether the struct at `path` says something just by being there.
pub(crate) fn means_something_when_empty(kind: &Kind, path: &FieldPath) -> bool {
    match path.last_field().unwrap_or_default() {
        "nodeSelector" => false,
        "selector" => !has_plain_selector(kind),
        "podSelector" if path.len() == 2 => false,
        "emptyDir" => true,
        "status" => parent_field(path) == Some("subresources"),
        name => name.ends_with("Selector"),
    }
}

pub(crate) fn in_resource_list(path: &FieldPath) -> bool {
    parent_field(path).is_some_and(|parent| RESOURCE_LISTS.contains(&parent))
}

pub(crate) fn is_lone_quantity(path: &FieldPath) -> bool {
    path.ends_with(&["target", "value"])
        || matches!(
            path.last_field(),
            Some(
                "averageValue"
                    | "capacity"
                    | "divisor"
                    | "maximumVolumeSize"
                    | "sizeLimit"
                    | "targetAverageValue"
                    | "targetValue"
                    | "tolerance"
            )
        )
}

/// Whether the server discards the field because of another one.
pub(crate) fn is_moot(kind: &Kind, path: &FieldPath, body: &Value) -> bool {
    kind.is("Service")
        && path.starts_with(&["spec", "sessionAffinityConfig"])
        && body.str_at(&["spec", "sessionAffinity"]) != Some("ClientIP")
}

/// Whether the server discards the field while a feature gate is off.
/// <https://kubernetes.io/docs/reference/command-line-tools-reference/feature-gates/>
pub(crate) fn is_gated(path: &FieldPath) -> bool {
    const GATED: &[&str] = &[
        "adminAccess",
        "allowMultipleAllocations",
        "bindingConditions",
        "capacity",
        "distinctAttribute",
        "fileKeyRef",
        "firstAvailable",
        "hints",
        "matchLabelKeys",
        "minDomains",
        "mismatchLabelKeys",
        "nodeAllocatableUpdatePeriodSeconds",
        "podCertificate",
        "clusterTrustBundle",
        "resourceClaims",
        "seLinuxChangePolicy",
        "successPolicy",
        "volumeAttributesClassName",
        "hostUsers",
        "hostnameOverride",
        "maxUnavailable",
        "procMount",
        "recursiveReadOnly",
        "resizePolicy",
        "restartPolicyRules",
        "sleep",
        "stopSignal",
        "supplementalGroupsPolicy",
        "tolerance",
        "trafficDistribution",
    ];
    path.fields().any(|field| GATED.contains(&field))
}

pub(crate) fn is_base64(path: &FieldPath) -> bool {
    path.ends_with(&["caBundle"]) || path.is(&["binaryData", "*"])
}

/// Whether the value grants access or lifts a safeguard.
pub(crate) fn concerns_access(kind: &Kind, path: &FieldPath) -> bool {
    const FIELDS: &[&str] = &[
        "automountServiceAccountToken",
        "hostIPC",
        "hostNetwork",
        "hostPID",
        "hostPath",
        "securityContext",
        "serviceAccount",
        "serviceAccountName",
    ];
    let guards = matches!(
        kind.group(),
        "rbac.authorization.k8s.io" | "admissionregistration.k8s.io"
    ) || kind.is("NetworkPolicy")
        || kind.is("Secret");
    guards && !path.starts_with(&["metadata"])
        || path
            .fields()
            .any(|field| FIELDS.contains(&field) || field.starts_with("pod-security."))
}
