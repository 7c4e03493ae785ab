//! What the Action needs to know of `driftsift.yaml` before `check` runs.

use std::path::{Path, PathBuf};

use super::options::{READS_COMMAND, RUNS_HELMFILE, RUNS_PULUMI, RUNS_TERRAFORM};
use super::{Inputs, Policy};
use crate::config::Config;
use crate::input;
use crate::source::Trust;
use crate::tools::Selection;

#[derive(Default)]
pub(crate) struct Configured {
    pub(super) target: Option<String>,
    /// Why the sources rule out the container, if they do.
    pub(super) obstacle: Option<&'static str>,
    /// Whether it names manifests, or has Flux name them.
    pub(super) has_manifests: bool,
    pub(super) has_argocd: bool,
    /// Whether one of the sources has a base, and whether all do.
    pub(super) is_from_repository: bool,
    pub(super) can_be_offline: bool,
    /// Whether one of the sources says what a deploy would do.
    pub(super) has_plan: bool,
    pub(super) names_kubeconfig: bool,
    /// The specs and previews, which are the files that can name a post-renderer.
    pub(super) release_files: Vec<PathBuf>,
}

impl Configured {
    /// A mistake in the file is no error here. `check` reports it, and the run is still published.
    pub(crate) fn read(inputs: &Inputs, policy: &Policy) -> Self {
        let file = inputs.text("config").map(Path::new);
        let mut trust = Trust::default();
        trust.is_untrusted = policy.is_untrusted;
        trust.base = policy.trusted_commit.clone();
        match Config::load(file, &trust) {
            Ok(config) => Self {
                is_from_repository: has_commands(&config) || config.sources.is_from_repository(),
                can_be_offline: !config.sources.needs_cluster() && config.sources.live.is_empty(),
                has_plan: has_commands(&config) || config.sources.has_plan(),
                target: config.target,
                obstacle: obstacle_in(&config.sources),
                has_manifests: !config.sources.manifests.is_empty() || config.sources.flux,
                has_argocd: config.sources.argocd,
                names_kubeconfig: config.clusters.values().any(|it| it.kubeconfig.is_some()),
                release_files: [config.sources.specs, config.sources.previews].concat(),
            },
            Err(_) => Self {
                target: target_in_faulty(file, &trust),
                ..Self::default()
            },
        }
    }
}

fn has_commands(config: &Config) -> bool {
    !config.sources.deploy_commands.is_empty()
}

fn obstacle_in(sources: &Selection) -> Option<&'static str> {
    let programs = [
        (!sources.deploy_commands.is_empty(), READS_COMMAND),
        (!sources.pulumi.is_empty(), RUNS_PULUMI),
        (!sources.terraform.is_empty(), RUNS_TERRAFORM),
        (sources.helmfile.is_some(), RUNS_HELMFILE),
    ];
    programs
        .into_iter()
        .find_map(|(is_run, obstacle)| is_run.then_some(obstacle))
}

/// A pull request that breaks the configuration must still correct its own target's comment, or
/// that comment would go on saying that all is well.
fn target_in_faulty(file: Option<&Path>, trust: &Trust) -> Option<String> {
    let found = Config::read(file, trust).ok()??;
    let text = found.warning.is_none().then_some(found.text)?;
    let target_in = |yaml: &str| {
        let documents = input::documents(yaml).ok()?;
        Some(documents.first()?.value.str_at(&["target"])?.to_owned())
    };
    // Where the file as a whole is no YAML, the target's own line may still be.
    target_in(&text).or_else(|| target_in(text.lines().find(|it| it.starts_with("target:"))?))
}
