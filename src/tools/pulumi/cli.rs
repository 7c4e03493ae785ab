//! `--pulumi`: the user's own CLI, read through a pipe to keep decrypted state off the disk.

use std::path::Path;
use std::process::{Command, Output};
use std::sync::Arc;

use anyhow::Result;

use super::File;
use crate::cluster::Access;
use crate::input;
use crate::model::Problem;
use crate::program::{Program, message_of};
use crate::runtime::Runtime;
use crate::value::Value;

pub(super) struct Cli<'a> {
    stack: &'a str,
    project: &'a Path,
    access: &'a Access,
    program: Program<'a>,
}

impl<'a> Cli<'a> {
    /// Its commands have the time that `runtime` has left.
    pub(super) fn new(
        stack: &'a str,
        project: &'a Path,
        access: &'a Access,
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
            access,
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
    pub(super) fn preview(&self, refreshes: bool) -> Result<File, Problem> {
        let mut command = self.command(&["preview", "--json", "--show-sames"]);
        command.args(refreshes.then_some("--refresh"));
        let _kubeconfig = self.access.pass_to(&mut command)?;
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

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program.command();
        command
            .args(arguments)
            .args(["--stack", self.stack, "--non-interactive"])
            .current_dir(self.project);
        command
    }

    fn run(&self, arguments: &[&str]) -> Result<Output, Problem> {
        self.program.run(self.command(arguments), &[])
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
