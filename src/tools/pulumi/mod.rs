//! Pulumi's exports, checkpoints and previews.

mod cipher;
mod cli;
mod declare;
mod deployer;
mod entry;
mod export;
mod objects;
mod preview;
mod project;
mod provider;
mod releases;
mod renames;
mod resource;
mod rules;
mod tagged;
mod unmarked;

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use rayon::prelude::*;

use super::{Selection, StateFile, Tool, describe_files};
use crate::model::{Outcome, Problem};
use crate::secrets::Secrets;
use crate::sift::About;
use crate::source::{Declarations, Source, SourceContext, Tree};
use crate::tools::helm::engine::{self, Voice};
use crate::value::{Text, Value};
use cli::Cli;
use declare::{Declaration, Declarer};
use export::Export;
use preview::Preview;
use resource::{Resource, Urn};

#[cfg(test)]
pub(crate) use deployer::{Outputs, StackResource};

/// The text of an export or a preview. Resources borrow from it, and their outputs stay in it.
#[derive(Clone)]
struct File {
    name: String,
    text: Arc<String>,
}

pub(super) struct Pulumi;

impl Tool for Pulumi {
    fn describe(&self, selection: &Selection) -> Vec<String> {
        let with_preview = if selection.pulumi_preview {
            " with its preview"
        } else {
            ""
        };
        let by_cli = selection
            .pulumi
            .iter()
            .map(|stack| format!("Pulumi stack {stack}{with_preview}"));
        describe_files("stack", &selection.stacks)
            .chain(describe_files("preview", &selection.previews))
            .chain(by_cli)
            .collect()
    }

    fn has_plan(&self, selection: &Selection) -> bool {
        selection.pulumi_preview || !selection.previews.is_empty()
    }

    fn rules(&self) -> Vec<&'static About> {
        rules::all()
    }
}

/// The exports of a run, and their previews.
pub(super) struct Stacks {
    selection: Selection,
    exports: Vec<File>,
    previews: Vec<File>,
}

impl Stacks {
    pub(super) fn new(
        selection: &Selection,
        exports: Vec<StateFile>,
        previews: Vec<StateFile>,
    ) -> Self {
        let share = |StateFile { name, text }| File {
            name,
            text: Arc::new(text),
        };
        Self {
            selection: selection.clone(),
            exports: exports.into_iter().map(share).collect(),
            previews: previews.into_iter().map(share).collect(),
        }
    }
}

impl Source for Stacks {
    fn read(
        &self,
        _: &Tree,
        context: &SourceContext<'_>,
        secrets: &Secrets,
    ) -> Result<Declarations> {
        load(self, context, secrets)
    }
}

fn load(stacks: &Stacks, context: &SourceContext<'_>, secrets: &Secrets) -> Result<Declarations> {
    let (selection, mut found) = (&stacks.selection, Declarations::from_files(Vec::new()));
    let (mut export_files, mut preview_files) = (stacks.exports.clone(), stacks.previews.clone());
    let mut with_known_secrets = HashSet::new();
    // A preview that hangs must leave the time to check for drift.
    let preview_time = context.runtime.leaving_a_third();
    for stack in &selection.pulumi {
        let cli_within = |time| Cli::new(stack, selection.project(), context, time);
        let cli = cli_within(context.runtime)?;
        let (export, warning) = cli.export()?;
        found.outcome.warnings.extend(warning);
        let configuration = cli.configuration();
        if let Some(configuration) = &configuration {
            unmarked::note_configuration(configuration, secrets);
            with_known_secrets.insert(export.name.clone());
        }
        if selection.pulumi_preview {
            match cli_within(&preview_time)?.preview(selection.pulumi_refresh, &export) {
                Ok(file) => {
                    with_known_secrets.extend(configuration.map(|_| file.name.clone()));
                    preview_files.push(file);
                }
                Err(problem) => found.outcome.unchecked.push((problem, None)),
            }
        }
        export_files.push(export);
    }
    let exports: Vec<Export<'_>> = export_files
        .iter()
        .map(|file| Export::parse(file).context(file.name.clone()))
        .collect::<Result<_>>()?;
    let previews: Vec<Preview<'_>> = preview_files
        .iter()
        .map(|file| Preview::parse(file).context(file.name.clone()))
        .collect::<Result<_>>()?;

    for export in &exports {
        ensure!(
            !export.resources.is_empty() || selection.has_plan(),
            "{}: the stack is empty, as one that was never deployed is\nExport another stack, or \
             pass a preview too.",
            export.name
        );
        found.outcome.warnings.extend(export.warning());
    }
    if let Some(name) = context.kubeconfig_output {
        found.kubeconfig = kubeconfig_output(&exports, name, secrets)?;
    }
    note_omissions(&exports, &previews, &mut found.outcome);
    note_missing_previews(&exports, &previews, &mut found.outcome);

    let entries = entry::entries(&exports, &previews);
    // A stack that was never deployed has its name only in its preview.
    let of_exports = (exports.iter())
        .filter(|export| with_known_secrets.contains(export.name))
        .filter_map(|export| Some(Urn(&export.resources.first()?.urn).stack()));
    let of_previews = (previews.iter())
        .filter(|preview| with_known_secrets.contains(preview.name))
        .filter_map(|preview| preview.stack.as_deref());
    let known_stacks: HashSet<&str> = of_exports.chain(of_previews).collect();
    let declarer = Declarer::new(&entries, selection.project(), secrets)?;
    let declare = |entry| {
        let doubt = unmarked::doubt_about(entry, &known_stacks, secrets)?;
        Ok((declarer.declare(entry)?, doubt))
    };
    let mut releases = Vec::new();
    for (declaration, doubt) in entries
        .par_iter()
        .map(declare)
        .collect::<Result<Vec<_>>>()?
    {
        match declaration {
            Declaration::Objects(mut objects) => {
                (objects.iter_mut()).for_each(|object| object.declared.origin.doubt = doubt);
                found.objects.extend(objects);
            }
            Declaration::Releases(more) => releases.extend(more),
            Declaration::PassedOver(what) => found.outcome.pass_over(what, 1),
            Declaration::Nothing => {}
        }
    }
    renames::fold(&mut found.objects);
    found.add(engine::declare(releases, Voice::State));
    Ok(found)
}

fn note_missing_previews(exports: &[Export<'_>], previews: &[Preview<'_>], outcome: &mut Outcome) {
    let deploying = exports.iter().filter(|export| export.has_kubernetes());
    for stack in deploying.map(|export| Urn(&export.resources[0].urn).stack()) {
        if !previews.iter().any(|it| it.stack.as_deref() == Some(stack)) {
            let problem = Problem::new(
                format!(
                    "there is no preview of the stack {}",
                    stack.trim_start_matches("urn:pulumi:")
                ),
                "To see what a deploy does, pass --preview or --pulumi-preview. The Action \
                 makes no preview on an untrusted run.",
            );
            outcome.could_not_foresee(problem, None);
        }
    }
}

/// What a preview does not cover.
fn note_omissions(exports: &[Export<'_>], previews: &[Preview<'_>], outcome: &mut Outcome) {
    let exported: HashSet<&str> = exports
        .iter()
        .filter_map(|export| Some(Urn(&export.resources.first()?.urn).stack()))
        .collect();
    for export in exports {
        for urn in export
            .pending
            .iter()
            .filter(|urn| urn.contains("kubernetes:"))
        {
            if !export.resources.iter().any(|resource| resource.urn == *urn) {
                let cause = format!("Pulumi has not finished creating {}", Urn(urn).describe());
                outcome.unchecked.push((
                    Problem::new(cause, "Wait for the update, or run `pulumi refresh`."),
                    None,
                ));
            }
        }
    }
    for preview in previews {
        let name = &preview.name;
        let is_exported = preview
            .stack
            .as_deref()
            .is_some_and(|stack| exported.contains(stack));
        if let Some(error) = &preview.error {
            let cure = if error.contains("Apply failed with") {
                "The deploy will fail too, on a field that someone else has changed. Undo that edit \
                 with `driftsift repair`, or put it in the program."
            } else {
                "Fix the error, and run the preview again."
            };
            let problem = Problem::new(
                format!("the preview in {name} failed, so it lacks some changes"),
                cure,
            );
            outcome.unchecked.push((problem.quoting(error), None));
        }
        if preview.omitted > 0 && !is_exported {
            let cause = format!(
                "{name} leaves out the unchanged resources ({}), so their drift is not known",
                preview.omitted
            );
            outcome.unchecked.push((
                Problem::new(
                    cause,
                    "Run the preview with --show-sames, or pass the same stack's export with \
                     --stack.",
                ),
                None,
            ));
        }
    }
}

/// None while no stack has outputs: the cluster is still to be created.
fn kubeconfig_output(
    exports: &[Export<'_>],
    name: &str,
    secrets: &Secrets,
) -> Result<Option<Text>> {
    ensure!(
        !exports.is_empty(),
        "--kubeconfig-output needs a stack; pass --stack or --pulumi"
    );
    let mut names = Vec::new();
    for export in exports {
        let Some(root) = export
            .resources
            .iter()
            .find(|resource| Resource::is_root(resource))
        else {
            continue;
        };
        let outputs = export.reader.with(root).outputs(secrets)?;
        match outputs.get(name) {
            Some(output) if output.is_partly_opaque() => {
                bail!(
                    "{}: the output {name} is sealed\nExport the stack with --show-secrets, or \
                     set PULUMI_CONFIG_PASSPHRASE.",
                    export.name
                )
            }
            Some(Value::String(text)) => return Ok(Some(text.clone())),
            Some(object) => return Ok(Some(object.expose().to_string().into())),
            None => names.extend(outputs.entries_at(&[]).map(|(name, _)| name.to_string())),
        }
    }
    ensure!(
        names.is_empty(),
        "the stack has no output named {name}; it has {}",
        names.join(", ")
    );
    Ok(None)
}
