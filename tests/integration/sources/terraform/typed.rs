//! The typed resources of the real kubernetes provider.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{APPLY, NIGHTLY, PLAN, PULL_REQUEST, applied, initialised};
use crate::cases::assert_forecast;
use crate::random_edits::{collect_places, send};
use crate::sources::{repair, source_of};
use crate::support::report::{Verdict, change, drift};
use crate::support::sandbox::Sandbox;

const EVERY_KIND: &str = include_str!("typed.tf");
const PLAN_IS_EMPTY: &str = "tofu -chdir=infra plan -detailed-exitcode";
const IN_NAMESPACES: &str = "configmaps,serviceaccounts,deployments,statefulsets,daemonsets,cronjobs,\
    services,endpoints,endpointslices,ingresses,networkpolicies,hpa,pdb,roles,rolebindings,rc";

#[test]
fn every_kind_is_clean_and_then_each_edit_is_found_and_repaired() {
    let mut sandbox = initialised(&["kubernetes"], EVERY_KIND);
    sandbox.defer("kubectl delete mutatingwebhookconfiguration,validatingwebhookconfiguration $NS");
    sandbox.sh("kubectl create configmap theirs --from-literal own=1
         kubectl create secret generic theirs --from-literal own=1
         kubectl create deployment theirs --image theirs --replicas 0
         tofu -chdir=infra apply -auto-approve");
    let report = sandbox.check(NIGHTLY).report();
    report.assert_clean();
    assert_eq!(report.scope["passedOver"], json!([]), "{report}");
    sandbox.sh(PLAN);
    sandbox.check(PULL_REQUEST).report().assert_clean();

    let mut random = Rng::with_seed(1);
    for _ in 0..3 {
        let edited = edit_each(&sandbox, &mut random);
        assert!(edited.len() > 10, "the server refused most edits");
        let report = sandbox.check(NIGHTLY).report();
        let real = report
            .findings
            .iter()
            .filter(|it| it.verdict == Verdict::Real);
        let found = real.map(|it| (it.resource.kind.clone(), it.resource.name.clone()));
        assert_eq!(BTreeSet::from_iter(found), edited, "{report}");
        repair(&sandbox, NIGHTLY).assert_exit(0);
        sandbox.check(NIGHTLY).report().assert_clean();
    }
    sandbox.sh(PLAN_IS_EMPTY);
}

/// Changes one value in each object that the provider has made, and returns those that took it.
fn edit_each(sandbox: &Sandbox, random: &mut Rng) -> BTreeSet<(String, String)> {
    let listed = sandbox.sh(&format!(
        "kubectl get {IN_NAMESPACES} -o json --show-managed-fields"
    ));
    let listed: Value = serde_json::from_str(&listed).unwrap();
    let mut edited = BTreeSet::new();
    for object in listed["items"].as_array().unwrap() {
        if !object["metadata"]["managedFields"]
            .to_string()
            .contains("HashiCorp")
        {
            continue;
        }
        let mut places = Vec::new();
        collect_places(object, "", &mut places);
        places.retain(|it| {
            !["/metadata", "/status", "/kind", "/apiVersion", "/immutable"]
                .iter()
                .any(|start| it.starts_with(start))
        });
        random.shuffle(&mut places);
        let text = |key| object[key].as_str().unwrap();
        let (version, kind, name) = (
            text("apiVersion"),
            text("kind"),
            object["metadata"]["name"].as_str().unwrap(),
        );
        let plural = match kind.to_lowercase() {
            plural if kind == "Endpoints" => plural,
            name if name.ends_with('s') => name + "es",
            name => name.replace("policy", "policie") + "s",
        };
        let root = if version == "v1" { "api" } else { "apis" };
        let path = format!(
            "/{root}/{version}/namespaces/{}/{plural}/{name}?fieldManager=k9s",
            sandbox.namespace
        );
        let is_taken = |place: &String| {
            let other = match object.pointer(place) {
                Some(Value::String(text)) => json!(format!("{text}0")),
                Some(Value::Number(number)) => json!(number.as_i64().unwrap() + 1),
                Some(Value::Bool(flag)) => json!(!flag),
                _ => return false,
            };
            let patch = json!([{"op": "replace", "path": place, "value": other}]);
            let answer = send(
                sandbox,
                "PATCH",
                &path,
                "application/json-patch+json",
                &patch,
            );
            answer.is_some_and(|it| it.pointer(place) != object.pointer(place))
        };
        if places.iter().any(is_taken) {
            edited.insert((kind.to_owned(), name.to_owned()));
        }
    }
    edited
}

#[test]
fn every_type_has_a_kind_and_every_attribute_a_field() {
    let sandbox = initialised(&["kubernetes"], "");
    let schemas: Value =
        serde_json::from_str(&sandbox.sh("tofu -chdir=infra providers schema -json")).unwrap();
    let (_, provider) = schemas["provider_schemas"]
        .as_object()
        .unwrap()
        .iter()
        .next()
        .unwrap();
    let types = provider["resource_schemas"].as_object().unwrap();
    let resources = types.iter().filter(|(name, _)| *name != "kubernetes_manifest").map(|(name, schema)| {
        let values = filled(&schema["block"], false);
        json!({"address": format!("{name}.all"), "mode": "managed", "type": name, "values": values})
    });
    let state = json!({"format_version": "1.0", "values": {"root_module": {"resources": Vec::from_iter(resources)}}});
    sandbox.write("state.json", state);
    let report = sandbox.check("--stack state.json").report();
    let passed_over = report.scope["passedOver"].as_array().unwrap();
    assert!(types.len() > 80 && passed_over.len() == 1, "{report}");
    assert!(
        passed_over[0].to_string().contains("leave no object"),
        "{report}"
    );
}

/// A block with every attribute set, save for those that the provider does not send.
fn filled(block: &Value, is_in_volume: bool) -> Value {
    let entries = |key| block[key].as_object().into_iter().flatten();
    let all = entries("attributes").chain(entries("block_types"));
    let sent = all.filter(|(name, _)| match name.as_str() {
        "local" | "secret_namespace" => !is_in_volume,
        "namespace" => !is_in_volume || block["attributes"].get("labels").is_some(),
        "target_cpu_utilization_percentage" => block["block_types"].get("metric").is_none(),
        _ => true,
    });
    let value = |name: &str, schema: &Value| match (schema.get("block"), schema.get("nested_type"))
    {
        (Some(inner), _) => json!([filled(inner, is_in_volume || name == "volume")]),
        (_, Some(inner)) if inner["nesting_mode"] == "single" => filled(inner, false),
        (_, Some(inner)) => json!([filled(inner, false)]),
        _ if schema["type"][0] == "map" => json!({"key": "1"}),
        _ if schema["type"].is_array() => json!(["1"]),
        _ => json!("1"),
    };
    Value::Object(
        sent.map(|(name, schema)| (name.clone(), value(name, schema)))
            .collect(),
    )
}

const WEB: &str = r#"variable "token" {
  default   = "damson-furrow-27"
  sensitive = true
}

resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata {
    name      = "web"
    namespace = "$NS"
  }
  spec {
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        container {
          name  = "web"
          image = "example.com/web:1"
          args  = ["--greeting", var.token]
        }
      }
    }
  }
  lifecycle { ignore_changes = [spec[0].min_ready_seconds] }
}

resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = "$NS"
  }
  data = { level = "info" }
}
"#;

const HOTFIX: &str = "kubectl set image deployment/web web=example.com/web:hotfix
                      kubectl set env deployment/web TRACE=on";

#[test]
fn an_apply_erases_a_hotfix_and_keeps_what_the_code_leaves_open() {
    let sandbox = applied(&["kubernetes"], WEB);
    sandbox.sh(&format!(
        "{HOTFIX}; kubectl patch deployment web -p 'spec: {{replicas: 2, minReadySeconds: 9}}'"
    ));
    sandbox.replace("infra/main.tf", "info", "warn");
    sandbox.sh(PLAN);
    let report = sandbox.check(PULL_REQUEST).report();
    let [image, variable, replicas, ready] =
        ["image", "TRACE", "replicas", "minReadySeconds"].map(|path| drift("Deployment/web", path));
    for (finding, is_overwritten) in [(&image, true), (&variable, true), (&replicas, false)] {
        assert_eq!(
            report.find(finding).overwritten,
            Some(is_overwritten),
            "{report}"
        );
    }
    assert_eq!(source_of(&report, &image), "infra/main.tf:6");
    report.assert_findings(&[
        image,
        variable,
        replicas,
        ready.ignored(),
        change("ConfigMap/settings", "level"),
    ]);
    assert_forecast(&sandbox, APPLY, &report);

    sandbox.sh("kubectl patch deployment web --type json \
                -p '[{op: replace, path: /spec/template/spec/containers/0/args/1, value: other}]'");
    let report = sandbox.check(NIGHTLY).report();
    report.find(&drift("Deployment/web", "args"));
    report.outcome.assert_hides("damson-furrow-27");
}

#[test]
fn an_edit_that_a_refresh_copied_is_found_by_its_owner() {
    let sandbox = applied(&["kubernetes"], WEB);
    sandbox.sh(&format!(
        "{HOTFIX}; tofu -chdir=infra apply -refresh-only -auto-approve; {PLAN}"
    ));
    let edits = ["image", "TRACE"].map(|path| drift("Deployment/web", path));
    sandbox
        .check(NIGHTLY)
        .report()
        .assert_findings(&edits.clone().map(|it| it.unknown()));
    let report = sandbox.check(PULL_REQUEST).report();
    for edit in &edits {
        assert_eq!(report.find(edit).overwritten, Some(true), "{report}");
    }
    repair(&sandbox, PULL_REQUEST).assert_exit(0);
    sandbox.sh(PLAN_IS_EMPTY);
}

#[test]
fn what_the_provider_would_replace_is_a_replacement() {
    let sandbox = applied(&["kubernetes"], WEB);
    sandbox.replace("infra/main.tf", r#"app = "web""#, r#"app = "shop""#);
    sandbox.sh(PLAN);
    let report = sandbox.check(PULL_REQUEST).report();
    report.assert_findings(&["matchLabels", "labels"].map(|path| change("Deployment/web", path)));
    let page = sandbox
        .driftsift(&format!("check {PULL_REQUEST}"))
        .run()
        .stdout;
    assert!(page.contains("deletes and recreates"), "{page}");
    assert_forecast(&sandbox, APPLY, &report);
}
