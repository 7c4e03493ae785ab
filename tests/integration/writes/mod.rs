//! `apply` and the forecast, against the real tools. Seeded objects are deployed, edited by hand and
//! changed. The next deploy must leave each as `apply` says, whole, and do what the report says.
//!
//! `WRITES_SEED` and `WRITES_COPIES` draw other objects, and more of them.

mod draw;

use std::collections::BTreeMap;

use driftsift::apply::{Way, applied};
use serde_json::{Value, json};

use crate::support::corpus::as_file;
use crate::support::fate;
use crate::support::http::{self, Reply};
use crate::support::report::{Finding, Report};
use crate::support::samples::{SPEC, write_spec};
use crate::support::sandbox::Sandbox;
use draw::{Dice, edit_between};

const FILES: &str = "--manifests chart/templates --base-manifests base";
const HELM_3: &str = "helm upgrade --install shop ./chart --disable-openapi-validation";
const HELM_4: &str = "helm4 upgrade --install shop ./chart --disable-openapi-validation";
const KUBECTL: &str = "kubectl apply --validate=false -f chart/templates";

const fn server_side(manager: &'static str, forces: bool) -> Way {
    Way::ServerSide { manager, forces }
}

#[test]
fn kubectl_client_side() {
    hold(1, KUBECTL, Way::ThreeWay, None);
}

#[test]
fn kubectl_server_side() {
    let deploy = format!("{KUBECTL} --server-side");
    hold(2, &deploy, server_side("kubectl", false), None);
}

#[test]
fn kubectl_server_side_after_a_creation() {
    let deploys = [
        "kubectl create --validate=false -f chart/templates",
        &format!("{KUBECTL} --server-side"),
    ];
    hold_after(8, deploys, server_side("kubectl", false), None);
}

#[test]
fn kubectl_server_side_after_client_side() {
    let deploys = [KUBECTL, &format!("{KUBECTL} --server-side")];
    hold_after(9, deploys, server_side("kubectl", false), None);
}

#[test]
fn kubectl_forcing_as_a_controller_does() {
    let deploy =
        format!("{KUBECTL} --server-side --force-conflicts --field-manager argocd-controller");
    hold(3, &deploy, server_side("argocd-controller", true), None);
}

#[test]
fn helm_3() {
    hold(4, HELM_3, Way::ThreeWay, Some(""));
}

#[test]
fn helm_3_replacing() {
    let deploy = format!("{HELM_3} --force");
    hold(5, &deploy, Way::Replacement, Some("forceUpdate: true"));
}

#[test]
fn helm_4_server_side() {
    hold(6, HELM_4, server_side("helm", false), Some(""));
}

#[test]
fn helm_4_client_side() {
    let deploy = format!("{HELM_4} --server-side=false");
    hold(7, &deploy, Way::ThreeWay, Some(""));
}

/// One object, as it was deployed and as the code now has it.
struct Subject {
    recorded: Value,
    desired: Value,
    edit: Value,
}

fn hold(seed: u64, deploy: &str, way: Way, release: Option<&str>) {
    hold_after(seed, [deploy; 2], way, release);
}

/// `release` is the rest of the spec, for a deploy by Helm.
fn hold_after(seed: u64, [first, deploy]: [&str; 2], way: Way, release: Option<&str>) {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let mut sandbox = Sandbox::new();
    let text = include_str!("objects.yaml").replace("NS", &sandbox.namespace);
    let templates: Value = serde_saphyr::from_str(&text).unwrap();
    let definition = &templates["definition"];
    let allows_repeats = !matches!(way, Way::ServerSide { .. });
    let first_seed = (setting("WRITES_SEED", 0) * 10 + seed) << 20;
    let copies = (0..setting("WRITES_COPIES", 3)).flat_map(|_| templates["objects"].as_array());
    let subjects = (copies.flatten().zip(first_seed..))
        .map(|(template, seed)| Subject::draw(template, seed, allows_repeats));
    let subjects = Vec::from_iter(subjects);

    sandbox.write("definition.json", definition);
    sandbox.defer("kubectl delete --wait=false -f definition.json");
    sandbox.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0}",
    );
    let file = |body: fn(&Subject) -> Value| as_file(subjects.iter().map(body));
    sandbox.write("base/all.yaml", file(|it| it.recorded.clone()));
    sandbox.sh(&format!(
        "kubectl create -f definition.json; until_true kubectl get widgets.$NS.example.com
         until_true kubectl get serviceaccount default
         cp -r base chart/templates; {first}
         git init -q; commit base"
    ));
    for subject in &subjects {
        // The server refuses a few. One who applies a whole copy shares every field that it has.
        let query = match subject.edit.get("kind") {
            Some(_) => "fieldManager=k9s&force=true",
            None => "fieldManager=kubectl-edit",
        };
        subject.send(&sandbox, "PATCH", query, &subject.edit);
    }
    sandbox.write("chart/templates/all.yaml", file(|it| it.desired.clone()));
    if let Some(inputs) = release {
        sandbox.set_env("HELM_BIN", deploy.split(' ').next().unwrap());
        write_spec(&sandbox, &format!("chart: ./chart, {inputs}"));
    }
    // Only the command shows that the next deploy is not like the last.
    let command = format!("--base-ref HEAD -- {deploy}");
    let files = if first == deploy { FILES } else { &command };
    let arguments = format!("--format json {}", release.map_or(files, |_| SPEC));
    let report = Report::from_outcome(sandbox.check(&arguments).run());
    let read_all = || Vec::from_iter(subjects.iter().map(|it| it.read(&sandbox)));
    let before = read_all();
    let outcome = sandbox.try_sh(deploy);

    let (mut faults, mut deployed) = (Vec::new(), 0);
    for ((subject, before), after) in subjects.iter().zip(&before).zip(&read_all()) {
        let is_custom = subject.desired["kind"] == "Widget";
        let way = match way {
            Way::ThreeWay if is_custom && release.is_some() => Way::TwoWay,
            way => way,
        };
        let sent = subject.sent(before, release.is_some());
        let result = applied(way, [&subject.recorded, &sent, before], definition);
        let is_deployed = after["metadata"]["annotations"]["edition"] == "second";
        deployed += usize::from(is_deployed);
        let of_result = match result {
            Some(result) if is_deployed => compare(&result, before, after),
            Some(result) => subject.need_refusal(&sandbox, result, before),
            None => is_deployed.then(|| "apply refuses it".to_owned()),
        };
        let of_report = judge_report(&report, before, is_deployed.then_some(after));
        faults.extend(of_result.into_iter().chain(of_report).map(|fault| {
            let (name, Subject { recorded, edit, .. }) = (&sent["metadata"]["name"], subject);
            format!("{name}: {fault}\n  recorded {recorded}\n  edit {edit}\n  sent {sent}")
        }));
    }
    assert!(faults.is_empty(), "{}\n{outcome}", faults.join("\n"));
    println!("{deployed} of {} were deployed", subjects.len());
    assert!(deployed > subjects.len() / 5, "most fail\n{outcome}");
}

impl Subject {
    fn draw(template: &Value, seed: u64, allows_repeats: bool) -> Self {
        let draw = |variations: &[u64]| {
            let dice = Dice {
                seed,
                variations,
                allows_repeats,
            };
            let mut object = dice.draw(template, "").unwrap();
            object["metadata"]["name"] = format!("object-{seed}").into();
            object
        };
        let recorded = draw(&[]);
        // The code may take the edit over, change something else, or do both.
        let mut desired =
            draw([&[][..], &[1], &[2], &[2], &[2, 1], &[2, 3], &[3]][seed as usize % 7]);
        // Only a write that succeeds can leave this behind.
        desired["metadata"]["annotations"]["edition"] = "second".into();
        Self {
            edit: match seed % 11 {
                0 | 1 => draw(&[1]),
                _ => edit_between(&recorded, &draw(&[1])),
            },
            recorded,
            desired,
        }
    }

    /// Helm adds its marks.
    fn sent(&self, live: &Value, is_in_release: bool) -> Value {
        let mut sent = self.desired.clone();
        if is_in_release {
            let metadata = &mut sent["metadata"];
            metadata["labels"]["app.kubernetes.io/managed-by"] = "Helm".into();
            metadata["annotations"]["meta.helm.sh/release-name"] = "shop".into();
            metadata["annotations"]["meta.helm.sh/release-namespace"] =
                live["metadata"]["namespace"].clone();
        }
        sent
    }

    fn send(&self, sandbox: &Sandbox, method: &str, query: &str, content: &Value) -> Reply {
        let text = |pointer| self.recorded.pointer(pointer).unwrap().as_str().unwrap();
        let (version, name) = (text("/apiVersion"), text("/metadata/name"));
        let root = if version == "v1" { "api" } else { "apis" };
        let plural = format!("{}s", text("/kind").to_lowercase()).replace("ys", "ies");
        let plural = plural.replace("sss", "sses");
        let namespace = &sandbox.namespace;
        let path = format!("/{root}/{version}/namespaces/{namespace}/{plural}/{name}?{query}");
        let request = sandbox.plane.request(&sandbox.plane.admin(), method, &path);
        let request = match method {
            "GET" => request,
            "PUT" => request.header("content-type", "application/json"),
            _ if query.contains("force") => {
                request.header("content-type", "application/apply-patch+yaml")
            }
            _ => request.header("content-type", "application/merge-patch+json"),
        };
        http::send(request.body(content.to_string())).unwrap()
    }

    fn read(&self, sandbox: &Sandbox) -> Value {
        self.send(sandbox, "GET", "", &json!({})).json()
    }

    /// Where the deploy has failed, the server must refuse the result too.
    fn need_refusal(&self, sandbox: &Sandbox, mut result: Value, live: &Value) -> Option<String> {
        result["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"].clone();
        let reply = self.send(sandbox, "PUT", "dryRun=All", &result);
        (reply.status == 200).then(|| format!("the deploy failed, and yet this is valid: {result}"))
    }
}

/// Every scalar and every empty map, by its place.
fn flatten(value: &Value, place: String, all: &mut BTreeMap<String, Value>) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            for (name, field) in fields {
                flatten(field, format!("{place}/{name}"), all);
            }
        }
        Value::Array(items) => {
            for (at, item) in items.iter().enumerate() {
                flatten(item, format!("{place}/{at}"), all);
            }
        }
        Value::Null => {}
        other => drop(all.insert(place, other.clone())),
    }
}

/// Whole objects, but for the cluster's own records, new node ports, the order of finalizers and the
/// spelling of a quantity.
fn compare(result: &Value, before: &Value, after: &Value) -> Option<String> {
    const RECORDS: [&str; 10] = [
        "/status",
        "/metadata/managedFields",
        "/metadata/namespace",
        "/metadata/uid",
        "/metadata/generation",
        "/metadata/resourceVersion",
        "/metadata/creationTimestamp",
        "/metadata/annotations/kubectl.kubernetes.io/last-applied-configuration",
        "/metadata/annotations/deployment.kubernetes.io/revision",
        "/metadata/annotations/deprecated.daemonset.template.generation",
    ];
    let [mut said, held, mut left] = [result, before, after].map(|object| {
        let (mut object, mut all) = (object.clone(), BTreeMap::new());
        if let Some(Value::Array(set)) = object.pointer_mut("/metadata/finalizers") {
            set.sort_by_key(Value::to_string);
        }
        flatten(&object, String::new(), &mut all);
        all.retain(|place, _| !RECORDS.iter().any(|record| place.starts_with(record)));
        all
    });
    left.retain(|place, port| !place.ends_with("/nodePort") || held.values().any(|it| it == port));
    for value in said.values_mut().filter(|value| **value == 0.5) {
        *value = "500m".into();
    }
    let only_in = |one: &BTreeMap<String, Value>, other: &BTreeMap<String, Value>| {
        let extra = one.iter().filter(|(at, it)| other.get(*at) != Some(it));
        Vec::from_iter(extra.map(|(place, value)| format!("{place}={value}"))).join(" ")
    };
    let (wrong, missed) = (only_in(&said, &left), only_in(&left, &said));
    (said != left).then(|| format!("apply says {wrong}, and the deploy left {missed}"))
}

/// `after` is none if the deploy failed on this object.
fn judge_report(report: &Report, before: &Value, after: Option<&Value>) -> Option<String> {
    let is_its = |finding: &&Finding| finding.resource.name == before["metadata"]["name"];
    let findings = Vec::from_iter(report.findings.iter().filter(is_its));
    let is_silent = |it: &Finding| it.note.as_ref().is_some_and(|it| it.contains("succeeds"));
    let mut failures = findings.iter().filter(|it| it.fails_deploy);
    let fault = match after {
        None => failures.next().is_none().then_some("fails".to_owned()),
        Some(_) if failures.any(|it| !is_silent(it)) => Some("does not fail".to_owned()),
        Some(_) if findings.iter().any(|it| it.fails_deploy) => None,
        Some(after) => {
            let restarts = before["spec"]["template"] != after["spec"]["template"]
                && after["kind"] != "Job"
                && after["spec"]["updateStrategy"]["type"] != "OnDelete";
            let misjudged = |it: &&Finding| fate::misjudged(it, before, after);
            (restarts != findings.iter().any(|it| it.restarts))
                .then(|| format!("restarts: {restarts}"))
                .or_else(|| findings.iter().find_map(misjudged))
        }
    };
    let lines = findings.iter().map(|it| format!("\n    {it}"));
    fault.map(|it| format!("against the report, it {it}{}", String::from_iter(lines)))
}
