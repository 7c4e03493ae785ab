//! The user's own knowledge of writers, in `driftsift.yaml`.

use crate::support::report::drift;
use crate::support::sandbox::Sandbox;
use crate::support::workspace::Workspace;

const APP: &str = "{apiVersion: v1, kind: ConfigMap, data: {colour: blue},
  metadata: {name: settings, annotations: {acme.example.com/follow: 'true'}}}";

const ENTRY: &str = "version: 1
catalogue:
  - name: acme-colour
    managers: [acme-sync]
    paths: [data.colour]
    when: [{annotation: acme.example.com/follow=true}]
    reason: It follows the theme.
";

fn patched(data: &str) -> Sandbox<'static> {
    let sandbox = Sandbox::new();
    sandbox.write("app.yaml", APP);
    sandbox.sh(&format!("kubectl apply -f app.yaml\nkubectl patch configmap settings --field-manager acme-sync -p 'data: {data}'"));
    sandbox
}

#[test]
fn either_line_that_a_question_offers_settles_it() {
    let (sandbox, added) = (
        patched("{size: large}"),
        drift("ConfigMap/settings", "size"),
    );
    let report = sandbox.check("-f app.yaml").report();
    let note = report.find(&added.clone().unknown()).note.clone().unwrap();
    let lines: Vec<&str> = note.split('`').skip(1).step_by(2).collect();
    sandbox.write("driftsift.yaml", format!("version: 1\n{}", lines[0]));
    sandbox.check("-f app.yaml").report().assert_clean();
    sandbox.write("driftsift.yaml", format!("version: 1\n{}", lines[1]));
    sandbox.check("-f app.yaml").report().assert_only(&[added]);
}

#[test]
fn an_entry_excuses_a_change_only_with_its_entitlement() {
    let sandbox = patched("{colour: green}");
    sandbox.write("driftsift.yaml", ENTRY);
    sandbox.check("-f app.yaml").report().assert_clean();
    sandbox.replace("driftsift.yaml", "follow=true", "follow=always");
    sandbox
        .check("-f app.yaml")
        .report()
        .assert_only(&[drift("ConfigMap/settings", "colour")]);
}

#[test]
fn what_explain_prints_is_a_configuration() {
    let workspace = Workspace::new();
    workspace.write("driftsift.yaml", ENTRY);
    let printed = workspace.driftsift("explain catalogue").run().stdout;
    let entries = &printed[printed.find("catalogue:\n").unwrap()..];
    assert!(entries.contains("acme-colour") && entries.contains("keda-replicas"));
    workspace.write("driftsift.yaml", format!("version: 1\n{entries}"));
    let twice = workspace
        .driftsift("explain catalogue keda-replicas")
        .run()
        .stdout;
    let (own, built_in) = twice.rsplit_once("- name: keda-replicas").unwrap();
    assert!(own.ends_with(built_in), "{twice}");
}

#[test]
fn a_mistake_in_an_entry_names_its_line() {
    let workspace = Workspace::new();
    for (from, to, cause) in [
        ("managers:", "manager:", "did you mean `managers`"),
        (
            "[data.colour]",
            "[]",
            "line 3, at catalogue[0]: `paths` is empty",
        ),
        (
            "[data.colour]",
            "['data[']",
            "line 5, at catalogue[0].paths[0]",
        ),
        (
            "{annotation: acme.example.com/follow=true}",
            "{}",
            "asks for nothing",
        ),
    ] {
        workspace.write("driftsift.yaml", ENTRY.replace(from, to));
        workspace
            .driftsift("explain catalogue")
            .run()
            .assert_refused(cause);
    }
}

#[test]
fn a_slip_that_could_match_nothing_is_refused() {
    let workspace = Workspace::new();
    for (right, wrong, cure) in [
        ("follow=true", "follow = true", "KEY=VALUE"),
        (
            "    paths:",
            "    kinds: [configmap]\n    paths:",
            "ConfigMap",
        ),
        (
            "    paths:",
            "    kinds: [' ConfigMap']\n    paths:",
            "ConfigMap",
        ),
        (
            "    paths:",
            "    kinds: [Apps/Deployment]\n    paths:",
            "Deployment.apps",
        ),
    ] {
        workspace.write("driftsift.yaml", ENTRY.replace(right, wrong));
        workspace.check("-f app.yaml").run().assert_refused(cure);
    }
}
