//! `driftsift keep`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::Parser;

use super::answer::{CheckLine, exit_code};
use super::secrecy::redacting;
use super::settings::SourceArgs;
use super::{Cli, Command, output};
use crate::check::{self, Settings};
use crate::keep::{self, Keep};
use crate::repair::Choice;
use crate::source::Checkout;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  driftsift keep -f deploy/                           show the edits as a diff, with their ids
  driftsift keep --spec releases.yaml --finding 3f9a1c0e5b7d2a64 --yes
  driftsift keep --yes -- helm upgrade api ./chart -f prod.yaml

Exit codes:
  0  all that was selected is kept, or could be
  1  something is not
  2  bad usage or input")]
pub(super) struct KeepArgs {
    /// Keep only the finding with this id [default: all real drift]
    #[arg(long = "finding", value_name = "ID", value_delimiter = ',')]
    findings: Vec<Choice>,
    /// Write to the files; without this, the edits are only shown
    #[arg(long)]
    yes: bool,
    /// The check's name, for the ignore rules that name one
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    #[command(flatten)]
    check: CheckLine,
}

pub(super) fn run(args: KeepArgs) -> Result<ExitCode> {
    args.check.sources.require_cluster()?;
    let secrets = args.check.secrecy.secrets();
    let shown = args.check.secrecy.shown(args.check.sources.is_untrusted());
    let attempt = |settings: &Settings| {
        check::check_and(settings, &secrets, |checked, survey| {
            if keep::needs_base(&checked.outcome, &survey) && may_add_base(settings) {
                return Ok(None);
            }
            let keep = Keep {
                settings,
                resettle: &settings_in_copy,
                secrets: &secrets,
                showing: shown.in_findings(settings, &checked),
                choices: &args.findings,
                writes: args.yes,
            };
            keep.run(checked, &survey, output::emit).map(Some)
        })
    };
    let run = || {
        let mut settings = settings(args.check.sources, args.target)?;
        let needs_base = settings.selection.starts_from_apps() && may_add_base(&settings);
        if !needs_base && let Some(is_complete) = attempt(&settings)? {
            return Ok(is_complete);
        }
        settings.selection.base_ref = Some("HEAD".to_owned());
        Ok(attempt(&settings)? == Some(true))
    };
    redacting(&secrets, shown.in_errors(), run()).map(exit_code)
}

/// Whether the checked-out commit can stand in for a base that the user has not named.
fn may_add_base(Settings { selection, .. }: &Settings) -> bool {
    !selection.has_base()
        && selection.is_from_repository()
        && Checkout::around_here().is_some_and(|it| it.commit("HEAD").is_some())
}

fn settings(sources: SourceArgs, target: Option<String>) -> Result<Settings> {
    ensure!(
        !sources.is_untrusted(),
        "keep refuses --untrusted, since it would hand that code the cluster's values\n\
         Run it on a trusted branch."
    );
    let mut settings = sources.into_settings_of_repository()?;
    settings.config.target = target.or(settings.config.target);
    Ok(settings)
}

/// A deploy command may have a path in any word, so the command line is read once more, with each
/// absolute path into the checkout leading into the copy.
pub(super) fn settings_in_copy(root: &Path, copy: &Path) -> Result<Settings> {
    let words = std::env::args_os().skip(1).map(|word| match word.to_str() {
        Some(text) => relocated(text, root, copy).into(),
        None => word,
    });
    match Cli::try_parse_from(["driftsift".into()].into_iter().chain(words))?.command {
        Command::Keep(args) => settings(args.check.sources, args.target),
        Command::Check(args) => args.into_settings(),
        _ => bail!("this command tries no edits"),
    }
}

/// The path may be the word itself, a flag's value, or a word of a script.
fn relocated(text: &str, root: &Path, copy: &Path) -> String {
    let is_edge = |it: char| it.is_whitespace() || "=,'\"".contains(it);
    let root = root.to_string_lossy();
    let (mut result, mut done) = (String::new(), 0);
    for (start, _) in text.match_indices(&*root) {
        let end = start + root.len();
        let ends_well = (text[end..].chars().next()).is_none_or(|it| it == '/' || is_edge(it));
        if ends_well && text[..start].chars().next_back().is_none_or(is_edge) {
            result.extend([&text[done..start], &copy.to_string_lossy()]);
            done = end;
        }
    }
    result + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_into_the_checkout_move_to_the_copy() {
        let moved = |text| relocated(text, Path::new("/src"), Path::new("/copy"));
        assert_eq!(moved("/src"), "/copy");
        assert_eq!(moved("--values=/src/a,/src/b"), "--values=/copy/a,/copy/b");
        assert_eq!(moved("apply -f '/src/a'"), "apply -f '/copy/a'");
        assert_eq!(moved("/srcs/a app/src/a"), "/srcs/a app/src/a");
    }
}
