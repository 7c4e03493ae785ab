//! `--pulumi`: the user's own CLI, read through a pipe to keep decrypted state off the disk.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;

use anyhow::Result;

use super::deploy::{Deploy, IGNORE_PROTECT, short_name};
use super::diagnostic::Stop;
use super::export::Export;
use super::provider::{FORCE_VARIABLE, PROVIDER_TYPE};
use super::resource::Urn;
use super::{File, Preview, project};
use crate::input;
use crate::model::Problem;
use crate::program::{Program, message_of};
use crate::runtime::Runtime;
use crate::scratch::{Scratch, cannot_write};
use crate::secrets::Secrets;
use crate::source::SourceContext;
use crate::value::Value;

/// The newer CLIs obey these, and the older ones pass over what they would refuse as flags.
const PRINT_OPEN_PLAN: [(&str, &str); 2] = [
    ("PULUMI_OPTION_SAVE_PLAN", "/dev/stdout"),
    ("PULUMI_OPTION_SHOW_SECRETS", "true"),
];
const GO_ON: [(&str, &str); 2] = [(FORCE_VARIABLE, "true"), (IGNORE_PROTECT, "true")];
/// The last resort, since the outputs of each changed resource are then unknown.
const NO_DRY_RUNS: (&str, &str) = ("PULUMI_DISABLE_PROVIDER_PREVIEW", "true");

pub(super) struct Cli<'a> {
    deploy: &'a Deploy,
    scratch: Scratch,
    project: &'a Path,
    context: &'a SourceContext<'a>,
    program: Program<'a>,
}

impl<'a> Cli<'a> {
    /// Its commands have the time that `runtime` has left.
    pub(super) fn new(
        deploy: &'a Deploy,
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
            deploy,
            scratch: Scratch::default(),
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
            name: format!("the export of {}", self.stack()),
            text: Arc::new(input::decode(output.stdout)?),
        };
        let warning = is_sealed.then(|| {
            format!(
                "Pulumi could not open the secrets of {}, so they stay sealed. Give it the \
                 stack's passphrase or key to compare them.",
                self.stack()
            )
        });
        Ok((file, warning))
    }

    /// The stack's configuration with its secrets in the clear; none if the CLI does not give it.
    pub(super) fn configuration(&self) -> Option<Value> {
        let mut command = self.aim(
            self.program.command(),
            &["config", "--json", "--show-secrets"],
        );
        if let Some(file) = &self.deploy.settings_file {
            command.arg("--config-file").arg(file);
        }
        let output = self.program.run(command, &[]).ok()?;
        serde_json::from_slice(&output.stdout)
            .ok()
            .filter(|_| output.status.success())
    }

    /// The deploy's own preview. A conflict, a missing object or a protected resource ends that
    /// before it comes to the deletions, so then another follows that is told to go on.
    pub(super) fn previews(
        &self,
        export: &File,
        opens_secrets: bool,
    ) -> Result<(File, Option<File>), Problem> {
        let plan = PRINT_OPEN_PLAN
            .iter()
            .filter(|_| opens_secrets && cfg!(unix));
        let first = self.preview(export, plan.clone())?;
        let stop_of = |file: &File| Preview::parse(file).ok()?.stop;
        let (mut stop, mut last) = (stop_of(&first), None);
        let going_on = plan.chain(&GO_ON);
        if matches!(stop, Some(Stop::Protection | Stop::Conflict)) {
            last = self.preview(export, going_on.clone()).ok();
            stop = last.as_ref().and_then(stop_of);
        }
        // A provider's own setting outranks the variable that forces it.
        if matches!(stop, Some(Stop::Conflict | Stop::MissingObject)) {
            last = self
                .preview(export, going_on.chain([&NO_DRY_RUNS]))
                .ok()
                .or(last);
        }
        Ok((first, last))
    }

    /// A preview that fails still prints the steps that it got to, and its errors.
    fn preview<'v>(
        &self,
        export: &File,
        variables: impl Iterator<Item = &'v (&'v str, &'v str)>,
    ) -> Result<File, Problem> {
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
        command.envs(variables.copied()).args(&self.deploy.flags);
        command.args(self.deploy.refreshes.map(|refreshes| {
            if refreshes {
                "--refresh"
            } else {
                "--refresh=false"
            }
        }));
        command.args((self.deploy.settings.iter()).map(|it| format!("--config={it}")));
        if let Some(file) = self.settings_file(export)? {
            command.arg("--config-file").arg(file);
        }
        let output = self.program.run(command, &[]).map_err(|problem| Problem {
            cause: format!("the preview of {} did not finish: {problem}", self.stack()),
            ..problem
        })?;
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        let file = File {
            name: format!("the preview of {}", self.stack()),
            text: Arc::new(text),
        };
        let explains_itself = || Preview::parse(&file).is_ok_and(|preview| preview.error.is_some());
        if output.status.success() || explains_itself() {
            Ok(file)
        } else {
            Err(self.failure("preview", &output))
        }
    }

    /// Pulumi saves each `--config` to the stack's file, so it gets a copy of that.
    fn settings_file(&self, export: &File) -> Result<Option<PathBuf>, Problem> {
        if self.deploy.settings.is_empty() {
            return Ok(self.deploy.settings_file.clone());
        }
        let export = Export::parse(export).ok();
        let exported = export.as_ref().and_then(Export::stack);
        let stack = exported.map_or(short_name(&self.deploy.stack), |it| Urn(it).stack_name());
        let named = (self.deploy.settings_file.as_ref()).map(|file| self.project.join(file));
        let copy = self.scratch.new_folder()?.join("settings.yaml");
        if let Some(file) = named.or_else(|| project::settings_file(self.project, stack)) {
            std::fs::copy(&file, &copy).map_err(|error| {
                let cause = format!("cannot copy {}: {error}", file.display());
                Problem::new(cause, "Check the deploy command's --config-file.")
            })?;
        }
        std::path::absolute(copy).map(Some).map_err(cannot_write)
    }

    fn stack(&self) -> &str {
        Some(&*self.deploy.stack)
            .filter(|it| !it.is_empty())
            .unwrap_or("the selected stack")
    }

    fn aim(&self, mut command: Command, arguments: &[&str]) -> Command {
        command.args(arguments).current_dir(self.project);
        if !self.deploy.stack.is_empty() {
            command.args(["--stack", &self.deploy.stack]);
        }
        // The kubeconfig of the deploy reaches the program only as the one that it is lent.
        let variables = self.deploy.variables.iter().cloned();
        command.envs(variables.filter(|(name, _)| name != "KUBECONFIG"));
        command.arg("--non-interactive");
        command
    }

    fn run(&self, arguments: &[&str]) -> Result<Output, Problem> {
        let command = self.aim(self.program.command(), arguments);
        self.program.run(command, &[])
    }

    fn failure(&self, verb: &str, output: &Output) -> Problem {
        let cause = format!("`pulumi {verb}` failed for {}", self.stack());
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
