//! Where text goes: standard output, standard error, or a file that is written whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::edit::staged_for;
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

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Whether this is `-`, `/dev/stdout`, or the file that standard output goes to.
pub(super) fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-" || is_open_as(path, io::stdout())
}

#[cfg(unix)]
fn is_open_as(path: &Path, stream: impl std::os::fd::AsFd) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |metadata: std::fs::Metadata| (metadata.dev(), metadata.ino());
    let open = stream
        .as_fd()
        .try_clone_to_owned()
        .and_then(|open| File::from(open).metadata());
    let [named, open] = [path.metadata(), open].map(|metadata| metadata.ok().map(identity));
    named.is_some() && named == open
}

#[cfg(not(unix))]
fn is_open_as<Stream>(_: &Path, _: Stream) -> bool {
    false
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    if is_open_as(path, io::stdout()) {
        return io::stdout().write_all(text.as_bytes());
    }
    if is_open_as(path, io::stderr()) {
        return io::stderr().write_all(text.as_bytes());
    }
    let existing = path.metadata().ok();
    // A rename would replace a device, a pipe, or the log behind a descriptor, and not write to it.
    let is_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd");
    if is_descriptor
        || existing
            .as_ref()
            .is_some_and(|metadata| !metadata.is_file())
    {
        return File::options()
            .append(true)
            .open(path)?
            .write_all(text.as_bytes());
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    staged_for(&path, text.as_bytes())?.persist(&path)?;
    Ok(())
}
