//! `pulumi stack export`, and the checkpoint files of a self-managed backend.

use std::collections::HashSet;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::File;
use super::cipher::Cipher;
use super::resource::{Reader, Resource, Urn};
use crate::input::json;

const NEWEST_VERSION: u32 = 4;

pub(super) struct Export<'a> {
    pub name: &'a str,
    pub reader: Reader,
    pub resources: Vec<Resource<'a>>,
    /// The URNs with an operation that is running, or was killed.
    pub pending: HashSet<String>,
    is_damaged: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Envelope<'a> {
    version: Option<u32>,
    #[serde(borrow)]
    deployment: Option<Deployment<'a>>,
    #[serde(borrow)]
    checkpoint: Option<Box<Envelope<'a>>>,
    #[serde(borrow)]
    latest: Option<Deployment<'a>>,
    stack: Option<IgnoredAny>,
    // The rest only tell which other file this is.
    steps: Option<IgnoredAny>,
    change_summary: Option<IgnoredAny>,
    sequence: Option<IgnoredAny>,
    resource_plans: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Deployment<'a> {
    secrets_providers: Option<SecretsProvider>,
    #[serde(borrow)]
    resources: Option<Vec<Resource<'a>>>,
    #[serde(borrow)]
    pending_operations: Option<Vec<PendingOperation<'a>>>,
    metadata: Option<Metadata>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SecretsProvider {
    r#type: String,
    state: Option<SecretsState>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SecretsState {
    salt: String,
}

#[derive(Deserialize)]
struct PendingOperation<'a> {
    #[serde(borrow)]
    resource: Resource<'a>,
}

#[derive(Deserialize)]
struct Metadata {
    integrity_error: Option<IgnoredAny>,
}

impl<'a> Export<'a> {
    pub(super) fn parse(file: &'a File) -> Result<Self> {
        let (envelope, rest): (Envelope<'a>, _) = json::parse_first(&file.text)
            .map_err(|error| anyhow!("{error}\nA stack is what `pulumi stack export` prints."))?;
        if envelope
            .steps
            .or(envelope.change_summary)
            .or(envelope.sequence)
            .is_some()
        {
            bail!("this is a preview, not a stack export; pass it with --preview");
        }
        ensure!(
            envelope.resource_plans.is_none(),
            "this is a saved plan, which lacks most inputs; pass the output of `pulumi stack \
             export`"
        );
        ensure!(
            envelope.version.is_some() || envelope.stack.is_some(),
            "this is no Pulumi stack; write one with `pulumi stack export --file stack.json`"
        );
        ensure!(
            !json::skip_preamble(rest).starts_with('{'),
            "it holds more than one export; put each in a file of its own"
        );
        let version = envelope.version.unwrap_or(1);
        ensure!(
            version <= NEWEST_VERSION,
            "its format is version {version}, and the newest known is {NEWEST_VERSION}; upgrade \
             driftsift"
        );

        let checkpoint = envelope.checkpoint.and_then(|checkpoint| checkpoint.latest);
        let deployment = envelope
            .deployment
            .or(checkpoint)
            .or(envelope.latest)
            .unwrap_or_default();
        let secrets = deployment.secrets_providers.unwrap_or_default();
        let cipher = Cipher::for_provider(&secrets.r#type, secrets.state.unwrap_or_default().salt)?;
        Ok(Self {
            name: &file.name,
            reader: Reader::new(file, cipher, false),
            resources: deployment.resources.unwrap_or_default(),
            pending: deployment
                .pending_operations
                .into_iter()
                .flatten()
                .map(|operation| operation.resource.urn)
                .collect(),
            is_damaged: deployment
                .metadata
                .is_some_and(|metadata| metadata.integrity_error.is_some()),
        })
    }

    pub(super) fn warning(&self) -> Option<String> {
        let name = self.name;
        if self.is_damaged {
            Some(format!(
                "Pulumi marks the state in {name} as damaged; see `pulumi state repair`."
            ))
        } else if !self.pending.is_empty() {
            Some(format!(
                "{name} has pending operations: an update is running, or was interrupted."
            ))
        } else {
            (!self.has_kubernetes() && !self.resources.is_empty())
                .then(|| format!("{name} has no Kubernetes resources."))
        }
    }

    /// The part of a URN that names its stack.
    pub(super) fn stack(&self) -> Option<&str> {
        Some(Urn(&self.resources.first()?.urn).stack())
    }

    pub(super) fn has_kubernetes(&self) -> bool {
        let mut resources = self.resources.iter();
        resources.any(|resource| resource.type_token.starts_with("kubernetes:"))
    }
}
