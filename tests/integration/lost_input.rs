//! Every object in a file is checked, counted or refused with a message.

use serde_json::{Value, json};

use crate::support::report::{Report, drift};
use crate::support::run::Outcome;
use crate::support::samples::gzip;
use crate::support::stack;
use crate::support::workspace::Workspace;

const FORBIDDEN: &str = "Error from server (Forbidden): configmaps is forbidden\n";

fn object(name: &str, value: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "namespace": "shop"}, "data": {"key": value}})
}

fn yaml(name: &str) -> String {
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: shop}}\ndata: {{key: old}}\n"
    )
}

fn item(name: &str) -> String {
    format!("- {}\n", yaml(name).trim().replace('\n', "\n  "))
}

/// `deploy/` has an object that is as declared. The cluster has it, and one called `edited`.
fn workspace() -> Workspace {
    let workspace = Workspace::new();
    let items = [object("kept", "old"), object("edited", "new")];
    workspace.write(
        "live.json",
        json!({"apiVersion": "v1", "kind": "List", "items": items}),
    );
    workspace.write("deploy/kept.yaml", yaml("kept"));
    workspace
}

fn check(workspace: &Workspace) -> Report {
    workspace.check("-f deploy --live live.json").report()
}

fn run_with(name: &str, bytes: impl AsRef<[u8]>) -> Outcome {
    let workspace = workspace();
    workspace.write_bytes(&format!("deploy/{name}"), bytes.as_ref());
    workspace.check("-f deploy --live live.json -o json").run()
}

#[test]
fn objects_that_run_together_are_refused() {
    let list = |items: String| format!("apiVersion: v1\nitems:\n{items}kind: List\n");
    let merging = |name| yaml(name).replace("{key: old}", "{<<: {key: old}}");
    for text in [
        format!(
            "{}---\n{}{}",
            merging("other"),
            yaml("edited"),
            yaml("kept")
        ),
        format!("<<: {{}}\n{}{}", yaml("edited"), yaml("kept")),
        list(item("edited")) + &list(item("kept")),
        yaml("edited") + &list(item("kept")),
        list(item("edited") + &item("kept").replacen('-', " ", 1)),
    ] {
        run_with("app.yaml", text)
            .assert_refused("app.yaml")
            .assert_refused("two objects");
    }
}

#[test]
fn a_list_that_is_cut_off_is_refused() {
    for end in ["", "kind: Li"] {
        run_with(
            "app.yaml",
            format!("apiVersion: v1\nitems:\n{}{end}", item("edited")),
        )
        .assert_refused("truncated");
    }
}

#[test]
fn arrays_and_compressed_files_are_checked() {
    let pulled = "Pulled: example.com/charts/web:1.0.0\nDigest: sha256:00\n";
    for (name, bytes) in [
        ("app.yaml.gz", gzip(yaml("edited").as_bytes())),
        (
            "app.json",
            format!("[\n{}\n]", object("edited", "old")).into(),
        ),
        ("app.yaml", item("edited").into()),
        (
            "app.yaml",
            format!("{pulled}---\n{}{pulled}", yaml("edited")).into(),
        ),
    ] {
        Report::from_outcome(run_with(name, bytes))
            .assert_only(&[drift("ConfigMap/edited", "key")]);
    }
}

#[test]
fn what_helm_says_about_a_registry_may_be_piped() {
    let text = format!(
        "Pulled: example.com/web:1\nDigest: sha256:00\n---\n{}",
        yaml("kept")
    );
    workspace()
        .check("-f - --live live.json")
        .stdin(text)
        .report()
        .assert_clean();
}

#[test]
fn a_folders_other_files_do_not_end_the_run() {
    let workspace = workspace();
    workspace.write_bytes("deploy/prices.yaml", b"name: caf\xe9\n");
    workspace.write(
        "deploy/ci.yaml",
        "kind: pipeline\nmetadata: {name: build}\n",
    );
    for (link, target) in [("result", "nowhere"), ("up", ".")] {
        std::os::unix::fs::symlink(target, workspace.path("deploy").join(link)).unwrap();
    }
    check(&workspace).assert_clean().assert_warns("ci.yaml");
}

#[test]
fn a_link_to_a_manifest_that_is_not_there_is_unchecked() {
    let workspace = workspace();
    std::os::unix::fs::symlink("nowhere", workspace.path("deploy/gone.yaml")).unwrap();
    check(&workspace)
        .assert_unchecked("gone.yaml")
        .assert_exit(3);
}

#[test]
fn a_manifest_that_cannot_be_read_still_does() {
    run_with(
        "app.yaml",
        [yaml("edited").as_bytes(), b"# caf\xe9"].concat(),
    )
    .assert_refused("UTF-8");
    run_with("app.yaml", yaml("edited").replace("apiVersion: v1\n", ""))
        .assert_refused("apiVersion");
}

#[test]
fn a_programs_warnings_are_left_out() {
    for text in [object("edited", "old").to_string(), yaml("edited")] {
        Report::from_outcome(run_with("app.yaml", format!("Warning: v1 is old\n{text}")))
            .assert_only(&[drift("ConfigMap/edited", "key")]);
    }
}

#[test]
fn a_render_that_ends_in_an_error_is_refused() {
    let error = "Error: template: web/b.yaml:3: nil pointer\n\nUse --debug flag to render out\n";
    for (printed, line) in [(yaml("edited"), "line 5"), (String::new(), "line 1")] {
        run_with("app.yaml", printed.clone() + error).assert_refused(line);
        let workspace = workspace();
        workspace.write("app.yaml", printed + error);
        for source in ["-f", "-f deploy --base-manifests", "--rendered shop/web="] {
            let arguments = format!("{source} app.yaml --live live.json").replace("= ", "=");
            let outcome = workspace.check(&arguments).run();
            outcome
                .assert_refused("reported an error")
                .assert_hides("nil pointer");
        }
    }
    Report::from_outcome(run_with(
        "german.yaml",
        "error: Fehler\nsaved: Gespeichert\n",
    ))
    .assert_clean();
}

#[test]
fn a_file_that_people_write_has_no_lines_to_skip() {
    let workspace = workspace();
    workspace.write("driftsift.yaml", "target: production\n{\"version\": 1}\n");
    workspace
        .check("-f deploy --live live.json")
        .run()
        .assert_refused("driftsift.yaml");
}

#[test]
fn what_a_dump_with_an_error_lacks_is_not_deleted() {
    let workspace = workspace();
    workspace.write("deploy/absent.yaml", yaml("absent"));
    let dump = workspace.read("live.json");
    for text in [format!("{FORBIDDEN}{dump}"), format!("{dump}\n{FORBIDDEN}")] {
        workspace.write("live.json", text);
        let outcome = workspace.check("-f deploy --live live.json").run();
        outcome.assert_refused("incomplete");
    }
    workspace.write(
        "live.json",
        format!("{dump}\nError from server (NotFound): absent\n"),
    );
    check(&workspace).assert_only(&[drift("ConfigMap/absent", "")]);
}

#[test]
fn what_follows_a_dumps_json_is_not_dropped() {
    let workspace = workspace();
    let dump = workspace.read("live.json");
    workspace.write("live.json", format!("{dump}\n---\n{}", yaml("third")));
    workspace.write("deploy/third.yaml", yaml("third"));
    check(&workspace).assert_clean();
}

#[test]
fn a_stack_with_nothing_to_check_is_not_clean() {
    let workspace = workspace();
    workspace.write("stack.json", stack::export(&json!({}), []));
    let report = workspace
        .check("--stack stack.json --live live.json")
        .report();
    report
        .assert_unchecked("no Kubernetes object")
        .assert_exit(3);
}

#[test]
fn objects_that_are_all_missing_from_the_default_namespace_get_a_hint() {
    let workspace = workspace();
    let hints = || {
        let report = workspace
            .check("-f app.yaml -n shop --live live.json")
            .report();
        report.warnings.iter().any(|it| it.contains("--namespace"))
    };
    let unplaced = |name| yaml(name).replace(", namespace: shop", "") + "---\n";
    workspace.write("app.yaml", unplaced("one") + &unplaced("two"));
    assert!(hints());
    workspace.write("app.yaml", unplaced("one") + &unplaced("kept"));
    assert!(!hints());
    workspace.write("app.yaml", yaml("one"));
    assert!(!hints());
}

#[test]
fn roles_for_a_source_that_is_partly_unchecked_are_not_called_complete() {
    let workspace = Workspace::recording("preview-without-sames");
    let outcome = workspace
        .driftsift("rbac --preview preview.json --live live.yaml")
        .run();
    assert!(
        outcome.assert_exit(3).stderr.contains("incomplete"),
        "{outcome}"
    );
}
