//! Copies of valid objects with one slip each. A dry run says which of them the server refuses.

use std::collections::HashSet;

use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::SETTINGS;
use crate::support::http;
use crate::support::sandbox::Sandbox;

const CORPUS: &str = include_str!("../../validity/corpus.yaml");
const DEFINITION: &str = include_str!("../../validity/definition.yaml");
const WITNESSES: &str = include_str!("../../validity/witnesses.txt");
const CHECKS: &str = include_str!("../../../src/kubernetes/validate/checks/checks.txt");

const CLUSTER_SCOPED: &str = "ClusterRole ClusterRoleBinding CustomResourceDefinition IngressClass \
                              Namespace PersistentVolume PriorityClass StorageClass \
                              ValidatingWebhookConfiguration";

#[derive(Debug)]
struct Slip {
    object: String,
    pointer: String,
    /// None removes what is there.
    value: Option<Value>,
}

/// Each witness, and the row that it is for.
fn witnesses() -> impl Iterator<Item = (Slip, &'static str)> {
    let lines = WITNESSES.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| {
        let [object, pointer, value, row] = Vec::from_iter(line.split('\t'))[..] else {
            panic!("{line}");
        };
        let value = (value != "remove").then(|| serde_json::from_str(value).unwrap());
        (
            Slip {
                object: object.into(),
                pointer: pointer.into(),
                value,
            },
            row,
        )
    })
}

#[test]
fn every_row_has_a_witness() {
    let witnessed = HashSet::<_>::from_iter(witnesses().map(|(_, row)| row));
    for section in CHECKS.split("\n[").skip(1) {
        let (types, rows) = section.split_once("]\n").unwrap();
        // The control plane is too new for the rows that have lapsed.
        let is_row =
            |row: &&str| !row.is_empty() && !row.starts_with('#') && !row.ends_with("until 1.31");
        for row in rows.lines().filter(is_row) {
            let is_witnessed = |name| witnessed.contains(&*format!("{name}: {row}"));
            assert!(types.split(' ').any(is_witnessed), "[{types}] {row}");
        }
    }
}

#[test]
fn each_witness_is_refused_by_both() {
    let slips = Vec::from_iter(witnesses().map(|(slip, _)| slip));
    for (slip, answers) in slips.iter().zip(ask_both(&slips, false)) {
        assert!(answers.iter().all(Option::is_some), "{slip:?}: {answers:?}");
    }
}

#[test]
fn random_slips_under_client_side_apply() {
    hold_random_slips(false);
}

#[test]
fn random_slips_under_server_side_apply() {
    hold_random_slips(true);
}

fn hold_random_slips(is_server_side: bool) {
    let corpus: Value = serde_saphyr::from_str(CORPUS).unwrap();
    let mut random = fastrand::Rng::with_seed(u64::from(is_server_side));
    let mut slips = Vec::new();
    for (name, object) in corpus.as_object().unwrap() {
        let mut pointers = Vec::new();
        find_pointers(object, "", &mut pointers);
        pointers
            .retain(|it| !["/apiVersion", "/kind", "/metadata", "/metadata/name"].contains(&&**it));
        let slip = |pointer: &str, value| Slip {
            object: name.clone(),
            pointer: pointer.into(),
            value,
        };
        slips.push(slip("/kind", Some(object["kind"].clone())));
        for _ in 0..pointers.len().div_ceil(4) {
            let pointer = random.choice(&pointers).unwrap();
            slips.push(slip(
                pointer,
                mistake(object.pointer(pointer).unwrap(), &mut random),
            ));
        }
    }
    let (mut refused, mut missed) = (0, Vec::new());
    for (slip, [server, forecast]) in slips.iter().zip(ask_both(&slips, is_server_side)) {
        assert!(
            server.is_some() || forecast.is_none(),
            "a false alarm on {slip:?}: {forecast:?}"
        );
        assert!(
            server.is_none() || slip.pointer != "/kind",
            "the corpus is invalid: {server:?}"
        );
        refused += usize::from(server.is_some());
        missed.extend(server.filter(|_| forecast.is_none()));
    }
    assert!(
        refused > 100 && missed.len() * 20 <= refused,
        "of {refused}: {missed:#?}"
    );
}

fn find_pointers(value: &Value, pointer: &str, found: &mut Vec<String>) {
    let fields = value
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, it)| (key.replace('/', "~1"), it));
    let items = value.as_array().into_iter().flatten().enumerate();
    for (step, inner) in fields.chain(items.map(|(index, it)| (index.to_string(), it))) {
        found.push(format!("{pointer}/{step}"));
        find_pointers(inner, &format!("{pointer}/{step}"), found);
    }
}

fn mistake(value: &Value, random: &mut fastrand::Rng) -> Option<Value> {
    let mut forms = match value {
        Value::Bool(flag) => vec![json!(!flag), json!("true")],
        Value::Number(_) => vec![json!(0), json!(-1), json!(80800), json!("7")],
        Value::String(text) => vec![
            json!(""),
            json!(text.to_uppercase()),
            json!(format!("{text} x!")),
            json!(7),
        ],
        Value::Array(items) => vec![
            json!([]),
            json!([&items[..], &items[..1]].concat()),
            items[0].clone(),
        ],
        _ => vec![json!({}), json!({"unknown": "1"}), json!([])],
    };
    forms.push(Value::Null);
    forms.get(random.usize(..=forms.len())).cloned()
}

impl Slip {
    /// `TEXT9` stands for nine letters.
    fn apply(&self, corpus: &Value, name: &str, filler: &Regex) -> Value {
        let mut object = corpus[&self.object].clone();
        let (holder, step) = self.pointer.rsplit_once('/').unwrap();
        match (object.pointer_mut(holder).unwrap(), self.value.clone()) {
            (Value::Array(items), None) => drop(items.remove(step.parse().unwrap())),
            (Value::Array(items), Some(value)) => items[step.parse::<usize>().unwrap()] = value,
            (Value::Object(fields), None) => drop(fields.remove(&step.replace("~1", "/"))),
            (holder, value) => holder[step.replace("~1", "/")] = value.unwrap(),
        }
        let text = object.to_string().replace("NAME", name);
        let text = filler.replace(&text, |found: &Captures| {
            "x".repeat(found[1].parse().unwrap())
        });
        serde_json::from_str(&text).unwrap()
    }
}

/// For each slip, why the server refuses to create the object, and why driftsift says that it will.
fn ask_both(slips: &[Slip], is_server_side: bool) -> Vec<[Option<String>; 2]> {
    let mut sandbox = Sandbox::new();
    let group = format!("{}.example.com", sandbox.namespace);
    let corpus: Value = serde_saphyr::from_str(&CORPUS.replace("GROUP", &group)).unwrap();
    let filler = Regex::new(r"TEXT(\d+)").unwrap();
    let objects = slips.iter().enumerate();
    let objects = Vec::from_iter(
        objects.map(|(at, slip)| slip.apply(&corpus, &format!("slip{at}"), &filler)),
    );
    let documents = objects.iter().map(|object| format!("\n---\n{object}"));
    sandbox.write("old.yaml", SETTINGS);
    sandbox.write(
        "new.yaml",
        SETTINGS.to_owned() + &String::from_iter(documents),
    );
    sandbox.write("definition.yaml", DEFINITION.replace("GROUP", &group));
    sandbox.defer("kubectl delete -f definition.yaml --wait=false");
    sandbox.sh(&format!(
        "kubectl apply --server-side={is_server_side} -f old.yaml -f definition.yaml
         until_true kubectl get pools.{group}"
    ));
    let report = sandbox
        .check("--manifests new.yaml --base-manifests old.yaml")
        .report();
    let answers = objects.iter().map(|object| {
        let findings = report
            .findings
            .iter()
            .filter(|it| object["metadata"]["name"] == it.resource.name);
        let mut notes = findings
            .filter(|it| it.fails_deploy)
            .filter_map(|it| it.note.clone());
        let forecast = notes.find(|note| note.starts_with("The API server refuses it"));
        [dry_run(&sandbox, object, is_server_side), forecast]
    });
    answers.collect()
}

fn dry_run(sandbox: &Sandbox, object: &Value, is_server_side: bool) -> Option<String> {
    let text = |pointer| object.pointer(pointer).unwrap().as_str().unwrap();
    let (version, kind) = (text("/apiVersion"), text("/kind"));
    let root = if version == "v1" { "api" } else { "apis" };
    let is_namespaced = CLUSTER_SCOPED.split(' ').all(|it| it != kind);
    let scope = is_namespaced.then(|| format!("/namespaces/{}", sandbox.namespace));
    let plural = format!("{}s", kind.to_lowercase())
        .replace("sss", "sses")
        .replace("cys", "cies");
    let mut path = format!("/{root}/{version}{}/{plural}", scope.unwrap_or_default());
    let (mut method, mut content_type) = ("POST", "application/json");
    if is_server_side {
        path = format!("{path}/{}", text("/metadata/name"));
        (method, content_type) = ("PATCH", "application/apply-patch+yaml");
    }
    let path = format!("{path}?dryRun=All&fieldValidation=Strict&fieldManager=test");
    let request = sandbox.plane.request(&sandbox.plane.admin(), method, &path);
    let reply = http::send(
        request
            .header("content-type", content_type)
            .body(object.to_string()),
    )
    .unwrap();
    assert_ne!(reply.status, 404, "{path}");
    (reply.status >= 300).then(|| reply.json()["message"].to_string())
}
