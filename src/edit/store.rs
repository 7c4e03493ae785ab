//! Files on disk: where they may be, their encoding, and writing several as one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::Change;
use crate::input::decode;

/// What a file held when it was read.
pub(super) struct Stored {
    /// None if there was no such file.
    bytes: Option<Vec<u8>>,
    pub text: Arc<str>,
    /// The first line of each document, and the section that has it. No edit moves one to another.
    pub lines: OnceLock<Vec<usize>>,
    pub sections: OnceLock<Option<Vec<usize>>>,
}

impl Stored {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let bytes = bytes_of(path)?;
        let text = decode(bytes.clone().unwrap_or_default())?.into();
        let stored = Self {
            bytes,
            text,
            lines: OnceLock::new(),
            sections: OnceLock::new(),
        };
        ensure!(
            (stored.bytes.as_ref()).is_none_or(|bytes| *bytes == stored.encode(&stored.text)),
            "it cannot be written back as it is stored; save it as plain UTF-8"
        );
        Ok(stored)
    }

    pub(super) fn text(&self) -> Option<&str> {
        self.bytes.as_ref().map(|_| &*self.text)
    }

    pub(super) fn encode(&self, text: &str) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        match self.bytes.as_deref().unwrap_or_default() {
            [0xff, 0xfe, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            [0xfe, 0xff, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            [0xef, 0xbb, 0xbf, ..] => marked.into_bytes(),
            _ => text.into(),
        }
    }
}

fn bytes_of(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// Follows links, since one in the checkout may lead out of it.
pub(super) fn real_path_inside(root: &Path, file: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(file)?;
    let real = match (absolute.parent(), absolute.file_name()) {
        (Some(folder), Some(name)) if absolute.symlink_metadata().is_err() => {
            folder.canonicalize().map(|folder| folder.join(name))
        }
        _ => absolute.canonicalize(),
    };
    let real = real.with_context(|| format!("cannot find {}", file.display()))?;
    ensure!(
        (real.strip_prefix(root)).is_ok_and(|inside| inside.iter().all(|part| part != ".git")),
        "{} is outside the checkout, so it is not edited",
        file.display()
    );
    Ok(real)
}

/// All that is likely to fail comes before the first file is replaced.
pub(super) fn write_all<'a>(changes: impl Iterator<Item = (&'a Path, &'a Change)>) -> Result<()> {
    let failure = |path: &Path| format!("cannot write {}, so no file is changed", path.display());
    let stage = |(path, change): (&'a Path, &'a Change)| {
        let staged =
            ensure_writable(path, change).and_then(|()| Ok(staged_for(path, &change.bytes())?));
        Ok((path, change, staged.with_context(|| failure(path))?))
    };
    let staged: Vec<_> = changes.map(stage).collect::<Result<_>>()?;
    let mut written: Vec<(&Path, &Change)> = Vec::new();
    for (path, change, file) in staged {
        if let Err(error) = file.persist(path) {
            for (path, change) in written {
                put_back(path, &change.stored)
                    .with_context(|| format!("cannot put {} back as it was", path.display()))?;
            }
            return Err(error.error).with_context(|| failure(path));
        }
        written.push((path, change));
    }
    Ok(())
}

fn ensure_writable(path: &Path, change: &Change) -> Result<()> {
    ensure!(
        bytes_of(path)? == change.stored.bytes,
        "it has changed since it was read; run the command again"
    );
    ensure!(
        !path.metadata().is_ok_and(|it| it.permissions().readonly()),
        "it is read-only; make it writable"
    );
    Ok(())
}

/// A file that can take the place of `path` in one step.
pub(crate) fn staged_for(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new()
        .prefix(".driftsift")
        .make_in(path.parent().unwrap_or(path), |it| File::create_new(it))?;
    if let Ok(metadata) = path.metadata() {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.write_all(bytes)?;
    Ok(file)
}

fn put_back(path: &Path, stored: &Stored) -> Result<()> {
    match &stored.bytes {
        Some(bytes) => drop(staged_for(path, bytes)?.persist(path)?),
        None => fs::remove_file(path)?,
    }
    Ok(())
}
