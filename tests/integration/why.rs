//! `check --why`.

use serde_json::json;

use crate::support::report::{Expected, Verdict, drift};
use crate::support::samples::{APP, DEPLOYMENT};
use crate::support::sandbox::Sandbox;

/// What `--why` prints for a finding, with its columns closed up, and the exit code.
fn why(sandbox: &Sandbox, finding: &Expected, more: &str) -> (String, Option<i32>) {
    let report = sandbox.check(&format!("{APP} --show-spurious")).report();
    let id = &report.find(finding).id;
    let outcome = sandbox.check(&format!("{APP} --why {id} {more}")).run();
    let words = Vec::from_iter(outcome.stdout.split_whitespace());
    (words.join(" "), outcome.code)
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in\n{text}");
    }
}

fn edited(script: &str) -> Sandbox<'static> {
    let sandbox = Sandbox::new();
    sandbox.write("app.yaml", DEPLOYMENT);
    sandbox.sh(&format!(
        "kubectl apply --server-side -f app.yaml\n{script}"
    ));
    sandbox
}

#[test]
fn a_real_finding_has_its_owner_each_rule_and_the_way_of_the_deploy() {
    let sandbox = edited("kubectl patch deployment web -p 'spec: {replicas: 4}'");
    let (text, code) = why(&sandbox, &drift("Deployment/web", "replicas"), "");
    assert_says(
        &text,
        &[
            "Verdict: real",
            "Owners of the field - kubectl-patch",
            "Taken for a person: it has the name of a command line",
            "Taken for the deployer",
            "autoscaler no: No controller set the replicas.",
            "How the deploy writes Server-side apply.",
        ],
    );
    assert_eq!(code, Some(1));
}

#[test]
fn a_spurious_finding_has_the_rule_that_applied_and_no_later_one() {
    let sandbox = edited("kubectl label deployment web plan=gold --field-manager acme-operator");
    let label = drift("Deployment/web", "plan").with_verdict(Verdict::Spurious);
    let (text, code) = why(&sandbox, &label, "--output report.json");
    assert_says(
        &text,
        &[
            "Taken for a controller: it is named like one",
            "controller-addition applies",
        ],
    );
    assert!(!text.contains("unrecognised-writer"), "{text}");
    // The report and the exit code are those of a check without the flag.
    assert_eq!(sandbox.read_json("report.json")["findings"], json!([]));
    assert_eq!(code, Some(0));
}

#[test]
fn an_unknown_points_to_it_and_it_names_the_evidence_that_was_lacking() {
    let mut sandbox = edited(
        "kubectl patch deployment web --field-manager acme-operator -p 'spec: {replicas: 4}'",
    );
    sandbox.become_guest();
    sandbox.grant("get,list", "deployments");
    let replicas = drift("Deployment/web", "replicas").unknown();
    let report = sandbox.check(APP).report();
    let finding = report.find(&replicas);
    assert_says(finding.note.as_ref().unwrap(), &["--why ID"]);
    assert_says(&sandbox.check(APP).run().stdout, &[&finding.id]);
    let (text, _) = why(&sandbox, &replicas, "");
    assert_says(
        &text,
        &["autoscaler could not tell:", "horizontalpodautoscalers"],
    );
}

#[test]
fn no_secret_is_printed_as_a_value_or_in_a_managers_name() {
    let sandbox = Sandbox::new();
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: login}, \
                  stringData: {password: cedar-quay-4471}}";
    sandbox.write("app.yaml", secret);
    sandbox.sh("kubectl apply -f app.yaml
         kubectl patch secret login --field-manager larch-dock-9052 \\
           -p 'stringData: {password: larch-dock-9052}'");
    let (text, _) = why(&sandbox, &drift("Secret/login", "password"), "");
    assert_says(&text, &["Owners of the field - [secret]"]);
    assert!(
        !text.contains("cedar-quay") && !text.contains("larch-dock"),
        "{text}"
    );
}

#[test]
fn an_id_that_no_finding_has_and_another_format_are_refused() {
    let sandbox = edited("");
    let refused = |more: &str| {
        sandbox
            .check(&format!("{APP} --why 0123456789abcdef {more}"))
            .run()
    };
    refused("").assert_refused("names no finding");
    refused("--format json").assert_refused("--output");
}
