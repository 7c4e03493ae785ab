//! A text with the parts of it that must not be shown.

use std::collections::HashSet;
use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::MASK;
use super::reason::{self, Reason};
use crate::secrets::text::{offset_of, span_of};

/// Stands for a secret that the old text did not have, so that a reader sees which one changed.
pub(super) const NEW_MASK: &str = "[new secret]";

#[derive(Clone)]
pub(super) struct Span {
    pub range: Range<usize>,
    pub reason: Reason,
    /// Whether a name before it gave it away, as that name will give away whatever replaces it.
    pub is_named: bool,
}

pub(super) struct Masked<'a> {
    text: &'a str,
    /// In order, and apart.
    spans: Vec<Span>,
}

impl<'a> Masked<'a> {
    pub(super) fn new(text: &'a str, mut found: Vec<Span>) -> Self {
        found.sort_by_key(|span| (span.range.start, !span.is_named));
        let mut spans: Vec<Span> = Vec::new();
        for span in found.into_iter().filter(|span| !span.range.is_empty()) {
            match spans.last_mut() {
                Some(last) if span.range.start <= last.range.end => {
                    last.is_named &= span.range.end <= last.range.end;
                    last.range.end = last.range.end.max(span.range.end);
                }
                _ => spans.push(span),
            }
        }
        Self { text, spans }
    }

    pub(super) fn with(mut self, more: impl Iterator<Item = Span>) -> Self {
        self.spans.extend(more);
        Self::new(self.text, self.spans)
    }

    /// Each secret, and why it is one.
    pub(super) fn secrets(&self) -> impl Iterator<Item = (&'a str, Reason)> {
        let text = self.text;
        (self.spans.iter()).map(move |span| (&text[span.range.clone()], span.reason))
    }

    /// What stands where the other text has a secret. A line that is hidden only because it could
    /// not be paired with one is left out.
    pub(super) fn replacing(&self) -> impl Iterator<Item = &'a str> {
        let spans = self.spans.iter().filter(|span| {
            span.reason == reason::REPLACES
                && (!self.lead_of(span).trim().is_empty() || !self.text.contains('\n'))
        });
        spans.map(|span| &self.text[span.range.clone()])
    }

    /// Why nothing is left of the text, if nothing is.
    pub(super) fn as_a_whole(&self) -> Option<Reason> {
        let (secret, reason) = self.secrets().next()?;
        (secret.trim() == self.text.trim()).then_some(reason)
    }

    pub(super) fn show(&self) -> String {
        self.show_with(|_| MASK)
    }

    fn show_with(&self, mask_of: impl Fn(&str) -> &'static str) -> String {
        let (mut shown, mut done) = (String::new(), 0);
        for Span { range, .. } in &self.spans {
            shown += &self.text[done..range.start];
            // JSON stays JSON if a number or a list gives way to a string.
            let is_json = shown.trim_end().ends_with("\":")
                && self.text[range.end..].trim_start().starts_with([',', '}']);
            let quote = if is_json { "\"" } else { "" };
            shown.extend([quote, mask_of(&self.text[range.clone()]), quote]);
            done = range.end;
        }
        shown + &self.text[done..]
    }

    /// The newer of two texts, in which each secret that has changed says so.
    pub(super) fn show_after(&self, older: &Self) -> String {
        let old: HashSet<&str> = older.secrets().map(|(secret, _)| secret).collect();
        self.show_with(|secret| {
            if old.is_empty() || old.contains(secret) {
                MASK
            } else {
                NEW_MASK
            }
        })
    }

    /// What takes a secret's place is most likely another secret, which we may not know. So each of
    /// two versions of a text loses what stands where the other has a secret.
    pub(super) fn align(old: Self, new: Self) -> (Self, Self) {
        let mut spans = [old.spans.clone(), new.spans.clone()];
        if spans.iter().flatten().any(|span| !span.is_named) {
            let [old_lines, new_lines] =
                [&old, &new].map(|side| Vec::from_iter(side.text.split('\n')));
            for edit in similar::capture_diff_slices(Algorithm::Patience, &old_lines, &new_lines) {
                if let (DiffTag::Replace, removed, added) = edit.as_tag_tuple() {
                    let (removed, added) = (&old_lines[removed], &new_lines[added]);
                    spans[0].extend(new.replacements(added, &old, removed));
                    spans[1].extend(old.replacements(removed, &new, added));
                }
            }
        }
        let [in_old, in_new] = spans;
        (Self::new(old.text, in_old), Self::new(new.text, in_new))
    }

    /// The spans that reach into a line.
    fn spans_in(&self, line: &str) -> &[Span] {
        let start = offset_of(line, self.text);
        let first = self.spans.partition_point(|span| span.range.end <= start);
        let end = (self.spans).partition_point(|span| span.range.start < start + line.len());
        &self.spans[first..end.max(first)]
    }

    /// The few words before a span, on its line.
    fn lead_of(&self, span: &Span) -> &'a str {
        const LENGTH: usize = 24;
        let start = self
            .text
            .ceil_char_boundary(span.range.start.saturating_sub(LENGTH));
        let lead = &self.text[start..span.range.start];
        lead.rsplit('\n').next().unwrap_or(lead)
    }

    /// What `other` has, in `others`, in place of the secrets in `lines`.
    fn replacements(&self, lines: &[&str], other: &Self, others: &[&str]) -> Vec<Span> {
        /// With more lines than this, to pair them would take too long, and all are hidden.
        const MOST_TO_PAIR: usize = 500;
        let in_others = || others.iter().flat_map(|line| other.spans_in(line));
        let kept: HashSet<&str> = in_others()
            .map(|span| &other.text[span.range.clone()])
            .collect();
        // Where the other text has a secret after the same words, the replacement is known already.
        let leads: HashSet<&str> = in_others().map(|span| other.lead_of(span)).collect();
        let is_gone = |span: &&Span| {
            !span.is_named
                && !kept.contains(&self.text[span.range.clone()])
                && !leads.contains(self.lead_of(span))
        };
        let mut found: Vec<&str> = Vec::new();
        let mut has_unpaired_line = false;
        for line in lines {
            let mut gone = self.spans_in(line).iter().filter(is_gone);
            let Some(first) = gone.next() else { continue };
            let (start, last) = (
                offset_of(line, self.text),
                gone.next_back().unwrap_or(first),
            );
            let before = &line[..first.range.start.saturating_sub(start)];
            let after = &line[line.len().min(last.range.end - start)..];
            let count = found.len();
            match others {
                [only] => found.push(between(only, before, after)),
                _ if others.len() > MOST_TO_PAIR || before.trim().is_empty() => {}
                _ => found.extend(
                    (others.iter().filter(|other| other.starts_with(before)))
                        .map(|other| between(other, before, after)),
                ),
            }
            has_unpaired_line |= found.len() == count;
        }
        if has_unpaired_line {
            found = others.iter().map(|line| line.trim()).collect();
        }
        let span = |part: &str| Span {
            range: span_of(part, other.text),
            reason: reason::REPLACES,
            is_named: false,
        };
        found.into_iter().map(span).collect()
    }
}

/// What is left of a line without the start that it shares with `before` and the end that it
/// shares with `after`. A word that is shared only in part stays whole.
fn between<'a>(line: &'a str, before: &str, after: &str) -> &'a str {
    let length = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        let same = pairs.take_while(|(left, right)| left == right);
        same.map(|(character, _)| character.len_utf8()).sum()
    };
    let mut start = length(&mut line.chars().zip(before.chars()));
    if start < before.len() {
        start = line[..start].trim_end_matches(char::is_alphanumeric).len();
    }
    let rest = &line[start..];
    let mut end = length(&mut rest.chars().rev().zip(after.chars().rev()));
    if end < after.len() {
        end = rest[rest.len() - end..]
            .trim_start_matches(char::is_alphanumeric)
            .len();
    }
    &rest[..rest.len() - end]
}
