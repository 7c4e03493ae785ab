//! What names an object.

use crate::value::{Text, Value};

/// A kind in one version of its group.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Kind {
    pub api_version: Text,
    pub name: Text,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ObjectId {
    pub kind: Kind,
    /// As declared, until a check settles it: sources omit it, or give one to cluster-scoped kinds.
    pub namespace: Option<Text>,
    pub name: Text,
}

impl Kind {
    pub(crate) fn new(api_version: &str, name: &str) -> Self {
        Self {
            api_version: api_version.into(),
            name: name.into(),
        }
    }

    pub(crate) fn definition() -> Self {
        Self::new("apiextensions.k8s.io/v1", "CustomResourceDefinition")
    }

    /// What reports call a release as a whole. No cluster serves this kind.
    pub(crate) fn release() -> Self {
        Self::new("helm.sh/v3", "Release")
    }

    pub(crate) fn of(object: &Value) -> Option<Self> {
        Some(Self::new(
            object.str_at(&["apiVersion"])?,
            object.str_at(&["kind"])?,
        ))
    }

    pub(crate) fn group(&self) -> &str {
        self.api_version
            .split_once('/')
            .map_or("", |(group, _)| group)
    }

    pub(crate) fn version(&self) -> &str {
        self.api_version
            .split_once('/')
            .map_or(&self.api_version, |(_, version)| version)
    }

    /// Whether this is the built-in kind of that name, and not a custom one that shares it.
    pub(crate) fn is(&self, name: &str) -> bool {
        self.name == name && self.is_built_in()
    }

    pub(crate) fn is_built_in(&self) -> bool {
        const GROUPS: &[&str] = &[
            "admissionregistration",
            "apiextensions",
            "apiregistration",
            "certificates",
            "coordination",
            "discovery",
            "events",
            "flowcontrol.apiserver",
            "networking",
            "node",
            "rbac.authorization",
            "resource",
            "scheduling",
            "storage",
        ];
        let group = self.group();
        matches!(
            group,
            "" | "apps" | "autoscaling" | "batch" | "extensions" | "policy"
        ) || group
            .strip_suffix(".k8s.io")
            .is_some_and(|stem| GROUPS.contains(&stem))
    }

    /// Whether a change to `spec.template` rolls its pods. A custom kind with such a template does
    /// too.
    pub(crate) fn rolls_pods(&self, body: &Value) -> bool {
        let is_workload = ["Deployment", "StatefulSet", "DaemonSet"]
            .iter()
            .any(|name| self.is(name))
            || !self.is_built_in()
                && body
                    .at(&["spec", "template", "spec", "containers"])
                    .is_some();
        is_workload
            && !body.is_true_at(&["spec", "paused"])
            && body.str_at(&["spec", "updateStrategy", "type"]) != Some("OnDelete")
    }

    /// The kind in which this workload's controller keeps its earlier pod templates.
    pub(crate) fn of_revisions(&self) -> Option<Self> {
        let name = match self.name.as_str() {
            "Deployment" => "ReplicaSet",
            "StatefulSet" | "DaemonSet" => "ControllerRevision",
            _ => return None,
        };
        self.is_built_in().then(|| Self::new("apps/v1", name))
    }

    /// Whether its content is keys that people choose, which may be spelled like any field.
    pub(crate) fn holds_data(&self) -> bool {
        self.is("ConfigMap") || self.is("Secret")
    }

    /// This and `seems_namespaced` are the best answers with no cluster to ask.
    pub(crate) fn guess_plural(&self) -> Text {
        let name = self.name.to_lowercase();
        match name.as_bytes() {
            _ if name == "endpoints" => name,
            [.., b's' | b'x'] | [.., b'c' | b's', b'h'] => name + "es",
            [.., b'a' | b'e' | b'o' | b'u', b'y'] => name + "s",
            [.., b'y'] => Text::from(&name[..name.len() - 1]) + "ies",
            _ => name + "s",
        }
    }

    pub(crate) fn seems_namespaced(&self) -> bool {
        const CLUSTER_SCOPED: &[&str] = &[
            "APIService",
            "CSIDriver",
            "CustomResourceDefinition",
            "FlowSchema",
            "Namespace",
            "Node",
            "PersistentVolume",
            "PriorityLevelConfiguration",
        ];
        let scoped_by_name = self.name.starts_with("Cluster") || self.name.ends_with("Class");
        let is_admission = self.group() == "admissionregistration.k8s.io";
        !(is_admission
            || self.is_built_in()
                && (scoped_by_name || CLUSTER_SCOPED.contains(&self.name.as_str())))
    }
}

impl ObjectId {
    pub(crate) fn namespace(name: &Text) -> Self {
        Self {
            kind: Kind::new("v1", "Namespace"),
            namespace: None,
            name: name.clone(),
        }
    }

    /// The name and the namespace where an object has them, since a body has neither.
    pub(crate) fn to_value(&self) -> Value {
        let fields = [
            ("name", Some(&self.name)),
            ("namespace", self.namespace.as_ref()),
        ];
        let metadata = fields
            .into_iter()
            .filter_map(|(key, text)| Some((key.into(), Value::String(text?.clone()))));
        Value::Map(vec![("metadata".into(), Value::Map(metadata.collect()))].into())
    }

    pub(crate) fn of(object: &Value) -> Option<Self> {
        Some(Self {
            kind: Kind::of(object)?,
            namespace: object.str_at(&["metadata", "namespace"]).map(Text::from),
            name: object.str_at(&["metadata", "name"])?.into(),
        })
    }
}

/// Whether Kubernetes allows this as the name of a namespace or a release.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '.')
}
