//! Kustomizations, built by the real kustomize and kubectl.

use super::source_of;
use crate::cases::prepare;
use crate::support::report::{change, drift};
use crate::support::workspace::Workspace;

const SETTINGS: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: shop}
data: {level: info}
";

/// A base, and a dump in which its ConfigMap has been edited.
fn with_base() -> Workspace {
    let workspace = Workspace::new().with_tools();
    workspace.write("apps/base/kustomization.yaml", "resources: [settings.yaml]");
    workspace.write("apps/base/settings.yaml", SETTINGS);
    workspace.write("live.yaml", SETTINGS.replace("info", "trace"));
    workspace
}

#[test]
fn an_overlay_through_a_night_and_a_pull_request() {
    let mut sandbox = prepare("sources/kustomize-overlay-against-main.yaml");
    sandbox.add_tools("kustomize");
    let (image, replicas) = (
        drift("Deployment/prod-web", "image"),
        change("Deployment/prod-web", "replicas"),
    );
    for arguments in ["prod", "prod/kustomization.yaml", ".", "prod --untrusted"] {
        let report = sandbox
            .check(&format!("--base-ref main --manifests {arguments}"))
            .report();
        report.assert_only(&[image.clone(), replicas.clone()]);
        assert_eq!(source_of(&report, &image), "base/web.yaml:13");
        assert_eq!(source_of(&report, &replicas), "prod/replicas.yaml:4");
    }
    sandbox.sh("kustomize build prod | kubectl apply -f -");
    sandbox.check("--manifests prod").report().assert_clean();
}

#[test]
fn only_a_list_of_files_can_do_without_a_program() {
    let workspace = with_base();
    let check = || {
        workspace
            .check("--manifests apps/base --live live.yaml")
            .env("PATH", workspace.path("../bin"))
    };
    check()
        .report()
        .assert_only(&[drift("ConfigMap/settings", "level")]);
    workspace.write(
        "apps/base/kustomization.yaml",
        "{resources: [settings.yaml], namePrefix: a-}",
    );
    check()
        .run()
        .assert_refused("neither kustomize nor kubectl");
}

#[test]
fn a_build_that_fails_gives_the_programs_message() {
    let workspace = with_base();
    workspace.write("apps/base/kustomization.yaml", "resources: [absent.yaml]");
    workspace
        .check("--manifests apps/base --live live.yaml")
        .run()
        .assert_refused("absent.yaml");
}

#[test]
fn an_untrusted_kustomization_reaches_nothing_outside_the_checkout() {
    let workspace = with_base();
    workspace.write("../home/base/kustomization.yaml", "resources: []");
    for kustomization in [
        "resources: [../../../home/base]",
        "Bases: [../../../home/base]",
        "resources: ['https://git.example.invalid/base']",
        "configMapGenerator: [{name: a, files: [a=../../../home/base/kustomization.yaml]}]",
        "helmCharts: [{name: a}]",
        "transformers: [settings.yaml]",
    ] {
        workspace.write("apps/base/kustomization.yaml", kustomization);
        let run = workspace
            .check("--manifests apps --untrusted --live live.yaml")
            .env("PATH", workspace.path("../bin"));
        run.run().assert_refused("--untrusted");
    }
}

#[test]
fn a_kustomize_that_knows_only_helm_3_is_given_that() {
    let workspace = with_base();
    workspace.write(
        "app/kustomization.yaml",
        "helmCharts: [{name: shop, releaseName: shop}]",
    );
    workspace.write(
        "app/charts/shop/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0}",
    );
    workspace.write("app/charts/shop/values.yaml", "{}");
    workspace.write("app/charts/shop/templates/settings.yaml", SETTINGS);
    workspace.write_script("../bin/helm3", r#"exec helm "$@""#);
    let run = workspace.check("--manifests app --live live.yaml");
    let report = run.env("HELM_BIN", "helm4").report();
    report.assert_only(&[drift("ConfigMap/settings", "level")]);
}

#[test]
fn what_the_branch_leaves_alone_is_built_once_for_it_and_the_base() {
    let mut workspace = with_base();
    workspace.add_tools("kustomize");
    for overlay in ["prod", "test"] {
        workspace.write(&format!("apps/{overlay}/motd"), "welcome");
        workspace.write(
            &format!("apps/{overlay}/kustomization.yaml"),
            format!(
                "{{resources: [../base], namespace: {overlay}, configMapGenerator: \
                 [{{name: motd, files: [motd], options: {{disableNameSuffixHash: true}}}}]}}"
            ),
        );
    }
    let commit = workspace.bash("git init -q -b main && commit base");
    commit.run().assert_exit(0);
    workspace.count_runs("kustomize");
    let check = || {
        workspace.write("../runs", "");
        let arguments = "--manifests apps --base-ref main --offline";
        let report = workspace.check(arguments).report();
        (report, workspace.runs_of("build"))
    };

    workspace.write("README.md", "The shop");
    let (report, builds) = check();
    report.assert_only(&[]).assert_exit(0);
    assert_eq!(builds, 0);

    // What an overlay takes from outside its folder counts too.
    workspace.replace("apps/base/settings.yaml", "info", "debug");
    let overlay = workspace.check("--manifests apps/test --base-ref main --offline");
    overlay
        .report()
        .assert_only(&[change("ConfigMap/settings", "level")]);
    workspace.replace("apps/base/settings.yaml", "debug", "info");

    workspace.write("apps/prod/motd", "closed");
    let (report, builds) = check();
    report.assert_only(&[change("ConfigMap/motd", "motd")]);
    assert_eq!(builds, 3);

    workspace.replace("apps/base/settings.yaml", "info", "debug");
    let (report, builds) = check();
    assert_eq!((report.findings.len(), builds), (3, 4), "{report}");

    workspace.replace("apps/base/settings.yaml", "debug", "info");
    workspace.write("apps/test/kustomization.yml", "resources: []");
    let twins = workspace.check("--manifests apps/test --base-ref main --offline");
    twins.run().assert_refused("multiple kustomization files");
}
