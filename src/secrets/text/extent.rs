//! Where a value in free text ends. Each function takes the text from the value's start on.
//!
//! A password may hold any character, so a value runs to the end of its line unless the text
//! before it shows a syntax in which it cannot.

use super::offset_of;
use crate::secrets::ordinary;

pub(super) const BLANKS: [char; 2] = [' ', '\t'];
pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];

/// How far to look for something that may never come, so that time stays linear.
const LOOKAHEAD: usize = 1 << 14;

pub(super) fn ahead(text: &str, length: usize) -> &str {
    &text[..text.floor_char_boundary(length)]
}

pub(super) fn behind(text: &str, length: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(length))..]
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-.".contains(character)
}

pub(super) fn line(text: &str) -> &str {
    &text[..text.find(['\r', '\n']).unwrap_or(text.len())]
}

pub(super) fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(BLANKS).len()
}

/// Whether the text starts with `name: ` or `name =`.
pub(super) fn is_entry(text: &str) -> bool {
    let name = text.trim_start_matches(QUOTES);
    let rest = name.trim_start_matches(|c| is_name_character(c) || c == '/');
    let after_quote = rest.trim_start_matches(QUOTES);
    let has_colon = after_quote.strip_prefix(':').is_some_and(|value| {
        after_quote.len() < rest.len() || value.chars().next().is_none_or(char::is_whitespace)
    });
    rest.len() < name.len() && (has_colon || after_quote.starts_with(" ="))
}

/// What is between the quotes, if the text starts with one.
pub(super) fn quoted(text: &str) -> Option<&str> {
    let quote = ["\"\"\"", "'''", "\\\"", "\"", "'", "`"]
        .into_iter()
        .find(|quote| text.starts_with(quote))?;
    let inside = &text[quote.len()..];
    let mut characters = inside.char_indices();
    while let Some((at, character)) = characters.next() {
        match inside[at..].strip_prefix(quote) {
            // SQL and YAML write a quote inside quotes twice.
            Some(next) if quote.len() == 1 && next.starts_with(quote) => drop(characters.next()),
            // In `"a" + "b"`, the value goes on.
            Some(next) if let Some(more) = continued(next, quote) => {
                let resumes = offset_of(more, inside);
                characters.find(|(at, _)| at + 1 >= resumes);
            }
            Some(next) if !next.starts_with(char::is_alphanumeric) => return Some(&inside[..at]),
            None if character == '\\' => drop(characters.next()),
            _ if character == '\n' && at > LOOKAHEAD => return Some(&inside[..at]),
            _ => {}
        }
    }
    Some(line(inside))
}

fn continued<'a>(next: &'a str, quote: &str) -> Option<&'a str> {
    let joined = next.trim_start_matches(' ').strip_prefix(['+', '.'])?;
    joined.trim_start_matches(' ').strip_prefix(quote)
}

/// The lines up to the next heading of an INI file.
pub(super) fn section(text: &str) -> &str {
    &text[..text.find("\n[").unwrap_or(text.len())]
}

/// Up to and with the bracket that closes the first character.
pub(super) fn bracketed(text: &str) -> Option<&str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0_usize, false, false);
    for (at, byte) in ahead(text, LOOKAHEAD).bytes().enumerate() {
        match byte {
            _ if is_escaped => {}
            b'"' => is_quoted = !is_quoted,
            b'{' | b'[' if !is_quoted => depth += 1,
            b'}' | b']' if !is_quoted && depth <= 1 => return Some(&text[..=at]),
            b'}' | b']' if !is_quoted => depth -= 1,
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

/// The first line, and those after it that are indented further than `column`. With `has_items`,
/// the items of a list at that column belong to it too.
pub(super) fn block(text: &str, column: usize, has_items: bool) -> &str {
    let is_inside = |line: &str| {
        indent(line) > column
            || has_items && indent(line) == column && line[column..].starts_with("- ")
    };
    let lines = text.lines().skip(1).filter(|line| !line.trim().is_empty());
    match lines.take_while(|line| is_inside(line)).last() {
        Some(last) => &text[..offset_of(last, text) + last.len()],
        None => line(text),
    }
}

/// The lines of a here-document, if the text starts with `<<EOT`.
pub(super) fn here_document(text: &str) -> Option<&str> {
    let opening = text.strip_prefix("<<")?;
    let opening = opening.trim_start_matches(['-', '~', '<', '"', '\'', ' ']);
    let end = opening.split(|c| !is_name_character(c)).next()?;
    let (_, body) = ahead(text, LOOKAHEAD)
        .split_once('\n')
        .filter(|_| !end.is_empty())?;
    let last = body
        .lines()
        .find(|line| line.trim().trim_end_matches(';') == end)?;
    Some(body[..offset_of(last, body)].trim())
}

/// The content of the XML element `name`, whose start tag has just ended.
pub(super) fn element<'a>(text: &'a str, name: &str) -> &'a str {
    let end = ahead(text, LOOKAHEAD).find(&format!("</{name}"));
    let end = end.or_else(|| text.find(['<', '\n']));
    text[..end.unwrap_or(text.len())].trim()
}

/// The `$(…)` that the text starts with.
pub(super) fn substitution(text: &str) -> Option<&str> {
    const LONGEST: usize = 200;
    let inside = ahead(text.strip_prefix("$(")?, LONGEST);
    Some(&text[..=offset_of(inside, text) + inside.find(')')?])
}

/// A start that is a whole value and no secret, where what follows it is plainly something else: the
/// variable in `PASSWORD=$OTHER psql …`, or the switch in `TokenRequest=true,Other=false`.
fn plain_start(text: &str) -> Option<&str> {
    const LONGEST: usize = 200;
    let start = ahead(text, LONGEST);
    let value = substitution(start).or_else(|| start.split([' ', ';', ',']).next())?;
    let rest = &start[value.len()..];
    let next = line(rest).trim_start_matches([' ', ';', ',']);
    let word = next.split([' ', ';']).next()?;
    let is_another = !word.contains(char::is_alphanumeric) || starts_pair(next) || is_entry(next);
    let is_plain = match value {
        "true" | "false" => rest.starts_with(',') && is_another,
        _ => {
            ordinary::is_reference(value)
                && rest.starts_with([' ', ';'])
                && (is_another || ordinary::is_made_of_words(word))
        }
    };
    is_plain.then_some(value)
}

/// Whether the text starts with `name=value`.
fn starts_pair(text: &str) -> bool {
    let rest = text.trim_start_matches(is_name_character);
    let value = rest.strip_prefix('=').unwrap_or_default();
    rest.len() < text.len() && value.starts_with(|c: char| !c.is_whitespace() && c != '=')
}

/// The quoted arguments that a call starts with, from inside the first to inside the last.
pub(super) fn quoted_arguments(text: &str) -> Option<&str> {
    let first = quoted(text)?;
    let next = |argument: &&str| {
        let rest = &text[offset_of(argument, text) + argument.len()..];
        let rest = rest.strip_prefix(QUOTES)?.strip_prefix(',')?;
        quoted(rest.trim_start_matches(BLANKS))
    };
    let last = std::iter::successors(Some(first), next).last()?;
    Some(&text[offset_of(first, text)..offset_of(last, text) + last.len()])
}

/// What the text around a name says about the end of its value.
#[derive(Clone, Copy, Default)]
pub(super) struct Syntax {
    /// The quote that is open around both the name and the value.
    pub quote: Option<char>,
    /// What stands between this pair and the one before it, as `&` does in a URL.
    pub joint: Option<char>,
    pub is_flag: bool,
}

impl Syntax {
    /// A value without quotes of its own.
    pub(super) fn bare(self, text: &str) -> &str {
        if let Some(value) = plain_start(text) {
            return value;
        }
        let mut is_escaped = false;
        let mut characters = text.char_indices();
        let end = characters.find(|&(at, character)| {
            let is_end = !is_escaped && self.ends_at(character, &text[at + character.len_utf8()..]);
            is_escaped = character == '\\' && !is_escaped;
            is_end
        });
        text[..end.map_or(text.len(), |(at, _)| at)].trim_end()
    }

    fn ends_at(self, character: char, next: &str) -> bool {
        // A name with a digit may be the rest of a password.
        let starts_plain_pair = || {
            let next = next.trim_start_matches(' ');
            starts_pair(next)
                && !next
                    .split('=')
                    .take(1)
                    .any(|it| it.contains(char::is_numeric))
        };
        let starts_flag = || {
            let name = next.trim_start_matches('-');
            name.len() < next.len() && name.starts_with(char::is_alphabetic)
                || ["\\\n", "&& ", "|| ", "| "]
                    .iter()
                    .any(|word| next.starts_with(word))
        };
        match (character, self.joint) {
            ('\r' | '\n', _) => true,
            _ if Some(character) == self.quote => !next.starts_with(char::is_alphanumeric),
            (' ', _) if self.is_flag => starts_flag(),
            ('&', Some('?' | '&')) | (';', Some(';')) | (' ', Some(' ')) | (',', Some(','))
                if starts_plain_pair() =>
            {
                true
            }
            (',', Some('{' | ',')) => is_entry(next.trim_start()) || next.starts_with(['\r', '\n']),
            ('}', Some('{' | ',')) => !next.starts_with(char::is_alphanumeric),
            _ => false,
        }
    }
}
