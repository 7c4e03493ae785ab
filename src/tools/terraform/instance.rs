//! One instance of a resource, in the same shape whichever file it came from.

use anyhow::Result;
use serde_json::value::RawValue;

use super::typed::Typed;
use crate::input::json;
use crate::secrets::Secrets;
use crate::value::{FieldPath, Side, Step, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ResourceType {
    /// `helm_release`.
    Release,
    /// `kubernetes_manifest`.
    Manifest,
    /// `kubectl_manifest`.
    Kubectl,
    Typed(Typed),
    PassedOver(&'static str),
}

#[derive(Clone)]
pub(super) struct Instance {
    /// Such as `module.shop["eu"].helm_release.api[0]`.
    pub address: String,
    pub resource_type: ResourceType,
    /// As the code names it, such as `helm` or `helm.west`.
    pub provider: String,
    /// Null for a resource that is passed over.
    pub attributes: Value,
    /// The places that are marked as sensitive.
    pub marks: Vec<FieldPath>,
}

/// An instance as a file has it.
pub(super) struct RawInstance<'a> {
    pub address: String,
    pub mode: &'a str,
    pub type_name: &'a str,
    pub provider: String,
    /// Whether a replacement has succeeded it, and it is still to be deleted.
    pub is_deposed: bool,
    pub attributes: Option<&'a RawValue>,
    pub marks: Marks<'a>,
}

pub(super) enum Marks<'a> {
    /// The shape of the attributes, with `true` at each sensitive place.
    Tree(Option<&'a RawValue>),
    /// A list of steps for each sensitive place. Only a pulled state has this.
    Steps(&'a Value),
}

impl RawInstance<'_> {
    /// Notes its secrets too, since a value of any resource can flow into a release or an object.
    pub(super) fn parse(self, secrets: &Secrets) -> Result<Instance> {
        let resource_type = self.resource_type();
        let mut marks = self.marks.places()?;
        // Older versions leave out what only a provider's schema marks.
        let by_schema = match self.type_name {
            "helm_release" => Some("repository_password"),
            "random_password" => Some("result"),
            "kubernetes_secret" | "kubernetes_secret_v1" | "kubernetes_secret_v1_data" => {
                Some("data")
            }
            _ => None,
        };
        marks.extend(by_schema.map(|name| FieldPath::of(&[name])));
        // Its whole manifest is marked in every instance, so the marks say nothing of the content.
        if self.type_name == "kubectl_manifest" {
            marks.clear();
        }
        let mut instance = Instance {
            address: self.address,
            resource_type,
            provider: self.provider,
            attributes: Value::Null,
            marks,
        };
        if instance.is_checked() || !instance.marks.is_empty() {
            instance.attributes = parse_value(self.attributes)?;
        }
        if matches!(self.marks, Marks::Steps(_)) {
            unwrap_dynamic(&mut instance.attributes);
        }
        instance.note_secrets(secrets);
        match &mut instance.attributes {
            // What was read from the cluster is most of the bytes, and a refresh hides drift in it.
            Value::Map(attributes) if resource_type == ResourceType::Manifest => {
                attributes.remove("object");
            }
            passed_over if matches!(resource_type, ResourceType::PassedOver(_)) => {
                *passed_over = Value::Null;
            }
            _ => {}
        }
        Ok(instance)
    }

    fn resource_type(&self) -> ResourceType {
        ResourceType::PassedOver(match self.type_name {
            _ if self.mode != "managed" => "data sources",
            _ if self.is_deposed => "resources that await deletion or replacement",
            "helm_release" => return ResourceType::Release,
            "kubernetes_manifest" => return ResourceType::Manifest,
            "kubectl_manifest" => return ResourceType::Kubectl,
            name if name.starts_with("kubernetes_") => match Typed::named(name) {
                Ok(typed) => return ResourceType::Typed(typed),
                Err(what) => what,
            },
            _ => "resources outside Kubernetes",
        })
    }
}

impl Instance {
    pub(super) fn is_checked(&self) -> bool {
        !matches!(self.resource_type, ResourceType::PassedOver(_))
    }

    /// Whether it was imported and never applied, so that it lacks what the code declares.
    pub(super) fn is_imported(&self) -> bool {
        let lacks = |attribute: &str| self.attributes.get(attribute).is_none_or(Value::is_blank);
        // Only an import copies the description that Helm itself gave the revision.
        let is_by_helm = |description: &str| {
            matches!(description, "Install complete" | "Upgrade complete")
                || description.starts_with("Rollback to ")
        };
        match self.resource_type {
            ResourceType::Manifest => lacks("manifest"),
            ResourceType::Release => {
                self.attributes
                    .str_at(&["description"])
                    .is_some_and(is_by_helm)
                    && ["values", "set", "set_list", "set_sensitive"]
                        .into_iter()
                        .all(lacks)
            }
            _ => false,
        }
    }

    /// Whether this place, or one inside or around it, is sensitive.
    pub(super) fn is_marked(&self, place: &FieldPath) -> bool {
        self.marks.iter().any(|mark| mark.overlaps(place))
    }

    /// The sensitive places in one attribute, as paths that start inside it.
    pub(super) fn marks_in(&self, attribute: &str) -> Vec<FieldPath> {
        let inside = self
            .marks
            .iter()
            .filter(|mark| mark.starts_with(&[attribute]));
        inside
            .map(|mark| FieldPath::default().join(&mark.steps()[1..]))
            .collect()
    }

    /// An attribute that is a block, which some versions of a provider keep as a list of one.
    pub(super) fn block(&self, name: &str) -> &Value {
        match self.attributes.get(name) {
            Some(Value::List(items)) => items.first(),
            other => other,
        }
        .unwrap_or(&Value::Null)
    }

    /// The same for one release or object in a state and in a plan, and different for the resource
    /// that has this address in another root module.
    pub(super) fn identity(&self) -> [Option<&str>; 2] {
        let holder = match self.resource_type {
            ResourceType::Typed(_) => Some(self.block("metadata")),
            _ => self.attributes.at(&["manifest", "metadata"]),
        };
        ["namespace", "name"].map(|key| holder.unwrap_or(&self.attributes).str_at(&[key]))
    }

    fn note_secrets(&self, secrets: &Secrets) {
        // Values and manifests are noted where they are read, without their names and their syntax.
        let is_noted_later = |mark: &FieldPath| {
            let attribute = mark.fields().next().unwrap_or_default();
            self.is_checked()
                && !matches!(self.resource_type, ResourceType::Typed(_))
                && (matches!(attribute, "values" | "metadata" | "manifest" | "object")
                    || attribute.starts_with("set"))
        };
        let marks = self.marks.iter().filter(|mark| !is_noted_later(mark));
        for value in marks.filter_map(|mark| mark.follow(&self.attributes, Side::Before)) {
            secrets.add_confidential(value);
        }
    }
}

pub(super) fn parse_value(raw: Option<&RawValue>) -> Result<Value> {
    raw.map_or(Ok(Value::Null), |raw| {
        serde_json::from_str(raw.get()).map_err(|error| json::explain(&error, 0))
    })
}

/// A pulled state keeps an attribute that may have any type as `{value, type}`.
fn unwrap_dynamic(attributes: &mut Value) {
    let is_type = |value: &Value| {
        matches!(value, Value::List(_))
            || matches!(value.as_str(), Some("string" | "number" | "bool"))
    };
    let Value::Map(attributes) = attributes else {
        return;
    };
    for (_, attribute) in attributes.iter_mut() {
        if attribute.entries_at(&[]).count() == 2
            && attribute.get("type").is_some_and(is_type)
            && let Some(value) = attribute.at_mut(&["value"])
        {
            *attribute = std::mem::take(value);
        }
    }
}

impl Marks<'_> {
    fn places(&self) -> Result<Vec<FieldPath>> {
        Ok(match self {
            Self::Tree(tree) => places_of_true(*tree)?,
            Self::Steps(lists) => lists.items_at(&[]).iter().map(path_of_steps).collect(),
        })
    }
}

/// An element of a set has no position, so the path ends at the set, and marks all of it.
fn path_of_steps(steps: &Value) -> FieldPath {
    let steps = steps.items_at(&[]).iter().map_while(|step| {
        match step.at(&["value", "value"]).or(step.get("value"))? {
            Value::String(name) => Some(Step::Field(name.clone())),
            Value::Int(position) => Some(Step::index(usize::try_from(*position).ok()?)),
            _ => None,
        }
    });
    FieldPath::default().join(&Vec::from_iter(steps))
}

/// The places at which a tree of marks has `true`.
pub(super) fn places_of_true(tree: Option<&RawValue>) -> Result<Vec<FieldPath>> {
    fn collect(tree: &Value, path: &mut FieldPath, places: &mut Vec<FieldPath>) {
        if *tree == Value::Bool(true) {
            places.push(path.clone());
        }
        let fields = tree
            .entries_at(&[])
            .map(|(name, inner)| (Step::Field(name.clone()), inner));
        let items = tree.items_at(&[]).iter().enumerate();
        for (step, inner) in fields.chain(items.map(|(at, inner)| (Step::index(at), inner))) {
            path.push(step);
            collect(inner, path, places);
            path.pop();
        }
    }
    let mut places = Vec::new();
    let tree = parse_value(tree.filter(|tree| tree.get().contains("true")))?;
    collect(&tree, &mut FieldPath::default(), &mut places);
    Ok(places)
}

/// The provider's own name in an address such as `registry.opentofu.org/hashicorp/helm`.
pub(super) fn provider_named(address: &str) -> String {
    address.rsplit('/').next().unwrap_or_default().to_owned()
}
