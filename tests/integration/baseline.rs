//! `--baseline` ignores old findings for as long as they stay the same.

use crate::support::report::{Report, drift};
use crate::support::samples::{RECORDED, drifted_app, patch_recorded_region, recorded_drift};
use crate::support::workspace::Workspace;

fn with_baseline(recording: &str, options: &str) -> Workspace {
    let mut workspace = Workspace::recording(recording);
    workspace.set_env("PULUMI_CONFIG_PASSPHRASE", "correct horse");
    let report = workspace.check(&format!("{RECORDED} {options}")).report();
    workspace.write("baseline.json", &report.assert_exit(1).outcome.stdout);
    workspace
}

fn check(workspace: &Workspace) -> Report {
    workspace
        .check(&format!("{RECORDED} --baseline baseline.json"))
        .report()
}

#[test]
fn old_drift_is_ignored() {
    for options in ["", "--show-values none"] {
        let report = check(&with_baseline("edited-by-hand", options));
        report
            .assert_only(&recorded_drift().map(|finding| finding.ignored()))
            .assert_exit(0);
    }
}

#[test]
fn old_drift_in_a_secret_is_ignored() {
    check(&with_baseline("secret-changed-with-passphrase", "")).assert_exit(0);
}

#[test]
fn new_drift_is_reported() {
    let workspace = with_baseline("edited-by-hand", "");
    patch_recorded_region(&workspace, "west");
    let mut expected = recorded_drift().map(|finding| finding.ignored()).to_vec();
    expected.push(drift("ConfigMap/settings", "region"));
    check(&workspace).assert_only(&expected).assert_exit(1);
}

#[test]
fn a_field_that_drifts_again_is_reported_under_the_same_id() {
    let workspace = with_baseline("edited-by-hand", "");
    workspace.replace("live.yaml", "1.4-hotfix", "1.4-hotfix2");
    let [image, timeout, replicas, service] = recorded_drift();
    let report = check(&workspace);
    assert!(
        workspace
            .read("baseline.json")
            .contains(&report.find(&image).id)
    );
    report.assert_only(&[
        image,
        timeout.ignored(),
        replicas.ignored(),
        service.ignored(),
    ]);
}

#[test]
fn a_report_made_with_a_baseline_can_be_the_next_one() {
    let workspace = with_baseline("edited-by-hand", "");
    workspace.write("baseline.json", check(&workspace).outcome.stdout);
    check(&workspace).assert_exit(0);
}

#[test]
fn a_file_that_is_no_report_is_refused() {
    let workspace = Workspace::recording("edited-by-hand");
    let outcome = workspace
        .check(&format!("{RECORDED} --baseline stack.json"))
        .run();
    outcome.assert_refused("stack.json");
}

#[test]
fn a_hidden_scale_comes_back_once_the_object_is_written_again() {
    let workspace = with_baseline("edited-by-hand", "--show-values none");
    workspace.replace("live.yaml", "generation: 2", "generation: 3");
    let [image, timeout, replicas, service] = recorded_drift();
    check(&workspace).assert_only(&[
        image.ignored(),
        timeout.ignored(),
        replicas,
        service.ignored(),
    ]);
}

#[test]
fn old_drift_comes_back_when_a_deploy_would_overwrite_it() {
    let workspace = with_baseline("preview-overwrites-a-hotfix", "");
    let gate = "--preview preview.json --baseline baseline.json --fail-on overwrite";
    workspace
        .check(&format!("{RECORDED} {gate}"))
        .run()
        .assert_exit(1);
}

#[test]
fn a_masked_value_comes_back_once_it_is_written_again() {
    let sandbox = drifted_app();
    let set = |password: &str| {
        sandbox.sh(&format!(
            "kubectl set env deployment/web DB=pg://app:{password}@db"
        ))
    };
    let check = |options: &str| {
        sandbox
            .check(&format!("--manifests app.yaml {options}"))
            .report()
    };
    set("maple-lantern-26");
    sandbox.write("baseline.json", check("").outcome.stdout);
    check("--baseline baseline.json").assert_exit(0);
    // The cluster dates a write to the second.
    std::thread::sleep(std::time::Duration::from_secs(1));
    set("quartz-meadow-90");
    check("--baseline baseline.json")
        .assert_exit(1)
        .find(&drift("Deployment/web", "env"));
}

#[test]
fn a_created_object_comes_back_when_its_body_changes() {
    let workspace = Workspace::new();
    let object = |name: &str, mode: &str| {
        let metadata = format!("metadata: {{name: {name}, namespace: shop}}");
        format!("{{apiVersion: v1, kind: ConfigMap, {metadata}, data: {{mode: {mode}}}}}")
    };
    let branch = "-f old.yaml -f new.yaml --base-manifests old.yaml --live old.yaml";
    workspace.write("old.yaml", object("old", "safe"));
    workspace.write("new.yaml", object("new", "safe"));
    workspace.write(
        "baseline.json",
        workspace.check(branch).report().outcome.stdout,
    );
    let gate = format!("{branch} --baseline baseline.json --fail-on change");
    workspace.check(&gate).run().assert_exit(0);
    workspace.write("new.yaml", object("new", "wild"));
    workspace.check(&gate).run().assert_exit(1);
}
