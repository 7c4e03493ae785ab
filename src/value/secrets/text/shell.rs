//! The words of a command in a script. The script may itself stand inside quotes, as after `sh -c`,
//! so a quote that ends a word ends the command.

use super::extent::{self, QUOTES};
use super::offset_of;

/// How far a command is followed, in bytes and in words. Any word of a long line may start one, so
/// time would be quadratic without these.
const LONGEST_COMMAND: usize = 8000;
pub(crate) const MOST_WORDS: usize = 32;

/// The words of the command that the text starts with, and the text after them.
pub(super) fn command(text: &str) -> (Vec<&str>, &str) {
    let (mut words, mut rest) = (Vec::new(), extent::ahead(text, LONGEST_COMMAND));
    loop {
        rest = rest.trim_start_matches(extent::BLANKS);
        if let Some(next) = rest.strip_prefix("\\\n").or(rest.strip_prefix("\\\r\n")) {
            rest = next;
            continue;
        }
        let (word, next) = rest.split_at(length_of_word(rest));
        words.extend(Some(word).filter(|word| !word.is_empty()));
        if word.is_empty() || words.len() == MOST_WORDS || !next.starts_with([' ', '\t', '>']) {
            return (words, next);
        }
        rest = next;
    }
}

/// The words of that command and of those that it pipes into, with each `|` as a word.
pub(super) fn pipeline(text: &str) -> Vec<&str> {
    let (mut words, mut rest) = command(text);
    while words.len() < MOST_WORDS && rest.starts_with('|') && !rest.starts_with("||") {
        let (more, next) = command(rest[1..].trim_start());
        words.push(&rest[..1]);
        words.extend(more);
        rest = next;
    }
    words
}

pub(super) fn unquoted(word: &str) -> &str {
    extent::quoted(word).unwrap_or(word)
}

fn length_of_word(text: &str) -> usize {
    let mut at = 0;
    while let Some(character) = text[at..].chars().next() {
        let (word, rest) = text.split_at(at);
        let may_open_a_quote = word.is_empty()
            || word.ends_with(['=', ':', '<', '>'])
            || at == 2 && word.starts_with('-');
        if let Some(inside) = may_open_a_quote.then(|| extent::quoted(rest)).flatten() {
            let quote = &rest[..offset_of(inside, rest)];
            at += quote.len() + inside.len();
            at += usize::from(text[at..].starts_with(quote)) * quote.len();
            continue;
        }
        at += character.len_utf8();
        let goes_on = text[at..].starts_with(char::is_alphanumeric);
        let is_end = match character {
            '|' => true,
            ';' => !goes_on,
            '&' => text[at..].starts_with('&'),
            '>' => word.ends_with(QUOTES),
            _ => character.is_whitespace() || QUOTES.contains(&character) && !goes_on,
        };
        if is_end {
            return word.len();
        }
    }
    text.len()
}
