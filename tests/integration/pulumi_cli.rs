//! `--pulumi`, with a stand-in for the CLI that replays what the real one printed.

use std::path::Path;

use crate::support::report::change;
use crate::support::workspace::{CASES, Workspace};

const EXPORT: &str = "stack export --show-secrets --stack prod --non-interactive";
const PREVIEW: &str = "preview --json --show-sames --stack prod --non-interactive";
const CONFIG: &str = "config --json --show-secrets --stack prod --non-interactive";
const BOTH: &str = "--pulumi prod --pulumi-preview --live live.yaml";

/// The stand-in finds the recordings only if it is run in the project's folder.
fn with_stand_in(recording: &str, preview_exit: u8) -> Workspace {
    replaying(Workspace::recording(recording), preview_exit)
}

fn replaying(workspace: Workspace, preview_exit: u8) -> Workspace {
    let script = format!(
        r#"case "$*" in
             "{EXPORT}") cat stack.json ;;
             "{PREVIEW}") cat preview.json; exit {preview_exit} ;;
             "{CONFIG}") cat config.json ;;
             *) echo "unexpected: $*" >&2; exit 1 ;;
           esac"#
    );
    workspace.write_script("../bin/pulumi", &script);
    workspace
}

#[test]
fn the_export_and_the_preview_give_what_their_files_give() {
    let workspace = with_stand_in("preview-overwrites-a-hotfix", 0);
    let from_files = workspace.check("--stack stack.json --preview preview.json --live live.yaml");
    workspace
        .check(BOTH)
        .report()
        .assert_same_as(&from_files.report())
        .assert_exit(1);
}

#[test]
fn no_preview_is_run_unless_asked_for() {
    let workspace = with_stand_in("edited-by-hand", 1);
    let from_file = workspace
        .check("--stack stack.json --live live.yaml")
        .report();
    workspace
        .check("--pulumi prod --live live.yaml")
        .report()
        .assert_same_as(&from_file);
}

#[test]
fn the_cli_runs_in_the_project_folder() {
    let workspace = with_stand_in("edited-by-hand", 0);
    workspace.write("infra/Pulumi.yaml", workspace.read("Pulumi.yaml"));
    std::fs::rename(
        workspace.path("stack.json"),
        workspace.path("infra/stack.json"),
    )
    .unwrap();
    workspace
        .check("--pulumi prod --project infra --live live.yaml")
        .report()
        .assert_exit(1);
}

#[test]
fn the_state_goes_through_a_pipe_and_touches_no_file() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.write_script("../bin/pulumi", "[ -p /dev/stdout ] && cat stack.json");
    // With a size limit of zero, writing to any file at all ends the process.
    let run = workspace.check_after("ulimit -f 0", "--pulumi prod --live live.yaml");
    run.report().assert_exit(1);
}

#[test]
fn a_preview_that_fails_is_unchecked() {
    let report = with_stand_in("preview-failed", 255).check(BOTH).report();
    report
        .assert_findings(&[])
        .assert_unchecked("preview")
        .assert_exit(3);
}

#[test]
fn an_export_that_fails_gives_the_message_of_the_cli() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.write_script(
        "../bin/pulumi",
        "echo \"error: no stack named 'prod' found\" >&2; exit 255",
    );
    workspace.check(BOTH).run().assert_refused("no stack named");
}

#[test]
fn a_missing_cli_is_named() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace
        .check(BOTH)
        .env("PATH", workspace.path("../bin"))
        .run()
        .assert_refused("pulumi");
}

/// A Chart gets a new secret from the configuration, and a new value that is no secret.
fn with_an_unmarked_secret() -> Workspace {
    let workspace = Workspace::new();
    let case = "secrets/pulumi-new-secret-value-of-a-chart-component";
    workspace.copy_from(&Path::new(CASES).join(case));
    let secret = r#""licence": "walnut-harbor-73""#;
    let both = format!(r#"{secret}, "edition": "team-plan-2""#);
    workspace.replace("preview.json", secret, &both);
    replaying(workspace, 0)
}

#[test]
fn with_the_configuration_only_its_secrets_are_hidden() {
    let workspace = with_an_unmarked_secret();
    workspace.write(
        "config.json",
        r#"{"shop:licence": {"value": "walnut-harbor-73", "secret": true},
            "shop:edition": {"value": "team-plan-2", "secret": false}}"#,
    );
    let report = workspace.check(BOTH).report();
    report.outcome.assert_hides("walnut-harbor-73");
    let edition = report.find(&change("ConfigMap/licence", "edition"));
    assert_eq!(edition.after, "team-plan-2");
    assert!(report.warnings.is_empty(), "{report}");
}

#[test]
fn without_the_configuration_a_charts_new_values_are_withheld_and_the_report_says_so() {
    let report = with_an_unmarked_secret().check(BOTH).report();
    assert!(
        report.outcome.stdout.contains("only --pulumi reads"),
        "{report}"
    );
    report
        .outcome
        .assert_hides("walnut-harbor-73")
        .assert_hides("team-plan-2");
}

#[test]
fn a_stack_without_secret_configuration_withholds_nothing() {
    let workspace = with_an_unmarked_secret();
    let secret = r#""shop:licence": "[secret]""#;
    workspace.replace("preview.json", secret, r#""shop:region": "east""#);
    let report = workspace.check(BOTH).report();
    let edition = report.find(&change("ConfigMap/licence", "edition"));
    assert_eq!(edition.after, "team-plan-2");
}

#[test]
fn drift_is_reported_when_the_preview_hangs() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.write_script(
        "../bin/pulumi",
        r#"case "$1" in stack) cat stack.json ;; preview) exec sleep 600 ;; esac"#,
    );
    let report = workspace.check(&format!("{BOTH} --timeout 9s")).report();
    report.assert_unchecked("did not finish").assert_exit(1);
}

#[test]
fn secrets_that_cannot_be_opened_stay_sealed_and_the_cure_is_readable() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.write_script(
        "../bin/pulumi",
        r#"[ "$*" = "stack export --stack prod --non-interactive" ] && exec cat stack.json
           echo 'error: passphrase must be set with PULUMI_CONFIG_PASSPHRASE' >&2; exit 255"#,
    );
    let printed = workspace.check(BOTH).run().stdout;
    assert!(printed.contains("stay sealed"), "{printed}");
    assert!(
        printed.contains("PULUMI_CONFIG_PASSPHRASE_FILE"),
        "{printed}"
    );
}

#[test]
fn the_preview_gets_the_context_and_the_refresh() {
    let workspace = Workspace::recording("preview-overwrites-a-hotfix");
    workspace.write("two.yaml", "{current-context: first, contexts: [{name: second, context: {cluster: c}}], clusters: [{name: c, cluster: {server: 'http://127.0.0.1:1'}}]}");
    workspace.write_script(
        "../bin/pulumi",
        r#"case "$1" in
             stack) cat stack.json ;;
             preview) echo "$(kubectl config current-context) $*" > asked; cat preview.json ;;
           esac"#,
    );
    workspace.check("--pulumi prod --pulumi-preview --pulumi-refresh --kubeconfig two.yaml --context second").run();
    let asked = workspace.read("asked");
    assert!(
        asked.starts_with("second preview") && asked.contains("--refresh"),
        "{asked}"
    );
}

#[test]
fn several_stacks_are_each_exported() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.write_script(
        "../bin/pulumi",
        r#"[ "$1" = stack ] && echo "$5" >> asked && cat stack.json"#,
    );
    workspace.write(
        "driftsift.yaml",
        "version: 1\nsources: {pulumi: [prod, staging], live: [live.yaml]}",
    );
    workspace.check("").report().assert_exit(1);
    assert_eq!(workspace.read("asked"), "prod\nstaging\n");
}

#[test]
fn a_programs_error_loses_its_colours() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.write_script(
        "../bin/pulumi",
        r#"[ "$1" = stack ] && exec cat stack.json; printf '\033[31mno such\tmodule\033[0m' >&2; exit 1"#,
    );
    workspace
        .check(BOTH)
        .report()
        .assert_unchecked(": no such  module");
}

#[test]
fn the_program_of_a_preview_reads_the_cluster_and_cannot_write_to_it() {
    let sandbox = crate::support::sandbox::Sandbox::new();
    for (name, bytes) in Workspace::recording("preview-overwrites-a-hotfix").files("") {
        sandbox.write_bytes(&name, &bytes);
    }
    sandbox.write_script(
        "../bin/pulumi",
        r#"case "$1" in
             stack) cat stack.json ;;
             preview) kubectl get configmap gate -o name >seen
                      kubectl delete configmap gate >&2 || cat preview.json ;;
           esac"#,
    );
    sandbox.sh("kubectl create configmap gate");
    let report = sandbox.as_admin(&format!("check {BOTH}")).report();
    report.assert_warns("was refused");
    assert_eq!(sandbox.read("seen"), "configmap/gate\n");
    sandbox.sh("kubectl get configmap gate");
}

fn recording_of_a_lived_stack(name: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.copy_from(&Path::new(CASES).join("stacks").join(name));
    workspace
}

#[test]
fn a_preview_that_is_cut_short_is_run_again_and_prints_its_plan() {
    let missing = "unable to get cluster state: deployments.apps web not found";
    for (error, cure) in [
        (
            "Apply failed with 1 conflict",
            "PULUMI_K8S_ENABLE_PATCH_FORCE",
        ),
        (
            "Apply failed with 1 conflict",
            "PULUMI_DISABLE_PROVIDER_PREVIEW",
        ),
        ("because it is protected", "PULUMI_OPTION_IGNORE_PROTECT"),
        (missing, "PULUMI_DISABLE_PROVIDER_PREVIEW"),
    ] {
        let workspace =
            recording_of_a_lived_stack("pulumi-saved-plan-shows-the-image-beside-a-secret");
        let error = serde_json::json!({"urn": "urn", "severity": "error", "message": error});
        workspace.write("stopped.json", format!(r#"{{"diagnostics": [{error}]}}"#));
        let script = format!(
            r#"case "$1 ${{{cure}:-}} ${{PULUMI_OPTION_SAVE_PLAN:-}}" in
                 stack*) cat stack.json ;;
                 config*) echo '{{}}' ;;
                 "preview true /dev/stdout") cat preview.json ;;
                 *) cat stopped.json; exit 1 ;;
               esac"#
        );
        workspace.write_script("../bin/pulumi", &script);
        let files = workspace.check("--stack stack.json --preview preview.json --live live.yaml");
        let report = workspace.check(BOTH).report();
        report.assert_same_as(&files.report());
        assert!(report.unchecked.is_empty(), "{report}");
    }
}

#[test]
fn the_deploy_command_says_whether_a_hotfix_stops_the_deploy() {
    let workspace = recording_of_a_lived_stack("pulumi-saved-plan-shows-the-image-beside-a-secret");
    let told = |flags: &str| {
        let files = "--stack stack.json --preview preview.json --live live.yaml";
        let check = workspace.check(&format!("{files} -- pulumi up {flags}"));
        check.run().stdout
    };
    assert!(told("--yes").starts_with("Deploying fails on drift"));
    let skipping = told("--skip-preview");
    assert!(
        skipping.contains("Deploying overwrites") && !skipping.contains("fails"),
        "{skipping}"
    );
}

#[test]
fn the_preview_gets_the_flags_of_the_deploy_and_a_copy_of_the_settings() {
    let workspace = Workspace::recording("preview-with-refresh");
    workspace.write("Pulumi.prod.yaml", "config: {}\n");
    workspace.write_script(
        "../bin/pulumi",
        r#"case "$1" in
             stack) cat stack.json ;;
             preview) echo "$REGION $*" >asked; for last; do :; done; echo saved >>"$last"
                      cat "$last" >>asked; cat preview.json ;;
           esac"#,
    );
    let deploy = "REGION=east pulumi up -yrs prod -c tag=2 --target urn -m release";
    let check = workspace.check(&format!("--live live.yaml -- {deploy}"));
    check.run().assert_exit(1);
    let asked = workspace.read("asked");
    let expected = format!("east {PREVIEW} --target=urn --refresh --config=tag=2 --config-file /");
    assert!(
        asked.starts_with(&expected) && asked.ends_with("config: {}\nsaved\n"),
        "{asked}"
    );
    assert_eq!(workspace.read("Pulumi.prod.yaml"), "config: {}\n");

    let check = workspace.check("--untrusted --live live.yaml -- pulumi up");
    check.run().assert_refused("runs the program");
}
