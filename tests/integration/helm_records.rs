//! Helm records that are damaged, oversized or out of reach.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::support::proxy::{Answer, every, interpose};
use crate::support::report::drift;
use crate::support::samples::{gzip, installed_release};
use crate::support::sandbox::Sandbox;

const ALL: &str = "--all-releases --namespace $NS";

/// Two releases: `shop`, whose record is to be damaged, and `other`, which has drifted.
fn two_releases() -> Sandbox<'static> {
    let sandbox = installed_release("helm");
    sandbox.sh(r#"
        helm install other ./chart
        kubectl patch configmap other -p '{"data": {"timeout": "90s"}}'
    "#);
    sandbox
}

fn replace_record(sandbox: &Sandbox, text: &str) {
    let url = format!(
        "/api/v1/namespaces/{}/secrets/sh.helm.release.v1.shop.v1",
        sandbox.namespace
    );
    let value = BASE64_STANDARD.encode(text);
    let patch = json!([{"op": "replace", "path": "/data/release", "value": value}]);
    sandbox.plane.write("PATCH", &url, &patch);
}

#[test]
fn a_corrupt_record_leaves_its_release_unchecked_and_the_others_reported() {
    let sandbox = two_releases();
    let zipped = gzip(br#"{"name": "shop", "config": {"password": "maple-lantern-26"}, "manif"#);
    let bad_manifest = json!({
        "name": "shop", "namespace": sandbox.namespace, "version": 1,
        "info": {"status": "deployed"}, "manifest": "password: [maple-lantern-26",
    });
    for record in [
        String::new(),
        "not base64!".to_owned(),
        BASE64_STANDARD.encode(&zipped[..zipped.len() / 2]),
        BASE64_STANDARD.encode(&zipped),
        BASE64_STANDARD.encode(r#""maple-lantern-26""#),
        BASE64_STANDARD.encode("{}"),
        BASE64_STANDARD.encode(gzip(bad_manifest.to_string().as_bytes())),
    ] {
        replace_record(&sandbox, &record);
        println!("record: {record}");
        let report = sandbox.check(ALL).report();
        report
            .assert_findings(&[drift("ConfigMap/other", "timeout")])
            .assert_unchecked("");
        report.outcome.assert_hides("maple-lantern-26");
    }
}

#[test]
fn a_record_that_unpacks_past_the_limit_is_unchecked() {
    let sandbox = two_releases();
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut encoder, &vec![b' '; 65 << 20]).unwrap();
    replace_record(&sandbox, &BASE64_STANDARD.encode(encoder.finish().unwrap()));
    let report = sandbox.check(ALL).report();
    report
        .assert_findings(&[drift("ConfigMap/other", "timeout")])
        .assert_unchecked("64 MiB");
}

#[test]
fn a_release_whose_record_may_not_be_read_is_not_missing() {
    let sandbox = installed_release("helm");
    let forbidden = || Answer::status(403, "Forbidden", "secrets is forbidden");
    let _proxy = interpose(&sandbox, every("/secrets", forbidden));
    for source in ["--release shop", ALL, "--spec releases.yaml"] {
        let report = sandbox.check(source).report();
        report
            .assert_findings(&[])
            .assert_unchecked("secrets")
            .assert_exit(3);
    }
}

/// Like `two_releases`, but `shop` is recorded in a ConfigMap.
fn releases_of_both_drivers() -> Sandbox<'static> {
    let sandbox = two_releases();
    sandbox.sh("
        helm uninstall shop
        HELM_DRIVER=configmap helm install shop ./chart
    ");
    sandbox
}

#[test]
fn a_fault_on_config_map_records_does_not_hide_a_release_or_make_it_missing() {
    let sandbox = releases_of_both_drivers();
    let broken = || Answer::status(500, "InternalError", "etcdserver: leader changed");
    let _proxy = interpose(&sandbox, every("/configmaps?", broken));
    for source in ["--release shop --release other", ALL] {
        sandbox
            .check(source)
            .report()
            .assert_findings(&[drift("ConfigMap/other", "timeout")])
            .assert_unchecked("configmaps");
    }
}

#[test]
fn a_dump_needs_no_secrets_if_its_records_are_config_maps() {
    let sandbox = releases_of_both_drivers();
    sandbox.sh(r#"
        kubectl patch configmap shop -p '{"data": {"timeout": "90s"}}'
        kubectl get configmaps -o json --show-managed-fields >live.json
    "#);
    for source in ["--release $NS/shop", ALL] {
        let report = sandbox
            .check(&format!("{source} --live live.json"))
            .report();
        report.assert_only(&[drift("ConfigMap/shop", "timeout")]);
    }
}

/// The release is installed, and its chart has since gained an object that the server refuses.
fn with_a_chart_that_fails() -> Sandbox<'static> {
    let sandbox = installed_release("helm");
    sandbox.write(
        "chart/templates/bad.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: Not_Valid}}",
    );
    sandbox
}

#[test]
fn the_rollback_that_is_offered_names_the_context() {
    let sandbox = with_a_chart_that_fails();
    sandbox.try_sh("helm upgrade shop ./chart").assert_exit(1);
    let outcome = sandbox.check("--release shop --format markdown").run();
    let command = format!(
        "helm rollback shop 1 -n {} --kube-context test",
        sandbox.namespace
    );
    assert!(outcome.stdout.contains(&command), "{outcome}");
}

#[test]
fn a_revision_that_failed_is_not_offered_to_roll_back_to() {
    let sandbox = with_a_chart_that_fails();
    sandbox.try_sh("helm install broken ./chart").assert_exit(1);
    let outcome = sandbox.check("--release broken --format markdown").run();
    let page = &outcome.assert_exit(1).stdout;
    assert!(
        page.contains("Undo it") && !page.contains("rollback"),
        "{page}"
    );
    let spec = sandbox.driftsift("adopt broken").run().stdout;
    assert!(
        spec.contains("No revision of this one is deployed"),
        "{spec}"
    );
}
