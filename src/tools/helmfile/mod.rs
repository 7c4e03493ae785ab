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
mod lines;
mod references;
mod stand_in;
mod upgrade;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::{Selection, Tool};
use crate::input::name_of;
use crate::model::{Address, Outcome, Problem, Provider, Subject};
use crate::secrets::{Doubt, Secrets};
use crate::source::{Declarations, Roots, Source, SourceContext, Tree};
use crate::tools::helm::engine::{self, Intent, Release, Voice, parse_manifest};
use crate::value::Value;

use call::Call;
use cli::{Cli, Listed};
use lines::Lines;
pub(crate) use stand_in::stand_in_for_helm;
use upgrade::Upgrade;

/// Sends Helm to a server that no context names.
const SERVER: &str = "HELM_KUBEAPISERVER";

pub(super) struct Helmfile;

impl Tool for Helmfile {
    fn describe(&self, selection: &Selection) -> Vec<String> {
        let environment = selection.environment.as_ref();
        let within = environment
            .map(|name| format!(" in {name}"))
            .unwrap_or_default();
        let file = selection.helmfile.as_deref();
        Vec::from_iter(file.map(|file| format!("helmfile {}{within}", name_of(file))))
    }

    fn has_plan(&self, selection: &Selection) -> bool {
        selection.helmfile.is_some()
    }

    fn select(&self, selection: &Selection, roots: &mut Roots) {
        if let Some(file) = selection.helmfile.clone() {
            let environment = selection.environment.clone();
            roots
                .recorded
                .push(Box::new(Environment { file, environment }));
        }
    }
}

/// A helmfile in one of its environments.
struct Environment {
    file: PathBuf,
    environment: Option<String>,
}

impl Source for Environment {
    fn read(
        &self,
        tree: &Tree,
        context: &SourceContext<'_>,
        secrets: &Secrets,
    ) -> Result<Declarations> {
        tree.trust.require("a helmfile, which is code,")?;
        let file = tree.locate(&self.file)?;
        let cli = Cli::new(&file, self.environment.as_deref(), context, secrets)?;
        let mut found = Declarations::from_files(vec![file.clone()]);
        let releases = read(&file, &cli, secrets, &mut found.outcome)?;
        found.add(engine::declare(releases, Voice::Deployer));
        Ok(found)
    }
}

fn read(
    file: &Path,
    cli: &Cli<'_>,
    secrets: &Secrets,
    outcome: &mut Outcome,
) -> Result<Vec<Release>> {
    let (enabled, disabled): (Vec<Listed>, Vec<Listed>) =
        cli.list()?.into_iter().partition(|listed| listed.enabled);
    outcome.pass_over("releases whose condition is false", disabled.len());
    // A failure here ends helmfile's run early. Each release that it did not get to is tried alone.
    let (mut calls, _) = cli.record_calls(None)?;
    let mut upgrades = cli.upgrades(None);
    let mut by_name: BTreeMap<_, Vec<&Listed>> = BTreeMap::new();
    for listed in &enabled {
        by_name.entry(listed.key()).or_default().push(listed);
    }

    let [default_context, default_namespace] =
        ["HELM_KUBECONTEXT", "HELM_NAMESPACE"].map(helm_default);
    let (lines, mut releases) = (Lines::new(file), Vec::new());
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
            release.doubt = match &upgrade {
                Some(upgrade) => upgrade.doubt.clone(),
                None => Some(Arc::new(Doubt::total(references::REASON))),
            };
            release.options = upgrade
                .as_ref()
                .map(|it| Value::Map(it.options.clone()).into());
            let folder = made.map(|call| &*call.folder);
            let place = lines.find(&listed.name, folder);
            release.origin.places.extend(place);
            let intent = match (call, upgrade) {
                (Some(Err(problem)), _) => Err(problem),
                _ if helm_default(SERVER).is_some() => Err(unsupported(listed, SERVER)),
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

/// One of Helm's variables, which it takes where helmfile gives it no flag.
fn helm_default(variable: &str) -> Option<String> {
    std::env::var(variable).ok().filter(|text| !text.is_empty())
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
