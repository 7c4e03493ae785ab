//! Paths as they are spelled, whatever links lie on the way.

use std::path::{Component, Path, PathBuf};

/// The path without `.`, and without each `..` that follows a name or the root.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.has_root() || tidy.file_name().is_some() => {
                tidy.pop();
            }
            other => tidy.push(other),
        }
    }
    tidy
}
