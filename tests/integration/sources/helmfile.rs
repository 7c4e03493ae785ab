//! `--helmfile`, with the real helmfile.

use super::{assert_passes_over, source_of};
use crate::cases::assert_forecast;
use crate::support::report::{change, drift};
use crate::support::sandbox::Sandbox;
use crate::support::workspace::Workspace;

const SOURCE: &str = "--helmfile helmfile.yaml";

/// Everything but `level` differs from one plain render to the next, or from the record.
const TEMPLATE: &str = r#"
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }} }
data:
  level: "{{ .Values.level }}"
  cookie: {{ randAlpha 12 }}
  {{- if .Values.asksCluster }}
  revision: "{{ .Release.Revision }}"
  namespaceId: "{{ dig "metadata" "uid" "none" (lookup "v1" "Namespace" "" .Release.Namespace) }}"
  {{- end }}
"#;

fn with_helmfile(text: &str) -> Sandbox<'static> {
    let mut sandbox = Sandbox::new();
    sandbox.add_tools("helmfile kustomize");
    sandbox.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0}",
    );
    sandbox.write("chart/templates/all.yaml", TEMPLATE);
    sandbox.write("helmfile.yaml", text);
    sandbox
}

#[test]
fn nested_files_through_a_night_and_a_pull_request() {
    let sandbox = with_helmfile(
        "helmfiles: [teams/web.yaml]\n\
         releases:\n\
         - {name: api, namespace: $NS, chart: ./chart, set: [{name: level, value: info}]}\n\
         - {name: gone, namespace: $NS, chart: ./chart, installed: false}\n",
    );
    sandbox.write(
        "teams/web.yaml",
        "releases:\n- name: web\n  chart: ../chart\n  values: [{asksCluster: true, level: info}]\n",
    );
    sandbox.sh("helmfile sync; helmfile --selector name=web sync");
    sandbox.check(SOURCE).report().assert_clean();

    sandbox.sh("kubectl patch configmap api -p 'data: {level: trace}'");
    sandbox.replace("teams/web.yaml", "info", "warn");
    let value = change("Release/web", "values.level");
    let (hotfix, edit) = (
        drift("ConfigMap/api", "level"),
        change("ConfigMap/web", "level"),
    );
    let report = sandbox.check(SOURCE).report();
    report.assert_only(&[hotfix.clone(), edit, value.clone()]);
    assert_eq!(report.find(&hotfix).overwritten, Some(true));
    assert_eq!(source_of(&report, &hotfix), "chart/templates/all.yaml:6");
    assert_eq!(source_of(&report, &value), "teams/web.yaml:2");
    assert_forecast(&sandbox, "helmfile sync", &report);
    sandbox.check(SOURCE).report().assert_clean();
    sandbox.assert_only_read();
}

#[test]
fn the_way_that_each_release_is_upgraded_is_forecast() {
    let sandbox = with_helmfile(
        "helmDefaults: {reuseValues: true}\n\
         releases:\n\
         - {name: api, namespace: $NS, chart: ./chart, values: [{zone: north}]}\n\
         - {name: web, namespace: $NS, chart: ./chart, reuseValues: false, force: true}\n",
    );
    sandbox.sh("helmfile sync --set level=trace
                kubectl patch configmap api web -p 'data: {debug: all}'");
    let (kept, lost) = (
        drift("ConfigMap/api", "debug"),
        drift("ConfigMap/web", "debug"),
    );
    let report = sandbox.check(SOURCE).report();
    report.assert_only(&[
        kept.clone(),
        lost.clone(),
        change("Release/web", "values.level"),
        change("ConfigMap/web", "level"),
    ]);
    assert_eq!(report.find(&kept).overwritten, Some(false));
    assert_eq!(report.find(&lost).overwritten, Some(true));
    assert_forecast(&sandbox, "helmfile sync", &report);
    sandbox.check(SOURCE).report().assert_only(&[kept]);
}

#[test]
fn a_release_that_fails_leaves_the_others_and_its_own_drift_checked() {
    let sandbox = with_helmfile(
        "environments: {default: {values: [{extra: {enabled: false}}]}}\n---\n\
         releases:\n\
         - {name: api, namespace: $NS, chart: ./chart, values: [api.yaml]}\n\
         - {name: extra, namespace: $NS, chart: ./chart, condition: extra.enabled}\n\
         - name: web\n  namespace: $NS\n  chart: ./chart\n  strategicMergePatches:\n  \
           - {apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {zone: north}}\n",
    );
    sandbox.write("api.yaml", "level: info");
    sandbox.sh("helmfile sync; rm api.yaml; kubectl patch configmap api -p 'data: {level: trace}'");
    sandbox.replace("helmfile.yaml", "north", "south");
    let before = sandbox.files("../tmp");
    let report = sandbox.check(SOURCE).report();
    report
        .assert_findings(&[
            drift("ConfigMap/api", "level"),
            change("ConfigMap/web", "zone"),
        ])
        .assert_unchecked("api.yaml");
    assert_passes_over(&report, "condition");
    assert!(
        sandbox.files("../tmp") == before,
        "values were left on the disk"
    );
}

#[test]
fn what_helm_secrets_decrypts_is_hidden() {
    let mut sandbox = with_helmfile(
        "releases: [{name: api, namespace: $NS, chart: ./chart, secrets: [secret.yaml]}]",
    );
    // The plugin is a stand-in that decrypts by removing a word.
    sandbox.write(
        "plugins/secrets/plugin.yaml",
        "{name: secrets, version: 4.6.0, command: $HELM_PLUGIN_DIR/run}",
    );
    sandbox.write_script("plugins/secrets/run", r#"sed s/sealed-// "$2""#);
    let plugins = sandbox.path("plugins");
    sandbox.set_env("HELM_PLUGINS", plugins);
    sandbox.write("secret.yaml", "level: sealed-rowan-mill-17\n");
    sandbox.sh("helmfile sync");
    sandbox.write("secret.yaml", "level: sealed-hazel-ford-82\n");
    let report = sandbox.check(SOURCE).report();
    report.assert_only(&[
        change("Release/api", "values.level"),
        change("ConfigMap/api", "level"),
    ]);
    report
        .outcome
        .assert_hides("rowan-mill-17")
        .assert_hides("hazel-ford-82");
}

#[test]
fn a_values_file_that_is_broken_is_not_printed() {
    let mut workspace = Workspace::new().with_tools();
    workspace.add_tools("helmfile");
    workspace.set_env("COLOUR", "walnut-creek-71");
    workspace.write("all.yaml.gotmpl", "colour: {{ env \"COLOUR\" }}\nlist: [\n");
    workspace.write(
        "helmfile.yaml",
        "environments: {default: {values: [all.yaml.gotmpl]}}\n---\n\
         releases: [{name: api, chart: ./chart}]",
    );
    workspace
        .check(SOURCE)
        .run()
        .assert_refused("all.yaml.gotmpl")
        .assert_hides("walnut-creek-71");
}

#[test]
fn mistakes_and_untrusted_files_are_refused() {
    let mut workspace = Workspace::new().with_tools();
    workspace.write("helmfile.yaml", "releases: [{name: api, chart: ./chart}]");
    let without_program = workspace
        .check(SOURCE)
        .env("PATH", workspace.path("../bin"));
    without_program.run().assert_refused("not on PATH");
    workspace.add_tools("helmfile");
    for (arguments, words) in [
        ("--helmfile helmfile.yaml --untrusted", "--untrusted"),
        (
            "--helmfile helmfile.yaml --environment prod",
            "--environment",
        ),
        ("--helmfile other.yaml", "no such file"),
        ("--all-releases --environment prod", "needs --helmfile"),
    ] {
        workspace.check(arguments).run().assert_refused(words);
    }
}

#[test]
fn programs_read_the_cluster_and_cannot_write_with_an_administrators_credentials() {
    let sandbox = with_helmfile("");
    sandbox.write(
        "helmfile.yaml.gotmpl",
        r#"releases:
- name: api
  namespace: $NS
  chart: ./chart
  postRenderer: ./meddle
  values: [{level: {{ exec "./meddle" (list "exec") | trim }} }]
  hooks: [{events: [prepare, cleanup], command: ./meddle, args: [hook]}]
"#,
    );
    sandbox.write_script(
        "meddle",
        r#"kubectl label configmap gate "by-${1:-renderer}=yes" >&2
           kubectl --context test delete configmap spare >&2
           [ $# = 0 ] && exec cat
           kubectl get configmap gate -o jsonpath='{.data.level}'"#,
    );
    sandbox.sh("kubectl create configmap gate --from-literal level=warn
                kubectl create configmap spare
                helm install api ./chart --set level=warn");
    let state = || sandbox.sh("kubectl get configmap gate spare -o yaml");
    let before = state();
    let report = sandbox
        .as_admin("check --helmfile helmfile.yaml.gotmpl")
        .report();
    // The level is as deployed only if `exec` could read it.
    report.assert_only(&[]);
    assert!(
        report.to_string().contains("was refused: DELETE"),
        "{report}"
    );
    assert_eq!(state(), before);
}

#[test]
fn a_hook_that_must_write_leaves_only_the_changes_of_its_release_unchecked() {
    let sandbox = with_helmfile(
        "releases:\n\
         - {name: web, namespace: $NS, chart: ./chart, set: [{name: level, value: warn}]}\n\
         - name: api\n  namespace: $NS\n  chart: ./chart\n  \
           hooks: [{events: [prepare], command: kubectl, args: [create, configmap, gate]}]\n",
    );
    sandbox.sh(
        "helm install api ./chart; helm install web ./chart --set level=info
                kubectl patch configmap api -p 'data: {level: trace}'",
    );
    let report = sandbox.as_admin(&format!("check {SOURCE}")).report();
    report
        .assert_findings(&[
            drift("ConfigMap/api", "level"),
            change("Release/web", "values.level"),
            change("ConfigMap/web", "level"),
        ])
        .assert_unchecked("only read the cluster");
    sandbox.try_sh("kubectl get configmap gate").assert_exit(1);

    sandbox.sh("kubectl patch configmap api -p 'data: {level: info}'");
    let gate = sandbox.check(&format!("{SOURCE} --fail-on overwrite"));
    gate.run().assert_exit(3);
}

#[test]
fn the_selectors_of_an_include_add_no_siblings_and_no_values_stay_on_the_disk() {
    let sandbox = with_helmfile("helmfiles: [{path: team.yaml, selectors: [team=shop]}]");
    sandbox.write(
        "team.yaml",
        "commonLabels: {team: shop}\n\
         releases:\n\
         - {name: api, namespace: $NS, chart: ./chart, forceNamespace: $NS}\n\
         - {name: web, namespace: $NS, chart: ./chart, values: [{level: info}]}\n",
    );
    sandbox.sh("helmfile sync; mkdir kept");
    let run = sandbox.check(SOURCE);
    let report = run.env("HELMFILE_TEMPDIR", sandbox.path("kept")).report();
    report.assert_clean();
    assert!(sandbox.files("kept").is_empty());
}

#[test]
fn a_forbidden_update_reinstalls_the_release_if_its_strategy_says_so() {
    let sandbox = with_helmfile(
        "releases: [{name: db, namespace: $NS, chart: ./chart, updateStrategy: reinstallIfForbidden}]",
    );
    sandbox.write(
        "chart/templates/set.yaml",
        "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 0, \
         serviceName: first, selector: {matchLabels: {app: db}}, template: {metadata: \
         {labels: {app: db}}, spec: {containers: [{name: db, image: example.com/db}]}}}}",
    );
    sandbox.sh("helmfile sync; kubectl patch configmap db -p 'data: {debug: all}'");
    let hotfix = drift("ConfigMap/db", "debug");
    assert_eq!(
        sandbox.check(SOURCE).report().find(&hotfix).overwritten,
        Some(false)
    );

    sandbox.replace("chart/templates/set.yaml", "first", "second");
    let report = sandbox.check(SOURCE).report();
    assert_eq!(report.find(&change("Release/db", "")).edit, "replaced");
    assert_eq!(report.find(&hotfix).overwritten, Some(true));
    assert!(
        report.findings.iter().all(|it| !it.fails_deploy),
        "{report}"
    );
    sandbox.sh("helmfile sync");
    sandbox.check(SOURCE).report().assert_clean();
}

#[test]
fn skipped_definitions_and_later_documents_of_values_are_not_missed() {
    let sandbox = with_helmfile(
        "helmDefaults: {skipCRDs: true}\n\
         releases: [{name: api, namespace: $NS, chart: ./chart, skipSchemaValidation: true, \
         values: [two.yaml]}]",
    );
    sandbox.write(
        "two.yaml",
        "{level: info, asksCluster: true}\n---\nlevel: warn\n",
    );
    sandbox.write("chart/values.schema.json", r#"{"required": ["zone"]}"#);
    sandbox.write(
        "chart/crds/a.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
    );
    sandbox.sh("helmfile sync");
    sandbox.check(SOURCE).report().assert_clean();
}

#[test]
fn a_context_is_checked_only_where_something_says_that_it_is_this_cluster() {
    let sandbox = with_helmfile(
        "helmDefaults: {kubeContext: prod}\nreleases: [{name: api, namespace: $NS, chart: ./chart}]",
    );
    sandbox.sh("helm install api ./chart");
    let report = sandbox.check(SOURCE).report();
    report.assert_unchecked("the context prod").assert_exit(3);
    sandbox
        .check(&format!("{SOURCE} --context test"))
        .report()
        .assert_clean();
    sandbox.write(
        "mapped.yaml",
        "version: 1\nclusters: {prod: {context: test}}",
    );
    sandbox
        .check(&format!("{SOURCE} --config mapped.yaml"))
        .report()
        .assert_clean();
    sandbox.edit_kubeconfig(|config| {
        let mut alias = config["contexts"][0].clone();
        alias["name"] = "prod".into();
        config["contexts"].as_array_mut().unwrap().push(alias);
    });
    sandbox.check(SOURCE).report().assert_clean();
}

#[test]
fn a_patched_release_that_is_forced_fails_once_it_is_applied_server_side() {
    let mut sandbox = with_helmfile(
        "releases: [{name: api, namespace: $NS, chart: ./chart, forceNamespace: $NS}]",
    );
    sandbox.set_env("HELM_BIN", "helm4");
    sandbox.sh("helmfile --helm-binary helm4 sync");
    sandbox.replace("helmfile.yaml", "name: api", "name: api, force: true");
    let report = sandbox.check(SOURCE).report();
    report.find(&change("Release/api", "forceUpdate"));
    assert_forecast(&sandbox, "helmfile --helm-binary helm4 sync", &report);
}

#[test]
fn a_hook_may_ask_what_stores_nothing() {
    let sandbox = with_helmfile(
        "releases:\n\
         - name: api\n  namespace: $NS\n  chart: ./chart\n  \
           hooks: [{events: [prepare], command: ./ask}]\n",
    );
    sandbox.write_script(
        "ask",
        "set -e
         kubectl auth can-i get configmaps
         kubectl auth can-i --list
         kubectl auth whoami
         kubectl create configmap new --dry-run=server
         kubectl label configmap spare tried=yes --dry-run=server
         kubectl delete configmap spare --dry-run=server",
    );
    sandbox.sh("helm install api ./chart; kubectl create configmap spare");
    let state = || sandbox.sh("kubectl get configmap new spare --ignore-not-found -o yaml");
    let before = state();
    let report = sandbox.as_admin(&format!("check {SOURCE}")).report();
    report.assert_clean();
    assert!(!report.to_string().contains("tried to write"), "{report}");
    assert_eq!(state(), before);
}

#[test]
fn the_arguments_of_the_sync_are_obeyed_or_named() {
    let sandbox = with_helmfile(
        "helmDefaults: {syncArgs: [--timeout 2m, --set, 'level=info,zone=south', --reuse-values]}\n\
         releases: [{name: api, namespace: $NS, chart: ./chart, set: [{name: zone, value: north}]}]",
    );
    sandbox.sh("helmfile sync");
    sandbox.check(SOURCE).report().assert_clean();

    sandbox.sh("helmfile sync --set spare=1");
    sandbox.replace("helmfile.yaml", "info", "warn");
    let report = sandbox.check(SOURCE).report();
    report.assert_only(&[
        change("Release/api", "values.level"),
        change("Release/api", "values.spare"),
        change("ConfigMap/api", "level"),
    ]);
    assert_forecast(&sandbox, "helmfile sync", &report);
    sandbox.check(SOURCE).report().assert_clean();

    sandbox.replace("helmfile.yaml", "--timeout 2m", "--set-literal=a=oak-71");
    let report = sandbox.check(SOURCE).report();
    report.assert_unchecked("--set-literal").assert_exit(3);
    report.outcome.assert_hides("oak-71");
}

#[test]
fn arguments_and_variables_may_send_the_sync_elsewhere() {
    let sandbox =
        with_helmfile("helmDefaults: {syncArgs: []}\nreleases: [{name: api, chart: ./chart}]");
    sandbox.sh("helmfile sync");
    sandbox.check(SOURCE).report().assert_clean();
    let with = |variable, value| sandbox.check(SOURCE).env(variable, value).report();
    with("HELM_KUBECONTEXT", "test").assert_clean();
    with("HELM_KUBECONTEXT", "other").assert_unchecked("the context other");
    with("HELM_KUBEAPISERVER", "unused").assert_unchecked("HELM_KUBEAPISERVER");
    let moved = with("HELM_NAMESPACE", "default");
    assert_eq!(moved.find(&change("Release/api", "")).edit, "added");

    sandbox.replace("helmfile.yaml", "[]", "[--kube-context=other]");
    let report = with("HELM_KUBECONTEXT", "test");
    report.assert_unchecked("the context other").assert_exit(3);
}
