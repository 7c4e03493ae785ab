//! One resource's state, as exports and previews both write it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::File;
use super::cipher::Cipher;
use super::deployer::Lazy;
use super::diagnostic::is_refusal;
use super::tagged::{MASK, SECRET_TAG, UNKNOWN, Untagger};
use crate::kubernetes::{Kind, LiveObject};
use crate::model::Place;
use crate::secrets::Secrets;
use crate::value::{FieldPath, Text, Value};

/// Lenient enough for every version of the format.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Resource<'a> {
    pub urn: String,
    #[serde(rename = "type")]
    pub type_token: String,
    pub custom: bool,
    pub id: String,
    #[serde(borrow)]
    inputs: Option<&'a RawValue>,
    #[serde(borrow)]
    outputs: Option<&'a RawValue>,
    pub delete: bool,
    pub external: bool,
    pub pending_replacement: bool,
    pub retain_on_delete: bool,
    pub protect: bool,
    init_errors: Option<Vec<String>>,
    provider: String,
    pub parent: String,
    pub ignore_changes: Option<Vec<String>>,
    pub additional_secret_outputs: Option<Vec<String>>,
    pub property_dependencies: Option<BTreeMap<Text, Option<Vec<String>>>>,
    source_position: String,
    stack_trace: Option<Vec<Frame>>,
    pub created: Option<Timestamp>,
    pub modified: Option<Timestamp>,
    #[serde(rename = "importID")]
    pub import_id: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Frame {
    source_position: String,
}

impl Resource<'_> {
    pub(super) fn is_root(&self) -> bool {
        self.type_token == "pulumi:pulumi:Stack"
    }

    pub(super) fn has_unknown_input(&self) -> bool {
        self.inputs.is_some_and(|raw| raw.get().contains(UNKNOWN))
    }

    /// Whether its last update ended in an error, so that the next deploy sends it again.
    pub(super) fn has_errors(&self) -> bool {
        self.init_errors.iter().flatten().next().is_some()
    }

    /// Whether that update may have been written. The inputs are those of the one before it.
    pub(super) fn may_be_half_deployed(&self) -> bool {
        (self.init_errors.iter().flatten()).any(|error| !is_refusal(error))
    }

    pub(super) fn is_patch_of(&self, kind: &Kind) -> bool {
        self.type_token.rsplit(':').next() == Some(&format!("{}Patch", kind.name))
    }

    /// The reference is the provider's URN and then its id.
    pub(super) fn provider_urn(&self) -> &str {
        self.provider.rsplit_once("::").map_or("", |(urn, _)| urn)
    }

    /// Whether this state has the resource's options and position, which events leave out.
    pub(super) fn has_options(&self) -> bool {
        !self.source_position.is_empty()
    }

    /// The innermost call that is in the program and not in a library.
    pub(super) fn place(&self, project: &Path) -> Option<Place> {
        const LIBRARIES: [&str; 3] = ["node_modules/", "site-packages/", "pkg/mod/"];
        let frames = self
            .stack_trace
            .iter()
            .flatten()
            .map(|frame| &frame.source_position);
        let (file, line) =
            [&self.source_position]
                .into_iter()
                .chain(frames)
                .find_map(|position| {
                    let (path, line) = position.strip_prefix("project:///")?.rsplit_once('#')?;
                    let file: PathBuf = project
                        .join(&*percent_encoding::percent_decode_str(path).decode_utf8_lossy());
                    // A path that leaves the project is a monorepo's shared code, or else the
                    // provider's own source on the machine that built it.
                    let is_foreign = LIBRARIES.iter().any(|library| path.contains(library))
                        || path.starts_with("..") && !file.is_file();
                    (!is_foreign).then_some((file, line))
                })?;
        Some(Place {
            file: file.into(),
            line: line.split(',').next()?.parse().ok()?,
            route: None,
        })
    }
}

/// `urn:pulumi:STACK::PROJECT::TYPES::NAME`, where only the name may hold `::`.
#[derive(Clone, Copy)]
pub(super) struct Urn<'a>(pub &'a str);

impl<'a> Urn<'a> {
    /// The part that all resources of one stack share.
    pub(super) fn stack(self) -> &'a str {
        self.0
            .match_indices("::")
            .nth(1)
            .map_or(self.0, |(end, _)| &self.0[..end])
    }

    /// What `--stack` takes.
    pub(super) fn stack_name(self) -> &'a str {
        let start = self.0.split("::").next().unwrap_or_default();
        start.trim_start_matches("urn:pulumi:")
    }

    pub(super) fn name(self) -> &'a str {
        self.0.splitn(4, "::").last().unwrap_or_default()
    }

    /// The name and the type, for a reader.
    pub(super) fn describe(self) -> String {
        let own_type = self
            .0
            .split("::")
            .nth(2)
            .and_then(|types| types.rsplit('$').next());
        format!("{} ({})", self.name(), own_type.unwrap_or_default())
    }
}

/// Turns the inputs and outputs in one file into values.
#[derive(Clone)]
pub(super) struct Reader {
    name: Arc<str>,
    text: Arc<String>,
    cipher: Arc<Cipher>,
    pub is_preview: bool,
}

impl Reader {
    pub(super) fn new(file: &File, cipher: Cipher, is_preview: bool) -> Self {
        Self {
            name: file.name.as_str().into(),
            text: file.text.clone(),
            cipher: Arc::new(cipher),
            is_preview,
        }
    }

    pub(super) fn with<'a>(&'a self, resource: &'a Resource<'a>) -> State<'a> {
        State {
            reader: self,
            resource,
        }
    }

    fn read(&self, json: &str, secrets: &Secrets) -> Result<(Value, Vec<FieldPath>)> {
        let mut value = serde_json::from_str(json)
            .map_err(|_| anyhow!("the nesting is deeper than the limit of 128 levels"))?;
        let mut untagger = Untagger::new(&self.cipher, self.is_preview, secrets);
        if self.is_preview || json.contains(SECRET_TAG) {
            untagger.untag(&mut value)?;
        }
        Ok((value, untagger.secret_paths))
    }

    fn range_of(&self, raw: &RawValue) -> Range<usize> {
        let start = raw.get().as_ptr().addr() - self.text.as_ptr().addr();
        start..start + raw.get().len()
    }
}

/// A resource with the means to read it.
#[derive(Clone, Copy)]
pub(super) struct State<'a> {
    pub reader: &'a Reader,
    pub resource: &'a Resource<'a>,
}

impl State<'_> {
    fn read(self, raw: Option<&RawValue>, secrets: &Secrets) -> Result<(Value, Vec<FieldPath>)> {
        self.read_text(raw.map_or("{}", RawValue::get), secrets)
    }

    fn read_text(self, json: &str, secrets: &Secrets) -> Result<(Value, Vec<FieldPath>)> {
        self.reader.read(json, secrets).map_err(|error| {
            error.context(format!(
                "{}: in {}",
                self.reader.name,
                Urn(&self.resource.urn).describe()
            ))
        })
    }

    /// The inputs, and the places in them that are secret.
    pub(super) fn inputs(self, secrets: &Secrets) -> Result<(Value, Vec<FieldPath>)> {
        self.read(self.resource.inputs, secrets)
    }

    /// The same for one input that stands elsewhere in the file.
    pub(super) fn input(
        self,
        key: &str,
        raw: &RawValue,
        secrets: &Secrets,
    ) -> Result<(Value, Vec<FieldPath>)> {
        let inputs = format!("{{{}:{raw}}}", serde_json::Value::from(key));
        let (mut inputs, secret_paths) = self.read_text(&inputs, secrets)?;
        let value = inputs.at_mut(&[key]).map(std::mem::take);
        Ok((value.unwrap_or_default(), secret_paths))
    }

    /// The name that the provider has chosen for its updates of this object.
    pub(super) fn field_manager(self) -> Option<Text> {
        #[derive(Deserialize)]
        struct Outputs {
            #[serde(rename = "__fieldManager")]
            field_manager: Text,
        }
        const KEY: &str = "\"__fieldManager\":";
        // Outputs are most of a stack's bytes, and Pulumi's order of keys puts this one first.
        let outputs = self.resource.outputs?.get();
        let first = outputs.strip_prefix('{')?.trim_start();
        if let Some(rest) = first.strip_prefix(KEY) {
            return Text::deserialize(&mut serde_json::Deserializer::from_str(rest)).ok();
        }
        let outputs = outputs.contains("__fieldManager").then_some(outputs)?;
        Some(serde_json::from_str::<Outputs>(outputs).ok()?.field_manager)
    }

    pub(super) fn outputs(self, secrets: &Secrets) -> Result<Value> {
        Ok(self.read(self.resource.outputs, secrets)?.0)
    }

    /// A Release's `status` output. The others hold a copy of all inputs as one secret, which must
    /// not make each option and value a known secret.
    pub(super) fn status(self) -> Result<Value> {
        Ok(self
            .outputs(&Secrets::default())?
            .get("status")
            .cloned()
            .unwrap_or_default())
    }

    /// Remembers the secrets of a resource that is not compared, which may turn up in one that is.
    pub(super) fn note_secrets(self, secrets: &Secrets) -> Result<()> {
        let has_secrets =
            |raw: &&RawValue| raw.get().contains(SECRET_TAG) && !raw.get().contains(MASK);
        [self.resource.inputs, self.resource.outputs]
            .into_iter()
            .flatten()
            .filter(has_secrets)
            .try_for_each(|raw| self.read(Some(raw), secrets).map(drop))
    }

    pub(super) fn live_outputs(self) -> Lazy<Option<Box<LiveObject>>> {
        let (reader, range) = (
            self.reader.clone(),
            self.resource.outputs.map(|raw| self.reader.range_of(raw)),
        );
        LazyLock::new(Box::new(move || {
            let (mut outputs, _) = reader
                .read(&reader.text[range?], &Secrets::default())
                .ok()?;
            outputs.as_map_mut()?.retain(|key| !key.starts_with("__"));
            // Very old state keeps the object under `live`.
            let object = LiveObject::from_value(
                outputs
                    .get("live")
                    .filter(|_| outputs.get("kind").is_none())
                    .cloned()
                    .unwrap_or(outputs),
            );
            (!object.id.kind.name.is_empty()).then(|| Box::new(object))
        }))
    }
}
