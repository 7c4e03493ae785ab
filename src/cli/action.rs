//! `driftsift action`: the GitHub Action's step. It checks, publishes, and only then fails.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result};

use super::{BAD_INPUT, FOUND, UNCHECKED, output};
use crate::action::{Base, ChartCache, Commands, Configured, Inputs, Policy, Runtime};
use crate::github::{Context, runner};

#[derive(clap::Args)]
#[command(after_help = "\
Reads the inputs of action.yml from INPUT_* variables, and the event from the GITHUB_* variables.

Example:
  INPUT_ALL_RELEASES=true driftsift action --report report.json")]
pub(super) struct ActionArgs {
    /// Where the check is to write its report
    #[arg(long, value_name = "FILE")]
    report: PathBuf,
    /// The image to run unless the input `image` names another
    #[arg(long, value_name = "IMAGE")]
    default_image: Option<String>,
}

/// Why the step fails, in words for the run's page.
struct Failure {
    code: u8,
    message: String,
}

pub(super) fn run(args: ActionArgs) -> Result<ExitCode> {
    let failure = step(args).unwrap_or_else(|error| {
        Some(Failure {
            code: BAD_INPUT,
            message: format!("{error:#}"),
        })
    });
    let Some(Failure { code, message }) = failure else {
        return Ok(ExitCode::SUCCESS);
    };
    output::emit(&runner::error(&message))?;
    Ok(code.into())
}

fn step(args: ActionArgs) -> Result<Option<Failure>> {
    let inputs = Inputs::from_environment();
    let policy = Policy::new(&inputs, &Context::from_environment()?)?;
    let configured = Configured::read(&inputs, &policy);
    let report = std::path::absolute(args.report).context("--report names no file")?;
    let base = Base::choose(&inputs, &policy, &configured);
    let commands = Commands::new(&inputs, &policy, &configured, &base, report)?;
    let cache = ChartCache::new(&inputs, &policy)?;

    let runtime = Runtime::choose(&inputs, &configured, args.default_image.as_deref())?;
    if let Runtime::Native { because: Some(why) } = runtime {
        output::emit(&format!("Running on the runner itself, because {why}.\n"))?;
    }
    runner::write_output("runtime", runtime.word())?;

    // The check gets no token, because it may run a Pulumi program or a post-renderer.
    let checked = match commands.check() {
        Some(arguments) => runtime.run(arguments, None)?.code(),
        None => Some(0),
    };
    if let Some(report) = commands.report() {
        runner::write_output("report", &report.to_string_lossy())?;
    }
    if let Some(key) = cache.key() {
        runner::write_output("cache-key", &key)?;
    }
    // This runs even with no report, or the last comment would go on saying that all is well.
    let token = inputs.text("github-token").unwrap_or_default();
    let published = runtime.run(&commands.publish(), Some(token))?.code();

    let fails_never = inputs.text("fail-on") == Some("never");
    Ok(failure(checked, published, fails_never))
}

/// The exit codes are those of `check` and `publish`, or none where a signal ended one.
fn failure(checked: Option<i32>, published: Option<i32>, fails_never: bool) -> Option<Failure> {
    let code = |code: Option<i32>| u8::try_from(code?).ok();
    let (code, message) = match (code(checked), code(published)) {
        (Some(0), Some(0)) => return None,
        (Some(0), Some(UNCHECKED)) if fails_never => return None,
        (Some(0), Some(UNCHECKED)) => (UNCHECKED, "An expected target sent no report."),
        (Some(0), _) => (
            BAD_INPUT,
            "The findings could not be published. The log says why.",
        ),
        (Some(FOUND), _) => (
            FOUND,
            "There are findings to fail on. The step summary has them.",
        ),
        (Some(UNCHECKED), _) => (
            UNCHECKED,
            "Something could not be checked. The step summary says what, and how to fix it.",
        ),
        _ => (BAD_INPUT, "The check did not finish. The log says why."),
    };
    Some(Failure {
        code,
        message: message.to_owned(),
    })
}
