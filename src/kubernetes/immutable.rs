//! The fields of built-in kinds that the API server refuses to change. Each is from the kind's
//! `Validate…Update` in <https://github.com/kubernetes/kubernetes/tree/master/pkg/apis>, and
//! `tests/integration/refusals.rs` holds them against a real server.

use super::{Kind, LiveObject};
use crate::value::{FieldPath, Side, Value};

/// The kinds, and a place that cannot change with all that is inside it.
const FROZEN: &[(&[&str], &[&str])] = &[
    (
        &[
            "Deployment",
            "DaemonSet",
            "ReplicaSet",
            "StatefulSet",
            "Job",
        ],
        &["spec", "selector"],
    ),
    (&["StatefulSet"], &["spec", "podManagementPolicy"]),
    (&["StatefulSet"], &["spec", "serviceName"]),
    (&["StatefulSet"], &["spec", "volumeClaimTemplates"]),
    (&["Job"], &["spec", "backoffLimitPerIndex"]),
    (&["Job"], &["spec", "completionMode"]),
    (&["Job"], &["spec", "managedBy"]),
    (&["Job"], &["spec", "podFailurePolicy"]),
    (&["Job"], &["spec", "successPolicy"]),
    (&["Secret"], &["type"]),
    (&["RoleBinding", "ClusterRoleBinding"], &["roleRef"]),
    (&["ResourceQuota"], &["spec", "scopes"]),
    (&["EndpointSlice"], &["addressType"]),
    (&["IngressClass"], &["spec", "controller"]),
    (&["PriorityClass"], &["preemptionPolicy"]),
    (&["PriorityClass"], &["value"]),
    (&["RuntimeClass"], &["handler"]),
    (&["StorageClass"], &["provisioner"]),
    (&["StorageClass"], &["reclaimPolicy"]),
    (&["StorageClass"], &["volumeBindingMode"]),
    (&["StorageClass", "VolumeAttributesClass"], &["parameters"]),
    (&["VolumeAttributesClass"], &["driverName"]),
    (&["CSIDriver"], &["spec", "attachRequired"]),
    (&["CSIDriver"], &["spec", "volumeLifecycleModes"]),
    (&["CSIStorageCapacity"], &["nodeTopology"]),
    (&["CSIStorageCapacity"], &["storageClassName"]),
    (&["ControllerRevision"], &["data"]),
    (
        &[
            "ResourceClaim",
            "ResourceClaimTemplate",
            "VolumeAttachment",
            "IPAddress",
        ],
        &["spec"],
    ),
    (&["CustomResourceDefinition"], &["spec", "group"]),
    (&["CustomResourceDefinition"], &["spec", "names", "kind"]),
    (&["CustomResourceDefinition"], &["spec", "names", "plural"]),
    (&["CustomResourceDefinition"], &["spec", "scope"]),
];

/// Whether the server refuses an update that changes `live` at `path`, on its way to `desired`.
/// The size of a claim has rules of its own, which need more than the object.
pub(crate) fn is_frozen(live: &LiveObject, path: &FieldPath, desired: &Value) -> bool {
    let kind = &live.id.kind;
    let is_listed = FROZEN
        .iter()
        .any(|(kinds, place)| kinds.contains(&kind.name.as_str()) && path.starts_with(place));
    let field = path.fields().nth(1).filter(|_| path.starts_with(&["spec"]));
    let is_set = |name: &str| {
        live.body
            .at(&["spec", name])
            .is_some_and(|value| !value.is_zero())
    };
    let is_frozen_now = || match (kind.name.as_str(), field) {
        ("ConfigMap" | "Secret", _) => {
            live.body.is_true_at(&["immutable"]) && !path.starts_with(&["metadata"])
        }
        ("Job", Some(field)) => of_job(live, field, path, desired),
        ("Pod", Some(field)) => of_pod(live, field, path, desired),
        ("Service", Some(field)) => {
            (is_set(field) || field == "loadBalancerClass")
                && of_service(&live.body, field, desired)
        }
        ("PersistentVolumeClaim", Some("volumeName")) => is_set("volumeName"),
        ("PersistentVolumeClaim", Some("storageClassName")) => {
            live.body.at(&["spec", "storageClassName"]).is_some()
        }
        ("PersistentVolumeClaim", Some("volumeAttributesClassName")) => !is_bound(live),
        ("PersistentVolumeClaim", Some(_)) => !is_size_of_claim(path) || !is_bound(live),
        ("PersistentVolume", Some("nodeAffinity")) => is_set("nodeAffinity"),
        ("PersistentVolume", Some(field)) => !is_setting_of_volume(field, path),
        ("Node", Some(field @ ("podCIDR" | "podCIDRs" | "providerID"))) => is_set(field),
        ("CustomResourceDefinition", Some("versions")) => {
            drops_a_stored_version(live, path, desired)
        }
        _ => false,
    };
    kind.is_built_in() && (is_listed || is_frozen_now())
}

/// Whether the server carries the live value over into an update that leaves the field out.
pub(crate) fn outlives_removal(live: &LiveObject, path: &FieldPath) -> bool {
    live.id.kind.is("Service") && path.is(&["spec", "clusterIP"])
}

/// The fields that the cluster fills in for a kind, and that no later update may leave out.
pub(crate) fn assigned_for_good(kind: &Kind) -> impl Iterator<Item = FieldPath> {
    const FIELDS: [(&str, &[&str]); 4] = [
        ("Job", &["spec", "selector"]),
        (
            "Job",
            &["spec", "template", "metadata", "labels", "controller-uid"],
        ),
        ("PersistentVolumeClaim", &["spec", "volumeName"]),
        ("Pod", &["spec", "nodeName"]),
    ];
    let fields = FIELDS.into_iter().filter(|(name, _)| kind.is(name));
    fields.map(|(_, field)| FieldPath::of(field))
}

pub(crate) fn is_size_of_claim(path: &FieldPath) -> bool {
    path.is(&["spec", "resources", "requests", "storage"])
}

fn is_bound(claim: &LiveObject) -> bool {
    claim.status().str_at(&["phase"]) == Some("Bound")
}

/// The release from which the server allows a change that `is_frozen` says it refuses.
/// <https://kubernetes.io/docs/reference/command-line-tools-reference/feature-gates/#MutablePodResourcesForSuspendedJobs>
pub(crate) fn thaws_in(live: &LiveObject, path: &FieldPath) -> Option<(u32, u32)> {
    let status = live.status();
    let says_suspended = |condition: &Value| {
        condition.str_at(&["type"]) == Some("Suspended")
            && condition.str_at(&["status"]) == Some("True")
    };
    let is_at_rest = live.id.kind.is("Job")
        && live.body.is_true_at(&["spec", "suspend"])
        && status.get("active").is_none_or(Value::is_zero)
        && (status.get("startTime").is_none()
            || status.items_at(&["conditions"]).iter().any(says_suspended));
    let is_resource = ["containers", "initContainers"]
        .into_iter()
        .any(|list| path.starts_with(&["spec", "template", "spec", list, "[]", "resources"]));
    (is_at_rest && (is_resource || directs_scheduling(path))).then_some((1, 36))
}

fn directs_scheduling(path: &FieldPath) -> bool {
    const PLACES: [&[&str]; 5] = [
        &["spec", "template", "metadata"],
        &["spec", "template", "spec", "affinity", "nodeAffinity"],
        &["spec", "template", "spec", "nodeSelector"],
        &["spec", "template", "spec", "schedulingGates"],
        &["spec", "template", "spec", "tolerations"],
    ];
    PLACES.iter().any(|place| path.starts_with(place))
}

/// <https://kubernetes.io/docs/concepts/workloads/controllers/job/#mutable-scheduling-directives>
fn of_job(live: &LiveObject, field: &str, path: &FieldPath, desired: &Value) -> bool {
    match field {
        "template" => {
            let has_not_started = live.body.is_true_at(&["spec", "suspend"])
                && live.status().get("startTime").is_none();
            !(has_not_started && directs_scheduling(path))
        }
        "completions" => {
            live.body.str_at(&["spec", "completionMode"]) != Some("Indexed")
                || desired.at(&["spec", "completions"]) != desired.at(&["spec", "parallelism"])
        }
        _ => false,
    }
}

/// <https://kubernetes.io/docs/concepts/workloads/pods/#pod-update-and-replacement>
fn of_pod(live: &LiveObject, field: &str, path: &FieldPath, desired: &Value) -> bool {
    let (old, new) = (live.body.at(&["spec", field]), desired.at(&["spec", field]));
    let number = |value: Option<&Value>| value.and_then(Value::as_int);
    match field {
        "containers" | "initContainers" => !path.is(&["spec", "*", "[]", "image"]),
        "activeDeadlineSeconds" => {
            number(old).is_some_and(|old| number(new).is_none_or(|new| new > old))
        }
        // The list is sent whole, and must keep each toleration, those that admission added too.
        "tolerations" => {
            let same = |old: &Value, new: &Value| {
                ["key", "operator", "value", "effect"]
                    .iter()
                    .all(|name| old.get(name) == new.get(name))
            };
            let is_kept = |old: &Value| {
                desired
                    .items_at(&["spec", field])
                    .iter()
                    .any(|new| same(old, new))
            };
            let is_added_again = |old: &Value| {
                old.str_at(&["key"])
                    .is_some_and(|key| key.starts_with("node.kubernetes.io/"))
            };
            !live
                .body
                .items_at(&["spec", field])
                .iter()
                .all(|old| is_kept(old) || is_added_again(old))
        }
        "schedulingGates" => path.follow(desired, Side::After).is_some(),
        "nodeSelector" | "affinity" => live.body.items_at(&["spec", "schedulingGates"]).is_empty(),
        _ => true,
    }
}

/// The server keeps what it allocated if the update leaves it out, and clears it with the type.
fn of_service(live: &Value, field: &str, desired: &Value) -> bool {
    let keeps_type = |wanted: &str| {
        [live, desired]
            .iter()
            .all(|body| body.str_at(&["spec", "type"]) == Some(wanted))
    };
    let first = |body: &'_ Value| {
        body.at(&["spec", field])
            .map(|value| value.items_at(&[]).first().unwrap_or(value).clone())
    };
    let is_replaced = first(desired).is_some_and(|new| !new.is_zero() && Some(new) != first(live));
    match field {
        "clusterIP" | "clusterIPs" => {
            is_replaced && desired.str_at(&["spec", "type"]) != Some("ExternalName")
        }
        "ipFamilies" => is_replaced && live.str_at(&["spec", "clusterIP"]) != Some("None"),
        "healthCheckNodePort" => is_replaced && keeps_type("LoadBalancer"),
        "loadBalancerClass" => keeps_type("LoadBalancer"),
        _ => false,
    }
}

/// All else in a volume's spec is its mode or its source.
fn is_setting_of_volume(field: &str, path: &FieldPath) -> bool {
    const SETTINGS: [&str; 7] = [
        "accessModes",
        "capacity",
        "claimRef",
        "mountOptions",
        "persistentVolumeReclaimPolicy",
        "storageClassName",
        "volumeAttributesClassName",
    ];
    SETTINGS.contains(&field) || path.starts_with(&["spec", "csi", "controllerExpandSecretRef"])
}

fn drops_a_stored_version(live: &LiveObject, path: &FieldPath, desired: &Value) -> bool {
    let dropped = path.follow(&live.body, Side::Before).filter(|_| {
        path.is(&["spec", "versions", "[]"]) && path.follow(desired, Side::After).is_none()
    });
    dropped
        .and_then(|version| version.get("name"))
        .is_some_and(|name| live.status().items_at(&["storedVersions"]).contains(name))
}
