//! The words of a command in a script. The script may itself stand inside quotes, as after `sh -c`,
//! so a quote may close what was opened before the command.

use super::extent::{self, QUOTES};
use super::offset_of;

/// How far a command is followed, in bytes, and in words where any word of a long line may start
/// another. Time would be quadratic without these.
const LONGEST_COMMAND: usize = 8000;
pub(crate) const MOST_WORDS: usize = 32;

/// The words of the command that the text starts with, and the text after them.
pub(super) fn command(text: &str, most_words: usize) -> (Vec<&str>, &str) {
    let (mut words, mut rest) = (Vec::new(), extent::ahead(text, LONGEST_COMMAND));
    loop {
        rest = rest.trim_start_matches(extent::BLANKS);
        if let Some(next) = rest.strip_prefix("\\\n").or(rest.strip_prefix("\\\r\n")) {
            rest = next;
            continue;
        }
        let (word, next) = rest.split_at(length_of_word(rest));
        words.extend(Some(word).filter(|word| !word.is_empty()));
        // A quote that seems never to close takes the backslash of a continued line with it.
        let next_line = next.strip_prefix('\n').filter(|_| word.ends_with('\\'));
        rest = next_line.unwrap_or(next).trim_start_matches(QUOTES);
        let is_stuck = word.is_empty() && rest.len() == next.len();
        if is_stuck || words.len() == most_words {
            return (words, rest);
        }
    }
}

/// The words of a command if each blank starts one. Where quotes are nested or escaped, no reading
/// of them is sure, and a wrong one would take a flag for quoted text.
pub(super) fn words_at_blanks(command: &str) -> Vec<&str> {
    const LONGEST_WORD: usize = 200;
    let pieces = command
        .split_whitespace()
        .filter(|it| !it.trim_matches('\\').is_empty());
    let words = pieces.map(|piece| {
        let rest = extent::ahead(&command[offset_of(piece, command)..], LONGEST_WORD);
        &rest[..length_of_word(rest)]
    });
    words.collect()
}

/// The words of that command and of those that it pipes into, with each `|` as a word.
pub(super) fn pipeline(text: &str) -> Vec<&str> {
    let (mut words, mut rest) = command(text, MOST_WORDS);
    while words.len() < MOST_WORDS && rest.starts_with('|') && !rest.starts_with("||") {
        let (more, next) = command(rest[1..].trim_start(), MOST_WORDS);
        words.push(&rest[..1]);
        words.extend(more);
        rest = next;
    }
    words
}

/// What is inside the quotes, unless the word goes on after them.
pub(super) fn unquoted(word: &str) -> &str {
    let after = |inside: &str| &word[offset_of(inside, word) + inside.len()..];
    let inside = extent::quoted(word).filter(|it| !after(it).contains(char::is_alphanumeric));
    inside.unwrap_or(word)
}

/// Whether nothing but quotes is left of a word. They then close what was opened before it.
fn ends_a_word(rest: &str) -> bool {
    const MOST_QUOTES: usize = 8;
    let mut next = rest.chars().take(MOST_QUOTES);
    let next = next.find(|it| *it != '\\' && !QUOTES.contains(it));
    next.is_none_or(|it| it.is_whitespace() || ",;)]}|&>".contains(it))
}

fn length_of_word(text: &str) -> usize {
    let mut at = 0;
    while let Some(character) = text[at..].chars().next() {
        let (word, rest) = text.split_at(at);
        let may_open_a_quote = word.is_empty()
            || word.ends_with(['=', ':', '<', '>'])
            || at == 2 && word.starts_with('-')
            || !ends_a_word(rest);
        if let Some(inside) = may_open_a_quote.then(|| extent::quoted(rest)).flatten() {
            let quote = &rest[..offset_of(inside, rest)];
            at += quote.len() + inside.len();
            at += usize::from(text[at..].starts_with(quote)) * quote.len();
            continue;
        }
        if let Some(substitution) = extent::substitution(rest) {
            at += substitution.len();
            continue;
        }
        at += character.len_utf8();
        let goes_on = text[at..].starts_with(char::is_alphanumeric);
        let is_end = match character {
            '|' => true,
            ';' => !goes_on,
            // After a question mark, this may be the query of an address.
            '&' => text[at..].starts_with('&') && !word.contains('?'),
            '>' => word.ends_with(QUOTES),
            _ => character.is_whitespace() || QUOTES.contains(&character),
        };
        if is_end {
            return word.len();
        }
    }
    text.len()
}
