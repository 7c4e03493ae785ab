//! The values that a helmfile takes from the environment or from its command line. They differ from
//! run to run, so no commit accounts for them. helmfile does not say where a value came from, so
//! they are known by their text.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::{DirEntry, WalkDir};

use super::command::Deploy;
use crate::input;
use crate::tools::helm::engine::{set, values};
use crate::value::{FieldPath, Value};

/// A shorter text counts only where it is the whole value.
const SHORTEST_PART: usize = 4;

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\b(?:env|requiredEnv)\s+["`](\w+)["`]"#).expect("the pattern is valid")
});

#[derive(Default)]
pub(super) struct PerRun {
    texts: Vec<String>,
    /// Those that `--set` names.
    places: Vec<FieldPath>,
}

impl PerRun {
    pub(super) fn of(deploy: &Deploy) -> Self {
        let mut found = Self::default();
        for (flag, text) in deploy.assignments() {
            let mut assigned = Value::empty_map();
            let places = set::assign_texts(&mut assigned, text).unwrap_or_default();
            match flag {
                "--set" => found.places.extend(places),
                _ => assigned.for_each_scalar("", &mut |_, scalar| {
                    found.texts.extend(scalar.as_str().map(str::to_owned));
                }),
            }
        }
        let folder = deploy.file.parent().unwrap_or(Path::new(""));
        let is_open =
            |it: &DirEntry| !matches!(it.file_name().to_str(), Some(".git" | "node_modules"));
        let is_template = |it: &DirEntry| {
            let ending = it.path().extension().and_then(|it| it.to_str());
            it.file_type().is_file() && matches!(ending, Some("gotmpl" | "yaml" | "yml"))
        };
        let entries = WalkDir::new(Path::new(".").join(folder)).into_iter();
        for entry in entries.filter_entry(is_open).flatten().filter(is_template) {
            let text = input::read_text(entry.path()).unwrap_or_default();
            let named = VARIABLE.captures_iter(&text);
            found
                .texts
                .extend(named.filter_map(|it| deploy.variable(&it[1])));
        }
        found
    }

    pub(super) fn places_in(&self, values: &Value) -> Vec<FieldPath> {
        let has_one = |value: &str| {
            let mut texts = self.texts.iter();
            texts.any(|text| value == text || text.len() >= SHORTEST_PART && value.contains(text))
        };
        [
            self.places.clone(),
            values::places_of_texts(values, has_one),
        ]
        .concat()
    }
}
