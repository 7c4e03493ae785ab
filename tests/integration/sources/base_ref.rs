//! `--base-ref`, and the Action's default for it.

use crate::support::report::change;
use crate::support::run::Run;
use crate::support::workspace::Workspace;

fn config_map(name: &str, level: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: shop}}\n\
         data: {{level: {level}}}\n"
    )
}

fn git(workspace: &Workspace, script: &str) {
    let mut shell = workspace.command("bash");
    let commit = "git add .; git -c user.name=a -c user.email=a@example.com commit -qm a";
    shell.args(["-ec", &format!("commit() {{ {commit}; }}\n{script}")]);
    Run::new(shell).run().assert_exit(0);
}

/// `main` is deployed, and the branch changes a value.
fn on_a_branch() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("../live.yaml", config_map("api", "info"));
    workspace.write("deploy/api.yaml", config_map("api", "info"));
    workspace.write(".gitignore", "/out\n");
    workspace.write(".gitattributes", "deploy export-ignore\n");
    git(
        &workspace,
        "git init -qb main; commit; git switch -qc branch
         sed -i s/info/warn/ deploy/api.yaml; commit",
    );
    workspace
}

fn check(workspace: &Workspace, arguments: &str) -> Run {
    workspace.check(&format!("{arguments} --live ../live.yaml"))
}

#[test]
fn the_base_comes_from_git_and_nothing_is_left_behind() {
    let workspace = on_a_branch();
    let before = workspace.files("..");
    for arguments in [
        "-f deploy --base-ref main",
        "-f deploy/api.yaml --base-ref HEAD~1",
        "-f . --default-base-ref main",
    ] {
        check(&workspace, arguments)
            .report()
            .assert_findings(&[change("ConfigMap/api", "level")]);
    }
    assert!(workspace.files("..") == before);
}

#[test]
fn a_path_that_the_base_lacks_is_new_and_an_emptied_one_is_deleted() {
    let workspace = on_a_branch();
    workspace.write("more/web.yaml", config_map("web", "info"));
    workspace.write("deploy/api.yaml", "");
    let report = check(&workspace, "-f deploy -f more --base-ref main").report();
    assert_eq!(report.find(&change("ConfigMap/web", "")).edit, "added");
    assert_eq!(report.find(&change("ConfigMap/api", "")).edit, "removed");

    git(&workspace, "rm -r deploy");
    let report = check(&workspace, "-f deploy --base-ref main").report();
    assert_eq!(report.find(&change("ConfigMap/api", "")).edit, "removed");
    check(&workspace, "-f absent --base-ref main")
        .run()
        .assert_refused("no such file");
}

#[test]
fn the_base_adds_no_remark_twice_and_its_files_are_named_as_in_git() {
    let workspace = on_a_branch();
    workspace.write("deploy/values.yaml", "replicas: 3");
    let encrypted = |name| config_map(name, "info") + "sops: {mac: a}\n";
    workspace.write("deploy/both.yaml", encrypted("'ENC[both]'"));
    workspace.write("deploy/old.yaml", encrypted("'ENC[old]'"));
    git(&workspace, "commit; rm deploy/old.yaml");
    let report = check(&workspace, "-f deploy --base-ref HEAD").report();
    report.assert_unchecked("HEAD:deploy/old.yaml");
    assert_eq!(report.unchecked.len(), 2, "{report}");
    let text = check(&workspace, "-f deploy --base-ref HEAD").run().stdout;
    assert!(text.contains("no manifests (1)"), "{text}");

    workspace.write("deploy/broken.yaml", "apiVersion: [");
    git(&workspace, "commit; rm deploy/broken.yaml");
    check(&workspace, "-f deploy --base-ref HEAD")
        .run()
        .assert_refused("HEAD:deploy/broken.yaml");
}

#[test]
fn a_shallow_clone_is_told_what_to_fetch() {
    let workspace = on_a_branch();
    git(&workspace, "git clone -q --depth 1 \"file://$PWD\" clone");
    let fetch = "git fetch --depth=1 origin main:refs/remotes/origin/main";
    check(&workspace, "-f clone/deploy --base-ref main")
        .run()
        .assert_refused(fetch);
    git(&workspace, &format!("cd clone; {fetch}"));
    check(&workspace, "-f clone/deploy --base-ref main")
        .report()
        .assert_findings(&[change("ConfigMap/api", "level")]);
}

#[test]
fn the_default_is_unchecked_where_the_flag_is_refused() {
    let workspace = on_a_branch();
    for folder in ["out", "../elsewhere"] {
        workspace.write(&format!("{folder}/api.yaml"), config_map("api", "warn"));
    }
    for (path, reference, words) in [
        ("out", "main", "generated"),
        ("../elsewhere", "main", "not in a git repository"),
        ("deploy", "absent", "no commit"),
    ] {
        check(&workspace, &format!("-f {path} --base-ref {reference}"))
            .run()
            .assert_refused(words);
        let report = check(
            &workspace,
            &format!("-f {path} --default-base-ref {reference}"),
        )
        .report();
        assert_eq!(report.assert_unchecked(words).findings.len(), 1, "{report}");
    }
}

#[test]
fn the_default_is_unchecked_for_a_file_that_the_job_has_filled_in() {
    let workspace = on_a_branch();
    git(
        &workspace,
        "sed -i s/warn/LEVEL/ deploy/api.yaml; commit; sed -i s/LEVEL/info/ deploy/api.yaml",
    );
    let report = check(&workspace, "-f deploy --default-base-ref HEAD").report();
    report
        .assert_findings(&[])
        .assert_unchecked("differs from what git has");
}

#[test]
fn the_base_has_each_submodule_as_it_was() {
    let workspace = Workspace::new();
    workspace.write("../live.yaml", config_map("api", "info"));
    workspace.write("../shared/api.yaml", config_map("api", "info"));
    workspace.write(
        "deploy/kustomization.yaml",
        "resources: [../vendor/api.yaml]",
    );
    git(
        &workspace,
        "export GIT_ALLOW_PROTOCOL=file
         (cd ../shared; git init -qb main; commit)
         git init -qb main; git submodule -q add \"file://$PWD/../shared\" vendor; commit
         (cd ../shared; sed -i s/info/warn/ api.yaml; commit)
         git switch -qc branch; git submodule -q update --remote; commit
         git clone -q --recurse-submodules --shallow-submodules . ../clone",
    );
    for arguments in [
        "-f deploy --base-ref",
        "-f deploy --default-base-ref",
        "-f vendor --base-ref",
    ] {
        check(&workspace, &format!("{arguments} main"))
            .report()
            .assert_only(&[change("ConfigMap/api", "level")]);
    }
    check(&workspace, "-f ../clone/deploy --base-ref main")
        .run()
        .assert_refused("git -C vendor fetch origin");
}

#[test]
fn a_base_among_the_flags_goes_with_the_configured_manifests() {
    let workspace = on_a_branch();
    workspace.write("../base.yaml", config_map("api", "info"));
    for base in ["", ", baseRef: HEAD", ", baseManifests: [deploy]"] {
        workspace.write(
            "driftsift.yaml",
            format!("{{version: 1, sources: {{manifests: [deploy]{base}}}}}"),
        );
        for arguments in ["--base-manifests ../base.yaml", "--base-ref main"] {
            check(&workspace, arguments)
                .report()
                .assert_only(&[change("ConfigMap/api", "level")]);
        }
    }
}
