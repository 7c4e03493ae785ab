use super::*;

fn whole(kind: &str, name: &str, edit: &str) -> Value {
    let resource = object("v1", kind, name);
    change(
        name,
        json!({"resource": resource, "path": null, "before": null, "after": null, "edit": edit}),
    )
}

fn release(fields: Value) -> Value {
    let mut release = change("release", fields);
    release["resource"] = object("helm.sh/v3", "Release", "api");
    release
}

#[test]
fn consequences_come_first_and_then_the_chart() {
    let page = comment(vec![
        release(json!({"path": "version", "before": "1.0.0", "after": "2.0.0"})),
        change("web", json!({"restarts": true})),
        finding("hot", json!({"overwritten": true})),
        whole("Service", "old", "removed"),
        whole("PersistentVolumeClaim", "data", "removed"),
        whole("Service", "kept", "orphaned"),
        change("job", json!({"path": "spec.parallelism", "replaces": true})),
        change(
            "db",
            json!({"path": "spec.selector.app", "failsDeploy": true, "note": "Delete it first."}),
        ),
    ]);
    let expected = [
        "### ⛔ production: 1 drifted object, 7 changes to 6 objects, and the deploy fails",
        "> [!CAUTION]",
        "> Deploying fails on Deployment `shop/db`, `spec.selector.app`. Delete it first.",
        "> [!WARNING]",
        "> - Deploying deletes 2 objects: PersistentVolumeClaim `shop/data`, Service `shop/old`.",
        "> - Deploying deletes and recreates Deployment `shop/job`.",
        "> - Deploying overwrites a change made in the cluster: Deployment `shop/hot`, `image`.",
        "Deploying restarts Deployment `shop/web`.",
        "The chart of `shop/api`: `1.0.0` → `2.0.0`.",
    ];
    assert_eq!(open_lines(&page)[..expected.len()], expected);
    assert_open(
        &page,
        &["| orphaned | it leaves the deploy and stays in the cluster |"],
    );
}

#[test]
fn what_cannot_be_known_may_happen() {
    let page = comment(vec![
        change("web", json!({"restarts": true})),
        change("web", json!({"verdict": "unknown", "restarts": true})),
        change(
            "api",
            json!({"verdict": "unknown", "restarts": true, "failsDeploy": true}),
        ),
    ]);
    assert_open(
        &page,
        &[
            "Deploying may fail on Deployment `shop/api`",
            "Deploying restarts Deployment `shop/web`. Deploying may restart Deployment `shop/api`.",
        ],
    );
    assert!(!page.contains("the deploy fails"), "{page}");
}

#[test]
fn the_terminal_tells_a_restart_once_for_each_workload() {
    let findings =
        ["spec.a", "spec.b"].map(|path| change("web", json!({"path": path, "restarts": true})));
    let text = crate::report::text::render(&report(findings.to_vec()));
    assert_eq!(text.matches("restarts the pods").count(), 1, "{text}");
}

#[test]
fn a_spurious_difference_still_restarts_pods() {
    let page = comment(vec![change(
        "web",
        json!({"verdict": "spurious", "restarts": true}),
    )]);
    assert_open(
        &page,
        &["no drift", "Deploying restarts Deployment `shop/web`."],
    );
}

#[test]
fn an_ignored_finding_still_fails_the_deploy() {
    let report = report(vec![change(
        "web",
        json!({"verdict": "ignored", "failsDeploy": true}),
    )]);
    assert_open(
        &on_pull_request(&report, usize::MAX),
        &["⛔", "Deploying fails on"],
    );
    let page = Page {
        name: "production",
        reports: &[report],
        missing: &[],
        run_url: None,
        occasion: Occasion::PullRequest,
    };
    assert!(!page.is_clean());
}

#[test]
fn a_checksum_a_default_and_a_failed_release_are_said_plainly() {
    let checksum = json!({
        "path": "spec.template.metadata.annotations[\"checksum/config\"]",
        "before": null, "after": null, "valuesHidden": true, "restarts": true,
    });
    let mut failed = release(json!({
        "path": "status", "before": "deployed", "after": "failed", "failsDeploy": true,
        "note": "The last revision failed. It says: no space left",
    }));
    failed["comparison"] = "drift".into();
    let page = comment(vec![
        change("web", checksum),
        release(
            json!({"path": "values.replicas", "edit": "added", "before": null, "after": 3, "default": 1}),
        ),
        failed,
    ]);
    assert_open(
        &page,
        &[
            "| configuration checksum | the pods restart to load it |",
            "| `values.replicas` | default `1` → `3` |",
            "| `status` | `deployed` → `failed`: no space left |",
        ],
    );
}

#[test]
fn the_open_part_has_at_most_25_lines_whatever_happens() {
    let mut findings = vec![release(json!({"path": "version"}))];
    for n in 0..40 {
        let (name, image) = (format!("web-{n}"), format!("web:1.{n}"));
        findings.extend([
            change(
                &name,
                json!({"after": image, "risk": "image", "restarts": true}),
            ),
            change(
                &name,
                json!({"path": "spec.x", "failsDeploy": true, "note": name}),
            ),
            change(&name, json!({"path": "spec.y", "replaces": true})),
            change(&name, json!({"path": "spec.z", "verdict": "ignored"})),
            finding(&name, json!({"after": image, "overwritten": true})),
            finding(&format!("other-{n}"), json!({})),
            whole("Service", &name, "removed"),
        ]);
    }
    let mut report = report(findings);
    let unchecked = json!({"reason": "no answer", "cure": "Ask again."});
    report.unchecked = vec![serde_json::from_value(unchecked).unwrap(); 9];
    report.warnings = vec!["A rule matches nothing.".to_owned()];
    let page = on_pull_request(&report, 65_000);
    let mut open = open_lines(&page);
    open.retain(|line| !line.starts_with("<details>"));
    assert!(open.len() <= 25, "{}", open.join("\n"));
}
