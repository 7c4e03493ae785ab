use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use super::*;
use crate::report::Verdict;
use crate::testing::seeded;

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

#[test]
fn a_finding_has_a_row_a_diff_and_ways_out() {
    let page = render(&report(vec![finding(
        "web",
        json!({
            "overwritten": true,
            "changedBy": {"manager": "kubectl-set", "time": "2026-12-01T09:30:00Z"},
            "source": {"file": "index.ts", "line": 42},
            "declaredBy": {"tool": "pulumi", "urn": "urn:pulumi:prod::shop::Deployment::web"},
        }),
    )]));
    assert_eq!(page, include_str!("one-finding.md"));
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
        "- cannot list secrets\n  - To fix: grant `list`\n",
        "- rule 2 matches nothing\n",
        "| Deployment `shop/web` | `spec.replicas` | `autoscaler` |",
    ] {
        assert!(page.contains(expected), "{expected} is not in\n{page}");
    }
}

#[test]
fn a_label_on_many_objects_is_one_row_but_an_image_is_not() {
    let label = json!({"path": "metadata.labels.chart", "comparison": "change"});
    let findings =
        ["a", "b", "c"].map(|name| [finding(name, label.clone()), finding(name, json!({}))]);
    let page = render(&report(findings.concat()));
    assert!(page.contains("| change | 3 objects | `metadata.labels.chart` |"));
    assert_eq!(page.matches("| drift |").count(), 3);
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
fn a_page_that_is_too_long_loses_whole_items_and_says_so() {
    let mut findings = Vec::from_iter((0..10_000).map(|n| finding(&format!("web-{n}"), json!({}))));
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
        assert!(page.contains("---|\n| drift | Deployment `shop/gone` | deleted |"));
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
        "resource": {"kind": "Deployment", "namespace": "shop", "name": "no"},
        "path": path, "comparison": "drift", "reason": "why this is fine",
    }]);
    assert!(documents[0].value == serde_json::from_value(expected).unwrap());
}

#[test]
fn the_undo_command_suits_the_deployer_and_is_safe_to_paste() {
    let helm = json!({"tool": "helm", "namespace": "shop", "release": "web", "revision": 3});
    let in_release = json!({"tool": "pulumi", "urn": "urn:kubernetes:helm.sh/v3:Release::web"});
    let manifest = json!({"file": "it's; rm.yaml"});
    let edit = "`kubectl edit deployment.apps/web -n shop`";
    for (fields, command) in [
        (json!({"declaredBy": helm}), "`helm rollback web 3 -n shop`"),
        (json!({"declaredBy": helm, "edit": "added"}), edit),
        (json!({"declaredBy": in_release}), edit),
        (
            json!({"declaredBy": {"tool": "manifests"}, "source": manifest}),
            r"`kubectl apply -f 'it'\''s; rm.yaml' -n shop`",
        ),
    ] {
        let page = render(&report(vec![finding("web", fields)]));
        assert!(page.contains(command), "{command} is not in\n{page}");
    }
}

/// A report with `text` in every place that text from outside can reach.
fn report_quoting(text: &str) -> Report {
    let resource =
        json!({"apiVersion": text, "kind": text, "namespace": text, "name": text, "cluster": text});
    let fields = json!({
        "resource": resource, "path": text, "before": format!("{text}\na"), "after": format!("{text}\nb"),
        "note": text, "rule": text, "overwritten": true, "changedBy": {"manager": text},
        "source": {"file": text}, "declaredBy": {"tool": "pulumi", "urn": text},
    });
    let mut report = report(vec![finding("a", fields.clone()), finding("b", fields)]);
    report.findings[1].verdict = Verdict::Ignored;
    let unchecked = json!({"reason": text, "cure": text, "resources": [resource]});
    report.unchecked = vec![serde_json::from_value(unchecked).unwrap()];
    report.target = text.to_owned();
    report.warnings = vec![text.to_owned()];
    report.scope.sources = vec![text.to_owned()];
    report.spurious[0].rule = text.to_owned();
    report
}

/// The elements of a page in order, and its text outside code.
fn parsed(page: &str) -> (Vec<String>, String) {
    let (mut elements, mut text, mut in_fence) = (Vec::new(), String::new(), false);
    for event in Parser::new_ext(page, Options::all()) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_fence = true,
            Event::Text(part) if !in_fence => text += &part,
            Event::Html(html) => {
                let pieces = html.split("<code>");
                text.extend(pieces.map(|it| it.split_once("</code>").map_or(it, |it| it.1)));
            }
            Event::End(tag) => {
                in_fence &= tag != TagEnd::CodeBlock;
                elements.push(format!("{tag:?}"));
            }
            Event::Start(_) | Event::Text(_) | Event::Code(_) | Event::SoftBreak => {}
            other => elements.push(format!("{other:?}")),
        }
    }
    (elements, text)
}

fn hostile_text() -> impl Strategy<Value = String> {
    let pieces = [
        "`",
        "```",
        "\n",
        "\r",
        " ",
        "|",
        "\\",
        "@team",
        "#12",
        "GH-1",
        "[a](b)",
        "www.",
        "**",
        "_",
        "</details>",
        "</code>",
        "<img src=x>",
        "-->",
        "::error::",
        "##[group]",
        "é",
        "(",
        // Straight after a letter, `GH-1` and `www.` would be harmless.
        "x-",
        "\u{202e}",
        "&#64;",
        "$",
    ];
    let pieces = prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..8);
    pieces.prop_map(|pieces| format!("{}z", pieces.concat()))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn text_from_outside_stays_text(hostile in hostile_text()) {
        let page = render(&report_quoting(&hostile));
        let (elements, text) = parsed(&page);
        prop_assert_eq!(elements, parsed(&render(&report_quoting("plain"))).0);
        for active in ["@", "#", "GH-", "www.", "<img", "\\"] {
            prop_assert!(!text.contains(active), "{} is live in\n{}", active, page);
        }
        prop_assert!(!page.contains(['\r', '\u{202e}']), "{}", page);
        prop_assert!(!page.contains("##["));
        prop_assert!(!page.lines().any(|line| line.trim_start().starts_with("::")));
    }
}
