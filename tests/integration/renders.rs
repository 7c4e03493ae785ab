//! How often `helm template` runs, and that a render which is left out is never missed.

use fastrand::Rng;

use crate::support::report::{Finding, Report, Verdict, change};
use crate::support::samples::{HELMS, SPEC};
use crate::support::sandbox::Sandbox;
use crate::support::workspace::Workspace;

const RELEASES: [&str; 3] = ["red", "green", "blue"];

/// All releases render alike, but from other inputs, so that an edit shows in only one of them.
const TEMPLATE: &str = r#"apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data:
  level: {{ .Values.level | quote }}
  size: {{ .Values.size | quote }}
{{- $red := eq .Release.Name "red" }}
{{- $green := eq .Release.Name "green" }}
{{- $blue := eq .Release.Name "blue" }}
  text: {{ ternary "plain" "plain" $red }}
  app: {{ ternary .Chart.AppVersion "maple" $red }}
  helper: {{ ternary (include "shop.helper" .) "helped" $green }}
  default: {{ ternary .Values.region "east" $green }}
  file: {{ ternary (.Files.Get "files/motd") "welcome" $blue }}
  count: {{ ternary (len (.Files.Glob "files/*")) 1 $blue | quote }}
"#;

const HOOK: &str = r#"{{- if eq .Release.Name "blue" }}
apiVersion: v1
kind: ConfigMap
metadata: {name: hook, annotations: {helm.sh/hook: pre-upgrade}}
data: {step: migrate}
{{- end }}
"#;

fn write_chart(workspace: &Workspace) {
    let metadata = "apiVersion: v2\nname: shop\nversion: 1.0.0\nappVersion: maple\n";
    workspace.write("chart/Chart.yaml", metadata);
    workspace.write("chart/values.yaml", "region: east\nsize: 1\n");
    workspace.write("chart/values.schema.json", r#"{"required": []}"#);
    workspace.write("chart/files/motd", "welcome");
    workspace.write("chart/templates/map.yaml", TEMPLATE);
    workspace.write("chart/templates/hook.yaml", HOOK);
    let helper = r#"{{ define "shop.helper" }}helped{{ end }}"#;
    workspace.write("chart/templates/_helpers.tpl", helper);
    for name in RELEASES {
        workspace.write(&format!("{name}.yaml"), "level: info\nsize: 2\n");
    }
}

/// Installs the releases. `always.yaml` is the same spec with a post-renderer that changes nothing,
/// which has each of them rendered.
fn deployed(helm: &str, prepare: impl FnOnce(&Sandbox)) -> Sandbox<'static> {
    let mut sandbox = Sandbox::new();
    write_chart(&sandbox);
    prepare(&sandbox);
    sandbox.write_script("same", "cat");
    for (file, more) in [("releases.yaml", ""), ("always.yaml", "postrender: ./same")] {
        let entries = RELEASES.map(|name| {
            format!(
                "- {{name: {name}, namespace: $NS, chart: ./chart, \
                 valueYamlFiles: [{name}.yaml], {more}}}\n"
            )
        });
        sandbox.write(file, format!("releases:\n{}", entries.concat()));
    }
    for name in RELEASES {
        sandbox.sh(&format!(
            "{helm} install {name} ./chart -f {name}.yaml --disable-openapi-validation"
        ));
    }
    sandbox.sh("git init -q -b main && commit deployed");
    sandbox.set_env("HELM_BIN", helm);
    sandbox.count_runs(helm);
    sandbox
}

/// The report, and how many renders it took.
fn counted(workspace: &Workspace, arguments: &str) -> (Report, usize) {
    workspace.write("../runs", "");
    let report = workspace.check(arguments).report();
    (report, workspace.runs_of("template"))
}

#[track_caller]
fn assert_seen_as_if_rendered(sandbox: &Sandbox, edit: &str) {
    let (always, renders) = counted(sandbox, "--spec always.yaml");
    assert!(renders >= RELEASES.len(), "{edit}: {renders} renders");
    let in_objects = always
        .findings
        .iter()
        .any(|it| it.resource.kind != "Release");
    assert!(
        in_objects || !always.unchecked.is_empty(),
        "{edit}\n{always}"
    );
    println!("{edit}");
    sandbox.check(SPEC).report().assert_same_as(&always);
}

#[test]
fn untouched_releases_of_one_chart_take_one_render() {
    for helm in HELMS {
        let sandbox = deployed(helm, |_| {});
        let (report, renders) = counted(&sandbox, SPEC);
        report.assert_clean();
        assert_eq!(renders, 1, "{helm}");

        sandbox.replace("green.yaml", "info", "debug");
        for (base, expected) in [("", 2), ("--base-ref main", 3)] {
            let (report, renders) = counted(&sandbox, &format!("{SPEC} {base}"));
            let level = |resource| change(resource, "level");
            report.assert_only(&[level("Release/green"), level("ConfigMap/green")]);
            assert_eq!(renders, expected, "{helm} {base}");
        }
    }
}

/// Scripts that edit one input. `$word` is a random word, and `$name` a random release.
const EDITS: [&str; 11] = [
    "edit chart/templates/map.yaml s/plain/$word/",
    "edit chart/templates/hook.yaml s/migrate/$word/",
    "edit chart/templates/_helpers.tpl s/helped/$word/",
    "edit chart/Chart.yaml s/maple/$word/",
    "edit chart/values.yaml s/east/$word/",
    "edit chart/files/motd s/welcome/$word/",
    "edit $name.yaml s/info/$word/",
    "echo $word > chart/files/$word",
    "rm chart/templates/hook.yaml",
    r#"echo "{\"properties\": {\"level\": {\"const\": \"$word\"}}}" > chart/values.schema.json"#,
    r#"mkdir -p chart/charts/$word/templates && cd chart/charts/$word
       echo "{apiVersion: v2, name: $word, version: 1.0.0}" > Chart.yaml
       echo "{{ if eq .Release.Name \"$name\" }}
       {apiVersion: v1, kind: ConfigMap, metadata: {name: $word}} {{ end }}" > templates/a.yaml"#,
];

fn edit_at_random(sandbox: &Sandbox, seed: u64, edits: &[&str]) {
    const EDIT: &str = r#"edit() { sed "$2" "$1" > ../edited && cat ../edited > "$1"; }"#;
    let (mut random, mut edits) = (Rng::with_seed(seed), edits.to_vec());
    random.shuffle(&mut edits);
    for edit in edits {
        let word = String::from_iter((0..8).map(|_| random.lowercase()));
        let name = random.choice(RELEASES).unwrap();
        let script = format!("word={word} name={name}\n{edit}");
        sandbox.sh(&format!("{EDIT}\n{script}"));
        assert_seen_as_if_rendered(sandbox, &script);
        sandbox.sh("git checkout -q . && git clean -qfd");
    }
}

#[test]
fn an_edit_to_any_input_is_reported_as_if_all_were_rendered() {
    edit_at_random(&deployed("helm", |_| {}), 1, &EDITS);
}

#[test]
fn so_is_an_edit_to_a_subchart_which_no_record_holds() {
    let sandbox = deployed("helm4", |sandbox| {
        let metadata = "{apiVersion: v2, name: cache, version: 1.0.0}";
        sandbox.write("chart/charts/cache/Chart.yaml", metadata);
        let template = HOOK.replace(", annotations: {helm.sh/hook: pre-upgrade}", "");
        let template = template.replace("name: hook", "name: cache");
        sandbox.write("chart/charts/cache/templates/map.yaml", template);
    });
    let edit = "edit chart/charts/cache/templates/map.yaml s/migrate/$word/";
    edit_at_random(&sandbox, 2, &[edit, "rm -r chart/charts"]);

    // That the base has it too does not show that it is deployed.
    sandbox.replace("chart/charts/cache/templates/map.yaml", "migrate", "merged");
    sandbox.sh("commit merged");
    let report = sandbox.check(&format!("{SPEC} --base-ref main")).report();
    report.find(&change("ConfigMap/cache", "step"));
}

#[test]
fn so_is_another_answer_to_a_lookup() {
    let sandbox = deployed("helm", |sandbox| {
        let lookup = r#"(lookup "v1" "ConfigMap" .Release.Namespace "facts").data.zone"#;
        sandbox.replace("chart/templates/map.yaml", ".Values.region", lookup);
        sandbox.sh("kubectl create configmap facts --from-literal zone=east");
    });
    let edit = r#"kubectl patch configmap facts -p "{\"data\": {\"zone\": \"$word\"}}""#;
    edit_at_random(&sandbox, 3, &[edit]);
}

#[test]
fn so_is_a_deploy_that_differed_in_what_helm_does_not_record() {
    let sandbox = deployed("helm", |sandbox| {
        let kind = "  kind: {{ kindOf .Values.limit }}\n  level:";
        sandbox.replace("chart/templates/map.yaml", "  level:", kind);
    });
    let upgrade = |name: &str, flags: &str| {
        sandbox.sh(&format!(
            "helm upgrade {name} ./chart -f {name}.yaml --disable-openapi-validation {flags}"
        ))
    };
    sandbox.write_script("stamp", "sed s/info/stamped/");
    sandbox.write_script("trim", "sed /size:/d");
    for (name, flags) in [
        ("blue", "--post-renderer ./stamp"),
        ("green", "--post-renderer ./trim"),
    ] {
        upgrade(name, flags);
        assert_seen_as_if_rendered(&sandbox, flags);
        upgrade(name, "");
    }
    sandbox.write("red.yaml", "{level: info, limit: 5}");
    upgrade("red", "--set limit=5");
    assert_seen_as_if_rendered(&sandbox, "an integer");
}

#[test]
fn so_is_a_post_renderer_that_changed_only_a_checksum_or_base64() {
    const DERIVED: &str = r#"apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}-derived}
data:
  file: {{ include (print .Template.BasePath "/map.yaml") . | sha256sum }}
  token: {{ .Release.Name | sha256sum | b64enc }}
  encoded: {{ printf "the settings of the release %s" .Release.Name | b64enc }}
"#;
    let sandbox = deployed("helm", |sandbox| {
        sandbox.write("chart/templates/derived.yaml", DERIVED);
    });
    assert_eq!(counted(&sandbox, SPEC).1, 1);
    for edit in [
        "/file:/y/0123/1230/",
        "/token:/y/MNYZ/NMZY/",
        "s/dGhlIHNl/VGhlIHNl/",
    ] {
        sandbox.write_script("stamp", &format!("sed {edit}"));
        let upgrade = "helm upgrade blue ./chart -f blue.yaml --disable-openapi-validation";
        sandbox.sh(&format!("{upgrade} --post-renderer ./stamp"));
        assert_seen_as_if_rendered(&sandbox, edit);
    }
}

#[test]
fn so_is_a_value_that_was_deployed_past_the_schema() {
    let sandbox = deployed("helm", |sandbox| {
        let schema = r#"{"properties": {"level": {"const": "info"}}}"#;
        sandbox.write("chart/values.schema.json", schema);
    });
    sandbox.replace("blue.yaml", "info", "trace");
    sandbox.sh("helm upgrade blue ./chart -f blue.yaml --skip-schema-validation");
    assert_seen_as_if_rendered(&sandbox, "no schema");
}

#[test]
fn releases_that_differ_only_in_texts_share_a_render() {
    let sandbox = deployed("helm", |sandbox| {
        sandbox.sh("rm chart/values.schema.json");
        sandbox.replace("blue.yaml", "info", "trace");
    });
    let (report, renders) = counted(&sandbox, SPEC);
    report.assert_clean();
    assert_eq!(renders, 1);
}

#[test]
fn the_order_of_keys_excuses_no_edit() {
    const POD: &str = "apiVersion: v1
kind: PodTemplate
metadata:
  name: {{ .Release.Name }}
  labels:
  {{- range $at, $key := ORDER }}
    slot{{ $at }}: {{ $key }}
  {{- end }}
template:
  spec:
    containers:
    - name: main
      image: nginx
      args:
      {{- range ORDER }}
      - --{{ . }}={{ get $.Values.flags . }}
      {{- end }}
";
    for deployed_order in ["list `a` `b` `c`", "list `b` `c` `a`"] {
        let sandbox = Sandbox::new();
        write_chart(&sandbox);
        sandbox.write(
            "red.yaml",
            "{level: info, flags: {a: one, b: two, c: three}}",
        );
        // Go picks the order, so the record is made with the one that the test is about.
        let write = |order| sandbox.write("chart/templates/pod.yaml", POD.replace("ORDER", order));
        write(deployed_order);
        sandbox.sh("helm install red ./chart -f red.yaml --disable-openapi-validation");
        let changes = || {
            let outcome = sandbox.check(&format!("--format json {ALONE}")).run();
            let findings = Report::from_outcome(outcome).findings.into_iter();
            Vec::from_iter(findings.filter(|it| it.resource.kind == "PodTemplate"))
        };
        write("keys .Values.flags");
        sandbox.replace("red.yaml", "one", "edited");
        let shows_the_edit = |it: &Finding| it.after.to_string().contains("--a=edited");
        assert!(changes().iter().any(shows_the_edit), "{deployed_order}");
    }
}

/// Has the habits of a library chart: it walks a map's keys, and has a password that nobody asks for.
fn write_library(workspace: &Workspace) {
    const LIBRARY: &str = r#"{{- define "library.maps" }}
{{- range $part := keys .Values.parts }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $.Release.Name }}-{{ $part }}}
data:
  password: {{ if $.Values.draws }}{{ randNumeric 12 | quote }}{{ else }}none{{ end }}
  parts: {{ if $.Values.lists }}{{ keys $.Values.parts | join "-" }}{{ else }}some{{ end }}
{{- end }}
{{- end }}"#;
    let metadata = "{apiVersion: v2, name: library, version: 1.0.0, type: library}";
    workspace.write("chart/charts/library/Chart.yaml", metadata);
    workspace.write("chart/charts/library/templates/_maps.tpl", LIBRARY);
    workspace.write(
        "chart/templates/maps.yaml",
        r#"{{ include "library.maps" . }}"#,
    );
    let defaults = "{region: east, parts: {alpha: 1, beta: 2, gamma: 3}}";
    workspace.write("chart/values.yaml", defaults);
}

const ALONE: &str = "-- helm upgrade red ./chart -f red.yaml";

fn check_alone(sandbox: &Sandbox, flags: &str) -> (Report, usize) {
    sandbox.write("../runs", "");
    let outcome = sandbox
        .check(&format!("--format json {flags} {ALONE}"))
        .run();
    (Report::from_outcome(outcome), sandbox.runs_of("template"))
}

#[test]
fn a_changed_release_of_a_library_chart_takes_two_renders() {
    let sandbox = deployed("helm", |sandbox| write_library(sandbox));
    sandbox.replace("red.yaml", "info", "debug");
    for flags in ["", "--base-ref main", "--base-ref main --offline"] {
        let (report, renders) = check_alone(&sandbox, flags);
        report.assert_only(&[
            change("Release/red", "level"),
            change("ConfigMap/red", "level"),
        ]);
        assert_eq!(renders, 2, "{flags}");
    }
}

#[test]
fn what_does_come_by_chance_from_it_is_still_no_change() {
    for habit in ["draws", "lists"] {
        let sandbox = deployed("helm", |sandbox| {
            write_library(sandbox);
            sandbox.write("red.yaml", format!("{{level: info, {habit}: true}}"));
        });
        sandbox.replace("red.yaml", "info", "debug");
        for flags in ["--base-ref main", "--base-ref main --offline"] {
            let (report, _) = check_alone(&sandbox, flags);
            report.assert_only(&[
                change("Release/red", "level"),
                change("ConfigMap/red", "level"),
            ]);
        }
    }
}

fn secret_with(password: &str) -> String {
    format!(
        r#"apiVersion: v1
kind: Secret
metadata: {{name: {{{{ .Release.Name }}}}}}
stringData:
  password: {{{{ {password} | quote }}}}
  cookie: {{{{ randAlphaNum 16 | quote }}}}
"#
    )
}

#[test]
fn a_changed_release_of_a_random_chart_takes_three_renders() {
    let sandbox = deployed("helm", |sandbox| {
        let secret = secret_with(".Values.password | default (randAlphaNum 10)");
        sandbox.write("chart/templates/secret.yaml", secret);
        sandbox.write("red.yaml", "{level: info, password: Qe83nVc5Ja}");
    });
    sandbox.write("red.yaml", "{level: info}");
    for (flags, expected) in [
        ("", 3),
        ("--base-ref main", 3),
        ("--base-ref main --offline", 4),
    ] {
        let (report, renders) = check_alone(&sandbox, flags);
        report.assert_only(&["Release/red", "Secret/red"].map(|it| change(it, "password")));
        assert_eq!(renders, expected, "{flags}");
    }
}

#[test]
fn a_password_that_turns_random_in_a_subchart_is_a_change() {
    const PART: &str = "chart/charts/db/templates/_password.tpl";
    for template in ["chart/charts/db/templates", "chart/templates"] {
        let sandbox = deployed("helm", |sandbox| {
            sandbox.write(
                "chart/charts/db/Chart.yaml",
                "{apiVersion: v2, name: db, version: 1.0.0}",
            );
            sandbox.write(
                PART,
                r#"{{ define "password" }}{{ "Qe83nVc5Ja" }}{{ end }}"#,
            );
            let secret = secret_with(r#"include "password" ."#);
            sandbox.write(&format!("{template}/secret.yaml"), secret);
        });
        check_alone(&sandbox, "--base-ref main").0.assert_clean();
        sandbox.replace(PART, r#""Qe83nVc5Ja""#, "randAlphaNum 10");
        let (report, _) = check_alone(&sandbox, "--base-ref main");
        report.assert_only(&[change("Secret/red", "password")]);

        // With no base, only the form of the deployed password can tell.
        sandbox.replace(PART, "randAlphaNum 10", "randAlphaNum 24");
        let (report, _) = check_alone(&sandbox, "");
        let mut doubted = change("Secret/red", "password");
        doubted.verdict = Verdict::Unknown;
        report.assert_only(&[doubted]);
    }
}
