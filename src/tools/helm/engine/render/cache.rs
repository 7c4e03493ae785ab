//! Charts that are kept between runs, each under the SHA-256 of its archive. Their origin is still
//! asked what a version is today, so a version that is published again is fetched again.
//!
//! The folder only saves downloads: whatever goes wrong with it, the chart is fetched.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ring::digest::{SHA256, digest};

use crate::input::{STREAM_LIMIT, read_limited};
use crate::source::Trust;

/// Names the folder, in place of the usual one.
pub(crate) const CHART_CACHE_VARIABLE: &str = "DRIFTSIFT_CHART_CACHE";

/// A chart that no run has used for this long is removed.
const LONGEST_IDLE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

const ENDING: &str = ".kept.tgz";

pub(super) struct Cache {
    folder: PathBuf,
    is_writable: bool,
}

/// In hexadecimal, and so safe as a file's name.
pub(super) struct Key {
    digest: String,
    /// A hash of whatever else must be as it was when the archive was fetched.
    grounds: String,
}

impl Key {
    pub(super) fn new(digest: &str) -> Option<Self> {
        let digits = digest.trim_start_matches("sha256:");
        (digits.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| Self {
            digest: digits.to_ascii_lowercase(),
            grounds: String::new(),
        })
    }

    pub(super) fn given(self, more: &str) -> Self {
        let grounds = sha256(self.grounds + more);
        Self { grounds, ..self }
    }
}

impl Cache {
    /// None if nothing can come of it.
    pub(super) fn of_user(trust: &Trust) -> Option<Self> {
        const USUAL: &str = if cfg!(target_os = "macos") {
            "Library/Caches"
        } else {
            ".cache"
        };
        let named = |name| std::env::var_os(name).filter(|it| !it.is_empty());
        let usual = || {
            let in_home = std::env::home_dir().map(|home| home.join(USUAL));
            let roots = named("XDG_CACHE_HOME").map(PathBuf::from).into_iter();
            let root = roots.chain(in_home).find(|it| it.is_absolute())?;
            Some(root.join("driftsift/charts"))
        };
        let folder = (named(CHART_CACHE_VARIABLE).map(PathBuf::from)).or_else(usual)?;
        let is_writable = !trust.is_untrusted;
        (is_writable || folder.is_dir()).then_some(Self {
            folder,
            is_writable,
        })
    }

    pub(super) fn get(&self, key: &Key) -> Option<Vec<u8>> {
        let file = File::open(self.path_of(key)).ok()?;
        if self.is_writable {
            let _ = file.set_modified(SystemTime::now());
        }
        let archive = read_limited(file, STREAM_LIMIT).ok()?;
        (sha256(&archive) == key.digest).then_some(archive)
    }

    /// Does nothing with another archive than the key's.
    pub(super) fn keep(&self, key: &Key, archive: &Path) {
        let is_wanted = |archive: &Vec<u8>| self.is_writable && sha256(archive) == key.digest;
        if let Some(archive) = fs::read(archive).ok().filter(is_wanted) {
            let _ = self.add(key, &archive).and_then(|()| self.remove_idle());
        }
    }

    /// Another run may be reading, so the file appears whole or not at all.
    fn add(&self, key: &Key, archive: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::with_suffix_in(ENDING, &self.folder)?;
        file.write_all(archive)?;
        file.persist(self.path_of(key))?;
        Ok(())
    }

    /// The user may have named a folder that holds other files too.
    fn remove_idle(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            let is_ours = entry.file_name().to_string_lossy().ends_with(ENDING);
            let idle = entry.metadata()?.modified()?.elapsed();
            if is_ours && idle.is_ok_and(|idle| idle > LONGEST_IDLE) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    fn path_of(&self, Key { digest, grounds }: &Key) -> PathBuf {
        self.folder.join(format!("{digest}-{grounds:.16}{ENDING}"))
    }
}

/// In hexadecimal.
pub(super) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(digest(&SHA256, bytes.as_ref()))
}
