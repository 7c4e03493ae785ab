//! Handing the user's own kubeconfig to a program for which a read-only one will not do.

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use tempfile::NamedTempFile;

use super::Access;
use crate::model::Problem;

impl Access {
    /// Sets `KUBECONFIG` for the command. Of the files in it, the first to name a current context
    /// wins, so a context goes into a file of its own. Keep that until the command has ended.
    pub(crate) fn pass_to(&self, command: &mut Command) -> Result<Option<NamedTempFile>, Problem> {
        let mut pass = || -> Result<Option<NamedTempFile>> {
            let choice = self.context.as_deref().map(choose_context).transpose()?;
            let files = choice
                .iter()
                .map(|choice| choice.path().to_owned())
                .chain(self.files());
            let files: Vec<PathBuf> = files.map(std::path::absolute).collect::<Result<_, _>>()?;
            command.env("KUBECONFIG", std::env::join_paths(files)?);
            Ok(choice)
        };
        if self.kubeconfig.is_none() && self.context.is_none() {
            return Ok(None);
        }
        pass().map_err(|error| {
            Problem::new(
                format!("cannot pass on the kubeconfig: {error}"),
                "Set KUBECONFIG in place of the flags.",
            )
        })
    }
}

fn choose_context(context: &str) -> Result<NamedTempFile> {
    let mut file = NamedTempFile::new()?;
    let config =
        serde_json::json!({"apiVersion": "v1", "kind": "Config", "current-context": context});
    write!(file, "{config}")?;
    Ok(file)
}
