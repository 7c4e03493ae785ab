//! `keep` on what a chart renders: which value it finds, and where it writes that.

use std::path::Path;

use serde_json::json;

use crate::support::sandbox::Sandbox;
use crate::support::workspace::{CASES, Workspace};

const DEFAULTS: &str = "\
replicaCount: 1
image: {repository: example.com/shop, tag: ''}
resources: {}
extraEnv: []
podAnnotations: {}
pool: 20
banner: hello
level: info
teams: {core: 1, edge: 2}
probe: {enabled: true}
service: {type: ClusterIP}
";

const TEMPLATE: &str = r#"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  annotations: {built: {{ now | unixEpoch | quote }}, nonce: n{{ randAlphaNum 12 }} }
spec:
  replicas: {{ .Values.replicaCount }}
  selector: {matchLabels: {app: {{ .Release.Name }} }}
  template:
    metadata:
      labels: {app: {{ .Release.Name }} }
      annotations:
        checksum/level: {{ .Values.level | sha256sum }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      containers:
        - name: main
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          args: [serve, "--pool={{ .Values.pool }}"]
          resources: {{ toJson .Values.resources }}
          env:
            - {name: MODE, value: live}
            {{- with .Values.extraEnv }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- if .Values.probe.enabled }}
          livenessProbe: {httpGet: {path: /up, port: 80}}
          {{- end }}
---
apiVersion: v1
kind: Service
metadata: {name: {{ .Release.Name }} }
spec: {type: {{ .Values.service.type }}, ports: [{port: 80}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }} }
data:
  banner: {{ tpl .Values.banner . | quote }}
  level: {{ .Values.level }}
  note: {{ .Values.note | default "none" | quote }}
  teams.yaml: {{ toYaml .Values.teams | quote }}
"#;

const SPEC: &str = "--spec spec.yaml";

/// A sandbox with the chart, in which nothing is installed yet.
fn shop() -> Sandbox<'static> {
    let sandbox = Sandbox::new();
    sandbox.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0, appVersion: '1.4'}",
    );
    sandbox.write("chart/values.yaml", DEFAULTS);
    sandbox.write("chart/templates/all.yaml", TEMPLATE);
    sandbox
}

/// The release `api`, from a spec and a values file of its own.
fn installed(values: &str) -> Sandbox<'static> {
    let sandbox = shop();
    sandbox.write("api.yaml", values);
    sandbox.write(
        "spec.yaml",
        "releases: [{name: api, chart: ./chart, valueYamlFiles: [api.yaml]}]\n",
    );
    sandbox.sh("git init -q -b main; commit deployed; helm install api ./chart -f api.yaml");
    sandbox
}

#[track_caller]
fn keep(workspace: &Workspace, sources: &str, code: i32) -> String {
    let outcome = workspace.driftsift(&format!("keep --yes {sources}")).run();
    outcome.assert_exit(code);
    Vec::from_iter(outcome.stdout.split_whitespace()).join(" ")
}

#[track_caller]
fn assert_edited(workspace: &Workspace, files: &[&str]) {
    let status = workspace.bash("git status --porcelain").run().stdout;
    assert_eq!(Vec::from_iter(status.lines().map(|it| &it[3..])), files);
}

/// The real deploy leaves the objects as they are, but for what changes with every render.
#[track_caller]
fn assert_survives(sandbox: &Sandbox<'_>, deploy: &str) {
    let look = "kubectl get deployment,service,configmap -l app.kubernetes.io/managed-by=Helm \
                -o 'jsonpath={..spec.replicas}{..template.spec}{..spec.type}{..data}'";
    let before = sandbox.sh(look);
    sandbox.sh(deploy);
    assert_eq!(sandbox.sh(look), before);
}

fn set_text(sandbox: &Sandbox<'_>, key: &str, text: &str) {
    sandbox.write("../patch.json", json!({"data": {key: text}}));
    sandbox.sh("kubectl patch configmap api --patch-file ../patch.json");
}

#[test]
fn finds_the_value_behind_each_kind_of_field() {
    let sandbox = installed("# Sized for the sale.\npool: 30 # connections\n");
    sandbox.sh(r#"
        kubectl set image deployment/api main=mirror.example.com/shop:1.10
        kubectl scale deployment api --replicas 3
        kubectl set resources deployment api --limits memory=2Gi
        kubectl set env deployment/api TRACE=true
        kubectl patch service api -p 'spec: {type: NodePort}'
        kubectl patch deployment api --type json -p '[
            {op: replace, path: /spec/template/spec/containers/0/args/1, value: --pool=40},
            {op: remove, path: /spec/template/spec/containers/0/livenessProbe}]'
    "#);
    set_text(&sandbox, "teams.yaml", "core: 1\nedge: 2\nweb: 3");
    keep(&sandbox, SPEC, 0);
    let values = sandbox.read("api.yaml");
    assert!(
        values.starts_with("# Sized for the sale.\npool: 40 # connections\n"),
        "{values}"
    );
    assert_edited(&sandbox, &["api.yaml"]);
    assert_survives(&sandbox, "helm upgrade api ./chart -f api.yaml");
    sandbox
        .check(&format!("{SPEC} --fail-on drift,change"))
        .run()
        .assert_exit(0);
}

#[test]
fn changes_and_removes_what_the_values_file_has() {
    let sandbox = installed(
        "extraEnv:\n  - {name: A, value: '1'} # first\n  - {name: B, value: '2'}\n\
         podAnnotations: {scrape: 'true', team: core}\n",
    );
    sandbox.sh(
        "kubectl set env deployment/api A=7 B-
         kubectl patch deployment api -p 'spec: {template: {metadata: {annotations: {scrape: null}}}}'",
    );
    keep(&sandbox, SPEC, 0);
    assert_eq!(
        sandbox.read("api.yaml"),
        "extraEnv:\n  - {name: A, value: '7'} # first\npodAnnotations: {team: core}\n"
    );
}

#[test]
fn the_clusters_text_stays_text() {
    let sandbox = installed("");
    set_text(&sandbox, "banner", "{{ .Release.Name }} says \"hi\"");
    set_text(&sandbox, "level", "a: b # {{ c }}");
    set_text(&sandbox, "note", "{{ fail \"no\" }}\nnext: line");
    keep(&sandbox, SPEC, 0);
    assert_survives(&sandbox, "helm upgrade api ./chart -f api.yaml");
}

#[test]
fn a_value_that_moves_another_object_is_kept_only_with_that_one() {
    let sandbox = installed("pool: 20\n");
    sandbox.write(
        "chart/templates/more.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: more}, data: {note: {{ .Values.note | default \"none\" }} }}",
    );
    sandbox.sh("commit more; helm upgrade api ./chart -f api.yaml");
    set_text(&sandbox, "note", "busy");
    let said = keep(&sandbox, SPEC, 1);
    assert!(
        said.contains("`note`") && said.contains("ConfigMap more"),
        "{said}"
    );
    assert_edited(&sandbox, &[]);
    sandbox.sh("kubectl patch configmap more -p 'data: {note: busy}'");
    keep(&sandbox, SPEC, 0);
    assert_eq!(sandbox.read("api.yaml"), "pool: 20\nnote: busy\n");
}

#[test]
fn a_switch_holds_still_what_the_value_would_bring() {
    let sandbox = installed("pool: 20\n");
    sandbox.write(
        "chart/values.yaml",
        format!("{DEFAULTS}peers: {{enabled: true}}\n"),
    );
    sandbox.write(
        "chart/templates/peers.yaml",
        "{{ if and .Values.peers.enabled (gt (int .Values.replicaCount) 1) }}\n\
         {apiVersion: v1, kind: ConfigMap, metadata: {name: peers}}\n{{ end }}",
    );
    sandbox.sh("commit peers; helm upgrade api ./chart -f api.yaml; kubectl scale deployment api --replicas 2");
    keep(&sandbox, SPEC, 0);
    assert_eq!(
        sandbox.read("api.yaml"),
        "pool: 20\npeers:\n  enabled: false\nreplicaCount: 2\n"
    );
}

#[test]
fn the_node_ports_that_a_type_brings_are_set_to_the_allocated_ones() {
    let sandbox = installed("pool: 20\n");
    let ports = "edge: {type: ClusterIP, nodePortHttp: 80, nodePortHttps: 443}\n";
    sandbox.write("chart/values.yaml", format!("{DEFAULTS}{ports}"));
    let template = r#"
apiVersion: v1
kind: Service
metadata: {name: edge}
spec:
  type: {{ .Values.edge.type }}
  ports:
    - {name: a, port: 80{{ if eq .Values.edge.type "NodePort" }}, nodePort: {{ .Values.edge.nodePortHttp }}{{ end }} }
    - {name: b, port: 443{{ if eq .Values.edge.type "NodePort" }}, nodePort: {{ .Values.edge.nodePortHttps }}{{ end }} }
"#;
    sandbox.write("chart/templates/edge.yaml", template);
    sandbox.sh("commit edge; helm upgrade api ./chart -f api.yaml; kubectl patch service edge -p 'spec: {type: NodePort}'");
    keep(&sandbox, SPEC, 0);
    let look = "kubectl get service edge -o 'jsonpath={.spec}'";
    let before = sandbox.sh(look);
    sandbox.sh("helm upgrade api ./chart -f api.yaml");
    assert_eq!(sandbox.sh(look), before);
}

#[test]
fn a_subcharts_value_goes_under_its_alias() {
    let sandbox = shop();
    sandbox.write(
        "parent/Chart.yaml",
        "{apiVersion: v2, name: parent, version: 1.0.0, dependencies: [{name: shop, version: 1.0.0, alias: store}]}",
    );
    sandbox.write("parent/values.yaml", "replicaCount: 1\n");
    sandbox.write(
        "spec.yaml",
        "releases:\n  - name: api\n    chart: ./parent\n",
    );
    sandbox.sh(
        "mkdir parent/charts; mv chart parent/charts/shop; git init -q -b main; commit deployed
         helm install api ./parent; kubectl scale deployment api --replicas 4",
    );
    keep(&sandbox, SPEC, 0);
    assert!(
        sandbox
            .read("spec.yaml")
            .ends_with("    values:\n      store:\n        replicaCount: 4\n")
    );
}

#[test]
fn a_spec_takes_what_its_shared_file_may_not() {
    let sandbox = shop();
    sandbox.write(
        "common.yaml",
        "replicaCount: 2\nextraEnv: [{name: A, value: a}]\n",
    );
    let entry = "releases:\n  - name: api\n    chart: ./chart\n    valueYamlFiles: [common.yaml]\n    set: [pool=25]\n";
    sandbox.write("spec.yaml", entry);
    sandbox.write(
        "other/spec.yaml",
        "releases: [{name: web, chart: ../chart, valueYamlFiles: [../common.yaml]}]",
    );
    sandbox.sh(r#"
        git init -q -b main; commit deployed; helm install api ./chart -f common.yaml --set pool=25
        kubectl scale deployment api --replicas 5
        kubectl set env deployment/api 'B=${env:HOME}'
        kubectl patch deployment api --type json -p '[{op: replace, path: /spec/template/spec/containers/0/args/1, value: --pool=50}]'
    "#);
    keep(&sandbox, SPEC, 0);
    assert_edited(&sandbox, &["spec.yaml"]);
    let spec = sandbox.read("spec.yaml");
    for part in [
        "set: [pool=50]",
        "replicaCount: 5",
        "name: A",
        "$${env:HOME}",
    ] {
        assert!(spec.contains(part), "{spec}");
    }
}

#[test]
fn what_an_alias_stood_for_is_not_shown() {
    let sandbox = shop();
    sandbox.write(
        "chart/templates/door.yaml",
        "{apiVersion: v1, kind: Secret, metadata: {name: door}, stringData: {seat: {{ .Values.door.seat }} }}\n\
         ---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: door}, data: {bell: {{ .Values.door.bell }} }}",
    );
    sandbox.write(
        "api.yaml",
        "base: &base\n  door:\n    seat: q7z\n    bell: soft\n<<: *base\n",
    );
    sandbox.sh(
        "git init -q -b main; commit deployed; helm install api ./chart -f api.yaml
                kubectl patch configmap door -p 'data: {bell: loud}'",
    );
    let said = keep(&sandbox, "-- helm upgrade api ./chart -f api.yaml", 0);
    assert!(!said.contains("q7z"), "{said}");
    assert_eq!(sandbox.read("api.yaml").matches("q7z").count(), 2);
}

#[test]
fn a_variable_is_not_written_over() {
    let mut sandbox = shop();
    sandbox.set_env("TAG", "2.0");
    sandbox.write(
        "spec.yaml",
        "releases: [{name: api, chart: ./chart, values: {image: {tag: '${env:TAG}'}}}]",
    );
    sandbox.sh(
        "git init -q -b main; commit deployed; helm install api ./chart --set-string image.tag=2.0
         kubectl set image deployment/api main=example.com/shop:2.1",
    );
    let said = keep(&sandbox, SPEC, 1);
    assert!(
        said.contains("`image.tag`") && said.contains("environment"),
        "{said}"
    );
    assert_edited(&sandbox, &[]);
}

#[test]
fn a_command_takes_values_in_its_last_file_unless_another_names_that() {
    let sandbox = shop();
    let command =
        "helm upgrade --install api ./chart -f common.yaml -f api.yaml --set image.tag=v2";
    sandbox.write(
        "deploy.sh",
        format!("{command}\nhelm upgrade --install web ./chart \\\n  -f common.yaml\n"),
    );
    sandbox.write("common.yaml", "replicaCount: 2\n");
    sandbox.write("api.yaml", "pool: 5\n");
    sandbox.sh(&format!(
        "git init -q -b main; commit deployed; {command}; kubectl scale deployment api --replicas 5
         kubectl set image deployment/api main=example.com/shop:v3"
    ));
    let said = keep(&sandbox, &format!("-- {command}"), 1);
    assert!(
        said.contains("`image.tag`") && said.contains("command line"),
        "{said}"
    );
    assert_edited(&sandbox, &["api.yaml"]);
    assert_eq!(sandbox.read("api.yaml"), "pool: 5\nreplicaCount: 5\n");

    sandbox.sh("git checkout -q .; echo 'helm upgrade api ./chart -n staging -f api.yaml' >>deploy.sh; commit staging");
    let said = keep(&sandbox, &format!("-- {command}"), 1);
    assert!(
        said.contains("api.yaml, which another release shares"),
        "{said}"
    );
    assert_edited(&sandbox, &[]);
}

#[test]
fn a_helmfile_takes_values_in_a_file_a_template_or_its_entry() {
    let mut sandbox = shop();
    sandbox.add_tools("helmfile");
    sandbox.write("common.yaml", "replicaCount: 2\n");
    sandbox.write("api.yaml.gotmpl", "level: '{{ .Release.Name }}'\n");
    let entry = |name: &str, more: &str| {
        let namespace = &sandbox.namespace;
        format!(
            "  - name: {name}\n    namespace: {namespace}\n    chart: ./chart\n    values:\n      - common.yaml\n{more}"
        )
    };
    let entries = entry("api", "      - api.yaml.gotmpl\n") + &entry("web", "");
    sandbox.write("helmfile.yaml", format!("releases:\n{entries}"));
    sandbox.sh("git init -q -b main; commit deployed; helmfile sync; kubectl scale deployment web --replicas 3");
    set_text(&sandbox, "note", "{{ requiredEnv \"HOME\" }}");
    keep(&sandbox, "--helmfile helmfile.yaml", 0);
    assert_edited(&sandbox, &["api.yaml.gotmpl", "helmfile.yaml"]);
    assert_survives(&sandbox, "helmfile sync");

    sandbox.sh("commit kept");
    set_text(&sandbox, "note", "ref+echo://other");
    keep(&sandbox, "--helmfile helmfile.yaml", 1);
    assert_edited(&sandbox, &[]);
}

#[test]
fn a_helmfile_with_environments_takes_values_only_in_this_ones_file() {
    let mut sandbox = shop();
    sandbox.add_tools("helmfile");
    for name in ["api.yaml", "prod/api.yaml", "staging/api.yaml"] {
        sandbox.write(name, "pool: 9\n");
    }
    let helmfile = "environments: {prod: {}, staging: {}}\n---\nreleases:\n  - name: api\n    \
                    namespace: NS\n    chart: ./chart\n    values:\n      \
                    - {{ .Environment.Name }}/api.yaml\n      - api.yaml\n";
    sandbox.write(
        "helmfile.yaml.gotmpl",
        helmfile.replace("NS", &sandbox.namespace),
    );
    sandbox.sh(r#"
        git init -q -b main; commit deployed; helmfile -e prod sync
        kubectl scale deployment api --replicas 3
        kubectl patch deployment api --type json -p '[{op: replace, path: /spec/template/spec/containers/0/args/1, value: --pool=50}]'
    "#);
    let said = keep(
        &sandbox,
        "--helmfile helmfile.yaml.gotmpl --environment prod",
        1,
    );
    assert!(
        said.contains("`pool`") && said.contains("other releases or environments"),
        "{said}"
    );
    assert_edited(&sandbox, &["prod/api.yaml"]);
    assert_eq!(sandbox.read("prod/api.yaml"), "pool: 9\nreplicaCount: 3\n");
}

/// The repository of a recording from the real controllers, after an edit to it.
fn fleet(case: &str, edit: impl FnOnce(&Workspace)) -> Workspace {
    let (mut workspace, case) = (
        Workspace::new().with_tools(),
        Path::new(CASES).join("gitops").join(case),
    );
    workspace.add_tools("kustomize");
    workspace.copy_from(&case.join("base"));
    workspace.write_bytes(
        "../live.yaml",
        &std::fs::read(case.join("live.yaml")).unwrap(),
    );
    edit(&workspace);
    let start = "git init -q -b main; git remote add origin https://git.example.com/acme/fleet.git; commit base";
    workspace.bash(start).run().assert_exit(0);
    workspace
}

#[test]
fn a_helm_release_takes_values_in_its_spec() {
    let workspace = fleet("flux-release-values-overwrite-a-hotfix", |_| {});
    let said = keep(
        &workspace,
        "--manifests clusters/prod --live ../live.yaml",
        1,
    );
    assert!(
        said.contains("Add one to charts/service/templates/deployment.yaml"),
        "{said}"
    );
    assert_edited(
        &workspace,
        &["apps/payments/receipts.yaml", "apps/payments/release.yaml"],
    );
    assert!(
        workspace
            .read("apps/payments/receipts.yaml")
            .contains("  values:\n    replicas: ")
    );
    assert!(
        workspace
            .read("apps/payments/release.yaml")
            .contains("    region: eu-west\n    image:\n      tag: ")
    );
}

#[test]
fn an_application_takes_values_where_it_has_them() {
    let files = "valueFiles: [$values/env/prod/api.yaml]";
    for (more, edited) in [
        ("", "env/prod/api.yaml"),
        ("valuesObject: {image: {tag: '2.3'}}", "apps/api.yaml"),
        (
            "values: |\n          image:\n            tag: '2.3' # pinned",
            "apps/api.yaml",
        ),
        (
            "parameters: [{name: image.tag, value: '2.3'}]",
            "apps/api.yaml",
        ),
    ] {
        let workspace = fleet("argocd-values-ref-overwrites-a-hotfix", |it| {
            it.replace("apps/api.yaml", files, &format!("{files}\n        {more}"));
        });
        let before = workspace.read(edited);
        // The recorded Application lacks what was added, which is drift too.
        let sources = "--manifests apps --live ../live.yaml";
        let id = workspace
            .bash(&format!("finding '].image' {sources}"))
            .run()
            .stdout;
        keep(&workspace, &format!("{sources} --finding {}", id.trim()), 0);
        assert_edited(&workspace, &[edited]);
        assert_eq!(workspace.read(edited), before.replace("2.3", "2.3-hotfix"));
    }
}

#[track_caller]
fn assert_declined(workspace: &Workspace, sources: &str, reason: &str) {
    let said = keep(workspace, sources, 1);
    assert!(said.contains(reason), "{said}");
    assert_edited(workspace, &[]);
}

#[test]
fn a_selector_does_not_hide_who_shares_a_file() {
    let mut sandbox = shop();
    sandbox.add_tools("helmfile");
    sandbox.write("env/prod.yaml", "pool: 9\n");
    let entry = |name: &str| {
        format!(
            "  - name: {name}\n    namespace: {}\n    chart: ./chart\n    \
             values: ['env/{{{{ .Environment.Name }}}}.yaml']\n",
            sandbox.namespace
        )
    };
    let alone = format!(
        "environments: {{prod: {{}}, staging: {{}}}}\n---\nreleases:\n{}",
        entry("web")
    );
    sandbox.write("helmfile.yaml.gotmpl", alone.clone() + &entry("worker"));
    sandbox.sh("git init -q -b main; commit deployed; helmfile -e prod sync; kubectl scale deployment web --replicas 7");
    let sources = "-- helmfile -e prod -l name=web sync";
    assert_declined(
        &sandbox,
        sources,
        "Give the release a values file of its own",
    );

    sandbox.write(
        "parent.yaml",
        "environments: {prod: {}, staging: {}}\n---\n\
         helmfiles: [{path: helmfile.yaml.gotmpl, selectors: [name=web]}]\n",
    );
    sandbox.sh("commit parent");
    assert_declined(
        &sandbox,
        "-- helmfile -f parent.yaml -e prod sync",
        "may serve other releases",
    );

    sandbox.write("helmfile.yaml.gotmpl", alone);
    sandbox.sh("commit alone");
    keep(&sandbox, sources, 0);
    assert_edited(&sandbox, &["env/prod.yaml"]);
}

#[test]
fn a_helmfile_that_is_no_yaml_is_declined_for_that() {
    let mut sandbox = shop();
    sandbox.add_tools("helmfile");
    let helmfile = "releases:\n  - name: api\n    namespace: NS\n    chart: ./chart\n    values:\n      \
                    - replicaCount: 1\n        level: {{ env \"LEVEL\" | default \"info\" }}\n";
    sandbox.write(
        "helmfile.yaml.gotmpl",
        helmfile.replace("NS", &sandbox.namespace),
    );
    sandbox.sh("git init -q -b main; commit deployed; helmfile sync; kubectl scale deployment api --replicas 3");
    assert_declined(
        &sandbox,
        "--helmfile helmfile.yaml.gotmpl",
        "is not YAML until",
    );
}

#[test]
fn a_file_is_shared_through_a_link_a_context_or_a_loop() {
    let sandbox = installed("pool: 20\n");
    sandbox.sh("kubectl scale deployment api --replicas 7; ln -s api.yaml link.yaml");
    let sources = "-- helm upgrade api ./chart -f api.yaml";
    for other in [
        "releases: [{name: web, chart: ./chart, valueYamlFiles: [link.yaml]}]",
        "helm upgrade api ./chart --kube-context staging -f api.yaml",
        "releases: [{name: api, namespace: staging, chart: ./chart, values: [api.yaml]}]",
        "environments: {a: {}, b: {}}\n---\nreleases: [{name: api, values: [api.yaml]}]",
        "for app in api web; do helm upgrade $app ./chart -f api.yaml; done",
    ] {
        sandbox.write("other", other);
        sandbox.sh("rm -f spec.yaml; commit other");
        assert_declined(&sandbox, sources, "which another release shares");
    }
    sandbox.write(
        "other",
        "for app in api web; do helm upgrade $app ./chart -f $app.yaml; done",
    );
    sandbox.write(
        "helmfile.yaml",
        "releases: [{name: api, chart: ./chart, values: [api.yaml]}]",
    );
    sandbox.sh("commit own");
    keep(&sandbox, sources, 0);
    assert_edited(&sandbox, &["api.yaml"]);
}

/// Keeps the image alone, since an edit to a recording's repository is drift too.
#[track_caller]
fn keep_image(workspace: &Workspace, folder: &str) {
    let sources = format!("--manifests {folder} --live ../live.yaml");
    let found = workspace
        .bash(&format!("finding '].image' {sources}"))
        .run();
    keep(
        workspace,
        &format!("{sources} --finding {}", found.stdout.trim()),
        0,
    );
}

#[test]
fn a_templated_path_shares_the_files_that_it_may_name() {
    for (path, edited) in [
        ("env/{{ .env }}/api.yaml", "apps/api.yaml"),
        ("env/{{ .env }}/web.yaml", "env/prod/api.yaml"),
    ] {
        let workspace = fleet("argocd-values-ref-overwrites-a-hotfix", |it| {
            let source = json!({"helm": {"valueFiles": [format!("$values/{path}")]}});
            let template =
                json!({"metadata": {"name": "{{ .env }}"}, "spec": {"sources": [source]}});
            it.write(
                "other/set.yaml",
                json!({"kind": "ApplicationSet", "spec": {"template": template}}),
            );
        });
        keep_image(&workspace, "apps");
        assert_edited(&workspace, &[edited]);
    }
}

#[test]
fn two_applications_of_a_set_may_share_a_file() {
    let run = |other_env: &str| {
        let workspace = fleet("argocd-values-ref-overwrites-a-hotfix", |it| {
            let url = "https://git.example.com/acme/fleet.git";
            let helm = json!({"valueFiles": ["$values/env/{{env}}/api.yaml"]});
            let spec = json!({
                "project": "default",
                "sources": [
                    {"repoURL": url, "targetRevision": "main", "path": "charts/service", "helm": helm},
                    {"repoURL": url, "targetRevision": "main", "ref": "values"},
                ],
                "destination": {"server": "{{server}}", "namespace": "payments"},
            });
            let elements = json!([
                {"name": "api", "env": "prod", "server": "https://kubernetes.default.svc"},
                {"name": "api-us", "env": other_env, "server": "https://us.example.com"},
            ]);
            let set = json!({
                "apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet",
                "metadata": {"name": "api", "namespace": "argocd"},
                "spec": {
                    "generators": [{"list": {"elements": elements}}],
                    "template": {"metadata": {"name": "{{name}}"}, "spec": spec},
                },
            });
            it.write("apps/api.yaml", set);
            it.write("env/us/api.yaml", "{}");
        });
        let keep = "keep --yes --manifests apps --live ../live.yaml";
        let said = workspace.driftsift(keep).run().stdout;
        (workspace.read("env/prod/api.yaml").contains("hotfix"), said)
    };
    let (is_edited, said) = run("prod");
    assert!(
        !is_edited && said.contains("It takes `image.tag`"),
        "{said}"
    );
    let (is_edited, said) = run("us");
    assert!(is_edited, "{said}");
}

#[test]
fn a_helm_release_that_two_clusters_deploy_is_edited_only_in_an_overlay() {
    let workspace = fleet("flux-release-values-overwrite-a-hotfix", |it| {
        it.write(
            "clusters/staging/payments.yaml",
            it.read("clusters/prod/payments.yaml"),
        );
    });
    let sources = "--manifests clusters/prod --live ../live.yaml";
    assert_declined(&workspace, sources, "more than one app deploys");

    for cluster in ["prod", "staging"] {
        workspace.write(
            &format!("apps/{cluster}/kustomization.yaml"),
            "resources:\n  - ../payments\n",
        );
        let file = format!("clusters/{cluster}/payments.yaml");
        workspace.replace(&file, "./apps/payments", &format!("./apps/{cluster}"));
    }
    workspace.bash("commit overlays").run().assert_exit(0);
    keep_image(&workspace, "clusters/prod");
    let status = workspace.bash("git status --porcelain").run().stdout;
    assert!(
        !status.is_empty() && status.lines().all(|it| it.contains("apps/prod/")),
        "{status}"
    );
}

#[test]
fn a_helm_releases_value_is_escaped_only_where_flux_substitutes() {
    for (more, written) in [
        ("", "2.3-${TAG}"),
        ("\n  postBuild: {substitute: {TAG: other}}", "2.3-$${TAG}"),
    ] {
        let workspace = fleet("flux-release-values-overwrite-a-hotfix", |it| {
            it.replace("../live.yaml", "2.3-hotfix", "2.3-${TAG}");
            it.replace(
                "clusters/prod/payments.yaml",
                "prune: true",
                &format!("prune: true{more}"),
            );
        });
        keep_image(&workspace, "clusters/prod");
        let release = workspace.read("apps/payments/release.yaml");
        assert!(release.contains(written), "{release}");
    }
}

#[test]
fn what_is_kept_survives_an_upgrade_by_helm_4() {
    let mut sandbox = shop();
    sandbox.set_env("HELM_BIN", "helm4");
    sandbox.write("api.yaml", "pool: 20\n");
    let deploy = "helm4 upgrade --install api ./chart -f api.yaml";
    sandbox.write(
        "spec.yaml",
        "releases: [{name: api, chart: ./chart, valueYamlFiles: [api.yaml]}]\n",
    );
    sandbox.sh(&format!(
        "git init -q -b main; commit deployed; {deploy}; kubectl scale deployment api --replicas 3
         kubectl set image deployment/api main=example.com/shop:1.10"
    ));
    keep(&sandbox, SPEC, 0);
    assert_edited(&sandbox, &["api.yaml"]);
    assert_survives(&sandbox, deploy);
}
