//! Pulumi exports in the shape of the recorded ones, for objects that a test has just made.

use serde_json::{Value, json};

const URN: &str = "urn:pulumi:prod::shop::";
const PROVIDER_ID: &str = "30435071-f460-4999-bb66-5540945c4d3c";

pub(crate) fn export(outputs: &Value, resources: impl IntoIterator<Item = Value>) -> Value {
    let root = json!({
        "urn": root_urn(), "custom": false, "type": "pulumi:pulumi:Stack", "outputs": outputs,
    });
    let resources: Vec<_> = [root].into_iter().chain(resources).collect();
    json!({"version": 3, "deployment": {
        "manifest": {"time": jiff::Timestamp::now(), "magic": "", "version": "3.259.0"},
        "resources": resources,
    }})
}

pub(crate) fn provider(name: &str, settings: &Value) -> Value {
    json!({
        "urn": provider_urn(name),
        "custom": true,
        "id": PROVIDER_ID,
        "type": "pulumi:providers:kubernetes",
        "inputs": settings,
        "outputs": settings,
    })
}

/// A namespaced object, with what the API server answered when it was deployed.
pub(crate) fn object(provider: &str, inputs: &Value, deployed: &Value) -> Value {
    let text = |pointer| deployed.pointer(pointer).and_then(Value::as_str).unwrap();
    let (version, name) = (text("/apiVersion"), text("/metadata/name"));
    let group = if version.contains('/') { "" } else { "core/" };
    let token = format!("kubernetes:{group}{version}:{}", text("/kind"));
    let mut outputs = deployed.clone();
    outputs["__initialApiVersion"] = version.into();
    outputs["__inputs"] = inputs.clone();
    let now = jiff::Timestamp::now();
    json!({
        "urn": format!("{URN}{token}::{provider}-{name}"),
        "custom": true,
        "id": format!("{}/{name}", text("/metadata/namespace")),
        "type": token,
        "inputs": inputs,
        "outputs": outputs,
        "parent": root_urn(),
        "provider": format!("{}::{PROVIDER_ID}", provider_urn(provider)),
        "created": now,
        "modified": now,
    })
}

/// As `pulumi stack export --show-secrets` writes one.
pub(crate) fn secret(value: &Value) -> Value {
    json!({
        "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270",
        "plaintext": value.to_string(),
    })
}

fn root_urn() -> String {
    format!("{URN}pulumi:pulumi:Stack::shop-prod")
}

fn provider_urn(name: &str) -> String {
    format!("{URN}pulumi:providers:kubernetes::{name}")
}
