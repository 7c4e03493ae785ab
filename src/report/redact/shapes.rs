//! Text that is secret by its shape, though no source said so.

use std::ops::Range;

use crate::value::names_a_credential;

/// The longest stretches of characters that pass the test.
pub(super) fn runs(text: &str, test: impl Fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    text.split(move |character| !test(character))
        .filter(|run| !run.is_empty())
        .map(|run| {
            let start = run.as_ptr().addr() - text.as_ptr().addr();
            start..start + run.len()
        })
}

pub(super) fn credentials(text: &str) -> Vec<Range<usize>> {
    url_passwords(text)
        .chain(assignments(text))
        .chain(private_keys(text))
        .collect()
}

pub(super) fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("://").filter_map(|(at, scheme)| {
        let start = at + scheme.len();
        let authority = text[start..]
            .split(|c: char| c.is_whitespace() || "/\"".contains(c))
            .next()?;
        let login = &authority[..authority.rfind('@')?];
        Some(start + login.find(':')? + 1..start + login.len())
            .filter(|password| !password.is_empty())
    })
}

/// The value in `password = x`, `"apiKey": "x"`, `--token=x` or `?secret=x`.
fn assignments(text: &str) -> impl Iterator<Item = Range<usize>> {
    let keys = runs(text, |c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    keys.filter_map(|key| {
        let rest = text[key.end..]
            .trim_start_matches(['"', '\'', '\\'])
            .trim_start_matches(' ')
            .strip_prefix(['=', ':'])?
            .trim_start_matches(' ');
        let name = Some(&text[key]).filter(|name| names_a_credential(name))?;
        let (value, ends) = match rest.chars().next()? {
            '"' => (&rest[1..], "\"\n"),
            '\'' => (&rest[1..], "'\n"),
            '{' | '[' | '/' => return None,
            _ if name.eq_ignore_ascii_case("authorization") => (rest, "\"'\r\n"),
            _ => (rest, " \t\r\n&;"),
        };
        let start = text.len() - value.len();
        let value = value
            .split(|c| ends.contains(c))
            .next()
            .filter(|value| !matches!(*value, "" | "true" | "false"))?;
        Some(start..start + value.len())
    })
}

fn private_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    const HEADER_END: &str = "PRIVATE KEY-----";
    let headers = text.match_indices(HEADER_END).filter(|(at, _)| {
        text[..*at]
            .rsplit("-----")
            .next()
            .is_some_and(|label| label.starts_with("BEGIN"))
    });
    headers.map(|(at, _)| {
        let start = at + HEADER_END.len();
        start
            ..text[start..]
                .find("-----END")
                .map_or(text.len(), |length| start + length)
    })
}

/// Charts put the hash of a Secret on their pods, and a weak password can be guessed from it.
pub(super) fn is_digest(key: &str, text: &str) -> bool {
    let key = key.to_lowercase();
    let is_named = ["checksum", "hash", "digest"]
        .iter()
        .any(|word| key.contains(word))
        && !text.starts_with("sha256:");
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
        && (text.len() >= 64 || is_named && text.len() >= 8)
}
