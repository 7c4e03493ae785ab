//! The keys of a spec.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::value::Value;

/// Helm releases as they should be. Paths start at this file, and `${env:NAME}` in any text is that
/// environment variable.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "driftsift release spec")]
pub(crate) struct Spec {
    pub(super) releases: Vec<ReleaseSpec>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct ReleaseSpec {
    name: String,
    /// By default --namespace, or else the context's.
    namespace: Option<String>,
    /// A folder, an archive, a URL, an `oci://` reference, or a name in a repository.
    chart: String,
    /// An exact version or a range; by default the newest. A local chart has its own.
    version: Option<String>,
    repository_opts: Option<RepositoryOptions>,
    /// Merged in order.
    #[serde(skip_serializing)]
    #[schemars(!skip_serializing)]
    pub value_yaml_files: Option<Vec<PathBuf>>,
    /// Merged over the files.
    values: Option<BTreeMap<String, serde_json::Value>>,
    /// Applied last, as `helm --set` is.
    #[serde(skip_serializing)]
    #[schemars(!skip_serializing)]
    pub set: Option<Assignments>,
    /// A program that the rendered manifests are piped through, or a Helm 4 plugin.
    postrender: Option<String>,
    /// Inputs that keep what is deployed, such as `values.image.tag`; `checksum` ignores edits to
    /// the chart.
    #[serde(skip_serializing)]
    #[schemars(!skip_serializing)]
    pub ignore_changes: Option<Vec<String>>,
    /// Whether an open version may be a pre-release.
    devel: Option<bool>,
    /// Whether to resolve missing dependencies afresh, without Chart.lock.
    dependency_update: Option<bool>,
    /// Whether the values are merged over the deployed ones.
    reuse_values: Option<bool>,
    /// Whether to check the chart's signature against `keyring`.
    verify: Option<bool>,
    keyring: Option<String>,
    allow_null_values: Option<bool>,
    atomic: Option<bool>,
    cleanup_on_fail: Option<bool>,
    create_namespace: Option<bool>,
    description: Option<String>,
    #[serde(rename = "disableCRDHooks")]
    disable_crd_hooks: Option<bool>,
    disable_openapi_validation: Option<bool>,
    disable_webhooks: Option<bool>,
    force_update: Option<bool>,
    lint: Option<bool>,
    max_history: Option<u32>,
    recreate_pods: Option<bool>,
    render_subchart_notes: Option<bool>,
    replace: Option<bool>,
    reset_values: Option<bool>,
    skip_await: Option<bool>,
    skip_crds: Option<bool>,
    /// Whether objects that exist already are taken over, as with `--take-ownership`.
    take_ownership: Option<bool>,
    timeout: Option<u32>,
    wait_for_jobs: Option<bool>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct RepositoryOptions {
    /// The repository's URL.
    repo: Option<String>,
    username: Option<String>,
    password: Option<String>,
    ca_file: Option<PathBuf>,
    cert_file: Option<PathBuf>,
    key_file: Option<PathBuf>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a list of NAME=VALUE, or a map from names to values"
)]
pub(super) enum Assignments {
    One(String),
    List(Vec<String>),
    Map(BTreeMap<String, serde_json::Value>),
}

impl ReleaseSpec {
    /// The inputs that the spec states, before its files and `set` are merged into the values.
    pub(super) fn stated_inputs(&self) -> Result<Value> {
        fn drop_unset(fields: &mut serde_json::Value) {
            if let Some(fields) = fields.as_object_mut() {
                fields.retain(|_, value| !value.is_null());
            }
        }
        let mut inputs = serde_json::to_value(self)?;
        drop_unset(&mut inputs["repositoryOpts"]);
        drop_unset(&mut inputs);
        Ok(Value::deserialize(inputs)?)
    }
}
