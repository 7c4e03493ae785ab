//! Runs the user's own programs, and turns their failures into problems that a report can show.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Output};

use crate::model::Problem;
use crate::runtime::Runtime;

const NOWHERE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

/// A program that driftsift does not ship.
#[derive(Clone)]
pub(crate) struct Program<'a> {
    runtime: &'a Runtime,
    path: PathBuf,
    /// What to do if it cannot be started.
    cure: &'static str,
}

impl<'a> Program<'a> {
    /// The program at a path, or the one of a name that the system finds when it is run.
    pub(crate) fn new(runtime: &'a Runtime, path: impl Into<PathBuf>, cure: &'static str) -> Self {
        Self {
            runtime,
            path: path.into(),
            cure,
        }
    }

    /// The first of these names that is on `PATH`.
    pub(crate) fn find(runtime: &'a Runtime, names: &[&str]) -> Option<Self> {
        let folders = std::env::var_os("PATH")?;
        let path = names.iter().find_map(|name| {
            let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
            let mut candidates = std::env::split_paths(&folders).map(|folder| folder.join(&file));
            candidates.find(|candidate| candidate.is_file())
        })?;
        // A relative entry of PATH must still hold when the program runs in another folder.
        let path = std::path::absolute(path).ok()?;
        let cure = "Check that it is executable, and that the folder to run it in exists.";
        Some(Self::new(runtime, path, cure))
    }

    pub(crate) fn name(&self) -> &str {
        let stem = self.path.file_stem();
        stem.and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// A command that can reach no cluster, unless it is then lent the means to read one.
    pub(crate) fn command(&self) -> Command {
        without_cluster(&self.path)
    }

    /// A command with all of our environment, and so with the user's rights in the cluster.
    pub(crate) fn command_with_credentials(&self) -> Command {
        Command::new(&self.path)
    }

    /// Runs one of its commands to the end, whatever its exit status.
    pub(crate) fn run(&self, mut command: Command, input: &[u8]) -> Result<Output, Problem> {
        // A wrapper, such as that of setup-terraform, copies all that its program prints to these
        // files. With no file named, it would print the copy.
        for file in [
            "GITHUB_OUTPUT",
            "GITHUB_ENV",
            "GITHUB_STATE",
            "GITHUB_STEP_SUMMARY",
        ] {
            command.envs(std::env::var_os(file).map(|_| (file, NOWHERE)));
        }
        self.runtime.run(command, input)?.map_err(|error| {
            let cause = format!("cannot run {}: {error}", self.path.display());
            Problem::new(cause, self.cure)
        })
    }

    /// What a command prints, or else `failure` with the program's own message.
    pub(crate) fn read(
        &self,
        command: Command,
        input: &[u8],
        failure: Problem,
    ) -> Result<String, Problem> {
        let output = self.run(command, input)?;
        if !output.status.success() {
            return Err(failure.quoting(&message_of(&output)));
        }
        Ok(String::from_utf8(output.stdout)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
    }
}

/// A command without the variables by which a client finds a cluster, or the credentials for one.
pub(crate) fn without_cluster(program: impl AsRef<OsStr>) -> Command {
    const STARTS: [&str; 3] = ["HELM_KUBE", "KUBERNETES_MASTER", "KUBERNETES_SERVICE_"];
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        let is_start = |start: &&str| name.as_encoded_bytes().starts_with(start.as_bytes());
        if STARTS.iter().any(is_start) {
            command.env_remove(name);
        }
    }
    // If this were not set, `~/.kube/config` would be read.
    command.env("KUBECONFIG", NOWHERE);
    command
}

/// What a program wrote to standard error, without colours and blank lines.
pub(crate) fn message_of(output: &Output) -> String {
    let plain = plain(&String::from_utf8_lossy(&output.stderr));
    let lines = plain.lines().map(str::trim_end);
    Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n")
}

/// A program's output without its colours and tabs.
pub(crate) fn plain(output: &str) -> String {
    anstream::adapter::strip_str(output)
        .to_string()
        .replace('\t', "  ")
}
