//! Chooses between the container and this very binary, and runs driftsift in either.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, ensure};

use super::container::{self, Container};
use super::inputs::VARIABLE_PREFIX;
use super::options::{CHECK_OPTIONS, UNSEEN_KUBECONFIG};
use super::{Configured, Inputs};
use crate::input;

const LOSES_EXIT_CODES: &str = "this Docker does not pass a container's exit code on";

pub(crate) enum Runtime {
    Container(Container),
    Native {
        /// Why the container was passed over, if the choice was ours.
        because: Option<&'static str>,
    },
}

impl Runtime {
    /// Pulls the image if it is to be used.
    pub(crate) fn choose(
        inputs: &Inputs,
        configured: &Configured,
        default_image: Option<&str>,
    ) -> Result<Self> {
        let pull = || {
            let image = inputs.text("image").or(default_image);
            image.filter(|image| container::pull(image))
        };
        let native = |because| Ok(Self::Native { because });
        let image = match inputs.unless_auto("runtime", ["container", "native"])? {
            Some(false) => return native(None),
            Some(true) => {
                let image = pull().context(
                    "Cannot pull the image. Log in to its registry, or use runtime: native.",
                )?;
                ensure!(
                    !container::loses_exit_codes(image),
                    "The step could never fail, because {LOSES_EXIT_CODES}. Use runtime: native."
                );
                image
            }
            None => {
                let obstacle = obstacle(inputs, configured).or_else(container::host_obstacle);
                if obstacle.is_some() {
                    return native(obstacle);
                }
                let Some(image) = pull() else {
                    return native(Some("there is no image to pull"));
                };
                if container::loses_exit_codes(image) {
                    return native(Some(LOSES_EXIT_CODES));
                }
                image
            }
        };
        let paths = CHECK_OPTIONS.iter().flat_map(|option| option.paths(inputs));
        let paths = paths.chain(inputs.lines("reports").map(Path::new));
        let paths = paths.map(Path::to_owned).chain(kubeconfigs(inputs));
        Container::new(image, paths).map(Self::Container)
    }

    /// As the output `runtime` has it.
    pub(crate) fn word(&self) -> &'static str {
        match self {
            Self::Container(_) => "container",
            Self::Native { .. } => "native",
        }
    }

    /// Runs driftsift to its end. It sees no input, and so no token but the one that is given here.
    pub(crate) fn run(&self, arguments: &[String], token: Option<&str>) -> Result<ExitStatus> {
        let (withheld, mut passed): (Vec<_>, Vec<_>) = std::env::vars_os()
            .map(|(name, _)| name)
            .partition(|name| name.to_string_lossy().starts_with(VARIABLE_PREFIX));
        let token = token.map(|token| ("GITHUB_TOKEN", token));
        passed.extend(token.map(|(name, _)| name.into()));
        let mut command = match self {
            Self::Container(container) => container.command(&passed),
            Self::Native { .. } => Command::new(std::env::current_exe()?),
        };
        for name in withheld {
            command.env_remove(name);
        }
        let status = command.args(arguments).envs(token).status();
        status.with_context(|| format!("Cannot start {}", command.get_program().display()))
    }
}

/// Why this check needs more of the runner than the container has, if it does.
fn obstacle(inputs: &Inputs, configured: &Configured) -> Option<&'static str> {
    let kubeconfigs = kubeconfigs(inputs);
    let mut release_files = configured.release_files.clone();
    release_files.extend(inputs.lines("spec").map(PathBuf::from));
    release_files.extend(inputs.lines("preview").map(PathBuf::from));
    let of_an_input = CHECK_OPTIONS.iter().find_map(|it| it.obstacle(inputs));

    Some(if inputs.text("binary").is_some() {
        "the input binary is set"
    } else if let Some(obstacle) = of_an_input.or(configured.obstacle) {
        obstacle
    } else if configured.names_kubeconfig {
        UNSEEN_KUBECONFIG
    } else if any_sets(&kubeconfigs, &["exec", "auth-provider"]) {
        "the kubeconfig needs a credential plugin"
    } else if any_sets(&kubeconfigs, &KEYS_THAT_NAME_FILES) {
        "the kubeconfig refers to other files"
    } else if any_sets(&release_files, &["postrender"]) {
        "a post-renderer is to be run"
    } else {
        return None;
    })
}

const KEYS_THAT_NAME_FILES: [&str; 4] = [
    "certificate-authority",
    "client-certificate",
    "client-key",
    "tokenFile",
];

/// A step that writes one from a secret leaves a blank file for a fork. A pod needs none.
pub(super) fn has_kubeconfig(inputs: &Inputs) -> bool {
    const LONGEST_BLANK: u64 = 2;
    let has_content = |it: std::fs::Metadata| !it.is_file() || it.len() > LONGEST_BLANK;
    let mut files = kubeconfigs(inputs).into_iter();
    files.any(|file| file.metadata().is_ok_and(has_content))
        || std::env::var_os("KUBERNETES_SERVICE_HOST").is_some()
}

fn kubeconfigs(inputs: &Inputs) -> Vec<PathBuf> {
    let listed = std::env::var_os("KUBECONFIG").filter(|files| !files.is_empty());
    match (inputs.text("kubeconfig"), listed) {
        (Some(file), _) => vec![file.into()],
        (None, Some(files)) => std::env::split_paths(&files).collect(),
        (None, None) => Vec::from_iter(std::env::home_dir().map(|it| it.join(".kube/config"))),
    }
}

/// Whether any of the files gives one of the keys a value, at any depth. A file that cannot be read
/// is for `check` to report, and a pipe is left alone because it cannot be read twice.
fn any_sets(files: &[PathBuf], keys: &[&str]) -> bool {
    let texts = files.iter().filter(|file| file.is_file());
    let texts = texts.filter_map(|file| input::read_text(file).ok());
    let mut documents = texts.flat_map(|text| input::documents(&text).unwrap_or_default());
    documents.any(|document| {
        document.value.any(&mut |value| {
            let mut values = keys.iter().filter_map(|key| value.get(key));
            values.any(|value| !value.is_zero())
        })
    })
}
