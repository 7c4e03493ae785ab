//! A deploy command as the source. What its flags do to a forecast is in `tests/cases/pulls`.

use regex::Regex;

use crate::support::report::change;
use crate::support::workspace::Workspace;

const TEMPLATE: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: shop}, \
                        data: {level: {{ .Values.level }}, tag: '{{ .Values.tag }}' }}";

/// The branch `change` edits a value of `main`.
fn on_a_branch() -> Workspace {
    let workspace = Workspace::new().with_tools();
    workspace.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0}",
    );
    workspace.write("chart/templates/settings.yaml", TEMPLATE);
    workspace.write("prod.yaml", "level: info\n");
    let script = "git init -qb main; commit base; git switch -qc change
                  echo 'level: warn' >prod.yaml; commit change";
    workspace.bash(script).run().assert_exit(0);
    workspace
}

#[test]
fn every_flag_in_a_tools_own_help_is_known() {
    // A name, and then the type of its value or, for kubectl, its default.
    let flag = Regex::new(r"(?m)^ {2,6}\t?(?:(-\w), )?(--[a-z-]+)( [\w.]+\[?|=[^:]*:)?").unwrap();
    for (command, help) in [
        ("helm upgrade", "helm upgrade --help"),
        ("helm upgrade", "helm4 upgrade --help"),
        ("helmfile apply", "helmfile apply --help"),
        ("helmfile sync", "helmfile sync --help"),
        (
            "kubectl apply",
            "kubectl apply --help; kubectl options 2>&1",
        ),
    ] {
        let mut workspace = Workspace::new().with_tools();
        workspace.add_tools(help);
        let printed = workspace.bash(help).run().stdout;
        assert!(flag.captures_iter(&printed).count() > 40, "{printed}");
        for found in flag.captures_iter(&printed) {
            let is_switch = |it: &str| it.ends_with('[') || ["=true:", "=false:"].contains(&it);
            // kubectl's help does not show that these two take a value only after `=`.
            let is_optional =
                command.starts_with("kubectl") && matches!(&found[2], "--cascade" | "--validate");
            let takes_value =
                !is_optional && found.get(3).is_some_and(|it| !is_switch(it.as_str()));
            for name in [found.get(1), found.get(2)].into_iter().flatten() {
                // A flag that takes a value swallows the unknown one after it.
                let name = name.as_str();
                let error = workspace
                    .check(&format!("-- {command} {name} --one --two"))
                    .run()
                    .stderr;
                let next = if takes_value { "--two" } else { "--one" };
                assert!(
                    error.contains(&format!("what {next} does")) || error.contains("cannot follow"),
                    "{help}: {name}: {error}"
                );
            }
        }
    }
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let workspace = on_a_branch();
    for (command, cause) in [
        ("make deploy", "none that driftsift can read"),
        ("helm uninstall shop", "Give it `helm upgrade`"),
        (
            "helm upgrade shop chart --sett a=hunter2",
            "what --sett does",
        ),
        (
            "helm upgrade shop chart --dry-run",
            "cannot follow helm --dry-run",
        ),
        ("helm upgrade shop", "a release and a chart"),
        ("helm upgrade shop ./lost", "there is no chart at"),
        ("helm upgrade shop chart -f lost.yaml", "lost.yaml"),
        (
            "helm upgrade shop chart --set a=$(date)",
            "would have to be run",
        ),
        ("helm upgrade shop chart --set a=$LOST", "LOST is not set"),
        ("helm template chart | kubectl apply -f -", "needs a shell"),
        ("kubectl apply -f app --prune", "either --selector or --all"),
        (
            "kubectl apply -f app --force --server-side",
            "refuses --force",
        ),
        ("helmfile apply", "there is no helmfile here"),
        (
            "helm upgrade a chart --kube-context eu\nhelm upgrade b chart --kube-context us",
            "different clusters",
        ),
    ] {
        let check =
            workspace.bash("driftsift check --offline --base-ref main --deploy-command \"$LINE\"");
        let outcome = check.env("LINE", command).run();
        outcome.assert_refused(cause).assert_hides("hunter2");
    }
}

#[test]
fn the_base_gets_the_files_that_the_job_writes_and_not_those_that_the_branch_brings() {
    let workspace = on_a_branch();
    workspace.write("more.yaml", "tag: from-the-branch");
    workspace.bash("commit more").run().assert_exit(0);
    let check = |file: &str| {
        let command = format!("helm upgrade shop chart -f prod.yaml -f {file}");
        let check = workspace.check(&format!("--offline --base-ref main -o json -- {command}"));
        crate::support::report::Report::from_outcome(check.run())
    };
    let [level, tag] =
        ["level", "tag"].map(|it| [change("ConfigMap/shop", it), change("Release/shop", it)]);
    for file in ["job.yaml", "../job.yaml"] {
        workspace.write(file, "tag: from-the-job");
        check(file)
            .assert_findings(&level)
            .assert_warns("does not track job.yaml");
    }
    check("more.yaml").assert_findings(&Vec::from_iter(level.into_iter().chain(tag)));
}

#[test]
fn a_forks_chart_gets_no_variable_that_is_not_allowed() {
    let workspace = on_a_branch();
    let check = |more: &str| {
        let command = "'helm upgrade shop chart -f prod.yaml --set tag=$TAG'";
        let flags =
            format!("--untrusted --offline --base-ref main {more} --deploy-command {command}");
        workspace
            .bash(&format!("driftsift check {flags}"))
            .env("TAG", "7")
            .run()
    };
    check("").assert_refused("--allow-env TAG");
    check("--allow-env TAG --fail-on change").assert_exit(1);
}

#[test]
fn offline_takes_only_what_has_a_base() {
    let workspace = on_a_branch();
    for (flags, cause) in [
        ("-- helm upgrade shop chart", "--base-ref"),
        (
            "--base-ref lost -- helm upgrade shop chart",
            "no commit lost",
        ),
        (
            "--base-ref main --release db -- helm upgrade shop chart",
            "only sources that are in the repository",
        ),
    ] {
        workspace
            .check(&format!("--offline {flags}"))
            .run()
            .assert_refused(cause);
    }
}

#[test]
fn offline_a_timestamp_still_restarts_the_pods() {
    let workspace = on_a_branch();
    let deployment = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: \
                      {metadata: {annotations: {day: '{{ now | date \"2006-01-02\" }}' }} }} }";
    workspace.write("chart/templates/web.yaml", deployment);
    let script = "commit stamp; echo 'level: error' >prod.yaml";
    workspace.bash(script).run().assert_exit(0);
    let outcome = workspace
        .check("--offline --base-ref HEAD -- helm upgrade shop chart -f prod.yaml")
        .run();
    assert!(
        outcome
            .stdout
            .contains("Deploying restarts Deployment default/web"),
        "{outcome}"
    );
    assert!(
        outcome
            .stdout
            .contains("Filtered 1 spurious difference: volatile"),
        "{outcome}"
    );
}
