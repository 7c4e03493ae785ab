//! Finds the line that names a release. A helmfile may be a template, so it is searched as text.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::input;
use crate::memo::Memo;
use crate::model::Place;

pub(super) struct Lines<'a> {
    helmfile: &'a Path,
    /// For a file or a folder of files, the place of each release that is named in it.
    names: Memo<PathBuf, Arc<HashMap<String, Place>>>,
}

impl<'a> Lines<'a> {
    pub(super) fn new(helmfile: &'a Path) -> Self {
        Self {
            helmfile,
            names: Memo::default(),
        }
    }

    /// `folder` is that of the file that declares the release, where helmfile has shown it.
    pub(super) fn find(&self, release: &str, folder: Option<&Path>) -> Option<Place> {
        let named = [Some(self.helmfile), folder]
            .into_iter()
            .flatten()
            .find_map(|path| {
                let names = self.names.get(path.to_owned(), || Arc::new(names_in(path)));
                names.get(release).cloned()
            });
        named.or_else(|| self.helmfile.is_file().then(|| place(self.helmfile, 1)))
    }
}

fn place(file: &Path, line: usize) -> Place {
    Place {
        file: file.into(),
        line,
        route: None,
    }
}

fn names_in(path: &Path) -> HashMap<String, Place> {
    let entries = std::fs::read_dir(path).into_iter().flatten().flatten();
    let mut files = Vec::from_iter(entries.map(|entry| entry.path()).chain([path.to_owned()]));
    files.retain(|file| {
        let extension = file.extension().unwrap_or_default();
        file.is_file()
            && ["yaml", "yml", "gotmpl"]
                .iter()
                .any(|known| extension == *known)
    });
    files.sort();
    let mut names = HashMap::new();
    for file in files {
        let text = input::read_text(&file).unwrap_or_default();
        for (name, line) in names_in_text(&text) {
            names
                .entry(name.to_owned())
                .or_insert_with(|| place(&file, line));
        }
    }
    names
}

/// The outermost come first, since a `name` deeper down is that of a value and not of a release.
fn names_in_text(text: &str) -> Vec<(&str, usize)> {
    let lines = input::numbered_lines(text).skip_while(|(_, line)| !line.starts_with("releases:"));
    let mut names = Vec::from_iter(lines.filter_map(|(number, line)| {
        let words = line.split([' ', '\t', ',', '{', '}', '"', '\'']);
        let mut words = words.filter(|word| !word.is_empty());
        words.find(|word| *word == "name:")?;
        Some((line.find("name:"), number, words.next()?))
    }));
    names.sort_unstable();
    Vec::from_iter(names.into_iter().map(|(_, number, name)| (name, number)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_comes_before_a_value_of_its_name_whatever_ends_the_lines() {
        let lines = [
            "releases:",
            "- name: api",
            "  set:",
            "  - name: db",
            "- name: db",
        ];
        for end in ["\n", "\r\n", "\r"] {
            assert_eq!(
                names_in_text(&lines.join(end)),
                [("api", 2), ("db", 5), ("db", 4)]
            );
        }
    }
}
