//! The command line: one module for each command.

pub(crate) mod output;
mod publish;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

const BAD_INPUT: u8 = 2;

#[derive(Parser)]
#[command(version, about, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Merge reports, and write the comment, the review, the issue and the step summary
    Publish(publish::PublishArgs),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(driftsift completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process's arguments name, and returns its exit code.
pub fn run() -> ExitCode {
    install_tls_provider();
    dispatch(Cli::parse().command).unwrap_or_else(|error| {
        output::tell("error", &format!("{error:#}"));
        ExitCode::from(BAD_INPUT)
    })
}

fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Publish(args) => publish::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "driftsift", &mut script);
            output::emit(&String::from_utf8_lossy(&script))?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

#[expect(deprecated, reason = "the alternative, aws-lc, is a large C library")]
fn install_tls_provider() {
    // This fails only if a provider is installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
}
