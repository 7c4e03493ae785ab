//! The command line: one module for each command.

mod accept;
mod action;
mod adopt;
mod answer;
mod check;
mod explain;
mod keep;
mod output;
mod protect;
mod publish;
mod rbac;
mod repair;
mod repair_command;
mod report_file;
mod schema;
mod secrecy;
mod settings;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{ArgMatches, CommandFactory, FromArgMatches as _, Parser, Subcommand};

const FOUND: u8 = 1;
const BAD_INPUT: u8 = 2;
const UNCHECKED: u8 = 3;

#[derive(Parser)]
#[command(
    version,
    about,
    max_term_width = 100,
    after_help = "\
Examples:
  driftsift check --all-releases       what has drifted in the Helm releases
  driftsift repair --all-releases      what it would take to put that back
  driftsift check --help               the flags for every other tool"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compare what is declared with the cluster, and sort each difference into real or spurious
    Check(Box<check::CheckArgs>),
    /// Put real drift back to what was deployed
    Repair(Box<repair::RepairArgs>),
    /// Write the live values of real drift into the manifests, overlays and Helm values
    Keep(Box<keep::KeepArgs>),
    /// Add a rule to driftsift.yaml that excuses a finding while its value stays the same
    Accept(Box<accept::AcceptArgs>),
    /// Merge reports, and write the comment, the review, the issue and the step summary
    Publish(publish::PublishArgs),
    /// Print the spec of a running Helm release, or of all
    Adopt(adopt::AdoptArgs),
    /// Print the least role that checking the given sources needs
    Rbac(Box<rbac::RbacArgs>),
    /// Describe the rules that make a difference spurious, unknown or ignored
    Explain(explain::ExplainArgs),
    /// Print the JSON Schema of a file that driftsift reads or writes
    Schema(schema::SchemaArgs),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(driftsift completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// Run the GitHub Action's step: check, publish, and only then fail
    #[command(hide = true)]
    Action(action::ActionArgs),
}

/// Runs the command that the process's arguments name, and returns its exit code.
pub fn run() -> ExitCode {
    install_tls_provider();
    let ended = match crate::tools::helmfile::stand_in_for_helm() {
        Some(ended) => ended.map_err(Into::into),
        None => run_command(),
    };
    ended.unwrap_or_else(|error| {
        output::tell("error", &format!("{error:#}"));
        ExitCode::from(BAD_INPUT)
    })
}

fn run_command() -> Result<ExitCode> {
    let matches = Cli::command()
        .try_get_matches()
        .unwrap_or_else(|mut error| {
            // It suggests `--` before a mistyped flag, which here would make that the deploy command.
            if error.kind() == clap::error::ErrorKind::UnknownArgument {
                error.remove(clap::error::ContextKind::Suggested);
            }
            error.exit()
        });
    let command = Cli::from_arg_matches(&matches)
        .unwrap_or_else(|error| error.exit())
        .command;
    let typed = matches.subcommand().map_or(&matches, |(_, typed)| typed);
    let supervised = crate::children::supervise(|| dispatch(command, typed));
    supervised.context("cannot listen for signals").flatten()
}

/// `typed` has the command's flags as the user gave them.
fn dispatch(command: Command, typed: &ArgMatches) -> Result<ExitCode> {
    match command {
        Command::Publish(args) => publish::run(args),
        Command::Check(args) => check::run(*args, typed),
        Command::Repair(args) => repair::run(*args),
        Command::Keep(args) => keep::run(*args),
        Command::Accept(args) => accept::run(*args),
        Command::Adopt(args) => adopt::run(args),
        Command::Rbac(args) => rbac::run(*args),
        Command::Explain(args) => explain::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Action(args) => action::run(args),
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
    use rustls::crypto::ring::{default_provider, kx_group};
    let mut provider = default_provider();
    // This is kubectl's order. With P-384 first, each connection costs both ends milliseconds.
    provider.kx_groups = vec![kx_group::X25519, kx_group::SECP256R1, kx_group::SECP384R1];
    // This fails only if a provider is installed already.
    let _ = provider.install_default();
}
