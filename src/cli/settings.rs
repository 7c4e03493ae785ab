//! The flags that the commands share, and from them validated settings.

use std::num::NonZeroU8;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use crate::check::Settings;
use crate::cluster::Access;
use crate::config::Config;
use crate::source::Trust;
use crate::tools::Selection;
use crate::tools::command::Aim;

#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
pub(super) struct ClusterArgs {
    /// The kubeconfig [default: $KUBECONFIG, ~/.kube/config, or a pod's service account]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context [default: the current one]
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    /// The most requests to have open at once
    #[arg(long, value_name = "N", default_value = "16")]
    concurrency: NonZeroU8,
    /// When to stop waiting and report the rest as unchecked, such as 90s or 5m
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = duration)]
    timeout: Duration,
}

#[derive(clap::Args)]
pub(super) struct SourceArgs {
    /// The configuration [default: ./driftsift.yaml, if it is there]
    #[arg(long, value_name = "FILE", help_heading = "Sources")]
    config: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    cluster: ClusterArgs,
    /// The stack output that holds the kubeconfig; any command in it is run
    #[arg(long, value_name = "NAME", help_heading = "Cluster")]
    #[arg(conflicts_with_all = ["kubeconfig", "live"])]
    kubeconfig_output: Option<String>,
    /// Let server-side dry runs settle what may be admission; needs `patch` and `create`
    #[arg(long, help_heading = "Cluster")]
    dry_run: bool,
    #[command(flatten)]
    trust: Trust,
}

impl ClusterArgs {
    pub(super) fn into_settings(self, selection: Selection) -> Settings {
        Settings {
            config: Config::default(),
            selection,
            trust: Trust::default(),
            access: Access {
                kubeconfig: self.kubeconfig,
                kubeconfig_text: None,
                context: self.context,
            },
            kubeconfig_output: None,
            concurrency: self.concurrency.get().into(),
            timeout: self.timeout,
            dry_run: false,
            keeps_spurious: false,
        }
    }
}

impl SourceArgs {
    pub(super) fn is_untrusted(&self) -> bool {
        self.trust.is_untrusted
    }

    /// For a command that is about the cluster alone.
    pub(super) fn require_cluster(&self) -> Result<()> {
        ensure!(
            !self.selection.offline,
            "only `check` works without a cluster; drop --offline"
        );
        Ok(())
    }

    pub(super) fn named_config(&self) -> Option<PathBuf> {
        self.config.clone()
    }

    pub(super) fn config_file(&self) -> Option<PathBuf> {
        Config::find(self.config.as_deref()).map(PathBuf::from)
    }

    /// The file that a check with these flags reads. If there is none yet, the settings do without.
    pub(super) fn config_to_write(&mut self) -> PathBuf {
        let file = self.config_file().unwrap_or(Config::FILE_NAME.into());
        self.config.take_if(|named| !named.exists());
        file
    }

    /// For a command that writes: what the repository excuses or hides holds in its subfolders too.
    pub(super) fn into_settings_of_repository(self) -> Result<Settings> {
        let has_config = self.config_file().is_some();
        let mut settings = self.into_settings()?;
        if !has_config && let Some(above) = Config::files_above(Path::new(".")).first() {
            settings.config = Config::load(Some(above), &settings.trust)?;
        }
        settings.config.inherit_hidden(&settings.trust)?;
        Ok(settings)
    }

    pub(super) fn into_settings(self) -> Result<Settings> {
        let Self {
            config,
            mut selection,
            mut cluster,
            kubeconfig_output,
            dry_run,
            mut trust,
        } = self;
        let compared_with = selection
            .base_ref
            .clone()
            .or(selection.default_base_ref.clone());
        trust.base = trust.base.or(compared_with);
        selection
            .paths_mut()
            .try_for_each(|path| trust.admit_argument(path))?;
        let asks_for_changed_only = selection.deploys_changed_only();
        let mut config = Config::load(config.as_deref(), &trust)?;
        // Whoever names a cluster wants that checked, and not the configuration's dump.
        if cluster.kubeconfig.is_some()
            || cluster.context.is_some()
            || kubeconfig_output.is_some()
            || dry_run
            || selection.offline
        {
            config.sources.live.clear();
        }
        let mut selection = selection.over(std::mem::take(&mut config.sources));
        // The configuration may say so for a nightly check too, in which all counts as deployed.
        ensure!(
            !asks_for_changed_only || selection.has_base(),
            "--deploys changed needs a base to tell what has changed\nName one with --base-ref."
        );
        if selection.offline {
            ensure!(
                !dry_run && kubeconfig_output.is_none(),
                "--offline asks no cluster, so it takes no --dry-run and no --kubeconfig-output"
            );
        }
        selection.take_commands(&trust)?;
        // The flags name the credentials of the check, which need not be those of the deploy.
        if let Some(Aim {
            kubeconfig,
            context,
        }) = selection.aim.clone()
        {
            let is_ours = cluster.kubeconfig.is_some() || kubeconfig_output.is_some();
            cluster.kubeconfig = cluster.kubeconfig.or(kubeconfig.filter(|_| !is_ours));
            cluster.context = cluster.context.or(context);
        }
        // With nothing to compare, the base still has the rules.
        if trust.is_untrusted && !selection.is_from_repository() {
            selection.base_ref = None;
        }
        selection
            .validate()
            .map_err(|error| match &config.warning {
                Some(warning) => anyhow!("{error:#}\n{warning}"),
                None => error,
            })?;
        Ok(Settings {
            config,
            trust,
            kubeconfig_output,
            dry_run,
            ..cluster.into_settings(selection)
        })
    }
}

fn duration(text: &str) -> Result<Duration> {
    const LONGEST: Duration = Duration::from_hours(24);
    let parsed = text
        .parse()
        .map(Duration::from_secs)
        .ok()
        .or_else(|| text.parse::<jiff::SignedDuration>().ok()?.try_into().ok());
    let duration = parsed.ok_or_else(|| anyhow!("write a duration such as 90s or 5m"))?;
    ensure!(
        !duration.is_zero() && duration <= LONGEST,
        "it must be more than zero, and at most 24h"
    );
    Ok(duration)
}
