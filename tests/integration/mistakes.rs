//! Slips that would otherwise end in a clean report, or in lost work.

use crate::support::samples::{RECORDED, installed_release, write_chart};
use crate::support::sandbox::Sandbox;
use crate::support::workspace::Workspace;

const OBJECT: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n";

#[test]
fn two_specs_joined_into_one_file_are_refused() {
    let workspace = Workspace::new();
    workspace.write("both.yaml", "releases: [{name: a, chart: ./a}]\n".repeat(2));
    workspace
        .check("--spec both.yaml")
        .run()
        .assert_refused("twice");
}

#[test]
fn two_objects_with_no_separator_are_refused() {
    let workspace = Workspace::new();
    workspace.write("app.yaml", OBJECT.repeat(2));
    workspace
        .check("--manifests app.yaml")
        .run()
        .assert_refused("---");
}

#[test]
fn a_report_is_not_written_over_a_source() {
    let workspace = Workspace::recording("edited-by-hand");
    let stack = workspace.read("stack.json");
    workspace
        .check(&format!("{RECORDED} --output stack.json"))
        .run()
        .assert_refused("is a source");
    assert_eq!(workspace.read("stack.json"), stack);
}

#[test]
fn a_second_source_for_an_object_does_not_open_the_gate() {
    let workspace = Workspace::recording("preview-overwrites-a-hotfix");
    let stack = workspace.read_json("stack.json");
    let resources = stack["deployment"]["resources"].as_array().unwrap();
    let deployments = resources
        .iter()
        .map(|resource| &resource["inputs"])
        .filter(|inputs| inputs["kind"] == "Deployment");
    workspace.write(
        "app.json",
        deployments.map(ToString::to_string).collect::<String>(),
    );
    let options = "--preview preview.json --manifests app.json --fail-on overwrite";
    workspace
        .check(&format!("{RECORDED} {options}"))
        .run()
        .assert_exit(1);
}

#[test]
fn a_namespace_with_no_release_is_not_clean() {
    let sandbox = Sandbox::new();
    for namespace in ["no-such-place", "$NS"] {
        let report = sandbox.check(&format!("-A -n {namespace}")).report();
        report.assert_unchecked("no Helm release").assert_exit(3);
    }
}

#[test]
fn a_release_in_another_namespace_is_pointed_out() {
    let sandbox = installed_release("helm");
    let name = sandbox.sh("helm list --short");
    let report = sandbox
        .check(&format!("--release no-such-place/{}", name.trim()))
        .report();
    report.assert_warns("Did you mean");
}

#[test]
fn a_slip_in_the_name_of_a_release_is_pointed_out() {
    let sandbox = installed_release("helm");
    let meant = format!("Did you mean {}/shop?", sandbox.namespace);
    sandbox
        .check("--release sohp")
        .report()
        .assert_warns(&meant);
}

#[test]
fn a_dump_says_that_it_overrides_a_context() {
    Workspace::recording("edited-by-hand")
        .check(&format!("{RECORDED} --context production"))
        .report()
        .assert_warns("in place of the cluster");
}

#[test]
fn what_goes_with_another_flag_is_pointed_there() {
    let workspace = Workspace::recording("edited-by-hand");
    workspace.write("app.yaml", [OBJECT; 2].join("---\n"));
    write_chart(&workspace, "chart", "1.0.0", "first");
    workspace.write("releases.yaml", "releases: [{name: a, chart: ./chart}]\n");
    for (arguments, cure) in [
        ("--stack stack.json --output json", "--format json"),
        ("--stack releases.yaml", "pulumi stack export"),
        ("--preview releases.yaml", "pulumi preview --json"),
        ("-f releases.yaml", "--spec"),
        ("--spec chart", "driftsift adopt"),
        ("--spec app.yaml", "--manifests"),
        ("app.yaml", "--manifests"),
    ] {
        workspace.check(arguments).run().assert_refused(cure);
    }
}

#[test]
fn a_release_whose_newest_record_was_deleted_is_still_found() {
    let sandbox = installed_release("helm");
    sandbox.sh("kubectl label secrets --selector owner=helm status=superseded --overwrite");
    let report = sandbox.check("--all-releases --namespace $NS").report();
    assert_eq!(report.scope["releases"], 1);
}
