//! `driftsift repair`.

use std::collections::HashSet;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use jiff::Timestamp;

use super::settings::{SecrecyArgs, SourceArgs, redacting};
use super::{FOUND, output};
use crate::check::{self, Settings, Survey};
use crate::model::{Comparison, Edit, Outcome, Remedy, Verdict};
use crate::repair::{self, Job};
use crate::report::repair::{Setback, Step};
use crate::report::{self, Finding, Redactor, Report};
use crate::value::Secrets;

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
    /// Repair only the finding with this id [default: all real drift]
    #[arg(long = "finding", value_name = "ID", value_delimiter = ',', value_parser = finding_id)]
    findings: Vec<String>,
    /// Write to the cluster; without this, only the plan is shown
    #[arg(long)]
    yes: bool,
    /// The check's name, for the ignore rules that name one [default: default]
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Taken so that a check's command line can be reused.
    #[arg(long, hide = true)]
    show_spurious: bool,
    #[command(flatten)]
    sources: SourceArgs,
    #[command(flatten)]
    secrecy: SecrecyArgs,
}

fn finding_id(text: &str) -> Result<String> {
    let (digest, _) = text.split_once('-').unwrap_or((text, ""));
    ensure!(
        digest.len() == 16 && digest.bytes().all(|byte| byte.is_ascii_hexdigit()),
        "an id is 16 hexadecimal digits; the plan shows each, and so does the JSON report"
    );
    Ok(text.to_owned())
}

pub(super) fn run(args: RepairArgs) -> Result<ExitCode> {
    let (secrets, shows_values) = (args.secrecy.secrets(), args.secrecy.shows_values());
    ensure!(
        !args.sources.is_untrusted(),
        "repair refuses --untrusted, since it would write what that code declares\n\
         Run it on a trusted branch."
    );
    let mut settings = redacting(&secrets, shows_values, args.sources.into_settings())?;
    ensure!(
        settings.selection.live.is_empty(),
        "a dump cannot be repaired\n\
         Drop --live, or `live` in driftsift.yaml, and name the cluster with --context."
    );
    settings.config.target = args.target.or(settings.config.target);
    settings.is_repair = true;
    let repair = Repair {
        settings: &settings,
        secrets: &secrets,
        shows_values,
        ids: &args.findings,
        writes: args.yes,
    };
    let is_complete = check::check_and(&settings, &secrets, |checked, survey| {
        repair.run(&checked.outcome, survey)
    });
    Ok(if redacting(&secrets, shows_values, is_complete)? {
        ExitCode::SUCCESS
    } else {
        FOUND.into()
    })
}

struct Repair<'a> {
    settings: &'a Settings,
    secrets: &'a Secrets,
    shows_values: bool,
    /// Empty for all real drift.
    ids: &'a [String],
    writes: bool,
}

impl Repair<'_> {
    /// Returns whether all that was selected is repaired, or could be.
    fn run(&self, outcome: &Outcome, survey: Survey<'_>) -> Result<bool> {
        let report = self.report(outcome);
        let selected = report
            .findings
            .iter()
            .filter(|finding| self.selects(finding));
        let mut steps = Vec::from_iter(selected.map(|finding| step(finding, outcome)));
        if self.ids.is_empty() && seems_misaimed(&report) {
            steps
                .iter_mut()
                .for_each(|step| (step.declined, step.restarts) = (Some(MISAIMED), false));
        }
        let is_absent = |id: &&str| !steps.iter().any(|step| step.finding.id == *id);
        let absent = Vec::from_iter(self.ids.iter().map(String::as_str).filter(is_absent));
        output::emit(&report::repair::plan(&report, &steps, &absent))?;

        let planned = Vec::from_iter(
            steps
                .iter()
                .filter(|step| step.declined.is_none())
                .map(|step| step.finding),
        );
        let saw_all = !self.ids.is_empty() || report.unchecked.is_empty();
        let is_possible = planned.len() == steps.len() && absent.is_empty() && saw_all;
        let findings = Vec::from_iter(
            planned
                .iter()
                .map(|finding| &outcome.findings[finding.position]),
        );
        let jobs = repair::jobs(&findings, outcome);
        if !self.writes || jobs.is_empty() {
            output::emit(&report::repair::offer(
                &report,
                planned.len(),
                steps.len() - planned.len() + absent.len(),
            ))?;
            return Ok(is_possible);
        }

        let mut setbacks = self.write(&jobs, &survey);
        let written: HashSet<_> = jobs.iter().map(|job| &job.subject().id).collect();
        let after = self.report(&survey.again(|id| written.contains(id)));
        let repaired = report::repair::compare(&report, &planned, &after, &mut setbacks);
        output::emit(&report::repair::result(repaired, steps.len(), &setbacks))?;
        Ok(is_possible && setbacks.is_empty())
    }

    fn selects(&self, finding: &Finding) -> bool {
        self.ids.contains(&finding.id)
            || self.ids.is_empty()
                && (finding.verdict, finding.comparison) == (Verdict::Real, Comparison::Drift)
    }

    /// One failure does not stop the rest.
    fn write(&self, jobs: &[Job<'_>], survey: &Survey<'_>) -> Vec<Setback> {
        let redactor = Redactor::new(self.secrets, self.shows_values);
        let failures = jobs.iter().filter_map(|job| {
            let problem = job.run(&survey.clusters).err()?;
            Some(Setback {
                resource: report::resource(job.subject(), &redactor),
                reason: format!("{}\n{}", redactor.reason(&problem), problem.cure),
            })
        });
        failures.collect()
    }

    fn report(&self, outcome: &Outcome) -> Report {
        let (target, redactor) = (
            self.settings.config.target(),
            Redactor::new(self.secrets, self.shows_values),
        );
        report::build(outcome, target.to_owned(), Timestamp::now(), &redactor)
    }
}

const MISAIMED: &str = "Every object is missing. Check --context and --namespace, and then deploy \
                        again or name this with --finding.";

/// In the wrong cluster or namespace, a repair would create the whole application there.
fn seems_misaimed(report: &Report) -> bool {
    const FEWEST: usize = 3;
    let is_missing = |finding: &&Finding| {
        finding.comparison == Comparison::Drift
            && finding.edit == Edit::Removed
            && finding.path.is_none()
    };
    let objects = report.scope.objects;
    report.scope.releases == 0
        && objects >= FEWEST
        && report.findings.iter().filter(is_missing).count() >= objects
}

fn step<'a>(finding: &'a Finding, outcome: &Outcome) -> Step<'a> {
    let declined = |reason| Step {
        finding,
        declined: Some(reason),
        restarts: false,
        doubt: None,
    };
    match (
        finding.comparison,
        finding.verdict,
        &outcome.findings[finding.position].remedy,
    ) {
        (Comparison::Change, ..) => declined("This is a change in the code, and no drift."),
        (
            _,
            Verdict::Real,
            &Remedy::Repair {
                restarts, doubt, ..
            },
        ) => Step {
            finding,
            declined: None,
            restarts,
            doubt,
        },
        (_, Verdict::Real, Remedy::ByHand { advice, .. }) => declined(advice),
        (_, Verdict::Ignored, _) => declined("It is ignored. Take away the rule that ignores it."),
        _ => declined("It is not known to be drift. `driftsift check` says what would settle it."),
    }
}
