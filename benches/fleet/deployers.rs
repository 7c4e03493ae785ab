//! The fleet as Pulumi, Terraform and Argo CD would have recorded it. Each record has the shape of
//! a real one in `tests/cases`.

use std::collections::HashMap;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::fleet::{Fleet, LISTS, namespace};
use crate::support::samples::APPLICATION_DEFINITION;
use crate::support::stack;

impl Fleet<'_> {
    /// Writes `pulumi.json`, `terraform-objects.json` and `terraform-releases.json`.
    pub(crate) fn write_states(&self) {
        let deployed = self.deployed();
        self.write_json("pulumi.json", "    ", &pulumi_export(&deployed));
        self.write_json("terraform-objects.json", "", &manifest_state(&deployed));
        self.write_json("terraform-releases.json", "", &self.release_state());
    }

    /// Makes an Application of each release, and gives each object the copy that a client-side
    /// sync leaves on it. That makes the objects larger, so the floor has to be measured again.
    pub(crate) fn hand_to_argo_cd(&self) {
        let (sandbox, plane) = (&self.sandbox, self.sandbox.plane);
        sandbox.write("definition.yaml", APPLICATION_DEFINITION);
        sandbox.sh("kubectl apply -f definition.yaml; until_true kubectl get applications");
        (0..self.releases).into_par_iter().for_each(|release| {
            let objects = self.declared(release);
            for object in &objects {
                let patch = json!([{
                    "op": "add",
                    "path": "/metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration",
                    "value": object.to_string(),
                }]);
                let path = format!("{}?fieldManager=argocd-controller", path_of(object));
                plane.write("PATCH", &path, &patch);
            }
            let path = "/apis/argoproj.io/v1alpha1/namespaces/default/applications";
            plane.write("POST", path, &application(release, &objects));
        });
    }

    fn declared(&self, release: usize) -> Vec<Value> {
        let manifest = self.sandbox.read(&format!("manifests/app{release}.yaml"));
        serde_saphyr::from_multiple(&manifest).unwrap()
    }

    /// Each object as it is declared, and as the server holds it.
    fn deployed(&self) -> Vec<(Value, Value)> {
        let live = self.live_objects().into_iter();
        let mut live: HashMap<_, _> = live.map(|object| (path_of(&object), object)).collect();
        (0..self.releases)
            .flat_map(|release| self.declared(release))
            .map(|declared| {
                let live = live.remove(&path_of(&declared)).unwrap();
                (declared, live)
            })
            .collect()
    }

    fn release_state(&self) -> Value {
        terraform_state((0..self.releases).map(|release| {
            let (name, namespace) = (format!("app{release}"), namespace(release));
            let attributes = json!({
                "id": name, "name": name, "namespace": namespace, "status": "deployed",
                "chart": "./chart", "version": "1.0.0",
                "metadata": {
                    "name": name, "namespace": namespace, "revision": 1,
                    "chart": "fleet", "version": "1.0.0", "values": "{}",
                },
            });
            terraform_resource("helm_release", release, &attributes)
        }))
    }

    fn write_json(&self, name: &str, indent: &str, document: &Value) {
        let file = self.create(name);
        if indent.is_empty() {
            return serde_json::to_writer(file, document).unwrap();
        }
        let formatter = serde_json::ser::PrettyFormatter::with_indent(indent.as_bytes());
        let mut serializer = serde_json::Serializer::with_formatter(file, formatter);
        document.serialize(&mut serializer).unwrap();
    }
}

/// A stack that has imported every object.
fn pulumi_export(deployed: &[(Value, Value)]) -> Value {
    let marked = |object: &Value| {
        let mut object = object.clone();
        if object["kind"] == "Secret" {
            object["data"] = stack::secret(&object["data"]);
        }
        object
    };
    let objects = deployed.iter().map(|(declared, live)| {
        let mut resource = stack::object("default", &marked(declared), &marked(live));
        resource["importID"] = resource["id"].clone();
        resource
    });
    let provider = stack::provider("default", &json!({"version": "4.32.0"}));
    stack::export(&json!({}), [provider].into_iter().chain(objects))
}

/// A state with a `kubernetes_manifest` for each object.
fn manifest_state(deployed: &[(Value, Value)]) -> Value {
    let resources = deployed.iter().enumerate();
    terraform_state(resources.map(|(index, (declared, live))| {
        let attributes = json!({"manifest": declared, "object": live});
        terraform_resource("kubernetes_manifest", index, &attributes)
    }))
}

/// As `tofu show -json` prints it.
fn terraform_state(resources: impl Iterator<Item = Value>) -> Value {
    json!({
        "format_version": "1.0",
        "terraform_version": "1.11.5",
        "values": {"root_module": {"resources": Vec::from_iter(resources)}},
    })
}

fn terraform_resource(type_name: &str, index: usize, attributes: &Value) -> Value {
    let (provider, _) = type_name.split_once('_').unwrap();
    json!({
        "address": format!("{type_name}.fleet[{index}]"),
        "mode": "managed",
        "type": type_name,
        "provider_name": format!("registry.opentofu.org/hashicorp/{provider}"),
        "values": attributes,
    })
}

fn application(release: usize, objects: &[Value]) -> Value {
    let resources = objects.iter().map(|object| {
        let api_version = object["apiVersion"].as_str().unwrap();
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        json!({
            "group": group, "version": version, "kind": object["kind"], "status": "Synced",
            "namespace": object["metadata"]["namespace"], "name": object["metadata"]["name"],
        })
    });
    let resources = Vec::from_iter(resources);
    json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": {"name": format!("app{release}")},
        "spec": {"destination": {"name": "in-cluster", "namespace": namespace(release)}},
        "status": {
            "sync": {"status": "Synced", "revision": "main"},
            "history": [{"revision": "main"}],
            "operationState": {"phase": "Succeeded", "syncResult": {"resources": resources}},
            "resources": resources,
        },
    })
}

/// Where the API server has an object of the fleet's kinds.
fn path_of(object: &Value) -> String {
    let text = |key: &str| object["metadata"][key].as_str().unwrap();
    let (.., list) = LISTS.iter().find(|list| object["kind"] == list.1).unwrap();
    let (root, plural) = list.rsplit_once('/').unwrap();
    let (namespace, name) = (text("namespace"), text("name"));
    format!("{root}/namespaces/{namespace}/{plural}/{name}")
}
