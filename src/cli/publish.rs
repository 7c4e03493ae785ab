//! `driftsift publish`: merges reports and writes them to GitHub.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::report_file::read_report;
use super::{UNCHECKED, output};
use crate::github::{self, Context, Destination, IssueSettings, PullRequestHint, Refusal, runner};
use crate::input;
use crate::report::markdown::{Occasion, Page};
use crate::report::{Report, printable};

const LONGEST_NAME: usize = 200;

#[derive(clap::Args)]
#[command(after_help = "\
Reads GITHUB_TOKEN, GITHUB_REPOSITORY and the other GITHUB_* variables of a workflow. Outside a \
workflow, with nowhere to post, it prints the Markdown.

Exits with 3 if an expected target sent no report, and with 2 on an error. Findings do not fail it.

Examples:
  driftsift publish report.json
  driftsift publish --name fleet --expect eu,us reports/
  driftsift publish --pull-request 12 --commit \"$(git rev-parse HEAD)\" report.json")]
pub(crate) struct PublishArgs {
    /// Reports from `check --format json`, or folders of them
    #[arg(value_name = "REPORT", required_unless_present = "expect")]
    reports: Vec<PathBuf>,

    /// Keep one comment or issue for this name [default: the target, or `fleet` for several]
    #[arg(long)]
    name: Option<String>,

    /// The targets that should have sent a report, separated by commas
    #[arg(long, value_name = "TARGETS", value_delimiter = ',')]
    expect: Vec<String>,

    /// Where to write, besides the step summary
    #[arg(long, value_enum, value_name = "WHERE", default_value = "auto")]
    post: Post,

    /// The pull request to comment on [default: the event's]
    #[arg(long, value_name = "NUMBER")]
    pull_request: Option<u64>,

    /// The commit that was checked; nothing is posted if the pull request has moved on
    #[arg(long, value_name = "SHA")]
    commit: Option<String>,

    /// Write no review comments on the lines of the diff
    #[arg(long)]
    no_review: bool,

    /// A label for a new tracking issue
    #[arg(long, value_name = "NAME")]
    label: Vec<String>,

    /// The login that the token writes as [default: ask GitHub]
    #[arg(long, value_name = "LOGIN")]
    author: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Post {
    /// The comment on a pull request, the issue on a schedule, else nothing
    Auto,
    /// One comment on the pull request
    Comment,
    /// The tracking issue
    Issue,
    /// Nowhere
    None,
}

pub(crate) fn run(args: PublishArgs) -> Result<ExitCode> {
    let expected = args.expect.iter().map(|target| target.trim());
    let expected: BTreeSet<&str> = expected.filter(|target| !target.is_empty()).collect();
    let reports = read_reports(&args.reports, !expected.is_empty())?;
    let reported: BTreeSet<&str> = reports.iter().map(|report| &*report.target).collect();
    let missing = Vec::from_iter(expected.difference(&reported).map(|it| (*it).to_owned()));
    let name = match (&args.name, &Vec::from_iter(&expected | &reported)[..]) {
        (Some(name), _) => name.as_str(),
        (None, [target]) => target,
        (None, _) => "fleet",
    };
    ensure!(
        (1..=LONGEST_NAME).contains(&name.len()),
        "the name must have 1 to {LONGEST_NAME} characters; pass another with `--name`"
    );

    let context = Context::from_environment()?;
    let destination = args.destination(&context);
    let run_url = context.run_url();
    let on_pull_request = context.pull_request().is_some()
        || matches!(destination, Some(Destination::PullRequest { .. }));
    let page = Page {
        name,
        reports: &reports,
        missing: &missing,
        run_url: run_url.as_deref(),
        occasion: if on_pull_request {
            Occasion::PullRequest
        } else {
            Occasion::Plain
        },
    };

    // These need no token, so they come first and survive whatever GitHub answers.
    let has_summary = runner::write_summary(&page)?;
    runner::write_counts(&page)?;
    if runner::is_actions() {
        output::emit(&runner::annotations(&page))?;
    }
    match destination {
        Some(destination) => post(&context, &destination, args.author.as_deref(), &page)?,
        None if !has_summary => output::emit(&page.render(usize::MAX))?,
        None => {}
    }
    Ok(if missing.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::from(UNCHECKED)
    })
}

impl PublishArgs {
    fn destination(&self, context: &Context) -> Option<Destination> {
        let of_event = context.pull_request();
        let names_one = self.pull_request.is_some() || self.commit.is_some() || of_event.is_some();
        let comment = || {
            let known = match self.pull_request {
                Some(number) => of_event.filter(|hint| hint.number.is_none_or(|it| it == number)),
                None => of_event.or_else(|| Some(context.pull_request_of_commit())),
            };
            let known = known.unwrap_or_default();
            let hint = PullRequestHint {
                number: self.pull_request.or(known.number),
                commit: self.commit.clone().or(known.commit),
            };
            let review = !self.no_review;
            Destination::PullRequest { hint, review }
        };
        let issue = || {
            Destination::Issue(IssueSettings {
                labels: self.label.clone(),
                targets_are_listed: !self.expect.is_empty(),
            })
        };
        match self.post {
            Post::Comment => Some(comment()),
            Post::Issue => Some(issue()),
            Post::Auto if names_one => Some(comment()),
            Post::Auto if context.is_routine() => Some(issue()),
            Post::Auto | Post::None => None,
        }
    }
}

fn post(context: &Context, to: &Destination, author: Option<&str>, page: &Page) -> Result<()> {
    // It would strike off the drift that the issue tracks.
    if matches!(to, Destination::Issue(_)) && page.tally().offline > 0 {
        return warn("an offline check does not look for drift, so the issue is left as it is");
    }
    let (what, url_output) = match to {
        Destination::PullRequest { .. } => ("comment", "comment-url"),
        Destination::Issue(_) => ("issue", "issue-url"),
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let outcome = match runtime.block_on(github::post(context, to, author, page)) {
        Ok(outcome) => outcome,
        Err(error) => {
            let Some(refusal) = github::refusal(&error) else {
                return Err(error.context(format!("cannot write the {what}")));
            };
            let cure = refusal.cure(to);
            if context.is_workflow() && summary_is_enough(to, refusal, page) {
                return warn(&format!(
                    "cannot write the {what}, so the result is only in the step summary. {cure} \
                     {error:#}"
                ));
            }
            bail!("cannot write the {what}: {error:#}\n{cure}");
        }
    };
    outcome.warnings.iter().try_for_each(|it| warn(it))?;
    let mut line = outcome.message;
    if let Some(url) = &outcome.url {
        runner::write_output(url_output, url)?;
        line += &format!(" {}", printable(url));
    }
    output::emit(&format!("{line}\n"))?;
    match outcome.failure {
        Some(failure) => bail!(failure),
        None => Ok(()),
    }
}

/// Whether a workflow may pass although GitHub has refused the post.
fn summary_is_enough(to: &Destination, refusal: Refusal, page: &Page) -> bool {
    match to {
        // A fork's author cannot cure a refusal, but a wrong number is the workflow's own mistake.
        Destination::PullRequest { .. } => refusal != Refusal::NotFound,
        // Nobody reads the summary of a nightly run that passed.
        Destination::Issue(_) => page.is_clean(),
    }
}

fn warn(message: &str) -> Result<()> {
    if runner::is_actions() {
        return output::emit(&runner::warning(message));
    }
    output::warn(message);
    Ok(())
}

/// With expected targets, an absent file is a job that failed, which the page will say.
fn read_reports(paths: &[PathBuf], may_be_absent: bool) -> Result<Vec<Report>> {
    let mut reports = Vec::new();
    for path in paths {
        if path.is_dir() {
            for entry in WalkDir::new(path).sort_by_file_name() {
                let file = entry?.into_path();
                if file.is_file() && file.extension().is_some_and(|it| it == "json") {
                    reports.push(read_report(&file)?);
                }
            }
        } else if may_be_absent && !path.exists() && !input::is_stdin(path) {
            output::warn(&format!("there is no report at {}", path.display()));
        } else {
            reports.push(read_report(path)?);
        }
    }
    ensure!(
        may_be_absent || !reports.is_empty(),
        "found no report; name the files that `driftsift check --format json --output FILE` wrote"
    );
    reports.sort_by(|a, b| a.target.cmp(&b.target));
    for same in reports
        .chunk_by(|a, b| a.target == b.target)
        .filter(|same| same.len() > 1)
    {
        output::warn(&format!(
            "{} reports have the target {}, and all are counted",
            same.len(),
            same[0].target
        ));
    }
    Ok(reports)
}
