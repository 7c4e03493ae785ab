//! Keeps cluster and repository text from acting as Markdown.
//!
//! Backslashes are not enough: GitHub finds mentions, issue numbers and links after parsing,
//! everywhere but in code. So whatever is not an ordinary word is set as code.

use crate::report::phrase::{self, Phrase, Span};
use crate::report::words::shortened;
use crate::report::{Resource, printable};

const LONGEST_SPAN: usize = 200;
const LONGEST_PROSE: usize = 1000;

pub(crate) fn code(text: &str) -> String {
    let text = shortened(&printable(text), LONGEST_SPAN);
    whole_code(&text)
}

/// A span that is never shortened, for a command to copy.
pub(super) fn whole_code(text: &str) -> String {
    let text = printable(text);
    let ticks = "`".repeat(longest_backtick_run(&text) + 1);
    let padding = if text.is_empty() || ticks.len() > 1 {
        " "
    } else {
        ""
    };
    format!("{ticks}{padding}{text}{padding}{ticks}")
}

/// A name: as it is if that is harmless, else as code.
pub(crate) fn word(text: &str) -> String {
    if is_ordinary(text) {
        text.to_owned()
    } else {
        code(text)
    }
}

/// Sentences that may quote anything. What they put between backticks stays code.
pub(crate) fn prose(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = shortened(&text, LONGEST_PROSE);
    let parts: Vec<&str> = match text.matches('`').count() % 2 {
        0 => text.split('`').collect(),
        _ => vec![&text],
    };
    let mut escaped = String::new();
    for (index, part) in parts.into_iter().enumerate() {
        let piece = match index % 2 {
            0 => Vec::from_iter(part.split(' ').map(punctuated_word)).join(" "),
            _ => whole_code(part),
        };
        // Two spans that touched would merge their delimiters.
        if escaped.ends_with('`') && piece.starts_with('`') {
            escaped.push(' ');
        }
        escaped.push_str(&piece);
    }
    escaped
}

fn punctuated_word(text: &str) -> String {
    let rest = text.trim_start_matches(['(', '"', '\'']);
    let core = rest.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '"', '\'']);
    let (opening, closing) = (&text[..text.len() - rest.len()], &rest[core.len()..]);
    if core.is_empty() || is_ordinary(core) {
        text.to_owned()
    } else {
        format!("{opening}{}{closing}", whole_code(core))
    }
}

fn is_ordinary(text: &str) -> bool {
    const SHORTEST_COMMIT: usize = 7;
    // `GH-1` is an issue, and `www.` starts a link that would swallow the code after it.
    let links = |part: &str| {
        part.eq_ignore_ascii_case("gh")
            || part.eq_ignore_ascii_case("www")
            || part.len() >= SHORTEST_COMMIT && part.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    text.len() <= LONGEST_SPAN
        && text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-'".contains(&byte))
        && !text.split(['-', '\'']).any(links)
}

pub(super) fn phrase(phrase: &Phrase) -> String {
    let span = |span: &Span| match span {
        Span::Words(text) => text.clone(),
        Span::Name(text) => word(text),
        Span::Code(text) => code(text),
        Span::Prose(text) => prose(text),
    };
    phrase.spans().iter().map(span).collect()
}

pub(crate) fn resource(resource: &Resource) -> String {
    phrase(&phrase::resource(resource))
}

pub(in crate::report) fn fence(language: &str, lines: impl IntoIterator<Item = String>) -> String {
    let mut body = String::new();
    for line in lines {
        let line = printable(&line);
        // Printed to a job's log, such a line would be a workflow command.
        if line.trim_start().starts_with("::") {
            body.push_str(&line.replacen("::", "\\::", 1))
        } else {
            body.push_str(&line)
        }
        body.push('\n');
    }
    let ticks = "`".repeat(longest_backtick_run(&body).max(2) + 1);
    format!("{ticks}{language}\n{body}{ticks}\n")
}

/// A table's row from escaped cells. A bar ends a cell even inside code.
pub(super) fn table_row<Cell: AsRef<str>>(cells: &[Cell]) -> String {
    let cells = cells.iter().map(|cell| cell.as_ref().replace('|', "\\|"));
    format!("| {} |\n", Vec::from_iter(cells).join(" | "))
}

pub(super) fn table_head<Title: AsRef<str>>(titles: &[Title]) -> String {
    format!("{}|{}\n", table_row(titles), "---|".repeat(titles.len()))
}

fn longest_backtick_run(text: &str) -> usize {
    let runs = text.split(|character| character != '`');
    runs.map(str::len).max().unwrap_or(0)
}
