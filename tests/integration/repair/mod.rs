//! `driftsift repair`. `random_edits` and the cases with a `redeploy` cover what it can put back.

mod interrupted;

use serde_json::Value;

use crate::cases::prepare;
use crate::support::report::drift;
use crate::support::samples::{
    APP, CONFIG_MAP, HELMS, RECORDED, drifted_app, edit_timeout, image_drift, installed_release,
    timeout_drift,
};
use crate::support::sandbox::Sandbox;
use crate::support::workspace::Workspace;

const REPAIR: &str = "repair --manifests app.yaml --yes";

#[test]
fn without_yes_it_only_reads_and_shows_a_diff_towards_the_record() {
    let sandbox = drifted_app();
    let outcome = sandbox.driftsift(&format!("repair {APP}")).run();
    let plan = &outcome.assert_exit(0).stdout;
    for text in [
        "To put back in context ",
        "- 90s",
        "+ 30s",
        "restarts its pods",
        "Add --yes",
    ] {
        assert!(plan.contains(text), "{text} is not in\n{plan}");
    }
    sandbox.assert_only_read();
}

#[test]
fn it_warns_of_a_restart_when_it_also_ends_a_pause() {
    let sandbox = drifted_app();
    sandbox.sh("kubectl get deployments --output name | xargs kubectl rollout pause");
    let outcome = sandbox.driftsift(&format!("repair {APP}")).run();
    let plan = &outcome.assert_exit(0).stdout;
    assert!(
        plan.contains("spec.paused is removed") && plan.contains("restarts its pods"),
        "{plan}"
    );
}

#[test]
fn the_command_in_a_report_repairs_its_finding_and_no_other() {
    let sandbox = drifted_app();
    std::fs::rename(sandbox.path("app.yaml"), sandbox.path("it's; app.yaml")).unwrap();
    let source = r#"--manifests "it's; app.yaml""#;
    let page = sandbox
        .check(&format!("{source} --format markdown"))
        .run()
        .stdout;
    sandbox.paste(&page, "driftsift repair").assert_exit(0);
    sandbox
        .check(source)
        .report()
        .assert_only(&[timeout_drift()]);
}

#[test]
fn on_a_branch_it_restores_the_base_and_deploys_nothing() {
    let sandbox = drifted_app();
    sandbox.write("new.yaml", sandbox.read("app.yaml").replace("30s", "45s"));
    sandbox
        .as_admin("repair --manifests new.yaml --base-manifests app.yaml --yes")
        .run()
        .assert_exit(0);
    sandbox.check(APP).report().assert_clean();
}

#[test]
fn a_failed_release_is_declined_and_its_rollback_works() {
    for helm in HELMS {
        let sandbox = installed_release(helm);
        sandbox.write(
            "chart/templates/bad.yaml",
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: Not_Valid}}",
        );
        sandbox
            .try_sh(&format!("{helm} upgrade shop ./chart"))
            .assert_exit(1);
        sandbox
            .as_admin("repair --release shop --yes")
            .run()
            .assert_exit(1);
        let page = sandbox
            .check("--release shop --format markdown")
            .run()
            .stdout;
        let page = page.replace("`helm ", &format!("`{helm} "));
        sandbox
            .paste(&page, &format!("{helm} rollback"))
            .assert_exit(0);
        sandbox.check("--release shop").report().assert_clean();
    }
}

#[test]
fn a_release_that_was_upgraded_by_hand_is_rolled_back_to_the_stacks_revision() {
    let sandbox = installed_release("helm");
    let inputs = serde_json::json!({"name": "shop", "namespace": sandbox.namespace, "chart": "./chart", "version": "1.0.0"});
    let release = serde_json::json!({
        "urn": "urn:pulumi:prod::shop::kubernetes:helm.sh/v3:Release::shop", "custom": true,
        "type": "kubernetes:helm.sh/v3:Release", "id": format!("{}/shop", sandbox.namespace),
        "inputs": inputs, "outputs": {"status": {"revision": 1, "chart": "shop", "version": "1.0.0"}},
    });
    sandbox.write(
        "stack.json",
        crate::support::stack::export(&Value::Null, [release]),
    );
    sandbox.sh("helm upgrade shop ./chart --set timeout=90s");
    let page = sandbox
        .check("--stack stack.json --format markdown")
        .run()
        .stdout;
    sandbox.paste(&page, "helm rollback").assert_exit(0);
    sandbox.check("--stack stack.json").report().assert_clean();
}

#[test]
fn one_failure_does_not_stop_the_rest_and_names_the_cure() {
    let sandbox = drifted_app();
    sandbox.grant("patch", "deployments");
    let outcome = sandbox.driftsift(REPAIR).run();
    assert!(
        outcome.assert_exit(1).stdout.contains("rbac --repair"),
        "{outcome}"
    );
    sandbox.check(APP).report().assert_only(&[timeout_drift()]);
}

#[test]
fn the_printed_role_is_enough() {
    let mut sandbox = drifted_app();
    sandbox.sh("kubectl delete configmap settings");
    crate::roles::adopt_printed_role(&mut sandbox, &format!("{APP} --repair"));
    sandbox.driftsift(REPAIR).run().assert_exit(0);
    sandbox.check(APP).report().assert_clean();
}

#[test]
fn an_object_that_changed_after_it_was_read_is_left_alone() {
    let sandbox = Sandbox::new();
    let long = "x".repeat(150);
    let settings = |value: &str| {
        let data = Vec::from_iter((0..1500).map(|key| format!("k{key}: {value}")));
        CONFIG_MAP
            .replace(
                "timeout: 30s",
                &format!("timeout: 30s, {}", data.join(", ")),
            )
            .replace("$NS", &sandbox.namespace)
    };
    sandbox.write("app.yaml", settings("a"));
    sandbox.write("edited.yaml", settings(&long));
    // The plan is larger than a pipe, so the repair waits between its read and its write.
    let outcome = sandbox.try_sh(&format!(
        r#"kubectl create -f app.yaml; kubectl replace -f edited.yaml
           '{}' {REPAIR} | {{ read -r; kubectl label configmap settings late=yes; cat; }}"#,
        crate::support::workspace::BINARY
    ));
    assert!(
        outcome
            .assert_exit(1)
            .stdout
            .contains("changed after it was read")
    );
    assert_eq!(
        sandbox.sh("kubectl get configmap settings -o 'jsonpath={.data.k0}'"),
        long
    );
}

#[test]
fn what_admission_did_survives() {
    let sandbox = prepare("objects/admission-rewrites-image.yaml");
    let images = || sandbox.sh("kubectl get deployments -o 'jsonpath={..image}'");
    let admitted = images();
    sandbox.sh("kubectl set env deployments --all TRACE=on");
    sandbox.as_admin(REPAIR).run().assert_exit(0);
    assert_eq!(images(), admitted);
    sandbox.check(APP).report().assert_clean();
}

#[test]
fn it_says_when_a_controller_will_undo_it() {
    let sandbox = drifted_app();
    sandbox.sh("kubectl set image deployment/web web=other --field-manager web-operator");
    let plan = sandbox.driftsift(&format!("repair {APP}")).run().stdout;
    assert_eq!(
        plan.matches("will probably write it again").count(),
        1,
        "{plan}"
    );
}

#[test]
fn what_the_deployer_wrote_is_put_back_only_by_name_and_a_third_value_never() {
    let sandbox = Sandbox::new();
    sandbox.write("app.yaml", CONFIG_MAP);
    sandbox.write("copy.yaml", CONFIG_MAP.replace("30s", "60s"));
    let named = format!("driftsift {REPAIR} --finding $(finding timeout {APP})");
    sandbox.sh(&format!(
        "kubectl apply -f copy.yaml
         exits 1 driftsift {REPAIR} | grep 'deployer itself wrote'
         kubectl patch configmap settings -p 'data: {{timeout: 90s}}'
         exits 1 {named} | grep 'third value'
         kubectl apply -f copy.yaml
         {named}
         is 30s configmap/settings '{{.data.timeout}}'"
    ));
}

#[test]
fn the_command_in_a_report_names_no_path_outside_the_working_folder() {
    let sandbox = drifted_app();
    let command = |source: &str| {
        let arguments = format!(
            "--manifests {} --format json",
            sandbox.path(source).display()
        );
        let report = sandbox.check(&arguments).run().stdout;
        serde_json::from_str::<Value>(&report).unwrap()["repairCommand"].take()
    };
    assert_eq!(command("app.yaml")[3], "./app.yaml");
    sandbox.write("../app.yaml", sandbox.read("app.yaml"));
    assert_eq!(command("../app.yaml"), Value::Null);
}

#[test]
fn an_immutable_field_is_declined_and_an_ignored_one_stays() {
    let sandbox = drifted_app();
    sandbox.sh(r#"kubectl patch configmap settings -p '{"immutable": true}'"#);
    sandbox.write(
        "driftsift.yaml",
        "{version: 1, ignore: [{resource: {name: web}, reason: a hotfix}]}",
    );
    let outcome = sandbox.as_admin(REPAIR).run();
    assert!(
        outcome
            .assert_exit(1)
            .stdout
            .contains("does not let this field change"),
        "{outcome}"
    );
    let expected = [
        image_drift().ignored(),
        timeout_drift(),
        drift("ConfigMap/settings", "immutable"),
    ];
    sandbox.check(APP).report().assert_findings(&expected);
}

#[test]
fn an_id_that_no_finding_has_is_no_success() {
    let sandbox = drifted_app();
    sandbox
        .as_admin(&format!("{REPAIR} --finding 0123456789abcdef"))
        .run()
        .assert_exit(1);
    sandbox
        .check(APP)
        .report()
        .assert_only(&[image_drift(), timeout_drift()]);
}

#[test]
fn a_dump_untrusted_code_and_a_malformed_id_are_refused() {
    let workspace = Workspace::recording("edited-by-hand");
    for (arguments, cause) in [
        (RECORDED, "--live"),
        ("--stack stack.json --untrusted", "--untrusted"),
        ("--stack stack.json --finding image", "hexadecimal"),
    ] {
        workspace
            .driftsift(&format!("repair {arguments}"))
            .run()
            .assert_refused(cause);
    }
}

#[test]
fn the_example_workflow_repairs_the_findings_that_it_is_given() {
    let sandbox = installed_release("helm");
    edit_timeout(&sandbox, "shop");
    let workflow: Value =
        serde_saphyr::from_str(include_str!("../../../examples/workflows/repair.yml")).unwrap();
    let step = workflow["jobs"]["repair"]["steps"]
        .as_array()
        .unwrap()
        .last()
        .unwrap();
    // The other namespaces belong to other tests.
    let script = step["run"]
        .as_str()
        .unwrap()
        .replace("--all-releases", "--all-releases -n $NS");
    let id = &sandbox.check("--release shop").report().findings[0].id;
    sandbox
        .paste(&format!("FINDINGS={id}; {script}"), "FINDINGS")
        .assert_exit(0);
    sandbox.check("--release shop").report().assert_clean();
}

#[test]
fn nothing_is_created_where_every_object_is_missing() {
    let sandbox = Sandbox::new();
    let objects = ["a", "b", "c"].map(|name| CONFIG_MAP.replace("settings", name));
    sandbox.write("app.yaml", objects.join("---\n"));
    let outcome = sandbox.as_admin(REPAIR).run();
    assert!(
        outcome.assert_exit(1).stdout.contains("Check --context"),
        "{outcome}"
    );
    assert_eq!(sandbox.check(APP).report().findings.len(), 3);
}

#[test]
fn a_service_that_was_made_headless_is_declined_and_stays_drift() {
    let sandbox = Sandbox::new();
    let service =
        "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}";
    sandbox.write("app.yaml", service);
    sandbox.write(
        "headless.yaml",
        service.replace("ports", "clusterIP: None, ports"),
    );
    sandbox.sh("kubectl apply -f headless.yaml");
    sandbox.as_admin(REPAIR).run().assert_exit(1);
    sandbox.sh("kubectl apply -f app.yaml");
    sandbox
        .check(APP)
        .report()
        .assert_only(&[drift("Service/web", "clusterIP")]);
}

#[test]
fn an_added_map_goes_with_the_empty_fields_that_the_server_gave_it() {
    let sandbox = drifted_app();
    sandbox.sh("kubectl patch deployment web -p 'spec: {template: {spec: {containers: [{name: web, livenessProbe: {grpc: {port: 80}}}]}}}'");
    sandbox.as_admin(REPAIR).run().assert_exit(0);
    sandbox.check(APP).report().assert_clean();
}

#[test]
fn a_definition_from_crds_is_never_written() {
    let sandbox = prepare("deploys/crds-folder-left-behind.yaml");
    let outcome = sandbox.as_admin("repair --spec releases.yaml --yes").run();
    assert!(
        outcome
            .assert_exit(1)
            .stdout
            .contains("Nothing was written"),
        "{outcome}"
    );
}

#[test]
fn a_missing_object_is_created_the_way_that_its_neighbours_were() {
    let sandbox = Sandbox::new();
    let binding =
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: read},
        roleRef: {kind: Role, name: read}, subjects: [{kind: User, name: reader}]}";
    sandbox.write("app.yaml", format!("{CONFIG_MAP}---\n{binding}"));
    let apply = "kubectl apply --server-side -f app.yaml";
    sandbox.sh(&format!("{apply}; kubectl delete rolebinding read"));
    sandbox.as_admin(REPAIR).run().assert_exit(0);
    sandbox.sh(apply);
}
