//! `--manifests`, `--base-manifests` and `--live`.

use crate::support::report::{change, drift};
use crate::support::samples::{CONFIG_MAP, DEPLOYMENT, drifted_app, image_drift, timeout_drift};
use crate::support::workspace::Workspace;

const BRANCH: &str = "--manifests new --base-manifests app.yaml";

/// What was deployed in the recording, before its timeout was changed.
const SETTINGS: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: shop, annotations: {pulumi.com/skipAwait: 'true'}}
data: {region: east, timeout: 30s}
";

fn offline() -> Workspace {
    let mut workspace = Workspace::recording("edited-by-hand");
    workspace.set_env("NS", "shop");
    workspace
}

#[test]
fn a_folder_is_read_recursively_and_what_is_no_manifest_is_passed_over() {
    let workspace = offline();
    workspace.write("my deploy/apps/SETTINGS.YML", SETTINGS);
    workspace.write("my deploy/README.md", "# Deploying: {");
    workspace.write("my deploy/values.yaml", "replicas: 3\n");
    workspace.write("my deploy/package.json", r#"{"name": "shop"}"#);
    let report = workspace
        .check("--manifests 'my deploy' --live live.yaml")
        .report();
    report.assert_only(&[timeout_drift()]);
}

#[test]
fn manifests_can_be_piped() {
    let workspace = offline();
    let run = workspace
        .check("--manifests - --live live.yaml")
        .stdin(SETTINGS);
    run.report().assert_only(&[timeout_drift()]);
}

#[test]
fn a_path_that_holds_no_manifests_is_refused() {
    let workspace = offline();
    workspace.write("docs/values.yaml", "replicas: 3\n");
    for path in ["docs", "docs/values.yaml", "-"] {
        let outcome = workspace
            .check(&format!("--manifests {path} --live live.yaml"))
            .run();
        outcome.assert_refused("manifest|object");
    }
}

#[test]
fn a_broken_manifest_in_a_folder_is_not_passed_over() {
    let workspace = offline();
    workspace.write("deploy/settings.yaml", CONFIG_MAP);
    workspace.write(
        "deploy/web.yaml",
        DEPLOYMENT.replace("{app: web}}", "{app: web}"),
    );
    let outcome = workspace
        .check("--manifests deploy --live live.yaml --fail-on unchecked")
        .run();
    assert!(
        matches!(outcome.code, Some(2 | 3)) && outcome.to_string().contains("web.yaml"),
        "{outcome}"
    );
}

#[test]
fn a_dump_speaks_only_for_the_kinds_and_namespaces_in_it() {
    let workspace = offline();
    let gone = CONFIG_MAP.replace("settings", "gone");
    workspace.write(
        "app.yaml",
        format!("{gone}---\n{}", CONFIG_MAP.replace("$NS", "elsewhere")),
    );
    let report = workspace
        .check("--manifests app.yaml --live live.yaml")
        .report();
    report
        .assert_findings(&[drift("ConfigMap/gone", "")])
        .assert_unchecked("dump");
}

#[test]
fn a_dump_gives_the_same_answer_as_its_cluster() {
    let sandbox = drifted_app();
    let direct = sandbox.check("--manifests app.yaml").report();
    for format in ["yaml", "json"] {
        sandbox.sh(&format!(
            "kubectl get deploy,cm -o {format} --show-managed-fields >dump"
        ));
        let report = sandbox.check("--manifests app.yaml --live dump").report();
        assert_eq!(
            report
                .assert_only(&[image_drift(), timeout_drift()])
                .findings,
            direct.findings
        );
    }
}

#[test]
fn changes_are_kept_apart_from_drift() {
    let sandbox = drifted_app();
    sandbox.write(
        "new/web.yaml",
        DEPLOYMENT.replace("replicas: 1", "replicas: 3"),
    );
    sandbox.write("new/flags.yaml", CONFIG_MAP.replace("settings", "flags"));
    let report = sandbox.check(BRANCH).report();
    report.assert_only(&[
        image_drift(),
        timeout_drift(),
        change("Deployment/web", "replicas"),
        change("ConfigMap/flags", ""),
        change("ConfigMap/settings", ""),
    ]);
    assert_eq!(report.find(&image_drift()).overwritten, Some(true));
}

#[test]
fn changes_are_reported_without_a_cluster() {
    let workspace = offline();
    workspace.write("app.yaml", CONFIG_MAP);
    workspace.write("new/app.yaml", CONFIG_MAP.replace("30s", "45s"));
    let report = workspace.check(BRANCH).report();
    report.assert_findings(&[change("ConfigMap/settings", "timeout")]);
    report.assert_unchecked("kubeconfig|cluster").assert_exit(3);
}

#[test]
fn a_respelled_value_is_no_change() {
    let workspace = offline();
    let with_cpu = |cpu| {
        DEPLOYMENT.replace(
            "1.4'",
            &format!("1.4', resources: {{limits: {{cpu: {cpu}}}}}"),
        )
    };
    workspace.write("app.yaml", with_cpu("0.5"));
    workspace.write("new/app.yaml", with_cpu("500m"));
    workspace.check(BRANCH).report().assert_findings(&[]);
}
