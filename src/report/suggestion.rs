//! GitHub commits a suggestion as it stands, so one that would need a mask or an escape is left out.

use std::ops::Range;

use super::keep::elision::has_several_values;
use super::markdown::escape::fence;
use super::{Redactor, Suggestion};

impl Suggestion {
    /// The ranges count from zero: the lines to replace, and those of the new text that replace them.
    pub(crate) fn new(
        file: &str,
        [old, new]: [Range<usize>; 2],
        text: &str,
        redactor: &Redactor,
    ) -> Option<Self> {
        let masked = redactor.lines(text).concat();
        let [lines, masked] = [text, &masked].map(|text| {
            let lines = text.lines().skip(new.start).take(new.len());
            Vec::from_iter(lines.map(str::to_owned))
        });
        // A secret beside the edit may be too short to be known by its text.
        let is_plain = lines == masked && !lines.iter().any(|line| has_several_values(line));
        is_plain.then(|| Self {
            file: redactor.name(file),
            first_line: old.start + 1,
            last_line: old.end,
            lines,
        })
    }

    pub(crate) fn markdown(&self) -> Option<String> {
        let block = fence("suggestion", self.lines.iter().cloned());
        let inside = block.lines().skip(1).take(self.lines.len());
        inside
            .eq(&self.lines)
            .then(|| format!("To keep the cluster's value:\n\n{block}"))
    }
}
