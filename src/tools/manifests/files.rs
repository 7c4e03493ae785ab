//! Finds and reads the files of manifests in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::kustomization::{self, Kustomization};
use super::parse::{Parsed, parse, parse_among_other_files};
use crate::input;
use crate::input::{NotUtf8, in_file, name_of};
use crate::model::{Outcome, Problem};
use crate::source::Trust;

/// What there is to read in a folder.
pub(super) struct Contents {
    pub files: Vec<PathBuf>,
    pub kustomizations: Vec<Kustomization>,
}

pub(super) fn contents_of(folder: &Path, trust: &Trust, outcome: &mut Outcome) -> Result<Contents> {
    let mut kustomization_files = Vec::new();
    // A chart's templates look like manifests, and are none until they are rendered.
    let is_wanted = |entry: &walkdir::DirEntry| {
        if entry.depth() > 0 && is_hidden(entry.path()) {
            return false;
        }
        let is_folder = entry.file_type().is_dir();
        if let Some(file) = is_folder
            .then(|| kustomization::file_at(entry.path()))
            .flatten()
        {
            kustomization_files.push(file);
            return false;
        }
        let is_chart = is_folder && entry.path().join("Chart.yaml").is_file();
        if is_chart {
            outcome.pass_over("folders with a Helm chart", 1);
        }
        !is_chart
    };
    let (mut files, mut dangling) = (Vec::new(), Vec::new());
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
    {
        let entry = match entry {
            // A link to a folder above it leads only to files that are read anyway.
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) if error.path().is_some_and(is_dangling) => {
                dangling.extend(error.path().map(Path::to_owned));
                continue;
            }
            entry => {
                entry.with_context(|| format!("cannot read the folder {}", folder.display()))?
            }
        };
        if entry.path_is_symlink() && entry.depth() > 0 {
            trust.admit_path(entry.path())?;
        }
        if entry.file_type().is_file() && has_manifest_ending(entry.path()) {
            files.push(entry.into_path());
        }
    }
    for link in dangling.iter().filter(|link| !is_hidden(link)) {
        if has_manifest_ending(link) {
            let problem = Problem::new(
                format!("{} is a link to nothing", link.display()),
                "Check out what it leads to, such as a submodule, or delete it.",
            );
            outcome.could_not_check(problem, None);
        } else {
            outcome.pass_over("links to nothing", 1);
        }
    }
    let kustomizations = kustomization_files
        .iter()
        .map(|file| Kustomization::read(file, trust));
    Ok(without_parts(files, kustomizations.collect::<Result<_>>()?))
}

/// What a kustomization includes is deployed only as a part of it.
fn without_parts(mut files: Vec<PathBuf>, mut kustomizations: Vec<Kustomization>) -> Contents {
    let parts: HashSet<PathBuf> = kustomizations
        .iter()
        .flat_map(|one| {
            one.files()
                .filter_map(|file| file.canonicalize().ok())
                .chain(one.included.clone())
        })
        .collect();
    let is_part = |path: &Path| {
        !parts.is_empty() && path.canonicalize().is_ok_and(|real| parts.contains(&real))
    };
    files.retain(|file| !is_part(file));
    kustomizations.retain(|one| !one.is_component && !is_part(&one.folder));
    Contents {
        files,
        kustomizations,
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_dangling(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

fn has_manifest_ending(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let plain = name.trim_end_matches(".gz").trim_end_matches(".zst");
    [".yaml", ".yml", ".json"]
        .iter()
        .any(|ending| plain.ends_with(ending))
}

/// A folder may hold other YAML and JSON. A file that was named, or that looks like a manifest,
/// must be one.
pub(super) fn read_file(file: &Path, is_in_folder: bool) -> Result<Parsed> {
    let is_no_manifest = |error: &anyhow::Error| {
        error
            .downcast_ref::<NotUtf8>()
            .is_some_and(|text| !text.mentions("apiVersion"))
    };
    let text = match input::read_text(file) {
        Err(error) if is_in_folder && is_no_manifest(&error) => return Ok(other_file()),
        read => read?,
    };
    // In another tool's file, what looks like a message may be a key.
    if is_in_folder && !may_be_manifest(&text) && !is_failed_render(&text) {
        let is_empty = text.trim().is_empty();
        return Ok(if is_empty {
            Parsed::default()
        } else {
            other_file()
        });
    }
    let text = in_file(file, input::without_messages(text))?;
    if is_in_folder {
        parse_found(file, &text)
    } else {
        parse_named(file, &text)
    }
}

fn may_be_manifest(text: &str) -> bool {
    text.contains("apiVersion") || text.contains("kind") && text.contains("metadata")
}

/// Whether a program failed before it printed any manifest. A file of translations may have the key
/// `error` too, but among others.
fn is_failed_render(text: &str) -> bool {
    let is_key = |line: &str| {
        let key = line.split_once(':').map(|(key, _)| key);
        key.is_some_and(|key| key.starts_with(char::is_lowercase) && !key.contains([' ', '.']))
    };
    text.lines().any(input::is_error) && !text.lines().any(|it| is_key(it) && !input::is_error(it))
}

fn other_file() -> Parsed {
    Parsed {
        other_lines: vec![1],
        ..Parsed::default()
    }
}

fn parse_found(file: &Path, text: &str) -> Result<Parsed> {
    let mut parsed = in_file(file, parse_among_other_files(text))?;
    parsed.warning = parsed.unversioned_lines.first().map(|line| {
        format!(
            "In {}, the document at line {line} has no apiVersion, and was passed over.",
            name_of(file)
        )
    });
    parsed.other_lines.append(&mut parsed.unversioned_lines);
    Ok(parsed)
}

fn parse_named(file: &Path, text: &str) -> Result<Parsed> {
    let parsed = in_file(file, parse(text))?;
    match parsed.other_lines.first() {
        Some(line) if !parsed.manifests.is_empty() => {
            bail!(
                "{}: line {line}: this document is no Kubernetes object; give it an apiVersion \
                 and a kind, or remove it",
                name_of(file)
            )
        }
        _ => Ok(parsed),
    }
}
