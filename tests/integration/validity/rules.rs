//! Rules in CEL that the interpreter alone would answer otherwise than the API server.

use serde_json::{Map, Value, json};

use super::{SETTINGS, assert_as_the_server};
use crate::support::sandbox::Sandbox;

/// Each rule, and whether the forecast must know its answer.
const RULES: [(&str, bool); 21] = [
    ("self.set == ['a', 'b']", true),
    ("self.set != ['a', 'b']", true),
    ("self.set == ['a', 'c']", true),
    ("['a', 'b'] == self.set", true),
    ("self.list == ['c', 'd']", true),
    ("self.keyed[0] == self.keyed[1]", true),
    ("self.set[0] == 'b'", true),
    ("self.set.map(it, it + '!') == ['a!', 'b!']", true),
    ("size(self.list + ['c']) == 2", true),
    ("size(self.set + ['a']) == 2", false),
    (r"self.text.matches('^\\w+$')", true),
    (r"self.text.matches('^n[^\\w]$')", true),
    (r"self.text.matches('n\\b')", true),
    (r"self.text.find('\\w+') == 'n'", true),
    ("self.text.matches('--')", true),
    ("self.text.matches('^[[:alpha:]][^&&n]$')", true),
    ("self.text.matches('^[][n]é$')", true),
    ("self.text.matches('^[a-m[]')", true),
    ("string(duration('1h')) == '3600s'", false),
    ("string(1000000.0) == '1e+06'", false),
    ("string(size(self.set)) == '3'", true),
];

fn definition(group: &str) -> Value {
    let text = json!({"type": "string", "maxLength": 9});
    let list_of = |items: &Value, kind| {
        json!({
            "type": "array", "maxItems": 3, "items": items, "x-kubernetes-list-type": kind,
        })
    };
    let named = json!({"type": "object", "required": ["name"], "properties": {"name": text}});
    let mut keyed = list_of(&named, "map");
    keyed["x-kubernetes-list-map-keys"] = json!(["name"]);
    let fields = json!({
        "text": text, "list": list_of(&text, "atomic"), "set": list_of(&text, "set"),
        // Two lists of objects can be compared only if they share a schema.
        "keyed": list_of(&keyed, "atomic"),
    });
    let case = |(at, (rule, _)): (usize, &(&str, bool))| {
        let node = json!({
            "type": "object", "properties": fields, "x-kubernetes-validations": [{"rule": rule}],
        });
        (format!("case{at}"), node)
    };
    let cases = Map::from_iter(RULES.iter().enumerate().map(case));
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("probes.{group}")},
        "spec": {
            "group": group, "scope": "Namespaced", "names": {"kind": "Probe", "plural": "probes"},
            "versions": [{
                "name": "v1", "served": true, "storage": true,
                "schema": {"openAPIV3Schema": {"type": "object", "properties": cases}},
            }],
        },
    })
}

#[test]
fn each_is_answered_as_by_the_server_or_not_at_all() {
    let mut sandbox = Sandbox::new();
    let group = format!("{}.example.com", sandbox.namespace);
    sandbox.write("old.yaml", SETTINGS);
    sandbox.write("definition.json", definition(&group));
    sandbox.defer("kubectl delete -f definition.json --wait=false");
    sandbox.sh(&format!(
        "kubectl apply -f old.yaml -f definition.json
         until_true kubectl get probes.{group}"
    ));
    let [a, b] = ["a", "b"].map(|name| json!({"name": name}));
    let probed = json!({
        "text": "né", "list": ["d", "c"], "set": ["b", "a"],
        "keyed": [[a, b], [b, a]],
    });
    sandbox.write("new/settings.yaml", SETTINGS);
    for at in 0..RULES.len() {
        let object = json!({
            "apiVersion": format!("{group}/v1"), "kind": "Probe",
            "metadata": {"name": format!("case{at}")}, format!("case{at}"): probed,
        });
        sandbox.write(&format!("new/case{at}.json"), object);
    }
    let real = sandbox
        .try_sh("kubectl apply --dry-run=server -f new")
        .to_string();
    let report = sandbox
        .check("--manifests new --base-manifests old.yaml")
        .report();
    for (at, (rule, is_known)) in RULES.iter().enumerate() {
        let name = format!("case{at}");
        let is_refused = !real.contains(&format!("/{name} created"));
        let mut findings = report.findings.iter();
        let is_foreseen = findings.any(|it| it.resource.name == name && it.fails_deploy);
        assert_eq!(is_foreseen, is_refused && *is_known, "{rule}\n{real}");
        assert!(*is_known || !is_refused, "{rule}\n{real}");
    }
}

#[test]
fn an_item_is_still_there_once_a_set_in_it_is_in_another_order() {
    let mut sandbox = Sandbox::new();
    let group = format!("{}.example.com", sandbox.namespace);
    let mut definition = definition(&group);
    let cases = "/spec/versions/0/schema/openAPIV3Schema/properties";
    let case = &mut definition.pointer_mut(cases).unwrap()["case0"];
    case["x-kubernetes-validations"] = json!([{"rule": "oldSelf.keyed.all(it, it in self.keyed)"}]);
    sandbox.write("definition.json", definition);
    let probe = |names: [&str; 2]| {
        let keyed = names.map(|name| json!({"name": name}));
        json!({
            "apiVersion": format!("{group}/v1"), "kind": "Probe", "metadata": {"name": "probe"},
            "case0": {"keyed": [keyed]},
        })
    };
    sandbox.write("old.yaml", probe(["a", "b"]));
    sandbox.defer("kubectl delete -f definition.json --wait=false");
    sandbox.sh("kubectl apply -f definition.json && until_true kubectl apply -f old.yaml");
    for (names, words) in [(["b", "a"], None), (["a", "c"], Some("forbids"))] {
        assert_as_the_server(&sandbox, "kubectl apply", &probe(names).to_string(), words);
    }
}
