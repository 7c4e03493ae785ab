//! Our renders and forecasts, held against what the real Argo CD did with `tests/argocd`.
//!
//! The dumps there are recorded by the test `record_the_real_argo_cd`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::support::report::{Comparison, Finding, Report, Verdict, drift};
use crate::support::sandbox::Sandbox;
use crate::support::tools;
use crate::support::workspace::Workspace;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/argocd");
const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";

/// Argo CD listens on every address, so the test runs itself again in a network that has only
/// loopback. Whatever it starts there ends with it.
#[test]
#[ignore = "takes minutes, needs Linux, and rewrites the recording"]
fn record_the_real_argo_cd() {
    const PROGRAMS: &str = "kustomize argocd-cli redis-server";
    if std::process::id() != 1 {
        tools::bin();
        tools::mentioned_in(PROGRAMS);
        let status = Command::new("unshare")
            .args([
                "--map-root-user",
                "--net",
                "--pid",
                "--kill-child",
                "--mount-proc",
            ])
            .args(["sh", "-c", r#"ip link set lo up && exec "$0" "$@""#])
            .arg(std::env::current_exe().unwrap())
            .args(["--ignored", "record_the_real_argo_cd"])
            .status();
        return assert!(status.unwrap().success());
    }
    let mut sandbox = Sandbox::new();
    sandbox.add_tools(PROGRAMS);
    sandbox.copy_from(Path::new(FOLDER));
    let script = [include_str!("../support/prelude.sh"), "source record.sh"].concat();
    let mut bash = sandbox.command("bash");
    bash.args(["-c", &script])
        .env("KUBECONFIG", sandbox.path("../admin"));
    assert!(bash.status().unwrap().success());
    for dump in ["deployed", "edited", "merged"].map(|step| format!("{step}.json.gz")) {
        fs::copy(sandbox.path(&dump), Path::new(FOLDER).join(dump)).unwrap();
    }
}

/// The repository, with its branch checked out.
fn checkout() -> Workspace {
    let workspace = Workspace::new().with_tools();
    workspace.copy_from(Path::new(FOLDER));
    workspace.bash("source repository.sh").run().assert_exit(0);
    workspace
}

fn name_of(kind: &Value, namespace: &Value, name: &Value) -> String {
    [kind, namespace, name]
        .map(|it| it.as_str().unwrap_or_default())
        .join(" ")
}

/// The objects of a dump that Argo CD has made.
fn recorded(step: &str) -> BTreeMap<String, Value> {
    let file = File::open(format!("{FOLDER}/{step}.json.gz")).unwrap();
    let lists = serde_json::Deserializer::from_reader(GzDecoder::new(file)).into_iter::<Value>();
    let objects = lists.flat_map(|list| list.unwrap()["items"].as_array().unwrap().clone());
    let made = objects.filter(|it| {
        it["metadata"]["annotations"][TRACKING_ID].is_string()
            || it["metadata"]["ownerReferences"].is_array()
    });
    let named = |it: Value| {
        (
            name_of(
                &it["kind"],
                &it["metadata"]["namespace"],
                &it["metadata"]["name"],
            ),
            it,
        )
    };
    made.map(named).collect()
}

/// What Argo CD sent for an object, without its own marks.
fn as_sent(live: &Value) -> Value {
    let copy = &live["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"];
    let sent = copy
        .as_str()
        .map_or(live.clone(), |it| serde_json::from_str(it).unwrap());
    let mut metadata = json!({});
    for key in ["labels", "annotations", "finalizers"] {
        metadata[key] = sent["metadata"][key].clone();
    }
    metadata["annotations"]
        .as_object_mut()
        .map(|it| it.remove(TRACKING_ID));
    let mut body = json!({"metadata": metadata, "data": live["data"], "spec": sent["spec"]});
    drop_blanks(&mut body["metadata"]);
    drop_blanks(&mut body);
    body
}

fn drop_blanks(map: &mut Value) {
    if let Some(map) = map.as_object_mut() {
        map.retain(|_, it| !it.is_null() && *it != json!({}));
    }
}

/// Each open finding as JSON, with the name of its object.
fn findings(report: &Report, comparison: &str) -> Vec<(String, Value)> {
    let whole: Value = serde_json::from_str(&report.outcome.stdout).unwrap();
    let all = whole["findings"].as_array().unwrap().iter();
    let named = |it: &Value| {
        let resource = &it["resource"];
        (
            name_of(&resource["kind"], &resource["namespace"], &resource["name"]),
            it.clone(),
        )
    };
    all.filter(|it| it["comparison"] == comparison)
        .map(named)
        .collect()
}

/// What Argo CD sent stands in for the cluster. With no record and no owners to excuse anything,
/// each difference from our render is a finding.
#[test]
fn every_object_is_rendered_as_argo_cd_renders_it() {
    let workspace = checkout();
    workspace.bash("git switch -q main").run().assert_exit(0);
    let sent = recorded("deployed").into_values().map(|live| {
        let mut object = as_sent(&live);
        for key in ["name", "namespace"] {
            object["metadata"][key] = live["metadata"][key].clone();
        }
        (object["apiVersion"], object["kind"]) = (live["apiVersion"].clone(), live["kind"].clone());
        format!("---\n{object}\n")
    });
    let sent = Vec::from_iter(sent);
    workspace.write(
        "../sent.yaml",
        workspace.read("bootstrap/root.yaml") + &sent.concat(),
    );
    let report = workspace
        .check("--manifests bootstrap --live ../sent.yaml")
        .report();
    let is_seed = |finding: &Finding| finding.path.as_deref() == Some("data.seed");
    assert!(report.findings.iter().all(is_seed), "{report}");
    assert_eq!(report.findings.len(), 2, "{report}");
    assert!(
        report.spurious.is_empty() && report.unchecked.is_empty(),
        "{report}"
    );
    assert_eq!(report.scope["objects"], sent.len() + 1);
}

#[test]
fn what_argo_cd_has_deployed_has_not_drifted() {
    let workspace = checkout();
    workspace.bash("git switch -q main").run().assert_exit(0);
    for sources in [
        "--manifests bootstrap",
        "--argocd",
        "--argocd --manifests bootstrap",
    ] {
        let report = workspace
            .check(&format!("{sources} --live deployed.json.gz"))
            .report();
        report.assert_clean();
    }
}

#[test]
fn the_merge_changes_and_overwrites_just_what_is_forecast() {
    let (before, after) = (recorded("edited"), recorded("merged"));
    let untouched = recorded("deployed");
    let mut done = BTreeSet::new();
    for name in before.keys().chain(after.keys()) {
        let data = |objects: &BTreeMap<String, Value>| objects.get(name).map(as_sent);
        let edit = match (data(&before), data(&after)) {
            (None, _) => "added",
            (_, None) => "removed",
            (old, new) if old != new && before[name]["data"] == untouched[name]["data"] => {
                "changed"
            }
            _ => continue,
        };
        done.insert((name.clone(), edit.to_owned()));
    }
    // A generated ConfigMap that gets another hash is reported as one object, with what changes.
    let is_renamed =
        |(name, edit): &(String, String)| name.contains("app-web-eu-") && edit == "removed";
    done.retain(|it| !is_renamed(it));
    let successor = after
        .keys()
        .find(|name| name.contains("app-web-eu-"))
        .unwrap();
    done.insert((successor.clone(), "changed".to_owned()));
    let workspace = checkout();
    for sources in [
        "--manifests bootstrap --offline",
        "--manifests bootstrap --live edited.json.gz",
        "--argocd --live edited.json.gz",
    ] {
        let report = workspace
            .check(&format!("{sources} --base-ref main"))
            .report();
        let changes = findings(&report, "change").into_iter();
        let forecast = changes
            .filter(|(_, it)| it["edit"] != "orphaned")
            .map(|(name, it)| {
                let is_whole = it["path"].is_null() && it["edit"] != "changed";
                (
                    name,
                    if is_whole {
                        it["edit"].as_str().unwrap()
                    } else {
                        "changed"
                    }
                    .to_owned(),
                )
            });
        assert_eq!(BTreeSet::from_iter(forecast), done, "{report}");

        let drifted = findings(&report, "drift");
        assert_eq!(
            drifted.len(),
            if sources.contains("--live") { 20 } else { 0 },
            "{report}"
        );
        for (name, finding) in drifted {
            let key = finding["path"]
                .as_str()
                .unwrap()
                .trim_start_matches("data.");
            let is_undone = before[&name]["data"][key] != after[&name]["data"][key];
            assert_eq!(
                finding["overwritten"] == true,
                is_undone,
                "{name} {key}\n{report}"
            );
        }
    }
}

#[test]
fn the_applied_revision_gives_a_server_side_application_its_old_values() {
    let report = checkout().check("--argocd --live edited.json.gz").report();
    for (path, before) in [("level", "info"), ("zone", "north")] {
        let finding = report.find(&drift("ConfigMap/applied", path));
        assert_eq!(
            (finding.verdict, &finding.before),
            (Verdict::Real, &json!(before))
        );
    }
    assert!(
        report
            .findings
            .iter()
            .all(|it| it.comparison == Comparison::Drift),
        "{report}"
    );
}

#[test]
fn a_set_that_cannot_be_read_leaves_a_pull_request_unchecked() {
    let workspace = checkout();
    let mut objects = recorded("deployed");
    objects.retain(|name, _| !name.starts_with("ApplicationSet"));
    workspace.write(
        "../live.json",
        json!({"kind": "List", "items": Vec::from_iter(objects.values())}),
    );
    let report = workspace
        .check("--argocd --base-ref main --live ../live.json")
        .report();
    report.assert_unchecked("ApplicationSet has no spec");
}
