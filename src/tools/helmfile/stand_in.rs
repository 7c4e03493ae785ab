//! driftsift in the place of `helm`. It notes what helmfile wants rendered and what was decrypted
//! for it, and hands every other command to the real Helm.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use serde::{Deserialize, Serialize};

use super::call::Call;
use crate::input;
use crate::secrets::Secrets;

/// Holds the private folder that the stand-in writes to, and so makes a process the stand-in.
const LOG_VARIABLE: &str = "DRIFTSIFT_HELM_LOG";

/// Holds the identity of the one release that is really to be rendered, if there is one.
const RENDER_VARIABLE: &str = "DRIFTSIFT_HELM_RENDER";

#[derive(Serialize, Deserialize)]
enum Entry {
    Template {
        folder: PathBuf,
        arguments: Vec<String>,
    },
    Decrypted(String),
}

fn real_helm() -> OsString {
    let named = ["HELM_BIN", "HELMFILE_HELM_BINARY"]
        .into_iter()
        .filter_map(std::env::var_os);
    named
        .into_iter()
        .find(|program| !program.is_empty())
        .unwrap_or("helm".into())
}

/// Makes a command of helmfile's use the stand-in.
pub(super) fn install(helmfile: &mut Command, log: &Path) -> io::Result<()> {
    helmfile
        .arg("--helm-binary")
        .arg(std::env::current_exe()?)
        .env(LOG_VARIABLE, log);
    Ok(())
}

/// Lets one release be rendered. A selector cannot single it out: it knows no context, and the
/// `selectors` of an included file replace it.
pub(super) fn let_render(helmfile: &mut Command, call: &Call) {
    helmfile.env(RENDER_VARIABLE, call.identity());
}

pub(super) fn read_log(log: &Path, secrets: &Secrets) -> io::Result<Vec<Call>> {
    let (mut calls, here) = (Vec::new(), std::env::current_dir()?);
    for file in std::fs::read_dir(log)? {
        match serde_json::from_slice(&std::fs::read(file?.path())?)? {
            Entry::Template { folder, arguments } => {
                // Reports name files as the user does.
                let folder = Path::new(".").join(folder.strip_prefix(&here).unwrap_or(&folder));
                calls.push(Call::new(folder, arguments));
            }
            Entry::Decrypted(text) => match input::documents(&text) {
                Ok(documents) => documents
                    .iter()
                    .for_each(|document| secrets.add_confidential(&document.value)),
                Err(_) => secrets.add_confidential(&text.as_str().into()),
            },
        }
    }
    Ok(calls)
}

/// Does the whole work of this process if helmfile started it as its `helm`.
pub(crate) fn stand_in_for_helm() -> Option<io::Result<ExitCode>> {
    let log = PathBuf::from(std::env::var_os(LOG_VARIABLE)?);
    Some(answer(&log))
}

fn answer(log: &Path) -> io::Result<ExitCode> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let texts = Vec::from_iter(
        arguments
            .iter()
            .map(|argument| argument.to_string_lossy().into_owned()),
    );
    let folder = std::env::current_dir()?;
    let call = Call::new(folder.clone(), texts.clone());
    let is_wanted = std::env::var(RENDER_VARIABLE).is_ok_and(|wanted| wanted == call.identity());
    if call.prints_render() && !is_wanted {
        append(
            log,
            &Entry::Template {
                folder,
                arguments: texts,
            },
        )?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut helm = Command::new(real_helm());
    helm.args(arguments).env_remove(LOG_VARIABLE);
    let cannot_run = |error: io::Error| io::Error::other(format!("cannot run helm: {error}"));
    let status = if call.decrypts() {
        let output = helm
            .stdin(Stdio::inherit())
            .stderr(Stdio::inherit())
            .output()
            .map_err(cannot_run)?;
        append(
            log,
            &Entry::Decrypted(String::from_utf8_lossy(&output.stdout).into_owned()),
        )?;
        io::stdout().write_all(&output.stdout)?;
        output.status
    } else {
        helm.status().map_err(cannot_run)?
    };
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}

/// Each entry is a file of its own, since helmfile runs several commands at once.
fn append(log: &Path, entry: &Entry) -> io::Result<()> {
    let (mut file, _) = tempfile::NamedTempFile::new_in(log)?.keep()?;
    file.write_all(&serde_json::to_vec(entry)?)
}
