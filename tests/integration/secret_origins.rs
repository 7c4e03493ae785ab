//! A secret is planted in each kind of origin, lands in a field with an ordinary name, and is then
//! looked for in every output. Only its origin says that it is one.

use std::path::Path;

use serde_json::json;

use crate::support::planter::Planter;
use crate::support::report::{change, drift};
use crate::support::sandbox::Sandbox;
use crate::support::workspace::{CASES, Workspace};

/// Stands beside each secret, in the code and in the cluster, and must be shown.
const HARMLESS: [&str; 2] = ["quiet-mode", "loud-mode"];

const LOOKUP: &str = r#"(lookup "v1" "Secret" .Release.Namespace "mail").data.login | b64dec"#;

/// Puts a new secret where `LOOKUP` finds it.
fn write_login(sandbox: &Sandbox<'_>, planter: &Planter) {
    let data = json!({"login": planter.secret()});
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "mail"}, "stringData": data});
    sandbox.write("secret.json", secret);
    sandbox.sh("kubectl apply -f secret.json");
}

/// A chart whose ConfigMap has the template's value three times, beside a harmless one.
fn write_chart(workspace: &Workspace, relay: &str) {
    let chart = "{apiVersion: v2, name: shop, version: 1.0.0}";
    workspace.write("chart/Chart.yaml", chart);
    workspace.write(
        "chart/templates/_helpers.tpl",
        format!(r#"{{{{ define "relay" }}}}{{{{ {relay} }}}}{{{{ end }}}}"#),
    );
    workspace.write(
        "chart/templates/settings.yaml",
        r#"{{ $relay := include "relay" . -}}
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, labels: {{ toJson .Values.labels }} }
data:
  flavour: {{ .Values.flavour }}
  {{- if $relay }}
  relay: {{ quote $relay }}
  encoded: {{ b64enc $relay }}
  file: {{ printf "relay = %s\nflavour = %s\n" $relay .Values.flavour | quote }}
  {{- end }}
"#,
    );
}

/// Someone replaces the secret, and edits the harmless value.
fn edit_by_hand(sandbox: &Sandbox<'_>, planter: &Planter) {
    let edit = json!({"data": {"relay": planter.secret(), "flavour": HARMLESS[1]}});
    sandbox.write("edit.json", edit);
    sandbox.sh("kubectl patch configmap settings --patch-file edit.json");
}

#[track_caller]
fn assert_only_the_secret_is_hidden(planter: &Planter, workspace: &Workspace, arguments: &str) {
    let report = workspace.check(arguments).report();
    report.find(&drift("ConfigMap/settings", "relay"));
    let harmless = report.find(&drift("ConfigMap/settings", "flavour"));
    assert_eq!([&harmless.before, &harmless.after], HARMLESS, "{report}");
    planter.assert_hidden_in_every_format(workspace, arguments, 1);
    planter.assert_hidden(&workspace.driftsift(&format!("repair {arguments}")).run());
}

#[test]
fn what_a_chart_looks_up() {
    Planter::each_seed(|planter| {
        let sandbox = Sandbox::new();
        write_chart(&sandbox, LOOKUP);
        write_login(&sandbox, planter);
        sandbox.sh("helm install shop ./chart --set flavour=quiet-mode");
        write_login(&sandbox, planter);
        edit_by_hand(&sandbox, planter);
        let spec = "releases: [{name: shop, chart: ./chart, values: {flavour: quiet-mode}}]";
        sandbox.write("releases.yaml", spec);
        for arguments in ["--release shop", "--spec releases.yaml"] {
            assert_only_the_secret_is_hidden(planter, &sandbox, arguments);
        }
    });
}

#[test]
fn what_a_template_that_is_included_by_its_path_looks_up() {
    let (sandbox, planter) = (Sandbox::new(), &Planter::with_seed(1));
    write_chart(
        &sandbox,
        r#"include (print $.Template.BasePath "/_login.tpl") ."#,
    );
    sandbox.write("chart/templates/_login.tpl", format!("{{{{ {LOOKUP} }}}}"));
    write_login(&sandbox, planter);
    sandbox.sh("helm install shop ./chart --set flavour=quiet-mode");
    edit_by_hand(&sandbox, planter);
    assert_only_the_secret_is_hidden(planter, &sandbox, "--release shop");
}

#[test]
fn a_plain_word_that_a_failing_render_quotes() {
    let sandbox = Sandbox::new();
    write_chart(
        &sandbox,
        &format!(r#"fail (printf "bad login %s" ({LOOKUP}))"#),
    );
    sandbox.write("releases.yaml", "releases: [{name: shop, chart: ./chart}]");
    sandbox.sh("kubectl create secret generic mail --from-literal login=walrus");
    let outcome = sandbox.check("--spec releases.yaml").run();
    outcome.assert_exit(3).assert_hides("walrus");
    assert!(outcome.stdout.contains("bad login [secret]"), "{outcome}");
}

#[test]
fn what_a_subchart_looks_up_or_a_failing_render_quotes() {
    Planter::each_seed(|planter| {
        let sandbox = Sandbox::new();
        write_chart(&sandbox, LOOKUP);
        write_login(&sandbox, planter);
        sandbox.write(
            "parent/Chart.yaml",
            "{apiVersion: v2, name: parent, version: 1.0.0}",
        );
        sandbox.sh("mkdir parent/charts; mv chart parent/charts
                    helm install shop ./parent --set shop.flavour=quiet-mode");
        edit_by_hand(&sandbox, planter);
        assert_only_the_secret_is_hidden(planter, &sandbox, "--release shop");

        sandbox.write(
            "parent/templates/fail.yaml",
            format!("{{{{ {LOOKUP} | fail }}}}"),
        );
        sandbox.write("releases.yaml", "releases: [{name: new, chart: ./parent}]");
        planter.assert_hidden_in_every_format(&sandbox, "--spec releases.yaml", 3);
    });
}

#[test]
fn what_flux_takes_from_a_secret() {
    Planter::each_seed(|planter| {
        let sandbox = Sandbox::new();
        write_chart(&sandbox, ".Values.relay");
        let labels = json!({"helm.toolkit.fluxcd.io/name": "shop",
                            "helm.toolkit.fluxcd.io/namespace": "$NS"});
        let inline = json!({"flavour": HARMLESS[0], "labels": labels});
        sandbox.write("inline.json", &inline);
        sandbox.write("secret.json", json!({"relay": planter.secret()}));
        sandbox.sh("helm install shop ./chart -f inline.json -f secret.json");
        edit_by_hand(&sandbox, planter);
        let live = sandbox.sh("kubectl get secrets,configmaps -o yaml --show-managed-fields");
        for source in [
            json!({"kind": "Secret", "name": "mail", "targetPath": "relay"}),
            json!({"kind": "Secret", "name": "mail"}),
        ] {
            let release = json!({
                "apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease",
                "metadata": {"name": "shop", "namespace": "$NS"},
                "spec": {"values": inline, "valuesFrom": [source]},
            });
            sandbox.write("live.yaml", format!("{live}---\n{release}\n"));
            let arguments = "--release $NS/shop --live live.yaml";
            assert_only_the_secret_is_hidden(planter, &sandbox, arguments);
            let spec = sandbox.driftsift("adopt $NS/shop --live live.yaml").run();
            planter.assert_hidden(spec.assert_exit(0));
            assert!(spec.stdout.contains(HARMLESS[0]), "{spec}");
        }
        // Without its HelmRelease, nothing says which values are harmless.
        planter.assert_hidden_in_every_format(&sandbox, "--release shop", 1);
        planter.assert_hidden(sandbox.driftsift("adopt shop").run().assert_exit(0));
    });
}

#[test]
fn what_helmfile_fetches() {
    const ADDRESS: &str = "ref+file://store.json#/relay";
    let ways = [
        format!("relay: '{ADDRESS}'"),
        format!(r#"relay: {{{{ fetchSecretValue "{ADDRESS}" | quote }}}}"#),
    ];
    let planter = &Planter::with_seed(1);
    for way in ways {
        let mut sandbox = Sandbox::new();
        sandbox.add_tools("helmfile");
        write_chart(&sandbox, r#".Values.relay | default """#);
        let release = |relay: &str| {
            format!(
                "releases: [{{name: shop, namespace: $NS, chart: ./chart, \
                 values: [{{flavour: quiet-mode}}, {relay}]}}]"
            )
        };
        sandbox.write("helmfile.yaml", release("values.yaml.gotmpl"));
        sandbox.write("values.yaml.gotmpl", way);
        sandbox.write("store.json", json!({"relay": planter.secret()}));
        sandbox.sh("helmfile sync");
        sandbox.write("store.json", json!({"relay": planter.secret()}));
        edit_by_hand(&sandbox, planter);
        let arguments = "--helmfile helmfile.yaml";
        let report = sandbox.check(arguments).report();
        report.find(&drift("ConfigMap/settings", "relay"));
        report.find(&change("ConfigMap/settings", "file"));
        assert_eq!(
            report.find(&drift("ConfigMap/settings", "flavour")).after,
            HARMLESS[1]
        );
        planter.assert_hidden(&report.outcome);

        // The value leaves the release, and another is still fetched.
        sandbox.write("helmfile.yaml", release(&format!("{{other: '{ADDRESS}'}}")));
        let report = sandbox.check(arguments).report();
        report.find(&change("Release/shop", "values.relay"));
        planter.assert_hidden(&report.outcome);
    }
}

#[test]
fn what_helmfile_takes_from_a_file_or_a_variable_under_any_key() {
    let planter = &Planter::with_seed(1);
    for (values, set) in [
        (r#"relayName: "ref+file://relay.txt""#, ""),
        (r#"relayName: {{ "relay.txt" | readFile}}"#, ""),
        ("", "{name: relayName, file: relay.txt}"),
        (r#"relayName: {{ requiredEnv "MAILER" }}"#, ""),
    ] {
        let mut sandbox = Sandbox::new();
        sandbox.add_tools("helmfile");
        write_chart(&sandbox, ".Values.relayName");
        sandbox.write(
            "helmfile.yaml",
            format!(
                "releases: [{{name: shop, namespace: $NS, chart: ./chart, \
                 values: [values.yaml.gotmpl], set: [{set}]}}]"
            ),
        );
        let image = r#"flavour: example.com/web:{{ env "BUILD" }}"#;
        sandbox.write("values.yaml.gotmpl", format!("{image}\n{values}"));
        let supply = |sandbox: &mut Sandbox<'_>, build: &str| {
            let secret = format!("X-{}", planter.unescaped_secret());
            sandbox.write("relay.txt", &secret);
            sandbox.set_env("MAILER", secret);
            sandbox.set_env("BUILD", build);
        };
        supply(&mut sandbox, "main-1");
        sandbox.sh("helmfile sync");
        supply(&mut sandbox, "main-2");

        let report = sandbox.check("--helmfile helmfile.yaml").report();

        report.find(&change("ConfigMap/settings", "relay"));
        planter.assert_hidden(&report.outcome);
        let image = report.find(&change("ConfigMap/settings", "flavour"));
        let expected = ["example.com/web:main-1", "example.com/web:main-2"];
        assert_eq!([&image.before, &image.after], expected, "{report}");
    }
}

/// A recording of `tests/cases/secrets`, with new secrets in the place of its own.
fn replanted(name: &str, planter: &Planter, secrets: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    workspace.copy_from(&Path::new(CASES).join("secrets").join(name));
    for secret in secrets {
        let new = planter.unescaped_secret();
        for file in workspace.files("").keys() {
            workspace.write(file, workspace.read(file).replace(secret, &new));
        }
    }
    workspace
}

#[test]
fn what_a_sensitive_variable_supplies() {
    const SECRETS: [&str; 3] = [
        "Rt5-walrus-Ne63-fig",
        "Bv9-cedar-Ho25-yak",
        "Gm2-quince-Ya70-elk",
    ];
    Planter::each_seed(|planter| {
        for (name, source) in [
            (
                "sensitive-variable-in-a-kubectl-manifest",
                "--stack pulled.json",
            ),
            ("rotated-variable-shown-as-drift", "--preview plan.json"),
        ] {
            let workspace = replanted(&format!("terraform-{name}"), planter, &SECRETS);
            let arguments = format!("{source} --live live.yaml");
            planter.assert_hidden_in_every_format(&workspace, &arguments, 1);
            std::fs::remove_file(workspace.path("main.tf")).unwrap();
            planter.assert_hidden_in_every_format(&workspace, &arguments, 1);
        }
    });
}

#[test]
fn what_pulumi_passes_through_a_chart() {
    Planter::each_seed(|planter| {
        let secrets = ["walnut-harbor-73", "hazel-quarry-58"];
        let workspace = replanted("pulumi-chart-secret-drifts", planter, &secrets);
        for source in ["--stack stack.json", "--preview preview.json"] {
            let arguments = format!("{source} --live live.yaml");
            planter.assert_hidden_in_every_format(&workspace, &arguments, 1);
        }
    });
}

#[test]
fn a_stack_with_no_secret_configuration_shows_its_values() {
    let workspace = replanted("pulumi-chart-secret-drifts", &Planter::with_seed(1), &[]);
    workspace.replace("preview.json", "[secret]", "plain");
    let arguments = "--stack stack.json --preview preview.json --live live.yaml";
    let report = workspace.check(arguments).report();
    let finding = report.find(&drift("ConfigMap/licence", "data.licence"));
    assert_eq!(finding.after, "hazel-quarry-58");
}

#[test]
fn what_kustomize_quotes_in_an_error() {
    Planter::each_seed(|planter| {
        let mut workspace = Workspace::new();
        workspace.add_tools("kustomize");
        let [sound, misspelled] = [(); 2].map(|()| planter.secret());
        let literals = [format!("RELAY={sound}"), format!("SIGNER: {misspelled}")];
        let generator = json!({"secretGenerator": [{"name": "mail", "literals": literals}]});
        workspace.write("overlay/kustomization.yaml", generator);
        let outcome = workspace.check("-f overlay").run();
        planter.assert_hidden(outcome.assert_refused("invalid literal source"));
    });
}

#[test]
fn a_wrapper_cannot_copy_the_state_to_the_steps_outputs() {
    let name = "terraform-sensitive-variable-in-a-kubectl-manifest";
    let mut workspace = replanted(name, &Planter::with_seed(1), &[]);
    workspace.write_script("../bin/tofu", r#"tee -a "$GITHUB_OUTPUT" <pulled.json"#);
    workspace.write("../outputs", "");
    workspace.set_env("GITHUB_OUTPUT", workspace.path("../outputs"));
    let report = workspace.check("--terraform . --live live.yaml").report();
    report.find(&drift("Deployment/mailer", "RELAY_LOGIN"));
    assert_eq!(workspace.read("../outputs"), "");
}
