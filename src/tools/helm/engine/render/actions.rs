//! Splits a Go template into its actions, and those into tokens.
//! <https://pkg.go.dev/text/template#hdr-Actions>

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword, a function, a number, a variable or a chain of fields.
    Word,
    /// A string or a character, with its quotes.
    Literal,
    Pipe,
    Open,
    Close,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    start: usize,
}

impl Token<'_> {
    pub(super) fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// The tokens of each `{{ }}`, without comments.
pub(super) fn actions(text: &str) -> Vec<Vec<Token<'_>>> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$');
    let bytes = text.as_bytes();
    let after = |from: usize, closer: &str| {
        text[from..]
            .find(closer)
            .map_or(text.len(), |at| from + at + closer.len())
    };
    let (mut actions, mut tokens, mut start) = (Vec::new(), Vec::new(), after(0, "{{"));
    while start < bytes.len() {
        let (kind, end) = match bytes[start..] {
            [b'}', b'}', ..] => {
                actions.push(std::mem::take(&mut tokens));
                (None, after(start, "{{"))
            }
            [b'/', b'*', ..] => (None, after(start + 2, "*/")),
            [b'`', ..] => (Some(Kind::Literal), after(start + 1, "`")),
            [quote @ (b'"' | b'\''), ..] => {
                (Some(Kind::Literal), end_of_string(bytes, start + 1, quote))
            }
            [b'|', ..] => (Some(Kind::Pipe), start + 1),
            [b'(', ..] => (Some(Kind::Open), start + 1),
            [b')', ..] => (Some(Kind::Close), start + 1),
            [first, ..] if is_word(&first) => {
                let length = bytes[start..].iter().take_while(|it| is_word(it)).count();
                (Some(Kind::Word), start + length)
            }
            _ => (None, start + 1),
        };
        tokens.extend(kind.map(|kind| Token {
            kind,
            text: &text[start..end],
            start,
        }));
        start = end;
    }
    actions.push(tokens);
    actions
}

fn end_of_string(bytes: &[u8], mut at: usize, quote: u8) -> usize {
    while at < bytes.len() && bytes[at] != quote && bytes[at] != b'\n' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}

/// Where the command ends that the first of these tokens begins: a function and its arguments.
pub(super) fn end_of_command(tokens: &[Token<'_>]) -> usize {
    let mut depth = 0_usize;
    let command = tokens.iter().take_while(|token| {
        match token.kind {
            Kind::Pipe | Kind::Close if depth == 0 => return false,
            Kind::Open => depth += 1,
            Kind::Close => depth -= 1,
            _ => {}
        }
        true
    });
    command.last().map_or(0, |token| token.range().end)
}
