//! Terraform's states and plans: the recordings, and forms made from them.

use serde_json::{Value, json};

use super::{assert_passes_over, recording, source_of};
use crate::support::report::{change, drift};
use crate::support::workspace::{CASES, Workspace};

const STATE: &str = "--stack state.json --live live.yaml";
const PULLED: &str = "--stack pulled.json --live live.yaml";
const PLAN: &str = "--preview plan.json --live live.yaml";

fn edit_attributes(workspace: &Workspace, edit: impl FnOnce(&mut Value)) {
    workspace.edit_json("pulled.json", |state| {
        edit(&mut state["resources"][0]["instances"][0]["attributes"])
    });
}

fn edit_change(workspace: &Workspace, edit: impl FnOnce(&mut Value)) {
    workspace.edit_json("plan.json", |plan| {
        edit(&mut plan["resource_changes"][0]["change"])
    });
}

#[test]
fn a_pulled_state_and_a_plan_alone_give_what_the_shown_state_gives() {
    let names = std::fs::read_dir(format!("{CASES}/sources")).unwrap();
    let names = names.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names = Vec::from_iter(
        names.filter(|name| name.starts_with("terraform-") && !name.ends_with(".yaml")),
    );
    assert!(!names.is_empty());
    for name in names {
        let workspace = recording(&name);
        let has_plan = workspace.path("plan.json").exists();
        let plan = if has_plan { "--preview plan.json" } else { "" };
        let shown = workspace.check(&format!("{STATE} {plan}")).report();
        workspace
            .check(&format!("{PULLED} {plan}"))
            .report()
            .assert_same_as(&shown);
        if has_plan {
            workspace.check(PLAN).report().assert_same_as(&shown);
        }
    }
}

#[test]
fn a_state_can_come_from_standard_input() {
    let workspace = recording("terraform-release-upgraded-by-hand");
    let report = workspace
        .check("--stack - --live live.yaml")
        .stdin(workspace.read("pulled.json"))
        .report();
    report.assert_only(&[drift("Release/api", "values.debug")]);
}

#[test]
fn what_is_no_kubernetes_object_is_counted() {
    let report = recording("terraform-untouched-state").check(STATE).report();
    for words in ["data sources", "outside Kubernetes"] {
        assert_passes_over(report.assert_clean(), words);
    }
}

#[test]
fn a_finding_points_at_its_block_or_at_the_call_of_a_remote_module() {
    let workspace = recording("terraform-release-upgraded-by-hand");
    workspace.edit_json("pulled.json", |state| {
        state["resources"][0]["module"] = json!(r#"module.shop["a.b"]"#)
    });
    workspace.write(
        "modules/shop/api.tf",
        "\n\nresource \"helm_release\" \"api\" {\n}\n",
    );
    for (source, place) in [
        ("./modules/shop", "modules/shop/api.tf:3"),
        ("acme/shop/helm", "main.tf:2"),
    ] {
        workspace.write(
            "main.tf",
            format!("\nmodule \"shop\" {{\n  source = \"{source}\"\n}}\n"),
        );
        let report = workspace.check(PULLED).report();
        assert_eq!(
            source_of(&report, &drift("Release/api", "values.debug")),
            place
        );
    }
}

#[test]
fn version_2_of_the_provider_has_lists_marks_a_whole_set_and_drops_empty_items() {
    let workspace = recording("terraform-release-layered-values");
    edit_attributes(&workspace, |attributes| {
        attributes["metadata"] = json!([attributes["metadata"]]);
        attributes["postrender"] = json!([]);
        let list = attributes["set_list"][0]["value"].as_array_mut().unwrap();
        list.push(json!(""));
        attributes["set_sensitive"][0]["value"] = json!("damson-gate-90");
    });
    workspace.edit_json("pulled.json", |state| {
        state["resources"][0]["instances"][0]["sensitive_attributes"] =
            json!([[{"type": "get_attr", "value": "set_sensitive"}]]);
    });
    edit_attributes(&workspace, |attributes| {
        attributes["set_wo_revision"] = Value::Null
    });
    let report = workspace.check(PULLED).report();
    report.assert_only(&[
        drift("Release/api", "values.password"),
        drift("Release/api", "values.token"),
    ]);
    report
        .outcome
        .assert_hides("damson-gate-90")
        .assert_hides("plum-orchard-41");
}

#[test]
fn a_sensitive_value_of_another_resource_is_hidden_where_it_lands() {
    let workspace = recording("terraform-kubectl-manifest-edited");
    workspace.edit_json("pulled.json", |state| {
        state["resources"].as_array_mut().unwrap().push(json!({
            "mode": "data", "type": "vault_kv_secret", "name": "registry",
            "instances": [{
                "attributes": {"data": {"host": "example.com/mailer"}},
                "sensitive_attributes": [[{"type": "get_attr", "value": "data"}]],
            }],
        }));
    });
    let report = workspace.check(PULLED).report();
    report.find(&drift("Deployment/mailer", "image"));
    report.outcome.assert_hides("example.com/mailer");
}

#[test]
fn a_host_in_a_sensitive_document_is_hidden_where_it_lands() {
    let workspace = recording("terraform-plan-secret-changed");
    workspace.replace("plan.json", "lime-window-58", "db.internal.example.com");
    workspace.edit_json("plan.json", |plan| plan["configuration"] = json!({}));
    workspace.replace("chart/templates/api.yaml", "database:", "upstream:");
    let report = workspace.check(PLAN).report();
    report.find(&change("ConfigMap/api", "upstream"));
    report.outcome.assert_hides("db.internal.example.com");
}

#[test]
fn a_sensitive_variable_is_hidden_in_a_kubectl_manifest() {
    let workspace = recording("terraform-kubectl-manifest-edited");
    workspace.edit_json("plan.json", |plan| {
        plan["variables"] = json!({"mode": {"value": "medlar-pond-63"}});
        plan["configuration"]["root_module"]["variables"] = json!({"mode": {"sensitive": true}});
    });
    edit_change(&workspace, |change| {
        let body = change["after"]["yaml_body"].as_str().unwrap();
        change["after"]["yaml_body"] = json!(body.replace("off", "medlar-pond-63"));
    });
    let report = workspace.check(PLAN).report();
    report.find(&change("ConfigMap/flags", "beta"));
    report.outcome.assert_hides("medlar-pond-63");
}

#[test]
fn a_destroyed_release_takes_its_objects_with_it() {
    let workspace = recording("terraform-plan-misses-a-chart-edit");
    edit_change(&workspace, |change| {
        (change["actions"], change["after"]) = (json!(["delete"]), Value::Null)
    });
    let report = workspace.check(PLAN).report();
    for resource in ["Release/api", "Deployment/api"] {
        assert_eq!(report.find(&change(resource, "")).edit, "removed");
    }
}

#[test]
fn a_forgotten_object_is_orphaned_and_a_renamed_one_is_replaced() {
    let workspace = recording("terraform-manifest-edited");
    edit_change(&workspace, |change| {
        change["actions"] = json!(["delete", "create"]);
        change["after"]["manifest"]["metadata"]["name"] = json!("runner");
    });
    let report = workspace.check(PLAN).report();
    assert_eq!(
        report.find(&change("Deployment/worker", "")).edit,
        "removed"
    );
    assert_eq!(report.find(&change("Deployment/runner", "")).edit, "added");

    edit_change(&workspace, |change| {
        (change["actions"], change["after"]) = (json!(["forget"]), Value::Null)
    });
    let report = workspace.check(PLAN).report();
    assert_eq!(
        report.find(&change("Deployment/worker", "")).edit,
        "orphaned"
    );
}

#[test]
fn a_manifest_that_is_unknown_as_a_whole_is_no_removal() {
    let workspace = recording("terraform-kubectl-manifest-edited");
    edit_change(&workspace, |change| {
        change["after"].as_object_mut().unwrap().remove("yaml_body");
        change["after_unknown"]["yaml_body"] = json!(true);
    });
    let report = workspace.check(PLAN).report();
    assert_eq!(
        report.find(&change("ConfigMap/flags", "").unknown()).edit,
        "changed"
    );
}

#[test]
fn a_targeted_plan_still_has_the_drift_of_the_rest_and_a_failed_one_is_unchecked() {
    let workspace = recording("terraform-plan-overwrites-a-hotfix");
    workspace.edit_json("plan.json", |plan| plan["resource_changes"] = json!([]));
    let report = workspace.check(PLAN).report();
    assert_eq!(
        report.find(&drift("Deployment/api", "image")).overwritten,
        Some(false)
    );

    workspace.edit_json("plan.json", |plan| plan["errored"] = json!(true));
    let report = workspace.check(PLAN).report();
    report.assert_unchecked("failed");
    assert_eq!(
        report.find(&drift("Deployment/api", "image")).overwritten,
        None
    );
}

#[test]
fn the_wrong_file_is_refused_with_the_way_to_the_right_one() {
    let workspace = recording("terraform-plan-misses-a-chart-edit");
    workspace
        .check("--stack plan.json")
        .run()
        .assert_refused("--preview");
    workspace
        .check("--preview state.json")
        .run()
        .assert_refused("--stack");
    for (content, words) in [
        (&workspace.read("state.json")[..300], "truncated"),
        (r#"{"format_version": "1.0"}"#, "never applied"),
        (r#"{"@level": "info", "@module": "tofu.ui"}"#, "show -json"),
        (r#"{"lineage": "a", "encrypted_data": "b"}"#, "encrypted"),
        (
            r#"{"version": 3, "lineage": "a", "backend": {}}"#,
            "--terraform",
        ),
        ("PK\x03\x04", "show -json"),
    ] {
        workspace.write("other", content);
        workspace
            .check("--stack other --live live.yaml")
            .run()
            .assert_refused(words);
    }
}

#[test]
fn untrusted_files_may_be_read_and_no_folder_may_be_run() {
    let workspace = recording("terraform-release-upgraded-by-hand");
    workspace
        .check(&format!("{STATE} --untrusted"))
        .report()
        .assert_exit(1);
    workspace
        .check("--terraform . --untrusted --live live.yaml")
        .run()
        .assert_refused("--untrusted");
}

#[test]
fn a_lifecycle_frees_only_what_its_attributes_set() {
    let is_ignored = |lifecycle: &str, set: Value| {
        let workspace = Workspace::new();
        workspace
            .copy_from(format!("{CASES}/safety/terraform-lifecycle-ignores-the-values").as_ref());
        workspace.replace("main.tf", "ignore_changes = [values]", lifecycle);
        edit_attributes(&workspace, |attributes| attributes["set"] = set);
        let report = workspace.check(PULLED).report();
        let tag = drift("Release/api", "values.tag").ignored();
        report.findings.iter().any(|finding| tag.matches(finding))
    };
    let set = |name| json!([{"name": name, "value": "1.4", "type": "string"}]);
    assert!(is_ignored("ignore_changes = all", set("tag")));
    assert!(is_ignored("ignore_changes = [values]", set("zone")));
    assert!(!is_ignored("ignore_changes = [values]", set("tag")));
    assert!(!is_ignored(
        "ignore_changes = [version, metadata]",
        Value::Null
    ));
}

#[test]
fn a_release_that_a_shown_state_has_twice_is_in_a_second_cluster() {
    let workspace = recording("terraform-release-upgraded-by-hand");
    workspace.edit_json("state.json", |state| {
        let resources = &mut state["values"]["root_module"]["resources"];
        let mut twin = resources[0].clone();
        twin["address"] = "helm_release.west".into();
        resources.as_array_mut().unwrap().push(twin);
    });
    let report = workspace.check(STATE).report();
    report
        .assert_findings(&[drift("Release/api", "values.debug")])
        .assert_unchecked("helm of helm_release.west");
}
