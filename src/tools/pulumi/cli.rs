//! `--pulumi`: the user's own CLI, read through a pipe to keep decrypted state off the disk.

use std::path::Path;
use std::process::{Command, Output};
use std::sync::Arc;

use anyhow::Result;

use super::File;
use super::export::Export;
use super::provider::PROVIDER_TYPE;
use crate::input;
use crate::model::Problem;
use crate::program::{Program, message_of};
use crate::runtime::Runtime;
use crate::secrets::Secrets;
use crate::source::SourceContext;
use crate::value::Value;

pub(super) struct Cli<'a> {
    stack: &'a str,
    project: &'a Path,
    context: &'a SourceContext<'a>,
    program: Program<'a>,
}

impl<'a> Cli<'a> {
    /// Its commands have the time that `runtime` has left.
    pub(super) fn new(
        stack: &'a str,
        project: &'a Path,
        context: &'a SourceContext<'a>,
        runtime: &'a Runtime,
    ) -> Result<Self, Problem> {
        let program = Program::find(runtime, &["pulumi"]).ok_or_else(|| {
            Problem::new(
                "cannot run pulumi: it is not on PATH",
                "Install the Pulumi CLI, or pass an export with --stack.",
            )
        })?;
        Ok(Self {
            stack,
            project,
            context,
            program,
        })
    }

    /// With a warning if the secrets could not be opened, and are left sealed.
    pub(super) fn export(&self) -> Result<(File, Option<String>)> {
        let mut output = self.run(&["stack", "export", "--show-secrets"])?;
        let is_sealed = !output.status.success();
        if is_sealed {
            output = self.run(&["stack", "export"])?;
        }
        if !output.status.success() {
            return Err(self.failure("stack export", &output).into());
        }
        let file = File {
            name: format!("the export of {}", self.stack),
            text: Arc::new(input::decode(output.stdout)?),
        };
        let warning = is_sealed.then(|| {
            format!(
                "Pulumi could not open the secrets of {}, so they stay sealed. Give it the \
                 stack's passphrase or key to compare them.",
                self.stack
            )
        });
        Ok((file, warning))
    }

    /// The stack's configuration with its secrets in the clear; none if the CLI does not give it.
    pub(super) fn configuration(&self) -> Option<Value> {
        let output = self.run(&["config", "--json", "--show-secrets"]).ok()?;
        serde_json::from_slice(&output.stdout)
            .ok()
            .filter(|_| output.status.success())
    }

    /// A preview that fails still prints the steps that it got to, and its errors.
    pub(super) fn preview(&self, refreshes: bool, export: &File) -> Result<File, Problem> {
        let (mut command, _kubeconfig);
        if is_tied_to_kubeconfig(export) {
            command = self.program.command_with_credentials();
            _kubeconfig = self.context.access.pass_to(&mut command)?;
        } else {
            command = self.program.command();
            let SourceContext {
                read_only, access, ..
            } = self.context;
            read_only.lend(&mut command, access)?;
        }
        let mut command = self.aim(command, &["preview", "--json", "--show-sames"]);
        command.args(refreshes.then_some("--refresh"));
        let output = self.program.run(command, &[]).map_err(|problem| Problem {
            cause: format!("the preview of {} did not finish: {problem}", self.stack),
            ..problem
        })?;
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        let file = File {
            name: format!("the preview of {}", self.stack),
            text: Arc::new(text),
        };
        let explains_itself =
            || super::Preview::parse(&file).is_ok_and(|preview| preview.error.is_some());
        if output.status.success() || explains_itself() {
            Ok(file)
        } else {
            Err(self.failure("preview", &output))
        }
    }

    fn aim(&self, mut command: Command, arguments: &[&str]) -> Command {
        command
            .args(arguments)
            .args(["--stack", self.stack, "--non-interactive"])
            .current_dir(self.project);
        command
    }

    fn run(&self, arguments: &[&str]) -> Result<Output, Problem> {
        let command = self.aim(self.program.command(), arguments);
        self.program.run(command, &[])
    }

    fn failure(&self, verb: &str, output: &Output) -> Problem {
        let cause = format!("`pulumi {verb} --stack {}` failed", self.stack);
        let message = message_of(output);
        // The redactor would hide Pulumi's own words, since they follow the name of a credential.
        if message.contains("PULUMI_CONFIG_PASSPHRASE") {
            return Problem::new(
                cause,
                "Set PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE.",
            );
        }
        let cure = format!(
            "Check that the command works in {}, or pass --project.",
            self.project.display()
        );
        Problem::new(cause, cure).quoting(&message)
    }
}

/// Whether a preview with any other kubeconfig than the user's would be wrong. An explicit provider
/// records the path in `KUBECONFIG`, and if the file there names another server than the next one
/// does, Pulumi plans to replace all of its resources. One that names a cluster would not find it.
fn is_tied_to_kubeconfig(export: &File) -> bool {
    let Ok(export) = Export::parse(export) else {
        return false;
    };
    let resources = export.resources.iter();
    let providers = resources.filter(|resource| resource.type_token == PROVIDER_TYPE);
    providers
        .filter_map(|provider| {
            export
                .reader
                .with(provider)
                .inputs(&Secrets::default())
                .ok()
        })
        .any(|(inputs, _)| {
            let path = inputs.str_at(&["kubeconfig"]).map(Path::new);
            path.is_some_and(Path::is_file) || inputs.str_at(&["cluster"]).is_some()
        })
}
