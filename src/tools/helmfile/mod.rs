//! `--helmfile`: the releases of a helmfile, as the user's own `helmfile` works them out.
//!
//! helmfile is asked to render everything once, with driftsift standing in for `helm`. That yields
//! each release's chart and values, which are then rendered like a spec's: against the cluster, as
//! an upgrade, and with all that tells volatile output apart. Only a release that helmfile itself
//! changes after Helm, as with patches, is left to helmfile to render, twice.
//!
//! <https://helmfile.readthedocs.io/>

mod arguments;
mod call;
mod cli;
mod command;
mod layers;
mod lines;
mod per_run;
mod references;
mod stand_in;
mod upgrade;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::command::{Grammar, Invocation};
use super::{Selection, Tool};
use crate::input::name_of;
use crate::model::{Address, Outcome, Problem, Provider, Subject};
use crate::secrets::{Doubt, Secrets};
use crate::source::{Declarations, Roots, Source, SourceContext, Tree};
use crate::tools::helm::engine::{self, Intent, Occasion, Release, Voice, parse_manifest};
use crate::value::Value;

use call::Call;
use cli::{Cli, Listed};
use command::Deploy;
use lines::Lines;
use per_run::PerRun;
pub(crate) use stand_in::stand_in_for_helm;
use upgrade::Upgrade;

/// Sends Helm to a server that no context names.
const SERVER: &str = "HELM_KUBEAPISERVER";

pub(super) struct Helmfile;

impl Tool for Helmfile {
    fn describe(&self, selection: &Selection) -> Vec<String> {
        let describe = |deploy: Deploy| {
            let within = deploy.environment.map(|name| format!(" in {name}"));
            format!(
                "helmfile {}{}",
                name_of(&deploy.file),
                within.unwrap_or_default()
            )
        };
        deploys(selection).map(describe).collect()
    }

    fn has_plan(&self, selection: &Selection) -> bool {
        self.is_from_repository(selection)
    }

    fn is_from_repository(&self, selection: &Selection) -> bool {
        deploys(selection).next().is_some()
    }

    fn grammar(&self) -> Option<&'static Grammar> {
        Some(&command::GRAMMAR)
    }

    fn take_command(&self, call: &Invocation, selection: &mut Selection) -> Result<()> {
        selection.aim_at(Deploy::of_command(call)?.aim().unwrap_or_default())
    }

    fn select(&self, selection: &Selection, roots: &mut Roots) {
        for deploy in deploys(selection) {
            roots.rendered.push((deploy.file.clone(), Box::new(deploy)));
        }
    }
}

fn deploys(selection: &Selection) -> impl Iterator<Item = Deploy> {
    let environment = selection.environment.as_deref();
    let named = (selection.helmfile.iter()).map(move |file| Deploy::of_file(file, environment));
    let commands = selection.invocations_of(&command::GRAMMAR);
    named.chain(commands.filter_map(|call| Deploy::of_command(call).ok()))
}

impl Source for Deploy {
    fn read(
        &self,
        tree: &Tree,
        context: &SourceContext<'_>,
        secrets: &Secrets,
    ) -> Result<Declarations> {
        tree.trust.require("a helmfile, which is code,")?;
        let cli = Cli::new(self, tree, context, secrets)?;
        let mut found = Declarations::from_files(vec![cli.file.clone()]);
        found.may_reach_any_file = true;
        let releases = read(&cli, secrets, &mut found.outcome)?;
        found.add(engine::declare(releases, Voice::Deployer));
        Ok(found)
    }
}

fn read(cli: &Cli<'_>, secrets: &Secrets, outcome: &mut Outcome) -> Result<Vec<Release>> {
    let (deploy, selectors) = (cli.deploy, cli.deploy.selectors());
    let mut selected = cli.list(&selectors)?;
    // A failure here ends helmfile's run early. Each release that it did not get to is tried alone.
    let (mut calls, _) = cli.record_calls(None)?;
    // Only a render follows `needs`.
    if !selectors.is_empty() && !deploy.needs_flags().is_empty() {
        let mut needed = cli.list(&[])?;
        needed.retain(|it| calls.has(it) && !selected.iter().any(|one| one.key() == it.key()));
        selected.extend(needed);
    }
    let (enabled, disabled): (Vec<_>, Vec<_>) = selected.into_iter().partition(|it| it.enabled);
    outcome.pass_over("releases whose condition is false", disabled.len());
    let (file, per_run) = (&*deploy.file, PerRun::of(deploy));
    let mut upgrades = cli.upgrades(None);
    let knows_all = upgrades.is_some();
    let mut by_name: BTreeMap<_, Vec<&Listed>> = BTreeMap::new();
    for listed in &enabled {
        by_name.entry(listed.key()).or_default().push(listed);
    }

    let [default_context, default_namespace] =
        ["HELM_KUBECONTEXT", "HELM_NAMESPACE"].map(|name| deploy.variable(name));
    let (lines, mut releases) = (Lines::new(&cli.file), Vec::new());
    for (key, namesakes) in by_name {
        let listed = namesakes[0];
        let calls = calls_for(&namesakes, &mut calls, cli);
        let mut upgrades = match &mut upgrades {
            Some(all) => Some(all.take(&key)),
            None => cli.upgrades(Some(listed)).map(|mut own| own.take(&key)),
        };
        for call in calls {
            let made = call.as_ref().and_then(|call| call.as_ref().ok());
            let upgrade = upgrades
                .as_mut()
                .map(|left| left.take(made, call.is_some()));
            let context = match &upgrade {
                Some(upgrade) => upgrade.context(made),
                None => made.and_then(Call::context),
            };
            let context = context.or(default_context.as_deref());
            let namespace = Some(&*listed.namespace).filter(|namespace| !namespace.is_empty());
            let namespace = namespace.or(default_namespace.as_deref());
            let mut release =
                Release::named(namespace.map(Into::into), listed.name.as_str().into());
            release.origin.provider = context.map(|context| provider(file, Some(context)));
            release.forces_conflicts = upgrade.as_ref().is_some_and(|it| it.forces_conflicts);
            if deploy.skips_what_is_recorded() && upgrade.as_ref().is_some_and(|it| !it.diffs_live)
            {
                release.occasion = Occasion::IfRenderDiffers;
            }
            release.doubt = match &upgrade {
                Some(upgrade) => upgrade.doubt.clone(),
                None => Some(Arc::new(Doubt::total(references::REASON))),
            };
            release.options = upgrade
                .as_ref()
                .map(|it| Value::Map(it.options.clone()).into());
            let folder = made.map(|call| &*call.folder);
            let place = lines.find(&listed.name, folder);
            if let (Some(folder), Some(place), Some(upgrade)) = (folder, &place, &upgrade) {
                let entry = layers::Entry::new(listed, &place.file, folder, upgrade, knows_all);
                release.layers = Some(Box::new(move || entry.layers()));
            }
            release.origin.places.extend(place);
            let intent = match (call, upgrade) {
                (Some(Err(problem)), _) => Err(problem),
                _ if deploy.variable(SERVER).is_some() => Err(unsupported(listed, SERVER)),
                (_, None) => Err(unknown_upgrade(listed)),
                (None, Some(_)) => Ok(Intent::Uninstall),
                (Some(Ok(call)), Some(upgrade)) => intent_of(listed, call, &upgrade, cli, secrets),
            };
            match intent {
                Ok(intent) => release.intent = Some(intent),
                Err(problem) => {
                    let (id, cluster) = (release.id(), None);
                    outcome.could_not_check(problem, Some(Subject { id, cluster }));
                }
            }
            if let Some(Intent::Chart(intent)) = &release.intent {
                release.per_run = per_run.places_in(&intent.inputs.values);
            }
            releases.push(release);
        }
    }
    // One that follows a namesake would be taken for a second source's word on that release.
    releases.sort_by_key(|release| release.origin.provider.is_some());
    // Beside a release that names no context, no context is the helmfile's only one.
    if let [first, .., last] = &mut *releases
        && last.origin.provider.is_some()
    {
        first
            .origin
            .provider
            .get_or_insert_with(|| provider(file, None));
    }
    Ok(releases)
}

/// For each of the releases that share a namespace and a name: its call, why it has none, or
/// nothing if it is to be uninstalled. They come in that order.
fn calls_for(
    namesakes: &[&Listed],
    calls: &mut cli::Calls,
    cli: &Cli<'_>,
) -> Vec<Option<Result<Call, Problem>>> {
    let installed = namesakes.iter().filter(|listed| listed.installed).count();
    let (mut made, mut failure) = (calls.take(namesakes[0]), None);
    if made.len() < installed {
        failure = Some(match cli.record_calls(Some(namesakes[0])) {
            Ok((mut own, failure)) => {
                made = std::cmp::max_by_key(made, own.take(namesakes[0]), Vec::len);
                failure
            }
            Err(problem) => problem,
        });
    }
    let failures = failure.into_iter().cycle().map(Err);
    let of_installed = made.into_iter().map(Ok).chain(failures).take(installed);
    let mut all = Vec::from_iter(of_installed.map(Some));
    all.resize_with(namesakes.len(), || None);
    all
}

fn unknown_upgrade(listed: &Listed) -> Problem {
    let name = &listed.name;
    Problem::new(
        format!("helmfile does not say how the release {name} is upgraded"),
        format!("Check that `helmfile --selector name={name} build` works."),
    )
}

/// `setting` is the name of a flag or a variable. Its value may be secret.
fn unsupported(listed: &Listed, setting: &str) -> Problem {
    let name = &listed.name;
    Problem::new(
        format!(
            "helmfile deploys the release {name} with {setting}, which driftsift cannot follow"
        ),
        "Say it with the release's own keys, such as `values`, `namespace` and `kubeContext`.",
    )
}

fn intent_of(
    listed: &Listed,
    mut call: Call,
    upgrade: &Upgrade,
    cli: &Cli<'_>,
    secrets: &Secrets,
) -> Result<Intent, Problem> {
    let unreadable = |error: anyhow::Error| {
        let cause = format!(
            "what helmfile makes of the release {} cannot be read",
            listed.name
        );
        Problem::new(cause, "Check it with `helmfile template`.").quoting(&format!("{error:#}"))
    };
    if let Some(flag) = upgrade.arguments.unsupported(!call.is_plain()) {
        return Err(unsupported(listed, flag));
    }
    call.add(upgrade.arguments.for_the_render().cloned());
    let intent = call.intent(upgrade).map_err(unreadable)?;
    if let Some(doubt) = &upgrade.doubt {
        doubt.note_values(&intent.inputs.values, secrets);
    }
    if call.is_plain() {
        return Ok(Intent::Chart(Box::new(intent)));
    }
    secrets.add_named(&intent.inputs.values);
    // These zones are 26 hours apart, so a date from the clock differs between the two renders.
    let render = |zone| parse_manifest(&cli.render(listed, &call, zone)?).map_err(unreadable);
    Ok(Intent::Rendered(vec![
        render("Etc/GMT+12")?,
        render("Etc/GMT-14")?,
    ]))
}

/// A `kubeContext` can be mapped under `clusters` in the configuration, as a provider can.
fn provider(file: &Path, context: Option<&str>) -> Arc<Provider> {
    Arc::new(Provider {
        stack: name_of(file),
        name: context.unwrap_or_default().to_owned(),
        alias: None,
        address: Address {
            context: context.map(str::to_owned),
            ..Address::default()
        },
        rebuild_command: "helmfile sync",
    })
}
