//! HelmReleases with no cluster, rendered by the real Helm.

use super::{OFFLINE, SOURCE, branch, config_map, fleet, kustomization, offline, sh};
use crate::chart_sources::{PASSWORD, publish};
use crate::sources::source_of;
use crate::support::report::change;
use crate::support::sandbox::Sandbox;
use crate::support::workspace::Workspace;

pub(super) const TEMPLATE: &str = "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  chart: {{ .Chart.Version | quote }}
  level: {{ .Values.level }}
  user: {{ .Values.db.user }}
";

pub(super) fn write_chart(workspace: &Workspace) {
    workspace.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0}",
    );
    workspace.write("chart/values.yaml", "{level: info, db: {user: app}}");
    workspace.write("chart/templates/map.yaml", TEMPLATE);
}

/// `chart` continues the chart's spec, and `more` its own.
pub(super) fn helm_release(name: &str, chart: &str, more: &str) -> String {
    format!(
        "---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {{name: {name}, namespace: flux-system}}
spec:
  chart: {{spec: {{chart: ./chart, sourceRef: {{kind: GitRepository, name: fleet}}, {chart}}}}}
  {more}
"
    )
}

fn with_release(chart: &str, more: &str) -> Workspace {
    let workspace = fleet();
    write_chart(&workspace);
    workspace.write("cluster/apps.yaml", kustomization("apps", ""));
    workspace.write("apps/api.yaml", helm_release("api", chart, more));
    workspace
}

#[test]
fn one_value_renders_its_release_alone_and_points_at_its_line() {
    let mut workspace = with_release("", "targetNamespace: shop\n  values:\n    level: warn");
    workspace.write("apps/web.yaml", helm_release("web", "", ""));
    branch(&workspace);
    workspace.count_runs("helm");
    workspace.replace("apps/api.yaml", "warn", "trace");
    let (report, level) = (offline(&workspace), change("ConfigMap/shop-api", "level"));
    report.assert_only(&[level.clone(), change("Release/shop-api", "level")]);
    assert_eq!(source_of(&report, &level), "apps/api.yaml:9");
    let runs = workspace.read("../runs");
    // The base and the branch.
    let renders = runs.lines().filter(|it| it.contains(" template "));
    assert_eq!(
        Vec::from_iter(renders.map(|it| it.contains("=shop "))),
        [true; 2],
        "{runs}"
    );
}

#[test]
fn a_template_is_deployed_only_with_a_new_version_or_by_revision() {
    let edit = |workspace: &Workspace| {
        branch(workspace);
        workspace.write(
            "chart/templates/map.yaml",
            format!("{TEMPLATE}  added: text\n"),
        );
    };
    let added = change("ConfigMap/api", "added");
    let workspace = with_release("reconcileStrategy: Revision", "");
    edit(&workspace);
    offline(&workspace).assert_only(std::slice::from_ref(&added));

    let workspace = with_release("", "");
    edit(&workspace);
    offline(&workspace)
        .assert_only(&[])
        .assert_warns("keeps its version");
    workspace.replace("chart/Chart.yaml", "1.0.0", "1.0.1");
    let versions = [
        change("ConfigMap/api", "chart"),
        change("Release/api", "version"),
    ];
    offline(&workspace).assert_only(&[&versions[..], &[added]].concat());
}

#[test]
fn values_files_take_the_place_of_the_defaults() {
    let workspace = with_release("valuesFiles: [chart/values.yaml]", "");
    workspace.write("prod.yaml", "level: error");
    branch(&workspace);
    workspace.replace("apps/api.yaml", "values.yaml]", "values.yaml, prod.yaml]");
    let files = change("HelmRelease/api", "valuesFiles");
    offline(&workspace).assert_only(&[change("ConfigMap/api", "level"), files]);
}

/// `flux debug helmrelease --show-values` was seen to answer so.
#[test]
fn a_target_path_beats_only_a_nested_value_that_nothing_else_has() {
    for (path, is_seen) in [("db.user", true), ("level", false)] {
        let more = format!(
            "valuesFrom: [{{kind: ConfigMap, name: extra, valuesKey: word, targetPath: {path}}}]
  values: {{level: warn, db: {{user: inline}}}}"
        );
        let workspace = with_release("", &more);
        workspace.write(
            "apps/extra.yaml",
            config_map("extra", "flux-system", "word: first"),
        );
        branch(&workspace);
        workspace.replace("apps/extra.yaml", "first", "second");
        let mut expected = vec![change("ConfigMap/extra", "word")];
        let effects = ["ConfigMap/api", "Release/api"].map(|it| change(it, "user"));
        expected.extend(effects.into_iter().filter(|_| is_seen));
        offline(&workspace).assert_only(&expected);
    }
}

#[test]
fn a_pruned_release_is_uninstalled_and_an_orphaned_one_is_not() {
    for (prunes, count) in [("true", 3), ("false", 1)] {
        let workspace = with_release("", "");
        workspace.replace(
            "cluster/apps.yaml",
            "prune: true",
            &format!("prune: {prunes}"),
        );
        workspace.write("apps/.keep", "");
        branch(&workspace);
        sh(&workspace, "rm apps/api.yaml");
        let gone = ["HelmRelease/api", "Release/api", "ConfigMap/api"].map(|it| change(it, ""));
        offline(&workspace).assert_only(&gone[..count]);
    }
}

#[test]
fn encrypted_values_are_unchecked_only_if_they_change() {
    let workspace = with_release(
        "",
        "valuesFrom: [{kind: Secret, name: keys}]\n  values: {level: warn}",
    );
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: keys, namespace: flux-system}, \
                  stringData: {values.yaml: 'ENC[first]'}, sops: {mac: 'ENC[a]'}}";
    workspace.write("apps/keys.yaml", secret);
    branch(&workspace);
    workspace.replace("apps/api.yaml", "warn", "trace");
    let levels = [
        change("ConfigMap/api", "level"),
        change("Release/api", "level"),
    ];
    offline(&workspace).assert_only(&levels);
    workspace.replace("apps/keys.yaml", "first", "second");
    offline(&workspace).assert_unchecked("Secret keys");
}

#[test]
fn definitions_are_upgraded_if_the_release_says_so() {
    let definition = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
                      metadata: {name: as.example.com}, spec: {names: {shortNames: [old]}}}";
    for (policy, is_left) in [("Skip", true), ("CreateReplace", false)] {
        let more = format!("upgrade: {{crds: {policy}}}");
        let workspace = with_release("reconcileStrategy: Revision", &more);
        workspace.write("chart/crds/a.yaml", definition);
        branch(&workspace);
        workspace.replace("chart/crds/a.yaml", "old", "new");
        let report = offline(&workspace);
        report.assert_only(&[change(
            "CustomResourceDefinition/as.example.com",
            "shortNames",
        )]);
        assert_eq!(
            report
                .outcome
                .stdout
                .contains("apply the definition yourself"),
            is_left
        );
    }
}

#[test]
fn a_secret_stays_hidden_in_the_forms_that_flux_gives_it() {
    let workspace = with_release("", "interval: 1h");
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: words, namespace: flux-system}, \
                  stringData: {A: \"'plum-orchard!'\", B: \"'cedar!window'\", C: maplestreetlamp}}";
    workspace.write("cluster/secret.yaml", secret);
    let filling = "postBuild: {substituteFrom: [{kind: Secret, name: words}]}";
    workspace.write("cluster/apps.yaml", kustomization("apps", filling));
    branch(&workspace);
    let taken = "valuesFrom: [{kind: Secret, name: words, valuesKey: A, targetPath: level}]";
    workspace.write("apps/api.yaml", helm_release("api", "", taken));
    workspace.write(
        "apps/map.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: texts, namespace: shop}, \
         data: {b: '${B}', c: 'login ${C}'}}",
    );
    let report = offline(&workspace);
    report.find(&change("ConfigMap/api", "level"));
    for word in ["plum-orchard", "cedar!window", "maplestreetlamp"] {
        report.outcome.assert_hides(word);
    }
}

#[test]
fn a_short_secret_stays_hidden_inside_other_text() {
    let taken = "valuesFrom:
    - {kind: Secret, name: words}
    - {kind: Secret, name: words, valuesKey: D, targetPath: level}";
    let workspace = with_release("reconcileStrategy: Revision", taken);
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: words, namespace: flux-system}, \
                  stringData: {A: walnut, B: q9z, C: otter, D: cedar, COUNT: '3', \
                  values.yaml: 'code: maple'}}";
    workspace.write("cluster/secret.yaml", secret);
    let filling = "postBuild: {substituteFrom: [{kind: Secret, name: words}]}";
    workspace.write("cluster/apps.yaml", kustomization("apps", filling));
    branch(&workspace);
    let texts = "  told: say {{ .Values.code }} and {{ .Values.level }} aloud";
    workspace.write("chart/templates/map.yaml", TEMPLATE.to_owned() + texts);
    let data = "a: see ${A} now\n  b: see ${B} now\n  c: x${C}\n  d: ${COUNT} in all";
    workspace.write("apps/map.yaml", config_map("texts", "shop", data));
    let outcome = workspace.check(OFFLINE).run();
    for word in ["walnut", "q9z", "otter", "cedar", "maple"] {
        assert!(!outcome.stdout.contains(word), "{outcome}");
    }
    for text in [
        "see [secret] now",
        "3 in all",
        "say [secret] and [secret] aloud",
    ] {
        assert!(outcome.stdout.contains(text), "{outcome}");
    }
}

#[test]
fn an_app_with_charts_in_git_is_built_only_if_the_branch_edits_a_chart() {
    let mut workspace = with_release("reconcileStrategy: Revision", "");
    workspace.write(
        "cluster/apps.yaml",
        kustomization("apps", "targetNamespace: flux-system"),
    );
    workspace.write("cluster/web.yaml", kustomization("web", ""));
    workspace.write("web/map.yaml", config_map("web", "shop", "level: info"));
    branch(&workspace);
    workspace.count_runs("kustomize");
    workspace.replace("web/map.yaml", "info", "trace");
    let web = change("ConfigMap/web", "level");
    offline(&workspace).assert_only(std::slice::from_ref(&web));
    assert_eq!(workspace.runs_of("build"), 0);
    workspace.replace("chart/values.yaml", "info", "trace");
    offline(&workspace).assert_only(&[web, change("ConfigMap/api", "level")]);
}

/// A release in `cluster/` whose chart comes from this source.
fn from_source(kind: &str, spec: &str, chart: &str) -> String {
    format!(
        "{{apiVersion: source.toolkit.fluxcd.io/v1, kind: {kind}, spec: {{{spec}}},
          metadata: {{name: charts, namespace: flux-system}}}}
---
{{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: {{{chart}}},
  metadata: {{name: shop, namespace: flux-system}}}}
"
    )
}

#[test]
fn a_chart_in_a_registry_is_taken_by_digest_range_or_tag() {
    let (workspace, publisher) = (fleet(), Sandbox::new());
    let server = publish(&publisher, None);
    let url = format!("oci://{}/charts/shop", server.host);
    let pulled = format!("helm4 pull --plain-http {url} --version 2.0.0 -d .. 2>&1 | grep Digest");
    let digest = sh(&workspace, &pulled).replace("Digest:", "");
    let write = |reference: &str| {
        let spec = format!("url: '{url}', ref: {{{reference}}}");
        let chart = "chartRef: {kind: OCIRepository, name: charts}";
        workspace.write(
            "cluster/shop.yaml",
            from_source("OCIRepository", &spec, chart),
        );
    };
    write("tag: 1.0.0");
    branch(&workspace);
    for (reference, version) in [
        ("tag: 1.2.0".to_owned(), "1.2.0"),
        ("tag: 1.0.0, semver: 1.x".to_owned(), "1.2.0"),
        (format!("semver: 1.x, digest: '{}'", digest.trim()), "2.0.0"),
    ] {
        write(&reference);
        let report = offline(&workspace);
        assert_eq!(
            report.find(&change("ConfigMap/shop", "edition")).after,
            version
        );
    }
}

#[test]
fn a_repositorys_login_comes_from_the_cluster_and_is_never_shown() {
    let (workspace, publisher) = (fleet(), Sandbox::new());
    let server = publish(&publisher, Some(PASSWORD));
    let spec = format!("url: '{}', secretRef: {{name: login}}", server.url());
    let chart = "chart: {spec: {chart: shop, version: 1.0.0, \
                 sourceRef: {kind: HelmRepository, name: charts}}}";
    branch(&workspace);
    workspace.write(
        "cluster/shop.yaml",
        from_source("HelmRepository", &spec, chart),
    );
    let login = format!(
        "---\n{{apiVersion: v1, kind: Secret, metadata: {{name: login, namespace: flux-system}}, \
         stringData: {{username: ci, password: '{PASSWORD}'}}}}"
    );
    workspace.write("../live.yaml", SOURCE.to_owned() + &login);
    let arguments = "--manifests cluster --base-ref main --live ../live.yaml";
    let report = workspace.check(arguments).report();
    report.find(&change("ConfigMap/shop", ""));
    report.outcome.assert_hides(PASSWORD);
    let of_fork = workspace
        .check(&format!("{arguments} --untrusted"))
        .report();
    assert!(!of_fork.unchecked.is_empty(), "{of_fork}");
}

#[test]
fn a_repository_that_differs_only_by_its_host_may_be_this_one() {
    let workspace = with_release("", "values: {level: warn}");
    sh(
        &workspace,
        "git remote set-url origin git@work:acme/fleet.git",
    );
    branch(&workspace);
    workspace.replace("apps/api.yaml", "warn", "trace");
    offline(&workspace).assert_unchecked("no remote of this checkout");
}
