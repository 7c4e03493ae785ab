//! Which cluster a stack is compared with.

use serde_json::{Value, json};

use crate::support::control_plane::ControlPlane;
use crate::support::http::ClosedPort;
use crate::support::report::drift;
use crate::support::samples::{RECORDED, edit_timeout};
use crate::support::sandbox::Sandbox;
use crate::support::stack;
use crate::support::workspace::Workspace;

const STACK: &str = "--stack stack.json";

/// Deploys a ConfigMap as Pulumi would, and gives its entry in the state.
fn deploy(sandbox: &Sandbox, provider: &str, name: &str) -> Value {
    let inputs = json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": name, "namespace": sandbox.namespace},
        "data": {"timeout": "30s"},
    });
    let url = format!("/api/v1/namespaces/{}/configmaps", sandbox.namespace);
    sandbox.plane.write(
        "POST",
        &format!("{url}?fieldManager=pulumi-kubernetes"),
        &inputs,
    );
    stack::object(
        provider,
        &inputs,
        &sandbox.plane.get(&format!("{url}/{name}")).json(),
    )
}

/// Gives new uids to the objects of the recording that `is_new` picks by their place in the dump.
fn with_new_uids(is_new: fn(usize) -> bool) -> Workspace {
    let workspace = Workspace::recording("edited-by-hand");
    let dump = workspace.read("live.yaml");
    let uids = dump
        .lines()
        .filter_map(|line| line.trim().strip_prefix("uid: "));
    for (place, uid) in uids.enumerate().filter(|&(place, _)| is_new(place)) {
        workspace.replace(
            "live.yaml",
            uid,
            &format!("00000000-0000-4000-8000-{place:012}"),
        );
    }
    workspace
}

#[test]
fn another_cluster_with_the_same_names_is_said_once() {
    let report = with_new_uids(|_| true).check(RECORDED).report();
    report
        .assert_findings(&[])
        .assert_unchecked("cluster")
        .assert_exit(3);
    assert_eq!(report.unchecked.len(), 1, "{report}");
}

#[test]
fn another_cluster_without_the_objects_is_not_a_page_of_deletions() {
    let sandbox = Sandbox::new();
    for (name, bytes) in Workspace::recording("edited-by-hand").files("") {
        sandbox.write_bytes(&name, &bytes);
    }
    sandbox.replace("stack.json", r#""shop""#, r#""$NS""#);
    sandbox.replace("stack.json", r#""shop/"#, r#""$NS/"#);
    // The namespace exists, with a uid that the stack has never seen.
    let report = sandbox.check(STACK).report();
    report
        .assert_findings(&[])
        .assert_unchecked("cluster")
        .assert_exit(3);
}

#[test]
fn one_recreated_object_does_not_make_it_another_cluster() {
    let report = with_new_uids(|place| place == 1).check(RECORDED).report();
    assert!(report.unchecked.is_empty(), "{report}");
    report.find(&drift("Deployment/web", "image"));
}

/// The providers `east` and `west` each have a drifted object, in a cluster of their own. Gives
/// east's sandbox, where `west.kubeconfig` leads to the other cluster.
fn two_clusters() -> Sandbox<'static> {
    let (east, west) = (Sandbox::new(), Sandbox::in_plane(ControlPlane::spare()));
    let resources = [("east", &east), ("west", &west)].map(|(name, sandbox)| {
        let object = deploy(sandbox, name, name);
        edit_timeout(sandbox, name);
        [stack::provider(name, &json!({"context": name})), object]
    });
    east.write("stack.json", stack::export(&json!({}), resources.concat()));
    east.write("west.kubeconfig", west.kubeconfig());
    east.edit_kubeconfig(|config| {
        config["contexts"][0]["name"] = "prod-east".into();
        config["current-context"] = "prod-east".into();
    });
    east.write(
        "driftsift.yaml",
        "version: 1
clusters:
  east: {context: prod-east}
  west: {context: test, kubeconfig: west.kubeconfig}
",
    );
    east
}

#[test]
fn each_provider_is_compared_with_the_cluster_that_it_is_mapped_to() {
    let (east, west) = (
        drift("ConfigMap/east", "timeout"),
        drift("ConfigMap/west", "timeout"),
    );
    let report = two_clusters().check(STACK).report();
    assert_eq!(
        report.find(&east).resource.cluster.as_deref(),
        Some("prod-east")
    );
    report.assert_only(&[east, west]);
}

#[test]
fn two_clusters_whose_contexts_have_one_name_are_told_apart() {
    let sandbox = two_clusters();
    sandbox.edit_kubeconfig(|_| {});
    sandbox.replace("driftsift.yaml", "prod-east", "test");
    let report = sandbox.check(STACK).report();
    for name in ["east", "west"] {
        let finding = report.find(&drift(&format!("ConfigMap/{name}"), "timeout"));
        assert_eq!(finding.resource.cluster.as_deref(), Some(name));
    }
}

#[test]
fn one_unreachable_cluster_does_not_hide_the_other() {
    let (sandbox, port) = (two_clusters(), ClosedPort::new());
    sandbox.edit_json("west.kubeconfig", |config| {
        config["clusters"][0]["cluster"]["server"] = format!("https://{}", port.address).into();
    });
    let report = sandbox.check(STACK).report();
    report
        .assert_findings(&[drift("ConfigMap/east", "timeout")])
        .assert_unchecked("refused");
}

/// The stack holds a kubeconfig, as a provider's input and as an output, whose plugin leaves `ran`.
fn stack_with_a_plugin() -> Sandbox<'static> {
    let sandbox = Sandbox::new();
    let credential = json!({
        "apiVersion": "client.authentication.k8s.io/v1beta1",
        "kind": "ExecCredential",
        "status": {"token": sandbox.user.token},
    });
    let ran = sandbox.path("ran");
    sandbox.write_script(
        "../bin/login",
        &format!("touch {ran:?}; echo '{credential}'"),
    );
    let mut kubeconfig = sandbox.kubeconfig();
    kubeconfig["users"][0]["user"] =
        json!({"exec": {"apiVersion": credential["apiVersion"], "command": "login"}});
    let settings = json!({"kubeconfig": stack::secret(&kubeconfig.to_string().into())});
    let resources = [
        stack::provider("eks", &settings),
        deploy(&sandbox, "eks", "settings"),
    ];
    let outputs = json!({"asText": settings["kubeconfig"], "asObject": kubeconfig});
    sandbox.write("stack.json", stack::export(&outputs, resources));
    sandbox
}

#[test]
fn a_command_in_a_state_file_is_not_run() {
    let sandbox = stack_with_a_plugin();
    sandbox.check(STACK).report().assert_clean();
    // Not even as a last resort.
    sandbox
        .check(STACK)
        .env("KUBECONFIG", sandbox.path("missing"))
        .report()
        .assert_exit(3);
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_kubeconfig_output_is_used_when_it_is_named() {
    let sandbox = stack_with_a_plugin();
    sandbox.write("../kubeconfig", "");
    for name in ["asText", "asObject"] {
        sandbox
            .check(&format!("{STACK} --kubeconfig-output {name}"))
            .report()
            .assert_clean();
    }
    assert!(sandbox.path("ran").exists());
    sandbox
        .check(&format!("{STACK} --kubeconfig-output absent"))
        .run()
        .assert_refused("absent");
}

#[test]
fn of_two_providers_with_one_release_only_the_one_that_names_this_server_is_read() {
    let sandbox = crate::support::samples::installed_release("helm");
    let mut elsewhere = sandbox.kubeconfig();
    elsewhere["clusters"][0]["cluster"]["server"] = "https://west.example.invalid".into();
    let check = |east: Value| {
        let resources =
            [("east", east), ("west", elsewhere.to_string().into())].map(|(name, config)| {
                let provider = stack::provider(name, &json!({"kubeconfig": config}));
                let inputs =
                    json!({"chart": "./chart", "name": "shop", "namespace": sandbox.namespace});
                let release = json!({
                    "urn": format!("urn:pulumi:prod::shop::kubernetes:helm.sh/v3:Release::{name}"),
                    "custom": true, "type": "kubernetes:helm.sh/v3:Release", "inputs": inputs,
                    "outputs": {"status": {"chart": "shop", "revision": 1, "version": "1.0.0"}},
                    "provider": format!("{}::id", provider["urn"].as_str().unwrap()),
                });
                [provider, release]
            });
        sandbox.write("stack.json", stack::export(&json!({}), resources.concat()));
        let report = sandbox.check(STACK).report();
        let is_unread = |name| report.unchecked.iter().any(|it| it.reason.contains(name));
        ["provider east", "provider west"].map(is_unread)
    };
    assert_eq!(
        check(sandbox.kubeconfig().to_string().into()),
        [false, true]
    );
    assert_eq!(check("east.kubeconfig".into()), [true, true]);
}
