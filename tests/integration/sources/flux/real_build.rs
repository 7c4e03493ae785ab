//! Our renders, held against `flux build kustomization`. Its output is given as the live objects,
//! so any difference would be drift.

use super::{config_map, fleet, kustomization, sh};
use crate::support::workspace::Workspace;

const DEPLOYMENT: &str = r#"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-${TIER}
  annotations: {note: "a: ${TIER}", escaped: "$${TIER} $TIER", "${TIER}/key": "${UNSET:=a b}"}
spec:
  replicas: "${COUNT}"
  paused: ${PAUSED:=false}
  template:
    spec:
      containers:
        - name: web
          image: example.com/web:1
          args: ["${TIER^^}", "${HOST%%.*}", "${HOST//./-}", "--tier=${TIER:0:2}", "${QUOTED}"]
          command:
            - |
              echo ${COUNT} "${HOST}"
              exit
"#;

const SECRET: &str = "
apiVersion: v1
kind: Secret
metadata: {name: token}
data: {encoded: '${ENCODED}', fixed: JHtUSUVSfQ==}
stringData: {plain: '${TIER}'}
";

const SETTINGS: &str = r#"targetNamespace: shop
  commonMetadata: {labels: {team: sales}, annotations: {note: common}}
  components: [../parts/extra]
  images: [{name: example.com/web, newTag: "2"}]
  patches:
    - target: {kind: Deployment}
      patch: '- {op: add, path: /spec/minReadySeconds, value: 5}'
  postBuild:
    substitute: {TIER: gold, COUNT: "3", HOST: a.example.com, QUOTED: '"007"', ENCODED: YQ==}"#;

fn with_files() -> Workspace {
    let mut workspace = fleet();
    workspace.add_tools("flux-cli");
    workspace.write("web/deployment.yaml", DEPLOYMENT);
    workspace.write("web/.hidden/secret.yml", SECRET);
    workspace.write("web/unread.json", "{}");
    workspace.write("web/.sourceignore", "notes/\n!kept.yaml");
    workspace.write("web/notes/values.yaml", "replicas: 2");
    workspace.write("web/.sops.yaml", "creation_rules: []");
    workspace.write(
        "web/own/kustomization.yaml",
        "{nameSuffix: -own, resources: [listed.yaml]}",
    );
    workspace.write(
        "web/own/listed.yaml",
        config_map("listed", "a", "tier: ${TIER}"),
    );
    workspace.write("web/own/unlisted.yaml", config_map("unlisted", "a", "a: b"));
    let opted_out = "namespace: a, labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}";
    let literal = config_map("literal", "a", "tier: ${TIER}").replace("namespace: a", opted_out);
    workspace.write("web/literal.yaml", literal);
    let component = "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, \
                     configMapGenerator: [{name: extra, literals: [a=b]}]}";
    workspace.write("parts/extra/kustomization.yaml", component);
    workspace
}

#[track_caller]
fn assert_as_flux_builds(workspace: &Workspace, settings: &str) {
    workspace.write("cluster/web.yaml", kustomization("web", settings));
    let build = "commit all && flux-cli build \
                 kustomization web --path web --kustomization-file cluster/web.yaml --dry-run \
                 | tee ../built.yaml";
    let built = sh(workspace, build);
    let report = workspace
        .check("--manifests cluster --live ../built.yaml --live cluster/web.yaml --live cluster/source.yaml")
        .report();
    report.assert_only(&[]);
    // The source and the Kustomization count too.
    let count = built.lines().filter(|it| it.starts_with("kind: ")).count();
    assert_eq!(report.scope["objects"], count + 2, "{built}\n{report}");
}

#[test]
fn a_folder_without_a_kustomization() {
    assert_as_flux_builds(&with_files(), SETTINGS);
}

#[test]
fn settings_over_the_folders_own_kustomization() {
    let workspace = with_files();
    let own = "
namespace: other
namePrefix: theirs-
resources: [deployment.yaml, own, ../outside.yaml]
images: [{name: example.com/web, newTag: '9'}]
patches: [{target: {kind: Deployment}, patch: '- {op: add, path: /spec/minReadySeconds, value: 1}'}]
";
    workspace.write("web/kustomization.yaml", own);
    workspace.write("outside.yaml", config_map("outside", "a", "a: b"));
    assert_as_flux_builds(&workspace, &format!("namePrefix: ours-\n  {SETTINGS}"));
}

#[test]
fn nothing_is_substituted_without_a_variable() {
    let workspace = with_files();
    sh(&workspace, "rm -r web/deployment.yaml web/.hidden");
    assert_as_flux_builds(&workspace, "postBuild: {substitute: {}}");
}
