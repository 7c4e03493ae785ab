//! With `--untrusted`, the files under review cannot make driftsift run or read anything more.

use std::os::unix::fs::symlink;

use crate::support::report::change;
use crate::support::run::Outcome;
use crate::support::samples::{CONFIG_MAP, installed_release, write_chart, write_spec};

const UNTRUSTED: &str = "--spec releases.yaml --untrusted";
const SECRET: &str = "maple-lantern-26";

/// Refusing the run and leaving the release unchecked are both safe.
#[track_caller]
fn assert_stopped(outcome: &Outcome) {
    assert!(
        matches!(outcome.assert_hides(SECRET).code, Some(2 | 3)),
        "{outcome}"
    );
    assert!(outcome.to_string().contains("outside"), "{outcome}");
}

#[test]
fn an_ordinary_spec_works() {
    installed_release("helm")
        .check(UNTRUSTED)
        .report()
        .assert_clean();
}

#[test]
fn a_post_renderer_is_refused_and_not_run() {
    let sandbox = installed_release("helm");
    sandbox.write_script("stamp", &format!("touch {:?}; cat", sandbox.path("ran")));
    write_spec(&sandbox, "chart: ./chart, postrender: ./stamp");
    sandbox.check(UNTRUSTED).run().assert_refused("post");
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_variable_is_read_only_if_it_is_allowed() {
    let mut sandbox = installed_release("helm");
    sandbox.set_env("WAIT", "30s");
    write_spec(&sandbox, "chart: ./chart, values: {timeout: '${env:WAIT}'}");
    sandbox.check(UNTRUSTED).run().assert_refused("WAIT");
    sandbox
        .check(&format!("{UNTRUSTED} --allow-env WAIT"))
        .report()
        .assert_clean();
}

#[test]
fn files_outside_the_working_folder_are_refused() {
    let sandbox = installed_release("helm");
    let outside = sandbox.path("../outside.yaml");
    sandbox.write("../outside.yaml", format!("timeout: {SECRET}"));
    write_chart(&sandbox, "../elsewhere", "1.0.0", SECRET);
    symlink(&outside, sandbox.path("link.yaml")).unwrap();
    for inputs in [
        "chart: ./chart, valueYamlFiles: [../outside.yaml]",
        "chart: ./chart, valueYamlFiles: [link.yaml]",
        &format!("chart: ./chart, valueYamlFiles: [{outside:?}]"),
        "chart: ../elsewhere",
    ] {
        write_spec(&sandbox, inputs);
        sandbox
            .check(UNTRUSTED)
            .run()
            .assert_refused("outside")
            .assert_hides(SECRET);
    }
}

#[test]
fn a_link_inside_a_chart_does_not_lead_outside() {
    let sandbox = installed_release("helm");
    sandbox.write("../outside.txt", SECRET);
    write_chart(&sandbox, "chart", "1.0.0", r#"{{ .Files.Get "link.txt" }}"#);
    symlink(
        sandbox.path("../outside.txt"),
        sandbox.path("chart/link.txt"),
    )
    .unwrap();
    let outcome = sandbox.check(UNTRUSTED).run();
    assert_stopped(&outcome);
}

#[test]
fn a_dependency_does_not_lead_outside() {
    let sandbox = installed_release("helm");
    write_chart(&sandbox, "../elsewhere", "1.0.0", SECRET);
    let dependency = format!(
        "{{name: shop, version: 1.0.0, repository: 'file://{}'}}",
        sandbox.path("../elsewhere").display()
    );
    sandbox.write(
        "parent/Chart.yaml",
        format!("{{apiVersion: v2, name: parent, version: 1.0.0, dependencies: [{dependency}]}}"),
    );
    write_spec(&sandbox, "chart: ./parent, dependencyUpdate: true");
    let outcome = sandbox.check(UNTRUSTED).run();
    assert_stopped(&outcome);
}

#[test]
fn the_configuration_may_not_run_pulumi_choose_a_kubeconfig_or_read_outside() {
    let sandbox = installed_release("helm");
    sandbox.write_script("../bin/pulumi", &format!("touch {:?}", sandbox.path("ran")));
    sandbox.write("theirs", sandbox.kubeconfig());
    sandbox.write("../outside.yaml", CONFIG_MAP);
    for (settings, cause) in [
        ("sources: {pulumi: prod}", "pulumi"),
        (
            "sources: {releases: [shop]}, clusters: {east: {context: test, kubeconfig: theirs}}",
            "kubeconfig",
        ),
        ("sources: {manifests: [../outside.yaml]}", "outside"),
    ] {
        sandbox.write("driftsift.yaml", format!("{{version: 1, {settings}}}"));
        let outcome = sandbox.check("--untrusted --config driftsift.yaml").run();
        outcome.assert_refused(cause);
    }
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_chart_cannot_look_anything_up() {
    for helm in ["helm", "helm4"] {
        let sandbox = installed_release(helm);
        sandbox.sh(&format!(
            "kubectl create secret generic vault --from-literal key={SECRET}"
        ));
        let lookup = r#"lookup "v1" "Secret" .Release.Namespace "vault" | dig "data" "key" "none""#;
        write_chart(&sandbox, "chart", "1.0.0", &format!("{{{{ {lookup} }}}}"));
        let report = sandbox
            .check(&format!("{UNTRUSTED} --show-spurious"))
            .report();
        report.outcome.assert_hides(SECRET);
        assert_eq!(
            report
                .find(&change("ConfigMap/shop", "edition").unknown())
                .after,
            "none"
        );
        assert!(
            !sandbox
                .requests()
                .iter()
                .any(|request| request.uri.contains("vault"))
        );
    }
}
