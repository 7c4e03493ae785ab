//! Pulumi's exports, checkpoints and previews.

mod cipher;
mod cli;
mod command;
mod declare;
mod deploy;
mod deployer;
mod diagnostic;
mod entry;
mod export;
mod objects;
mod omissions;
mod outlook;
mod preview;
mod project;
mod provider;
mod releases;
mod renames;
mod resource;
mod rules;
mod strategy;
mod tagged;
mod unmarked;
mod unseal;

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use rayon::prelude::*;

use super::command::{Grammar, Invocation};
use super::{Selection, StateFile, Tool, describe_files};
use crate::secrets::Secrets;
use crate::sift::About;
use crate::source::{self, Declarations, Source, SourceContext, Tree};
use crate::tools::helm::engine::{self, Voice};
use crate::value::{Text, Value};
use cli::Cli;
use declare::{Declaration, Declarer};
use export::Export;
use preview::Preview;
use resource::Resource;

#[cfg(test)]
pub(crate) use deployer::StackResource;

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
        let by_cli = selection.pulumi.iter().map(|stack| match stack.as_str() {
            "" => format!("the selected Pulumi stack{with_preview}"),
            _ => format!("Pulumi stack {stack}{with_preview}"),
        });
        describe_files("stack", &selection.stacks)
            .chain(describe_files("preview", &selection.previews))
            .chain(by_cli)
            .collect()
    }

    fn has_plan(&self, selection: &Selection) -> bool {
        selection.pulumi_preview || !selection.previews.is_empty()
    }

    fn grammar(&self) -> Option<&'static Grammar> {
        Some(&command::GRAMMAR)
    }

    fn take_command(&self, call: &Invocation, selection: &mut Selection) -> Result<()> {
        command::take(call, selection)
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
        tree: &Tree,
        context: &SourceContext<'_>,
        secrets: &Secrets,
    ) -> Result<Declarations> {
        let mut commands = self.selection.invocations_of(&command::GRAMMAR);
        if commands.next().is_some() && !self.selection.pulumi.is_empty() {
            (tree.trust).require("`pulumi up`, whose preview runs the program,")?;
        }
        load(self, context, secrets)
    }
}

fn load(stacks: &Stacks, context: &SourceContext<'_>, secrets: &Secrets) -> Result<Declarations> {
    let (selection, mut found) = (&stacks.selection, Declarations::from_files(Vec::new()));
    let mut export_files = stacks.exports.clone();
    let mut preview_files = Vec::from_iter(stacks.previews.iter().map(|it| (it.clone(), None)));
    let deploys = command::deploys(selection);
    let mut with_known_secrets = HashSet::new();
    // A preview that hangs must leave the time to check for drift.
    let preview_time = context.runtime.leaving_a_third();
    for stack in &selection.pulumi {
        let given = deploys.iter().find(|deploy| deploy.is_of(stack));
        let mut deploy = given.cloned().unwrap_or_default();
        deploy.stack.clone_from(stack);
        deploy.refreshes = (deploy.refreshes).or(selection.pulumi_refresh.then_some(true));
        let cli_within = |time| Cli::new(&deploy, selection.project(), context, time);
        let cli = cli_within(context.runtime)?;
        let (export, warning) = cli.export()?;
        let configuration = cli.configuration();
        let knows_secrets = warning.is_none() && configuration.is_some();
        found.outcome.warnings.extend(warning);
        if let Some(configuration) = &configuration {
            unmarked::note_configuration(configuration, secrets);
            with_known_secrets.insert(export.name.clone());
        }
        if selection.pulumi_preview {
            match cli_within(&preview_time)?.previews(&export, knows_secrets) {
                Ok(files) => {
                    with_known_secrets.extend(configuration.map(|_| files.0.name.clone()));
                    preview_files.push(files);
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
    let parse = |file| Preview::parse(file).context(file.name.clone());
    let previews: Vec<Preview<'_>> = (preview_files.iter())
        .map(|(first, second)| match second {
            Some(second) => Ok(parse(second)?.continuing(parse(first)?)),
            None => parse(first),
        })
        .collect::<Result<_>>()?;

    ensure!(
        deploys.is_empty() || !exports.is_empty() || !previews.is_empty(),
        "no --stack or --preview is Pulumi's\nTo have `pulumi` run beside those files, add --pulumi STACK."
    );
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
    omissions::note(&exports, &previews, &deploys, &mut found.outcome);

    let entries = entry::entries(&exports, &previews);
    // A stack that was never deployed has its name only in its preview.
    let of_exports = (exports.iter())
        .filter(|export| with_known_secrets.contains(export.name))
        .filter_map(Export::stack);
    let of_previews = (previews.iter())
        .filter(|preview| with_known_secrets.contains(preview.name))
        .filter_map(|preview| preview.stack.as_deref());
    let known_stacks: HashSet<&str> = of_exports.chain(of_previews).collect();
    let mut declarer = Declarer::new(&entries, selection.project(), &deploys, secrets)?;
    declarer.is_unmerged =
        !previews.is_empty() && source::may_be_unmerged(selection.project(), context, secrets);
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
