//! Downloads a program and installs it only if its checksum is right.

use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flate2::read::GzDecoder;
use tempfile::NamedTempFile;

use super::http;

pub(crate) struct Download {
    pub url: String,
    pub checksum: Checksum,
    /// The program's path inside a `.tar.gz`, unless the download is the program itself.
    pub member: Option<String>,
}

/// A SHA-256.
pub(crate) enum Checksum {
    Pinned(String),
    /// The address of a file that holds a bare digest, or the output of `sha256sum`.
    Published(String),
}

impl Download {
    pub(crate) fn install(&self, target: &Path) -> Result<()> {
        let expected = self.expected_digest()?;
        let bytes = http::get(&self.url)?;
        let actual = sha256(&bytes);
        ensure!(
            actual == expected,
            "{} has the checksum {actual}, not {expected}",
            self.url
        );

        let mut file = NamedTempFile::new_in(target.parent().context("no folder to install in")?)?;
        match &self.member {
            Some(member) => extract(&bytes, member, &mut file)?,
            None => file.write_all(&bytes)?,
        }
        file.as_file()
            .set_permissions(Permissions::from_mode(0o755))?;
        file.persist(target)?;
        Ok(())
    }

    fn expected_digest(&self) -> Result<String> {
        let url = match &self.checksum {
            Checksum::Pinned(digest) => return Ok(digest.clone()),
            Checksum::Published(url) => url,
        };
        let listing = String::from_utf8(http::get(url)?)?;
        let digest = listing.lines().find_map(|line| {
            let mut words = line.split_whitespace();
            let digest = words.next()?;
            let is_ours = |name| self.url.ends_with(&format!("/{name}"));
            words.next().is_none_or(is_ours).then(|| digest.to_owned())
        });
        digest.with_context(|| format!("{url} has no checksum for {}", self.url))
    }
}

fn extract(archive: &[u8], member: &str, target: &mut impl Write) -> Result<()> {
    for entry in tar::Archive::new(GzDecoder::new(archive)).entries()? {
        let mut entry = entry?;
        if entry.path()? == Path::new(member) {
            io::copy(&mut entry, target)?;
            return Ok(());
        }
    }
    bail!("the archive holds no {member}")
}

/// In hexadecimal.
pub(crate) fn sha256(bytes: &[u8]) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, bytes);
    digest
        .as_ref()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
