//! What driftsift says that an upgrade will do to drift, against what the real Helm then does.
//!
//! One release holds an object for each kind, each drift and each upgrade. No expected answer is
//! written down here: the upgrade is the judge.

use serde_json::{Value, json};

use crate::support::report::{Comparison, Finding, Verdict};
use crate::support::samples::{HELMS, SPEC, edit_timeout, installed_release, write_spec};
use crate::support::sandbox::Sandbox;

#[test]
fn helm_3_does_what_was_predicted() {
    compare_with_an_upgrade("helm", "helm");
}

#[test]
fn helm_4_does_what_was_predicted() {
    compare_with_an_upgrade("helm4", "helm4");
}

#[test]
fn helm_4_does_what_was_predicted_to_a_helm_3_release() {
    compare_with_an_upgrade("helm", "helm4");
}

#[test]
fn the_gate_trips_on_an_overwrite_or_a_conflict_but_not_on_drift_that_stays() {
    let gate = format!("{SPEC} --fail-on overwrite");
    for helm in HELMS {
        let sandbox = installed_release(helm);
        sandbox.sh(r#"kubectl patch configmap shop -p '{"data": {"added": "by hand"}}'"#);
        sandbox.check(&gate).report().assert_exit(0);
        edit_timeout(&sandbox, "shop");
        sandbox.check(&gate).report().assert_exit(1);
    }
}

#[test]
fn nothing_is_predicted_without_a_deploy() {
    let sandbox = installed_release("helm");
    edit_timeout(&sandbox, "shop");
    let report = sandbox.check("--release shop --fail-on overwrite").report();
    assert_eq!(report.assert_exit(3).findings[0].overwritten, None);
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Stays,
    Overwritten,
    FailsDeploy,
}

/// The parts that both kinds have.
#[derive(Clone, Copy)]
enum Field {
    Scalar,
    Undeclared,
    Unrelated,
    KeyedList,
    AtomicList,
    AtomicMap,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Upgrade {
    Nothing,
    Elsewhere,
    /// Changes the drifted field, or another entry of the drifted list or map.
    Here,
    Drops,
    /// Declares what was done by hand.
    Adopts,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Deployment,
    Widget,
}

#[derive(Clone)]
struct Drift {
    name: &'static str,
    field: Field,
    /// The field after the edit. Null removes it, and `None` deletes the object.
    value: Option<Value>,
    /// Whether the edit shows in a value of the field.
    shows_in: fn(&Value) -> bool,
}

fn drifts() -> Vec<Drift> {
    use Field::{AtomicList, AtomicMap, KeyedList, Scalar, Undeclared};
    let drift = |name, field, value, shows_in| Drift {
        name,
        field,
        value: Some(value),
        shows_in,
    };
    vec![
        drift("changed", Scalar, json!(7), |v| v == 7),
        drift("removed", Scalar, Value::Null, Value::is_null),
        drift("added", Undeclared, json!(7), |v| v == 7),
        drift("item-added", KeyedList, env(&["A=1", "B=2", "X=x"]), |v| {
            has(v, "X")
        }),
        drift("item-removed", KeyedList, env(&["B=2"]), |v| {
            has(v, "B") && !has(v, "A")
        }),
        drift("item-changed", KeyedList, env(&["A=x", "B=2"]), |v| {
            has(v, "x")
        }),
        drift("arg-added", AtomicList, json!(["a", "b", "x"]), |v| {
            has(v, "x")
        }),
        drift("arg-removed", AtomicList, json!(["a"]), |v| {
            *v == json!(["a"])
        }),
        drift("key-added", AtomicMap, json!({"a": "1", "x": "x"}), |v| {
            has(v, "x")
        }),
        Drift {
            name: "deleted",
            field: Scalar,
            value: None,
            shows_in: Value::is_null,
        },
    ]
}

fn env(variables: &[&str]) -> Value {
    let pairs = variables
        .iter()
        .map(|variable| variable.split_once('=').unwrap());
    pairs
        .map(|(name, value)| json!({"name": name, "value": value}))
        .collect()
}

fn has(value: &Value, string: &str) -> bool {
    value.to_string().contains(&format!("{string:?}"))
}

impl Field {
    const DECLARED: [Self; 5] = [
        Self::Scalar,
        Self::Unrelated,
        Self::KeyedList,
        Self::AtomicList,
        Self::AtomicMap,
    ];

    /// Its value in the installed chart, and in an upgrade that changes it.
    fn values(self) -> (Value, Value) {
        match self {
            Self::Scalar | Self::Unrelated => (json!(5), json!(9)),
            Self::Undeclared => (Value::Null, json!(9)),
            Self::KeyedList => (env(&["A=1", "B=2"]), env(&["A=1", "B=new"])),
            Self::AtomicList => (json!(["a", "b"]), json!(["a", "new"])),
            Self::AtomicMap => (json!({"a": "1"}), json!({"a": "new"})),
        }
    }

    fn pointer(self, kind: Kind) -> &'static str {
        let (deployment, widget) = match self {
            Self::Scalar => ("/spec/minReadySeconds", "/spec/scalar"),
            Self::Undeclared => ("/spec/template/spec/priority", "/spec/undeclared"),
            Self::Unrelated => ("/spec/revisionHistoryLimit", "/spec/unrelated"),
            Self::KeyedList => ("/spec/template/spec/containers/0/env", "/spec/env"),
            Self::AtomicList => ("/spec/template/spec/containers/0/args", "/spec/args"),
            Self::AtomicMap => ("/spec/template/spec/nodeSelector", "/spec/selector"),
        };
        if kind == Kind::Deployment {
            deployment
        } else {
            widget
        }
    }

    fn set(self, kind: Kind, object: &mut Value, value: Value) {
        let (parent, key) = self.pointer(kind).rsplit_once('/').unwrap();
        let parent = object.pointer_mut(parent).unwrap().as_object_mut().unwrap();
        match value {
            Value::Null => parent.remove(key),
            value => parent.insert(key.to_owned(), value),
        };
    }
}

const WIDGETS: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.$NS.example.com}
spec:
  group: $NS.example.com
  scope: Namespaced
  names: {plural: widgets, kind: Widget}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                scalar: {type: integer}
                undeclared: {type: integer}
                unrelated: {type: integer}
                args: {type: array, items: {type: string}}
                selector:
                  type: object
                  x-kubernetes-map-type: atomic
                  additionalProperties: {type: string}
                env:
                  type: array
                  nullable: true
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties: {name: {type: string}, value: {type: string}}
";

struct Trial {
    kind: Kind,
    drift: Drift,
    upgrade: Upgrade,
    api_version: String,
    namespace: String,
}

impl Trial {
    fn all(namespace: &str) -> Vec<Self> {
        use Upgrade::{Adopts, Drops, Elsewhere, Here, Nothing};
        let mut trials = Vec::new();
        for (kind, api_version) in [
            (Kind::Deployment, "apps/v1".to_owned()),
            (Kind::Widget, format!("{namespace}.example.com/v1")),
        ] {
            for drift in drifts() {
                let upgrades: &[_] = match drift.value {
                    Some(_) => &[Nothing, Elsewhere, Here, Drops, Adopts],
                    None => &[Nothing, Elsewhere],
                };
                trials.extend(upgrades.iter().map(|&upgrade| Self {
                    kind,
                    drift: drift.clone(),
                    upgrade,
                    api_version: api_version.clone(),
                    namespace: namespace.to_owned(),
                }));
            }
        }
        // With its whole list gone, a removed item is neither back nor still missing from it.
        trials.retain(|trial| !(trial.drift.name.ends_with("-removed") && trial.upgrade == Drops));
        trials
    }

    fn name(&self) -> String {
        format!("{}-upgrade-{:?}", self.drift.name, self.upgrade).to_lowercase()
    }

    fn url(&self) -> String {
        let Self {
            api_version,
            namespace,
            kind,
            ..
        } = self;
        format!(
            "/apis/{api_version}/namespaces/{namespace}/{kind:?}s/{}",
            self.name()
        )
        .to_lowercase()
    }

    fn installed(&self) -> Value {
        let labels = json!({"app": self.name()});
        let mut object = json!({
            "apiVersion": self.api_version,
            "kind": format!("{:?}", self.kind),
            "metadata": {"name": self.name()},
            "spec": {},
        });
        if self.kind == Kind::Deployment {
            // Paused, so that the controller has next to nothing to do.
            object["spec"] = json!({
                "paused": true,
                "selector": {"matchLabels": labels},
                "template": {
                    "metadata": {"labels": labels},
                    "spec": {"containers": [{"name": "web", "image": "example.com/web:1"}]},
                },
            });
        }
        for field in Field::DECLARED {
            field.set(self.kind, &mut object, field.values().0);
        }
        object
    }

    fn upgraded(&self) -> Value {
        let (mut object, here) = (self.installed(), self.drift.field);
        let (field, value) = match self.upgrade {
            Upgrade::Nothing => return object,
            Upgrade::Elsewhere => (Field::Unrelated, Field::Unrelated.values().1),
            Upgrade::Here => (here, here.values().1),
            Upgrade::Drops => (here, Value::Null),
            Upgrade::Adopts => (here, self.drift.value.clone().unwrap()),
        };
        field.set(self.kind, &mut object, value);
        object
    }

    fn edit_by_hand(&self, sandbox: &Sandbox) {
        let path = self.drift.field.pointer(self.kind);
        let patch = match &self.drift.value {
            None => return sandbox.plane.write("DELETE", &self.url(), &json!({})),
            Some(Value::Null) => json!([{"op": "remove", "path": path}]),
            Some(value) => json!([{"op": "add", "path": path, "value": value}]),
        };
        let url = format!("{}?fieldManager=kubectl-patch", self.url());
        sandbox.plane.write("PATCH", &url, &patch);
    }

    fn predicted(&self, findings: &[Finding]) -> Option<Fate> {
        let finding = findings.iter().find(|finding| {
            (finding.comparison, finding.verdict) == (Comparison::Drift, Verdict::Real)
                && finding.resource.kind == format!("{:?}", self.kind)
                && finding.resource.name == self.name()
        })?;
        match (finding.overwritten?, finding.fails_deploy) {
            (false, false) => Some(Fate::Stays),
            (true, false) => Some(Fate::Overwritten),
            (false, true) => Some(Fate::FailsDeploy),
            (true, true) => None,
        }
    }

    /// Helm 4 names each object that it cannot apply, and goes on to the others.
    fn observed(&self, sandbox: &Sandbox, helm_errors: &str) -> Fate {
        let Self {
            api_version, kind, ..
        } = self;
        if helm_errors.contains(&format!("/{} {api_version}, Kind={kind:?}", self.name())) {
            return Fate::FailsDeploy;
        }
        let live = sandbox.plane.get(&self.url()).json();
        let value = live
            .pointer(self.drift.field.pointer(*kind))
            .unwrap_or(&Value::Null);
        if (self.drift.shows_in)(value) {
            Fate::Stays
        } else {
            Fate::Overwritten
        }
    }
}

fn compare_with_an_upgrade(installer: &str, upgrader: &str) {
    const QUICKLY: &str = "--disable-openapi-validation --qps 500 --burst-limit 1000";
    let mut sandbox = Sandbox::new();
    let trials = Trial::all(&sandbox.namespace);
    let write_chart = |sandbox: &Sandbox, object: fn(&Trial) -> Value| {
        let documents: Vec<_> = trials
            .iter()
            .map(|trial| format!("{:#}", object(trial)))
            .collect();
        sandbox.write(
            "chart/Chart.yaml",
            "{apiVersion: v2, name: shop, version: 1.0.0}",
        );
        sandbox.write("chart/templates/all.yaml", documents.join("\n---\n"));
    };
    sandbox.write("widgets.yaml", WIDGETS);
    write_chart(&sandbox, Trial::installed);
    sandbox.defer("kubectl delete --wait=false -f widgets.yaml");
    sandbox.sh(&format!(
        "kubectl create -f widgets.yaml
         until_true kubectl get widgets.$NS.example.com
         {installer} install shop ./chart {QUICKLY}"
    ));
    for trial in &trials {
        trial.edit_by_hand(&sandbox);
    }
    write_chart(&sandbox, Trial::upgraded);
    write_spec(&sandbox, "chart: ./chart");

    let report = sandbox.check(SPEC).env("HELM_BIN", upgrader).report();
    let upgrade = sandbox.try_sh(&format!("{upgrader} upgrade shop ./chart {QUICKLY}"));

    assert!(report.unchecked.is_empty(), "{report}");
    upgrade.assert_exit(i32::from(installer == "helm4"));
    let mistakes: Vec<_> = trials
        .iter()
        .map(|t| {
            (
                t,
                t.predicted(&report.findings),
                t.observed(&sandbox, &upgrade.stderr),
            )
        })
        .filter(|&(_, predicted, observed)| predicted != Some(observed))
        .map(|(trial, predicted, observed)| {
            format!(
                "{:?} {}: {observed:?}, predicted {predicted:?}",
                trial.kind,
                trial.name()
            )
        })
        .collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}
