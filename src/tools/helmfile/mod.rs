//! `--helmfile`: the releases of a helmfile, as the user's own `helmfile` works them out.
//!
//! helmfile is asked to render everything once, with driftsift standing in for `helm`. That yields
//! each release's chart and values, which are then rendered like a spec's: against the cluster, as
//! an upgrade, and with all that tells volatile output apart. Only a release that helmfile itself
//! changes after Helm, as with patches, is left to helmfile to render, twice.
//!
//! <https://helmfile.readthedocs.io/>

mod call;
mod cli;
mod lines;
mod stand_in;
mod upgrade;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::{Selection, Shared, Tool};
use crate::input::name_of;
use crate::model::{Outcome, Problem, Provider, Subject};
use crate::source::{Declarations, SourceContext};
use crate::tools::helm::{Intent, Release, parse_manifest};
use crate::value::Secrets;

use call::Call;
use cli::{Cli, Listed};
use lines::Lines;
pub(crate) use stand_in::stand_in_for_helm;
use upgrade::Upgrade;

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

    fn load(
        &self,
        selection: &Selection,
        context: &SourceContext<'_>,
        shared: &mut Shared,
        secrets: &Secrets,
    ) -> Result<Declarations> {
        let mut found = Declarations::from_files(Vec::from_iter(selection.helmfile.clone()));
        if let Some(file) = &selection.helmfile {
            context.trust.require("a helmfile, which is code,")?;
            let cli = Cli::new(file, selection.environment.as_deref(), context, secrets)?;
            let releases = read(file, &cli, secrets, &mut found.outcome)?;
            shared.releases.extend(releases);
        }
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
    let mut upgrades = cli.upgrades().unwrap_or_else(|| {
        outcome.warn(
            "`helmfile build` failed, so the forecast leaves out reuseValues, force, \
             forceConflicts and takeOwnership.",
        );
        Default::default()
    });

    let (lines, mut releases) = (Lines::new(file), Vec::new());
    for listed in &enabled {
        let namespace = Some(&*listed.namespace).filter(|namespace| !namespace.is_empty());
        let mut release = Release::named(namespace.map(Into::into), listed.name.as_str().into());
        let call = listed.installed.then(|| call_for(listed, &mut calls, cli));
        let context = call.as_ref().and_then(|call| call.as_ref().ok()?.context());
        let upgrade = upgrades.take(&listed.key(), context);
        release.origin.forces_conflicts = upgrade.forces_conflicts;
        // A release that is uninstalled, or that fails to render, has no call to name its context.
        release.origin.provider = upgrade.context.as_ref().map(|name| provider(file, name));
        let mut folder = None;
        let intent = if let Some(call) = call {
            call.and_then(|call| {
                release.origin.provider = call.context().map(|context| provider(file, context));
                let intent = intent_of(listed, &call, &upgrade, cli, secrets);
                folder = Some(call.folder);
                intent
            })
        } else {
            Ok(Intent::Uninstall)
        };
        release
            .origin
            .places
            .extend(lines.find(&listed.name, folder.as_deref()));
        match intent {
            Ok(intent) => release.intent = Some(intent),
            Err(problem) => {
                let (id, cluster) = (release.id(), None);
                outcome.could_not_check(problem, Some(Subject { id, cluster }));
            }
        }
        releases.push(release);
    }
    outcome.warnings.extend(warning_of_contexts(&releases));
    Ok(releases)
}

fn call_for(listed: &Listed, calls: &mut cli::Calls, cli: &Cli<'_>) -> Result<Call, Problem> {
    if let Some(call) = calls.take(listed) {
        return Ok(call);
    }
    let (mut own, failure) = cli.record_calls(Some(listed))?;
    own.take(listed).ok_or(failure)
}

fn intent_of(
    listed: &Listed,
    call: &Call,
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
    let intent = call.intent(upgrade).map_err(unreadable)?;
    if call.is_plain() {
        return Ok(Intent::Chart(Box::new(intent)));
    }
    secrets.add_named(&intent.inputs.values);
    // These zones are 26 hours apart, so a date from the clock differs between the two renders.
    let render = |zone| parse_manifest(&cli.render(listed, zone)?).map_err(unreadable);
    Ok(Intent::Rendered(vec![
        render("Etc/GMT+12")?,
        render("Etc/GMT-14")?,
    ]))
}

/// A `kubeContext` can be mapped under `clusters` in the configuration, as a provider can.
fn provider(file: &Path, context: &str) -> Arc<Provider> {
    Arc::new(Provider {
        stack: name_of(file),
        name: context.to_owned(),
        alias: None,
        address: 0,
        rebuild_command: "helmfile sync",
    })
}

fn warning_of_contexts(releases: &[Release]) -> Option<String> {
    let providers = releases
        .iter()
        .filter_map(|release| release.origin.provider.as_ref());
    let contexts = BTreeSet::from_iter(providers.map(|provider| &*provider.name));
    (contexts.len() > 1).then(|| {
        format!(
            "The helmfile deploys to the contexts {}. Each that `clusters` in driftsift.yaml does \
             not map is taken to be this run's cluster.",
            Vec::from_iter(contexts).join(", ")
        )
    })
}
