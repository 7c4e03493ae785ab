//! Flux's apps, followed from a real git repository. `tests/cases/gitops` has what the real
//! controllers were seen to do.

mod cluster;
mod following;
mod real_build;
mod releases;

use crate::support::report::Report;
use crate::support::workspace::Workspace;

const SOURCE: &str = "
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: fleet, namespace: flux-system}
spec: {url: 'ssh://git@git.example.com/acme/fleet', ref: {branch: main}}
";

const OFFLINE: &str = "--manifests cluster --base-ref main --offline";

const INIT: &str =
    "git init -q -b main && git remote add origin https://git.example.com/acme/fleet";

/// A repository that has its source in `cluster/`, and no commit yet.
fn fleet() -> Workspace {
    let mut workspace = Workspace::new().with_tools();
    workspace.add_tools("kustomize");
    workspace.write("cluster/source.yaml", SOURCE);
    sh(&workspace, INIT);
    workspace
}

fn sh(workspace: &Workspace, script: &str) -> String {
    workspace.bash(script).run().assert_exit(0).stdout.clone()
}

/// Commits the base, and starts the branch.
fn branch(workspace: &Workspace) {
    sh(workspace, "commit base && git switch -qc change");
}

fn offline(workspace: &Workspace) -> Report {
    workspace.check(OFFLINE).report()
}

/// One that deploys the folder of its own name. `more` continues its spec.
fn kustomization(name: &str, more: &str) -> String {
    format!(
        "---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: {name}, namespace: flux-system}}
spec:
  path: ./{name}
  prune: true
  sourceRef: {{kind: GitRepository, name: fleet}}
  {more}
"
    )
}

fn config_map(name: &str, namespace: &str, data: &str) -> String {
    format!(
        "---
apiVersion: v1
kind: ConfigMap
metadata: {{name: {name}, namespace: {namespace}}}
data:
  {data}
"
    )
}
