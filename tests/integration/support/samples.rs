//! Small things to deploy, and the drift that many tests start from.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::report::{Expected, drift};
use super::sandbox::Sandbox;
use super::workspace::Workspace;

/// Enough of Argo CD's to store an Application.
pub(crate) const APPLICATION_DEFINITION: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: applications.argoproj.io}
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: Application, plural: applications}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
";

pub(crate) const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: $NS, labels: {tier: front}}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: web, image: 'example.com/web:1.4'}
";

pub(crate) const CONFIG_MAP: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: $NS}
data: {timeout: 30s}
";

pub(crate) const APP: &str = "--manifests app.yaml";

/// `app.yaml` is deployed, and then both of its objects are edited by hand.
pub(crate) fn drifted_app() -> Sandbox<'static> {
    let sandbox = Sandbox::new();
    sandbox.write("app.yaml", format!("{DEPLOYMENT}---\n{CONFIG_MAP}"));
    sandbox.sh(r#"
        kubectl apply --validate=false -f app.yaml
        kubectl set image deployment/web web=example.com/web:hotfix
        kubectl patch configmap settings -p '{"data": {"timeout": "90s"}}'
    "#);
    sandbox
}

/// Changes a ConfigMap's timeout to 90s by hand.
pub(crate) fn edit_timeout(sandbox: &Sandbox, name: &str) {
    sandbox.sh(&format!(
        r#"kubectl patch configmap {name} -p '{{"data": {{"timeout": "90s"}}}}'"#
    ));
}

pub(crate) fn image_drift() -> Expected {
    drift("Deployment/web", "image")
}

pub(crate) fn timeout_drift() -> Expected {
    drift("ConfigMap/settings", "timeout")
}

/// The sources of the recording `edited-by-hand`.
pub(crate) const RECORDED: &str = "--stack stack.json --live live.yaml";

/// What was done in that recording.
pub(crate) fn recorded_drift() -> [Expected; 4] {
    let (replicas, service) = (
        drift("Deployment/worker", "replicas"),
        drift("Service/cache", ""),
    );
    [image_drift(), timeout_drift(), replicas, service]
}

/// Changes `region` in that recording's ConfigMap as `kubectl patch` would, taking it over.
pub(crate) fn patch_recorded_region(workspace: &Workspace, value: &str) {
    let value = serde_json::Value::from(value);
    workspace.replace("live.yaml", "region: east", &format!("region: {value}"));
    workspace.replace("live.yaml", "          f:region: {}\n", "");
    workspace.replace(
        "live.yaml",
        "f:timeout: {}",
        "f:timeout: {}\n          f:region: {}",
    );
}

/// A chart called `shop`, of one ConfigMap named after the release. It holds the value `timeout`,
/// and `edition` to tell one chart from another.
pub(crate) fn write_chart(workspace: &Workspace, folder: &str, version: &str, edition: &str) {
    let metadata = format!("apiVersion: v2\nname: shop\nversion: {version}\n");
    let template = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data:
  timeout: {{ .Values.timeout | quote }}
  edition: ";
    workspace.write(&format!("{folder}/Chart.yaml"), metadata);
    workspace.write(&format!("{folder}/values.yaml"), "timeout: 30s\n");
    workspace.write(
        &format!("{folder}/templates/settings.yaml"),
        format!("{template}{edition}\n"),
    );
}

/// Writes `releases.yaml`, with one release called `shop` and these other inputs in flow style.
pub(crate) fn write_spec(workspace: &Workspace, inputs: &str) {
    let spec = format!("releases:\n  - {{name: shop, namespace: $NS, {inputs}}}\n");
    workspace.write("releases.yaml", spec);
}

pub(crate) const HELMS: [&str; 2] = ["helm", "helm4"];
pub(crate) const SPEC: &str = "--spec releases.yaml";

/// The chart in `chart/`, installed as `shop` by `helm` or `helm4`, with a spec that agrees.
pub(crate) fn installed_release(helm: &str) -> Sandbox<'static> {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("HELM_BIN", helm);
    write_chart(&sandbox, "chart", "1.0.0", "first");
    write_spec(&sandbox, "chart: ./chart");
    sandbox.sh(&format!(
        "{helm} install shop ./chart --disable-openapi-validation"
    ));
    sandbox
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
