//! Joins what the states and the plans say about each instance.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::configuration::Resource;
use super::instance::{Instance, ResourceType};
use super::plan::{Change, Plan};
use super::state::State;
use crate::model::{self, Action, DeclaredBy, Desired, Hints, WhenMissing};
use crate::value::Value;

pub(super) struct Entry<'a> {
    /// The name of the state or the plan that has `newest`.
    pub file: &'a str,
    /// The root module's folder.
    pub root: &'a Path,
    pub recorded: Option<&'a Instance>,
    /// As the plan's refresh read it.
    pub refreshed: Option<&'a Instance>,
    /// None without a plan, and if the instance leaves the state.
    pub desired: Option<&'a Instance>,
    /// The desired instance, or else the recorded one.
    pub newest: &'a Instance,
    /// None without a plan.
    pub action: Option<Action>,
    /// Whether the plan imports it.
    is_import: bool,
    pub block: Option<&'a Resource>,
    /// Whether its provider cannot be the one that its name says, as another resource has that
    /// provider's release of this name. What `show -json` prints for a state lacks the aliases.
    pub has_hidden_alias: bool,
}

type Key<'a> = (&'a str, [Option<&'a str>; 2]);

pub(super) fn entries<'a>(states: &'a [State<'a>], plans: &'a [Plan<'a>]) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry<'a>> = states
        .iter()
        .flat_map(|state| {
            state
                .instances
                .iter()
                .map(|instance| Entry::of(state, instance))
        })
        .collect();
    let mut positions: HashMap<Key<'a>, usize> = entries
        .iter()
        .enumerate()
        .map(|(position, entry)| ((&*entry.newest.address, entry.newest.identity()), position))
        .collect();
    for plan in plans {
        for change in &plan.changes {
            let Some(planned) = Entry::planned(plan, change) else {
                continue;
            };
            let oldest = planned.recorded.unwrap_or(planned.newest);
            let address = change
                .previous_address
                .as_deref()
                .unwrap_or(&oldest.address);
            match positions.remove(&(address, oldest.identity())) {
                Some(position) => entries[position].add(planned),
                None => entries.push(planned),
            }
        }
    }
    let mut releases = HashSet::new();
    for entry in &mut entries {
        let release = entry
            .recorded
            .filter(|it| it.resource_type == ResourceType::Release);
        // One resource may hand a release over to another, which imports it.
        if let Some(release) = release.filter(|_| !entry.is_import) {
            let key = (entry.file, entry.provider().to_owned(), release.identity());
            entry.has_hidden_alias = !releases.insert(key);
        }
    }
    entries
}

impl<'a> Entry<'a> {
    fn of(state: &'a State<'a>, instance: &'a Instance) -> Self {
        Self {
            file: &state.name,
            root: state.root,
            recorded: Some(instance),
            refreshed: None,
            desired: None,
            newest: instance,
            action: None,
            is_import: false,
            block: None,
            has_hidden_alias: false,
        }
    }

    fn planned(plan: &'a Plan<'a>, change: &'a Change) -> Option<Self> {
        let newest = change.after.as_ref().or(change.before.as_ref())?;
        let stays = change.action == Some(Action::Keep);
        Some(Self {
            file: &plan.name,
            root: plan.root,
            recorded: change.before.as_ref(),
            refreshed: change.refreshed.as_ref().or(change.before.as_ref()),
            desired: change.after.as_ref().or(stays.then_some(newest)),
            newest,
            action: change.action,
            is_import: change.is_import,
            block: plan.configuration.resource(&newest.address),
            has_hidden_alias: false,
        })
    }

    /// The state stays the record, since it may be newer than the plan.
    fn add(&mut self, planned: Self) {
        *self = Self {
            root: self.root,
            recorded: self.recorded,
            ..planned
        };
    }

    /// Whether the state knows only that it exists, and not what was declared for it.
    pub(super) fn is_imported(&self) -> bool {
        self.is_import || self.recorded.is_some_and(Instance::is_imported)
    }

    /// Only a pulled state and a plan's configuration have a provider's alias.
    pub(super) fn provider(&self) -> &str {
        let recorded = self.recorded.map(|instance| &*instance.provider);
        recorded
            .filter(|name| name.contains('.'))
            .or_else(|| self.block?.aliased_provider.as_deref())
            .unwrap_or(&self.newest.provider)
    }

    pub(super) fn declared_by(&self) -> DeclaredBy {
        DeclaredBy {
            tool: "terraform",
            details: vec![("address", self.newest.address.as_str().into())],
        }
    }

    /// A plan creates what its refresh found missing, and takes everything else to exist.
    pub(super) fn when_missing(&self) -> WhenMissing {
        match self.action {
            Some(Action::Update) => WhenMissing::Fail,
            _ => WhenMissing::Recreate,
        }
    }

    /// What the apply does to an object whose body comes from these attributes.
    pub(super) fn plan(
        &self,
        action: Action,
        recorded: Option<&Value>,
        desired: Option<Value>,
        attributes: &[&str],
    ) -> model::Plan {
        let fields = desired.iter().flat_map(|body| body.entries_at(&[]));
        let hints = self.hints(
            &Vec::from_iter(fields.map(|(name, _)| name.as_str())),
            attributes,
        );
        let note = match action {
            Action::Orphan => Some("It leaves the state, and stays in the cluster."),
            Action::Replace => Some("The deploy replaces the object."),
            _ => None,
        };
        model::Plan {
            action,
            desired: match desired {
                None => Desired::Absent,
                // A plan has an update for drift too, which is no change to the code.
                Some(body) if action != Action::Replace && recorded == Some(&body) => {
                    Desired::Unchanged
                }
                Some(body) => Desired::Body(body),
            },
            when_missing: self.when_missing(),
            hints,
            note: note.map(str::to_owned),
            ..model::Plan::default()
        }
    }

    /// Says that each of `inputs` comes from whatever `attributes` refer to.
    pub(super) fn hints(&self, inputs: &[&str], attributes: &[&str]) -> Hints {
        let sources = self
            .block
            .map(|block| block.sources(attributes))
            .unwrap_or_default();
        Hints {
            sources: inputs
                .iter()
                .map(|input| ((*input).into(), sources.clone()))
                .collect(),
            ..Hints::default()
        }
    }
}
