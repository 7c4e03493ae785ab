//! The real OpenTofu and its providers, through a nightly run and a pull request.

mod typed;

use super::{repair, source_of};
use crate::cases::assert_forecast;
use crate::roles::adopt_printed_role;
use crate::support::report::{change, drift};
use crate::support::sandbox::Sandbox;
use crate::support::tools;

const NIGHTLY: &str = "--terraform infra";
const PULL_REQUEST: &str = "--terraform infra --preview plan.json";
const PLAN: &str =
    "tofu -chdir=infra plan -out ../plan.bin; tofu -chdir=infra show -json ../plan.bin >plan.json";
const APPLY: &str = "tofu -chdir=infra apply ../plan.bin";

const TEMPLATE: &str = r#"
apiVersion: v1
kind: ConfigMap
metadata: {name: api}
data: {level: "{{ .Values.level }}", timeout: 30s, zone: "{{ .Values.zone }}"}
"#;

const RELEASE: &str = r#"resource "helm_release" "api" {
  name            = "api"
  namespace       = "$NS"
  chart           = "./chart"
  wait            = false
  values          = [yamlencode({ level = "info" })]
  set_list        = [{ name = "suffixes", value = ["a", "", "b"] }]
  set_wo          = [{ name = "zone", value = "sloe-hedge-35" }]
  set_wo_revision = 1
}
"#;

const MANIFESTS: &str = r#"resource "kubernetes_manifest" "flags" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "flags", namespace = "$NS", labels = { team = "blue" } }
    data       = { port = 8080, beta = "off" }
  }
}

resource "kubectl_manifest" "limits" {
  yaml_body = yamlencode({
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "limits", namespace = "$NS" }
    data       = { most = "10" }
  })
}
"#;

fn applied(providers: &[&str], code: &str) -> Sandbox<'static> {
    let sandbox = initialised(providers, code);
    sandbox.sh("tofu -chdir=infra apply -auto-approve");
    sandbox
}

fn initialised(providers: &[&str], code: &str) -> Sandbox<'static> {
    let mut sandbox = Sandbox::new();
    sandbox.add_tools("tofu");
    let (settings, admin) = (sandbox.path("../tofurc"), sandbox.path("../admin"));
    sandbox.set_env("TF_CLI_CONFIG_FILE", settings);
    sandbox.set_env("KUBE_CONFIG_PATH", admin);
    let mirror = tools::providers();
    sandbox.write(
        "../tofurc",
        format!("provider_installation {{\n filesystem_mirror {{ path = {mirror:?} }}\n}}"),
    );
    let required = providers.iter().map(|name| {
        format!("{name} = {{ source = \"registry.terraform.io/hashicorp/{name}\" }}\n")
    });
    sandbox.write(
        "infra/versions.tf",
        format!(
            "terraform {{\nrequired_providers {{\n{}}}\n}}",
            String::from_iter(required)
        ),
    );
    sandbox.write(
        "infra/chart/Chart.yaml",
        "{apiVersion: v2, name: api, version: 1.0.0}",
    );
    sandbox.write("infra/chart/templates/api.yaml", TEMPLATE);
    sandbox.write("infra/main.tf", code);
    sandbox.sh("tofu -chdir=infra init");
    sandbox
}

#[test]
fn a_release_through_a_night_and_a_pull_request() {
    let mut sandbox = applied(&["helm"], RELEASE);
    adopt_printed_role(&mut sandbox, NIGHTLY);
    sandbox.check(NIGHTLY).report().assert_clean();

    sandbox.sh(
        "helm upgrade api infra/chart --reuse-values --set debug=true
                kubectl patch configmap api -p 'data: {timeout: 90s, zone: other}'",
    );
    let (upgrade, timeout, zone) = (
        drift("Release/api", "values.debug"),
        drift("ConfigMap/api", "timeout"),
        drift("ConfigMap/api", "zone"),
    );
    let report = sandbox.check(NIGHTLY).report();
    report.assert_only(&[upgrade, timeout.clone(), zone]);
    report.outcome.assert_hides("sloe-hedge-35");
    assert_eq!(source_of(&report, &timeout), "infra/main.tf:1");

    // The provider drops a write-only value in an update that does not raise its revision.
    sandbox.replace("infra/main.tf", "info", "warn");
    sandbox.sh(PLAN);
    let report = sandbox.check(PULL_REQUEST).report();
    report.find(&change("ConfigMap/api", "level"));
    report.outcome.assert_hides("sloe-hedge-35");
    assert_eq!(
        report.find(&change("Release/api", "values.zone")).edit,
        "removed"
    );
    assert_eq!(report.find(&timeout).overwritten, Some(true));
    assert_forecast(&sandbox, APPLY, &report);
    let data = sandbox.sh("kubectl get configmap api -o 'jsonpath={.data}'");
    assert_eq!(data, r#"{"level":"warn","timeout":"30s","zone":""}"#);
    sandbox.check(NIGHTLY).report().assert_clean();
    sandbox.assert_only_read();
}

#[test]
fn manifests_fail_an_apply_or_are_put_back_as_forecast() {
    let sandbox = applied(&["kubernetes", "kubectl"], MANIFESTS);
    sandbox.check(NIGHTLY).report().assert_clean();

    sandbox.sh("kubectl patch configmap flags -p 'data: {beta: maybe}'
                kubectl label configmap flags team=red --overwrite
                kubectl patch configmap limits -p 'data: {most: many}'");
    sandbox.sh(PLAN);
    let (beta, team, most) = (
        drift("ConfigMap/flags", "beta"),
        drift("ConfigMap/flags", "team"),
        drift("ConfigMap/limits", "most"),
    );
    let report = sandbox.check(PULL_REQUEST).report();
    report.assert_only(&[beta.clone(), team.clone(), most.clone()]);
    assert!(report.find(&beta).fails_deploy, "{report}");
    assert!(!report.find(&team).fails_deploy, "{report}");
    assert_eq!(report.find(&most).overwritten, Some(true));
    assert_forecast(&sandbox, APPLY, &report);
    sandbox.check(NIGHTLY).report().assert_only(&[beta, team]);

    sandbox.sh("kubectl patch configmap flags -p 'data: {beta: \"off\", extra: one}'");
    sandbox.sh(PLAN);
    let report = sandbox.check(PULL_REQUEST).report();
    assert!(report.find(&drift("ConfigMap/flags", "extra")).fails_deploy);
    assert_forecast(&sandbox, APPLY, &report);

    // After a repair, the next apply meets no conflict.
    sandbox.sh("kubectl patch configmap flags -p 'data: {port: \"9090\"}'
                kubectl delete configmap limits");
    repair(&sandbox, NIGHTLY).assert_exit(0);
    sandbox.check(NIGHTLY).report().assert_clean();
    sandbox.replace("infra/main.tf", "8080", "8443");
    sandbox.sh("tofu -chdir=infra apply -auto-approve");
}

#[test]
fn what_is_forgotten_is_orphaned_and_what_is_imported_again_has_not_drifted() {
    let code = format!("{}{MANIFESTS}", RELEASE.replace("set_wo", "# set_wo"));
    let sandbox = applied(&["helm", "kubernetes", "kubectl"], &code);
    sandbox.write(
        "infra/main.tf",
        format!(
            "{MANIFESTS}removed {{\nfrom = helm_release.api\nlifecycle {{ destroy = false }}\n}}"
        ),
    );
    sandbox.sh("kubectl patch configmap api -p 'data: {timeout: 90s}'");
    sandbox.sh(PLAN);
    let timeout = drift("ConfigMap/api", "timeout");
    let (release, object) = (change("Release/api", ""), change("ConfigMap/api", ""));
    let report = sandbox.check(PULL_REQUEST).report();
    report.assert_only(&[timeout.clone(), release.clone(), object.clone()]);
    assert_eq!(report.find(&timeout).overwritten, Some(false));
    for orphan in [release, object] {
        assert_eq!(report.find(&orphan).edit, "orphaned");
    }
    assert_forecast(&sandbox, APPLY, &report);

    sandbox.write("infra/main.tf", &code);
    sandbox.sh("cd infra; tofu import helm_release.api $NS/api
                tofu state rm kubernetes_manifest.flags
                tofu import kubernetes_manifest.flags \
                    apiVersion=v1,kind=ConfigMap,namespace=$NS,name=flags");
    sandbox.sh(PLAN);
    for sources in [NIGHTLY, PULL_REQUEST] {
        let report = sandbox.check(sources).report();
        report.assert_only(std::slice::from_ref(&timeout));
    }
}

#[test]
fn an_aliased_provider_is_for_this_cluster_if_its_release_is_here_and_is_no_namesake() {
    let release = |name: &str, provider: &str| {
        format!(
            "resource helm_release {name} {{\nprovider = {provider}\nname = \"{name}\"\n\
             namespace = \"$NS\"\nchart = \"./chart\"\ncreate_namespace = false\n}}\n"
        )
    };
    let code = "provider helm {\nalias = \"other\"\n}\n".to_owned() + &release("api", "helm");
    let sandbox = applied(&["helm"], &code);
    sandbox.replace(
        "infra/chart/templates/api.yaml",
        "name: api",
        "name: {{ .Release.Name }} ",
    );
    sandbox.write("infra/web.tf", release("web", "helm.other"));
    sandbox.sh("cd infra; tofu apply -auto-approve");
    sandbox.check(NIGHTLY).report().assert_clean();

    // A release that is nowhere to be seen may as well be in another cluster.
    sandbox.sh("helm uninstall web");
    let report = sandbox.check(NIGHTLY).report();
    report.assert_findings(&[]).assert_unchecked("helm.other");
}
