//! `--undeclared`, and the rights that it takes.

use serde_json::json;

use crate::cases::prepare;
use crate::roles::adopt_printed_role;
use crate::support::http::Reply;
use crate::support::proxy::{Answer, interpose};
use crate::support::report::drift;

const SOURCE: &str = "--release shop --undeclared";

#[test]
fn a_kind_that_cannot_be_listed_is_unchecked_and_the_printed_role_lists_all() {
    let mut sandbox = prepare("sources/objects-made-by-hand.yaml");
    let (binding, service) = (
        drift("RoleBinding/debug", ""),
        drift("Service/backdoor", ""),
    );
    // The roles of this test are made by hand too.
    sandbox.write(
        "driftsift.yaml",
        "version: 1\nignore:\n- {resource: {kind: Role*, name: '*-*'}, reason: ours}",
    );
    let reader = sandbox.user.clone();
    sandbox.become_guest();
    sandbox.grant("get,list", "secrets,deployments,services");
    let report = sandbox.check(SOURCE).report();
    report
        .assert_findings(std::slice::from_ref(&service))
        .assert_unchecked("rolebindings");

    sandbox.user = reader;
    sandbox.edit_kubeconfig(|_| {});
    adopt_printed_role(&mut sandbox, SOURCE);
    let report = sandbox.check(SOURCE).report();
    report.find(&binding);
    report.find(&service);
    // Other tests add kinds to the shared cluster at any time.
    let is_built_in = |reason: &str| {
        ["configmaps", ".apps", ".rbac"]
            .iter()
            .any(|name| reason.contains(name))
    };
    assert!(
        !report
            .unchecked
            .iter()
            .any(|entry| is_built_in(&entry.reason)),
        "{report}"
    );
}

#[test]
fn a_404_means_no_objects_only_if_their_definition_was_deleted_meanwhile() {
    let sandbox = prepare("sources/objects-made-by-hand.yaml");
    let (plane, group) = (sandbox.plane, format!("{}.example.com", sandbox.namespace));
    let definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
    for request in ["/v1", "/widgets"] {
        let definition = json!({
            "metadata": {"name": format!("widgets.{group}")},
            "spec": {
                "group": group, "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"},
                "versions": [{
                    "name": "v1", "served": true, "storage": true,
                    "schema": {"openAPIV3Schema": {"type": "object"}},
                }],
            },
        });
        plane.write("POST", definitions, &definition);
        sandbox.sh(&format!(
            "until kubectl get --raw /apis | grep -q {group} && kubectl get --raw /apis/{group}/v1
             do sleep 0.1; done"
        ));
        for is_deleted in [false, true] {
            let (root, stored) = (
                format!("/apis/{group}/"),
                format!("{definitions}/widgets.{group}"),
            );
            let _proxy = interpose(&sandbox, move |target| {
                let path = target.split('?').next().unwrap();
                if !path.starts_with(&root) || !path.ends_with(request) {
                    return Answer::Honest;
                }
                if !is_deleted {
                    return Answer::Instead(Reply::new(404, "text/html", "<h1>No backend</h1>"));
                }
                plane.write("DELETE", &stored, &json!({}));
                while plane.get(&stored).status != 404 || plane.get(path).status != 404 {
                    std::thread::sleep(std::time::Duration::from_millis(50));
                }
                Answer::Honest
            });
            let report = sandbox.check(SOURCE).report();
            let is_unchecked = report.unchecked.iter().any(|it| it.reason.contains(&group));
            assert_eq!(is_unchecked, !is_deleted, "{request}\n{report}");
        }
    }
}
