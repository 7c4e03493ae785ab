//! Cuts a text at its `---` lines, so that an edit to one document of hundreds reads only that one.

use std::ops::Range;

use crate::input::documents;

/// Such a line starts a document wherever it stands, even inside a quoted text.
pub(super) fn sections(text: &str) -> Vec<Range<usize>> {
    let markers = text
        .match_indices("\n---")
        .filter(|(at, marker)| text[at + marker.len()..].starts_with([' ', '\t', '\r', '\n']));
    let starts = markers.map(|(at, _)| at + 1);
    let cuts = Vec::from_iter([0].into_iter().chain(starts).chain([text.len()]));
    cuts.windows(2).map(|cut| cut[0]..cut[1]).collect()
}

/// The section of each document that is not empty. None if one cannot be read by itself.
pub(super) fn of_documents(text: &str) -> Option<Vec<usize>> {
    let mut found = Vec::new();
    for (number, section) in sections(text).into_iter().enumerate() {
        match documents(&text[section]).ok()?.len() {
            0 => {}
            1 => found.push(number),
            _ => return None,
        }
    }
    Some(found)
}
