//! The inputs that go to `check` as they are. A new one is a line here and its entry in
//! `action.yml`.

use std::path::Path;

use anyhow::Result;

use super::Inputs;
use Holds::{FileAmongOthers, FileOrFolder, NamedPath, Script, Switch, Text};

pub(super) const RUNS_PULUMI: &str = "the Pulumi CLI is to be run";
pub(super) const RUNS_TERRAFORM: &str = "tofu or terraform is to be run";
pub(super) const RUNS_HELMFILE: &str = "helmfile is to be run";
pub(super) const READS_COMMAND: &str = "a deploy command may need the runner's tools and files";
pub(super) const UNSEEN_KUBECONFIG: &str = "the kubeconfig may need a credential plugin";

#[rustfmt::skip]
pub(super) const CHECK_OPTIONS: &[CheckOption] = &[
    source("deploy-command", Script).in_repository().native_because(READS_COMMAND),
    source("pulumi-stack", Text).with_flag("pulumi").native_because(RUNS_PULUMI),
    source("terraform", FileOrFolder).native_because(RUNS_TERRAFORM),
    option("project", FileOrFolder),
    source("stack", FileOrFolder),
    source("preview", FileOrFolder),
    source("spec", FileAmongOthers).in_repository(),
    source("helmfile", FileAmongOthers).in_repository().native_because(RUNS_HELMFILE),
    option("environment", Text),
    source("rendered", NamedPath),
    source("release", Text),
    source("all-releases", Switch),
    source("argocd", Switch).in_repository(),
    source("flux", Switch).in_repository(),
    source("manifests", FileOrFolder).in_repository(),
    option("base-manifests", FileOrFolder),
    option("undeclared", Switch),
    option("namespace", Text),
    option("exclude-namespace", Text),
    option("config", FileAmongOthers),
    option("kubeconfig", FileOrFolder),
    option("kubeconfig-output", Text).native_because(UNSEEN_KUBECONFIG),
    option("context", Text),
    option("live", FileOrFolder),
    option("dry-run", Switch),
    option("timeout", Text),
    option("concurrency", Text),
    option("fail-on", Text),
    option("baseline", FileOrFolder),
    option("show-spurious", Switch),
    option("why", Text),
    option("mask-env", Text),
    option("allow-env", Text),
    option("sarif", FileAmongOthers),
];

pub(super) struct CheckOption {
    input: &'static str,
    flag: &'static str,
    holds: Holds,
    /// Whether it replaces the configuration's sources.
    is_source: bool,
    /// Whether it is a source that is rendered from the repository, and so has a base.
    has_base: bool,
    /// Why the container cannot work once this input is set.
    obstacle: Option<&'static str>,
}

/// What each line of an input is. That decides what a container must be able to see.
#[derive(Clone, Copy)]
enum Holds {
    /// `true` or `false`, for a flag that takes no value.
    Switch,
    Text,
    /// Text that is passed whole, since one command may go on over several lines.
    Script,
    FileOrFolder,
    /// `NAME=PATH`.
    NamedPath,
    /// A file that names others beside it, or that does not exist yet.
    FileAmongOthers,
}

const fn option(input: &'static str, holds: Holds) -> CheckOption {
    CheckOption {
        input,
        flag: input,
        holds,
        is_source: false,
        has_base: false,
        obstacle: None,
    }
}

const fn source(input: &'static str, holds: Holds) -> CheckOption {
    CheckOption {
        is_source: true,
        ..option(input, holds)
    }
}

impl CheckOption {
    const fn with_flag(self, flag: &'static str) -> Self {
        Self { flag, ..self }
    }

    const fn in_repository(self) -> Self {
        Self {
            has_base: true,
            ..self
        }
    }

    const fn native_because(self, obstacle: &'static str) -> Self {
        Self {
            obstacle: Some(obstacle),
            ..self
        }
    }

    pub(super) fn arguments(&self, inputs: &Inputs) -> Result<Vec<String>> {
        let flag = self.flag;
        Ok(match self.holds {
            Switch => {
                let is_on = inputs.switch(self.input)? == Some(true);
                Vec::from_iter(is_on.then(|| format!("--{flag}")))
            }
            Script => Vec::from_iter(flags(flag, inputs.text(self.input))),
            _ => Vec::from_iter(flags(flag, inputs.lines(self.input))),
        })
    }

    fn is_set(&self, inputs: &Inputs) -> bool {
        match self.holds {
            Switch => inputs.text(self.input) == Some("true"),
            _ => inputs.text(self.input).is_some(),
        }
    }

    pub(super) fn names_source(&self, inputs: &Inputs) -> bool {
        self.is_source && self.is_set(inputs)
    }

    pub(super) fn obstacle(&self, inputs: &Inputs) -> Option<&'static str> {
        self.obstacle.filter(|_| self.is_set(inputs))
    }

    /// The files and folders that `check` needs for this input.
    pub(super) fn paths<'a>(&self, inputs: &'a Inputs) -> impl Iterator<Item = &'a Path> {
        inputs
            .lines(self.input)
            .filter_map(|line| match self.holds {
                Switch | Text | Script => None,
                FileOrFolder => Some(Path::new(line)),
                NamedPath => Some(Path::new(line.split_once('=')?.1)),
                FileAmongOthers => Path::new(line).parent(),
            })
    }
}

/// Whether each source that the inputs name has a base. Empty if they name none.
pub(super) fn bases_of_sources(inputs: &Inputs) -> Vec<bool> {
    let named = CHECK_OPTIONS.iter().filter(|it| it.names_source(inputs));
    named.map(|option| option.has_base).collect()
}

/// The flag once for each value. Joining them keeps a value from being read as another flag.
pub(super) fn flags<'a>(
    flag: &str,
    values: impl IntoIterator<Item = &'a str>,
) -> impl Iterator<Item = String> {
    values
        .into_iter()
        .map(move |value| format!("--{flag}={value}"))
}
