//! Whether another release takes values from a file. That release need not be part of this run, so
//! the whole checkout is searched for what names the file.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex};

use super::commands::{COMMAND, Command, words};
use super::layers::Template;
use crate::input::{self, MIB};
use crate::model::Place;
use crate::source::Checkout;
use crate::tools::manifests::kustomization_in;
use crate::value::Value;

/// Specs, helmfiles and Applications have one of these keys.
static DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\b(releases|valueFiles)"?:"#).expect("the pattern is valid"));
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{.*?\}\}+|\$\{[^}]*\}").expect("the pattern is valid"));
const FLUX_GROUP: &str = "kustomize.toolkit.fluxcd.io/";

/// What in the checkout may name a file of values. It is read on first use.
#[derive(Default)]
pub(crate) struct Mentions(OnceLock<Found>);

#[derive(Default)]
struct Found {
    mentioners: Vec<Mentioner>,
    /// Each symbolic link, and the real path of its file.
    links: Vec<(PathBuf, PathBuf)>,
    /// The file of each Flux Kustomization, and the folder that it deploys.
    deployers: Vec<(PathBuf, PathBuf)>,
}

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
}

impl Mentions {
    /// `release` is a name, a namespace and a context. `own` is how often its declaration spells out
    /// the file.
    pub(super) fn is_shared(
        &self,
        file: &Path,
        release: [&str; 3],
        own: usize,
        template: Option<&Template>,
    ) -> bool {
        let Ok(real) = file.canonicalize() else {
            return true;
        };
        let found = self.0.get_or_init(Found::read);
        let links = found.links.iter().filter(|(_, to)| *to == real);
        let paths = Vec::from_iter([&*real].into_iter().chain(links.map(|(it, _)| &**it)));
        let (mut count, mut has_met_own_set) = (0, false);
        let mut targets: [HashSet<&String>; 3] = Default::default();
        for mentioner in &found.mentioners {
            let is_own = match template {
                Some(Template::File(it)) => it.canonicalize().is_ok_and(|it| it == mentioner.file),
                // A second set of that name is another cluster's.
                Some(Template::Set(name)) if mentioner.set.as_ref() == Some(name) => {
                    !std::mem::replace(&mut has_met_own_set, true)
                }
                _ => false,
            };
            let names_it = |word: &&String| mentioner.names(word, &paths, !is_own);
            count += mentioner.declared.iter().filter(names_it).count();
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

    /// Whether Flux deploys an object's files more than once, as two clusters do with one folder.
    pub(super) fn is_deployed_twice(&self, places: &[Place]) -> bool {
        let mut files = Vec::from_iter(places.iter().filter_map(|it| it.file.canonicalize().ok()));
        // An overlay takes the edit, so a base that others build on too is no obstacle.
        if files.iter().any(|it| is_kustomization(it)) {
            files.retain(|it| is_kustomization(it));
        }
        let deployers = &self.0.get_or_init(Found::read).deployers;
        let mut seen = HashSet::new();
        while !files.is_empty() {
            let mut found = deployers.iter().filter(|(_, folder)| {
                (files.iter()).all(|it| reaches(folder, it, &mut HashSet::new()))
            });
            match (found.next(), found.next()) {
                // The one Kustomization may itself be deployed to two clusters.
                (Some((file, _)), None) if seen.insert(file) => files = vec![file.clone()],
                (_, second) => return second.is_some(),
            }
        }
        false
    }
}

fn is_kustomization(file: &Path) -> bool {
    file.parent().and_then(kustomization_in).as_deref() == Some(file)
}

/// Whether a build of `start` takes in a file. Without a kustomization, Flux takes all below it.
fn reaches(start: &Path, file: &Path, seen: &mut HashSet<PathBuf>) -> bool {
    let Some(start) = (start.canonicalize().ok()).filter(|it| seen.insert(it.clone())) else {
        return false;
    };
    let Some(kustomization) = kustomization_in(&start).filter(|_| start.is_dir()) else {
        let mut entries = start.read_dir().into_iter().flatten().flatten();
        return start == file || entries.any(|it| reaches(&it.path(), file, seen));
    };
    let documents = input::read_text(&kustomization).and_then(|it| input::documents(&it));
    let mut parts = documents
        .iter()
        .flatten()
        .flat_map(|it| ["resources", "bases", "components"].map(|key| it.value.items_at(&[key])))
        .flatten()
        .filter_map(Value::as_str);
    kustomization == file || parts.any(|it| reaches(&start.join(it), file, seen))
}

impl Found {
    fn read() -> Self {
        let here = Path::new(".").canonicalize().unwrap_or_default();
        let checkout = Checkout::around_here();
        let root = checkout.as_ref().map_or(&*here, Checkout::root);
        let mut walk = ignore::WalkBuilder::new(root);
        walk.hidden(false)
            .max_filesize(Some(MIB as u64))
            .filter_entry(|it| it.file_name() != ".git");
        let mut all = Self::default();
        for entry in walk.build().flatten().filter(|it| it.path().is_file()) {
            let file = entry.path();
            if entry.path_is_symlink() {
                all.links
                    .extend(file.canonicalize().map(|to| (file.to_owned(), to)));
            }
            if file.extension().is_some_and(|it| it == "md") {
                continue;
            }
            let text = input::read_text(file).unwrap_or_default();
            let folders = [file.parent().unwrap_or(root), root, &here].map(Path::to_owned);
            for document in text.split("\n---") {
                if DECLARATION.is_match(document)
                    || COMMAND.is_match(&document.replace("\\\n", " "))
                {
                    all.mentioners
                        .push(Mentioner::of(file, document, root, &folders));
                }
                if let Some(folder) = deployed_folder(document) {
                    all.deployers.push((file.to_owned(), root.join(folder)));
                }
            }
        }
        all
    }
}

fn deployed_folder(document: &str) -> Option<String> {
    let read = document
        .contains(FLUX_GROUP)
        .then(|| input::documents(document))?
        .ok()?;
    let object = &read.first()?.value;
    let path = object.str_at(&["spec", "path"])?.trim_start_matches('/');
    let is_flux = object.str_at(&["apiVersion"])?.starts_with(FLUX_GROUP);
    is_flux.then(|| path.to_owned())
}

impl Mentioner {
    fn of(file: &Path, document: &str, root: &Path, folders: &[PathBuf]) -> Self {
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
        Self {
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
    let mut plain = PathBuf::new();
    for part in pattern.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    let pattern = regex::escape(&plain.to_string_lossy());
    let pattern = pattern.replace(r"\*\*", ".*").replace(r"\*", "[^/]*");
    Regex::new(&format!("^{pattern}$")).map_or(true, |pattern| {
        paths
            .iter()
            .any(|it| pattern.is_match(&it.to_string_lossy()))
    })
}
