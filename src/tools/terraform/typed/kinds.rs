//! What each of the provider's types stands for.

use super::names::squashed;
use super::patches::Patch;
use crate::kubernetes::Kind;
use crate::value::Value;

/// A type's name is its kind's, with or without a version. Those of beta versions, which no cluster
/// serves any more, are read as the version that their objects now have.
const KINDS: [(&str, &str); 13] = [
    (
        "v1",
        "ConfigMap Endpoints LimitRange Namespace PersistentVolume PersistentVolumeClaim Pod \
         ReplicationController ResourceQuota Secret Service ServiceAccount",
    ),
    (
        "admissionregistration.k8s.io/v1",
        "MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingWebhookConfiguration",
    ),
    ("apiregistration.k8s.io/v1", "APIService"),
    ("apps/v1", "DaemonSet Deployment StatefulSet"),
    ("autoscaling/v1", "HorizontalPodAutoscaler"),
    ("batch/v1", "CronJob Job"),
    ("discovery.k8s.io/v1", "EndpointSlice"),
    ("networking.k8s.io/v1", "Ingress IngressClass NetworkPolicy"),
    ("node.k8s.io/v1", "RuntimeClass"),
    ("policy/v1", "PodDisruptionBudget"),
    (
        "rbac.authorization.k8s.io/v1",
        "ClusterRole ClusterRoleBinding Role RoleBinding",
    ),
    ("scheduling.k8s.io/v1", "PriorityClass"),
    ("storage.k8s.io/v1", "CSIDriver StorageClass"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Typed {
    /// An API version and a kind.
    Whole(&'static str, &'static str),
    /// The ServiceAccount that the cluster makes in each namespace, which the provider takes over.
    DefaultAccount,
    Patch(Patch),
}

impl Typed {
    /// The error says what to count a resource of this type as.
    pub(crate) fn named(type_name: &str) -> Result<Self, &'static str> {
        let name = type_name.trim_start_matches("kubernetes_");
        if let Some(patch) = Patch::named(name) {
            return Ok(Self::Patch(patch));
        }
        let (stem, version) = match name.rsplit_once("_v") {
            Some((stem, version)) if version.starts_with(|it: char| it.is_ascii_digit()) => {
                (stem, version)
            }
            _ => (name, ""),
        };
        match stem {
            "default_service_account" => return Ok(Self::DefaultAccount),
            "certificate_signing_request" | "token_request" => {
                return Err("requests for a certificate or a token, which leave no object");
            }
            "horizontal_pod_autoscaler" if version.starts_with('2') => {
                return Ok(Self::Whole("autoscaling/v2", "HorizontalPodAutoscaler"));
            }
            _ => {}
        }
        let mut all = KINDS
            .iter()
            .flat_map(|(version, kinds)| kinds.split(' ').map(move |it| (*version, it)));
        let found = all.find(|(_, kind)| squashed(kind).eq(squashed(stem)));
        let found = found.map(|(version, kind)| Self::Whole(version, kind));
        found.ok_or("kubernetes_* resources of a type that driftsift does not know")
    }

    pub(super) fn is_patch(self) -> bool {
        matches!(self, Self::Patch(_))
    }

    pub(super) fn kind(self, attributes: &Value) -> Option<Kind> {
        let spec = attributes
            .items_at(&["spec"])
            .first()
            .unwrap_or(&Value::Null);
        let is_set = |name| !spec.items_at(&[name]).is_empty();
        match self {
            // The type without a version takes the second one where the code needs that.
            Self::Whole("autoscaling/v1", kind) if is_set("metric") || is_set("behavior") => {
                Some(Kind::new("autoscaling/v2", kind))
            }
            Self::Whole(version, kind) => Some(Kind::new(version, kind)),
            Self::DefaultAccount => Some(Kind::new("v1", "ServiceAccount")),
            Self::Patch(patch) => patch.kind(attributes),
        }
    }
}
