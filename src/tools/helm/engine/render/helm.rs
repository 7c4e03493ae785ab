//! Running `helm`, and a private folder for what it and we need to write.

use std::ffi::OsString;
use std::process::Command;
use std::sync::OnceLock;

use tokio::sync::Semaphore;

use super::fetch::Fetched;
use crate::model::Problem;
use crate::program::{Program, without_cluster};
use crate::runtime::Runtime;
use crate::scratch::Scratch;
use crate::source::Trust;

/// Before this version, `helm template` could not put a chart's questions to the cluster.
const OLDEST: (u32, u32) = (3, 13);

/// Rendering is bound by the processor, and each `helm` takes much memory.
pub(crate) fn most_helms_at_once() -> usize {
    std::thread::available_parallelism().map_or(2, usize::from) + 1
}

pub(super) struct Helm {
    /// The usual one first, and then those that may be of another major version.
    binaries: Vec<Binary>,
    slots: Semaphore,
    pub runtime: Runtime,
    pub scratch: Scratch,
    pub fetched: Fetched,
}

/// A name under which Helm may be installed.
pub(super) struct Binary {
    name: OsString,
    version: OnceLock<Result<(u32, u32), Problem>>,
}

impl Binary {
    pub(super) fn command(&self, verb: &str) -> Command {
        let mut command = without_cluster(&self.name);
        // In debug mode, Helm prints values.
        command.args(verb.split(' ')).env_remove("HELM_DEBUG");
        command
    }
}

impl Helm {
    pub(super) fn new(runtime: Runtime, trust: &Trust) -> Self {
        let names = match std::env::var_os("HELM_BIN").filter(|name| !name.is_empty()) {
            Some(name) => vec![name],
            None => ["helm", "helm3", "helm4"].map(OsString::from).into(),
        };
        let binary = |name| Binary {
            name,
            version: OnceLock::new(),
        };
        Self {
            binaries: names.into_iter().map(binary).collect(),
            slots: Semaphore::new(most_helms_at_once()),
            fetched: Fetched::new(&runtime, trust),
            runtime,
            scratch: Scratch::default(),
        }
    }

    /// The first Helm that works.
    pub(super) fn usual(&self) -> &Binary {
        let works = |binary: &&Binary| self.version(binary).is_ok();
        let found = self.binaries.iter().find(works);
        found.unwrap_or(&self.binaries[0])
    }

    /// The Helm of this major version, or else the usual one. The two render some charts
    /// differently.
    pub(super) fn nearest_to(&self, major: Option<u32>) -> &Binary {
        let fits = |binary: &&Binary| {
            major.is_some_and(|major| self.version(binary).is_ok_and(|found| found.0 == major))
        };
        let found = self.binaries.iter().find(fits);
        found.unwrap_or_else(|| self.usual())
    }

    /// What a binary's command prints, or else `failure` with Helm's own message.
    pub(super) fn run(
        &self,
        command: Command,
        input: &[u8],
        failure: Problem,
    ) -> Result<String, Problem> {
        let cure = "Install Helm 3 or 4, or point HELM_BIN at it.";
        let helm = Program::new(&self.runtime, command.get_program(), cure);
        let _slot = self.runtime.wait(self.slots.acquire())?;
        helm.read(command, input, failure).map_err(without_noise)
    }

    /// The major and the minor version. It fails for a Helm that is too old to use.
    pub(super) fn version(&self, binary: &Binary) -> Result<(u32, u32), Problem> {
        let ask = || {
            let failure = Problem::new(
                "`helm version` failed",
                "Check that it works here, or point HELM_BIN at another Helm.",
            );
            let printed = self.run(binary.command("version --short"), &[], failure.clone())?;
            let version = major_and_minor(&printed).ok_or_else(|| failure.quoting(&printed))?;
            if version < OLDEST {
                let oldest = format!("{}.{}", OLDEST.0, OLDEST.1);
                return Err(Problem::new(
                    format!("this helm is older than {oldest}"),
                    format!("Install Helm {oldest} or later."),
                ));
            }
            Ok(version)
        };
        binary.version.get_or_init(ask).clone()
    }
}

/// Helm prints `v3.19.0+g3d8990f`, and some distributions' builds print `v3.19+unreleased`.
fn major_and_minor(printed: &str) -> Option<(u32, u32)> {
    let mut numbers = printed.trim().trim_start_matches('v').split(['.', '+']);
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}

fn without_noise(mut problem: Problem) -> Problem {
    const NOISE: [&str; 2] = ["WARNING: Kubernetes configuration", "Use --debug"];
    let message = problem.quote.take().unwrap_or_default();
    let is_news = |line: &&str| !NOISE.iter().any(|noise| line.starts_with(noise));
    let lines = Vec::from_iter(message.lines().filter(is_news));
    problem.quoting(lines.join("\n").trim_start_matches("Error: "))
}
