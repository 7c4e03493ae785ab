//! `--dry-run` settles what reading alone cannot tell from admission.

use crate::cases::prepare;
use crate::support::report::{Expected, drift};
use crate::support::sandbox::Sandbox;

const ADMISSION: &str = "objects/admission-raises-request-under-server-side-apply.yaml";
const EDITED: &str = "objects/edited-copy-applied-beside-admission.yaml";
const DRY_RUN: &str = "--manifests app.yaml --dry-run";

fn request() -> Expected {
    drift("Deployment/api", "requests.cpu")
}

fn with_write_access(case: &str) -> Sandbox<'static> {
    let sandbox = prepare(case);
    sandbox.grant("create,patch", "deployments");
    sandbox
}

fn deployments(sandbox: &Sandbox) -> String {
    sandbox.sh("kubectl get deployments -o 'jsonpath={.items[*].spec}{.items[*].metadata.uid}'")
}

#[test]
fn admission_on_creation_is_recognised_and_nothing_is_written() {
    let sandbox = with_write_access(ADMISSION);
    let before = deployments(&sandbox);
    sandbox.check(DRY_RUN).report().assert_clean();
    assert_eq!(deployments(&sandbox), before);
    let writes = sandbox
        .requests()
        .into_iter()
        .filter(|r| r.verb != "get" && r.verb != "list");
    let writes: Vec<_> = writes.collect();
    assert!(
        !writes.is_empty() && writes.iter().all(|r| r.uri.contains("dryRun=All")),
        "{writes:?}"
    );
}

#[test]
fn an_edit_beside_admission_is_real() {
    let sandbox = with_write_access(EDITED);
    let before = deployments(&sandbox);
    sandbox
        .check(DRY_RUN)
        .report()
        .assert_only(&[request()])
        .assert_exit(1);
    assert_eq!(deployments(&sandbox), before);
}

#[test]
fn a_forbidden_dry_run_is_a_warning_and_settles_nothing() {
    let report = prepare(ADMISSION).check(DRY_RUN).report();
    report
        .assert_only(&[request().unknown()])
        .assert_warns("dry")
        .assert_exit(0);
}
