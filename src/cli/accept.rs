//! `driftsift accept`.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use jiff::civil::Date;
use jiff::{Span, Timestamp};

use super::answer::{CheckLine, exit_code};
use super::output;
use super::secrecy::redacting;
use crate::accept::Accept;
use crate::check;
use crate::config::day_of;
use crate::edit::Draft;
use crate::repair::{self, Choice};
use crate::report::{self, ExactRule, Redactor};

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  driftsift accept --release shop/api --finding 3f9a1c0e5b7d2a64 --reason 'The sale' --for 14d

Exit codes:
  0  each finding has its rule
  1  one has not
  2  bad usage or input")]
pub(super) struct AcceptArgs {
    /// The finding to accept, by its id
    #[arg(
        long = "finding",
        value_name = "ID",
        value_delimiter = ',',
        required = true
    )]
    findings: Vec<Choice>,
    /// Why it is acceptable; reports show this
    #[arg(long, value_name = "TEXT", value_parser = reason)]
    reason: String,
    /// How long the rule holds, such as 14d, 6w or 3mo [default: no end]
    #[arg(long = "for", value_name = "PERIOD", value_parser = last_day)]
    last_day: Option<Date>,
    /// The check's name, to which the rule is then limited
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    #[command(flatten)]
    check: CheckLine,
}

pub(super) fn run(mut args: AcceptArgs) -> Result<ExitCode> {
    ensure!(
        !args.check.sources.is_untrusted(),
        "accept refuses --untrusted, since it would hand that code the cluster's values\n\
         Run it on a trusted branch."
    );
    let file = args.check.sources.config_to_write();
    output::check_folder_of(&file)?;
    let (secrets, shown) = (
        args.check.secrecy.secrets(),
        args.check.secrecy.shown(false),
    );
    let accept = Accept {
        file: &file,
        choices: &args.findings,
        reason: &args.reason,
        today: day_of(Timestamp::now()),
        last_day: args.last_day,
    };
    let run = || {
        let mut settings = args.check.sources.into_settings()?;
        settings.config.target = args.target.or(settings.config.target);
        settings.config.inherit_hidden(&settings.trust)?;
        let checked = check::check_and(&settings, &secrets, |mut checked, survey| {
            repair::advise(&mut checked.outcome, &survey, &secrets);
            Ok(checked)
        })?;
        let redactor = Redactor::new(&secrets, shown.in_findings(&settings, &checked));
        let target = settings.config.target().to_owned();
        let report = report::build(&checked.outcome, target, Timestamp::now(), &redactor);
        // The file that a check would read is the one to write, wherever a link leads.
        let real = file.canonicalize().unwrap_or_else(|_| file.clone());
        let mut draft = Draft::inside(output::folder_of(&real))?;
        let steps = accept.add_to(&mut draft, &report, &checked.outcome)?;
        draft.write()?;
        if steps.iter().any(|step| step.finding.is_none()) {
            for unchecked in &report.unchecked {
                output::warn(&format!(
                    "not checked: {}\n{}",
                    unchecked.reason, unchecked.cure
                ));
            }
        }
        let name = file.display().to_string();
        output::emit(&report::accept::render(&steps, &name, args.last_day))?;
        Ok(steps.iter().all(|step| step.result.is_ok()))
    };
    redacting(&secrets, shown.in_errors(), run()).map(exit_code)
}

fn reason(text: &str) -> Result<String> {
    ensure!(!text.trim().is_empty(), "say why the finding is acceptable");
    ensure!(
        text != ExactRule::REASON,
        "put your own reason in the place of these words"
    );
    Ok(text.trim().to_owned())
}

fn last_day(period: &str) -> Result<Date> {
    let today = day_of(Timestamp::now());
    let end = (period.parse::<Span>()).and_then(|span| today.checked_add(span));
    (end.ok().filter(|end| *end > today)).context("write a day or more, such as 14d, 6w or 3mo")
}
