//! `--terraform`: the user's own program, read through a pipe to keep the state off the disk.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::model::Problem;
use crate::program::Program;
use crate::source::SourceContext;
use crate::tools::StateFile;

/// `state pull` names each resource's provider, which `show -json` does not, and starts none.
pub(super) fn pull_state(folder: &Path, context: &SourceContext<'_>) -> Result<StateFile> {
    // The folder's files choose the backend, and can name a command that decrypts the state.
    context
        .trust
        .require("--terraform, which runs what the folder configures,")?;
    ensure!(
        folder.is_dir(),
        "--terraform {} is not a folder; a state file goes with --stack",
        folder.display()
    );
    let program = Program::find(context.runtime, &names_for(folder)).context(
        "neither tofu nor terraform is on PATH\nInstall one, or pass the state with --stack.",
    )?;
    // The backend's credentials may be in any variable, and may be those of the pod.
    let mut command = program.command_with_credentials();
    context.read_only.lend(&mut command, context.access)?;
    command
        .args(["state", "pull", "-no-color"])
        .env("TF_INPUT", "0")
        .env("CHECKPOINT_DISABLE", "1")
        .current_dir(folder);
    let (name, place) = (program.name(), folder.display());
    let failure = Problem::new(
        format!("`{name} state pull` failed in {place}"),
        format!("Run `{name} init` there, with credentials that may read the state."),
    );
    let text = program.read(command, &[], failure)?;
    Ok(StateFile {
        name: format!("the state of {place}"),
        // Nothing is printed for a workspace that has never been applied.
        text: if text.trim().is_empty() {
            "{}".to_owned()
        } else {
            text
        },
    })
}

/// With both programs installed, the lock file shows which one initialised the folder.
fn names_for(folder: &Path) -> [&'static str; 2] {
    let lock = std::fs::read_to_string(folder.join(".terraform.lock.hcl")).unwrap_or_default();
    if lock.contains("\"terraform init\"") {
        ["terraform", "tofu"]
    } else {
        ["tofu", "terraform"]
    }
}
