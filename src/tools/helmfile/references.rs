//! Values that helmfile fetches: from a `ref+` address, a secrets file or a command.
//!
//! It fetches them in its own process, and prints them like any other. So once its files fetch
//! anything, each free text that they do not hold themselves counts as fetched.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use wildmatch::WildMatch;

use crate::input;
use crate::value::{Doubt, Vocabulary};

pub(super) const REASON: &str = "helmfile may have fetched it from a secret store";
const REFERENCE: &str = "ref+";
/// A file that `readFile` reads may hold a reference in turn.
const WAYS_TO_FETCH: [&str; 7] = [
    REFERENCE,
    "fetchSecretValue",
    "expandSecretRefs",
    "secrets:",
    "exec ",
    "envExec ",
    "readFile ",
];

/// `built` is what `helmfile build` prints. None if nothing is fetched.
pub(super) fn doubt(built: &str) -> Option<Doubt> {
    let (mut written, mut fetches) = (Vocabulary::default(), built.contains(REFERENCE));
    for state in built.split("#  Source: ").skip(1) {
        let (file, state) = state.split_once('\n').unwrap_or_default();
        let (file, names) = (Path::new(file.trim()), named_files(state));
        // A file from elsewhere cannot be searched.
        fetches |= names.iter().any(|name| name.contains("://"));
        let folder = file.parent().unwrap_or(Path::new(""));
        let others = names.iter().flat_map(|name| matching(&folder.join(name)));
        for file in others.chain([file.to_owned()]) {
            let text = input::read_text(&file).unwrap_or_default();
            fetches |= WAYS_TO_FETCH.iter().any(|way| text.contains(way));
            // `ref+echo://` has the value in its address.
            let words = text.split_whitespace().filter(|it| !it.contains(REFERENCE));
            words.for_each(|word| written.add(word));
        }
    }
    let reason = REASON;
    fetches.then_some(Doubt { reason, written })
}

/// The files that a state takes values and settings from.
fn named_files(state: &str) -> Vec<String> {
    let mut names = Vec::new();
    for document in input::documents(state).unwrap_or_default() {
        document.value.for_each_scalar("", &mut |key, name| {
            let is_file = matches!(key, "values" | "valuesTemplate" | "bases");
            names.extend(name.as_str().filter(|_| is_file).map(str::to_owned));
        });
    }
    names.sort();
    names.dedup();
    names
}

fn matching(pattern: &Path) -> Vec<PathBuf> {
    let is_plain = |path: &&Path| !path.to_string_lossy().contains(['*', '?']);
    let start = pattern.ancestors().find(is_plain).unwrap_or(pattern);
    let depth = pattern.components().count() - start.components().count();
    let matcher = WildMatch::new(&pattern.to_string_lossy());
    let entries = WalkDir::new(start).max_depth(depth).into_iter().flatten();
    let paths = entries.map(walkdir::DirEntry::into_path);
    Vec::from_iter(paths.filter(|path| matcher.matches(&path.to_string_lossy())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_helmfile_that_fetches_is_in_doubt() {
        let folder = tempfile::tempdir().unwrap();
        let write =
            |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        write("helmfile.yaml", "releases: [{values: ['web-*.yaml']}]");
        write("web-1.yaml", "mode: blue-7");
        let built = format!(
            "---\n#  Source: {}/helmfile.yaml\n\nreleases: [{{values: ['web-*.yaml']}}]",
            folder.path().display()
        );
        assert!(doubt(&built).is_none());

        write("web-2.yaml", "relay: ref+echo://walnut-73");
        let written = doubt(&built).unwrap().written;
        assert!(written.covers("blue-7") && !written.covers("walnut-73"));
    }
}
