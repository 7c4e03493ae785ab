//! Reads the files that users write for driftsift into structs, with errors that help.

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;

use super::json::without_values;
use super::yaml::Outline;
use crate::value::{Path, Step, Value};

/// The one document of a text; an empty map if there is none.
pub(crate) fn single_document(text: &str) -> Result<Value> {
    let mut documents = super::documents(text)?.into_iter();
    match (documents.next(), documents.next()) {
        (_, Some(second)) => bail!(
            "line {}: a second document starts here; merge the two",
            second.line
        ),
        (Some(document), None) => Ok(document.value),
        (None, None) => Ok(Value::empty_map()),
    }
}

/// `text` is what `value` was read from, and gives errors their line.
pub(crate) fn deserialize<T: DeserializeOwned>(value: &Value, text: &str) -> Result<T> {
    serde_path_to_error::deserialize(value.expose()).map_err(|error| {
        let mut path = Path::default();
        for segment in error.path() {
            match segment {
                Segment::Seq { index } => path.push(Step::index(*index)),
                Segment::Map { key } => path.push(Step::Field(key.into())),
                Segment::Enum { .. } | Segment::Unknown => {}
            }
        }
        let message = error.inner().to_string();
        error_at(
            text,
            &path,
            &unknown_key(&message).unwrap_or_else(|| without_values(&message)),
        )
    })
}

pub(crate) fn error_at(text: &str, path: &Path, message: &str) -> anyhow::Error {
    let line = Outline::all(text)
        .first()
        .map_or(1, |outline| outline.locate(path).line);
    match path.is_empty() {
        true => anyhow!("line {line}: {message}"),
        false => anyhow!("line {line}, at {}: {message}", path.spell(str::to_owned)),
    }
}

fn unknown_key(message: &str) -> Option<String> {
    let mut names = message
        .strip_prefix("unknown field ")?
        .split('`')
        .skip(1)
        .step_by(2);
    let unknown = names.next()?;
    let known: Vec<&str> = names.collect();
    Some(match closest(unknown, known.iter().copied()) {
        Some(meant) => format!("unknown key `{unknown}`; did you mean `{meant}`?"),
        None => format!(
            "unknown key `{unknown}`; the keys here are {}",
            known.join(", ")
        ),
    })
}

/// The candidate that `typed` is most likely a slip for.
pub(crate) fn closest<'a>(
    typed: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    const ALIKE: f64 = 0.8;
    candidates
        .map(|candidate| {
            (
                strsim::jaro_winkler(&typed.to_lowercase(), &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|(likeness, _)| *likeness >= ALIKE)
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|(_, candidate)| candidate)
}
