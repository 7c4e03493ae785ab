//! Where text goes: standard output, standard error, or a file that is written whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::report::printable;

/// Writes to standard output, without colour unless that is a terminal.
pub(crate) fn emit(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        // The reader has what it wanted, as `head` has.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub(crate) fn warn(message: &str) {
    tell("warning", message);
}

pub(super) fn tell(label: &str, message: &str) {
    let lines: Vec<String> = message.lines().map(printable).collect();
    // With standard error gone, there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n  | "));
}

pub(crate) fn write_file(path: &Path, text: &str) -> Result<()> {
    replace(path, text).with_context(|| {
        format!(
            "cannot write {}; check that its folder exists and is writable",
            path.display()
        )
    })
}

pub(super) fn check_folder_of(path: &Path) -> Result<()> {
    let folder = folder_of(path);
    ensure!(
        folder.is_dir(),
        "cannot write {}: there is no folder {}; create it first",
        path.display(),
        folder.display()
    );
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let existing = path.metadata().ok();
    // A rename would replace a device or a pipe instead of writing to it.
    if existing
        .as_ref()
        .is_some_and(|metadata| !metadata.is_file())
    {
        return std::fs::write(path, text);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut file = tempfile::Builder::new()
        .prefix(".driftsift")
        .make_in(folder_of(&path), create)?;
    if let Some(metadata) = existing {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.persist(&path)?;
    Ok(())
}
