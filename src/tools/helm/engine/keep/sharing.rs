//! Whether another release takes values from a file. That release need not be part of this run, so
//! the whole checkout is searched for what names the file.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use crate::input::{self, MIB};

/// Specs, helmfiles and Applications have one of these keys.
static DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\b(releases|valueFiles)"?:"#).expect("the pattern is valid"));
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\bhelm\d?\b[^\n]*?\s(?:upgrade|install)\s([^\n;&|]*)")
        .expect("the pattern is valid")
});

/// The files of the checkout that may name a file of values. They are read on first use.
#[derive(Default)]
pub(crate) struct Mentions(OnceLock<Vec<Mentioner>>);

/// One document of such a file.
struct Mentioner {
    /// Where a path in it may start.
    folders: Vec<PathBuf>,
    /// Its texts, if it declares releases. An alias counts each time that it is used.
    declared: Vec<String>,
    /// The words of each command in it that deploys a release.
    commands: Vec<String>,
}

impl Mentions {
    /// `own` is how often the declaration of this release names the file.
    pub(super) fn is_shared(
        &self,
        file: &Path,
        [namespace, release]: [&str; 2],
        own: usize,
    ) -> bool {
        let (Ok(real), Some(name)) = (
            file.canonicalize(),
            file.file_name().and_then(|it| it.to_str()),
        ) else {
            return true;
        };
        let mut count = 0;
        for mentioner in self.0.get_or_init(read_all) {
            let names_it = |word: &&str| {
                // Argo CD starts a path with the name of a source.
                let path = word
                    .strip_prefix('$')
                    .and_then(|it| it.split_once('/'))
                    .map_or(*word, |it| it.1);
                let is_it = |folder: &PathBuf| {
                    folder
                        .join(path.trim_start_matches('/'))
                        .canonicalize()
                        .is_ok_and(|it| it == real)
                };
                word.ends_with(name) && mentioner.folders.iter().any(is_it)
            };
            count += mentioner
                .declared
                .iter()
                .flat_map(|it| words(it))
                .filter(names_it)
                .count();
            let is_anothers = |command: &&String| {
                !may_deploy(command, release, namespace) && words(command).any(|it| names_it(&it))
            };
            count += mentioner.commands.iter().filter(is_anothers).count();
        }
        count > own
    }
}

/// Whether the words after `helm upgrade` may be for this release. A variable may be anything.
fn may_deploy(command: &str, release: &str, namespace: &str) -> bool {
    const TAKE_A_WORD: &str =
        "-f --values -n --namespace --kube-context --timeout --version --repo";
    let words = Vec::from_iter(words(command).filter(|it| !it.is_empty()));
    let mut pairs = [""].into_iter().chain(words.iter().copied()).zip(&words);
    let stated = pairs
        .clone()
        .find(|(flag, _)| matches!(*flag, "-n" | "--namespace"));
    let name = pairs
        .find(|(flag, it)| !it.starts_with('-') && !TAKE_A_WORD.split(' ').any(|it| it == *flag));
    let fits = |found: Option<(&str, &&str)>, own| {
        found.is_none_or(|(_, it)| *it == own || it.contains('$'))
    };
    fits(name, release) && fits(stated, namespace)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| it.is_whitespace() || "\"',=[]".contains(it))
}

fn read_all() -> Vec<Mentioner> {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let root = here
        .ancestors()
        .find(|it| it.join(".git").exists())
        .unwrap_or(&here);
    let mut walk = ignore::WalkBuilder::new(root);
    walk.hidden(false)
        .max_filesize(Some(MIB as u64))
        .filter_entry(|it| it.file_name() != ".git");
    let mut all = Vec::new();
    for entry in walk.build().flatten().filter(|it| it.path().is_file()) {
        let is_prose = entry.path().extension().is_some_and(|it| it == "md");
        let text = input::read_text(entry.path()).unwrap_or_default();
        if !is_prose && (DECLARATION.is_match(&text) || COMMAND.is_match(&text)) {
            let folders = [entry.path().parent().unwrap_or(root), root, &here].map(Path::to_owned);
            all.extend(
                text.split("\n---")
                    .map(|it| Mentioner::of(it, root, &folders)),
            );
        }
    }
    all
}

impl Mentioner {
    fn of(document: &str, root: &Path, folders: &[PathBuf]) -> Self {
        let (mut texts, mut folders) = (Vec::new(), folders.to_vec());
        let read = input::documents(document).unwrap_or_default();
        match read.first().filter(|it| it.value.as_map().is_some()) {
            Some(read) => read.value.for_each_scalar("", &mut |key, scalar| {
                texts.extend(scalar.as_str().map(str::to_owned));
                // An Application's paths start at its chart.
                folders.extend(
                    scalar
                        .as_str()
                        .filter(|_| key == "path")
                        .map(|it| root.join(it)),
                );
            }),
            None => {
                let lines = document
                    .lines()
                    .filter(|it| !it.trim_start().starts_with('#'));
                texts.push(Vec::from_iter(lines).join("\n"));
            }
        }
        let mut commands = Vec::new();
        for text in texts
            .iter()
            .map(|it| it.replace("\\\r\n", " ").replace("\\\n", " "))
        {
            commands.extend(COMMAND.captures_iter(&text).map(|it| it[1].to_owned()));
        }
        texts.retain(|it| DECLARATION.is_match(document) && !COMMAND.is_match(it));
        Self {
            folders,
            declared: texts,
            commands,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_another_releases_by_its_name_or_its_namespace() {
        for (command, is_ours) in [
            ("--install -n prod api ./chart", true),
            ("-f own.yaml \"$APP\" ./chart --namespace=$NS", true),
            ("api ./chart --namespace staging", false),
            ("--install web api --set tag=$TAG", false),
        ] {
            assert_eq!(may_deploy(command, "api", "prod"), is_ours, "{command}");
        }
    }
}
