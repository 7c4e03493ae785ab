//! The report as JSON that is safe to print in a CI log.

use super::{Report, is_invisible};

pub(crate) fn render(report: &Report) -> String {
    escape_invisible(&serde_json::to_string_pretty(report).unwrap_or_default()) + "\n"
}

/// The same JSON, with nothing in it that acts on a terminal or a runner.
pub(super) fn escape_invisible(json: &str) -> String {
    let mut safe = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        if character != '\n' && is_invisible(character) {
            safe += &format!("\\u{:04x}", u32::from(character))
        } else {
            safe.push(character)
        }
    }
    // GitHub's runner obeys `##[` anywhere in a line. It can only be inside a string.
    safe.replace("##[", "#\\u0023[")
}
