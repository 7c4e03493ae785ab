//! Runs the user's `helmfile`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::call::Call;
use super::command::Deploy;
use super::stand_in;
use super::upgrade::{self, Upgrades};
use crate::input;
use crate::model::Problem;
use crate::program::{Program, message_of};
use crate::secrets::Secrets;
use crate::source::{SourceContext, Tree};

pub(super) struct Cli<'a> {
    program: Program<'a>,
    /// These two are in the tree that is read.
    pub file: PathBuf,
    folder: PathBuf,
    pub deploy: &'a Deploy,
    context: &'a SourceContext<'a>,
    secrets: &'a Secrets,
    /// Where helmfile writes values and charts. It outlives the renders that read them.
    temporary: PathBuf,
}

/// A release as `helmfile list` has it.
#[derive(Deserialize)]
pub(super) struct Listed {
    pub name: String,
    pub namespace: String,
    /// Whether its `condition` holds.
    pub enabled: bool,
    pub installed: bool,
}

impl Listed {
    pub(super) fn key(&self) -> (String, String) {
        (self.namespace.clone(), self.name.clone())
    }
}

/// By namespace and name. Releases for different contexts may share both.
#[derive(Default)]
pub(super) struct Calls(HashMap<(String, String), Vec<Call>>);

impl Calls {
    pub(super) fn has(&self, listed: &Listed) -> bool {
        self.0.contains_key(&listed.key())
    }

    /// The one with no context comes first, whichever helmfile made first.
    pub(super) fn take(&mut self, listed: &Listed) -> Vec<Call> {
        let mut calls = self.0.remove(&listed.key()).unwrap_or_default();
        calls.sort_by(|one, other| one.context().cmp(&other.context()));
        calls
    }
}

impl<'a> Cli<'a> {
    pub(super) fn new(
        deploy: &'a Deploy,
        tree: &Tree,
        context: &'a SourceContext<'a>,
        secrets: &'a Secrets,
    ) -> Result<Self> {
        let file = tree.locate(&deploy.file)?;
        ensure!(
            file.exists(),
            "cannot read {}: there is no such file; check the path",
            file.display()
        );
        let program = Program::find(context.runtime, &["helmfile"])
            .context("helmfile is not on PATH\nInstall it, or pass its renders with --rendered.")?;
        Ok(Self {
            program,
            file,
            folder: tree.locate(deploy.folder())?,
            deploy,
            context,
            secrets,
            temporary: context.scratch.new_folder()?,
        })
    }

    /// The releases of the file and of those that it includes, as far as these flags select them.
    pub(super) fn list(&self, selectors: &[String]) -> Result<Vec<Listed>> {
        let failure = Problem::new(
            format!("helmfile cannot read {}", self.file.display()),
            "Check --environment, and that `helmfile list` works.",
        );
        let mut command = self.command(None);
        command.args(selectors);
        command.args(["list", "--skip-charts", "--output", "json"]);
        let text = self
            .through_stand_in(command, |command| {
                self.program.read(command, &[], failure.clone())
            })?
            .0
            .map_err(without_content)?;
        // A hook or a plugin may print before the list does.
        let listed = text
            .lines()
            .rev()
            .find_map(|line| serde_json::from_str::<Vec<Listed>>(line).ok());
        // helmfile fails on a selector that matches nothing, unless it is told not to.
        let listed = listed.filter(|listed| !listed.is_empty());
        let listed = listed.or_else(|| (!selectors.is_empty()).then(Vec::new));
        Ok(listed.ok_or_else(|| failure.quoting("it lists no release"))?)
    }

    /// What helmfile asks of `helm template`, and what to report for a release that it leaves out.
    pub(super) fn record_calls(&self, only: Option<&Listed>) -> Result<(Calls, Problem), Problem> {
        let mut command = self.command(only);
        command.args(["template", "--skip-cleanup"]);
        command.args(self.deploy.render_flags());
        if only.is_none() {
            command.args(self.deploy.selectors());
            command.args(self.deploy.needs_flags());
        }
        let (output, recorded) =
            self.through_stand_in(command, |command| self.program.run(command, &[]))?;
        let mut calls = Calls::default();
        for call in recorded {
            let key = (call.namespace().to_owned(), call.release().to_owned());
            calls.0.entry(key).or_default().push(call);
        }
        Ok((
            calls,
            without_content(failure(only).quoting(&message_of(&output?))),
        ))
    }

    /// None if helmfile cannot say. Its output holds values, so no error about it is kept.
    pub(super) fn upgrades(&self, only: Option<&Listed>) -> Option<Upgrades> {
        let mut command = self.command(only);
        command.arg("build");
        let run = |command| self.program.run(command, &[]);
        let output = self.through_stand_in(command, run).ok()?.0.ok()?;
        let built = output.status.success().then_some(output.stdout)?;
        let from_variable = std::env::var("HELMFILE_ENVIRONMENT").ok();
        let environment = self
            .deploy
            .environment
            .as_deref()
            .or(from_variable.as_deref());
        upgrade::parse(
            &input::decode(built).ok()?,
            environment.unwrap_or("default"),
            &self.deploy.overrides(),
        )
        .ok()
    }

    /// What helmfile itself makes of one call, with the clock in a time zone.
    pub(super) fn render(
        &self,
        listed: &Listed,
        call: &Call,
        zone: &str,
    ) -> Result<String, Problem> {
        let mut command = self.command(Some(listed));
        command.arg("template").env("TZ", zone);
        command.args(self.deploy.render_flags());
        stand_in::let_render(&mut command, call);
        let read = |command| self.program.read(command, &[], failure(Some(listed)));
        self.through_stand_in(command, read)?
            .0
            .map_err(without_content)
    }

    fn command(&self, only: Option<&Listed>) -> Command {
        let mut command = self.program.command();
        let file = match self.file.strip_prefix(&self.folder) {
            Ok(inside) if !inside.as_os_str().is_empty() => inside.to_owned(),
            _ if self.folder == Path::new(".") => self.file.clone(),
            _ => std::path::absolute(&self.file).unwrap_or_default(),
        };
        command
            .current_dir(&self.folder)
            .envs(self.deploy.variables());
        command
            .arg("--file")
            .arg(file)
            .args(["--quiet", "--no-color"]);
        let environment = self.deploy.environment.as_ref();
        command.args(environment.map(|name| format!("--environment={name}")));
        command.args(self.deploy.common_flags());
        command.args(only.map(|listed| match &*listed.namespace {
            "" => format!("--selector=name={}", listed.name),
            namespace => format!("--selector=name={},namespace={namespace}", listed.name),
        }));
        // In debug mode, helmfile and Helm print values.
        command
            .env_remove("HELMFILE_DEBUG")
            .env_remove("HELM_DEBUG");
        // These would outrank TMPDIR, and leave decrypted values outside the private folder.
        command
            .env_remove("HELMFILE_TEMPDIR")
            .env_remove("CHARTIFY_TEMPDIR")
            .env_remove("CHARTIFY_DEBUG")
            .env("TMPDIR", &self.temporary);
        command
    }

    /// Runs a command with the stand-in as its `helm`, and notes the secrets that were decrypted.
    fn through_stand_in<T>(
        &self,
        mut command: Command,
        run: impl FnOnce(Command) -> T,
    ) -> Result<(T, Vec<Call>), Problem> {
        let unusable = |error: std::io::Error| {
            Problem::new(
                format!("cannot follow what helmfile asks of Helm: {error}"),
                "Point TMPDIR at a writable folder.",
            )
        };
        let log = self.context.scratch.new_folder()?;
        // Hooks, `exec` and `ref+k8s` may read the cluster.
        let SourceContext {
            read_only, access, ..
        } = self.context;
        read_only.lend(&mut command, access)?;
        stand_in::install(&mut command, &log).map_err(unusable)?;
        let result = run(command);
        Ok((
            result,
            stand_in::read_log(&log, self.secrets).map_err(unusable)?,
        ))
    }
}

fn failure(only: Option<&Listed>) -> Problem {
    let name = only.map_or("", |listed| &listed.name);
    Problem::new(
        format!("helmfile cannot render the release {name}"),
        format!(
            "Check that `helmfile --selector name={name} template` works with credentials that \
             may only read. A hook that writes belongs under `presync`."
        ),
    )
}

/// helmfile ends its message about a broken file with all of that file, as it was rendered.
fn without_content(mut problem: Problem) -> Problem {
    if let Some(quote) = &mut problem.quote {
        quote.truncate(quote.find("Offending YAML").unwrap_or(quote.len()));
    }
    problem
}
