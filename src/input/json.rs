//! JSON, with errors that name the place and quote no value.

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::error::Category;

use super::Document;

/// Reads the one JSON value in a text.
pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    let (value, rest) = parse_first(text)?;
    ensure!(
        !skip_preamble(rest).starts_with('{'),
        "it holds more than one JSON value; put each in a file of its own"
    );
    Ok(value)
}

/// Reads the first JSON value in a text, and returns what follows it.
pub(crate) fn parse_first<'a, T: Deserialize<'a>>(text: &'a str) -> Result<(T, &'a str)> {
    let json = skip_preamble(text);
    let mut stream = serde_json::Deserializer::from_str(json).into_iter();
    match stream.next() {
        Some(Ok(value)) => Ok((value, &json[stream.byte_offset()..])),
        Some(Err(error)) => Err(explain(&error, lines_before(text, json))),
        None => Err(anyhow!(
            "it is empty; check that the command that wrote it succeeded"
        )),
    }
}

/// Reads JSON values that follow one another, as kubectl does.
pub(super) fn documents(text: &str) -> Result<Vec<Document>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    let (mut documents, mut line) = (Vec::new(), 1);
    loop {
        let start = stream.byte_offset();
        let Some(value) = stream.next() else {
            return Ok(documents);
        };
        let value = value.map_err(|error| explain(&error, 0))?;
        let read = &text[start..stream.byte_offset()];
        documents.push(Document {
            repeated_key: None,
            value,
            line: line + lines_before(read, read.trim_start()),
        });
        line += lines_before(read, "");
    }
}

/// Reads each object that starts a line, on however many lines it is. Other lines are messages.
pub(crate) fn objects<'a, T: Deserialize<'a>>(text: &'a str) -> impl Iterator<Item = Result<T>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        while !rest.starts_with('{') {
            rest = rest.split_once('\n')?.1;
        }
        let json = std::mem::take(&mut rest);
        let mut stream = serde_json::Deserializer::from_str(json).into_iter();
        let object = stream
            .next()?
            .inspect(|_| rest = &json[stream.byte_offset()..]);
        Some(object.map_err(|error| explain(&error, lines_before(text, json))))
    })
}

/// Passes over the warnings that a CLI prints before its JSON when both streams go to one file.
pub(crate) fn skip_preamble(text: &str) -> &str {
    const LONGEST_PREAMBLE: usize = 200;
    let mut rest = text.trim_start();
    for line in text
        .trim_start()
        .split_inclusive('\n')
        .take(LONGEST_PREAMBLE)
    {
        if line.starts_with('{') {
            return rest;
        }
        if is_data(line) {
            break;
        }
        rest = &rest[line.len()..];
    }
    text.trim_start()
}

/// Whether a line is part of a YAML document or of a JSON value, and so no message.
fn is_data(line: &str) -> bool {
    const YAML: [&str; 7] = [
        "---",
        "apiVersion:",
        "kind:",
        "metadata:",
        "items:",
        "spec:",
        "data:",
    ];
    let opens_a_list = |rest: &str| rest.is_empty() || rest.starts_with(['{', '"']);
    let content = line.trim();
    YAML.iter().any(|start| line.starts_with(start))
        || content.starts_with(['"', '}', ']'])
        || content.starts_with("- apiVersion:")
        || content
            .strip_prefix('[')
            .map(str::trim_start)
            .is_some_and(opens_a_list)
}

fn lines_before(text: &str, suffix: &str) -> usize {
    text.as_bytes()[..text.len() - suffix.len()]
        .iter()
        .filter(|byte| **byte == b'\n')
        .count()
}

pub(crate) fn explain(error: &serde_json::Error, lines_skipped: usize) -> anyhow::Error {
    let line = error.line() + lines_skipped;
    // Compact JSON is one line. The others may have been read with less indentation than they have.
    let place = match error.line() {
        1 => format!("line {line}, column {}", error.column()),
        _ => format!("line {line}"),
    };
    let message = error.to_string();
    let message = without_values(
        message
            .rsplit_once(" at line ")
            .map_or(&message, |(message, _)| message),
    );
    match error.classify() {
        Category::Eof => anyhow!("{place}: the JSON is truncated; write the file again, whole"),
        _ if message.contains("recursion limit") => {
            anyhow!("{place}: the nesting is deeper than the limit of 128 levels")
        }
        Category::Data => anyhow!("{place}: {message}"),
        _ => anyhow!("{place}: this is not valid JSON: {message}"),
    }
}

/// serde quotes the offending value, which may be a secret.
pub(super) fn without_values(message: &str) -> String {
    let quotes_a_value = ["invalid type", "invalid value", "unknown variant"]
        .iter()
        .any(|start| message.starts_with(start));
    match message.rsplit_once(", expected ") {
        Some((_, expected)) if quotes_a_value => format!("expected {}", in_plain_words(expected)),
        _ => message.to_owned(),
    }
}

fn in_plain_words(expected: &str) -> &str {
    match expected {
        "a string" => "text; put quotes round a number or a word such as `on`",
        "a sequence" => "a list, such as [one, two]",
        "i64" | "u32" | "usize" => "a whole number, without quotes",
        _ if expected.starts_with("struct ") => "a map of keys and values",
        other => other,
    }
}
