//! What `--argocd` makes of each state that an Application can report.

use serde_json::{Value, json};

use super::assert_passes_over;
use crate::support::report::{Report, drift};
use crate::support::workspace::Workspace;

/// An Application that is Synced, and a ConfigMap that it applied server-side.
struct Shop {
    application: Value,
    settings: Value,
}

impl Shop {
    fn new() -> Self {
        let tracking = "argocd.argoproj.io/tracking-id";
        Self {
            application: json!({
                "apiVersion": "argoproj.io/v1alpha1", "kind": "Application",
                "metadata": {"name": "shop", "namespace": "argocd"},
                "spec": {"destination": {"name": "in-cluster"}},
                "status": {
                    "sync": {"status": "Synced", "revision": "one"},
                    "history": [{"revision": "one"}],
                    "operationState": {"phase": "Succeeded"},
                    "resources": [Self::entry("settings")],
                },
            }),
            settings: json!({
                "apiVersion": "v1", "kind": "ConfigMap", "data": {"mode": "live"},
                "metadata": {
                    "name": "settings", "namespace": "shop",
                    "annotations": {tracking: "shop:/ConfigMap:shop/settings"},
                    "managedFields": [{
                        "manager": "argocd-controller", "operation": "Apply",
                        "fieldsV1": {"f:data": {"f:mode": {}}},
                    }],
                },
            }),
        }
    }

    fn entry(name: &str) -> Value {
        json!({
            "version": "v1", "kind": "ConfigMap", "namespace": "shop", "name": name,
            "status": "Synced",
        })
    }

    fn status(&mut self) -> &mut Value {
        &mut self.application["status"]
    }

    fn called(mut self, state: &str) -> Self {
        self.status()["sync"]["status"] = state.into();
        self.status()["resources"][0]["status"] = state.into();
        self
    }

    fn with_key_by(mut self, manager: &str) -> Self {
        self.settings["data"]["debug"] = "on".into();
        let entries = self.settings["metadata"]["managedFields"].as_array_mut();
        entries.unwrap().push(json!({
            "manager": manager, "operation": "Update", "fieldsV1": {"f:data": {"f:debug": {}}},
        }));
        self
    }

    fn bound_for(mut self, destination: Value) -> Self {
        self.application["spec"]["destination"] = destination;
        self
    }

    fn check(&self) -> Report {
        let workspace = Workspace::new();
        let items = [&self.application, &self.settings];
        let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
        workspace.write("live.json", list);
        workspace.check("--argocd --live live.json").report()
    }
}

#[test]
fn an_object_that_is_synced_has_lost_no_field() {
    let report = Shop::new().check();
    assert!(report.assert_clean().warnings.is_empty(), "{report}");
}

#[test]
fn out_of_sync_with_an_unchanged_source_is_one_finding() {
    let drifted = || Shop::new().called("OutOfSync");
    let whole = || drift("ConfigMap/settings", "");
    drifted().check().assert_only(&[whole()]).assert_exit(1);

    let report = drifted().with_key_by("kubectl-edit").check();
    report.assert_only(&[drift("ConfigMap/settings", "debug")]);

    // A controller may have changed a declared key, and a chart may draw a random one.
    let report = drifted().with_key_by("acme-operator").check();
    report.assert_only(&[whole().unknown()]);
    let mut of_chart = drifted();
    of_chart.status()["sourceType"] = "Helm".into();
    of_chart.check().assert_only(&[whole().unknown()]);
}

#[test]
fn out_of_sync_with_a_newer_source_may_hide_a_removal() {
    let mut shop = Shop::new().called("OutOfSync");
    shop.status()["sync"]["revision"] = "two".into();
    let report = shop.check();
    report.assert_findings(&[]).assert_exit(3);
    report.assert_unchecked("a removed field would go unseen");

    // A sync of this object alone leaves no history.
    shop.status()["operationState"]["syncResult"] =
        json!({"revision": "two", "resources": [Shop::entry("settings")]});
    shop.check().assert_only(&[drift("ConfigMap/settings", "")]);
}

#[test]
fn the_objects_of_a_source_that_does_not_load_are_still_checked() {
    let mut shop = Shop::new().called("Unknown").with_key_by("kubectl-edit");
    shop.status()["resources"][0]["requiresPruning"] = true.into();
    shop.check()
        .assert_findings(&[drift("ConfigMap/settings", "debug")])
        .assert_unchecked("cannot compare the Application");

    shop.settings["metadata"]["annotations"]["argocd.argoproj.io/tracking-id"] =
        "shop:/ConfigMap:shop/original".into();
    assert_passes_over(shop.check().assert_findings(&[]), "does not manage");
}

#[test]
fn a_field_that_only_the_repository_has_is_drift_once_argo_cd_misses_it() {
    const URL: &str = "https://git.example.com/acme/fleet";
    let workspace = Workspace::new();
    workspace.write(
        "web/settings.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, \
         data: {mode: live, zone: north}}",
    );
    let script = format!("git init -q -b main; git remote add origin {URL}; commit base");
    workspace.bash(&script).run().assert_exit(0);
    let zone = drift("ConfigMap/settings", "zone");
    for (state, revision, expected) in [
        ("Synced", "one", zone.clone().unknown()),
        ("OutOfSync", "two", zone.clone().unknown()),
        ("OutOfSync", "one", zone),
    ] {
        let mut shop = Shop::new().called(state);
        shop.status()["sync"]["revision"] = revision.into();
        shop.application["spec"]["source"] = json!({"repoURL": URL, "path": "web"});
        workspace.write(
            "../live.json",
            format!("{}\n{}", shop.application, shop.settings),
        );
        shop.application["status"].take();
        workspace.write("apps/shop.json", &shop.application);
        let report = workspace
            .check("--manifests apps --live ../live.json")
            .report();
        let rule = report.find(&expected).rule.as_deref();
        assert!(rule.is_none_or(|it| it == "not-synced"), "{report}");
    }
}

#[test]
fn a_sync_that_failed_is_unchecked_until_the_application_is_synced() {
    for operation in [
        json!({"phase": "Failed"}),
        json!({"phase": "Running", "retryCount": 3}),
    ] {
        let mut shop = Shop::new();
        shop.status()["operationState"] = operation;
        shop.check().assert_clean();
        shop.status()["sync"] = json!({"status": "OutOfSync", "revision": "two"});
        let report = shop.check();
        report.assert_unchecked("last sync failed").assert_exit(3);
    }
}

#[test]
fn an_object_that_is_listed_without_a_status_is_not_managed() {
    let mut shop = Shop::new();
    let mut skipped = Shop::entry("skipped");
    skipped["status"].take();
    shop.status()["resources"] = json!([Shop::entry("settings"), skipped]);
    assert_passes_over(shop.check().assert_clean(), "does not manage");
}

#[test]
fn the_objects_show_whether_a_destination_is_this_cluster() {
    for destination in [
        json!({"name": "prod"}),
        json!({"server": "https://prod.example.com"}),
    ] {
        let mut shop = Shop::new()
            .with_key_by("kubectl-edit")
            .bound_for(destination);
        shop.check()
            .assert_only(&[drift("ConfigMap/settings", "debug")]);

        shop.application["metadata"]["name"] = "shop-eu".into();
        assert_passes_over(shop.check().assert_findings(&[]), "another cluster");
    }
}

#[test]
fn a_destination_that_no_object_places_is_unchecked() {
    let mut shop = Shop::new()
        .called("OutOfSync")
        .bound_for(json!({"name": "prod"}));
    shop.settings["metadata"]["name"] = "unrelated".into();
    shop.check().assert_unchecked("cluster prod is this one");
}

#[test]
fn an_expression_that_is_not_understood_leaves_the_drift_of_its_objects_in_doubt() {
    let ignoring = |kind: &str| {
        let mut shop = Shop::new().with_key_by("kubectl-edit");
        shop.application["spec"]["ignoreDifferences"] =
            json!([{"kind": kind, "jqPathExpressions": [".data | keys"]}]);
        shop.check()
    };
    let edit = || drift("ConfigMap/settings", "debug");
    ignoring("ConfigMap")
        .assert_findings(&[edit().unknown()])
        .assert_unchecked("jq expression");
    ignoring("Secret").assert_only(&[edit()]);
}

#[test]
fn an_edit_that_argo_cd_ignores_does_not_explain_out_of_sync() {
    let mut shop = Shop::new().called("OutOfSync").with_key_by("kubectl-edit");
    shop.application["spec"]["ignoreDifferences"] =
        json!([{"kind": "ConfigMap", "jsonPointers": ["/data/debug"]}]);
    let ignored = drift("ConfigMap/settings", "debug").ignored();
    shop.check()
        .assert_findings(&[ignored, drift("ConfigMap/settings", "")]);
}
