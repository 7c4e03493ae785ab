//! The examples for other systems than GitHub Actions run as they are written.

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
