//! A state, as `show -json` or `state pull` prints it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::format::Format;
use super::instance::{Instance, Marks, RawInstance, provider_named};
use crate::input::json;
use crate::secrets::Secrets;
use crate::tools::StateFile;
use crate::value::Value;

pub(super) struct State<'a> {
    pub name: String,
    /// The root module's folder.
    pub root: &'a Path,
    pub instances: Vec<Instance>,
}

impl<'a> State<'a> {
    pub(super) fn parse(
        file: &StateFile,
        format: Format,
        root: &'a Path,
        secrets: &Secrets,
    ) -> Result<Self> {
        let instances = match format {
            Format::Plan => bail!("this is a plan, not a state; pass it with --preview"),
            Format::Shown => json::parse::<Shown<'_>>(&file.text)?.instances(|_| true, secrets),
            Format::Pulled => json::parse::<Pulled<'_>>(&file.text)?.instances(secrets),
        }?;
        Ok(Self {
            name: file.name.clone(),
            root,
            instances,
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Output {
    sensitive: bool,
    value: Value,
}

fn note_outputs(outputs: &BTreeMap<String, Output>, secrets: &Secrets) {
    for output in outputs.values().filter(|output| output.sensitive) {
        secrets.add_confidential(&output.value);
    }
}

/// The form that `show -json` prints, and that a plan has its prior state in.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Shown<'a> {
    #[serde(borrow)]
    values: ShownValues<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ShownValues<'a> {
    outputs: BTreeMap<String, Output>,
    #[serde(borrow)]
    root_module: Module<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Module<'a> {
    #[serde(borrow)]
    resources: Vec<ShownResource<'a>>,
    #[serde(borrow)]
    child_modules: Vec<Module<'a>>,
}

#[derive(Deserialize)]
struct ShownResource<'a> {
    address: String,
    mode: String,
    r#type: String,
    #[serde(default)]
    provider_name: String,
    deposed_key: Option<String>,
    #[serde(borrow)]
    values: Option<&'a RawValue>,
    #[serde(borrow)]
    sensitive_values: Option<&'a RawValue>,
}

impl Shown<'_> {
    /// Those whose address is wanted.
    pub(super) fn instances(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        secrets: &Secrets,
    ) -> Result<Vec<Instance>> {
        note_outputs(&self.values.outputs, secrets);
        let (mut modules, mut resources) = (vec![&self.values.root_module], Vec::new());
        while let Some(module) = modules.pop() {
            resources.extend(
                module
                    .resources
                    .iter()
                    .filter(|resource| is_wanted(&resource.address)),
            );
            modules.extend(&module.child_modules);
        }
        let parse = |resource: &ShownResource<'_>| {
            let raw = RawInstance {
                address: resource.address.clone(),
                mode: &resource.mode,
                type_name: &resource.r#type,
                provider: provider_named(&resource.provider_name),
                is_deposed: resource.deposed_key.is_some(),
                attributes: resource.values,
                marks: Marks::Tree(resource.sensitive_values),
            };
            raw.parse(secrets)
        };
        resources.into_par_iter().map(parse).collect()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pulled<'a> {
    outputs: BTreeMap<String, Output>,
    #[serde(borrow)]
    resources: Vec<PulledResource<'a>>,
}

#[derive(Deserialize)]
struct PulledResource<'a> {
    module: Option<String>,
    mode: String,
    r#type: String,
    name: String,
    /// Such as `provider["registry.opentofu.org/hashicorp/helm"].west`.
    provider: Option<String>,
    #[serde(borrow, default)]
    instances: Vec<PulledInstance<'a>>,
}

#[derive(Deserialize)]
struct PulledInstance<'a> {
    index_key: Option<serde_json::Value>,
    deposed: Option<String>,
    /// OpenTofu names the provider here when that has a `for_each`.
    provider: Option<String>,
    #[serde(borrow)]
    attributes: Option<&'a RawValue>,
    #[serde(default)]
    sensitive_attributes: Value,
}

impl Pulled<'_> {
    fn instances(&self, secrets: &Secrets) -> Result<Vec<Instance>> {
        note_outputs(&self.outputs, secrets);
        let resources = self.resources.par_iter();
        resources
            .flat_map(|resource| {
                let instances = resource.instances.par_iter();
                instances.map(|instance| resource.raw(instance).parse(secrets))
            })
            .collect()
    }
}

impl PulledResource<'_> {
    fn raw<'a>(&'a self, instance: &'a PulledInstance<'_>) -> RawInstance<'a> {
        let mode = (self.mode == "data").then_some("data");
        let parts = [
            self.module.as_deref(),
            mode,
            Some(&self.r#type),
            Some(&self.name),
        ];
        let index = instance.index_key.as_ref().map(|key| format!("[{key}]"));
        let provider = instance.provider.as_deref().or(self.provider.as_deref());
        let (source, alias) = provider
            .and_then(|provider| provider.split_once("provider[\"")?.1.split_once("\"]"))
            .unwrap_or_default();
        RawInstance {
            address: Vec::from_iter(parts.into_iter().flatten()).join(".")
                + &index.unwrap_or_default(),
            mode: &self.mode,
            type_name: &self.r#type,
            provider: provider_named(source) + alias,
            is_deposed: instance.deposed.is_some(),
            attributes: instance.attributes,
            marks: Marks::Steps(&instance.sensitive_attributes),
        }
    }
}
