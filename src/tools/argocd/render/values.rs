//! The values of a Helm source: `valueFiles`, then `valuesObject` or else `values`, then parameters.
//!
//! <https://argo-cd.readthedocs.io/en/stable/user-guide/helm/#helm-value-precedence>

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Source, admit};
use crate::input;
use crate::model::Problem;
use crate::source::apps::{Files, Unread};
use crate::tools::argocd::glob::{self, Stars};
use crate::tools::helm::engine::values::ByHelm;
use crate::tools::helm::engine::{Chart, set};
use crate::value::{FieldPath, Text, Value};

pub(super) struct Layers {
    files: Vec<File>,
    ignores_missing_files: bool,
    /// `valuesObject` or `values`, as YAML.
    inline: String,
    /// Each `NAME=VALUE`, and whether the value must stay text.
    parameters: Vec<(String, bool)>,
    file_parameters: Vec<(Text, File)>,
}

#[derive(PartialEq)]
enum File {
    InRepository(PathBuf),
    /// A chart from a Helm repository may bring more files than `values.yaml`.
    InChart(PathBuf),
}

/// The source that `$NAME/PATH` refers to, and the path from the root of its repository.
pub(in crate::tools::argocd) fn referenced<'a>(
    name: &'a str,
    sources: &'a [Value],
) -> Option<(&'a Value, &'a str)> {
    let (reference, path) = name.strip_prefix('$')?.split_once('/')?;
    let source = sources
        .iter()
        .find(|it| it.str_at(&["ref"]) == Some(reference))?;
    Some((source, path))
}

/// These are inputs even if the chart is in a repository that we do not have.
pub(super) fn note_referenced(source: &Source<'_>) {
    let names = source.settings.items_at(&["helm", "valueFiles"]).iter();
    for name in names.filter_map(Value::as_str) {
        drop(locate(source, None, name));
    }
}

/// The files that a name stands for. `own` is the repository and the path of the chart's folder.
fn locate(
    source: &Source<'_>,
    own: Option<(&Files, &str)>,
    name: &str,
) -> Result<Vec<File>, Unread> {
    let expand = |text| source.environment.expand(text);
    let (files, path) = match (referenced(name, source.siblings), own) {
        (Some((other, path)), _) => (
            source.workshop.files(other, "targetRevision")?,
            expand(path),
        ),
        _ if name.contains("://") => {
            let problem = Problem::new(
                "one of its value files is a URL",
                "See the change with `argocd app diff --revision`.",
            );
            return Err(Unread::Beyond(
                "Applications with a value file at a URL",
                problem,
            ));
        }
        (None, Some((files, _))) if name.starts_with('/') => (files.clone(), expand(name)),
        (None, Some((files, folder))) => (files.clone(), format!("{folder}/{}", expand(name))),
        (None, None) => {
            let inside = expand(name.trim_start_matches("./").trim_start_matches('/'));
            return Ok(vec![File::InChart(inside.into())]);
        }
    };
    let mut found = Vec::new();
    if glob::is_pattern(&path) {
        let start = glob::fixed_start(&path);
        let pattern = path[start.len()..].trim_start_matches('/');
        let (matcher, folder) = (
            glob::compile(pattern, Stars::DoubleCrosses)?,
            files.path(start)?,
        );
        let is_match = |it: &PathBuf| {
            it.strip_prefix(&folder)
                .is_ok_and(|it| matcher.is_match(it))
        };
        let paths = glob::walk(&folder).map(walkdir::DirEntry::into_path);
        found.extend(paths.filter(is_match).filter(|it| it.is_file()));
        // The files of a folder come before those of the folders in it.
        found.sort_by(|left, right| left.parent().cmp(&right.parent()));
    }
    if found.is_empty() {
        found.push(files.path(&path)?);
    }
    found.iter().try_for_each(|file| admit(&files, file))?;
    Ok(found.into_iter().map(File::InRepository).collect())
}

impl Layers {
    pub(super) fn of(source: &Source<'_>, own: Option<(&Files, &str)>) -> Result<Self, Unread> {
        let settings = source.settings.get("helm").unwrap_or(&Value::Null);
        let mut located = Vec::new();
        for name in settings
            .items_at(&["valueFiles"])
            .iter()
            .filter_map(Value::as_str)
        {
            located.push((glob::is_pattern(name), locate(source, own, name)?));
        }
        // A file that is named keeps that place, also if a pattern matches it.
        let mut files = Vec::new();
        while !located.is_empty() {
            let (is_pattern, found) = located.remove(0);
            for file in found {
                let is_named =
                    (located.iter()).any(|(is_pattern, it)| !is_pattern && it.contains(&file));
                if !(is_pattern && is_named || files.contains(&file)) {
                    files.push(file);
                }
            }
        }
        let text = |entry: &Value, key| {
            entry
                .get(key)
                .and_then(Value::scalar_text)
                .unwrap_or_default()
        };
        let mut file_parameters = Vec::new();
        for entry in settings.items_at(&["fileParameters"]) {
            let found = locate(source, own, &text(entry, "path"))?
                .into_iter()
                .next();
            file_parameters.extend(found.map(|file| (text(entry, "name"), file)));
        }
        let parameters = settings.items_at(&["parameters"]).iter().map(|entry| {
            let value = escape_commas(&source.environment.expand(&text(entry, "value")));
            (
                format!("{}={value}", text(entry, "name")),
                entry.is_true_at(&["forceString"]),
            )
        });
        let mut parameters = Vec::from_iter(parameters);
        parameters.sort_by_key(|(_, is_text)| *is_text);
        Ok(Self {
            files,
            ignores_missing_files: settings.is_true_at(&["ignoreMissingValueFiles"]),
            inline: match settings
                .get("valuesObject")
                .filter(|it| it.as_map().is_some())
            {
                Some(object) => object.expose().to_string(),
                None => text(settings, "values").into(),
            },
            parameters,
            file_parameters,
        })
    }

    /// The files of values that the repository has.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(|file| match file {
            File::InRepository(path) => Some(&**path).filter(|it| it.exists()),
            File::InChart(_) => None,
        })
    }

    /// Whether any has one of these words.
    pub(super) fn mention(&self, words: &[&str]) -> bool {
        let files = self.files.iter().filter_map(|file| file.text(None).ok()?);
        (files.chain([self.inline.clone()])).any(|text| words.iter().any(|it| text.contains(it)))
    }

    /// The values, and the places of those that a parameter has made integers.
    pub(super) fn merge(&self, chart: &Chart, is_helm_3: bool) -> Result<(Value, Vec<FieldPath>)> {
        let mut merged = ByHelm::new();
        let missing = |file: &File| {
            let name = file.path().display();
            format!("its file {name} does not exist\nCorrect the path, or add the file.")
        };
        for file in &self.files {
            let text = file.text(Some(chart))?;
            let text = text.or(self.ignores_missing_files.then(String::new));
            let text = text.with_context(|| missing(file))?;
            merged.merge_file(&text, input::in_file(file.path(), documents(&text))?);
        }
        merged.merge_file(
            &self.inline,
            documents(&self.inline).context("helm.values")?,
        );
        let (helm_4, helm_3) = merged.into_values();
        let mut values = helm_3.filter(|_| is_helm_3).unwrap_or(helm_4);
        let mut integers = Vec::new();
        for (assignment, is_text) in &self.parameters {
            let places = if *is_text {
                set::assign_texts(&mut values, assignment)
            } else {
                set::assign(&mut values, assignment, &|text| Ok(text.to_owned()))
            };
            integers.extend(places.context("helm.parameters")?);
        }
        for (name, file) in &self.file_parameters {
            let text = file.text(Some(chart))?.with_context(|| missing(file))?;
            set::assign_value(&mut values, name, text.as_str().into())?;
        }
        Ok((values, integers))
    }
}

impl File {
    fn path(&self) -> &Path {
        let (Self::InRepository(path) | Self::InChart(path)) = self;
        path
    }

    fn text(&self, chart: Option<&Chart>) -> Result<Option<String>> {
        match self {
            Self::InRepository(path) => path.exists().then(|| input::read_text(path)).transpose(),
            Self::InChart(path) => {
                let found = chart.and_then(|chart| chart.files().find(|(it, _)| it == path));
                found
                    .map(|(_, bytes)| input::decode(bytes.to_vec()))
                    .transpose()
            }
        }
    }
}

fn documents(text: &str) -> Result<Vec<Value>> {
    let documents = Vec::from_iter(input::documents(text)?.into_iter().map(|it| it.value));
    let is_map = |it: &Value| matches!(it, Value::Map(_) | Value::Null);
    anyhow::ensure!(documents.iter().all(is_map), "values must be a map");
    Ok(documents)
}

/// A comma is a part of the value, unless that is a list in braces.
fn escape_commas(value: &str) -> String {
    if value.starts_with('{') && value.ends_with('}') {
        return value.to_owned();
    }
    value.replace("\\,", ",").replace(',', "\\,")
}
