//! Argo CD's patterns for paths, of which each setting has its own kind.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use crate::model::Problem;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stars {
    /// `*` and `**` both match slashes.
    Cross,
    /// Neither does.
    Stay,
    /// Only `**` does.
    DoubleCrosses,
}

pub(super) fn compile(pattern: &str, stars: Stars) -> Result<GlobMatcher, Problem> {
    let spelled = match stars {
        Stars::DoubleCrosses => pattern.to_owned(),
        _ => pattern.replace("**", "*"),
    };
    let mut builder = GlobBuilder::new(&spelled);
    builder.literal_separator(stars != Stars::Cross);
    let glob = builder.empty_alternates(true).build();
    let invalid = |error: globset::Error| Problem::new(error.to_string(), "Correct the pattern.");
    Ok(glob.map_err(invalid)?.compile_matcher())
}

pub(super) fn is_pattern(path: &str) -> bool {
    path.contains(['*', '?', '['])
}

/// The folder that holds all that a pattern or a template of a path can stand for.
pub(super) fn fixed_start(pattern: &str) -> &str {
    let Some(open) = pattern.find(['*', '?', '[', '{']) else {
        return pattern;
    };
    pattern[..open]
        .rsplit_once('/')
        .map_or("", |(start, _)| start)
}

/// All that is at or below `start`, in order. Like git, it follows no link.
pub(super) fn walk(start: &Path) -> impl Iterator<Item = walkdir::DirEntry> + use<> {
    let entries = walkdir::WalkDir::new(start).sort_by_file_name().into_iter();
    entries
        .filter_entry(|it| it.file_name() != ".git")
        .flatten()
}
