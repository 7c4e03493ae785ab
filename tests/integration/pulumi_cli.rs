//! `--pulumi`, with a stand-in for the CLI that replays what the real one printed.

use crate::support::workspace::Workspace;

const EXPORT: &str = "stack export --show-secrets --stack prod --non-interactive";
const PREVIEW: &str = "preview --json --show-sames --stack prod --non-interactive";
const BOTH: &str = "--pulumi prod --pulumi-preview --live live.yaml";

/// The stand-in finds the recordings only if it is run in the project's folder.
fn with_stand_in(recording: &str, preview_exit: u8) -> Workspace {
    let workspace = Workspace::recording(recording);
    let script = format!(
        r#"case "$*" in
             "{EXPORT}") cat stack.json ;;
             "{PREVIEW}") cat preview.json; exit {preview_exit} ;;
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
