//! Runs driftsift through Docker.
//!
//! The container is packaging, not a sandbox. It has the runner's user, network, variables and
//! paths, so that whatever earlier steps have set up still holds.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::tools::helm::engine::CHART_CACHE_VARIABLE;

/// The variables that name a file or a folder which driftsift may read or write.
const PATH_VARIABLES: [&str; 10] = [
    "HOME",
    "XDG_CACHE_HOME",
    CHART_CACHE_VARIABLE,
    "GITHUB_WORKSPACE",
    "RUNNER_TEMP",
    "GITHUB_EVENT_PATH",
    "GITHUB_OUTPUT",
    "GITHUB_STEP_SUMMARY",
    "SSL_CERT_FILE",
    "PULUMI_CONFIG_PASSPHRASE_FILE",
];
/// The runner's own authorities, among which a company's may be.
const CERTIFICATES: &str = "/etc/ssl/certs/ca-certificates.crt";

pub(crate) struct Container {
    image: String,
    /// `UID:GID`.
    user: String,
    working_folder: PathBuf,
    /// Each is at the same path inside as outside.
    mounts: BTreeSet<PathBuf>,
}

impl Container {
    /// `paths` are those that the inputs name.
    pub(super) fn new(image: &str, paths: impl Iterator<Item = PathBuf>) -> Result<Self> {
        let id = |flag| output_of("id", &[flag]).context("Cannot run `id` to find the job's user.");
        let working_folder = working_folder()?;
        let usual = PATH_VARIABLES.into_iter().filter_map(env::var_os);
        let mounts = paths
            .chain(usual.map(PathBuf::from))
            .chain([CERTIFICATES.into(), working_folder.clone()])
            // A relative path is in the workspace. Docker would create a path that is missing, as
            // root.
            .filter(|path| path.is_absolute() && path.parent().is_some() && path.exists());
        Ok(Self {
            image: image.to_owned(),
            user: format!("{}:{}", id("-u")?.trim(), id("-g")?.trim()),
            mounts: mounts.map(|path| path.components().collect()).collect(),
            working_folder,
        })
    }

    /// The command that driftsift's own arguments follow. It passes the named variables on.
    pub(super) fn command(&self, variables: &[OsString]) -> Command {
        let mut docker = Command::new("docker");
        docker
            .args(["run", "--rm", "--network", "host", "--user", &self.user])
            .args(["--cap-drop", "ALL", "--security-opt", "no-new-privileges"])
            .arg("--workdir")
            .arg(&self.working_folder);
        for path in &self.mounts {
            docker.args(["--volume", &format!("{0}:{0}", path.display())]);
        }
        let describes_the_host =
            |name: &str| matches!(name, "PATH" | "TMPDIR" | "_") || name.starts_with("LD_");
        for name in variables {
            if !describes_the_host(&name.to_string_lossy()) {
                // Given only a name, Docker copies the value, which keeps it off the command line.
                docker.arg("--env").arg(name);
            }
        }
        docker.args(["--", &self.image]);
        docker
    }
}

/// Why a container on this machine would not see what the job sees, if it would not.
pub(super) fn host_obstacle() -> Option<&'static str> {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    if variable("KUBERNETES_SERVICE_HOST").is_some() || Path::new("/.dockerenv").exists() {
        return Some("the job is in a container itself");
    }
    let is_local = cfg!(target_os = "linux")
        && variable("DOCKER_HOST").is_none_or(|host| host.starts_with("unix:"));
    let Some(info) = is_local.then(|| output_of("docker", &["info"])).flatten() else {
        return Some("there is no local Docker");
    };
    let maps_users = |line: &str| matches!(line.trim(), "rootless" | "userns");
    info.lines()
        .any(maps_users)
        .then_some("Docker maps users, so the container could not read the runner's files")
}

/// Whether the image is here, or could be fetched. Docker says in the log why it could not.
pub(super) fn pull(image: &str) -> bool {
    output_of("docker", &["image", "inspect", "--", image]).is_some()
        || Command::new("docker")
            .args(["pull", "--quiet", "--", image])
            .status()
            .is_ok_and(|status| status.success())
}

/// Docker's client, when it talks to some versions of Podman, exits with 0 whatever a container
/// that it removes has exited with. Every check would then pass.
pub(super) fn loses_exit_codes(image: &str) -> bool {
    let failing = [
        "run",
        "--rm",
        "--network",
        "host",
        "--entrypoint",
        "false",
        "--",
        image,
    ];
    output_of("docker", &failing).is_some()
}

/// The folder as the shell spells it. Were its links resolved, it could lie outside the
/// workspace's mount, and reports would no longer give paths from the repository's root.
fn working_folder() -> Result<PathBuf> {
    let real = env::current_dir()?;
    let spelled = env::var_os("PWD").map(PathBuf::from);
    let spelled = spelled.filter(|folder| folder.canonicalize().is_ok_and(|it| it == real));
    Ok(spelled.unwrap_or(real))
}

/// What a program prints, if it succeeds.
fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    output.status.success().then_some(printed)
}
