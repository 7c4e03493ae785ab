//! Charts that are kept between runs, each under the SHA-256 of its archive. The repository's index
//! is still asked what a version is today, so a version that is published again is fetched again.
//!
//! The folder only saves downloads: whatever goes wrong with it, the chart is fetched.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ring::digest::{SHA256, digest};

use crate::input::{self, STREAM_LIMIT, read_limited};
use crate::secrets::SHORTEST_IN_WORD;
use crate::source::Trust;
use crate::value::{Text, Value};

/// A chart that no run has used for this long is removed.
const LONGEST_IDLE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub(super) struct Cache {
    folder: PathBuf,
    is_writable: bool,
}

impl Cache {
    /// None for a user who has no home.
    pub(super) fn of_user(trust: &Trust) -> Option<Self> {
        const USUAL: &str = if cfg!(target_os = "macos") {
            "Library/Caches"
        } else {
            ".cache"
        };
        let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        let usual = std::env::home_dir().map(|home| home.join(USUAL));
        let root = named.into_iter().chain(usual).find(|it| it.is_absolute())?;
        Some(Self {
            folder: root.join("driftsift/charts"),
            is_writable: !trust.is_untrusted,
        })
    }

    /// The archive that has this digest.
    pub(super) fn get(&self, digest: &Digest) -> Option<Vec<u8>> {
        let file = File::open(self.path_of(digest)).ok()?;
        if self.is_writable {
            let _ = file.set_modified(SystemTime::now());
        }
        let archive = read_limited(file, STREAM_LIMIT).ok()?;
        (Digest::of(&archive) == *digest).then_some(archive)
    }

    pub(super) fn keep(&self, archive: &Path) {
        if self.is_writable {
            let _ = self.add(archive).and_then(|()| self.remove_idle());
        }
    }

    /// Another run may be reading, so the file appears whole or not at all.
    fn add(&self, archive: &Path) -> io::Result<()> {
        let archive = fs::read(archive)?;
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&archive)?;
        file.persist(self.path_of(&Digest::of(&archive)))?;
        Ok(())
    }

    fn remove_idle(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            let idle = entry.metadata()?.modified()?.elapsed();
            if idle.is_ok_and(|idle| idle > LONGEST_IDLE) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    fn path_of(&self, digest: &Digest) -> PathBuf {
        self.folder.join(format!("{}.tgz", digest.0))
    }
}

/// Whether nothing in a URL may be what grants access. Some hosts take a token as a part of the
/// path, and pipelines hand such things over in the environment.
pub(super) fn is_open_to_all(url: &str) -> bool {
    let Some(("http" | "https", address)) = url.split_once("://") else {
        return false;
    };
    let may_be_token = |word: &str| {
        let has = |test: fn(&u8) -> bool| word.as_bytes().iter().any(test);
        word.len() >= SHORTEST_IN_WORD && (has(u8::is_ascii_uppercase) || has(u8::is_ascii_digit))
    };
    let path = address.split_once('/').unwrap_or_default().1;
    let mut values = std::env::vars_os().filter_map(|(_, value)| value.into_string().ok());
    !address.contains(['@', '?'])
        && !(path.split(|it: char| !it.is_ascii_alphanumeric())).any(may_be_token)
        && !values.any(|value| value.len() >= SHORTEST_IN_WORD && url.contains(&value))
}

/// In hexadecimal, and so safe as a file's name.
#[derive(PartialEq, Eq)]
pub(super) struct Digest(String);

impl Digest {
    fn of(archive: &[u8]) -> Self {
        let digest = digest(&SHA256, archive);
        let bytes = digest.as_ref().iter();
        Self(bytes.map(|byte| format!("{byte:02x}")).collect())
    }

    fn parse(text: &str) -> Option<Self> {
        let digits = text.trim_start_matches("sha256:");
        let is_hexadecimal = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hexadecimal.then(|| Self(digits.to_ascii_lowercase()))
    }
}

/// What a repository's index says of each chart's versions.
/// <https://helm.sh/docs/topics/chart_repository/#the-index-file>
#[derive(Default)]
pub(super) struct Digests(HashMap<(Text, Text), Option<Archive>>);

/// Its digest and its URLs.
type Archive = (Digest, Vec<Text>);

impl Digests {
    pub(super) fn in_index(file: &Path) -> Self {
        let documents = input::read_text(file).and_then(|text| input::documents(&text));
        let index = documents.into_iter().flatten().next();
        let index: Value = index.map(|it| it.value).unwrap_or_default();
        let mut digests = HashMap::new();
        for (chart, entries) in index.entries_at(&["entries"]) {
            for entry in entries.items_at(&[]) {
                let version = entry.str_at(&["version"]).unwrap_or_default();
                // Which of two entries for one version counts is Helm's to say.
                (digests.entry((chart.clone(), version.into())))
                    .and_modify(|digest| *digest = None)
                    .or_insert_with(|| {
                        let urls = entry
                            .items_at(&["urls"])
                            .iter()
                            .filter_map(Value::scalar_text);
                        Some((Digest::parse(entry.str_at(&["digest"])?)?, urls.collect()))
                    });
            }
        }
        Self(digests)
    }

    /// Helm prefers a version that is spelt just as asked to any that a range would give.
    pub(super) fn of(&self, chart: &str, version: &str) -> Option<&Digest> {
        let (digest, urls) = self.0.get(&(chart.into(), version.into()))?.as_ref()?;
        // An index that is open to all may point at a registry or a link that is not.
        let is_open = |url: &Text| !url.contains([':', '?']) || is_open_to_all(url);
        urls.iter().all(is_open).then_some(digest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_that_may_grant_access_is_not_open() {
        assert!(is_open_to_all(
            "https://charts.example.com/stable/shop-1.2.0.tgz"
        ));
        for url in [
            "https://charts.example.com/Xk29fLq0Zr/helm",
            "https://token@charts.example.com",
            "https://charts.example.com/shop.tgz?signature=a",
            "oci://registry.example.com/shop",
        ] {
            assert!(!is_open_to_all(url), "{url}");
        }
    }
}
