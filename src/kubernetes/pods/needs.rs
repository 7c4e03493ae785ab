//! The objects without which a pod is refused, or never starts.

use std::collections::BTreeSet;

use super::containers_of;
use crate::kubernetes::{Kind, ObjectId};
use crate::value::{Text, Value};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Need {
    pub holder: ObjectId,
    /// The key of a Secret or a ConfigMap, if the pod names one.
    pub key: Option<Text>,
}

/// What is marked as optional is no need. Nor is a pull secret, which a node can do without.
pub(crate) fn needs_of(workload: &Value, spec: &Value, namespace: &Text) -> BTreeSet<Need> {
    let mut needs = Needs {
        namespace,
        found: BTreeSet::new(),
    };
    let account = spec
        .str_at(&["serviceAccountName"])
        .or(spec.str_at(&["serviceAccount"]));
    needs.local(
        "ServiceAccount",
        account.filter(|it| *it != "default"),
        None,
    );
    needs.class(
        "scheduling.k8s.io/v1",
        "PriorityClass",
        spec.str_at(&["priorityClassName"]),
    );
    needs.class(
        "node.k8s.io/v1",
        "RuntimeClass",
        spec.str_at(&["runtimeClassName"]),
    );

    for container in containers_of(spec) {
        for variable in container.items_at(&["env"]) {
            needs.data("Secret", variable.at(&["valueFrom", "secretKeyRef"]));
            needs.data("ConfigMap", variable.at(&["valueFrom", "configMapKeyRef"]));
        }
        for source in container.items_at(&["envFrom"]) {
            needs.data("Secret", source.get("secretRef"));
            needs.data("ConfigMap", source.get("configMapRef"));
        }
    }
    // A StatefulSet's own claims take the place of the volumes that have their names.
    let templates = workload.items_at(&["spec", "volumeClaimTemplates"]);
    let is_replaced = |volume: &Value| {
        let mut names = templates.iter().map(|it| it.at(&["metadata", "name"]));
        names.any(|name| name == volume.get("name"))
    };
    for volume in spec
        .items_at(&["volumes"])
        .iter()
        .filter(|it| !is_replaced(it))
    {
        let claim = volume.str_at(&["persistentVolumeClaim", "claimName"]);
        needs.local("PersistentVolumeClaim", claim, None);
        let projected = volume.items_at(&["projected", "sources"]);
        for source in [volume].into_iter().chain(projected) {
            if is_mounted(volume, spec) {
                needs.data("Secret", source.get("secret"));
                needs.data("ConfigMap", source.get("configMap"));
            }
        }
    }
    needs.found
}

/// The kubelet does not set up a volume that no container uses.
fn is_mounted(volume: &Value, spec: &Value) -> bool {
    let mut mounts = containers_of(spec).flat_map(|it| it.items_at(&["volumeMounts"]));
    mounts.any(|mount| mount.get("name") == volume.get("name"))
}

struct Needs<'a> {
    namespace: &'a Text,
    found: BTreeSet<Need>,
}

impl Needs<'_> {
    fn data(&mut self, kind: &str, source: Option<&Value>) {
        let is_required = |source: &&Value| source.get("optional").is_none_or(Value::is_zero);
        let Some(source) = source.filter(is_required) else {
            return;
        };
        let name = source.str_at(&["name"]).or(source.str_at(&["secretName"]));
        self.local(kind, name, source.str_at(&["key"]));
        for item in source.items_at(&["items"]) {
            self.local(kind, name, item.str_at(&["key"]));
        }
    }

    fn local(&mut self, kind: &str, name: Option<&str>, key: Option<&str>) {
        self.add(
            Kind::new("v1", kind),
            Some(self.namespace.clone()),
            name,
            key,
        );
    }

    fn class(&mut self, version: &str, kind: &str, name: Option<&str>) {
        self.add(Kind::new(version, kind), None, name, None);
    }

    fn add(&mut self, kind: Kind, namespace: Option<Text>, name: Option<&str>, key: Option<&str>) {
        self.found.extend(name.map(|name| Need {
            holder: ObjectId {
                kind,
                namespace,
                name: name.into(),
            },
            key: key.map(Text::from),
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn leaves_out_what_a_pod_can_do_without() {
        let spec = yaml(
            "serviceAccountName: default
imagePullSecrets: [{name: registry}]
containers:
  - env:
      - {name: A, valueFrom: {secretKeyRef: {name: login, key: password}}}
      - {name: B, valueFrom: {secretKeyRef: {name: extra, key: token, optional: true}}}
    volumeMounts: [{name: mounted}]
volumes:
  - {name: mounted, projected: {sources: [{configMap: {name: files, items: [{key: a.txt}]}}]}}
  - {name: idle, secret: {secretName: unused}}
  - {name: data, persistentVolumeClaim: {claimName: placeholder}}",
        );
        let workload = yaml("spec: {volumeClaimTemplates: [{metadata: {name: data}}]}");
        let needs = needs_of(&workload, &spec, &"shop".into());
        let names = needs.iter().map(|it| (&*it.holder.name, it.key.as_deref()));
        assert_eq!(
            Vec::from_iter(names),
            [
                ("files", None),
                ("files", Some("a.txt")),
                ("login", Some("password"))
            ]
        );
    }
}
