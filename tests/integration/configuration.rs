//! How `driftsift.yaml` is found and read, and the published schemas.

use serde_json::Value;

use crate::support::samples::{RECORDED, recorded_drift};
use crate::support::workspace::Workspace;

const SOURCES: &str = "version: 1
target: production
sources: {stacks: [stack.json], live: [live.yaml]}
";

#[test]
fn the_file_in_the_working_folder_gives_the_sources_and_the_target() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.write("driftsift.yaml", SOURCES);
    assert_eq!(
        workspace
            .check("")
            .report()
            .assert_only(&recorded_drift())
            .target,
        "production"
    );
    assert_eq!(
        workspace.check("--target staging").report().target,
        "staging"
    );
}

#[test]
fn paths_start_at_the_file() {
    let workspace = Workspace::recording("edited-by-hand");
    let config = SOURCES
        .replace("stack.json", "../stack.json")
        .replace("live.yaml", "../live.yaml");
    workspace.write("ci/check.yaml", config);
    workspace
        .check("--config ci/check.yaml")
        .report()
        .assert_only(&recorded_drift());
}

#[test]
fn source_flags_replace_the_sources_of_the_file() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.write(
        "driftsift.yaml",
        "{version: 1, sources: {manifests: [missing.yaml]}}",
    );
    workspace
        .check(RECORDED)
        .report()
        .assert_only(&recorded_drift());
}

#[test]
fn an_unknown_key_is_refused_with_the_right_one() {
    let workspace = Workspace::recording("edited-by-hand");
    for (config, right) in [
        ("ingore: []", "ignore"),
        ("sources: {manifest: [a]}", "manifests"),
        (
            "ignore: [{resource: {namepsace: shop}, reason: x}]",
            "namespace",
        ),
    ] {
        workspace.write("driftsift.yaml", format!("version: 1\n{config}\n"));
        workspace
            .check(RECORDED)
            .run()
            .assert_refused(right)
            .assert_refused("driftsift.yaml");
    }
}

#[test]
fn a_rule_for_secrets_cannot_expire() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.write(
        "driftsift.yaml",
        "version: 1\nsecrets:\n  hide: [{path: data, expires: 2027-01-31}]",
    );
    workspace
        .check(RECORDED)
        .run()
        .assert_refused("line 3, at secrets.hide[0]: only an ignore rule can expire");
}

#[test]
fn a_later_version_or_a_missing_file_is_refused() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace
        .check(&format!("{RECORDED} --config gone.yaml"))
        .run()
        .assert_refused("gone.yaml");
    workspace.write("driftsift.yaml", "version: 2\n");
    workspace.check(RECORDED).run().assert_refused("version");
}

#[test]
fn each_schema_describes_its_format() {
    for (name, key) in [
        ("config", "ignore"),
        ("spec", "releases"),
        ("report", "findings"),
    ] {
        let outcome = Workspace::new().driftsift(&format!("schema {name}")).run();
        let schema: Value = serde_json::from_str(&outcome.assert_exit(0).stdout).unwrap();
        assert!(
            schema["$schema"].is_string() && schema["properties"][key].is_object(),
            "{name}"
        );
    }
}

#[test]
fn a_cluster_among_the_flags_replaces_the_configured_dump() {
    let workspace = Workspace::recording("untouched-stack");
    workspace.write("driftsift.yaml", SOURCES);
    workspace.check("").report().assert_clean();
    let outcome = workspace.check("--kubeconfig absent.yaml").run();
    outcome.assert_refused("absent.yaml");
}
