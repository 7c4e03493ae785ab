//! The git generator, which yields parameters for each folder or each file that a pattern matches.

use std::collections::BTreeSet;
use std::path::Path;

use super::template::Dialect;
use super::{invalid, normalize};
use crate::input::{self, in_file};
use crate::source::apps::{Files, Unread};
use crate::tools::argocd::glob::{self, Stars};
use crate::tools::argocd::render::Workshop;
use crate::value::Value;

pub(super) fn generate(
    settings: &Value,
    dialect: Dialect,
    workshop: &Workshop<'_>,
) -> Result<Vec<Value>, Unread> {
    let files = workshop.files(settings, "revision")?;
    let mut place = Vec::from_iter(settings.str_at(&["pathParamPrefix"]));
    place.push("path");
    let describe = |parameters: Value, folder: &str, file: Option<&str>| {
        with_path(dialect.shape(parameters), &place, folder, file, dialect)
    };
    let directories = settings.items_at(&["directories"]);
    if !directories.is_empty() {
        let mut found = matching(directories, Stars::Stay, &files)?;
        let is_hidden = |path: &str| path.split('/').any(|name| name.starts_with('.'));
        found.retain(|path| !is_hidden(path));
        let described = found
            .iter()
            .map(|it| describe(Value::empty_map(), it, None));
        return Ok(described.collect());
    }
    let mut all = Vec::new();
    for path in matching(settings.items_at(&["files"]), Stars::Cross, &files)? {
        let (folder, name) = path.rsplit_once('/').unwrap_or((".", &path));
        let file = files.path(&path)?;
        let documents = in_file(&file, input::documents(&input::read_text(&file)?))?;
        let items = match documents.into_iter().next().map(|it| it.value) {
            None | Some(Value::Null) => vec![Value::empty_map()],
            Some(Value::List(items)) => items,
            Some(one) => vec![one],
        };
        if items.iter().any(|item| item.as_map().is_none()) {
            return Err(invalid(&format!("{path} holds neither a map nor a list of maps")).into());
        }
        all.extend(items.into_iter().map(|it| describe(it, folder, Some(name))));
    }
    Ok(all)
}

/// Folders where stars stay within a name, and else files. An exclusion wins, wherever it stands.
fn matching(entries: &[Value], stars: Stars, files: &Files) -> Result<BTreeSet<String>, Unread> {
    let (mut included, mut excluded) = (BTreeSet::new(), BTreeSet::new());
    for entry in entries {
        let pattern = entry.str_at(&["path"]).unwrap_or_default();
        let wants_files = stars == Stars::Cross;
        // Files are found by `git ls-files`, which tidies a path, and takes a folder for its files.
        let pattern = if wants_files {
            pattern.trim_start_matches("./")
        } else {
            pattern
        };
        let (matcher, start) = (glob::compile(pattern, stars)?, glob::fixed_start(pattern));
        let folder = files.path(start)?;
        let found = glob::walk(&folder).filter(|it| it.file_type().is_dir() != wants_files);
        let paths = found.filter_map(|it| {
            let inside = it.path().strip_prefix(&folder).ok()?;
            let path = std::path::PathBuf::from_iter(Path::new(start).join(inside).components());
            let is_match = matcher.is_match(&path) || wants_files && start == pattern;
            is_match.then(|| path.to_string_lossy().into_owned())
        });
        let into = if entry.is_true_at(&["exclude"]) {
            &mut excluded
        } else {
            &mut included
        };
        into.extend(paths.filter(|path| !path.is_empty()));
    }
    Ok(&included - &excluded)
}

fn with_path(
    mut parameters: Value,
    place: &[&str],
    folder: &str,
    file: Option<&str>,
    dialect: Dialect,
) -> Value {
    let mut path = Value::empty_map();
    let names = [("basename", folder.rsplit('/').next()), ("filename", file)];
    for (key, name) in names.into_iter().filter_map(|(key, it)| Some((key, it?))) {
        path.set_at(&[key], name.into());
        path.set_at(
            &[&format!("{key}Normalized")],
            normalize(name).as_str().into(),
        );
    }
    let segments = folder.split('/').map(Value::from);
    if let Dialect::Go(_) = dialect {
        path.set_at(&["path"], folder.into());
        path.set_at(&["segments"], Value::List(segments.collect()));
        parameters.set_at(place, path);
        return parameters;
    }
    let start = place.join(".");
    parameters.set_at(&[&start], folder.into());
    for (key, name) in path.entries_at(&[]) {
        parameters.set_at(&[&format!("{start}.{key}")], name.clone());
    }
    for (position, segment) in segments.enumerate() {
        parameters.set_at(&[&format!("{start}[{position}]")], segment);
    }
    parameters
}
