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
        .chain(tokens(text))
        .collect()
}

pub(super) fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    runs(text, |c| !c.is_whitespace() && c != '"').filter_map(|word| {
        let start = word.start + text[word.clone()].find("://")? + "://".len();
        let (user, password) = text[start..word.end].rsplit_once('@')?.0.split_once(':')?;
        // A password may hold a slash, but in `host:80/@me` there is none.
        let is_path = user.contains('/')
            || password
                .split_once('/')
                .is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        let start = start + user.len() + 1;
        (!is_path && !password.is_empty()).then(|| start..start + password.len())
    })
}

/// The values in `password = x`, `"apiKey": "x"`, `--token x` and `?secret=x`.
fn assignments(text: &str) -> Vec<Range<usize>> {
    let mut values: Vec<Range<usize>> = Vec::new();
    for key in runs(text, |c| c.is_ascii_alphanumeric() || "_-.".contains(c)) {
        if values.last().is_none_or(|value| value.end <= key.start) {
            values.extend(
                value_of(text, key)
                    .filter(|value| !matches!(&text[value.clone()], "" | "true" | "false")),
            );
        }
    }
    values
}

fn value_of(text: &str, key: Range<usize>) -> Option<Range<usize>> {
    const BLANK: [char; 2] = [' ', '\t'];
    let (name, after_key) = (
        &text[key.clone()],
        text[key.end..].trim_start_matches(['"', '\'', '\\']),
    );
    let after_sign = after_key.trim_start_matches(BLANK).strip_prefix(['=', ':']);
    let after_flag = after_key
        .strip_prefix(BLANK)
        .filter(|next| name.starts_with("--") && !next.starts_with('-'));
    let rest = after_sign
        .or(after_flag)
        .filter(|_| names_a_credential(name))?;
    let value = rest.trim_start_matches(BLANK);
    let start = text.len() - value.len();
    let until = |start: usize, ends: &str| {
        start
            ..text[start..]
                .find(|c| ends.contains(c))
                .map_or(text.len(), |length| start + length)
    };
    Some(match value.chars().next()? {
        '"' => until(start + 1, "\"\n"),
        '\'' => until(start + 1, "'\n"),
        '|' | '>' => start..end_of_block(text, key.start),
        '{' | '[' => return None,
        // In a configuration file, unlike a command or a URL, a value runs to the end of its line.
        _ if value.len() < rest.len() => until(start, "\r\n"),
        _ => until(start, " \t\r\n&;"),
    })
}

/// The end of the lines that are indented further than the one that holds `position`.
fn end_of_block(text: &str, position: usize) -> usize {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let start = text[..position].rfind('\n').map_or(0, |at| at + 1);
    let mut lines = text[start..].split('\n');
    let first = lines.next().unwrap_or_default();
    let block = lines.take_while(|line| line.trim().is_empty() || indent(line) > indent(first));
    start + first.len() + block.map(|line| line.len() + 1).sum::<usize>()
}

/// What follows a well-known start: a bearer token, a JWT, a chat's webhook or an issuer's prefix.
fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    const SHORTEST: usize = 8;
    const STARTS: &[&str] = &[
        "Bearer ",
        "eyJhbGci",
        "hooks.slack.com/",
        "discord.com/api/webhooks/",
        "webhook.office.com/",
        "ghp_",
        "gho_",
        "ghs_",
        "github_pat_",
        "glpat-",
        "xoxb-",
        "xoxp-",
        "sk_live_",
    ];
    let starts = STARTS.iter().flat_map(|start| text.match_indices(start));
    starts.filter_map(|(at, start)| {
        let (is_in_word, start) = (
            text[..at].ends_with(char::is_alphanumeric),
            at + start.len(),
        );
        let token = text[start..]
            .split(|c: char| c.is_whitespace() || "\"'".contains(c))
            .next()?;
        // In `Bearer authentication`, it is only a word.
        let is_word = token.bytes().all(|byte| byte.is_ascii_lowercase());
        (!is_in_word && !is_word && token.len() >= SHORTEST).then(|| start..start + token.len())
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
