//! Seeded edits by hand under each deployer: each is reported, a repair undoes it, and the real
//! tool can then change the same fields. In a custom resource, it is also reported after a
//! controller has written the whole object back.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::corpus::{MUTABLE, as_file, marks_in, object};
use crate::support::http;
use crate::support::report::Verdict;
use crate::support::sandbox::Sandbox;

const COPIES: usize = 10;
const MANIFESTS: &str = "--manifests chart/templates/all.yaml";

#[test]
fn under_client_side_apply() {
    edit_repair_and_deploy(
        1,
        "kubectl apply --validate=false -f chart/templates",
        MANIFESTS,
    );
}

#[test]
fn under_server_side_apply() {
    edit_repair_and_deploy(
        2,
        "kubectl apply --validate=false --server-side -f chart/templates",
        MANIFESTS,
    );
}

#[test]
fn under_helm_3() {
    edit_repair_and_deploy(3, "helm upgrade --install shop ./chart", "--release shop");
}

#[test]
fn under_helm_4() {
    edit_repair_and_deploy(4, "helm4 upgrade --install shop ./chart", "--release shop");
}

fn edit_repair_and_deploy(seed: u64, deploy: &str, source: &str) {
    let (mut random, sandbox) = (Rng::with_seed(seed), Sandbox::new());
    let templates = MUTABLE.iter().cycle().take(COPIES * MUTABLE.len());
    let named = Vec::from_iter(
        templates
            .enumerate()
            .map(|(index, template)| (format!("object-{index}"), *template)),
    );
    let deploy = |is_changed: bool| {
        let objects = named
            .iter()
            .map(|(name, template)| object(template, name, |_| is_changed));
        sandbox.write("chart/templates/all.yaml", as_file(objects));
        sandbox.sh(deploy);
        sandbox.check(source).report().assert_clean();
    };
    sandbox.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0}",
    );
    deploy(false);

    let edited = named
        .iter()
        .filter(|(name, template)| edit(&sandbox, &mut random, name, template));
    let edited = BTreeSet::from_iter(edited.map(|(name, _)| name));
    assert!(
        edited.len() > named.len() / 2,
        "the server refused most edits"
    );
    let report = sandbox.check(source).report();
    let real = report
        .findings
        .iter()
        .filter(|finding| finding.verdict == Verdict::Real);
    assert_eq!(
        BTreeSet::from_iter(real.map(|finding| &finding.resource.name)),
        edited,
        "{report}"
    );

    let repair = |ids: &str| {
        sandbox
            .as_admin(&format!("repair {source} --yes {ids}"))
            .run()
    };
    repair("").assert_hides("cedar-bridge-19");
    // Only what would destroy a secret is left, until it is named.
    let left = sandbox.check(source).report();
    let ids = left.findings.iter().map(|finding| {
        assert_eq!(finding.resource.kind, "Secret", "{left}");
        format!(" --finding {}", finding.id)
    });
    let named = repair(&String::from_iter(ids));
    named.assert_exit(0).assert_hides("cedar-bridge-19");
    sandbox.check(source).report().assert_clean();
    deploy(true);
}

/// Makes one edit, and returns whether the server took it.
fn edit(sandbox: &Sandbox, random: &mut Rng, name: &str, template: &str) -> bool {
    let declared = object(template, name, |_| false);
    let mark = random.usize(..marks_in(template));
    let other = object(template, name, |at| at == mark);
    let mut places = Vec::new();
    for key in ["data", "spec", "rules"]
        .into_iter()
        .filter(|key| declared.get(key).is_some())
    {
        collect_places(&declared[key], &format!("/{key}"), &mut places);
    }
    // To take away a field that has its default is no edit.
    places.retain(|place| !place.ends_with("/sessionAffinity"));
    let json_patch = |operations: Value| ("PATCH", "application/json-patch+json", operations);
    let (method, content_type, content) = match (random.usize(..6), random.choice(places)) {
        (0, _) => ("DELETE", "application/json", json!({})),
        (1 | 2, Some(place)) => json_patch(json!([{"op": "remove", "path": place}])),
        (3, _) if declared["kind"] == "Deployment" => {
            let container = "/spec/template/spec/containers/1";
            json_patch(json!([
                {"op": "move", "from": format!("{container}/env/1"), "path": format!("{container}/env/0")},
                {"op": "add", "path": format!("{container}/livenessProbe"), "value": {"tcpSocket": {"port": 80}}},
                {"op": "add", "path": format!("{container}/args/1"), "value": "debug"},
            ]))
        }
        _ => ("PATCH", "application/strategic-merge-patch+json", other),
    };
    let (version, kind) = (
        declared["apiVersion"].as_str().unwrap(),
        declared["kind"].as_str().unwrap(),
    );
    let root = if version == "v1" { "api" } else { "apis" };
    let manager = random.choice(["kubectl-edit", "k9s", "curl"]).unwrap();
    let path = format!(
        "/{root}/{version}/namespaces/{}/{}s/{name}?fieldManager={manager}",
        sandbox.namespace,
        kind.to_lowercase()
    );
    send(sandbox, method, &path, content_type, &content).is_some()
}

/// The server's answer, if it took the request.
pub(crate) fn send(
    sandbox: &Sandbox,
    method: &str,
    path: &str,
    content_type: &str,
    content: &Value,
) -> Option<Value> {
    let request = sandbox.plane.request(&sandbox.plane.admin(), method, path);
    let request = request.header("content-type", content_type);
    let reply = http::send(request.body(content.to_string())).unwrap();
    (reply.status == 200).then(|| serde_json::from_slice(&reply.body).unwrap())
}

pub(crate) fn collect_places(value: &Value, pointer: &str, places: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map
            .iter()
            .map(|(key, child)| (key.clone(), child))
            .collect(),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(index, item)| (index.to_string(), item))
            .collect(),
        _ => Vec::new(),
    };
    for (key, child) in children {
        places.push(format!("{pointer}/{key}"));
        collect_places(child, &format!("{pointer}/{key}"), places);
    }
}

const STORE_DEFINITION: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: stores.$NS.example.com}
spec:
  group: $NS.example.com
  scope: Namespaced
  names: {kind: Store, plural: stores}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
";

#[test]
fn in_custom_resources_that_a_controller_writes_back() {
    for (seed, deploy, source) in [
        (5, "kubectl apply -f chart/templates", MANIFESTS),
        (
            6,
            "kubectl apply --server-side -f chart/templates",
            MANIFESTS,
        ),
        (7, "helm install shop ./chart", "--release shop"),
        (8, "helm4 install shop ./chart", "--release shop"),
    ] {
        edit_and_write_back(seed, deploy, source);
    }
}

fn edit_and_write_back(seed: u64, deploy: &str, source: &str) {
    const STORES: usize = 40;
    let (mut random, mut sandbox) = (Rng::with_seed(seed), Sandbox::new());
    let api_version = format!("{}.example.com/v1", sandbox.namespace);
    let spec = json!({
        "version": "eight",
        "plugins": ["audit", "backup"],
        "nodeSets": [
            {"name": "data", "count": 3, "roles": ["hot", "warm"], "zones": [{"id": "a"}, {"id": "b"}]},
            {"name": "edge", "count": 1, "limits": {"disk": "small", "queue": 20}},
        ],
    });
    let names = Vec::from_iter((0..STORES).map(|index| format!("store-{index}")));
    let stores = names.iter().map(|name| {
        json!({"apiVersion": api_version, "kind": "Store", "metadata": {"name": name}, "spec": spec})
    });
    sandbox.write("chart/templates/all.yaml", as_file(stores));
    sandbox.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0}",
    );
    sandbox.write("crd.yaml", STORE_DEFINITION);
    sandbox.defer("kubectl delete --wait=false -f crd.yaml");
    sandbox.sh(&format!(
        "kubectl apply -f crd.yaml; until_true kubectl get stores.$NS.example.com; {deploy}"
    ));

    let mut edited = BTreeSet::new();
    for name in &names {
        let path = format!(
            "/apis/{api_version}/namespaces/{}/stores/{name}",
            sandbox.namespace
        );
        let put = |place: &str, manager: &str, store: &Value| {
            let path = format!("{path}{place}?fieldManager={manager}");
            send(&sandbox, "PUT", &path, "application/json", store).unwrap()
        };
        let write_back = |mut store: Value, round: u32| {
            stamp_items(&mut store["spec"], round);
            store = put("", "store-operator", &store);
            store["status"] = json!({"round": round});
            put("/status", "store-operator", &store)
        };
        let mut store = send(&sandbox, "GET", &path, "application/json", &json!({})).unwrap();
        if random.bool() {
            store = write_back(store, 1);
        }
        if random.usize(..4) > 0 {
            edit_in_place(&mut random, &spec, &mut store["spec"]);
            store = put(
                "",
                random.choice(["kubectl-edit", "k9s", "curl"]).unwrap(),
                &store,
            );
            edited.insert(name);
        }
        write_back(store, 2);
    }
    let report = sandbox.check(source).report();
    let noticed = report.findings.iter().map(|finding| &finding.resource.name);
    assert_eq!(BTreeSet::from_iter(noticed), edited, "{report}");
}

/// Changes every list of maps, as filling in defaults does, so that the writer comes to own it.
fn stamp_items(value: &mut Value, round: u32) {
    match value {
        Value::Object(map) => map.values_mut().for_each(|it| stamp_items(it, round)),
        Value::Array(items) => {
            for item in items.iter_mut().filter(|item| item.is_object()) {
                stamp_items(item, round);
                item["round"] = round.into();
            }
        }
        _ => {}
    }
}

/// Changes or removes something that is declared, or adds to a list or reorders it.
fn edit_in_place(random: &mut Rng, declared: &Value, live: &mut Value) {
    let mut places = Vec::new();
    collect_places(declared, "", &mut places);
    if random.bool() {
        places.retain(|place| declared.pointer(place).is_some_and(Value::is_array));
    }
    let place = random.choice(places).unwrap();
    match (live.pointer_mut(&place).unwrap(), random.usize(..4)) {
        (Value::Array(items), 0) => items.swap(0, 1),
        (Value::Array(items), 1 | 2) => {
            let item = if items[0].is_object() {
                json!({"name": "extra"})
            } else {
                json!("extra")
            };
            items.insert(random.usize(..=items.len()), item);
        }
        (Value::String(text), 0) => *text = text.to_uppercase(),
        (scalar @ (Value::String(_) | Value::Number(_)), 1 | 2) => *scalar = json!(7),
        _ => {
            let (parent, key) = place.rsplit_once('/').unwrap();
            match live.pointer_mut(parent).unwrap() {
                Value::Array(items) => drop(items.remove(key.parse().unwrap())),
                map => drop(map.as_object_mut().unwrap().remove(key)),
            }
        }
    }
}
