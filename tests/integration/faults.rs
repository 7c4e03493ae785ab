//! A failing network or API server never makes anything look clean or deleted.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;

use crate::support::control_plane::ControlPlane;
use crate::support::http::{ClosedPort, Reply};
use crate::support::proxy::{Answer, every, first, interpose};
use crate::support::report::{Report, drift};
use crate::support::samples::{APP, CONFIG_MAP, drifted_app, image_drift, timeout_drift};
use crate::support::sandbox::Sandbox;

fn internal_error() -> Answer {
    Answer::status(500, "InternalError", "etcdserver: leader changed")
}

fn unavailable() -> Answer {
    Answer::status(
        503,
        "ServiceUnavailable",
        "the server is currently unable to handle the request",
    )
}

fn overloaded() -> Answer {
    Answer::Instead(Reply::new(
        429,
        "text/plain",
        "Too many requests, please try again later.\n",
    ))
}

fn forbidden() -> Answer {
    Answer::status(403, "Forbidden", "configmaps is forbidden")
}

/// A fault that strikes the ConfigMap twice, and discovery once, leaves no trace in the report.
fn assert_retried(fault: fn() -> Answer) {
    let sandbox = drifted_app();
    let (objects, discovery) = (first(2, "/configmaps", fault), AtomicBool::new(true));
    let _proxy = interpose(&sandbox, move |target| {
        if discovery.swap(false, Ordering::SeqCst) {
            fault()
        } else {
            objects(target)
        }
    });
    sandbox
        .check(APP)
        .report()
        .assert_only(&[image_drift(), timeout_drift()]);
}

/// A lasting fault on the ConfigMap leaves it unchecked, and the Deployment is still reported.
fn assert_contained(fault: fn() -> Answer, cause: &str) {
    let sandbox = drifted_app();
    let _proxy = interpose(&sandbox, every("/configmaps", fault));
    let report = sandbox.check(APP).report();
    report
        .assert_findings(&[image_drift()])
        .assert_unchecked(cause)
        .assert_exit(1);
    assert_eq!(unchecked_names(&report), ["settings"]);
}

fn unchecked_names(report: &Report) -> Vec<&str> {
    let resources = report.unchecked.iter().flat_map(|entry| &entry.resources);
    resources.map(|resource| resource.name.as_str()).collect()
}

#[test]
fn a_passing_reset_is_retried() {
    assert_retried(|| Answer::Reset);
}

#[test]
fn a_passing_cut_off_body_is_retried() {
    assert_retried(|| Answer::CutOff);
}

#[test]
fn a_passing_429_is_retried() {
    assert_retried(overloaded);
}

#[test]
fn a_passing_500_is_retried() {
    assert_retried(internal_error);
}

#[test]
fn a_passing_503_is_retried() {
    assert_retried(unavailable);
}

#[test]
fn lasting_resets_leave_one_kind_unchecked() {
    assert_contained(|| Answer::Reset, "reset|connection");
}

#[test]
fn lasting_cut_off_bodies_leave_one_kind_unchecked() {
    assert_contained(|| Answer::CutOff, "body|cut|incomplete|end of file");
}

#[test]
fn a_lasting_429_leaves_one_kind_unchecked() {
    assert_contained(overloaded, "429|too many");
}

#[test]
fn a_lasting_500_leaves_one_kind_unchecked() {
    assert_contained(internal_error, "leader changed");
}

#[test]
fn a_lasting_503_leaves_one_kind_unchecked() {
    assert_contained(unavailable, "503|unable to handle");
}

#[test]
fn a_forbidden_kind_is_unchecked() {
    assert_contained(forbidden, "forbidden|403|may not");
}

#[test]
fn a_login_page_is_not_an_object() {
    assert_contained(
        || Answer::Instead(Reply::new(200, "text/html", "<h1>Sign in</h1>")),
        "",
    );
}

#[test]
fn json_that_is_no_object_of_the_cluster_is_not_compared() {
    assert_contained(
        || Answer::Instead(Reply::new(200, "application/json", "{}")),
        "",
    );
}

#[test]
fn a_404_from_a_gateway_is_not_a_deletion() {
    assert_contained(
        || Answer::Instead(Reply::new(404, "text/html", "<h1>No backend</h1>")),
        "",
    );
}

#[test]
fn a_refusal_is_not_retried() {
    let sandbox = drifted_app();
    let refused = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&refused);
    let _proxy = interpose(&sandbox, move |target| {
        if !target.contains("/configmaps") {
            return Answer::Honest;
        }
        log.lock().unwrap().push(target.to_owned());
        forbidden()
    });
    sandbox.check(APP).report().assert_unchecked("");
    let refused = refused.lock().unwrap();
    assert!(
        refused
            .iter()
            .enumerate()
            .all(|(i, t)| !refused[..i].contains(t)),
        "{refused:?}"
    );
}

#[test]
fn a_cluster_that_refuses_connections_is_reported_within_15_seconds() {
    let (sandbox, port) = (many_config_maps(), ClosedPort::new());
    sandbox.edit_kubeconfig(|config| {
        config["clusters"][0]["cluster"]["server"] = format!("https://{}", port.address).into();
    });
    let report = sandbox.check(APP).report();
    report
        .assert_findings(&[])
        .assert_unchecked("refused")
        .assert_exit(3);
    assert_eq!(report.unchecked.len(), 1, "{report}");
    assert!(
        report.outcome.elapsed < Duration::from_secs(15),
        "{}",
        report.outcome
    );
}

#[test]
fn a_cluster_that_never_answers_is_reported_within_40_seconds() {
    let sandbox = many_config_maps();
    let _proxy = interpose(&sandbox, |_| Answer::Hang);
    let report = sandbox.check(APP).report();
    report
        .assert_findings(&[])
        .assert_unchecked("time|answer")
        .assert_exit(3);
    assert!(
        report.outcome.elapsed < Duration::from_secs(40),
        "{}",
        report.outcome
    );
}

#[test]
fn the_timeout_ends_a_hang_and_the_rest_is_reported() {
    let sandbox = drifted_app();
    sandbox.write(
        "more.yaml",
        "{apiVersion: v1, kind: Secret, metadata: {name: login}}",
    );
    let _proxy = interpose(&sandbox, |target| match target {
        _ if target.contains("/configmaps") => Answer::Hang,
        _ if target.contains("/secrets") => Answer::Stall,
        _ => Answer::Honest,
    });
    let report = sandbox
        .check(&format!("{APP} --manifests more.yaml --timeout 12s"))
        .report();
    report
        .assert_findings(&[image_drift()])
        .assert_unchecked("time|answer");
    assert_eq!(unchecked_names(&report).len(), 2, "{report}");
    assert!(
        report.outcome.elapsed < Duration::from_secs(40),
        "{}",
        report.outcome
    );
}

#[test]
fn rejected_credentials_leave_everything_unchecked() {
    let sandbox = drifted_app();
    sandbox.edit_kubeconfig(|config| config["users"][0]["user"]["token"] = "expired-token".into());
    let report = sandbox.check(APP).report();
    report
        .assert_findings(&[])
        .assert_unchecked("401|unauthorized|credentials")
        .assert_exit(3);
    report.outcome.assert_hides("expired-token");
}

#[test]
fn credentials_that_expire_during_the_run_leave_the_rest_unchecked() {
    let expired = || Answer::status(401, "Unauthorized", "Unauthorized");
    assert_contained(expired, "401|unauthorized|credentials");
}

#[test]
fn a_broken_aggregated_api_is_unchecked_and_harms_nothing_else() {
    let sandbox = Sandbox::in_plane(ControlPlane::spare());
    let service = json!({
        "metadata": {"name": "v1.metrics.example.com"},
        "spec": {
            "group": "metrics.example.com", "version": "v1",
            "groupPriorityMinimum": 100, "versionPriority": 100,
            "service": {"namespace": sandbox.namespace, "name": "never-deployed"},
        },
    });
    sandbox.plane.write(
        "POST",
        "/apis/apiregistration.k8s.io/v1/apiservices",
        &service,
    );
    sandbox.write("app.yaml", CONFIG_MAP);
    sandbox.write(
        "gauge.yaml",
        "{apiVersion: metrics.example.com/v1, kind: Gauge, metadata: {name: load}}",
    );
    sandbox.sh(
        "sed s/30s/90s/ app.yaml | kubectl apply --validate=false -f -
         until_true sh -c 'kubectl get --raw /apis | grep metrics.example.com'",
    );

    sandbox.check(APP).report().assert_only(&[timeout_drift()]);
    let report = sandbox
        .check(&format!("{APP} --manifests gauge.yaml"))
        .report();
    report
        .assert_findings(&[timeout_drift()])
        .assert_unchecked("metrics.example.com");
    assert_eq!(unchecked_names(&report), ["load"]);
}

/// Enough objects of one kind to be listed rather than read singly. The last has drifted.
fn many_config_maps() -> Sandbox<'static> {
    let sandbox = Sandbox::new();
    let url = format!(
        "/api/v1/namespaces/{}/configmaps?fieldManager=kubectl-create",
        sandbox.namespace
    );
    let mut manifests = Vec::new();
    for number in 100..200 {
        let name = format!("settings-{number}");
        manifests.push(CONFIG_MAP.replace("settings", &name));
        let timeout = if number == 199 { "90s" } else { "30s" };
        let object = json!({"metadata": {"name": name}, "data": {"timeout": timeout}});
        sandbox.plane.write("POST", &url, &object);
    }
    sandbox.write("app.yaml", manifests.join("---\n"));
    sandbox
}

/// Cuts every list into small pages, and lets `on_later_page` break those after the first.
fn check_in_pages(
    sandbox: &Sandbox<'static>,
    on_later_page: impl Fn(usize) -> Option<Answer> + Send + Sync + 'static,
) -> Report {
    let later_pages = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&later_pages);
    let _proxy = interpose(sandbox, move |target| {
        let Some((path, query)) = target.split_once("/configmaps?") else {
            return Answer::Honest;
        };
        let paged = Answer::HonestTo(format!("{path}/configmaps?limit=30&{query}"));
        if query.contains("continue=") {
            return on_later_page(count.fetch_add(1, Ordering::SeqCst)).unwrap_or(paged);
        }
        paged
    });
    let report = sandbox.check(APP).report();
    assert!(
        later_pages.load(Ordering::SeqCst) > 0,
        "no second page was asked for\n{report}"
    );
    report
}

fn expired() -> Answer {
    Answer::status(410, "Expired", "The provided continue parameter is too old")
}

#[test]
fn every_page_of_a_list_is_read() {
    let report = check_in_pages(&many_config_maps(), |_| None);
    report.assert_only(&[drift("ConfigMap/settings-199", "timeout")]);
}

#[test]
fn an_expired_page_token_is_recovered_from_and_nothing_counts_twice() {
    let report = check_in_pages(&many_config_maps(), |page| (page == 1).then(expired));
    report.assert_only(&[drift("ConfigMap/settings-199", "timeout")]);
    assert_eq!(
        (report.findings.len(), &report.scope["objects"]),
        (1, &json!(100))
    );
}

#[test]
fn objects_on_pages_that_never_arrive_are_not_deleted() {
    let sandbox = many_config_maps();
    for fault in [expired, internal_error] {
        let report = check_in_pages(&sandbox, move |_| Some(fault()));
        // Falling back to single reads is as right as giving up.
        if report.unchecked.is_empty() {
            report.assert_findings(&[drift("ConfigMap/settings-199", "timeout")]);
        } else {
            report.assert_findings(&[]).assert_exit(3);
            assert!(
                unchecked_names(&report).contains(&"settings-199"),
                "{report}"
            );
        }
    }
}

#[test]
fn an_object_that_changes_during_the_run_is_reported_in_one_state() {
    let sandbox = many_config_maps();
    let (plane, namespace) = (sandbox.plane, sandbox.namespace.clone());
    let report = check_in_pages(&sandbox, move |page| {
        let url = format!("/api/v1/namespaces/{namespace}/configmaps/settings-199");
        let patch = json!([{"op": "replace", "path": "/data/timeout", "value": "5s"}]);
        plane.write("PATCH", &url, &patch);
        (page == 0).then(expired)
    });
    report.assert_only(&[drift("ConfigMap/settings-199", "timeout")]);
    assert_eq!(
        (report.findings.len(), &report.findings[0].after),
        (1, &json!("5s"))
    );
}

#[test]
fn no_more_requests_are_in_flight_than_allowed() {
    let sandbox = many_config_maps();
    let (now, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let seen = Arc::clone(&most);
    let _proxy = interpose(&sandbox, move |target| {
        seen.fetch_max(now.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        std::thread::sleep(Duration::from_millis(10));
        now.fetch_sub(1, Ordering::SeqCst);
        // Forces a hundred single reads.
        if target.contains("/configmaps?") {
            forbidden()
        } else {
            Answer::Honest
        }
    });
    let report = sandbox.check(&format!("{APP} --concurrency 2")).report();
    report.assert_only(&[drift("ConfigMap/settings-199", "timeout")]);
    assert!(most.load(Ordering::SeqCst) <= 2, "{most:?} at once");
}
