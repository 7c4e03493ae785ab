//! The examples run as they are written. The workflows, which only GitHub can run, are read.

use serde_json::Value;

use crate::fake_github::{FakeGitHub, TOKEN, body};
use crate::support::run::{Outcome, Run};
use crate::support::samples::{edit_timeout, installed_release, write_spec};
use crate::support::sandbox::Sandbox;
use crate::support::workspace::BINARY;

const IMAGE: &str = concat!("ghcr.io/OWNER/driftsift:", env!("CARGO_PKG_VERSION"));

fn drifted_release() -> Sandbox<'static> {
    let sandbox = installed_release("helm");
    edit_timeout(&sandbox, "shop");
    sandbox
}

fn run_script(sandbox: &Sandbox, script: &str) -> Outcome {
    std::os::unix::fs::symlink(BINARY, sandbox.path("../bin/driftsift")).unwrap();
    let mut shell = sandbox.command("sh");
    shell.args(["-c", script]);
    Run::new(shell).run()
}

#[test]
fn the_cron_job_is_valid_and_opens_an_issue() {
    let (mut sandbox, github) = (drifted_release(), FakeGitHub::start());
    let example = include_str!("../../examples/ci/cronjob.yaml");
    sandbox.write(
        "cronjob.yaml",
        example.replace("namespace: driftsift", "namespace: $NS"),
    );
    sandbox.sh("kubectl create --validate=strict -f cronjob.yaml");
    let container = sandbox
        .sh("kubectl get cronjob driftsift -o jsonpath='{.spec.jobTemplate..containers[0]}'");
    let container: Value = serde_json::from_str(&container).unwrap();
    assert_eq!(container["image"], IMAGE);

    sandbox.set_env("GITHUB_API_URL", format!("{}/api/v3", github.url));
    sandbox.set_env("GITHUB_REPOSITORY", "acme/shop");
    sandbox.set_env("GITHUB_TOKEN", TOKEN);
    // The other namespaces belong to other tests.
    let script = container["args"][0].as_str().unwrap();
    let script = script.replace("--all-releases", "--all-releases --namespace $NS");
    run_script(&sandbox, &script).assert_exit(0);
    let issue = body(&github.state().issues[0]);
    assert!(
        issue.contains("timeout") && !issue.contains("90s"),
        "{issue}"
    );
}

#[test]
fn the_gitlab_job_fails_before_a_hotfix_is_erased() {
    let sandbox = drifted_release();
    write_spec(&sandbox, "chart: ../chart");
    sandbox.write("deploy/releases.yaml", sandbox.read("releases.yaml"));
    let example = include_str!("../../examples/ci/gitlab-ci.yml");
    let job = &serde_saphyr::from_str::<Value>(example).unwrap()["drift"];
    assert_eq!(job["image"]["name"], IMAGE);

    run_script(&sandbox, job["script"][0].as_str().unwrap()).assert_exit(1);
    let artifact = sandbox.read(job["artifacts"]["paths"][0].as_str().unwrap());
    assert!(artifact.contains("overwrites"), "{artifact}");
}

#[test]
fn the_recipe_for_a_kubeconfig_gives_one_line_that_can_check() {
    let mut sandbox = drifted_release();
    let manual = include_str!("../../docs/reference/clusters.md");
    let (_, section) = manual.split_once("## A kubeconfig for CI").unwrap();
    let recipe = section.split("```").find_map(|it| it.strip_prefix("sh\n"));
    // The other namespaces, and the cluster's roles of other names, belong to other tests.
    let recipe = recipe.unwrap().replace("default", "$NS");
    let recipe = recipe.replace("--all-releases", "--all-releases -n $NS --name $NS");
    sandbox.defer("kubectl delete clusterrole,clusterrolebinding $NS");
    std::os::unix::fs::symlink(BINARY, sandbox.path("../bin/driftsift")).unwrap();
    sandbox.sh(&recipe);
    sandbox.await_bindings();

    let kubeconfig = sandbox.read("ci.kubeconfig");
    assert_eq!(kubeconfig.lines().count(), 1);
    assert!(!kubeconfig.contains(&sandbox.plane.admin().token));
    let check = sandbox.check("--release shop --kubeconfig ci.kubeconfig");
    check.run().assert_exit(1);
}

/// Each workflow's name, text and content.
fn workflows() -> Vec<(String, String, Value)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/workflows");
    let read = |entry: std::io::Result<std::fs::DirEntry>| {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let content = serde_saphyr::from_str(&text).unwrap();
        (path.display().to_string(), text, content)
    };
    std::fs::read_dir(folder).unwrap().map(read).collect()
}

#[test]
fn a_workflow_skips_the_pull_requests_that_get_no_secrets() {
    let mut workflows = workflows();
    workflows.retain(|(_, text, _)| text.contains("on: pull_request") && text.contains("secrets."));
    assert!(!workflows.is_empty());
    for (name, _, workflow) in workflows {
        for job in workflow["jobs"].as_object().unwrap().values() {
            let condition = job["if"].as_str().unwrap_or_default();
            for guard in ["full_name == github.repository", "!= 'dependabot[bot]'"] {
                assert!(condition.contains(guard), "{name} lacks {guard}");
            }
        }
    }
}

#[test]
fn a_workflow_that_uploads_sarif_may_do_so_in_a_private_repository() {
    let mut workflows = workflows();
    workflows.retain(|(_, text, _)| text.contains("upload-sarif"));
    assert!(!workflows.is_empty());
    for (name, _, workflow) in workflows {
        let permissions = &workflow["permissions"];
        assert_eq!(permissions["actions"], "read", "{name}");
        assert_eq!(permissions["security-events"], "write", "{name}");
    }
}
