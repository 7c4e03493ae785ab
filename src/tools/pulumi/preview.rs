//! `pulumi preview --json`, as one digest or as a stream of engine events.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::File;
use super::cipher::Cipher;
use super::diagnostic::{Diagnostic, Stop, is_refusal, without_stack_trace};
use super::provider::PROVIDER_TYPE;
use super::resource::{Reader, Resource, Urn};
use super::tagged::MASK;
use super::unseal::SavedPlan;
use crate::input::json;
use crate::value::{FieldPath, Pattern, Value};

pub(super) struct Preview<'a> {
    pub name: &'a str,
    pub reader: Reader,
    /// The part of a URN that names its stack.
    pub stack: Option<String>,
    /// One for each resource.
    pub steps: Vec<Step<'a>>,
    pub refreshes: bool,
    pub has_secret_configuration: bool,
    /// The stack's configuration, by key.
    pub configuration: Value,
    /// Empty unless the file has one after its digest.
    pub plan: SavedPlan<'a>,
    /// The warnings of the components that could not list their children.
    incomplete: Vec<Diagnostic>,
    pub error: Option<String>,
    /// The URNs whose dry run the API server refused.
    pub refused: HashSet<String>,
    /// None unless every error of a resource is one of those.
    pub stop: Option<Stop>,
    /// How many unchanged resources it counts and does not list.
    pub omitted: usize,
}

pub(super) struct Step<'a> {
    pub urn: String,
    pub operation: Operation,
    /// The state before any refresh.
    pub old: Option<Resource<'a>>,
    pub new: Option<Resource<'a>>,
    /// The places that Pulumi's diff names.
    pub changed: Option<Vec<FieldPath>>,
    pub follows_import: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    /// The preview refreshed the resource, and has nothing else to say about it.
    Unlisted,
    Same,
    Import,
    Create,
    Update,
    Replace,
    Delete,
}

/// The digest, or one event.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    steps: Option<Vec<RawStep<'a>>>,
    diagnostics: Option<Vec<Diagnostic>>,
    change_summary: Option<BTreeMap<String, usize>>,
    config: Option<Value>,
    duration: Option<IgnoredAny>,
    sequence: Option<IgnoredAny>,
    #[serde(borrow)]
    resource_pre_event: Option<ResourceEvent<'a>>,
    prelude_event: Option<Value>,
    diagnostic_event: Option<Diagnostic>,
    summary_event: Option<Summary>,
    // These only tell which other file this is.
    deployment: Option<IgnoredAny>,
    checkpoint: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct ResourceEvent<'a> {
    #[serde(borrow)]
    metadata: RawStep<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawStep<'a> {
    op: String,
    urn: String,
    #[serde(borrow, alias = "old")]
    old_state: Option<Resource<'a>>,
    #[serde(borrow, alias = "new")]
    new_state: Option<Resource<'a>>,
    detailed_diff: Option<BTreeMap<String, IgnoredAny>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Summary {
    result: Option<String>,
}

impl<'a> Preview<'a> {
    pub(super) fn parse(file: &'a File) -> Result<Self> {
        let (first, rest): (Message<'a>, _) = json::parse_first(&file.text).map_err(|error| {
            anyhow!("{error}\nA preview is what `pulumi preview --json` prints.")
        })?;
        ensure!(
            first.deployment.or(first.checkpoint).is_none(),
            "this is a stack export, not a preview; pass it with --stack"
        );
        let (digest, plan) = if first.sequence.is_some() {
            (digest_of_events(&file.text)?, None)
        } else {
            (first, json::objects(rest).next().and_then(Result::ok))
        };
        ensure!(
            digest.steps.is_some()
                || digest.diagnostics.is_some()
                || digest.change_summary.is_some()
                || digest.duration.is_some(),
            "this is no Pulumi preview; write one with `pulumi preview --json --show-sames`"
        );
        let raw_steps = digest.steps.unwrap_or_default();
        let diagnostics = digest.diagnostics.unwrap_or_default();
        let (errors, mut incomplete): (Vec<_>, Vec<_>) =
            (diagnostics.into_iter()).partition(|diagnostic| diagnostic.severity == "error");
        incomplete.retain(|warning| warning.message.contains("Preview is incomplete"));
        let of_resources = errors.iter().filter(|error| !error.urn.is_empty());
        let stops: Option<Vec<Stop>> = of_resources.map(Stop::of).collect();
        let refused = errors.iter().filter(|error| is_refusal(&error.message));
        let configuration = digest.config.unwrap_or_default();
        let error = errors
            .first()
            .map(|error| without_stack_trace(&error.message))
            .or_else(|| raw_steps.is_empty().then(|| "it has no steps".to_owned()));
        let refreshes = raw_steps.iter().any(|step| step.op == "refresh");
        let steps = one_step_each(raw_steps);

        let root = steps
            .iter()
            .find(|step| step.old.as_ref().is_some_and(Resource::is_root));
        ensure!(
            error.is_some() || root.is_none_or(|root| root.operation != Operation::Unlisted),
            "this comes from `pulumi refresh`, which never runs the program; pass the output of \
             `pulumi preview --json`"
        );
        let listed = steps
            .iter()
            .filter(|step| matches!(step.operation, Operation::Same | Operation::Unlisted))
            .count();
        let counted = digest
            .change_summary
            .and_then(|summary| summary.get("same").copied())
            .unwrap_or_default();
        Ok(Self {
            name: &file.name,
            reader: Reader::new(file, Cipher::Sealed, true),
            stack: steps.first().map(|step| Urn(&step.urn).stack().to_owned()),
            omitted: counted.saturating_sub(listed),
            steps,
            refreshes,
            has_secret_configuration: configuration
                .any(&mut |value| value.as_str().is_some_and(|text| text.contains(MASK))),
            configuration,
            plan: plan.unwrap_or_default(),
            incomplete,
            error,
            refused: refused.map(|error| error.urn.clone()).collect(),
            stop: stops.into_iter().flatten().max(),
        })
    }

    /// Whether a component has an unknown input, and so could not list its children.
    pub(super) fn is_incomplete(&self, component: &Resource<'_>) -> bool {
        // The warning of a ConfigGroup or a ConfigFile has no URN.
        let start = || {
            format!(
                "{}:{} -- ",
                component.type_token,
                Urn(&component.urn).name()
            )
        };
        // The older components give no warning.
        component.type_token.starts_with("kubernetes:")
            && !component.custom
            && component.has_unknown_input()
            || (self.incomplete.iter())
                .any(|warning| warning.urn == component.urn || warning.message.contains(&start()))
    }

    /// This preview was told to go on where `stopped` ended. What the deploy is refused, and how
    /// its providers are set, only that one shows: an SDK copies our variable into their inputs.
    pub(super) fn continuing(mut self, stopped: Self) -> Self {
        self.refused.extend(stopped.refused);
        for provider in stopped.steps {
            if (provider.new.as_ref()).is_some_and(|new| new.type_token == PROVIDER_TYPE)
                && let Some(step) = self.steps.iter_mut().find(|it| it.urn == provider.urn)
            {
                *step = provider;
            }
        }
        self
    }
}

fn digest_of_events(text: &str) -> Result<Message<'_>> {
    let (mut steps, mut diagnostics, mut summary) = (Vec::new(), Vec::new(), None);
    let mut config = None;
    for event in json::objects::<Message<'_>>(text) {
        let event = event?;
        steps.extend(event.resource_pre_event.map(|event| event.metadata));
        diagnostics.extend(event.diagnostic_event);
        config = config.or_else(|| event.prelude_event?.get("config").cloned());
        summary = event.summary_event.or(summary);
    }
    let failure = match summary {
        None => Some("the events stop before the summary".to_owned()),
        Some(summary) => summary.result.filter(|result| result != "succeeded"),
    };
    diagnostics.extend(failure.map(|message| Diagnostic {
        message,
        severity: "error".to_owned(),
        ..Diagnostic::default()
    }));
    Ok(Message {
        steps: Some(steps),
        diagnostics: Some(diagnostics),
        config,
        ..Message::default()
    })
}

/// A refresh, an import and the halves of a replacement each add a step under the same URN.
fn one_step_each(raw_steps: Vec<RawStep<'_>>) -> Vec<Step<'_>> {
    let mut steps: Vec<Step<'_>> = Vec::new();
    let mut positions: HashMap<String, usize> = HashMap::new();
    for RawStep {
        op,
        urn,
        old_state,
        new_state,
        detailed_diff,
    } in raw_steps
    {
        let is_superseded = old_state.as_ref().is_some_and(|old| old.delete);
        let operation = match op.as_str() {
            "refresh" | "delete" if is_superseded => continue,
            "refresh" => Operation::Unlisted,
            "same" => Operation::Same,
            "import" | "import-replacement" => Operation::Import,
            "create" => Operation::Create,
            "update" => Operation::Update,
            "replace" | "create-replacement" => Operation::Replace,
            "delete" => Operation::Delete,
            _ => continue,
        };
        let changed = match operation {
            Operation::Unlisted | Operation::Same | Operation::Import => Some(Vec::new()),
            _ => detailed_diff
                .map(|diff| diff.keys().filter_map(|path| changed_path(path)).collect()),
        };
        let earlier = positions
            .get(old_state.as_ref().map_or(&urn, |old| &old.urn))
            .copied();
        let mut step = Step {
            urn,
            operation,
            old: old_state,
            new: new_state.filter(|_| operation != Operation::Unlisted),
            changed,
            follows_import: earlier.is_some_and(|at| steps[at].operation == Operation::Import),
        };
        match earlier {
            Some(position) => {
                step.old = steps[position].old.take().or(step.old);
                steps[position] = step;
            }
            None => {
                positions.insert(step.urn.clone(), steps.len());
                steps.push(step);
            }
        }
    }
    steps
}

/// Bodies have a Secret's `stringData` merged into its `data`.
fn changed_path(text: &str) -> Option<FieldPath> {
    let path = text.parse::<Pattern>().ok()?.to_path()?;
    Some(if path.starts_with(&["stringData"]) {
        FieldPath::of(&["data"]).join(&path.steps()[1..])
    } else {
        path
    })
}
