//! Narrow roles, lost rights, and the role that `driftsift rbac` prints.

use crate::support::proxy::{Answer, every, interpose};
use crate::support::report::drift;
use crate::support::samples::{
    APP, CONFIG_MAP, DEPLOYMENT, drifted_app, image_drift, installed_release, timeout_drift,
};
use crate::support::sandbox::Sandbox;

/// A Deployment that its autoscaler has scaled.
fn autoscaled() -> Sandbox<'static> {
    let sandbox = Sandbox::new();
    sandbox.write("app.yaml", DEPLOYMENT);
    sandbox.sh("kubectl apply -f app.yaml
         kubectl autoscale deployment web --min 2 --max 4
         until_true kubectl wait deployment web --for 'jsonpath={.spec.replicas}=2' --timeout 0");
    sandbox
}

/// Switches to a user with no rights but those that `rbac` prints for `sources`.
pub(crate) fn adopt_printed_role(sandbox: &mut Sandbox, sources: &str) -> String {
    let guest = sandbox.plane.new_guest();
    let outcome = sandbox
        .driftsift(&format!("rbac {sources} --user {}", guest.name))
        .run();
    // Tests share the cluster, so each needs its own names for the cluster-wide objects.
    let role = outcome
        .assert_exit(0)
        .stdout
        .replace("driftsift", &sandbox.namespace);
    sandbox.write("role.yaml", &role);
    sandbox.sh("kubectl create -f role.yaml");
    sandbox.await_bindings();
    sandbox.user = guest;
    sandbox.edit_kubeconfig(|_| {});
    role
}

#[test]
fn a_role_in_one_namespace_is_enough() {
    let mut sandbox = drifted_app();
    sandbox.become_guest();
    sandbox.grant("get,list", "deployments,configmaps");
    sandbox
        .check(APP)
        .report()
        .assert_only(&[image_drift(), timeout_drift()]);
}

#[test]
fn a_role_in_one_namespace_is_enough_for_a_release() {
    let mut sandbox = installed_release("helm");
    sandbox.become_guest();
    sandbox.grant("get,list", "secrets,configmaps");
    for source in [
        "--release shop",
        "--all-releases --namespace $NS",
        "--spec releases.yaml",
    ] {
        sandbox.check(source).report().assert_clean();
    }
}

#[test]
fn a_role_that_may_not_list_is_served_by_single_reads() {
    let mut sandbox = Sandbox::new();
    let many: Vec<_> = (0..60)
        .map(|n| CONFIG_MAP.replace("settings", &format!("c{n}")))
        .collect();
    sandbox.write("app.yaml", many.join("---\n"));
    sandbox.sh("kubectl create --validate=false -f app.yaml; kubectl delete configmap c7");
    sandbox.become_guest();
    sandbox.grant("get", "configmaps");
    sandbox
        .check(APP)
        .report()
        .assert_only(&[drift("ConfigMap/c7", "")]);
}

#[test]
fn a_forbidden_namespace_is_unchecked_and_the_other_is_reported() {
    let mut sandbox = drifted_app();
    sandbox.write("other.yaml", CONFIG_MAP.replace("$NS", "default"));
    sandbox.become_guest();
    sandbox.grant("get,list", "deployments,configmaps");
    let report = sandbox
        .check(&format!("{APP} --manifests other.yaml"))
        .report();
    report
        .assert_findings(&[image_drift(), timeout_drift()])
        .assert_unchecked("configmaps");
    assert_eq!(
        (report.findings.len(), report.unchecked[0].resources.len()),
        (2, 1),
        "{report}"
    );
}

#[test]
fn without_the_right_to_read_autoscalers_their_work_is_unknown() {
    let mut sandbox = autoscaled();
    sandbox.check(APP).report().assert_clean();
    sandbox.become_guest();
    sandbox.grant("get,list", "deployments");
    let report = sandbox.check(APP).report();
    report.assert_findings(&[drift("Deployment/web", "replicas").unknown()]);
    report.assert_unchecked("autoscaler").assert_exit(3);
}

#[test]
fn without_the_right_to_read_webhooks_possible_admission_is_unknown() {
    let mut sandbox = Sandbox::new();
    sandbox.write("app.yaml", DEPLOYMENT);
    sandbox.sh("sed s/web:1.4/web:mirrored/ app.yaml | kubectl apply --server-side -f -");
    sandbox.become_guest();
    sandbox.grant("get,list", "deployments");
    let report = sandbox.check(APP).report();
    report
        .assert_findings(&[image_drift().unknown()])
        .assert_unchecked("webhook|admission");
}

#[test]
fn without_its_schema_a_field_that_may_be_pruned_is_unknown() {
    let mut sandbox = Sandbox::new();
    sandbox.write(
        "crd.yaml",
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: dials.$NS.example.com}
spec:
  group: $NS.example.com
  scope: Namespaced
  names: {plural: dials, kind: Dial}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties: {spec: {type: object, properties: {level: {type: integer}}}}
",
    );
    sandbox.write(
        "app.yaml",
        "{apiVersion: $NS.example.com/v1, kind: Dial, metadata: {name: volume}, \
         spec: {level: 3, colour: red}}",
    );
    sandbox.defer("kubectl delete --wait=false -f crd.yaml");
    sandbox
        .sh("kubectl create -f crd.yaml; until_true kubectl create --validate=false -f app.yaml");
    sandbox.check(APP).report().assert_clean();

    let forbidden = || Answer::status(403, "Forbidden", "schemas are forbidden");
    let (definitions, openapi) = (every("/customresourcedefinitions", forbidden), "/openapi");
    let _proxy = interpose(&sandbox, move |target| {
        if target.starts_with(openapi) {
            forbidden()
        } else {
            definitions(target)
        }
    });
    let report = sandbox.check(APP).report();
    report
        .assert_findings(&[drift("Dial/volume", "colour").unknown()])
        .assert_unchecked("");
}

#[test]
fn the_printed_role_is_enough_for_manifests_and_their_evidence() {
    let mut sandbox = autoscaled();
    sandbox.write("app.yaml", format!("{DEPLOYMENT}---\n{CONFIG_MAP}"));
    sandbox.write("copy.yaml", CONFIG_MAP.replace("30s", "90s"));
    sandbox.sh("kubectl apply --server-side -f copy.yaml");

    let role = adopt_printed_role(&mut sandbox, APP);

    sandbox.check(APP).report().assert_only(&[timeout_drift()]);
    assert!(!role.contains('*'), "{role}");
    for excess in [
        "get secrets",
        "patch deployments",
        "get configmaps --namespace default",
    ] {
        sandbox
            .try_sh(&format!(
                "kubectl auth can-i {excess} --as {}",
                sandbox.user.name
            ))
            .assert_exit(1);
    }
}

#[test]
fn the_printed_role_is_enough_for_a_spec() {
    let mut sandbox = installed_release("helm");
    adopt_printed_role(&mut sandbox, "--spec releases.yaml");
    sandbox
        .check("--spec releases.yaml")
        .report()
        .assert_clean();
}

#[test]
fn the_printed_role_can_be_bound_to_a_service_account() {
    let sandbox = drifted_app();
    let outcome = sandbox
        .driftsift(&format!("rbac {APP} --service-account $NS/checker"))
        .run();
    sandbox.write(
        "role.yaml",
        outcome.assert_exit(0).stdout.replace("driftsift", "$NS"),
    );
    let token = sandbox.sh(
        "kubectl create serviceaccount checker >&2; kubectl create -f role.yaml >&2
         kubectl create token checker",
    );
    sandbox.await_bindings();
    sandbox.edit_kubeconfig(|config| config["users"][0]["user"]["token"] = token.trim().into());
    sandbox
        .check(APP)
        .report()
        .assert_only(&[image_drift(), timeout_drift()]);
}

#[test]
fn evidence_about_writers_is_granted_and_can_be_done_without() {
    let mut sandbox = Sandbox::new();
    sandbox.write(
        "app.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: state}}",
    );
    sandbox.sh("kubectl apply -f app.yaml
         kubectl create role console --verb update --resource configmaps --resource-name state
         kubectl create rolebinding console --role console --serviceaccount $NS:default
         kubectl create deployment console --image console:1
         kubectl patch configmap state --field-manager Go-http-client -p 'data: {seen: today}'");
    adopt_printed_role(&mut sandbox, APP);
    sandbox.check(APP).report().assert_clean();

    sandbox.become_guest();
    sandbox.grant("get,list", "configmaps");
    let report = sandbox.check(APP).report();
    report.assert_only(&[drift("ConfigMap/state", "seen")]);
}
