//! The settings of a Kubernetes provider, which decide how Pulumi writes.
//! <https://www.pulumi.com/registry/packages/kubernetes/api-docs/provider/>

use super::deploy::Deploy;
use super::resource::Urn;
use crate::input;
use crate::model::{Address, WhenExisting};
use crate::tools::helm::engine::Driver;
use crate::value::Value;

pub(super) const PROVIDER_TYPE: &str = "pulumi:providers:kubernetes";
pub(super) const FORCE_VARIABLE: &str = "PULUMI_K8S_ENABLE_PATCH_FORCE";

#[derive(Clone, Copy)]
pub(super) struct Settings<'a> {
    pub urn: Urn<'a>,
    /// None if no file lists the provider, as a preview does not list the default one.
    pub inputs: Option<&'a Value>,
    /// The stack's configuration in a preview, from which the default provider is made.
    pub configuration: Option<&'a Value>,
    pub deploy: &'a Deploy,
}

impl Settings<'_> {
    pub(super) fn is_default(&self) -> bool {
        self.urn.name().starts_with("default_")
    }

    /// Booleans and objects are often JSON inside a string.
    fn get(&self, key: &str) -> Option<Value> {
        let configured = self
            .configuration
            .filter(|_| self.is_default())
            .and_then(|all| all.get(&format!("kubernetes:{key}")));
        let value = configured.or_else(|| self.inputs?.get(key))?;
        let parsed = value
            .as_str()
            .and_then(|json| serde_json::from_str(json).ok());
        Some(parsed.unwrap_or_else(|| value.clone()))
    }

    fn flag(&self, key: &str, variable: &str) -> Option<bool> {
        let set = self.get(key).map(|value| value == Value::Bool(true));
        set.or_else(|| Some(self.deploy.variable(variable)? == "true"))
    }

    fn is_older_than(&self, major: u32, minor: u32) -> bool {
        let version = self
            .inputs
            .and_then(|inputs| inputs.str_at(&["version"]))
            .or(self.urn.name().strip_prefix("default_"));
        let mut numbers = version
            .unwrap_or_default()
            .split(['.', '_'])
            .map_while(|number| number.parse::<u32>().ok());
        numbers
            .next()
            .zip(numbers.next())
            .is_some_and(|version| version < (major, minor))
    }

    pub(super) fn refreshes_outputs_only(&self) -> bool {
        self.is_older_than(4, 0)
    }

    fn server_side_setting(&self) -> Option<bool> {
        self.flag(
            "enableServerSideApply",
            "PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY",
        )
    }

    pub(super) fn applies_server_side(&self) -> bool {
        (self.server_side_setting()).unwrap_or(!self.is_older_than(4, 0))
    }

    /// The same for a resource that `earlier` deployed. None if nothing here has changed, since the
    /// deploy may have a variable that this run lacks.
    pub(super) fn applies_server_side_after(&self, earlier: &Self) -> Option<bool> {
        let is_upgraded = earlier.is_older_than(4, 0) && !self.is_older_than(4, 0);
        self.server_side_setting().or(is_upgraded.then_some(true))
    }

    pub(super) fn forces_conflicts(&self) -> bool {
        self.flag("enablePatchForce", FORCE_VARIABLE) == Some(true)
    }

    /// Until 4.29, a server-side provider created an object by applying it.
    pub(super) fn when_existing(&self) -> WhenExisting {
        let upserts = self.flag(
            "upsertExistingObjects",
            "PULUMI_K8S_UPSERT_EXISTING_OBJECTS",
        ) == Some(true)
            || self.is_older_than(4, 29);
        if upserts && self.applies_server_side() {
            WhenExisting::Adopt
        } else {
            WhenExisting::Fail
        }
    }

    pub(super) fn renders_to_folder(&self) -> bool {
        self.inputs
            .is_some_and(|inputs| inputs.str_at(&["renderYamlToDirectory"]).is_some())
    }

    pub(super) fn helm_driver(&self) -> Option<Driver> {
        let settings = self.get("helmReleaseSettings").unwrap_or_default();
        let variable = self.deploy.variable("PULUMI_K8S_HELM_DRIVER");
        let variable = variable.as_deref().filter(|name| !name.is_empty());
        settings.str_at(&["driver"]).or(variable).map(Driver::named)
    }

    /// Equal for two providers that name the same cluster.
    pub(super) fn address(&self) -> Address {
        let inputs = self.inputs.unwrap_or(&Value::Null);
        let settings = ["cluster", "context", "kubeconfig"];
        let is_opaque = |key| inputs.get(key).is_some_and(Value::is_partly_opaque);
        if settings.into_iter().any(is_opaque) {
            return Address::of_settings(self.urn.0);
        }
        let [cluster, context, kubeconfig] = settings.map(|key| inputs.str_at(&[key]));
        let mut address = Address::default();
        if cluster.or(kubeconfig).is_some() {
            address = Address::of_settings((cluster, context, kubeconfig));
        }
        // A path is one word, and the contexts in a kubeconfig's content mean nothing outside it.
        match kubeconfig.filter(|text| text.contains(['\n', '{'])) {
            _ if cluster.is_some() => {}
            Some(content) => address.server = server_in(content, context),
            None => address.context = context.map(str::to_owned),
        }
        address
    }
}

fn server_in(kubeconfig: &str, context: Option<&str>) -> Option<String> {
    let config = input::documents(kubeconfig).ok()?.pop()?.value;
    let entry = |list, name| {
        let mut entries = config.items_at(&[list]).iter();
        entries.find(|entry| entry.str_at(&["name"]) == name)
    };
    let context = entry("contexts", context.or(config.str_at(&["current-context"])))?;
    let cluster = entry("clusters", context.str_at(&["context", "cluster"]))?;
    cluster.str_at(&["cluster", "server"]).map(str::to_owned)
}
