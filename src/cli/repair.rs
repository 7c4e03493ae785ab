//! `driftsift repair`.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::answer::{CheckLine, exit_code};
use super::output;
use super::secrecy::redacting;
use super::settings::SourceArgs;
use crate::check::{self, Settings};
use crate::repair::{Accepted, Choice, Repair};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  driftsift repair --release shop/api                 show what would be put back, with its ids
  driftsift repair --release shop/api --finding 3f9a1c0e5b7d2a64 --yes
  driftsift repair -f deploy/ --base-ref main --yes   on a branch, name what was deployed

Exit codes:
  0  all that was selected is repaired, or could be
  1  something is not
  2  bad usage or input")]
pub(super) struct RepairArgs {
    /// Repair only the finding with this id, even at a loss [default: all that is safe to repair]
    #[arg(long = "finding", value_name = "ID", value_delimiter = ',')]
    findings: Vec<Choice>,
    /// Write to the cluster; without this, only the plan is shown
    #[arg(long)]
    yes: bool,
    /// The check's name, for the ignore rules that name one [default: every rule holds]
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    #[command(flatten)]
    check: CheckLine,
}

pub(super) fn run(args: RepairArgs) -> Result<ExitCode> {
    args.check.sources.require_cluster()?;
    let secrets = args.check.secrecy.secrets();
    let shown = args.check.secrecy.shown(args.check.sources.is_untrusted());
    let run = || {
        let (settings, accepted) = settings(args.check.sources, args.target)?;
        check::check_and(&settings, &secrets, |checked, survey| {
            let repair = Repair {
                target: settings.config.target(),
                secrets: &secrets,
                showing: shown.in_findings(&settings, &checked),
                choices: &args.findings,
                accepted: &accepted,
                writes: args.yes,
            };
            repair.run(checked.outcome, survey, output::emit)
        })
    };
    redacting(&secrets, shown.in_errors(), run()).map(exit_code)
}

fn settings(sources: SourceArgs, target: Option<String>) -> Result<(Settings, Accepted)> {
    ensure!(
        !sources.is_untrusted(),
        "repair refuses --untrusted, since it would write what that code declares\n\
         Run it on a trusted branch."
    );
    let named_file = sources.named_config();
    let mut settings = sources.into_settings_of_repository()?;
    ensure!(
        settings.selection.live.is_empty(),
        "a dump cannot be repaired\n\
         Drop --live, or `live` in driftsift.yaml, and name the cluster with --context."
    );
    let accepted = Accepted::find(&settings, named_file, target.clone())?;
    settings.config.target = target.or(settings.config.target);
    Ok((settings, accepted))
}
