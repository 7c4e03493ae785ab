//! Files as people have them, turned into text and then into values, within stated limits.

pub(crate) mod json;
mod path;
mod printed;
mod text;
pub(crate) mod typed;
pub(crate) mod yaml;

use std::path::Path;

use anyhow::Result;

pub(crate) use path::tidy;
pub(crate) use printed::{is_error, read_printed, read_printed_json, without_messages};
pub(crate) use text::{
    MIB, NotUtf8, STREAM_LIMIT, decode, numbered_lines, read_limited, read_text,
};
pub(crate) use yaml::Document;

/// The documents of a text in either JSON or YAML.
pub(crate) fn documents(text: &str) -> Result<Vec<Document>> {
    if !text.trim_start().starts_with(['{', '[']) {
        return yaml::documents(text);
    }
    // YAML in flow style starts the same way.
    json::documents(text).or_else(|error| yaml::documents(text).map_err(|_| error))
}

/// What to call a file in a message.
pub(crate) fn name_of(path: &Path) -> String {
    if is_stdin(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Puts the file's name before an error about its content.
pub(crate) fn in_file<T>(path: &Path, result: Result<T>) -> Result<T> {
    result.map_err(|error| error.context(name_of(path)))
}
