//! Pull requests that change one release of many. What they leave alone should cost next to nothing.

use std::path::Path;

use crate::support::report::{Comparison, Report};
use crate::support::workspace::Workspace;

/// The release whose image the branch changes, and how many Deployments have that image.
const CHANGED: &str = "app1";
const DEPLOYMENTS: usize = 10;

pub(crate) struct Repository {
    pub name: &'static str,
    /// How many releases a large, real one has.
    pub usual: usize,
    pub source: &'static str,
    /// Writes the base, commits it as `main`, and makes the branch's edit.
    pub make: fn(&Workspace, usize),
}

pub(crate) const REPOSITORIES: [Repository; 2] = [
    Repository {
        name: "releases in a spec, one of them changed",
        usual: 200,
        source: "--spec releases.yaml",
        make: |workspace, releases| {
            write_chart(workspace);
            write_spec(workspace, releases);
            change_spec(workspace);
        },
    },
    Repository {
        name: "Flux apps with a HelmRelease each, one of them changed",
        usual: 100,
        source: "--manifests cluster",
        make: flux,
    },
];

pub(crate) fn write_chart(workspace: &Workspace) {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/fleet/chart");
    sh(workspace, &format!("cp -R {source:?} chart"));
}

pub(crate) fn write_spec(workspace: &Workspace, releases: usize) {
    let entries = (0..releases).map(|release| {
        let namespace = crate::fleet::namespace(release);
        format!("  - {{name: app{release}, namespace: {namespace}, chart: ./chart}}\n")
    });
    let entries = String::from_iter(entries);
    workspace.write("releases.yaml", format!("releases:\n{entries}"));
}

pub(crate) fn change_spec(workspace: &Workspace) {
    commit(workspace, "chart releases.yaml");
    let name = format!("name: {CHANGED},");
    let changed = format!("{name} values: {{tag: '1.5'}},");
    workspace.replace("releases.yaml", &name, &changed);
}

fn flux(workspace: &Workspace, releases: usize) {
    const SOURCE: &str = "sourceRef: {kind: GitRepository, name: fleet, namespace: flux-system}";
    write_chart(workspace);
    workspace.write(
        "cluster/source.yaml",
        "apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: fleet, namespace: flux-system}
spec: {url: 'https://git.example.com/fleet', ref: {branch: main}}",
    );
    for release in 0..releases {
        let (name, namespace) = (format!("app{release}"), crate::fleet::namespace(release));
        workspace.write(
            &format!("cluster/{name}.yaml"),
            format!(
                "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: {name}, namespace: flux-system}}
spec: {{path: ./apps/{name}, prune: true, {SOURCE}}}"
            ),
        );
        workspace.write(
            &format!("apps/{name}/kustomization.yaml"),
            format!("{{namespace: {namespace}, resources: [release.yaml]}}"),
        );
        workspace.write(
            &format!("apps/{name}/release.yaml"),
            format!(
                "apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {{name: {name}}}
spec:
  chart: {{spec: {{chart: ./chart, {SOURCE}}}}}
  values: {{tag: '1.4'}}"
            ),
        );
    }
    commit(workspace, "chart cluster apps");
    sh(
        workspace,
        "git remote add origin https://git.example.com/fleet",
    );
    workspace.replace(&format!("apps/{CHANGED}/release.yaml"), "1.4", "1.5");
}

fn commit(workspace: &Workspace, paths: &str) {
    sh(
        workspace,
        &format!(
            "git init -q -b main && git add {paths}
             git -c user.name=ci -c user.email=ci@example.com commit -qm base
             git switch -qc change"
        ),
    );
}

fn sh(workspace: &Workspace, script: &str) {
    workspace.bash(script).run().assert_exit(0);
}

/// The changes must be the release's value and each of its images, and no others.
pub(crate) fn assert_one_release_changes(report: &Report) {
    let changes = report.findings.iter();
    let changes = changes.filter(|it| it.comparison == Comparison::Change);
    let owners = Vec::from_iter(changes.map(|it| it.resource.name.split('-').next()));
    assert!(
        owners == [Some(CHANGED); 1 + DEPLOYMENTS] && report.unchecked.is_empty(),
        "the pull request's report is wrong:\n{report}"
    );
}
