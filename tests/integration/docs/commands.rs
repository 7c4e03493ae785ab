//! Runs the commands that the manual shows, as they are written, in the repository that it tells of.

use super::{blocks, pages, root};
use crate::support::control_plane::ControlPlane;
use crate::support::sandbox::Sandbox;
use crate::support::tools;

/// Sets up the release `shop/web`, and something small for each other tool.
const STORY: &str = include_str!("story.sh");

/// Each block starts from the committed files, and from the same hotfixes.
const HOTFIX: &str = "git checkout -q . && git clean -qf
    kubectl set image -n shop deployment/web web=example.com/web:1.4-hotfix
    kubectl patch -n shop configmap overlaid -p 'data: {level: debug}'";

/// The first command of the recipe that `examples.rs` runs as a whole.
const RECIPE: &str = "kubectl create serviceaccount";

#[test]
fn every_command_that_a_page_shows_can_look() {
    // `--all-releases` would find the releases of other tests in a shared one.
    let plane = ControlPlane::start("namespace");
    let mut sandbox = Sandbox::in_plane(&plane);
    sandbox.add_tools("tofu helmfile");
    let (settings, admin) = (sandbox.path("../tofurc"), sandbox.path("../admin"));
    sandbox.set_env("TF_CLI_CONFIG_FILE", settings);
    sandbox.set_env("KUBE_CONFIG_PATH", admin);
    sandbox.set_env("PROVIDERS", tools::providers());
    sandbox.copy_from(&root().join("examples/shop"));
    sandbox.write_script(
        "../bin/pulumi",
        r#"case "$1" in
             stack) cat ../stack.json ;;
             preview) cat ../preview.json ;;
             config) echo '{}' ;;
           esac"#,
    );
    sandbox.sh(STORY);

    let (mut ran, mut failures) = (0, Vec::new());
    let scripts = pages().into_iter().flat_map(|page| blocks(&page, "sh"));
    for mut script in scripts.filter(|it| !it.starts_with(RECIPE) && !it.contains("cargo ")) {
        // Pulumi is a recording, and so is the cluster that it deployed to.
        if script.contains("pulumi") {
            script = script.replace("check ", "check --live live.yaml ");
        }
        sandbox.sh(HOTFIX);
        for command in script.lines() {
            let outcome = sandbox.try_sh(command);
            let has_found_drift = command.contains("driftsift check") && outcome.code == Some(1);
            // Drift decides the exit code, whatever else could not be looked at.
            let has_looked = !outcome.stdout.contains("driftsift could not look");
            if !has_looked || outcome.code != Some(0) && !has_found_drift {
                let (code, output) = (outcome.code, outcome.stdout + &outcome.stderr);
                failures.push(format!("{command}\nexits with {code:?}:\n{output}"));
            }
            ran += 1;
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(ran > 30, "only {ran} commands were found");
}
