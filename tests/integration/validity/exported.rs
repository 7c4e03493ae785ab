//! Objects that were exported from a cluster, and still have its `uid` or `resourceVersion`.

use super::{BRANCH, SETTINGS, assert_as_the_server, assert_says};
use crate::support::report::Report;
use crate::support::samples::HELMS;
use crate::support::sandbox::Sandbox;

const OTHER_UID: &str = "uid: 11111111-1111-1111-1111-111111111111";
const OLD_VERSION: &str = "resourceVersion: '5'";
const UPGRADE: &str = "--format json --fail-on overwrite -- helm upgrade shop ./chart";

const BUDGET: &str = "apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, VERSION}
spec: {minAvailable: 1}
";
const DEFINITION: &str = "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.$NS.example.com, VERSION}
spec:
  group: $NS.example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
";
const POOL: &str = "apiVersion: $NS.example.com/v1
kind: Pool
metadata: {name: main, VERSION}
";

fn settings_with(metadata: &str) -> String {
    SETTINGS.replace("name: settings", &format!("name: settings, {metadata}"))
}

#[test]
fn kubectl_fails_unless_the_live_object_has_the_same() {
    for apply in ["kubectl apply", "kubectl apply --server-side"] {
        let sandbox = Sandbox::new();
        sandbox.write("old.yaml", SETTINGS);
        sandbox.sh(&format!("{apply} -f old.yaml"));
        let form = r#"uid: {{.metadata.uid}}, resourceVersion: "{{.metadata.resourceVersion}}""#;
        let current = sandbox.sh(&format!("kubectl get -f old.yaml -o go-template='{form}'"));
        for (metadata, words) in [
            (OLD_VERSION, Some("resourceVersion")),
            (OTHER_UID, Some("uid")),
            ("resourceVersion: ''", None),
            ("resourceVersion: '0'", None),
            (current.trim(), None),
        ] {
            assert_as_the_server(&sandbox, apply, &settings_with(metadata), words);
        }
    }
}

#[test]
fn only_a_server_side_apply_minds_the_uid_of_a_new_object() {
    let server_side = ("kubectl apply --server-side", Some("uid"));
    for (apply, words) in [("kubectl apply", None), server_side] {
        let sandbox = Sandbox::new();
        sandbox.write("old.yaml", SETTINGS);
        sandbox.sh(&format!("{apply} -f old.yaml"));
        for (metadata, words) in [(OLD_VERSION, None), (OTHER_UID, words)] {
            let new = settings_with(metadata).replace("settings", "more");
            assert_as_the_server(
                &sandbox,
                apply,
                &format!("---\n{SETTINGS}\n---\n{new}"),
                words,
            );
        }
    }
}

#[test]
fn helm_fails_on_an_old_version_too() {
    for helm in HELMS {
        let mut sandbox = Sandbox::new();
        sandbox.set_env("HELM_BIN", helm);
        sandbox.write(
            "chart/Chart.yaml",
            "{apiVersion: v2, name: shop, version: 1.0.0}",
        );
        let write = |object: &str| sandbox.write("chart/templates/map.yaml", object);
        write(SETTINGS);
        sandbox.sh(&format!("{helm} install shop ./chart"));
        write(&settings_with(&format!("namespace: $NS, {OLD_VERSION}")));

        let report = Report::from_outcome(sandbox.check(UPGRADE).run());
        assert_says(&report, Some("resourceVersion"));
        let comment = sandbox.check(&UPGRADE.replace("json", "markdown")).run();
        assert!(!comment.to_string().contains("`null`"), "{comment}");
        let real = sandbox.try_sh(&format!("{helm} upgrade shop ./chart"));
        assert!(real.to_string().contains("has been modified"), "{real}");
    }
}

#[test]
fn helm_3_sends_the_version_of_a_custom_resource_only_if_it_is_new() {
    let mut sandbox = Sandbox::new();
    sandbox.write("definition.yaml", DEFINITION.replace("VERSION", ""));
    sandbox.defer("kubectl delete -f definition.yaml --wait=false");
    sandbox.sh("kubectl apply -f definition.yaml && until_true kubectl get pools.$NS.example.com");
    sandbox.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0}",
    );
    let write = |version| {
        sandbox.write(
            "chart/templates/pool.yaml",
            POOL.replace("VERSION", version),
        )
    };
    write(OLD_VERSION);
    sandbox.sh("helm install shop ./chart");
    for (version, words) in [
        (OLD_VERSION, None),
        ("resourceVersion: '6'", Some("resourceVersion")),
    ] {
        write(version);
        assert_says(&Report::from_outcome(sandbox.check(UPGRADE).run()), words);
        let real = sandbox.try_sh("helm upgrade shop ./chart");
        assert_eq!(real.code != Some(0), words.is_some(), "{real}");
    }
}

#[test]
fn the_suggested_command_lets_the_version_be_taken_out_again() {
    let mut sandbox = Sandbox::new();
    sandbox.defer("kubectl delete crd pools.$NS.example.com --wait=false");
    for object in [BUDGET, DEFINITION, POOL] {
        sandbox.write("old.yaml", object.replace("VERSION", OLD_VERSION));
        sandbox.sh("until_true kubectl apply -f old.yaml");
        let new = object.replace("VERSION", "");
        assert_as_the_server(&sandbox, "kubectl apply", &new, Some("set-last-applied"));
        sandbox.sh("kubectl apply set-last-applied -f new.yaml");
        assert_as_the_server(&sandbox, "kubectl apply", &new, None);
    }
}

#[test]
fn a_placeholder_is_left_to_the_pipeline_and_an_edit_of_the_version_is_deployed() {
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", SETTINGS);
    sandbox.sh("kubectl apply -f old.yaml");
    for (metadata, words) in [
        ("uid: '${UID}'", None),
        (OLD_VERSION, Some("resourceVersion")),
    ] {
        sandbox.write("new.yaml", settings_with(metadata));
        let report = sandbox
            .check(&format!("{BRANCH} --deploys changed"))
            .report();
        assert_says(&report, words);
    }
}
