//! Every way in which Pulumi stores a stack gives the same answer.

use serde_json::{Value, json};

use crate::support::report::drift;
use crate::support::samples::{RECORDED, gzip, recorded_drift};
use crate::support::workspace::Workspace;

#[track_caller]
fn assert_reads(rewrite: impl Fn(Value) -> Vec<u8>) {
    let workspace = Workspace::recording("edited-by-hand");
    let bytes = rewrite(workspace.read_json("stack.json")["deployment"].take());
    workspace.write_bytes("stack.json", &bytes);
    workspace
        .check(RECORDED)
        .report()
        .assert_only(&recorded_drift());
    workspace
        .check("--stack - --live live.yaml")
        .stdin(bytes)
        .report()
        .assert_only(&recorded_drift());
}

fn export(version: u8, deployment: &Value) -> Vec<u8> {
    json!({"version": version, "deployment": deployment})
        .to_string()
        .into()
}

/// Version 1 knew nothing of providers.
fn without_providers(mut deployment: Value) -> Value {
    deployment
        .as_object_mut()
        .unwrap()
        .remove("secrets_providers");
    let resources = deployment["resources"].as_array_mut().unwrap();
    resources.retain(|resource| resource["type"] != "pulumi:providers:kubernetes");
    for resource in resources {
        resource.as_object_mut().unwrap().remove("provider");
    }
    deployment
}

#[test]
fn exports_of_versions_1_to_4_are_read() {
    assert_reads(|deployment| export(1, &without_providers(deployment)));
    assert_reads(|deployment| export(2, &deployment));
    assert_reads(|deployment| export(3, &deployment));
    assert_reads(|deployment| {
        json!({"version": 4, "features": ["taint"], "deployment": deployment})
            .to_string()
            .into()
    });
}

#[test]
fn checkpoints_are_read_with_or_without_a_version() {
    let checkpoint = |latest| json!({"stack": "prod", "latest": latest});
    assert_reads(|latest| {
        json!({"version": 3, "checkpoint": checkpoint(latest)})
            .to_string()
            .into()
    });
    assert_reads(|latest| checkpoint(without_providers(latest)).to_string().into());
}

#[test]
fn compression_is_known_by_content() {
    assert_reads(|deployment| gzip(&export(3, &deployment)));
    assert_reads(|deployment| zstd::encode_all(&export(3, &deployment)[..], 1).unwrap());
}

#[test]
fn a_later_version_is_refused() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.edit_json("stack.json", |stack| stack["version"] = 5.into());
    workspace.check(RECORDED).run().assert_refused("version");
}

#[test]
fn a_truncated_archive_is_refused() {
    let workspace = Workspace::recording("edited-by-hand");
    let text = workspace.read("stack.json").into_bytes();
    for bytes in [gzip(&text), zstd::encode_all(&text[..], 1).unwrap()] {
        workspace.write_bytes("stack.json", &bytes[..bytes.len() / 2]);
        workspace.check(RECORDED).run().assert_refused("stack.json");
    }
}

#[test]
fn a_preview_and_a_stack_are_not_taken_for_each_other() {
    let workspace = Workspace::recording("preview-overwrites-a-hotfix");
    workspace
        .check("--stack preview.json --live live.yaml")
        .run()
        .assert_refused("--preview");
    workspace
        .check("--preview stack.json --live live.yaml")
        .run()
        .assert_refused("--stack");
}

#[test]
fn a_wrong_passphrase_is_named() {
    let workspace = Workspace::recording("secret-changed-with-passphrase");
    let outcome = workspace
        .check(RECORDED)
        .env("PULUMI_CONFIG_PASSPHRASE", "battery-staple")
        .run();
    outcome
        .assert_refused("passphrase")
        .assert_hides("battery-staple");
}

#[test]
fn the_passphrase_can_come_from_a_file() {
    let workspace = Workspace::recording("secret-changed-with-passphrase");
    workspace.write("passphrase", "correct horse\n");
    let direct = workspace
        .check(RECORDED)
        .env("PULUMI_CONFIG_PASSPHRASE", "correct horse")
        .report();
    let run = workspace
        .check(RECORDED)
        .env("PULUMI_CONFIG_PASSPHRASE_FILE", "passphrase");
    run.report().assert_same_as(&direct).assert_exit(1);
}

#[test]
fn an_interrupted_operation_is_not_passed_over_in_silence() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.edit_json("stack.json", |stack| {
        let resource = stack["deployment"]["resources"][3].clone();
        stack["deployment"]["pending_operations"] =
            json!([{"resource": resource, "type": "updating"}]);
    });
    let report = workspace.check(RECORDED).report();
    report
        .assert_warns("interrupted")
        .find(&drift("Deployment/worker", "replicas").unknown());
}

/// Another stack has deployed over it, under the same manager's name.
#[test]
fn a_value_that_was_stored_as_declared_and_differs_now_is_not_admission() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.replace("live.yaml", "region: east", "region: west");
    workspace
        .check(RECORDED)
        .report()
        .find(&drift("ConfigMap/settings", "region"));
}

#[test]
fn a_release_that_is_retained_on_delete_is_orphaned() {
    for (is_retained, edit) in [(true, "orphaned"), (false, "removed")] {
        let mut workspace = Workspace::recording("release-untouched");
        workspace.set_env("PULUMI_CONFIG_PASSPHRASE", "correct horse");
        let mut stack = workspace.read_json("stack.json");
        let resources = stack["deployment"]["resources"].as_array_mut().unwrap();
        let release = resources.last_mut().unwrap();
        release["retainOnDelete"] = is_retained.into();
        let step = json!({"op": "delete", "urn": release["urn"], "oldState": release});
        let preview = json!({"steps": [step], "changeSummary": {"delete": 1}});
        workspace.write("preview.json", preview.to_string());
        workspace.write("stack.json", stack.to_string());

        let arguments = format!("{RECORDED} --preview preview.json");
        let report = workspace.check(&arguments).report();
        let edits = Vec::from_iter(report.findings.iter().map(|finding| &finding.edit));
        assert!(
            edits.len() > 1 && edits.iter().all(|it| *it == edit),
            "{report}"
        );
    }
}

#[test]
fn a_provider_falls_back_on_the_variables_of_the_deploy() {
    let workspace = Workspace::new();
    let cases = crate::support::workspace::CASES;
    workspace.copy_from(format!("{cases}/deploys/pulumi-provider-forces-conflicts").as_ref());
    for file in ["stack.json", "preview.json"] {
        workspace.replace(file, "enablePatchForce", "somethingElse");
    }
    let fails = |variable: &str| {
        let run = workspace.check("--stack stack.json --preview preview.json --live live.yaml");
        let report = run.env("PULUMI_K8S_ENABLE_PATCH_FORCE", variable).report();
        report.findings.iter().any(|finding| finding.fails_deploy)
    };
    assert!(fails("false") && !fails("true"));
}
