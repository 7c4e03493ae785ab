//! Secrets are planted wherever one can be, and then looked for in everything that is printed.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::planter::Planter;
use crate::support::proxy::{Answer, interpose};
use crate::support::report::{change, drift};
use crate::support::run::url_encoded;
use crate::support::samples::{
    RECORDED, SPEC, patch_recorded_region, recorded_drift, write_chart, write_spec,
};
use crate::support::sandbox::Sandbox;
use crate::support::stack;
use crate::support::workspace::Workspace;

fn base64(text: &str) -> String {
    BASE64_STANDARD.encode(text)
}

fn object(kind: &str, name: &str, mut fields: Value) -> Value {
    fields["apiVersion"] = "v1".into();
    fields["kind"] = kind.into();
    fields["metadata"]["name"] = name.into();
    fields
}

/// A Secret, and other objects that repeat its value in each way that people do.
fn spread(planter: &Planter) -> Value {
    let (password, key) = (planter.secret(), [planter.secret(), planter.secret()]);
    // Differs each time, so that keys are added and removed too.
    let fresh_key = format!("key-{}", planter.planted.borrow().len());
    let copies = json!({
        "plain": password,
        "url": format!("postgres://app:{}@db/shop", url_encoded(&password)),
        "header": format!("Basic {}", base64(&format!("user:{password}"))),
        "file": format!("[db]\npassword = {password}\n"),
        "json": json!({"password": password}).to_string(),
        "one-line-of-the-key": key[1],
    });
    let container = json!({
        "name": "web", "image": "example.com/web:1",
        "args": [format!("--password={password}")], "env": [{"name": "DB", "value": password}],
    });
    let secret = json!({
        "stringData": {"password": password},
        "data": {"key": base64(&key.join("\n"))},
        "metadata": {"annotations": {"copy": password}},
    });
    json!({"apiVersion": "v1", "kind": "List", "items": [
        object("Secret", "login", secret),
        object("Secret", "alone", json!({"stringData": {fresh_key: planter.secret()}})),
        object("ConfigMap", "copies", json!({"data": copies, "metadata": {"annotations": copies}})),
        object("PodTemplate", "web", json!({"template": {"spec": {"containers": [container]}}})),
    ]})
}

#[test]
fn a_secret_and_its_copies_are_hidden_in_drift_and_in_changes() {
    Planter::each_seed(|planter| {
        let sandbox = Sandbox::new();
        for file in ["base.json", "edited.json", "new.json"] {
            sandbox.write(file, spread(planter));
        }
        // Client-side apply also leaves each value in the last-applied annotation.
        sandbox.sh("kubectl apply -f edited.json");
        let arguments = "--manifests new.json --base-manifests base.json";
        let report = sandbox.check(arguments).report();
        for finding in [drift, change].map(|kind| kind("Secret/login", "password")) {
            report.find(&finding);
        }
        report.find(&drift("ConfigMap/copies", "url"));
        planter.assert_hidden_in_every_format(&sandbox, arguments, 1);

        sandbox.sh("kubectl delete -f edited.json");
        planter.assert_hidden_in_every_format(&sandbox, arguments, 1);
    });
}

#[test]
fn helm_values_are_hidden_by_their_name_or_by_where_they_end_up() {
    let template = "\
apiVersion: v1
kind: Secret
metadata: {name: login}
data: {url: {{ printf \"db://%s\" .Values.colour | b64enc }} }
---
apiVersion: v1
kind: ConfigMap
metadata: {name: copies}
data: {all: {{ toYaml .Values | quote }}, encoded: {{ b64enc .Values.db.password }} }
";
    Planter::each_seed(|planter| {
        let values = || {
            json!({
                "colour": planter.secret(),
                "db": {"password": planter.secret()},
                "apiKey": planter.secret(),
                "auth": {"token": planter.secret(), "clientSecret": planter.secret()},
                "env": [{"name": "DB_PASSWORD", "value": planter.secret()}],
                "broker": format!("amqp://app:{}@broker", url_encoded(&planter.secret())),
            })
        };
        let sandbox = Sandbox::new();
        write_chart(&sandbox, "chart", "1.0.0", "first");
        sandbox.write("chart/templates/more.yaml", template);
        sandbox.write("old.json", values());
        sandbox.sh("helm install shop ./chart --values old.json");
        write_spec(&sandbox, &format!("chart: ./chart, values: {}", values()));

        sandbox
            .check(SPEC)
            .report()
            .find(&change("Release/shop", "values.db.password"));
        planter.assert_hidden_in_every_format(&sandbox, SPEC, 0);
        planter.assert_hidden(sandbox.driftsift("adopt shop").run().assert_exit(0));

        sandbox.write(
            "chart/templates/fail.yaml",
            "{{ fail (toJson .Values.db) }}",
        );
        planter.assert_hidden_in_every_format(&sandbox, SPEC, 3);
    });
}

#[test]
fn what_pulumi_marks_is_hidden_wherever_else_it_turns_up() {
    Planter::each_seed(|planter| {
        let workspace = Workspace::recording("edited-by-hand");
        let [declared, live, output, cloud, token] = [(); 5].map(|()| planter.secret());
        let kubeconfig = json!({"users": [{"name": "admin", "user": {"token": token}}]});
        workspace.edit_json("stack.json", |export| {
            let resources = export["deployment"]["resources"].as_array_mut().unwrap();
            resources[0]["outputs"] = json!({"key": stack::secret(&json!({"inner": [output]}))});
            resources[1]["inputs"]["kubeconfig"] = kubeconfig.to_string().into();
            let settings = resources
                .iter_mut()
                .find(|r| r["id"] == "shop/settings")
                .unwrap();
            settings["inputs"]["data"]["timeout"] = stack::secret(&json!(declared));
            resources.push(json!({
                "urn": "urn:pulumi:prod::shop::aws:rds/instance:Instance::db",
                "type": "aws:rds/instance:Instance", "custom": true, "id": "db",
                "outputs": {"password": stack::secret(&json!(cloud))},
            }));
        });
        workspace.replace(
            "live.yaml",
            "timeout: 90s",
            &format!("timeout: {}", json!(live)),
        );
        patch_recorded_region(
            &workspace,
            &format!("{output}, {cloud}, {token}, {declared}"),
        );
        workspace
            .check(RECORDED)
            .report()
            .find(&drift("ConfigMap/settings", "region"));
        planter.assert_hidden_in_every_format(&workspace, RECORDED, 1);
    });
}

#[test]
fn errors_from_the_api_server_are_masked() {
    Planter::each_seed(|planter| {
        let sandbox = Sandbox::new();
        let password = planter.secret();
        sandbox.write(
            "app.json",
            object("Secret", "login", json!({"stringData": {"key": password}})),
        );
        let message = format!(
            "denied: {password} {} {}",
            base64(&password),
            sandbox.user.token
        );
        planter
            .planted
            .borrow_mut()
            .push(sandbox.user.token.clone());
        let _proxy = interpose(&sandbox, move |target| {
            if target.contains("/secrets") {
                Answer::status(403, "Forbidden", &message)
            } else {
                Answer::Honest
            }
        });
        planter.assert_hidden_in_every_format(&sandbox, "--manifests app.json", 3);
    });
}

#[test]
fn errors_about_malformed_files_quote_no_values() {
    Planter::each_seed(|planter| {
        let workspace = Workspace::recording("edited-by-hand");
        let secret = json!(planter.secret());
        let manifest = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:";
        let release = "releases:\n- name: a\n  chart: ./a\n ";
        for (flag, text) in [
            ("--manifests", format!("{manifest} {{key: {secret}")),
            ("--manifests", format!("{manifest} {{key: {secret} more}}")),
            (
                "--manifests",
                format!("{manifest} {{key: *{}}}", planter.planted.borrow()[0]),
            ),
            (
                "--stack",
                format!(r#"{{"version": 3, "deployment": {{"resources": {secret}}}}}"#),
            ),
            ("--stack", format!("warning: {secret}\n")),
            ("--preview", format!(r#"{{"steps": [{secret}]}}"#)),
            ("--spec", format!("{release} repositoryOpts: {secret}")),
            ("--spec", format!("{release} set: [{secret}]")),
            ("--baseline", format!(r#"{{"findings": {secret}}}"#)),
        ] {
            workspace.write("input", text);
            let outcome = workspace.check(&format!("{RECORDED} {flag} input")).run();
            planter.assert_hidden(outcome.assert_refused("input"));
        }
        for kubeconfig in [
            format!("users: [{{name: a, user: {{token: {secret}"),
            format!("users: {secret}"),
        ] {
            workspace.write("../kubeconfig", kubeconfig);
            let outcome = workspace.check("--stack stack.json").run();
            assert!(matches!(outcome.code, Some(2 | 3)), "{outcome}");
            planter.assert_hidden(&outcome);
        }
    });
}

#[test]
fn a_variable_named_by_mask_env_is_hidden_in_values_names_and_errors() {
    Planter::each_seed(|planter| {
        let mut workspace = Workspace::recording("edited-by-hand");
        let secret = planter.secret();
        workspace.set_env("LICENCE", &secret);
        let value = format!("for {secret}");
        patch_recorded_region(&workspace, &value);
        workspace.replace(
            "live.yaml",
            "timeout: 90s",
            &format!("{}: as a key", json!(value)),
        );
        let shown = workspace.check(RECORDED).report();
        assert_eq!(
            shown.find(&drift("ConfigMap/settings", "region")).after,
            value
        );
        planter.assert_hidden_in_every_format(
            &workspace,
            &format!("{RECORDED} --mask-env LICENCE"),
            1,
        );

        workspace.write_script(
            "../bin/pulumi",
            r#"echo "bad licence $LICENCE" >&2; exit 1"#,
        );
        planter.assert_hidden(
            workspace
                .check("--pulumi prod --mask-env LICENCE")
                .run()
                .assert_exit(2),
        );
    });
}

#[test]
fn show_values_none_prints_paths_and_no_values() {
    let workspace = Workspace::recording("edited-by-hand");
    let arguments = format!("{RECORDED} --show-values none --show-spurious");
    let report = workspace.check(&arguments).report();
    report.assert_only(&recorded_drift());
    assert!(
        report
            .findings
            .iter()
            .all(|f| f.before.is_null() && f.after.is_null()),
        "{report}"
    );
    for format in ["text", "json", "markdown", "sarif"] {
        let outcome = workspace
            .check(&format!("{arguments} --format {format}"))
            .run();
        assert!(
            outcome
                .assert_hides("example.com/web")
                .stdout
                .contains("image"),
            "{outcome}"
        );
    }
}
