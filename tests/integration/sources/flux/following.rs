//! What holds for any app: how far it is followed, and what becomes of one that cannot be.

use super::{OFFLINE, SOURCE, branch, config_map, fleet, kustomization, offline, sh};
use crate::sources::{assert_passes_over, source_of};
use crate::support::report::{change, drift};
use crate::support::workspace::Workspace;

/// Each app deploys one ConfigMap of its name.
fn with_apps(names: &[&str], more: &str) -> Workspace {
    let workspace = fleet();
    for name in names {
        workspace.write(&format!("cluster/{name}.yaml"), kustomization(name, more));
        workspace.write(
            &format!("{name}/map.yaml"),
            config_map(name, "shop", "level: info"),
        );
    }
    workspace
}

#[test]
fn only_what_the_branch_touches_is_built() {
    let mut workspace = with_apps(&["api", "web", "mail"], "targetNamespace: shop");
    branch(&workspace);
    workspace.count_runs("kustomize");
    workspace.replace("web/map.yaml", "info", "trace");
    offline(&workspace).assert_only(&[change("ConfigMap/web", "level")]);
    let runs = workspace.read("../runs");
    let folders = Vec::from_iter(runs.lines().map(|it| it.contains("/web ")));
    assert_eq!(folders, [true, true], "{runs}");
    assert_eq!(sh(&workspace, "git status --short"), " M web/map.yaml\n");
}

#[test]
fn a_variable_is_found_in_any_app_and_a_change_points_at_it() {
    let from = "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}";
    let workspace = with_apps(&["settings"], "");
    workspace.write("cluster/web.yaml", kustomization("web", from));
    workspace.write(
        "web/map.yaml",
        config_map("web", "shop", "host: web.${DOMAIN}"),
    );
    let variables = "ZONE: a\n  DOMAIN: old.example.com";
    workspace.write(
        "settings/vars.yaml",
        config_map("vars", "flux-system", variables),
    );
    branch(&workspace);
    workspace.replace("settings/vars.yaml", "ZONE: a", "ZONE: b");
    workspace.replace("settings/vars.yaml", "old.", "new.");
    let (report, host) = (offline(&workspace), change("ConfigMap/web", "host"));
    let own = ["ZONE", "DOMAIN"].map(|key| change("ConfigMap/vars", key));
    report.assert_only(&[&own[..], std::slice::from_ref(&host)].concat());
    assert_eq!(source_of(&report, &host), "settings/vars.yaml:7");

    // The app that has the variables is rendered for the one that needs them.
    sh(&workspace, "git checkout -q .");
    workspace.replace("web/map.yaml", "web.$", "www.$");
    let report = offline(&workspace);
    assert!(
        report.outcome.stdout.contains("www.old.example.com"),
        "{report}"
    );
}

#[test]
fn a_cycle_ends_and_a_broken_app_hides_no_other() {
    let workspace = with_apps(&["api", "web", "mail"], "");
    workspace.write("api/next.yaml", kustomization("web", ""));
    workspace.write("web/next.yaml", kustomization("api", ""));
    branch(&workspace);
    workspace.replace("web/map.yaml", "info", "trace");
    workspace.write("mail/values.yaml", "replicas: 2");
    let report = offline(&workspace);
    report.assert_findings(&[change("ConfigMap/web", "level")]);
    report.assert_unchecked("mail/values.yaml");
}

#[test]
fn the_apps_of_two_clusters_do_not_pass_for_those_of_one() {
    let workspace = with_apps(&["web"], "");
    let staging = kustomization("web", "").replace("./web", "./staging");
    workspace.write("cluster/with-staging.yaml", staging);
    workspace.write("staging/map.yaml", config_map("web", "shop", "level: info"));
    branch(&workspace);
    workspace.replace("web/map.yaml", "info", "trace");
    offline(&workspace).assert_unchecked("the one in cluster/web.yaml is not followed");
}

#[test]
fn a_kustomization_that_lists_apps_is_followed_though_it_is_unedited() {
    let workspace = with_apps(&["web"], "");
    workspace.write(
        "cluster/kustomization.yaml",
        "resources: [source.yaml, web.yaml]",
    );
    branch(&workspace);
    workspace.replace("web/map.yaml", "info", "trace");
    offline(&workspace).assert_only(&[change("ConfigMap/web", "level")]);
}

#[test]
fn an_edit_that_breaks_an_included_kustomization_is_seen() {
    let workspace = with_apps(&["web"], "");
    workspace.write("web/kustomization.yaml", "resources: [../common]");
    workspace.write("common/kustomization.yaml", "resources: [../web/map.yaml]");
    branch(&workspace);
    workspace.write("common/kustomization.yaml", "resources: [");
    let report = offline(&workspace);
    report
        .assert_findings(&[])
        .assert_unchecked("common/kustomization.yaml");
}

#[test]
fn another_repository_is_unchecked_only_if_the_branch_touches_it() {
    let workspace = with_apps(&["web"], "");
    workspace.write("cluster/source.yaml", SOURCE.replace("acme/", "vendor/"));
    branch(&workspace);
    workspace.replace("web/map.yaml", "info", "trace");
    let report = offline(&workspace);
    report.assert_only(&[]);
    assert_passes_over(&report, "not in this checkout");

    workspace.replace("cluster/source.yaml", "branch: main", "branch: next");
    offline(&workspace).assert_unchecked("git.example.com/vendor/fleet");
}

#[test]
fn a_pinned_app_moves_with_its_tag_and_not_with_the_branch() {
    let workspace = with_apps(&["web"], "");
    workspace.write(
        "cluster/source.yaml",
        SOURCE.replace("branch: main", "tag: v1"),
    );
    branch(&workspace);
    workspace.replace("web/map.yaml", "info", "trace");
    sh(&workspace, "git tag v1 && commit edit && git tag v2");
    offline(&workspace)
        .assert_only(&[])
        .assert_warns("follows v1");

    workspace.replace("cluster/source.yaml", "v1}", "v2}");
    let level = change("ConfigMap/web", "level");
    let report = offline(&workspace);
    report.assert_only(&[level.clone(), change("GitRepository/fleet", "tag")]);
    assert_eq!(source_of(&report, &level), "cluster/source.yaml:5");
}

#[test]
fn the_record_is_the_applied_commit_whatever_the_source_follows() {
    for reference in ["branch: production", "semver: 1.x"] {
        let workspace = with_apps(&["web"], "");
        let applied = sh(&workspace, "commit applied && git rev-parse HEAD");
        workspace.replace("web/map.yaml", "info", "debug");
        sh(&workspace, "commit newer && git branch production");
        let check = |commit: &str| {
            let status = format!("status: {{lastAppliedRevision: 'x@sha1:{commit}'}}\n");
            let live = [
                SOURCE.replace("branch: main", reference),
                kustomization("web", "") + &status,
                config_map("web", "shop", "level: trace"),
            ];
            workspace.write("../live.yaml", live.concat());
            workspace.check("--flux --live ../live.yaml").report()
        };
        let report = check(applied.trim());
        assert_eq!(report.find(&drift("ConfigMap/web", "level")).before, "info");
        assert!(
            !check(&"1".repeat(40))
                .assert_findings(&[])
                .unchecked
                .is_empty()
        );
    }
}

#[test]
fn a_suspended_app_deploys_nothing_and_its_children_go_on() {
    let workspace = with_apps(&["teams"], "suspend: true");
    workspace.write("teams/web.yaml", kustomization("web", ""));
    workspace.write("web/map.yaml", config_map("web", "shop", "level: info"));
    branch(&workspace);
    workspace.write("teams/web.yaml", kustomization("web", "namePrefix: new-"));
    workspace.replace("web/map.yaml", "info", "trace");
    let report = offline(&workspace);
    report.assert_warns("flux-system/teams is suspended");
    let prefix = change("Kustomization/web", "namePrefix");
    report.assert_only(&[change("ConfigMap/web", "level"), prefix]);
}

#[test]
fn only_an_app_that_runs_deletes_what_leaves_it() {
    for (suspended, is_deleted) in [("api", false), ("web", true)] {
        let workspace = with_apps(&["api", "web"], "");
        let file = format!("cluster/{suspended}.yaml");
        workspace.write(&file, kustomization(suspended, "suspend: true"));
        workspace.write("api/.keep", "");
        branch(&workspace);
        for edit in ["git mv api/map.yaml web/api.yaml", "rm web/api.yaml"] {
            sh(&workspace, edit);
            let text = workspace.check(OFFLINE).run().stdout;
            assert_eq!(text.contains("Deploying deletes"), is_deleted, "{text}");
            assert!(!text.contains("Objects move"), "{text}");
        }
    }
}

#[test]
fn an_app_that_cannot_be_built_is_unchecked_if_it_may_lead_to_an_edit() {
    let workspace = with_apps(&["teams", "api"], "");
    workspace.replace("cluster/teams.yaml", "prune: true", "targetNamespace: a");
    workspace.write("teams/web.yaml", kustomization("web", ""));
    workspace.write("web/map.yaml", config_map("web", "shop", "level: info"));
    sh(&workspace, "rm ../bin/kustomize");
    workspace.write_script("../bin/kustomize", "exit 1");
    branch(&workspace);
    workspace.write("README.md", "The fleet");
    workspace.replace("api/map.yaml", "info", "trace");
    offline(&workspace).assert_only(&[change("ConfigMap/api", "level")]);
    workspace.replace("web/map.yaml", "info", "trace");
    offline(&workspace).assert_unchecked("cannot be rendered");
}

#[test]
fn a_suspension_in_the_cluster_lasts_unless_the_branch_ends_it() {
    for (in_base, is_overwritten) in [("", false), ("suspend: true", true)] {
        let workspace = with_apps(&["web"], in_base);
        branch(&workspace);
        workspace.write("cluster/web.yaml", kustomization("web", ""));
        let edited = config_map("web", "shop", "level: trace");
        let live = [SOURCE, &kustomization("web", "suspend: true"), &edited];
        workspace.write("../live.yaml", live.concat());
        let report = workspace
            .check("--manifests cluster --base-ref main --live ../live.yaml")
            .report();
        let level = report.find(&drift("ConfigMap/web", "level"));
        assert_eq!(level.overwritten, Some(is_overwritten), "{report}");
    }
}

#[test]
fn force_turns_a_refusal_into_a_replacement() {
    for (more, fails) in [("", true), ("force: true", false)] {
        let workspace = with_apps(&["web"], more);
        let fixed = config_map("web", "shop", "level: info") + "immutable: true";
        workspace.write("web/map.yaml", fixed);
        branch(&workspace);
        workspace.replace("web/map.yaml", "info", "trace");
        let report = offline(&workspace).outcome.stdout;
        assert_eq!(report.contains(r#""failsDeploy": true"#), fails, "{report}");
    }
}

#[test]
fn an_object_that_moves_between_apps_may_be_deleted_on_the_way() {
    let workspace = with_apps(&["api", "web"], "");
    branch(&workspace);
    sh(
        &workspace,
        "git mv api/map.yaml web/api.yaml && touch api/.keep",
    );
    offline(&workspace)
        .assert_only(&[])
        .assert_warns("move from the Kustomization");
}

#[test]
fn an_app_for_another_cluster_shows_its_changes_and_no_drift() {
    let workspace = with_apps(&["web"], "kubeConfig: {secretRef: {name: edge}}");
    branch(&workspace);
    workspace.replace("web/map.yaml", "info", "trace");
    sh(&workspace, "cat cluster/* >../live.yaml");
    let report = workspace
        .check("--manifests cluster --base-ref main --live ../live.yaml")
        .report();
    report.assert_only(&[change("ConfigMap/web", "level")]);
    assert!(
        report.outcome.stdout.contains(r#""cluster": "edge""#),
        "{report}"
    );
}

#[test]
fn an_artifact_that_is_cut_out_of_the_repository_is_read_from_it() {
    let workspace = fleet();
    let generator = "
apiVersion: source.extensions.fluxcd.io/v1beta1
kind: ArtifactGenerator
metadata: {name: parts, namespace: flux-system}
spec:
  sources: [{alias: all, kind: GitRepository, name: fleet}]
  artifacts: [{name: part, copy: [{from: '@all/apps/web/**', to: '@artifact/web/'}]}]
";
    let app = kustomization("web", "")
        .replace("GitRepository, name: fleet", "ExternalArtifact, name: part");
    workspace.write("cluster/web.yaml", generator.to_owned() + &app);
    workspace.write(
        "apps/web/map.yaml",
        config_map("web", "shop", "level: info"),
    );
    branch(&workspace);
    workspace.replace("apps/web/map.yaml", "info", "trace");
    offline(&workspace).assert_only(&[change("ConfigMap/web", "level")]);
}

#[test]
fn what_flux_would_refuse_is_foreseen() {
    let workspace = with_apps(&["web"], "postBuild: {substitute: {TIER: gold}}");
    workspace.replace("web/map.yaml", "info", "a${OLD}-info");
    branch(&workspace);
    workspace.replace("web/map.yaml", "info", "${NEW}");
    let bare = config_map("bare", "shop", "a: b").replace(", namespace: shop", "");
    workspace.write("web/bare.yaml", bare);
    let report = offline(&workspace).outcome.stdout;
    assert!(report.contains("Flux has no default"), "{report}");
    // What the base has too is not the branch's to mend.
    assert!(
        report.contains("${NEW} has no value") && !report.contains("${OLD}"),
        "{report}"
    );
}

#[test]
fn an_untrusted_app_reads_nothing_outside_the_checkout() {
    let workspace = with_apps(&["web"], "");
    workspace.write(
        "../private/map.yaml",
        config_map("private", "shop", "word: walrus-kettle"),
    );
    workspace.write(
        "../private/kustomization.yaml",
        "{kind: Component, resources: [map.yaml]}",
    );
    branch(&workspace);
    for edit in [
        "sed -i 's|./web|../private|' cluster/web.yaml",
        "echo '  components: [../../private]' >>cluster/web.yaml",
        "echo 'resources: [../../private/map.yaml]' >web/kustomization.yaml",
        "rm -r web && ln -s ../private web",
        "echo 'generators: [map.yaml]' >web/kustomization.yaml",
    ] {
        sh(
            &workspace,
            &format!("git reset -q --hard && git clean -qfd && {edit}"),
        );
        let arguments = "--manifests cluster --base-ref main --offline --untrusted";
        let report = workspace.check(arguments).report();
        report.assert_unchecked("cannot be rendered");
        assert!(
            !report.outcome.stdout.contains("walrus"),
            "{edit}\n{report}"
        );
    }
}
