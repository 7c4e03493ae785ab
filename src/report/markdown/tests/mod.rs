mod causes;
mod consequences;
mod escaping;

use serde_json::{Value, json};

use super::*;

fn finding(name: &str, fields: Value) -> Value {
    let mut finding = json!({
        "id": name,
        "resource": {"apiVersion": "apps/v1", "kind": "Deployment", "namespace": "shop", "name": name},
        "comparison": "drift", "verdict": "real",
        "path": "spec.template.spec.containers[name=web].image",
        "before": "web:1", "after": "web:2",
    });
    for (key, value) in fields.as_object().unwrap() {
        finding[key] = value.clone();
    }
    finding
}

fn report(findings: Vec<Value>) -> Report {
    let report = json!({
        "schemaVersion": 1, "target": "production", "checkedAt": "2026-12-03T09:41:00Z",
        "scope": {"sources": ["stack prod"], "live": ["context prod"], "objects": 212,
                  "comparisons": ["drift", "change"],
                  "passedOver": [{"what": "resources outside Kubernetes", "count": 4}]},
        "findings": findings, "unchecked": [],
        "spurious": [{"rule": "server-default", "count": 1340}],
    });
    serde_json::from_value(report).unwrap()
}

fn on_pull_request(report: &Report, limit: usize) -> String {
    let page = Page {
        name: &report.target,
        reports: std::slice::from_ref(report),
        missing: &[],
        run_url: None,
        occasion: Occasion::PullRequest,
    };
    page.render(limit)
}

fn change(name: &str, fields: Value) -> Value {
    let mut change = finding(name, fields);
    change["comparison"] = "change".into();
    change
}

fn object(api_version: &str, kind: &str, name: &str) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "namespace": "shop", "name": name})
}

/// The comment on a pull request with these findings.
fn comment(findings: Vec<Value>) -> String {
    on_pull_request(&report(findings), usize::MAX)
}

/// The lines that a reader sees before opening anything, the titles of the folds among them.
fn open_lines(page: &str) -> Vec<&str> {
    let mut is_folded = false;
    let is_open = |line: &&str| {
        let was_folded = is_folded;
        is_folded = line.starts_with("<details>") || is_folded && *line != "</details>";
        !was_folded && !line.is_empty()
    };
    page.lines().filter(is_open).collect()
}

#[track_caller]
fn assert_open(page: &str, expected: &[&str]) {
    let open = open_lines(page).join("\n");
    for text in expected {
        assert!(open.contains(text), "{text} is not in\n{open}");
    }
}

#[test]
fn advice_is_given_once_and_never_for_a_change() {
    let drift = ["a", "b"].map(|name| finding(name, json!({"after": name})));
    let page = comment(drift.to_vec());
    assert_eq!(page.matches("driftsift.yaml").count(), 1, "{page}");
    assert_eq!(page.matches("```yaml").count(), 2, "{page}");

    let page = comment(vec![change("web", json!({}))]);
    assert!(!page.contains("Undo") && !page.contains("yaml"), "{page}");
}

#[test]
fn keep_is_offered_whole_only_where_it_can_see_the_code() {
    let declared = json!({"source": {"file": "web.yaml", "line": 3}, "overwritten": false});
    let mut report = report(vec![finding("web", declared)]);
    report.repair_command = ["driftsift", "repair", "-f", "web.yaml", "--yes"]
        .map(String::from)
        .into();
    let page = render(&report);
    for command in [
        "`driftsift keep -f web.yaml --yes --finding web`",
        "`driftsift accept -f web.yaml --finding web --reason",
    ] {
        assert!(page.contains(command), "{page}");
    }

    report.repair_command_is_abridged = true;
    let page = render(&report);
    assert!(
        page.contains("the whole command") && !page.contains("keep -f"),
        "{page}"
    );

    report
        .findings
        .push(serde_json::from_value(change("web", json!({}))).unwrap());
    assert!(render(&report).contains("**Keep it:** the code has this value already"));
}

#[test]
fn no_command_is_offered_that_always_declines() {
    let release = json!({"resource": object("helm.sh/v3", "Release", "api"), "path": "version"});
    assert!(!comment(vec![finding("api", release)]).contains("Keep it"));

    let mut report = report(vec![finding("web", json!({"inProgram": true}))]);
    report.scope.live = vec!["dump live.yaml".to_owned()];
    let page = render(&report);
    for expected in [
        "**Keep it:** make the same edit in your program",
        "**Undo it:** a dump cannot be repaired",
    ] {
        assert!(page.contains(expected), "{page}");
    }
}

#[test]
fn what_stops_a_gate_has_a_marked_row_even_if_it_is_accepted() {
    let ignored =
        |accepted| json!({"verdict": "ignored", "overwritten": true, "accepted": accepted});
    let page = comment(vec![
        finding("wanted", ignored(true)),
        finding("nobodys", ignored(false)),
    ]);
    assert_open(
        &page,
        &["| ignored, **overwritten** | Deployment `shop/wanted` |"],
    );
    assert!(!open_lines(&page).concat().contains("nobodys"), "{page}");
    assert!(
        page.contains("Keep it") && !page.contains("Accept it"),
        "{page}"
    );

    let page = comment(vec![change("db", json!({"failsDeploy": true}))]);
    assert_open(&page, &["| change, **fails** | Deployment `shop/db` |"]);
}

#[test]
fn no_repair_is_offered_for_what_is_unknown() {
    let page = render(&report(vec![finding("web", json!({"verdict": "unknown"}))]));
    assert!(
        page.contains("**Undo it:** by hand") && !page.contains("driftsift repair"),
        "{page}"
    );
}

#[test]
fn no_ignore_rule_is_offered_that_would_match_more() {
    let starred = object("rbac.authorization.k8s.io/v1", "Role", "all-*");
    for fields in [
        json!({"resource": starred}),
        json!({"edit": "reordered"}),
        json!({"path": "data[\"[secret]\"]"}),
    ] {
        let page = render(&report(vec![finding("web", fields)]));
        assert!(
            page.contains("Undo it") && !page.contains("```yaml"),
            "{page}"
        );
    }
}

#[test]
fn the_ignore_rule_names_the_cluster_if_there_are_several() {
    let mut report = report(vec![
        finding("here", json!({})),
        finding("there", json!({})),
    ]);
    report.scope.live.push("context east".to_owned());
    report.findings[1].resource.cluster = Some("east".to_owned());
    let page = render(&report);
    assert!(page.contains("name: here, cluster: ''}"), "{page}");
    assert!(page.contains("name: there, cluster: east}"), "{page}");
}

#[test]
fn a_custom_kind_called_release_is_an_object_like_any_other() {
    let resource = object("helm.crossplane.io/v1beta1", "Release", "db");
    let added =
        json!({"resource": resource, "path": "spec.extra", "edit": "added", "before": null});
    let version = json!({"resource": resource, "path": "version"});
    let page = comment(vec![finding("a", added), change("b", version)]);
    assert!(page.contains("spec.extra"), "{page}");
    assert!(!page.contains("The chart of"), "{page}");
}

#[test]
fn unchecked_warnings_and_spurious_findings_are_stated() {
    let excused = json!({"verdict": "spurious", "rule": "autoscaler", "path": "spec.replicas"});
    let mut report = report(vec![finding("web", excused)]);
    report.unchecked = vec![
        serde_json::from_value(json!({"reason": "cannot list secrets", "cure": "grant `list`"}))
            .unwrap(),
    ];
    report.warnings = vec!["rule 2 matches nothing".to_owned()];
    let page = render(&report);
    for expected in [
        "### ❔ production: 1 unchecked\n",
        "- cannot list secrets · **To fix:** grant `list`\n",
        "- rule 2 matches nothing\n",
        "| Deployment `shop/web` | `spec.replicas` | `autoscaler` |",
    ] {
        assert!(page.contains(expected), "{expected} is not in\n{page}");
    }
}

#[test]
fn drift_that_the_pull_request_does_not_touch_is_folded() {
    let mut report = report(vec![
        finding("old", json!({"overwritten": false})),
        finding("web", json!({"overwritten": true})),
    ]);
    let page = on_pull_request(&report, usize::MAX);
    let (open, folded) = page.split_once("does not touch").unwrap();
    assert!(open.contains("shop/web") && !open.contains("shop/old"));
    assert!(folded.contains("| drift | Deployment `shop/old`"));

    report.scope.comparisons.pop();
    assert!(!on_pull_request(&report, usize::MAX).contains("does not touch"));
}

#[test]
fn drift_stays_in_the_open_where_the_deploy_is_not_known() {
    let mut report = report(vec![
        finding("old", json!({"overwritten": false})),
        finding("web", json!({"overwritten": null})),
    ]);
    let failed = json!([{"reason": "the chart does not render"}]);
    report.unchecked = serde_json::from_value(failed).unwrap();
    let page = on_pull_request(&report, usize::MAX);
    let (open, _) = page.split_once("does not touch").unwrap();
    assert!(open.contains("shop/web") && !open.contains("shop/old"));
}

#[test]
fn a_page_that_is_too_long_loses_whole_items_and_says_so() {
    let mut findings = Vec::from_iter((0..10_000).map(|n| {
        finding(
            &format!("web-{n}"),
            json!({"after": format!("web:1.{n}"), "risk": "image"}),
        )
    }));
    findings.push(finding(
        "gone",
        json!({"path": null, "edit": "removed", "risk": "deletion"}),
    ));
    let mut report = report(findings);
    report.scope.comparisons.pop();
    for limit in [10_000, 65_000] {
        let page = on_pull_request(&report, limit);
        assert!(
            (limit - 2000..=limit).contains(&page.len()),
            "{}",
            page.len()
        );
        assert!(page.contains("---|\n| drift | Deployment `gone` | deleted |"));
        assert!(page.contains("What was checked") && page.contains("Left out to fit"));
        assert_eq!(
            page.matches("<details>").count(),
            page.matches("</details>").count()
        );
    }
}

#[test]
fn the_ignore_rule_is_yaml_whose_names_stay_strings() {
    let path = r#"metadata.annotations["it's"]"#;
    let page = render(&report(vec![finding("no", json!({"path": path}))]));
    let (_, rest) = page.split_once("```yaml\n").unwrap();
    let documents = crate::input::yaml::documents(rest.split_once("```").unwrap().0).unwrap();
    let expected = json!([{
        "resource": {"apiGroup": "apps", "kind": "Deployment", "namespace": "shop", "name": "no"},
        "path": path, "value": "web:2",
        "comparison": "drift", "target": "production", "reason": "why this is fine",
    }]);
    assert!(documents[0].value == serde_json::from_value(expected).unwrap());
}

#[test]
fn the_undo_command_names_the_finding_and_is_safe_to_paste() {
    let mut report = report(vec![finding("web", json!({}))]);
    let id = report.findings[0].id.clone();
    assert!(render(&report).contains(&format!("same sources and cluster, with `--finding {id}`")));
    report.repair_command = ["driftsift", "repair", "-f", "it's; rm.yaml"]
        .map(String::from)
        .into();
    let (page, command) = (
        render(&report),
        format!(r"`driftsift repair -f 'it'\''s; rm.yaml' --finding {id}`"),
    );
    assert!(page.contains(&command), "{page}");
}
