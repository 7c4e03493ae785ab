//! Sorts Pulumi resources into objects, releases and those that are passed over.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::deploy::Deploy;
use super::entry::Entry;
use super::project::program_folder;
use super::provider::{PROVIDER_TYPE, Settings};
use super::resource::{Resource, State, Urn};
use super::unseal;
use crate::model::{Origin, Place, Provider};
use crate::secrets::{Secrecy, Secrets};
use crate::source::ManagedObject;
use crate::tools::helm::engine::Release;
use crate::value::{FieldPath, Pattern, Text, Value};

pub(super) const RELEASE_TYPE: &str = "kubernetes:helm.sh/v3:Release";

pub(super) enum Declaration {
    Objects(Vec<ManagedObject>),
    Releases(Vec<Release>),
    PassedOver(&'static str),
    Nothing,
}

pub(super) struct Declarer<'a> {
    project: &'a Path,
    pub program_folder: PathBuf,
    secrets: &'a Secrets,
    deploys: &'a [Deploy],
    /// For a stack that no command deploys.
    plain_deploy: Deploy,
    /// Whether the program may have edits that the default branch lacks.
    pub is_unmerged: bool,
    /// The inputs of each Kubernetes provider as they were deployed, by URN.
    providers: HashMap<&'a str, Value>,
    /// The same, where a preview has them.
    desired_providers: HashMap<&'a str, Value>,
    /// Each component but the stack itself, by URN.
    components: HashMap<&'a str, &'a Resource<'a>>,
}

impl<'a> Declarer<'a> {
    pub(super) fn new(
        entries: &'a [Entry<'a>],
        project: &'a Path,
        deploys: &'a [Deploy],
        secrets: &'a Secrets,
    ) -> Result<Self> {
        let providers =
            |state_of: fn(&Entry<'a>) -> Option<State<'a>>| -> Result<HashMap<&str, Value>> {
                let states = entries.iter().filter_map(state_of);
                states
                    .filter(|state| state.resource.type_token == PROVIDER_TYPE)
                    .map(|state| {
                        Ok((
                            state.resource.urn.as_str(),
                            provider_inputs(state, secrets)?,
                        ))
                    })
                    .collect()
            };
        let resources = entries
            .iter()
            .filter_map(|entry| Some(entry.newest()?.resource));
        let components = resources.filter(|resource| !resource.custom && !resource.is_root());
        Ok(Self {
            project,
            program_folder: program_folder(project),
            secrets,
            deploys,
            plain_deploy: Deploy::default(),
            is_unmerged: false,
            providers: providers(|entry| entry.recorded.or(entry.desired()))?,
            desired_providers: providers(Entry::desired)?,
            components: components
                .map(|resource| (resource.urn.as_str(), resource))
                .collect(),
        })
    }

    pub(super) fn deploy(&self, resource: &Resource<'_>) -> &Deploy {
        let stack = Urn(&resource.urn).stack_name();
        let deploy = self.deploys.iter().find(|deploy| deploy.is_of(stack));
        deploy.unwrap_or(&self.plain_deploy)
    }

    /// The settings that a resource was deployed with.
    pub(super) fn settings<'b>(&'b self, resource: &'b Resource<'_>) -> Settings<'b> {
        let urn = resource.provider_urn();
        Settings {
            urn: Urn(urn),
            inputs: self.providers.get(urn),
            configuration: None,
            deploy: self.deploy(resource),
        }
    }

    /// The settings that its next deploy has.
    pub(super) fn next_settings<'b>(
        &'b self,
        entry: &Entry<'b>,
        resource: &'b Resource<'_>,
    ) -> Settings<'b> {
        let now = self.settings(resource);
        Settings {
            inputs: self.desired_providers.get(now.urn.0).or(now.inputs),
            configuration: entry.preview.map(|preview| &preview.configuration),
            ..now
        }
    }

    /// The components that a resource is inside of, from the innermost.
    pub(super) fn components_around(
        &self,
        resource: &Resource<'_>,
    ) -> impl Iterator<Item = &Resource<'a>> {
        let parent_of =
            |resource: &Resource<'_>| self.components.get(resource.parent.as_str()).copied();
        // The limit ends a circle of parents in a damaged state.
        std::iter::successors(parent_of(resource), move |inner| parent_of(inner))
            .take(self.components.len())
    }

    /// A component that cannot be rendered yet has all its children listed as deleted.
    pub(super) fn is_in_doubt(&self, entry: &Entry<'_>, resource: &Resource<'_>) -> bool {
        let mut components = self.components_around(resource);
        (entry.preview).is_some_and(|preview| components.any(|it| preview.is_incomplete(it)))
    }

    /// Where the program makes a resource. For one inside a component that is the call of the
    /// outermost component, which tells its instances apart and has the values.
    fn place(&self, resource: &Resource<'_>) -> Option<Place> {
        let callers = self
            .components_around(resource)
            .filter_map(|component| component.place(self.project));
        callers.last().or_else(|| resource.place(self.project))
    }

    pub(super) fn declare(&self, entry: &Entry<'_>) -> Result<Declaration> {
        let Some(state) = entry.newest() else {
            return Ok(Declaration::Nothing);
        };
        let resource = state.resource;
        let settings = self.settings(resource);
        // A preview marks the old state of every replacement as pending.
        let is_awaiting_replacement = entry.step.is_none() && resource.pending_replacement;
        let passed_over = match &resource.type_token {
            token if !resource.custom || token.starts_with("pulumi:providers:") => None,
            token if !token.starts_with("kubernetes:") => Some("resources outside Kubernetes"),
            _ if resource.external => Some("resources that the program only looks up"),
            _ if resource.delete && entry.step.is_none() || is_awaiting_replacement => {
                Some("resources that await deletion or replacement")
            }
            _ if settings.renders_to_folder() => Some("resources that are rendered to a folder"),
            token if token == RELEASE_TYPE => {
                return self.release(entry, state).map(Declaration::Releases);
            }
            _ => return self.object(entry, state).map(Declaration::Objects),
        };
        entry
            .recorded
            .map_or(Ok(()), |state| state.note_secrets(self.secrets))?;
        Ok(passed_over.map_or(Declaration::Nothing, Declaration::PassedOver))
    }

    /// The recorded and the desired inputs, and their origin.
    pub(super) fn read(
        &self,
        entry: &Entry<'_>,
        newest: &Resource<'_>,
    ) -> Result<(Option<Value>, Option<Value>, Origin)> {
        let settings = self.settings(newest);
        let mut origin = Origin {
            provider: Some(Arc::new(Provider {
                stack: Urn(&newest.urn).stack().to_owned(),
                name: settings.urn.name().to_owned(),
                // The default provider's name ends in its version, which changes with every
                // upgrade.
                alias: settings.is_default().then_some("default"),
                address: settings.address(),
                rebuild_command: "pulumi up --refresh",
            })),
            is_plan_unmerged: self.is_unmerged,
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
                    .map(|name| FieldPath::of(&[name])),
            );
            // Events carry neither of these, so the export's stand unless the preview has its own.
            if resource.has_options() {
                (origin.places, origin.skipped_changes) =
                    (Vec::from_iter(self.place(resource)), Vec::new());
            }
            origin.skipped_changes.extend(
                resource
                    .ignore_changes
                    .iter()
                    .flatten()
                    .filter_map(|path| Pattern::parse_plain(path)),
            );
        }
        origin.tolerated_drift.clone_from(&origin.skipped_changes);
        let [recorded, mut desired] = inputs;
        if let Some(desired) = &mut desired {
            let opened = unseal::with_plan(entry, recorded.as_ref(), desired, self.secrets)?;
            origin.secret_paths.extend(opened);
        }
        origin.outlook = self.outlook(entry, newest, desired.as_ref());
        Ok((recorded, desired, origin))
    }
}

/// The id is the best source: inputs may lack a generated name, or have it sealed or unknown.
pub(super) fn identity_of(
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

fn provider_inputs(state: State<'_>, secrets: &Secrets) -> Result<Value> {
    let (inputs, _) = state.inputs(secrets)?;
    // A path says nothing; a kubeconfig's content is on several lines, or is JSON.
    if let Some(text) = inputs
        .str_at(&["kubeconfig"])
        .filter(|text| text.contains(['\n', '{']))
    {
        secrets.add(text, Secrecy::Credential);
    }
    Ok(inputs)
}
