//! Finds the words in a text that name a credential, and hides what follows, whatever separates the
//! two. This knows no file format.

use std::ops::Range;

use super::extent::{self, BLANKS, behind, is_name_character};
use super::name::{Name, PAIR_LENGTH, Target};
use super::{Found, offset_of, runs};
use crate::secrets::{Label, Naming, names};
use crate::value::Value;

pub(super) fn find(text: &str) -> Vec<Found> {
    if !names::may_name_a_credential(text) {
        return Vec::new();
    }
    let mut scanner = Scanner {
        text,
        ..Scanner::default()
    };
    let (mut found, mut done) = (Vec::new(), 0);
    for word in runs(text, is_name_character) {
        if word.start < done {
            continue;
        }
        let Some(name) = scanner.name_at(word) else {
            continue;
        };
        match scanner.target_of(&name) {
            Some(Target::Text(value)) => {
                let start = offset_of(value, text);
                done = start + value.len();
                if name.label.hides(value) {
                    found.push(Found {
                        span: start..done,
                        naming: name.certainty(),
                    });
                }
            }
            Some(Target::Fields(fields)) => {
                let end = offset_of(fields, text) + fields.len();
                scanner.sections.push((end, name.label));
            }
            None => {}
        }
    }
    found
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    /// How far the two fields below have been brought.
    position: usize,
    line_start: usize,
    open_quote: Option<char>,
    /// The maps named like a credential that the scanner is in, each with its end.
    sections: Vec<(usize, Label<'a>)>,
}

impl<'a> Scanner<'a> {
    fn advance(&mut self, to: usize) {
        let bytes = self.text.as_bytes();
        for at in self.position..to {
            let previous = at.checked_sub(1).map_or(b' ', |at| bytes[at]);
            match char::from(bytes[at]) {
                '\n' => (self.line_start, self.open_quote) = (at + 1, None),
                _ if previous == b'\\' => {}
                quote if self.open_quote == Some(quote) => self.open_quote = None,
                quote @ ('"' | '\'') if !previous.is_ascii_alphanumeric() => {
                    self.open_quote.get_or_insert(quote);
                }
                _ => {}
            }
        }
        self.position = self.position.max(to);
    }

    fn name_at(&mut self, span: Range<usize>) -> Option<Name<'a>> {
        let (word, after) = (&self.text[span.clone()], &self.text[span.end..]);
        while self
            .sections
            .pop_if(|(end, _)| *end <= span.start)
            .is_some()
        {}
        let recent = behind(&self.text[..span.start], 64);
        let label = match self.sections.last() {
            Some((_, section)) if extent::is_entry(&self.text[span.start..]) && word != "key" => {
                section.field(&Value::Null, word)
            }
            _ if word.eq_ignore_ascii_case("by")
                && recent.to_lowercase().contains("identified") =>
            {
                Label::named("password")
            }
            _ if word.eq_ignore_ascii_case("key")
                && after.trim_start_matches(BLANKS).starts_with([':', '='])
                && recent.strip_suffix(' ').is_some_and(|words| {
                    words.ends_with(char::is_alphabetic) && names::has_secret_key(words)
                }) =>
            {
                Label::named("token")
            }
            _ => Label::named(word),
        };
        if label.naming <= Naming::Plain || word.ends_with('.') {
            return None;
        }
        self.advance(span.start);
        Some(Name {
            word,
            label,
            before: behind(&self.text[self.line_start..span.start], PAIR_LENGTH),
            after,
        })
    }

    fn target_of(&mut self, name: &Name<'a>) -> Option<Target<'a>> {
        if name.before_namespace().ends_with("</") {
            return None;
        }
        if name.is_in_a_name_field() && name.sign().0.is_none() {
            return name.neighbour();
        }
        self.advance(offset_of(name.sign().1, self.text));
        name.target(self.open_quote)
    }
}
