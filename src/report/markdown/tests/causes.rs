use super::*;

fn rows(page: &str) -> Vec<&str> {
    let rows = open_lines(page).into_iter();
    rows.filter(|line| line.starts_with("| ")).skip(1).collect()
}

fn named(count: usize, finding: impl Fn(&str) -> Value) -> Vec<Value> {
    (0..count).map(|n| finding(&format!("part{n}"))).collect()
}

#[test]
fn a_version_bump_has_one_row_for_each_cause() {
    let image = |name: &str| {
        let path = format!("spec.template.spec.containers[name={name}].image");
        change(
            name,
            json!({"path": path, "risk": "image", "before": "r:5000/big:7.0", "after": "r:5000/big:7.1"}),
        )
    };
    let label = |name: &str| {
        let path = r#"metadata.labels["helm.sh/chart"]"#;
        change(
            name,
            json!({"path": path, "risk": "metadata", "before": "big-1", "after": "big-2"}),
        )
    };
    let board = |name: &str| {
        let [before, after] =
            ["s", name].map(|unit| json!({"panels": [{"unit": unit}]}).to_string());
        let resource = object("v1", "ConfigMap", name);
        change(
            name,
            json!({"resource": resource, "path": "data.board", "before": before, "after": after}),
        )
    };
    let description = |name: &str| {
        let resource = object(
            "apiextensions.k8s.io/v1",
            "CustomResourceDefinition",
            "probes",
        );
        let path =
            format!("spec.versions[name=v1].schema.openAPIV3Schema.properties.{name}.description");
        change(
            name,
            json!({"resource": resource, "path": path, "after": name}),
        )
    };
    let access = json!({
        "resource": object("rbac.authorization.k8s.io/v1", "Role", "reader"), "risk": "access",
        "path": "rules[0].resources[1]", "itemNames": ["get", null], "edit": "added", "before": null, "after": "secrets",
    });
    let argument = json!({
        "path": "spec.template.spec.containers[name=proxy].args[1]",
        "before": "--verify=true", "after": "--verify=false",
    });
    let page = comment(
        [
            named(40, label),
            named(20, board),
            named(60, description),
            named(8, image),
            vec![change("part7", argument), change("reader", access)],
        ]
        .concat(),
    );
    assert!(
        page.starts_with("### 📝 production: 6 changes to 62 objects\n"),
        "{page}"
    );
    assert_eq!(
        rows(&page),
        [
            "| Role `reader` | access | gains `get` on `secrets` |",
            "| 8 Deployments | image `big` | `7.0` → `7.1` |",
            "| Deployment `part7` | `args` of `proxy` | `--verify=true` → `--verify=false` |",
            "| 20 ConfigMaps | dashboards | 20 changed |",
            "| CustomResourceDefinition `probes` | descriptions | 60 changed |",
            "| 40 Deployments | version labels | `big-1` → `big-2` |",
        ]
    );
}

#[test]
fn a_crowded_page_joins_what_is_similar_but_keeps_access_apart() {
    let alert = |name: &str| {
        let resource = object("monitoring.coreos.com/v1", "PrometheusRule", name);
        let path = "spec.groups[0].rules[3].expr";
        change(
            name,
            json!({"resource": resource, "path": path, "itemNames": [null, name]}),
        )
    };
    let user = |name: &str| {
        let path = "spec.template.spec.securityContext.runAsUser";
        change(name, json!({"path": path, "risk": "access", "after": name}))
    };
    assert_eq!(rows(&comment(named(4, alert))).len(), 4);
    let page = comment([named(20, alert), named(3, user)].concat());
    assert_eq!(
        rows(&page)[3..],
        ["| 20 PrometheusRules | `rules[*].expr` | 20 changed: `part0`, `part1` and 18 more |"]
    );
    assert!(
        page.contains("spec.groups[0].rules[3].expr (part19) @@"),
        "{page}"
    );
}

#[test]
fn hidden_values_are_never_taken_to_be_the_same() {
    let hidden = json!({"before": null, "after": null, "valuesHidden": true});
    assert_eq!(
        rows(&comment(named(3, |name| change(name, hidden.clone())))).len(),
        3
    );
}

#[test]
fn drift_shares_a_row_only_with_that_of_the_same_writer_and_fate() {
    let by = |manager: &str, overwritten: bool| {
        let fields = json!({"changedBy": {"manager": manager}, "overwritten": overwritten});
        named(3, |name| {
            finding(&format!("{manager}-{overwritten}-{name}"), fields.clone())
        })
    };
    let page = render(&report(
        [by("ann", false), by("ann", true), by("bob", false)].concat(),
    ));
    assert_eq!(page.matches(" | 3 Deployments |").count(), 3, "{page}");
    assert_open(&page, &["9 drifted"]);
}

#[test]
fn a_change_in_several_targets_is_one_row() {
    let reports = ["eu", "us"].map(|target| Report {
        target: target.to_owned(),
        ..report(vec![change("web", json!({}))])
    });
    let page = Page {
        name: "fleet",
        reports: &reports,
        missing: &[],
        run_url: None,
        occasion: Occasion::PullRequest,
    };
    assert_eq!(
        rows(&page.render(usize::MAX)),
        ["| 2 targets | Deployment `shop/web` | image `web` | `1` → `2` |"]
    );
}

#[test]
fn all_that_one_unrecognised_writer_added_is_one_question() {
    let addition = |name: &str| {
        finding(
            name,
            json!({
                "verdict": "unknown", "rule": "unrecognised-writer", "note": "managers: {people: [tagger]}", "changedBy": {"manager": "tagger"},
                "edit": "added", "path": format!("spec.{name}"), "before": null, "overwritten": name == "part0",
            }),
        )
    };
    let report = report(named(30, addition));
    let page = render(&report);
    assert_eq!(rows(&page).len(), 1);
    assert_open(&page, &["production: 1 unknown", "30 fields added"]);
    for text in [page, crate::report::text::render(&report)] {
        for answer in [
            "managers: {controllers: [tagger]}",
            "managers: {people: [tagger]}",
        ] {
            assert_eq!(text.matches(answer).count(), 1, "{text}");
        }
    }
}

#[test]
fn an_undeclared_object_is_said_to_be_one() {
    let fields = json!({"path": null, "edit": "added", "before": null, "after": null, "declaredBy": null,
        "byHand": {"advice": "Delete it."}});
    let page = render(&report(vec![finding("debug", fields)]));
    assert_open(&page, &["| created | no source declares it |"]);
    assert!(page.contains("**Undo it:** Delete it."), "{page}");
}

#[test]
fn a_large_created_object_shows_what_matters_first() {
    let created = |kind: &str, body: Value| {
        let resource = object("v1", kind, "new");
        change(
            kind,
            json!({"resource": resource, "path": null, "edit": "added", "before": null, "after": null, "object": body}),
        )
    };
    let mut rules = named(200, |name| json!({"verbs": ["get"], "resources": [name]}));
    rules.push(json!({"verbs": ["list"], "resources": ["secrets"]}));
    let container = json!({"image": "agent:1", "securityContext": {"privileged": true}});
    let pod = json!({"containers": [container], "volumes": [{"hostPath": {"path": "/"}}]});
    let page = comment(vec![
        created("ClusterRole", json!({"rules": rules})),
        created("DaemonSet", json!({"spec": {"template": {"spec": pod}}})),
    ]);
    assert_open(
        &page,
        &[
            "| allows `list` on `secrets`; allows `get` on `part0` and 199 more |",
            "| has `privileged`, the host's `/`; runs `agent:1` |",
        ],
    );
    assert!(page.len() < 4000, "{page}");
}
