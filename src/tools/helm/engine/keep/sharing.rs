//! Whether another release takes values from a file. That release need not be part of this run, so
//! the whole checkout is searched for what names the file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::commands::{COMMAND, Command, words};
use super::layers::Template;
use crate::input::{self, tidy};
use crate::tools::checkout_files::CHECKOUT;

/// Specs, helmfiles and Applications have one of these keys.
static DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\b(releases|valueFiles)"?:"#).expect("the pattern is valid"));
static ENVIRONMENTS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\b(environments|bases)"?:"#).expect("the pattern is valid"));
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{.*?\}\}+|\$\{[^}]*\}").expect("the pattern is valid"));
static MENTIONERS: LazyLock<Vec<Mentioner>> = LazyLock::new(Mentioner::all);
/// Each symbolic link, and the real path of its file.
static LINKS: LazyLock<Vec<(&Path, PathBuf)>> = LazyLock::new(|| {
    let links = CHECKOUT.files.iter().filter(|it| it.is_symlink());
    Vec::from_iter(links.filter_map(|it| Some((&**it, it.canonicalize().ok()?))))
});

/// One document that declares or deploys releases.
struct Mentioner {
    file: PathBuf,
    /// Its name, if it is an ApplicationSet.
    set: Option<String>,
    /// Where a path in it may start.
    folders: Vec<PathBuf>,
    /// Its words that may be paths, if it declares releases. An alias counts each time that it is used.
    declared: Vec<String>,
    commands: Vec<Command>,
    /// The releases that it declares for one environment, each as the command that would deploy it.
    releases: Vec<Command>,
}

/// `release` is a name, a namespace and a context. `own` is how often its declaration spells out the
/// file.
pub(super) fn is_shared(
    file: &Path,
    release: [&str; 3],
    mut own: usize,
    template: Option<&Template>,
) -> bool {
    let Ok(real) = file.canonicalize() else {
        return true;
    };
    let links = LINKS.iter().filter(|(_, to)| *to == real);
    let paths = Vec::from_iter([&*real].into_iter().chain(links.map(|(it, _)| *it)));
    let siblings = match template {
        Some(Template::Set { siblings, .. }) => &siblings[..],
        _ => &[],
    };
    let siblings = Vec::from_iter(siblings.iter().map(|it| {
        let text = it.expose().to_string();
        Mentioner::of(&CHECKOUT.root, &text, false)
    }));
    let is_by_command = own == 0 && template.is_none();
    let (mut count, mut has_met_own_set) = (0, false);
    let mut targets: [HashSet<&String>; 3] = Default::default();
    for mentioner in MENTIONERS.iter().chain(&siblings) {
        let is_own = match template {
            Some(Template::File(it)) => it.canonicalize().is_ok_and(|it| it == mentioner.file),
            // A second set of that name is another cluster's.
            Some(Template::Set { name, .. }) if mentioner.set.as_ref() == Some(name) => {
                !std::mem::replace(&mut has_met_own_set, true)
            }
            _ => false,
        };
        let names_it = |word: &&String| mentioner.names(word, &paths, !is_own);
        count += mentioner.declared.iter().filter(names_it).count();
        // A release that a command deploys may have one declaration too.
        for declared in mentioner.releases.iter().filter(|_| is_by_command) {
            let word = declared.words.iter().find(names_it);
            own |= usize::from(word.is_some_and(|it| declared.may_give_only_to(release, it)));
        }
        for command in &mentioner.commands {
            let Some(word) = command.words.iter().find(names_it) else {
                continue;
            };
            if !command.may_give_only_to(release, word) {
                return true;
            }
            for (all, stated) in targets.iter_mut().zip(&command.target) {
                all.extend(stated);
            }
        }
    }
    // Each of two commands may be for this release, but not both if they differ.
    count > own || targets.iter().any(|it| it.len() > 1)
}

impl Mentioner {
    fn all() -> Vec<Self> {
        let mut all = Vec::new();
        for (file, text) in CHECKOUT.texts() {
            let has_environments = ENVIRONMENTS.is_match(&text);
            let documents = text.split("\n---").filter(|it| {
                DECLARATION.is_match(it) || COMMAND.is_match(&it.replace("\\\n", " "))
            });
            all.extend(documents.map(|it| Self::of(file, it, has_environments)));
        }
        all
    }

    fn of(file: &Path, document: &str, has_environments: bool) -> Self {
        let (root, here) = (&*CHECKOUT.root, &*CHECKOUT.here);
        let folders = [file.parent().unwrap_or(root), root, here].map(Path::to_owned);
        let (mut texts, mut folders) = (Vec::new(), folders.to_vec());
        let read = input::documents(document).unwrap_or_default();
        let object = (read.first().map(|it| &it.value)).filter(|it| it.as_map().is_some());
        match object {
            Some(object) => object.for_each_scalar("", &mut |key, scalar| {
                let Some(text) = scalar.as_str() else {
                    return;
                };
                // An Application's paths start at its chart.
                if key == "path" {
                    folders.push(root.join(wildcards(text)));
                }
                texts.push((text.to_owned(), key == "valueFiles"));
            }),
            None => {
                let lines = document
                    .lines()
                    .filter(|it| !it.trim_start().starts_with('#'));
                texts.push((Vec::from_iter(lines).join("\n"), false));
            }
        }
        let (mut declared, mut commands) = (Vec::new(), Vec::new());
        let declares = DECLARATION.is_match(document);
        for (text, is_path) in texts {
            let found = Command::all_in(&text);
            if declares && found.is_empty() {
                let text = wildcards(&text);
                let paths = words(&text).filter(|it| is_path || may_be_a_file(it));
                declared.extend(paths.map(str::to_owned));
            }
            commands.extend(found);
        }
        for command in &mut commands {
            command.words.retain(|it| may_be_a_file(&wildcards(it)));
        }
        let set = object.filter(|it| it.str_at(&["kind"]) == Some("ApplicationSet"));
        let releases = object.filter(|_| !has_environments);
        Self {
            releases: releases.map(Command::of_releases).unwrap_or_default(),
            file: file.canonicalize().unwrap_or_default(),
            set: set
                .and_then(|it| it.str_at(&["metadata", "name"]))
                .map(str::to_owned),
            folders,
            declared,
            commands,
        }
    }

    /// `paths` are a file's real path, and then the links to it.
    fn names(&self, word: &str, paths: &[&Path], reads_wildcards: bool) -> bool {
        // Argo CD starts a path with the name of a source, and a script with that of its folder.
        let path = word
            .strip_prefix('$')
            .and_then(|it| it.split_once('/'))
            .map_or(word, |it| it.1);
        let path = wildcards(path.trim_start_matches('/'));
        let name = Path::new(&path).file_name();
        let may_be_it = path.contains('*') || paths.iter().any(|it| it.file_name() == name);
        let is_it = |whole: PathBuf| {
            if whole.to_string_lossy().contains('*') {
                reads_wildcards && matches_any(&whole, paths)
            } else {
                whole.canonicalize().is_ok_and(|it| it == paths[0])
            }
        };
        may_be_it && self.folders.iter().map(|it| it.join(&path)).any(is_it)
    }
}

/// Puts `*` for what a template or a variable fills in, and `**` if that is a path by its name.
fn wildcards(text: &str) -> String {
    let wildcard = |found: &Captures<'_>| {
        let name = found[0].to_lowercase();
        let is_path = ["path", "dir", "file"].iter().any(|it| name.contains(it));
        if is_path { "**" } else { "*" }
    };
    PLACEHOLDER.replace_all(text, wildcard).into_owned()
}

/// A name or a tag may be a template too, and would match any file.
fn may_be_a_file(word: &str) -> bool {
    let endings = [".yaml", ".yml", ".json", ".gotmpl"];
    !word.contains('*') || endings.iter().any(|it| word.ends_with(it))
}

fn matches_any(pattern: &Path, paths: &[&Path]) -> bool {
    let pattern = regex::escape(&tidy(pattern).to_string_lossy());
    let pattern = pattern.replace(r"\*\*", ".*").replace(r"\*", "[^/]*");
    Regex::new(&format!("^{pattern}$")).map_or(true, |pattern| {
        paths
            .iter()
            .any(|it| pattern.is_match(&it.to_string_lossy()))
    })
}
