//! What is an error depends on who deploys, on the live object, and on the rest of the deploy.

use super::{BRANCH, SETTINGS, assert_as_the_server, assert_says, web};
use crate::cases::assert_forecast;
use crate::support::samples::{SPEC, installed_release};
use crate::support::sandbox::Sandbox;

const APPLY: &str = "kubectl apply";
const SERVER_SIDE: &str = "kubectl apply --server-side";
const DEFINITION: &str = include_str!("../../validity/definition.yaml");

fn deployed(apply: &str, old: &str) -> Sandbox<'static> {
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", old);
    sandbox.sh(&format!("{apply} -f old.yaml"));
    sandbox
}

#[test]
fn helm_3_drops_an_unknown_field_and_the_note_says_so() {
    let sandbox = installed_release("helm");
    sandbox.write(
        "chart/templates/more.yaml",
        web("", "", "imagepullpolicy: Never").replace("web", "more"),
    );
    let report = sandbox.check(SPEC).report();
    let page = report.to_string();
    assert!(
        page.contains("drops this") && page.contains("`imagePullPolicy`"),
        "{page}"
    );
    assert_forecast(&sandbox, "helm upgrade shop ./chart", &report);
}

#[test]
fn an_invalid_hook_fails_the_upgrade() {
    let sandbox = installed_release("helm");
    let hook = "{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, annotations: \
                {helm.sh/hook: pre-upgrade}}, spec: {template: {spec: {containers: [{name: a, image: a}]}}}}";
    sandbox.write("chart/templates/hook.yaml", hook);
    let report = sandbox.check(SPEC).report();
    assert!(report.to_string().contains("restartPolicy"), "{report}");
    assert_forecast(&sandbox, "helm upgrade shop ./chart", &report);
}

#[test]
fn a_pipeline_that_let_an_unknown_field_through_does_so_again() {
    let apply = "kubectl apply --validate=false";
    let sandbox = deployed(apply, &web("", "", "colour: red"));
    assert_as_the_server(
        &sandbox,
        apply,
        &web("replicas: 2,", "", "colour: red"),
        None,
    );
}

#[test]
fn a_new_object_is_applied_as_its_neighbours_were() {
    let repeated = web("", "", "env: [{name: A, value: a}, {name: A, value: b}]");
    let large = format!(
        "---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: large}}, data: {{a: {}}}}}",
        "a".repeat(270_000)
    );
    for (apply, verdicts) in [
        (APPLY, [None, Some("Too long")]),
        (SERVER_SIDE, [Some("Duplicate"), None]),
    ] {
        let sandbox = deployed(apply, SETTINGS);
        for (new, words) in [&repeated, &large].into_iter().zip(verdicts) {
            assert_as_the_server(&sandbox, apply, &format!("{SETTINGS}\n{new}"), words);
        }
    }
}

#[test]
fn a_new_object_is_pointed_at_where_it_is_invalid() {
    let sandbox = deployed(APPLY, SETTINGS);
    let new =
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: more}\ndata:\n  a: text\n  b: 14\n";
    let report = assert_as_the_server(&sandbox, APPLY, new, Some("data.b: wrong type"));
    let finding = report.findings.iter().find(|it| it.fails_deploy).unwrap();
    assert_eq!(finding.source["line"], 6);
}

#[test]
fn a_placeholder_may_be_filled_in() {
    let sandbox = deployed(APPLY, &web("", "", ""));
    sandbox.write("new.yaml", web("replicas: '${COUNT}',", "", ""));
    let report = sandbox.check(BRANCH).report();
    report.assert_unchecked("fills in this placeholder");
    assert_eq!(super::reasons(&report), [""; 0]);
}

#[test]
fn a_secret_that_is_no_base64_fails_and_stays_hidden() {
    let secret = |value| {
        format!(
            "{{apiVersion: v1, kind: Secret, metadata: {{name: login}}, data: {{word: {value}}}}}"
        )
    };
    let sandbox = deployed(APPLY, &secret("aGk="));
    let report = assert_as_the_server(&sandbox, APPLY, &secret("cedar-bridge-41"), Some("base64"));
    report.outcome.assert_hides("cedar-bridge-41");
}

#[test]
fn a_service_sheds_what_belonged_to_its_old_type() {
    let service = |kind| {
        format!(
            "{{apiVersion: v1, kind: Service, metadata: {{name: web}}, spec: {{type: {kind}, ports: [{{port: 80}}]}}}}"
        )
    };
    for apply in [APPLY, SERVER_SIDE] {
        let sandbox = deployed(apply, &service("LoadBalancer"));
        assert_as_the_server(&sandbox, apply, &service("ClusterIP"), None);
    }
}

#[test]
fn a_dump_is_enough_for_built_in_kinds() {
    let sandbox = deployed(APPLY, &web("", "", ""));
    sandbox.sh("kubectl get deployment web -o json --show-managed-fields >dump.json");
    let check = |container| {
        sandbox.write("new.yaml", web("", "", container));
        sandbox
            .check(&format!(
                "{BRANCH} --live dump.json --namespace {}",
                sandbox.namespace
            ))
            .report()
    };
    assert_says(
        &check("imagePullPolicy: always"),
        Some("Always, IfNotPresent or Never"),
    );
    assert_says(&check("replicas: 2"), Some("unknown field"));
    assert_says(&check("imagePullPolicy: Never"), None);
    check("fromTheFuture: 1").assert_unchecked("came after Kubernetes");
}

#[test]
fn a_definitions_rules_see_the_old_object_as_the_server_pairs_it() {
    let mut sandbox = Sandbox::new();
    let group = format!("{}.example.com", sandbox.namespace);
    let old = format!(
        "{{apiVersion: {group}/v1, kind: Pool, metadata: {{name: main}}, spec: {{engine: Postgres, \
         version: 2, min: 2, max: 40, zones: [east, west], users: [{{name: a, admin: true}}, {{name: b}}]}}}}"
    );
    let definition = DEFINITION.replace("GROUP", &group);
    sandbox.write("old.yaml", &old);
    sandbox.write("loose.yaml", &definition);
    sandbox.write(
        "tight.yaml",
        definition.replace("maximum: 50", "maximum: 10"),
    );
    sandbox.defer("kubectl delete -f loose.yaml --wait=false");
    sandbox.sh(&format!(
        "kubectl apply -f loose.yaml; until_true kubectl apply -f old.yaml; kubectl apply -f tight.yaml
         is_tight() {{ ! kubectl patch pools.{group} main --type merge -p '{{spec: {{max: 42}}}}' --dry-run=server; }}
         until_true is_tight"
    ));
    for (from, to, words) in [
        ("min: 2", "min: 3", None),
        ("max: 40", "max: 42", Some("at most 10")),
        ("east, west", "west, east", None),
        (
            "{name: a, admin: true}, {name: b}",
            "{name: b}, {name: a, admin: true}",
            None,
        ),
        ("version: 2", "version: 1", Some("forbids this change")),
        ("Postgres", "MySQL", Some("engine is immutable")),
    ] {
        assert_as_the_server(&sandbox, APPLY, &old.replace(from, to), words);
    }

    // The deploy's own definition counts, and not the one that it replaces.
    sandbox.sh("echo >>old.yaml; echo --- >>old.yaml; cat tight.yaml >>old.yaml");
    for (max, words) in [("max: 52", Some("at most 50")), ("max: 42", None)] {
        sandbox.write(
            "new.yaml",
            format!("{definition}---\n{}", old.replace("max: 40", max)),
        );
        assert_says(&sandbox.check(BRANCH).report(), words);
    }
    sandbox.sh("until_true kubectl apply -f new.yaml");
}
