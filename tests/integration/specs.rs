//! `--spec` and `--rendered`: what an upgrade would change.

use crate::support::report::{Expected, change, drift};
use crate::support::samples::{HELMS, SPEC, installed_release, write_chart, write_spec};
use crate::support::sandbox::Sandbox;
use crate::support::workspace::Workspace;

fn timeout_change() -> [Expected; 2] {
    [
        change("Release/shop", "values.timeout"),
        change("ConfigMap/shop", "timeout"),
    ]
}

#[test]
fn a_changed_value_shows_in_the_release_and_in_its_object() {
    for helm in HELMS {
        let sandbox = installed_release(helm);
        sandbox.check(SPEC).report().assert_clean();
        write_spec(&sandbox, "chart: ./chart, values: {timeout: 45s}");
        sandbox
            .check(SPEC)
            .report()
            .assert_only(&timeout_change())
            .assert_exit(0);
        sandbox.assert_only_read();
    }
}

#[test]
fn set_beats_values_and_values_beat_files() {
    let sandbox = installed_release("helm");
    sandbox.write("one.yaml", "timeout: 1s");
    sandbox.write("two.yaml", "timeout: 2s");
    let files = "valueYamlFiles: [one.yaml, two.yaml]";
    for (inputs, winner) in [
        ("", "2s"),
        ("values: {timeout: 3s}", "3s"),
        ("values: {timeout: 3s}, set: [timeout=4s]", "4s"),
        ("values: {timeout: 3s}, set: {timeout: 5s}", "5s"),
    ] {
        write_spec(&sandbox, &format!("chart: ./chart, {files}, {inputs}"));
        let report = sandbox.check(SPEC).report();
        assert_eq!(
            report
                .assert_only(&timeout_change())
                .find(&timeout_change()[1])
                .after,
            winner
        );
    }
}

#[test]
fn set_means_what_it_means_to_helm() {
    let sandbox = installed_release("helm");
    let settings = [
        "size=1000000",
        "on=true",
        "word=yes",
        "zip=007",
        "ratio=1.5",
        "list={a,b}",
        "items[1].name=x",
        r"dotted\.key=a\,b",
        "one=1,two=2",
        "empty=",
        "timeout=null",
    ];
    let template = "{apiVersion: v1, kind: ConfigMap, metadata: {name: all}, data: {json: \
                    {{ toJson .Values | quote }}, size: {{ quote .Values.size }} } }";
    sandbox.write("chart/templates/all.yaml", template);
    sandbox.sh(&format!(
        "helm upgrade shop ./chart --set '{}'",
        settings.join("' --set '")
    ));
    write_spec(
        &sandbox,
        &format!("chart: ./chart, set: ['{}']", settings.join("', '")),
    );
    sandbox.check(SPEC).report().assert_clean();
}

#[test]
fn a_variable_is_filled_in_and_a_missing_one_is_refused() {
    let sandbox = installed_release("helm");
    write_spec(
        &sandbox,
        "chart: ./chart, values: {timeout: '${env:SECONDS_TO_WAIT}s'}",
    );
    let with = |seconds| sandbox.check(SPEC).env("SECONDS_TO_WAIT", seconds).report();
    with("30").assert_clean();
    with("45").assert_only(&timeout_change());
    sandbox.check(SPEC).run().assert_refused("SECONDS_TO_WAIT");
}

#[test]
fn only_the_specs_own_dollar_escapes_a_variable() {
    let sandbox = installed_release("helm");
    write_spec(
        &sandbox,
        "chart: ./chart, values: {timeout: '${env:WORD}${env:WORD} $${env:WORD}'}",
    );
    let report = sandbox.check(SPEC).env("WORD", "a$").report();
    assert_eq!(report.find(&timeout_change()[1]).after, "a$a$ ${env:WORD}");
}

#[test]
fn an_ignored_value_keeps_what_is_deployed() {
    let sandbox = installed_release("helm");
    sandbox.sh("helm upgrade shop ./chart --set timeout=60s");
    write_spec(
        &sandbox,
        "chart: ./chart, values: {timeout: 45s}, ignoreChanges: [values.timeout]",
    );
    sandbox
        .check(SPEC)
        .report()
        .assert_only(&[change("Release/shop", "timeout").ignored()]);
}

#[test]
fn an_ignored_number_prints_as_it_did() {
    for given in ["--set timeout=20261225", "--values number.yaml"] {
        let sandbox = installed_release("helm");
        sandbox.write("number.yaml", "timeout: 20261225");
        sandbox.sh(&format!("helm upgrade shop ./chart {given}"));
        write_spec(&sandbox, "chart: ./chart, ignoreChanges: [values.timeout]");
        let report = sandbox.check(SPEC).report();
        report.assert_only(&[change("Release/shop", "timeout").ignored()]);
    }
}

#[test]
fn reused_values_keep_the_new_charts_defaults_out() {
    for helm in HELMS {
        let sandbox = installed_release(helm);
        write_chart(&sandbox, "chart", "1.0.0", "{{ toJson .Values | quote }}");
        sandbox.write("chart/values.yaml", "{timeout: 30s, proxy: null}");
        sandbox.sh(&format!("{helm} upgrade shop ./chart --set size=1"));
        sandbox.write("chart/values.yaml", "{timeout: 45s, proxy: null, added: 1}");
        write_spec(&sandbox, "chart: ./chart, reuseValues: true");
        sandbox.check(SPEC).report().assert_clean();
        sandbox.sh(&format!(
            "{helm} upgrade shop ./chart --reuse-values
             diff <({helm} get manifest shop) <({helm} get manifest shop --revision 2)"
        ));
    }
}

#[test]
fn values_reach_helm_whatever_their_length_and_characters() {
    let sandbox = installed_release("helm4");
    write_chart(&sandbox, "chart", "1.0.0", "x{{ sha256sum .Values.text }}");
    // As JSON, the first makes a line of just 4096 bytes.
    let filler = "x".repeat(4096 - r#"{"text":""}"#.len());
    for text in [&filler, r"a\x7fb\x85c\u2028 d"] {
        sandbox.write("values.yaml", format!("text: \"{text}\"\n"));
        sandbox.sh("helm4 upgrade shop ./chart --values values.yaml");
        write_spec(&sandbox, "chart: ./chart, valueYamlFiles: [values.yaml]");
        sandbox.check(SPEC).report().assert_clean();
    }
}

#[test]
fn a_post_renderer_is_applied() {
    for helm in HELMS {
        let sandbox = installed_release(helm);
        sandbox.write_script("stamp", "sed s/first/stamped/");
        write_spec(&sandbox, "chart: ./chart, postrender: ./stamp");
        sandbox
            .check(SPEC)
            .report()
            .assert_only(&[change("ConfigMap/shop", "edition")]);
        sandbox.sh("helm upgrade shop ./chart --post-renderer ./stamp");
        sandbox.check(SPEC).report().assert_clean();
    }
}

#[test]
fn a_post_renderer_on_the_path_is_not_given_the_crds_folder() {
    let sandbox = installed_release("helm");
    sandbox.write_script("../bin/uncomment", "grep -v '^#'");
    sandbox.write(
        "chart/crds/bundle.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: bundle}}",
    );
    sandbox.sh("helm uninstall shop; helm install shop ./chart --post-renderer uncomment");
    write_spec(&sandbox, "chart: ./chart, postrender: uncomment");
    sandbox.check(SPEC).report().assert_clean();
}

#[test]
fn a_failing_post_renderer_leaves_its_release_unchecked() {
    let sandbox = installed_release("helm");
    sandbox.write_script("stamp", "echo no overlay >&2; exit 1");
    write_spec(&sandbox, "chart: ./chart, postrender: ./stamp");
    sandbox
        .check(SPEC)
        .report()
        .assert_findings(&[])
        .assert_unchecked("no overlay");
}

#[test]
fn a_chart_that_fails_is_unchecked_and_the_others_are_reported() {
    for helm in HELMS {
        let sandbox = installed_release(helm);
        write_chart(
            &sandbox,
            "broken",
            "1.0.0",
            r#"{{ fail "a region is required" }}"#,
        );
        sandbox.sh("helm install other ./chart");
        sandbox.write(
            "releases.yaml",
            "releases:
  - {name: other, namespace: $NS, chart: ./broken}
  - {name: shop, namespace: $NS, chart: ./chart, values: {timeout: 45s}}
",
        );
        let report = sandbox.check(SPEC).report();
        report
            .assert_findings(&timeout_change())
            .assert_unchecked("a region is required");
        report.assert_exit(3);
    }
}

#[test]
fn without_helm_changes_are_unchecked_and_drift_is_still_found() {
    let sandbox = installed_release("helm");
    sandbox.sh("kubectl delete configmap shop");
    let report = sandbox
        .check(SPEC)
        .env("PATH", sandbox.path("../bin"))
        .report();
    report.assert_findings(&[drift("ConfigMap/shop", "")]);
    report.assert_unchecked("helm");
}

#[test]
fn a_helm_that_is_too_old_is_told_from_one_that_is_broken() {
    let sandbox = installed_release("helm");
    for (script, cause) in [
        ("echo v3.12.3+g3a31588", "older than 3.13"),
        ("echo no version is set >&2; exit 1", "no version is set"),
        ("echo choose a version", "choose a version"),
    ] {
        sandbox.write_script("shim", script);
        let check = sandbox.check(SPEC).env("HELM_BIN", sandbox.path("shim"));
        check.report().assert_findings(&[]).assert_unchecked(cause);
    }
}

#[test]
fn a_misspelled_input_is_refused_with_the_right_one() {
    let sandbox = Sandbox::new();
    write_spec(&sandbox, "chart: ./chart, valuesYamlFiles: [a.yaml]");
    sandbox.check(SPEC).run().assert_refused("valueYamlFiles");
}

#[test]
fn without_a_cluster_a_spec_is_unchecked_rather_than_new() {
    let sandbox = installed_release("helm");
    let report = sandbox
        .check(SPEC)
        .env("KUBECONFIG", sandbox.path("missing"))
        .report();
    report
        .assert_findings(&[])
        .assert_unchecked("kubeconfig|cluster")
        .assert_exit(3);
}

#[test]
fn without_a_cluster_a_preview_still_shows_its_changes() {
    let workspace = Workspace::recording("preview-overwrites-a-hotfix");
    let report = workspace
        .check("--stack stack.json --preview preview.json")
        .report();
    report.assert_findings(&[change("Deployment/web", "MODE")]);
    report.assert_unchecked("kubeconfig|cluster").assert_exit(3);
}

#[test]
fn rendered_output_is_compared_with_the_record() {
    let sandbox = installed_release("helm");
    sandbox.sh("helm template shop ./chart >same.yaml; helm template shop ./chart --set timeout=45s >new.yaml");
    sandbox
        .check("--rendered shop=same.yaml")
        .report()
        .assert_clean();
    let report = sandbox.check("--rendered $NS/shop=new.yaml").report();
    report.assert_only(&[change("ConfigMap/shop", "timeout")]);
}

#[test]
fn two_renders_show_what_is_volatile_and_hooks_are_no_change() {
    let sandbox = Sandbox::new();
    write_chart(&sandbox, "chart", "1.0.0", "x{{ randAlphaNum 16 }}");
    let hook = "{apiVersion: v1, kind: ConfigMap, metadata: {name: probe, annotations: {helm.sh/hook: test}}}";
    sandbox.write("chart/templates/probe.yaml", hook);
    sandbox.sh("helm install shop ./chart
         for file in a b; do helm template shop ./chart --set timeout=45s >$file.yaml; done");
    let (timeout, edition) = (
        change("ConfigMap/shop", "timeout"),
        change("ConfigMap/shop", "edition"),
    );
    sandbox
        .check("--rendered shop=a.yaml")
        .report()
        .assert_only(&[timeout.clone(), edition]);
    let both = sandbox.check("--rendered shop=a.yaml --rendered shop=b.yaml");
    let report = both.report();
    report.assert_only(&[timeout]);
    assert_eq!(report.scope["objects"], 1, "the hook was not compared");
}

#[test]
fn a_values_file_is_read_as_the_helm_of_each_release_reads_it() {
    for (deployer, usual) in [("helm3", "helm4"), ("helm4", "helm3")] {
        let sandbox = Sandbox::new();
        write_chart(&sandbox, "chart", "1.0.0", "first");
        write_spec(&sandbox, "chart: ./chart, valueYamlFiles: [two.yaml]");
        sandbox.write("two.yaml", "timeout: 1s\n---\ntimeout: 2s\n");
        sandbox.sh(&format!(
            "mkdir helms; ln -s $(which helm) helms/helm3; ln -s $(which helm4) helms/helm4
             ln -s {usual} helms/helm; helms/{deployer} install shop ./chart --values two.yaml"
        ));
        let run = sandbox.check(SPEC).env("PATH", sandbox.path("helms"));
        run.report().assert_clean();
    }
}

#[test]
fn nulls_that_another_minor_version_renders_differently_are_unknown() {
    let mut sandbox = installed_release("helm");
    sandbox.write(
        "chart/values.yaml",
        "timeout: 30s\nsettings: {port: 80, proxy: null}\n",
    );
    sandbox.write(
        "chart/templates/all.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: all}, \
         data: {json: {{ toJson .Values.settings | quote }} } }",
    );
    sandbox.sh("helm upgrade shop ./chart");
    sandbox.replace("chart/values.yaml", "proxy: null", "proxy: none");
    let nulls = change("ConfigMap/all", "json");
    sandbox
        .check(SPEC)
        .report()
        .assert_only(std::slice::from_ref(&nulls));

    // It stands for a version that drops nulls, as 4.2 does and 4.1 does not.
    sandbox.replace("chart/values.yaml", "proxy: none", "proxy: null");
    sandbox.write_script(
        "../bin/newer",
        r#"[ "$1" = version ] && exec echo v3.99.0; exec helm4 "$@""#,
    );
    sandbox.set_env("HELM_BIN", "newer");
    sandbox.check(SPEC).report().assert_only(&[nulls.unknown()]);
}
