//! A plan, as `show -json PLAN` prints it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::configuration::Configuration;
use super::format::Format;
use super::instance::{Instance, Marks, RawInstance, ResourceType, places_of_true, provider_named};
use super::state::Shown;
use crate::input::json;
use crate::model::Action;
use crate::secrets::Secrets;
use crate::tools::StateFile;
use crate::value::{FieldPath, Step, Value};

pub(super) struct Plan<'a> {
    pub name: String,
    /// The root module's folder.
    pub root: &'a Path,
    pub changes: Vec<Change>,
    pub configuration: Configuration,
    pub has_failed: bool,
}

/// What a plan says about one instance.
pub(super) struct Change {
    /// None for what a plan that failed did not get to.
    pub action: Option<Action>,
    /// What the state held before the plan's refresh.
    pub before: Option<Instance>,
    /// What that refresh read, if it differs and is a typed resource.
    pub refreshed: Option<Instance>,
    /// None if the instance leaves the state, or the plan does not cover it.
    pub after: Option<Instance>,
    /// The address that a `moved` block takes it from.
    pub previous_address: Option<String>,
    pub is_import: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File<'a> {
    variables: Value,
    #[serde(borrow)]
    resource_changes: Vec<ResourceChange<'a>>,
    #[serde(borrow)]
    resource_drift: Vec<ResourceChange<'a>>,
    #[serde(borrow)]
    prior_state: Shown<'a>,
    configuration: Value,
    errored: bool,
}

#[derive(Deserialize)]
struct ResourceChange<'a> {
    address: String,
    previous_address: Option<String>,
    mode: String,
    r#type: String,
    #[serde(default)]
    provider_name: String,
    deposed: Option<String>,
    #[serde(borrow)]
    change: Sides<'a>,
}

#[derive(Deserialize)]
struct Sides<'a> {
    actions: Vec<String>,
    #[serde(borrow)]
    before: Option<&'a RawValue>,
    #[serde(borrow)]
    after: Option<&'a RawValue>,
    #[serde(borrow)]
    after_unknown: Option<&'a RawValue>,
    #[serde(borrow)]
    before_sensitive: Option<&'a RawValue>,
    #[serde(borrow)]
    after_sensitive: Option<&'a RawValue>,
    importing: Option<IgnoredAny>,
}

impl<'a> Plan<'a> {
    pub(super) fn parse(
        file: &StateFile,
        format: Format,
        root: &'a Path,
        secrets: &Secrets,
    ) -> Result<Self> {
        ensure!(
            format == Format::Plan,
            "this is a state, not a plan; pass it with --stack"
        );
        let parsed: File<'_> = json::parse(&file.text)?;
        let configuration = Configuration::new(&parsed.configuration, &parsed.variables, secrets);

        // A plan's own `before` is from after its refresh, which may have copied drift into it.
        let mut drifted: HashMap<&str, &ResourceChange<'_>> = parsed
            .resource_drift
            .iter()
            .filter(|drift| drift.deposed.is_none())
            .map(|drift| (&*drift.address, drift))
            .collect();
        let mut covered: HashSet<&str> = drifted.keys().copied().collect();
        covered.extend(
            parsed
                .resource_changes
                .iter()
                .map(|change| &*change.address),
        );
        let pairs = parsed.resource_changes.iter().map(|change| {
            let drift = change
                .deposed
                .is_none()
                .then(|| drifted.remove(&*change.address));
            (change, drift.flatten())
        });
        let mut changes: Vec<Change> = Vec::from_iter(pairs)
            .into_par_iter()
            .map(|(change, drift)| change.parse(drift, secrets))
            .collect::<Result<_>>()?;

        // A plan with -target or -refresh-only has no change for the rest, and leaves it alone.
        let mut rest = parsed
            .prior_state
            .instances(|address| !covered.contains(address), secrets)?;
        for drift in drifted.into_values() {
            rest.extend(drift.before(secrets)?);
        }
        changes.extend(rest.into_iter().map(|instance| Change {
            action: (!parsed.errored).then_some(Action::Keep),
            before: Some(instance),
            refreshed: None,
            after: None,
            previous_address: None,
            is_import: false,
        }));
        Ok(Self {
            name: file.name.clone(),
            root,
            changes,
            configuration,
            has_failed: parsed.errored,
        })
    }
}

impl ResourceChange<'_> {
    fn parse(&self, drift: Option<&Self>, secrets: &Secrets) -> Result<Change> {
        let before = drift.unwrap_or(self).before(secrets)?;
        let is_typed = |it: &Instance| matches!(it.resource_type, ResourceType::Typed(_));
        let is_refreshed = drift.is_some() && before.as_ref().is_some_and(is_typed);
        Ok(Change {
            action: Some(self.action()?),
            before,
            refreshed: if is_refreshed {
                self.before(secrets)?
            } else {
                None
            },
            after: self.after(secrets)?,
            previous_address: self.previous_address.clone(),
            is_import: self.change.importing.is_some(),
        })
    }

    fn action(&self) -> Result<Action> {
        let actions = Vec::from_iter(self.change.actions.iter().map(String::as_str));
        Ok(match *actions {
            ["no-op" | "read" | "open"] => Action::Keep,
            ["create"] => Action::Create,
            ["update"] => Action::Update,
            ["delete"] => Action::Delete,
            ["forget"] => Action::Orphan,
            ["create", "delete" | "forget"] | ["delete" | "forget", "create"] => Action::Replace,
            _ => bail!(
                "{} has an action that is not known; upgrade driftsift",
                self.address
            ),
        })
    }

    fn before(&self, secrets: &Secrets) -> Result<Option<Instance>> {
        self.side(self.change.before, self.change.before_sensitive, secrets)
    }

    fn after(&self, secrets: &Secrets) -> Result<Option<Instance>> {
        let mut after = self.side(self.change.after, self.change.after_sensitive, secrets)?;
        if let Some(after) = after.as_mut().filter(|after| after.is_checked()) {
            let places = places_of_true(self.change.after_unknown)?;
            for place in places
                .iter()
                .filter(|place| !place.starts_with(&["object"]))
            {
                make_unknown(&mut after.attributes, place);
            }
        }
        Ok(after)
    }

    fn side(
        &self,
        attributes: Option<&RawValue>,
        marks: Option<&RawValue>,
        secrets: &Secrets,
    ) -> Result<Option<Instance>> {
        let raw = RawInstance {
            address: self.address.clone(),
            mode: &self.mode,
            type_name: &self.r#type,
            provider: provider_named(&self.provider_name),
            is_deposed: self.deposed.is_some(),
            attributes,
            marks: Marks::Tree(marks),
        };
        attributes.map(|_| raw.parse(secrets)).transpose()
    }
}

/// A plan leaves an unknown field out, and has null for an unknown item.
fn make_unknown(attributes: &mut Value, place: &FieldPath) {
    let slot = place
        .steps()
        .iter()
        .try_fold(attributes, |value, step| match (step, value) {
            (Step::Field(name), Value::Map(map)) => Some(map.entry(name)),
            (Step::Item(item), Value::List(items)) => items.get_mut(item.position()),
            _ => None,
        });
    if let Some(slot) = slot {
        *slot = Value::Unknown;
    }
}
