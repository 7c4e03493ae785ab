//! A fork has no say in the rules that it is judged by, and sees only what the repository says.

use serde_json::json;

use crate::support::report::{change, drift};
use crate::support::samples::{installed_release, write_spec};
use crate::support::workspace::Workspace;

const SOURCES: &str = "-f app.json --live ../live.json";
const IGNORE_ALL: &str = "{version: 1, ignore: [{resource: {kind: '*'}, reason: Accepted.}]}";

fn write_settings(workspace: &Workspace, file: &str, name: &str, data: serde_json::Value) {
    let metadata = json!({"name": name, "namespace": "shop"});
    let object =
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data});
    workspace.write(file, object);
}

fn git(workspace: &Workspace, script: &str) {
    workspace.bash(script).run().assert_exit(0);
}

/// On the branch `fork` of a repository whose one object has drifted.
fn fork_of(base: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    write_settings(&workspace, "app.json", "pool", json!({"host": "db-1"}));
    write_settings(&workspace, "../live.json", "pool", json!({"host": "db-2"}));
    for (file, text) in base {
        workspace.write(file, text);
    }
    git(
        &workspace,
        "git init -qb main; commit base; git switch -qc fork",
    );
    workspace
}

#[test]
fn a_forks_own_rules_are_not_obeyed() {
    let plain = "version: 1";
    for (base, file, flags) in [
        (&[][..], "driftsift.yaml", "--base-ref main"),
        (&[], "driftsift.yaml", ""),
        (
            &[("driftsift.yml", plain)],
            "driftsift.yaml",
            "--base-ref main",
        ),
        (
            &[("ci/rules.yaml", plain)],
            "ci/rules.yaml",
            "--base-ref main --config ci/rules.yaml",
        ),
        (
            &[],
            "ci/rules.yaml",
            "--base-ref main --config ci/../ci/rules.yaml",
        ),
        (
            &[("rules.yaml", plain)],
            "rules.yaml",
            "--trusted-ref lost --config rules.yaml",
        ),
    ] {
        let workspace = fork_of(base);
        workspace.write(file, IGNORE_ALL);
        git(&workspace, "commit silence");
        let check = |more| workspace.check(&format!("{SOURCES} {flags} {more}")).run();
        check("").assert_exit(0);
        check("--untrusted").assert_exit(1);
    }
}

#[test]
fn a_link_does_not_pass_a_forks_file_off_as_the_workflows() {
    let workspace = fork_of(&[]);
    workspace.write("theirs/rules.yaml", IGNORE_ALL);
    git(&workspace, "ln -s theirs ci; commit silence");
    let arguments = format!("{SOURCES} --untrusted --base-ref main --config ci/rules.yaml");
    let report = workspace.check(&arguments).report();
    report
        .assert_warns("not obeyed")
        .find(&drift("ConfigMap/pool", "host"));
}

#[test]
fn the_rules_of_the_base_and_of_the_workflow_hold() {
    let arguments = format!("{SOURCES} --untrusted --base-ref main");
    let workspace = fork_of(&[("driftsift.yaml", IGNORE_ALL)]);
    git(&workspace, "rm driftsift.yaml; commit drop");
    workspace.check(&arguments).run().assert_exit(0);

    let workspace = fork_of(&[]);
    workspace.write("driftsift.yaml", IGNORE_ALL);
    workspace.check(&arguments).run().assert_exit(0);
}

#[test]
fn a_forks_baseline_is_not_obeyed() {
    let workspace = fork_of(&[]);
    let arguments = format!("{SOURCES} --base-ref main --show-values all");
    workspace
        .check(&format!("{arguments} --output known.json"))
        .run();
    git(&workspace, "commit known");
    let check = |more| {
        workspace
            .check(&format!("{arguments} --baseline known.json {more}"))
            .run()
    };
    check("").assert_exit(0);
    check("--untrusted").assert_exit(1);
}

#[test]
fn a_fork_learns_no_live_value_by_declaring_an_object_or_by_listing_guesses() {
    let workspace = fork_of(&[]);
    let host = "ledger-7.example.com";
    write_settings(&workspace, "../live.json", "ledger", json!({"host": host}));
    write_settings(&workspace, "app.json", "ledger", json!({"host": "probe"}));
    workspace.write("guesses.txt", host);
    git(&workspace, "commit probe");
    for base in ["", "--base-ref main"] {
        let outcome = workspace
            .check(&format!("{SOURCES} --untrusted {base}"))
            .run();
        assert!(
            outcome.assert_hides(host).stdout.contains("probe"),
            "{outcome}"
        );
    }
}

#[test]
fn only_what_is_committed_is_shown_as_code() {
    let workspace = fork_of(&[]);
    let file = |colour| format!("colour = {colour}\nsize = large\n");
    let data = |colour| json!({"host": "db-3", "file": file(colour)});
    write_settings(&workspace, "app.json", "pool", data("$COLOUR"));
    git(&workspace, "commit template");
    write_settings(&workspace, "app.json", "pool", data("vermilion"));
    let arguments = format!("{SOURCES} --base-ref main --show-values code");
    let report = workspace.check(&arguments).report();
    for (expected, values) in [
        (change("ConfigMap/pool", "host"), json!(["db-1", "db-3"])),
        (
            drift("ConfigMap/pool", "host"),
            json!(["db-1", "[only in the cluster]"]),
        ),
        (
            change("ConfigMap/pool", "file"),
            json!([null, "[new, not in the code]\nsize = large\n"]),
        ),
    ] {
        let found = report.find(&expected);
        assert_eq!(json!([found.before, found.after]), values);
    }
    let comment = workspace
        .check(&format!("{arguments} -o markdown"))
        .run()
        .stdout;
    assert!(
        comment.contains("reason:") && !comment.contains("  value:"),
        "{comment}"
    );
}

#[test]
fn a_record_and_the_environment_are_no_code() {
    let mut sandbox = installed_release("helm");
    sandbox.sh("helm upgrade shop ./chart --set timeout=by-hand-77");
    sandbox.set_env("REGION", "north-41");
    let values = "{timeout: written-12, region: '${env:REGION}'}";
    write_spec(&sandbox, &format!("chart: ./chart, values: {values}"));
    let report = sandbox
        .check("--spec releases.yaml --show-values code")
        .report();
    report
        .outcome
        .assert_hides("by-hand-77")
        .assert_hides("north-41");
    let timeout = report.find(&change("Release/shop", "values.timeout"));
    assert_eq!(timeout.after, "written-12");
}

#[test]
fn an_untrusted_chart_is_given_no_deployed_value() {
    let sandbox = installed_release("helm");
    sandbox.sh("helm upgrade shop ./chart --set timeout=by-hand-77");
    sandbox.write(
        "chart/templates/probe.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Values.timeout }} }}",
    );
    for keeps in ["reuseValues: true", "ignoreChanges: [values.timeout]"] {
        write_spec(&sandbox, &format!("chart: ./chart, {keeps}"));
        let report = sandbox.check("--spec releases.yaml --untrusted").report();
        report.assert_unchecked("keeps deployed values");
        report.outcome.assert_hides("by-hand-77");
    }
}
