//! Pull requests to a repository that Argo CD deploys from, with no cluster.

use super::{assert_passes_over, source_of};
use crate::support::http::{Reply, Server};
use crate::support::report::{Report, change};
use crate::support::workspace::Workspace;

const URL: &str = "https://git.example.com/acme/fleet.git";
const AUTOMATED: &str = "syncPolicy: {automated: {prune: true}}";

fn application(name: &str, spec: &str) -> String {
    let spec = spec.replace("HERE", &format!("'{URL}'"));
    format!(
        "{{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {{name: {name}, namespace: argocd}},
          spec: {{destination: {{name: in-cluster, namespace: {name}}}, {spec}}}}}\n"
    )
}

fn set(spec: &str, destination: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {{name: fleet, namespace: argocd}}
spec:
  {spec}
  template:
    metadata: {{name: 'web-{destination}'}}
    spec:
      source: {{repoURL: '{URL}', path: web}}
      destination: {{name: '{destination}', namespace: shop}}
      {AUTOMATED}\n"
    )
}

/// Commits the files beside a folder `web` that holds a ConfigMap, and starts a branch.
fn repository(files: &[(&str, String)]) -> Workspace {
    let workspace = Workspace::new().with_tools();
    let settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata:\n  level: info\n";
    workspace.write("web/settings.yaml", settings);
    files
        .iter()
        .for_each(|(name, text)| workspace.write(name, text));
    let script = format!(
        "git init -q -b main; git remote add origin {URL}; commit base; git switch -qc change"
    );
    workspace.bash(&script).run().assert_exit(0);
    workspace
}

fn check(workspace: &Workspace, flags: &str) -> Report {
    workspace
        .check(&format!(
            "--manifests apps --base-ref main --offline {flags}"
        ))
        .report()
}

fn edit_the_level(workspace: &Workspace) -> Report {
    workspace.replace("web/settings.yaml", "info", "debug");
    check(workspace, "")
}

fn web() -> (&'static str, String) {
    let spec = format!("source: {{repoURL: HERE, path: web}}, {AUTOMATED}");
    ("apps/web.yaml", application("web", &spec))
}

#[test]
fn namesakes_in_other_clusters_each_show_their_change() {
    let generators = "generators: [list: {elements: [{to: east}, {to: west}]}]";
    let report = edit_the_level(&repository(&[("apps/set.yaml", set(generators, "{{to}}"))]));
    let clusters = report
        .findings
        .iter()
        .map(|it| it.resource.cluster.as_deref());
    assert_eq!(
        Vec::from_iter(clusters),
        [Some("east"), Some("west")],
        "{report}"
    );
}

#[test]
fn the_cluster_generator_takes_the_repositorys_secrets_and_says_that_there_may_be_more() {
    let secret = "{apiVersion: v1, kind: Secret, stringData: {name: east, server: 'https://east.example.com', config: hazel-quay-93},
        metadata: {name: east, namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster, tier: web}}}";
    let generators = "generators: [clusters: {selector: {matchLabels: {tier: web}}}]";
    let files = [
        ("apps/set.yaml", set(generators, "{{name}}")),
        ("apps/east.yaml", secret.into()),
    ];
    let report = edit_the_level(&repository(&files));
    report
        .assert_findings(&[change("ConfigMap/web", "level")])
        .assert_unchecked("more clusters");
    report.outcome.assert_hides("hazel-quay-93");
}

#[test]
fn an_application_that_is_synced_by_hand_deploys_nothing() {
    let manual = application("web", "source: {repoURL: HERE, path: web}");
    let report = edit_the_level(&repository(&[("apps/web.yaml", manual)]));
    report
        .assert_only(&[change("ConfigMap/web", "level")])
        .assert_warns("synced by hand");
    assert_eq!(
        source_of(&report, &change("ConfigMap/web", "level")),
        "web/settings.yaml:5"
    );
}

#[test]
fn what_only_argo_cd_can_render_is_unchecked_once_it_is_touched() {
    let from = |source: &str| application("odd", &format!("source: {{repoURL: HERE, {source}}}"));
    let by_pull_requests = set("generators: [pullRequest: {github: {}}]", "x")
        .replace("path: web", "path: 'odd/{{n}}'");
    for (app, words) in [
        (from("path: odd, plugin: {name: cue}"), "plugin"),
        (from("path: odd"), "Jsonnet"),
        (by_pull_requests, "generator"),
    ] {
        let files = [
            web(),
            ("apps/odd.yaml", app),
            ("odd/main.jsonnet", "[]".into()),
        ];
        let workspace = repository(&files);
        let report = edit_the_level(&workspace);
        assert_passes_over(
            report.assert_only(&[change("ConfigMap/web", "level")]),
            words,
        );
        workspace.write("odd/main.jsonnet", "[{}]");
        let report = check(&workspace, "");
        report
            .assert_findings(&[change("ConfigMap/web", "level")])
            .assert_unchecked(words);
    }
}

#[test]
fn a_template_that_fails_removes_nothing_and_says_why() {
    let spec = "goTemplate: true\n  goTemplateOptions: [missingkey=error]\n  generators: [list: {elements: [{to: in-cluster}]}]";
    let workspace = repository(&[("apps/set.yaml", set(spec, "{{ .to | lower }}"))]);
    workspace.replace("apps/set.yaml", "{to:", "{cluster:");
    let report = check(&workspace, "");
    report.assert_unchecked("no parameter has the key to");
    assert!(
        report
            .findings
            .iter()
            .all(|it| it.resource.kind == "ApplicationSet"),
        "{report}"
    );
}

#[test]
fn what_argo_cd_cannot_read_is_unchecked() {
    let generators = "generators: [{list: {elements: [{to: east}]},
      selector: {matchExpressions: [{key: to, operator: In, values: [east]}]}}]";
    let workspace = repository(&[web(), ("apps/set.yaml", set(generators, "{{to}}"))]);
    workspace.replace("apps/set.yaml", "In,", "in,");
    workspace.write("web/.argocd-source.yaml", "directory");
    check(&workspace, "")
        .assert_unchecked("a selector's operator")
        .assert_unchecked("holds no map of settings");
}

#[test]
fn an_application_that_deploys_itself_is_followed_once() {
    let root = application(
        "argocd",
        &format!("source: {{repoURL: HERE, path: apps}}, {AUTOMATED}"),
    );
    let report = edit_the_level(&repository(&[web(), ("apps/root.yaml", root)]));
    report.assert_only(&[change("ConfigMap/web", "level")]);
}

const ECHO: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: echo}
data: {edition: 'v{{ .Chart.Version }}', level: '{{ .Values.level }}'}\n";

fn chart(version: &str) -> [(&'static str, String); 2] {
    [
        (
            "echo/Chart.yaml",
            format!("{{apiVersion: v2, name: echo, version: {version}}}"),
        ),
        ("echo/templates/echo.yaml", ECHO.into()),
    ]
}

#[test]
fn a_chart_from_a_repository_takes_its_values_from_the_checkout() {
    let charts = Workspace::new().with_tools();
    for version in ["1.0.0", "1.1.0"] {
        chart(version)
            .iter()
            .for_each(|(name, text)| charts.write(name, text));
        charts
            .bash("helm package echo -d repo; helm repo index repo")
            .run()
            .assert_exit(0);
    }
    let files = charts.files("repo");
    let server = Server::start(move |request| match files.get(&request.url()[1..]) {
        Some(bytes) => Reply::new(200, "application/octet-stream", bytes.clone()),
        None => Reply::new(404, "text/plain", "not found"),
    });
    let sources = format!(
        "sources: [{{repoURL: HERE, ref: values}}, {{repoURL: '{}', chart: echo, targetRevision: 1.0.0,
           helm: {{valueFiles: [$values/env/*.yaml]}}}}], {AUTOMATED}",
        server.url()
    );
    let values = ("env/all.yaml", "unused: 1\nlevel: info\n".to_owned());
    let workspace = repository(&[("apps/echo.yaml", application("echo", &sources)), values]);
    workspace.replace("env/all.yaml", "info", "debug");
    let (report, level) = (check(&workspace, ""), change("ConfigMap/echo", "level"));
    assert_eq!(source_of(&report, &level), "env/all.yaml:2");
    report.assert_only(std::slice::from_ref(&level));

    workspace.replace("apps/echo.yaml", "1.0.0", "1.x");
    let edition = change("ConfigMap/echo", "edition");
    let report = check(&workspace, "");
    assert_eq!(report.find(&edition).after, "v1.1.0");
}

#[test]
fn no_application_reads_a_file_outside_the_repository() {
    const OUTSIDE: &str = "birch-meadow-41";
    for helm in [
        "valueFiles: [../../outside.yaml]",
        "valueFiles: [../link.yaml]",
        "valueFiles: [../*.yaml]",
        "fileParameters: [{name: level, path: ../link.yaml}]",
        "fileParameters: [{name: level, path: ../.git/kept}]",
    ] {
        let workspace = repository(&[&chart("1.0.0")[..], &[web()]].concat());
        workspace.write("../outside.yaml", format!("level: {OUTSIDE}"));
        workspace.write(".git/kept", OUTSIDE);
        std::os::unix::fs::symlink("../outside.yaml", workspace.path("link.yaml")).unwrap();
        let source = format!("source: {{repoURL: HERE, path: echo, helm: {{{helm}}}}}");
        workspace.write("apps/echo.yaml", application("echo", &source));
        let report = check(&workspace, "--untrusted");
        report
            .assert_unchecked("cannot be rendered")
            .outcome
            .assert_hides(OUTSIDE);
    }
}

#[test]
fn a_value_that_turns_random_is_a_change_and_one_that_was_is_none() {
    let source = format!("source: {{repoURL: HERE, path: echo}}, {AUTOMATED}");
    let workspace = repository(
        &[
            &chart("1.0.0")[..],
            &[("apps/echo.yaml", application("echo", &source))],
        ]
        .concat(),
    );
    let template = "{apiVersion: v1, kind: ConfigMap, metadata: {name: echo}, data: {seed: s{{ randAlpha 9 }}, salt: tablesalt}}";
    workspace.write("echo/templates/echo.yaml", template);
    workspace
        .bash("commit random; git branch -f main")
        .run()
        .assert_exit(0);
    workspace.replace(
        "echo/templates/echo.yaml",
        "tablesalt",
        "s{{ randAlpha 8 }} ",
    );
    check(&workspace, "").assert_only(&[change("ConfigMap/echo", "salt")]);
}
