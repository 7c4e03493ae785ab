//! The states and plans of Terraform and OpenTofu, which write the same formats.
//!
//! <https://developer.hashicorp.com/terraform/internals/json-format>

pub(crate) mod blocks;
mod cli;
mod configuration;
mod deployer;
mod entry;
mod format;
pub(crate) mod hcl;
mod instance;
mod lifecycle;
mod object;
mod plan;
mod release;
mod rules;
mod sensitive;
mod state;
mod typed;
mod values;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use rayon::prelude::*;

use super::{Selection, StateFile, Tool, describe_files};
use crate::model::{Address, Origin, Outcome, Problem, Provider};
use crate::secrets::Secrets;
use crate::sift::About;
use crate::source::{Declarations, ManagedObject, Source, SourceContext, Tree};
use crate::tools::helm::engine::{self, Release, Voice};
use blocks::Blocks;
use entry::Entry;
use format::Format;
use instance::ResourceType;
use plan::Plan;
use sensitive::Sensitivity;
use state::State;

pub(super) struct Terraform;

impl Tool for Terraform {
    fn describe(&self, selection: &Selection) -> Vec<String> {
        describe_files("Terraform state of", &selection.terraform).collect()
    }

    /// Its plans come through `--preview`, which counts whoever wrote the file.
    fn has_plan(&self, selection: &Selection) -> bool {
        !selection.previews.is_empty()
    }

    fn rules(&self) -> Vec<&'static About> {
        rules::all().into_iter().chain(typed::rules()).collect()
    }
}

/// The states of a run, and their plans.
pub(super) struct States {
    states: Vec<(StateFile, Format)>,
    plans: Vec<(StateFile, Format)>,
    /// The folders whose states are pulled.
    folders: Vec<PathBuf>,
    /// The folder of the code that the files are from.
    root: PathBuf,
}

impl States {
    /// Leaves the files that are another tool's.
    pub(super) fn take(
        selection: &Selection,
        stacks: &mut Vec<StateFile>,
        previews: &mut Vec<StateFile>,
    ) -> Result<Self> {
        Ok(Self {
            states: format::take_own(stacks)?,
            plans: format::take_own(previews)?,
            folders: selection.terraform.clone(),
            // A plan does not say where it was made. Beside one folder, it is that folder's.
            root: match &*selection.terraform {
                [only] => only.clone(),
                _ => selection.project().to_owned(),
            },
        })
    }
}

impl Source for States {
    fn read(
        &self,
        _: &Tree,
        context: &SourceContext<'_>,
        secrets: &Secrets,
    ) -> Result<Declarations> {
        let mut states = Vec::new();
        for (file, format) in &self.states {
            let state = State::parse(file, *format, &self.root, secrets);
            states.push(state.context(file.name.clone())?);
        }
        let pulled = self.folders.par_iter().map(|folder| {
            let file = cli::pull_state(folder, context)?;
            State::parse(&file, Format::Pulled, folder, secrets).context(file.name)
        });
        states.extend(pulled.collect::<Result<Vec<_>>>()?);
        let mut plans = Vec::new();
        for (file, format) in &self.plans {
            let plan = Plan::parse(file, *format, &self.root, secrets);
            plans.push(plan.context(file.name.clone())?);
        }

        let mut releases = Vec::new();
        let mut found = Declarations::from_files(Vec::new());
        found.outcome = remarks(&states, &plans)?;
        let (entries, blocks) = (entry::entries(&states, &plans), Blocks::new(context.trust));
        let sensitivity = Sensitivity::new(context.trust);
        let declarations = entries.par_iter().map(|entry| {
            declare(entry, &blocks, &sensitivity, secrets)
                .with_context(|| format!("{}: {}", entry.file, entry.newest.address))
        });
        for declaration in declarations.collect::<Result<Vec<_>>>()? {
            match declaration {
                Declaration::Objects { objects, strays } => {
                    found.objects.extend(objects);
                    let what = "attributes of typed resources that driftsift does not know";
                    found.outcome.pass_over(what, strays);
                }
                Declaration::Releases(more) => releases.extend(more),
                Declaration::PassedOver(what) => found.outcome.pass_over(what, 1),
            }
        }
        if !plans.is_empty() && crate::source::may_be_unmerged(&self.root, context, secrets) {
            for object in &mut found.objects {
                object.declared.origin.is_plan_unmerged = true;
            }
        }
        found.add(engine::declare(releases, Voice::State));
        Ok(found)
    }
}

/// What one resource declares.
enum Declaration {
    Objects {
        objects: Vec<ManagedObject>,
        /// How many of its attributes have no place in them.
        strays: usize,
    },
    Releases(Vec<Release>),
    PassedOver(&'static str),
}

fn declare(
    entry: &Entry<'_>,
    blocks: &Blocks<'_>,
    sensitivity: &Sensitivity<'_>,
    secrets: &Secrets,
) -> Result<Declaration> {
    let origin = || origin_of(entry, blocks);
    Ok(match entry.newest.resource_type {
        ResourceType::Release => Declaration::Releases(release::declare(entry, origin(), secrets)?),
        ResourceType::Manifest => object::declare(entry, origin(), secrets)?,
        ResourceType::Kubectl => {
            let mut declaration = object::declare(entry, origin(), secrets)?;
            if let Declaration::Objects { objects, .. } = &mut declaration {
                for object in objects {
                    sensitivity.note(entry.root, &mut object.declared, secrets);
                }
            }
            declaration
        }
        ResourceType::Typed(typed) => {
            let block = blocks.resource(entry.root, &entry.newest.address);
            let ignored = lifecycle::paths(&block.ignored_changes);
            typed::declare(entry, typed, origin(), &ignored, secrets)
        }
        ResourceType::PassedOver(what) => Declaration::PassedOver(what),
    })
}

fn origin_of(entry: &Entry<'_>, blocks: &Blocks<'_>) -> Origin {
    let block = blocks.resource(entry.root, &entry.newest.address);
    let declared = entry.recorded.unwrap_or(entry.newest);
    Origin {
        places: Vec::from_iter(block.place),
        tolerated_drift: lifecycle::tolerated_drift(&block.ignored_changes, declared),
        provider: Some(Arc::new(Provider {
            stack: entry.file.to_owned(),
            // Mapping the provider's bare name must not take the hidden one along.
            name: if entry.has_hidden_alias {
                format!("{} of {}", entry.provider(), entry.newest.address)
            } else {
                entry.provider().to_owned()
            },
            alias: None,
            address: address_of(entry, blocks),
            rebuild_command: "terraform apply",
        })),
        ..Origin::default()
    }
}

/// Providers of several types that share an alias, such as `helm.west` and `kubernetes.west`, are
/// taken to share a cluster.
fn address_of(entry: &Entry<'_>, blocks: &Blocks<'_>) -> Address {
    if entry.has_hidden_alias {
        return Address::of_settings(&entry.newest.address);
    }
    let block = blocks.provider(entry.root, entry.provider());
    let alias = entry.provider().split_once('.').map(|(_, alias)| alias);
    Address {
        context: block.context,
        server: block.host,
        ..alias.map(Address::of_settings).unwrap_or_default()
    }
}

/// What the report has to say about the files as a whole.
fn remarks(states: &[State<'_>], plans: &[Plan<'_>]) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    for State {
        name, instances, ..
    } in states
    {
        ensure!(
            !instances.is_empty() || !plans.is_empty(),
            "{name} is empty, as a state that was never applied is\nSelect another workspace, or \
             pass a plan too."
        );
        if !instances.is_empty() && !instances.iter().any(|instance| instance.is_checked()) {
            outcome.warn(format!(
                "{name} has no release and no Kubernetes object, so nothing in it is checked."
            ));
        }
    }
    let deploys = |state: &&State<'_>| state.instances.iter().any(|it| it.is_checked());
    if states.iter().filter(deploys).count() > plans.len() {
        let problem = Problem::new(
            "a Terraform state has no plan, so what an apply would do is not known",
            "Pass what `show -json` prints for a plan of each state, with --preview.",
        );
        outcome.could_not_foresee(problem, None);
    }
    for plan in plans.iter().filter(|plan| plan.has_failed) {
        let cause = format!("the plan in {} failed, so it lacks some changes", plan.name);
        outcome.could_not_check(Problem::new(cause, "Fix the error, and plan again."), None);
    }
    Ok(outcome)
}

/// Reads a text as a state and as a plan, and everything in it.
#[cfg(fuzzing)]
pub(crate) fn fuzz(text: &str) {
    let (secrets, trust) = (Secrets::default(), crate::source::Trust::default());
    let format = Format::of(text).ok().flatten().unwrap_or(Format::Pulled);
    let (name, text, root) = (
        String::new(),
        text.to_owned(),
        std::path::Path::new("/nowhere"),
    );
    let file = StateFile { name, text };
    let states = Vec::from_iter(State::parse(&file, format, root, &secrets));
    let plans = Vec::from_iter(Plan::parse(&file, format, root, &secrets));
    for entry in entry::entries(&states, &plans) {
        let _ = declare(
            &entry,
            &Blocks::new(&trust),
            &Sensitivity::new(&trust),
            &secrets,
        );
    }
}
