//! From a Pulumi resource, with its step if there is one, to a declared object or release.

use std::collections::HashMap;
use std::path::Path as FilePath;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::preview::{Action, Preview, Step};
use super::resource::{Resource, State, Urn};
use crate::helm::Driver;
use crate::kubernetes::{Kind, ObjectId, body};
use crate::sources::helm::{Author, ChartIntent, Intent, Release, StackRelease};
use crate::sources::{
    Declared, Deploy, Deployer, Desired, Hints, Origin, Plan, Provider, PulumiState,
};
use crate::value::{Path, Secrecy, Secrets, Text, Value};

const RELEASE_TYPE: &str = "kubernetes:helm.sh/v3:Release";
const PROVIDER_TYPE: &str = "pulumi:providers:kubernetes";

/// All that the files say about one resource.
pub(super) struct Entry<'a> {
    pub recorded: Option<State<'a>>,
    pub step: Option<&'a Step<'a>>,
    /// The preview of its stack, whether or not that lists it.
    pub preview: Option<&'a Preview<'a>>,
    pub is_being_deployed: bool,
}

pub(super) enum Outcome {
    Objects(Vec<Declared>),
    Releases(Vec<Release>),
    PassedOver(&'static str),
    Nothing,
}

impl<'a> Entry<'a> {
    fn desired(&self) -> Option<State<'a>> {
        Some(self.preview?.reader.with(self.step?.new.as_ref()?))
    }

    fn newest(&self) -> Option<State<'a>> {
        self.desired().or(self.recorded)
    }

    /// None if no preview says: a failed one may have stopped before this resource.
    fn action(&self) -> Option<Action> {
        match self.step.map(|step| step.action) {
            None | Some(Action::Unlisted) => self.preview?.error.is_none().then_some(Action::Same),
            action => action,
        }
    }

    fn refreshes(&self) -> bool {
        self.preview.is_some_and(|preview| preview.refreshes)
    }

    fn hints(&self) -> Hints {
        let dependencies = self
            .desired()
            .and_then(|state| state.resource.property_dependencies.as_ref());
        let describe = |urns: &Option<Vec<String>>| {
            urns.iter()
                .flatten()
                .map(|urn| Urn(urn).describe())
                .collect()
        };
        Hints {
            changed: self
                .step
                .map_or(Some(Vec::new()), |step| step.changed.clone()),
            includes_drift: self.refreshes(),
            sources: dependencies
                .into_iter()
                .flatten()
                .map(|(input, urns)| (input.clone(), describe(urns)))
                .collect(),
        }
    }
}

pub(super) struct Declarer<'a> {
    project: &'a FilePath,
    secrets: &'a Secrets,
    /// The settings of each Kubernetes provider, by URN.
    providers: HashMap<&'a str, Value>,
}

impl<'a> Declarer<'a> {
    pub(super) fn new(
        entries: &'a [Entry<'a>],
        project: &'a FilePath,
        secrets: &'a Secrets,
    ) -> Result<Self> {
        let mut providers = HashMap::new();
        for state in entries
            .iter()
            .filter_map(|entry| entry.recorded.or(entry.desired()))
        {
            if state.resource.type_token == PROVIDER_TYPE {
                let (settings, _) = state.inputs(secrets)?;
                // A path says nothing; a kubeconfig's content is on several lines, or is JSON.
                let kubeconfig = settings
                    .str_at(&["kubeconfig"])
                    .filter(|text| text.contains(['\n', '{']));
                kubeconfig
                    .into_iter()
                    .for_each(|text| secrets.add(text, Secrecy::Credential));
                providers.insert(state.resource.urn.as_str(), settings);
            }
        }
        Ok(Self {
            project,
            secrets,
            providers,
        })
    }

    pub(super) fn declare(&self, entry: &Entry<'_>) -> Result<Outcome> {
        let Some(state) = entry.newest() else {
            return Ok(Outcome::Nothing);
        };
        let resource = state.resource;
        let settings = self.providers.get(resource.provider_urn());
        // A preview marks the old state of every replacement as pending.
        let is_awaiting_replacement = entry.step.is_none() && resource.pending_replacement;
        let passed_over = match &resource.type_token {
            token if !resource.custom || token.starts_with("pulumi:providers:") => None,
            token if !token.starts_with("kubernetes:") => Some("resources outside Kubernetes"),
            _ if resource.external => Some("resources that the program only looks up"),
            _ if resource.delete && entry.step.is_none() || is_awaiting_replacement => {
                Some("resources that await deletion or replacement")
            }
            _ if settings
                .is_some_and(|settings| settings.str_at(&["renderYamlToDirectory"]).is_some()) =>
            {
                Some("resources that are rendered to a folder")
            }
            token if token == RELEASE_TYPE => {
                return self.release(entry, state, settings).map(Outcome::Releases);
            }
            _ => return self.object(entry, state).map(Outcome::Objects),
        };
        entry
            .recorded
            .map_or(Ok(()), |state| state.note_secrets(self.secrets))?;
        Ok(passed_over.map_or(Outcome::Nothing, Outcome::PassedOver))
    }

    /// The recorded and the desired inputs, and their origin.
    fn read(
        &self,
        entry: &Entry<'_>,
        newest: &Resource<'_>,
    ) -> Result<(Option<Value>, Option<Value>, Origin)> {
        let urn = Urn(newest.provider_urn());
        let mut origin = Origin {
            provider: Some(Arc::new(Provider {
                stack: Urn(&newest.urn).stack().to_owned(),
                name: urn.name().to_owned(),
            })),
            ..Origin::default()
        };
        let mut inputs = [None, None];
        for (slot, state) in inputs.iter_mut().zip([entry.recorded, entry.desired()]) {
            let Some(state) = state else { continue };
            let (value, secret_paths) = state.inputs(self.secrets)?;
            *slot = Some(value);
            let resource = state.resource;
            origin.secret_paths.extend(secret_paths);
            origin.secret_paths.extend(
                resource
                    .additional_secret_outputs
                    .iter()
                    .flatten()
                    .map(|name| Path::of(&[name])),
            );
            // Events carry neither of these, so the export's stand unless the preview has its own.
            if let Some(place) = resource.place(self.project) {
                (origin.places, origin.ignored) = (vec![place], Vec::new());
            }
            origin.ignored.extend(
                resource
                    .ignore_changes
                    .iter()
                    .flatten()
                    .filter_map(|path| path.parse().ok()),
            );
        }
        let [recorded, desired] = inputs;
        Ok((recorded, desired, origin))
    }

    fn object(&self, entry: &Entry<'_>, newest: State<'_>) -> Result<Vec<Declared>> {
        let (mut recorded, mut desired, origin) = self.read(entry, newest.resource)?;
        let action = entry.action();
        if action == Some(Action::Import) && recorded.is_none() {
            recorded = desired.take();
        }
        let oldest = entry.recorded.unwrap_or(newest);
        let old_id = recorded
            .as_ref()
            .map(|inputs| identify(inputs, oldest.resource))
            .transpose()?;
        let new_id = desired
            .as_ref()
            .map(|inputs| identify(inputs, newest.resource))
            .transpose()?;
        let is_autonamed = desired.as_ref().is_some_and(|inputs| {
            inputs.is_true_at(&["metadata", "annotations", "pulumi.com/autonamed"])
                || inputs.str_at(&["metadata", "name"]).is_none()
        });

        let declare = |id: ObjectId,
                       recorded: Option<Value>,
                       desired: Option<Value>,
                       action: Option<Action>| Declared {
            is_partial: newest.resource.type_token.rsplit(':').next()
                == Some(&format!("{}Patch", id.kind.name)),
            plan: action.map(|action| {
                Box::new(plan(
                    entry,
                    action,
                    desired.map(|inputs| body::of(&id.kind, inputs)),
                ))
            }),
            recorded: recorded.map(|inputs| body::of(&id.kind, inputs)),
            deployer: Deployer::Pulumi(Box::new(self.state(entry, oldest, newest.resource))),
            origin: origin.clone(),
            id,
        };
        Ok(match (old_id, new_id) {
            (Some(old), Some(new))
                if action == Some(Action::Replace) && is_moved(&old, &new, is_autonamed) =>
            {
                vec![
                    declare(old, recorded, None, Some(Action::Delete)),
                    declare(new, None, desired, Some(Action::Create)),
                ]
            }
            (old, new) => {
                Vec::from_iter(old.or(new).map(|id| declare(id, recorded, desired, action)))
            }
        })
    }

    fn state(&self, entry: &Entry<'_>, state: State<'_>, newest: &Resource<'_>) -> PulumiState {
        let (resource, provider) = (state.resource, state.resource.provider_urn());
        let version = self
            .providers
            .get(provider)
            .and_then(|settings| settings.str_at(&["version"]));
        let version = version
            .or(Urn(provider).name().strip_prefix("default_"))
            .unwrap_or_default();
        PulumiState {
            urn: newest.urn.clone(),
            outputs: state.live_outputs(),
            created: resource.created,
            modified: resource.modified,
            is_imported: !resource.import_id.is_empty(),
            is_being_deployed: entry.is_being_deployed,
            has_failed: resource
                .init_errors
                .as_ref()
                .is_some_and(|errors| !errors.is_empty()),
            refreshes_outputs_only: version.starts_with(['1', '2', '3']),
        }
    }

    fn release(
        &self,
        entry: &Entry<'_>,
        newest: State<'_>,
        settings: Option<&Value>,
    ) -> Result<Vec<Release>> {
        let (recorded, desired, origin) = self.read(entry, newest.resource)?;
        let named = |inputs: &Value, resource: &Resource<'_>| {
            let (namespace, name) = name_of(
                inputs.str_at(&["namespace"]),
                inputs.str_at(&["name"]),
                resource,
            );
            Release {
                driver: settings.and_then(driver_of),
                origin: origin.clone(),
                ..Release::named(namespace, name)
            }
        };
        let mut releases = Vec::new();
        if let Some((inputs, state)) = recorded.clone().zip(entry.recorded) {
            let status = state
                .public_outputs()?
                .get("status")
                .cloned()
                .unwrap_or_default();
            let release = named(&inputs, state.resource);
            let stack = StackRelease {
                urn: newest.resource.urn.clone(),
                revision: status
                    .get("revision")
                    .and_then(Value::as_int)
                    .and_then(|revision| revision.try_into().ok()),
                chart: status.str_at(&["chart"]).map(Text::from),
                version: status.str_at(&["version"]).map(Text::from),
                is_imported: !state.resource.import_id.is_empty(),
                inputs,
            };
            releases.push(Release {
                stack: Some(stack),
                must_exist: true,
                ..release
            });
        }
        let Some(action) = entry.action() else {
            return Ok(releases);
        };
        if let Some(old) = releases.first_mut() {
            old.intent = Some(Intent::Uninstall);
        }
        if let Some(inputs) = desired.or(recorded).filter(|_| action != Action::Delete) {
            let new = named(&inputs, newest.resource);
            if releases.first().is_none_or(|old| {
                action == Action::Replace
                    && (&old.namespace, &old.name) != (&new.namespace, &new.name)
            }) {
                releases.push(new);
            }
            let author = Author::Pulumi {
                urn: newest.resource.urn.clone(),
                deploys: !matches!(action, Action::Same | Action::Import),
            };
            let intent = ChartIntent {
                inputs,
                folder: self.project.to_owned(),
                author,
                hints: entry.hints(),
            };
            releases
                .last_mut()
                .into_iter()
                .zip([intent])
                .for_each(|(release, intent)| {
                    release.intent = Some(Intent::Chart(Box::new(intent)))
                });
        }
        Ok(releases)
    }
}

fn plan(entry: &Entry<'_>, action: Action, body: Option<Value>) -> Plan {
    let refreshes = entry.refreshes();
    let is_retained = entry
        .recorded
        .is_some_and(|state| state.resource.retain_on_delete);
    let (desired, deploy, note) = match (action, body) {
        (Action::Delete, _) if is_retained => (
            Desired::Absent,
            Deploy::Skipped,
            Some("It leaves the stack, and retainOnDelete keeps it in the cluster."),
        ),
        (Action::Delete, _) => (Desired::Absent, Deploy::Replaced, None),
        // After a refresh, an unchanged resource may be one whose program now agrees with its drift.
        (Action::Same, Some(body)) if refreshes => (Desired::Body(body), Deploy::Skipped, None),
        (Action::Replace, Some(body)) => (
            Desired::Body(body),
            Deploy::Replaced,
            Some("The deploy replaces the object."),
        ),
        (Action::Create, Some(body)) => (
            Desired::Body(body),
            Deploy::Pulumi { refreshes: true },
            None,
        ),
        (Action::Update, Some(body)) => (Desired::Body(body), Deploy::Pulumi { refreshes }, None),
        _ => (Desired::Unchanged, Deploy::Skipped, None),
    };
    Plan {
        desired,
        deploy,
        hints: entry.hints(),
        note: note.map(str::to_owned),
        ..Plan::default()
    }
}

fn identify(inputs: &Value, resource: &Resource<'_>) -> Result<ObjectId> {
    // The token is `kubernetes:GROUP/VERSION:KIND`, where `core` stands for no group.
    let from_token = || {
        let (api_version, kind) = resource
            .type_token
            .strip_prefix("kubernetes:")?
            .split_once(':')?;
        Some(Kind::new(api_version.trim_start_matches("core/"), kind))
    };
    let kind = Kind::of(inputs).or_else(from_token).with_context(|| {
        format!(
            "{} has no apiVersion and kind; export the stack again",
            resource.urn
        )
    })?;
    let (namespace, name) = name_of(
        inputs.str_at(&["metadata", "namespace"]),
        inputs.str_at(&["metadata", "name"]),
        resource,
    );
    Ok(ObjectId {
        kind,
        namespace,
        name,
    })
}

/// The id is the best source: inputs may lack a generated name, or have it sealed or unknown.
fn name_of(
    namespace: Option<&str>,
    name: Option<&str>,
    resource: &Resource<'_>,
) -> (Option<Text>, Text) {
    let id = [&resource.id, &resource.import_id]
        .into_iter()
        .find(|id| !id.is_empty());
    match id.map(|id| id.split_once('/').ok_or(id)) {
        Some(Ok((namespace, name))) => (Some(namespace.into()), name.into()),
        Some(Err(name)) => (namespace.map(Text::from), name.into()),
        None => (
            namespace.map(Text::from),
            name.unwrap_or(Urn(&resource.urn).name()).into(),
        ),
    }
}

fn is_moved(old: &ObjectId, new: &ObjectId, is_autonamed: bool) -> bool {
    old.name != new.name && !is_autonamed
        || old
            .namespace
            .as_ref()
            .zip(new.namespace.as_ref())
            .is_some_and(|(old, new)| old != new)
}

/// Provider settings are often JSON inside a string.
fn driver_of(settings: &Value) -> Option<Driver> {
    let helm = settings.get("helmReleaseSettings")?;
    let parsed: Option<Value> = helm
        .as_str()
        .and_then(|json| serde_json::from_str(json).ok());
    parsed
        .as_ref()
        .unwrap_or(helm)
        .str_at(&["driver"])
        .map(Driver::named)
}
