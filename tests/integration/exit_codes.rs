//! `--fail-on` and the exit code.

use crate::support::samples::RECORDED;
use crate::support::workspace::Workspace;

const PREVIEWED: &str = "--stack stack.json --preview preview.json --live live.yaml";

#[track_caller]
fn assert_exits(workspace: &Workspace, sources: &str, codes: &[(&str, i32)]) {
    for (options, code) in codes {
        workspace
            .check(&format!("{sources} {options}"))
            .run()
            .assert_exit(*code);
    }
}

#[test]
fn drift_fails_by_default() {
    let codes = [
        ("", 1),
        ("--fail-on drift", 1),
        ("--fail-on never", 0),
        ("--fail-on unknown,unchecked", 0),
        ("--fail-on overwrite", 3),
    ];
    assert_exits(&Workspace::recording("edited-by-hand"), RECORDED, &codes);
}

#[test]
fn a_change_fails_only_on_request() {
    let codes = [("", 0), ("--fail-on change", 1), ("--fail-on overwrite", 0)];
    let workspace = Workspace::recording("preview-of-a-pull-request");
    // Undoes the one edit that was made by hand.
    workspace.replace("live.yaml", "replicas: 0", "replicas: 2");
    assert_exits(
        &workspace,
        "--preview preview.json --live live.yaml",
        &codes,
    );
}

#[test]
fn an_overwrite_can_be_the_only_gate() {
    let workspace = Workspace::recording("preview-overwrites-a-hotfix");
    assert_exits(&workspace, PREVIEWED, &[("--fail-on overwrite", 1)]);
    let rule = "{resource: {name: web}, comparison: drift, reason: meant to be undone}";
    workspace.write(
        "driftsift.yaml",
        format!("{{version: 1, ignore: [{rule}]}}"),
    );
    assert_exits(
        &workspace,
        PREVIEWED,
        &[("--fail-on overwrite", 0), ("--fail-on drift", 1)],
    );
}

#[test]
fn an_unknown_fails_only_on_request() {
    let codes = [("", 0), ("--fail-on unknown", 1)];
    assert_exits(
        &Workspace::recording("refresh-absorbed-an-edit"),
        RECORDED,
        &codes,
    );
}

#[test]
fn something_unchecked_gives_3_unless_a_finding_fails_too() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.write(
        "job.yaml",
        "{apiVersion: batch/v1, kind: Job, metadata: {name: a, namespace: b}}",
    );
    let codes = [
        ("", 1),
        ("--fail-on unchecked", 3),
        ("--fail-on unknown", 0),
        ("--fail-on never", 0),
    ];
    assert_exits(
        &workspace,
        &format!("{RECORDED} --manifests job.yaml"),
        &codes,
    );
}

#[test]
fn bad_usage_gives_2_and_no_report() {
    let workspace = Workspace::recording("edited-by-hand");
    for (arguments, cause) in [
        ("--live live.yaml", "--stack|source"),
        (
            "--stack gone.json --live live.yaml --fail-on never",
            "gone.json",
        ),
        (
            "--stack stack.json --live live.yaml --fail-on everything",
            "everything",
        ),
        ("--stack stack.json --live live.yaml --timeout soon", "soon"),
        (
            "--stack stack.json --live live.yaml --concurrency 0",
            "concurrency",
        ),
    ] {
        workspace.check(arguments).run().assert_refused(cause);
    }
}

#[test]
fn a_closed_pipe_does_not_change_the_verdict() {
    let workspace = Workspace::recording("edited-by-hand");
    let outcome = workspace
        .check_after("exec > >(true); wait $!", RECORDED)
        .run();
    assert_eq!(outcome.assert_exit(1).stderr, "");
}
