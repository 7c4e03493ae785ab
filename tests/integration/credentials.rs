//! Kubeconfigs work as they do for kubectl.

use std::io::Write;
use std::net::SocketAddr;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::control_plane::READERS;
use crate::support::http::{ClosedPort, Listener};
use crate::support::pki::Authority;
use crate::support::proxy::read_request;
use crate::support::relay::relay;
use crate::support::report::Report;
use crate::support::run::Run;
use crate::support::samples::{APP, drifted_app, image_drift, timeout_drift};
use crate::support::sandbox::Sandbox;
use crate::support::workspace::BINARY;

#[track_caller]
fn assert_reached(report: &Report) {
    report.assert_only(&[image_drift(), timeout_drift()]);
}

fn authenticate_with(sandbox: &Sandbox, user: Value) {
    sandbox.edit_kubeconfig(|config| config["users"][0]["user"] = user);
}

fn use_plugin(sandbox: &Sandbox, script: &str) {
    sandbox.write_script("../bin/login", script);
    let exec = json!({
        "apiVersion": "client.authentication.k8s.io/v1",
        "command": "login",
        "args": ["--region", "east"],
        "env": [{"name": "PROFILE", "value": "audit"}],
        "interactiveMode": "Never",
    });
    authenticate_with(sandbox, json!({"exec": exec}));
}

#[test]
fn an_exec_plugin_gets_its_arguments_and_environment() {
    let sandbox = drifted_app();
    let credential = json!({
        "apiVersion": "client.authentication.k8s.io/v1",
        "kind": "ExecCredential",
        "status": {"token": sandbox.user.token},
    });
    use_plugin(
        &sandbox,
        &format!(r#"[ "$* $PROFILE" = "--region east audit" ] && echo '{credential}'"#),
    );
    assert_reached(&sandbox.check(APP).report());
}

#[test]
fn a_failing_exec_plugin_leaves_the_cluster_unchecked_and_its_token_unprinted() {
    let sandbox = drifted_app();
    use_plugin(
        &sandbox,
        "echo token-maple-lantern-26; echo 'session expired' >&2; exit 1",
    );
    let report = sandbox.check(APP).report();
    report
        .assert_findings(&[])
        .assert_unchecked("login|exec|plugin")
        .assert_exit(3);
    report.outcome.assert_hides("token-maple-lantern-26");
}

#[test]
fn an_exec_plugin_that_hangs_does_not_outlast_the_timeout() {
    let sandbox = drifted_app();
    // It ends by itself once driftsift has gone.
    use_plugin(
        &sandbox,
        "exec 2>/dev/null; while kill -0 $PPID; do sleep 0.2; done",
    );
    let report = sandbox.check(&format!("{APP} --timeout 2s")).report();
    report
        .assert_findings(&[])
        .assert_unchecked("")
        .assert_exit(3);
}

#[test]
fn a_client_certificate_is_found_relative_to_the_kubeconfig() {
    let sandbox = drifted_app();
    let identity = sandbox.plane.authority.client("auditor", READERS);
    sandbox.write("../keys/client.crt", identity.certificate);
    sandbox.write("../keys/client.key", identity.key);
    let user = json!({"client-certificate": "keys/client.crt", "client-key": "keys/client.key"});
    authenticate_with(&sandbox, user);
    assert_reached(&sandbox.check(APP).report());
}

#[test]
fn a_token_file_is_read() {
    let sandbox = drifted_app();
    sandbox.write("token", format!("{}\n", sandbox.user.token));
    authenticate_with(&sandbox, json!({"tokenFile": sandbox.path("token")}));
    assert_reached(&sandbox.check(APP).report());
}

#[test]
fn a_server_that_another_authority_signed_is_not_trusted() {
    let sandbox = drifted_app();
    sandbox.write("other.crt", Authority::new().pem());
    sandbox.edit_kubeconfig(|config| {
        config["clusters"][0]["cluster"] = json!({
            "server": format!("https://{}", sandbox.plane.address),
            "certificate-authority": sandbox.path("other.crt"),
        });
    });
    sandbox
        .check(APP)
        .report()
        .assert_findings(&[])
        .assert_unchecked("certificate");
    assert!(sandbox.requests().is_empty());
}

/// A `CONNECT` proxy that leads to `server`, whatever it is asked for.
fn tunnel(server: SocketAddr) -> Listener {
    Listener::start(move |mut client| {
        if read_request(&mut client).is_some() {
            client
                .write_all(b"HTTP/1.1 200 Connection established\r\n\r\n")
                .unwrap();
            relay(&client, server, Duration::ZERO);
        }
    })
}

#[test]
fn a_proxy_is_taken_from_the_kubeconfig_or_the_environment() {
    let (sandbox, port) = (drifted_app(), ClosedPort::new());
    let proxy = tunnel(sandbox.plane.address);
    let proxy_url = format!("http://{}", proxy.address);
    // Only the proxy can reach it. It has a name, because kubectl uses no proxy for 127.0.0.1.
    let server = format!("https://cluster.localhost:{}", port.address.port());

    sandbox.edit_kubeconfig(|config| config["clusters"][0]["cluster"]["server"] = json!(server));
    assert_reached(&sandbox.check(APP).env("HTTPS_PROXY", &proxy_url).report());

    sandbox.edit_json("../kubeconfig", |config| {
        config["clusters"][0]["cluster"]["proxy-url"] = json!(proxy_url);
    });
    assert_reached(&sandbox.check(APP).report());
}

#[test]
fn several_kubeconfigs_are_merged_and_missing_ones_passed_over() {
    let sandbox = drifted_app();
    let users =
        json!({"apiVersion": "v1", "kind": "Config", "users": sandbox.kubeconfig()["users"]});
    sandbox.write("../users", users);
    sandbox.edit_kubeconfig(|config| config["users"] = json!([]));
    let files = ["../missing", "../kubeconfig", "../users"].map(|name| sandbox.path(name));
    let list = std::env::join_paths(files).unwrap();
    assert_reached(&sandbox.check(APP).env("KUBECONFIG", list).report());
}

#[test]
fn flags_choose_the_kubeconfig_and_the_context() {
    let sandbox = drifted_app();
    let mut config = sandbox.kubeconfig();
    config["current-context"] = "gone".into();
    sandbox.write("named", config);
    sandbox.write("../kubeconfig", "");
    assert_reached(
        &sandbox
            .check(&format!("{APP} --kubeconfig named --context test"))
            .report(),
    );
}

#[test]
#[ignore = "needs user namespaces, to put a pod's credentials at their fixed path"]
fn a_pod_uses_its_service_account() {
    let sandbox = drifted_app();
    sandbox.write("account/token", &sandbox.user.token);
    sandbox.write("account/ca.crt", sandbox.plane.authority.pem());
    sandbox.write("account/namespace", "$NS");
    // The mount is private to the process, and goes with it.
    let script = format!(
        "mount -t tmpfs none /var/run && mkdir -p /var/run/secrets/kubernetes.io &&
         cp -R account /var/run/secrets/kubernetes.io/serviceaccount &&
         exec {BINARY:?} check {APP} --format json"
    );
    let mut pod = sandbox.command("unshare");
    pod.args(["--map-root-user", "--mount", "sh", "-c", &script])
        .env_remove("KUBECONFIG")
        .env("KUBERNETES_SERVICE_HOST", "127.0.0.1")
        .env(
            "KUBERNETES_SERVICE_PORT",
            sandbox.plane.address.port().to_string(),
        );
    assert_reached(&Report::from_outcome(Run::new(pod).run()));
}
