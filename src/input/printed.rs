//! Files that another program printed. With `2>&1`, its messages are in there too. A warning is
//! left out. An error is refused, since whatever the program did not print would seem not to exist.

use std::path::Path;

use anyhow::{Result, bail};

use super::text::read_less_indented;
use super::{in_file, read_text};

/// How kubectl, Helm and Pulumi start a message. No Kubernetes object has such a key at its top.
const WARNINGS: [&str; 7] = [
    "WARNING: ",
    "Warning: ",
    "warning: ",
    "coalesce.go:",
    "walk.go:",
    // That something was not found is an answer, and no failure.
    "No resources found",
    "Error from server (NotFound)",
];
const ERRORS: [&str; 6] = [
    "Error from server",
    "Error: ",
    "error: ",
    "ERROR: ",
    "fatal: ",
    "panic: ",
];

pub(crate) fn read_printed(path: &Path) -> Result<String> {
    in_file(path, without_messages(read_text(path)?))
}

/// The same for what can only be JSON, and may be very large.
pub(crate) fn read_printed_json(path: &Path) -> Result<String> {
    in_file(path, without_messages(read_less_indented(path)?))
}

/// Blanks the warnings, so that the other lines keep their numbers.
pub(crate) fn without_messages(text: String) -> Result<String> {
    if !has_line_that_starts_with_a_letter(&text) {
        return Ok(text);
    }
    if let Some(index) = text.lines().position(is_error) {
        // The message is not quoted, since it may hold a secret.
        bail!(
            "line {}: the command that wrote this reported an error, so the rest may be \
             incomplete\nFix that error, and run the command again.",
            index + 1
        );
    }
    if !text.lines().any(is_warning) {
        return Ok(text);
    }
    let lines = text.split('\n');
    Ok(Vec::from_iter(lines.map(|line| if is_warning(line) { "" } else { line })).join("\n"))
}

/// Every message does, and no line of JSON. A state has millions of lines, so this has no early
/// exit, which lets the compiler test many bytes at once.
fn has_line_that_starts_with_a_letter(text: &str) -> bool {
    let pairs = text
        .bytes()
        .zip(text.as_bytes().get(1..).unwrap_or_default());
    let is_first = text.starts_with(|first: char| first.is_ascii_alphabetic());
    pairs.fold(is_first, |found, (byte, next)| {
        found | ((byte == b'\n') & next.is_ascii_alphabetic())
    })
}

pub(crate) fn is_error(line: &str) -> bool {
    ERRORS.iter().any(|start| line.starts_with(start)) && !is_warning(line)
}

fn is_warning(line: &str) -> bool {
    // Such as `W0102 15:04:05.000000`.
    let is_log = matches!(line.as_bytes(), [b'I' | b'W' | b'E', a, b, c, d, b' ', _, _, b':', ..]
        if [a, b, c, d].iter().all(|byte| byte.is_ascii_digit()));
    is_log || WARNINGS.iter().any(|start| line.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_keep_their_numbers() {
        let text = without_messages("Warning: old\r\n\n{}\nNo resources found\n".to_owned());
        assert_eq!(text.unwrap(), "\n\n{}\n\n");
    }

    #[test]
    fn data_is_never_taken_for_a_message() {
        let text = "data:\n  log: |\n    Warning: low\n    Error: empty\n";
        assert_eq!(without_messages(text.to_owned()).unwrap(), text);
    }
}
