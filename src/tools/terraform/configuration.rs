//! What a plan repeats of the code: its sensitive variables, and where each attribute comes from.

use std::collections::{BTreeSet, HashMap};

use super::blocks::names_in;
use crate::secrets::Secrets;
use crate::value::{Text, Value};

#[derive(Default)]
pub(super) struct Configuration {
    /// By address, without the keys of instances.
    resources: HashMap<String, Resource>,
}

/// A resource's block.
pub(super) struct Resource {
    /// Such as `helm.west`; none for a provider's default configuration.
    pub aliased_provider: Option<String>,
    /// Each attribute that the code sets, and the resources and modules that it refers to.
    attributes: Vec<(Text, Vec<String>)>,
    expressions: Value,
}

impl Configuration {
    pub(super) fn new(configuration: &Value, variables: &Value, secrets: &Secrets) -> Self {
        let mut all = Self::default();
        if let Some(root) = configuration.get("root_module") {
            all.add_module(root, "", &|name| variables.at(&[name, "value"]), secrets);
        }
        all
    }

    fn add_module<'a>(
        &mut self,
        module: &'a Value,
        prefix: &str,
        argument: &dyn Fn(&str) -> Option<&'a Value>,
        secrets: &Secrets,
    ) {
        for (name, variable) in module.entries_at(&["variables"]) {
            if variable.is_true_at(&["sensitive"]) {
                for value in [argument(name), variable.get("default")]
                    .into_iter()
                    .flatten()
                {
                    secrets.add_confidential(value);
                }
            }
        }
        for resource in module.items_at(&["resources"]) {
            let address = resource.str_at(&["address"]).unwrap_or_default();
            self.resources
                .insert(format!("{prefix}{address}"), Resource::of(resource));
        }
        for (name, call) in module.entries_at(&["module_calls"]) {
            let given = |name: &str| {
                let expression = call.at(&["expressions", name])?;
                expression.get("constant_value").or_else(|| {
                    let reference = expression.items_at(&["references"]).first()?;
                    argument(reference.as_str()?.strip_prefix("var.")?)
                })
            };
            if let Some(inner) = call.get("module") {
                self.add_module(inner, &format!("{prefix}module.{name}."), &given, secrets);
            }
        }
    }

    pub(super) fn resource(&self, address: &str) -> Option<&Resource> {
        self.resources.get(&names_in(address).join("."))
    }
}

impl Resource {
    fn of(resource: &Value) -> Self {
        // Within a module, the key starts with the module's address and a colon.
        let key = resource
            .str_at(&["provider_config_key"])
            .unwrap_or_default();
        let provider = key.rsplit(':').next().filter(|name| name.contains('.'));
        let attributes = resource.entries_at(&["expressions"]);
        Self {
            aliased_provider: provider.map(str::to_owned),
            attributes: attributes
                .map(|(name, expression)| (name.clone(), sources_of(expression)))
                .collect(),
            expressions: resource.get("expressions").cloned().unwrap_or_default(),
        }
    }

    /// Whether the code has an expression for an attribute, in some block of each of these names.
    pub(super) fn sets_at(&self, names: &[Text]) -> bool {
        fn is_set(expressions: &Value, names: &[Text]) -> bool {
            match (expressions, names) {
                (Value::List(blocks), _) => blocks.iter().any(|it| is_set(it, names)),
                (_, []) => true,
                _ if expressions.get("references").is_some() => true,
                // A block that the value has and the expressions lack is a dynamic one.
                (_, [name, rest @ ..]) => expressions
                    .get(name)
                    .map_or(!rest.is_empty(), |it| is_set(it, rest)),
            }
        }
        is_set(&self.expressions, names)
    }

    pub(super) fn sets(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|(name, _)| name == attribute)
    }

    /// The resources and modules that these attributes refer to.
    pub(super) fn sources(&self, attributes: &[&str]) -> Vec<String> {
        let wanted = self
            .attributes
            .iter()
            .filter(|(name, _)| attributes.contains(&name.as_str()));
        let sources: BTreeSet<&String> = wanted.flat_map(|(_, sources)| sources).collect();
        sources.into_iter().cloned().collect()
    }
}

fn sources_of(expression: &Value) -> Vec<String> {
    let mut sources = Vec::new();
    expression.for_each_scalar("", &mut |key, reference| {
        let names = names_in(
            reference
                .as_str()
                .filter(|_| key == "references")
                .unwrap_or_default(),
        );
        let length = match names.first() {
            None | Some(&("var" | "local" | "path" | "each" | "count" | "terraform")) => return,
            Some(&"data") => 3,
            Some(_) => 2,
        };
        sources.extend(names.get(..length).map(|names| names.join(".")));
    });
    sources
}
