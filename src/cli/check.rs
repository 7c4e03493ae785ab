//! `driftsift check`.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, ValueEnum};
use jiff::Timestamp;

use super::report_file::read_baseline;
use super::secrecy::{SecrecyArgs, ShowValues, redacting};
use super::settings::SourceArgs;
use super::{FOUND, UNCHECKED, output, protect, repair_command};
use crate::check::{self, Checked, Survey};
use crate::input::is_stdin;
use crate::keep::{self, Keep};
use crate::model::{Comparison, Finding};
use crate::repair;
use crate::report::{self, Redactor, Report, Showing, Suggestion, Tally, Verdict};
use crate::secrets::Secrets;
use crate::tools::declared_by::is_program;

const NO_SUCH_FINDING: &str = "--why names no finding of this check\nCopy an id from a report on \
                               the same sources; --show-spurious lists the excused differences too.";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  driftsift check --all-releases                         drift in every Helm release
  driftsift check -- helm upgrade shop ./chart -f p.yaml drift, and what this would change
  driftsift check --base-ref main -- helmfile apply      the same, and whose each change is
  driftsift check --pulumi prod --pulumi-preview         the same for a Pulumi stack
  driftsift check --terraform infra --preview plan.json  the same for Terraform or OpenTofu
  driftsift check -f overlays/prod --base-ref main       the same for a branch's manifests
  driftsift check -f deploy/ --base-ref main --offline   with no cluster
  driftsift check --spec releases.yaml --fail-on overwrite     a gate before a deploy

Exit codes:
  0  nothing to fail on
  1  a finding to fail on
  2  bad usage or input; no report
  3  no such finding, but something was left unchecked")]
pub(super) struct CheckArgs {
    /// Taken only to say which flag is missing.
    #[arg(hide = true)]
    bare: Vec<OsString>,
    #[command(flatten)]
    sources: SourceArgs,
    #[command(flatten)]
    secrecy: SecrecyArgs,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
struct ReportArgs {
    /// A name for what is checked, such as production [default: default]
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// The report's format [default: by the ending of --output, or else text]
    #[arg(long, short = 'o', value_enum)]
    format: Option<Format>,
    /// Write the report to a file, and print it as text
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write SARIF to a file as well
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
    /// List the spurious differences, and not only count them
    #[arg(long)]
    show_spurious: bool,
    /// Print what one finding's verdict rests on, in place of the text report
    #[arg(long, value_name = "ID")]
    why: Option<String>,
    /// Ignore the findings of an earlier JSON report while they stay the same
    #[arg(long, value_name = "REPORT.json")]
    baseline: Option<PathBuf>,
    /// What makes the exit code other than 0
    #[arg(
        long,
        value_enum,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "drift,unchecked"
    )]
    fail_on: Vec<FailOn>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Sarif,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FailOn {
    Drift,
    Change,
    Overwrite,
    Unknown,
    Unchecked,
    Never,
}

pub(super) fn run(args: CheckArgs, typed: &ArgMatches) -> Result<ExitCode> {
    let CheckArgs {
        sources,
        secrecy,
        report: options,
        bare,
    } = args;
    ensure!(
        bare.is_empty(),
        "an argument has no flag before it\nName each source with its own flag, such as \
         --manifests PATH, --release NAMESPACE/NAME, --spec FILE or --stack FILE. A deploy command \
         comes last, after `--`."
    );
    let fails_never = options.fail_on.contains(&FailOn::Never);
    ensure!(
        !fails_never || options.fail_on.len() == 1,
        "--fail-on never cannot be combined with anything else"
    );
    let (secrets, shown) = (secrecy.secrets(), secrecy.shown(sources.is_untrusted()));
    let config = sources.config_file();
    let mut settings = redacting(&secrets, shown.in_errors(), sources.into_settings())?;
    settings.config.target = options.target.clone().or(settings.config.target);
    let settings = check::Settings {
        keeps_spurious: options.show_spurious || options.why.is_some(),
        ..settings
    };
    let (baseline, warning) = match &options.baseline {
        Some(file) => read_baseline(file, &settings.trust)?,
        None => (None, None),
    };
    options.check_outputs(&settings, config)?;

    let checked_at = Timestamp::from_second(Timestamp::now().as_second())?;
    let checked = check::check_and(&settings, &secrets, |mut checked, survey| {
        repair::advise(&mut checked.outcome, &survey, &secrets);
        let is_for_review = matches!(shown, ShowValues::All) && options.format() == Format::Json;
        let suggestions = is_for_review.then(|| suggest(&settings, &secrets, &checked, &survey));
        survey.end();
        Ok((checked, suggestions.flatten().unwrap_or_default()))
    });
    let (checked, mut suggestions) = redacting(&secrets, shown.in_errors(), checked)?;
    let showing = shown.in_findings(&settings, &checked);
    let Checked { mut outcome, files } = checked;
    let warnings = settings.config.warning.iter().cloned().chain(warning);
    outcome.warnings.extend(warnings);
    for file in options.files() {
        protect::found_inputs(file, &files)?;
    }
    if options.is_gate() {
        outcome.unchecked.append(&mut outcome.unforeseen);
    }
    let target = settings.config.target().to_owned();
    let redactor = Redactor::new(&secrets, showing);
    let mut report = report::build(&outcome, target, checked_at, &redactor);
    // The objects of a program's Helm release name only Helm.
    let has_only_programs =
        settings.selection.has_state() && !settings.selection.is_from_repository();
    for finding in &mut report.findings {
        let declared_by = finding.declared_by.as_ref();
        finding.in_program = finding.comparison == Comparison::Drift
            && declared_by.is_some_and(|it| has_only_programs || is_program(&it.tool));
        finding.suggestions = suggestions.remove(&finding.position).unwrap_or_default();
    }
    if Tally::of([&report]).drift > 0 {
        let words = repair_command::of_check(typed, &settings.selection, &outcome);
        report.repair_command = words.iter().map(|word| redactor.name(word)).collect();
        let mut calls = settings.selection.invocations.iter();
        report.repair_command_is_abridged = calls.any(|call| call.has_values());
    }
    if let Some(baseline) = baseline {
        report::baseline::apply(&mut report, &baseline);
    }
    let explain =
        |id: &str| report::why::render(id, &report, &outcome, &redactor).context(NO_SUCH_FINDING);
    let explanation = options.why.as_deref().map(explain).transpose()?;
    if explanation.is_some() && !options.show_spurious {
        let findings = &mut report.findings;
        findings.retain(|finding| finding.verdict != Verdict::Spurious || finding.restarts);
    }
    options.write(&report, explanation)?;
    Ok(options.exit_code(Tally::of([&report])))
}

/// What `keep` would write on a branch. A report is whole without it, so a failure only leaves it out.
fn suggest(
    settings: &check::Settings,
    secrets: &Secrets,
    Checked { outcome, files }: &Checked,
    survey: &Survey<'_>,
) -> Option<HashMap<usize, Vec<Suggestion>>> {
    // Most pull requests meet no drift, and need not have their report built twice.
    let is_real_drift =
        |it: &Finding| (it.comparison, it.ruling.verdict) == (Comparison::Drift, Verdict::Real);
    if !outcome.findings.iter().any(is_real_drift) {
        return None;
    }
    let can_be_read_again = !files.iter().any(|file| is_stdin(file));
    if !settings.selection.has_base() || settings.trust.is_untrusted || !can_be_read_again {
        return None;
    }
    let (target, redactor) = (
        settings.config.target(),
        Redactor::new(secrets, Showing::All),
    );
    let report = report::build(outcome, target.to_owned(), Timestamp::now(), &redactor);
    let choices = Some(keep::candidates(&report)).filter(|it| !it.is_empty())?;
    let keep = Keep {
        settings,
        resettle: &super::keep::settings_in_copy,
        secrets,
        showing: Showing::All,
        choices: &choices,
        writes: false,
    };
    keep.suggestions(outcome, files.clone(), survey).ok()
}

impl CheckArgs {
    pub(super) fn into_settings(self) -> Result<check::Settings> {
        let mut settings = self.sources.into_settings()?;
        settings.config.target = self.report.target.or(settings.config.target);
        Ok(settings)
    }
}

impl ReportArgs {
    fn format(&self) -> Format {
        let ending = self
            .output
            .as_ref()
            .and_then(|file| file.extension()?.to_str());
        self.format.unwrap_or(match ending {
            Some("json") => Format::Json,
            Some("md") => Format::Markdown,
            Some("sarif") => Format::Sarif,
            _ => Format::Text,
        })
    }

    /// Finds a mistyped path before the run, and not after it.
    fn check_outputs(&self, settings: &check::Settings, config: Option<PathBuf>) -> Result<()> {
        let has_file = self
            .output
            .as_ref()
            .is_some_and(|file| !output::is_stdout(file));
        ensure!(
            self.why.is_none() || has_file || self.format() == Format::Text,
            "--why prints text; to keep the report in another format, give it a file with --output"
        );
        // To kubectl, --output is the format.
        if let Some(name) = self.output.as_ref().and_then(|file| file.to_str()) {
            ensure!(
                Format::from_str(name, true).is_err(),
                "--output takes a file; did you mean --format {name}? For a file, write ./{name}"
            );
        }
        let mut inputs = Vec::from_iter(
            settings
                .selection
                .clone()
                .paths_mut()
                .map(|path| path.clone()),
        );
        let mapped = settings.config.clusters.values();
        inputs.extend(mapped.filter_map(|choice| choice.kubeconfig.clone()));
        inputs.extend(settings.access.files());
        inputs.extend(config.into_iter().chain(self.baseline.clone()));
        for file in self.files() {
            output::check_folder_of(file)?;
            protect::inputs(file, &inputs)?;
        }
        if let (Some(report), Some(sarif)) = (&self.output, &self.sarif) {
            ensure!(
                !protect::is_one_file(report, sarif),
                "--output and --sarif both name {}; give each a file of its own",
                sarif.display()
            );
        }
        Ok(())
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.output.iter().chain(&self.sarif)
    }

    fn write(&self, report: &Report, explanation: Option<String>) -> Result<()> {
        let text = match self.format() {
            Format::Text => report::text::render(report),
            Format::Json => report::json::render(report),
            Format::Markdown => report::markdown::render(report),
            Format::Sarif => report::sarif::render(report),
        };
        if let Some(file) = &self.sarif {
            output::write_file(file, &report::sarif::render(report))?;
        }
        match self.output.as_ref().filter(|file| !output::is_stdout(file)) {
            Some(file) => {
                output::write_file(file, &anstream::adapter::strip_str(&text).to_string())?;
                output::emit(&explanation.unwrap_or_else(|| report::text::render(report)))
            }
            None => {
                if self.format() != Format::Text {
                    for warning in &report.warnings {
                        output::warn(warning);
                    }
                }
                output::emit(&explanation.unwrap_or(text))
            }
        }
    }

    /// Whether the run is to vouch for a deploy. Beside `drift`, `change` only widens a check of
    /// the cluster to the code that awaits deploying.
    fn is_gate(&self) -> bool {
        let has = |what| self.fail_on.contains(&what);
        has(FailOn::Overwrite) || has(FailOn::Change) && !has(FailOn::Drift)
    }

    fn exit_code(&self, tally: Tally) -> ExitCode {
        let fails_on = |what, count: usize| count > 0 && self.fail_on.contains(&what);
        let findings = [
            (FailOn::Drift, tally.drift),
            (FailOn::Change, tally.change),
            (FailOn::Overwrite, tally.overwrite),
            (FailOn::Unknown, tally.unknown),
        ];
        if findings
            .into_iter()
            .any(|(what, count)| fails_on(what, count))
        {
            FOUND.into()
        } else if fails_on(FailOn::Unchecked, tally.unchecked)
            || self.is_gate() && tally.unchecked > 0
        {
            UNCHECKED.into()
        } else {
            ExitCode::SUCCESS
        }
    }
}
