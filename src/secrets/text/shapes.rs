//! Text that is secret by its shape, though no name says so.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::extent::{self, QUOTES, Syntax};
use super::offset_of;
use crate::secrets::ordinary;

/// Each of these is followed by a token, which need not look random: a header's may be a password
/// that someone chose, and Pulumi's looks like a commit.
const TOKEN_STARTS: [&str; 4] = ["Bearer ", "bearer ", "Basic ", "pul-"];

/// What a landmark in a text announces.
#[derive(Clone, Copy)]
enum Shape {
    Token,
    PrivateKey,
    JaasUser,
}

static LANDMARKS: LazyLock<(AhoCorasick, Vec<Shape>)> = LazyLock::new(|| {
    let tokens = TOKEN_STARTS.map(|start| (start, Shape::Token));
    let others = [
        ("-----BEGIN ", Shape::PrivateKey),
        ("user_", Shape::JaasUser),
    ];
    let (landmarks, shapes): (Vec<&str>, _) = tokens.into_iter().chain(others).unzip();
    let matcher = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(landmarks);
    (matcher.expect("the landmarks are few and short"), shapes)
});

pub(super) fn find(text: &str) -> impl Iterator<Item = &str> {
    let (matcher, shapes) = &*LANDMARKS;
    let mut done = 0;
    let announced = matcher.find_iter(text).filter_map(move |landmark| {
        let (before, rest) = (&text[..landmark.start()], &text[landmark.end()..]);
        let is_in_word = before.ends_with(char::is_alphanumeric) && !before.ends_with("\\n");
        let secret = match shapes[landmark.pattern()] {
            _ if landmark.start() < done => None,
            Shape::PrivateKey => private_key(rest),
            _ if is_in_word => None,
            Shape::Token => token(rest),
            Shape::JaasUser => jaas_password(before, rest),
        }?;
        done = offset_of(secret, text) + secret.len();
        Some(secret)
    });
    announced
        .chain(logins(text, true))
        .chain(data_source_passwords(text))
        .chain(pgpass_passwords(text))
}

fn token(rest: &str) -> Option<&str> {
    const SHORTEST: usize = 8;
    let token = rest
        .split(|c: char| c.is_whitespace() || "\"'<\\".contains(c))
        .next()?;
    // In `Bearer authentication`, this is only a word.
    let is_words = token
        .split(['-', '_', '.', ','])
        .all(|word| word.is_empty() || ordinary::is_word(word));
    (token.len() >= SHORTEST && !is_words && ordinary::is_literal(token)).then_some(token)
}

fn private_key(rest: &str) -> Option<&str> {
    let (label, body) = rest.split_once("-----")?;
    let end = || body.find("-----END").unwrap_or(body.len());
    label.contains("PRIVATE KEY").then(|| body[..end()].trim())
}

/// Kafka and ZooKeeper list their users as `user_alice="password"`.
fn jaas_password<'a>(before: &str, rest: &'a str) -> Option<&'a str> {
    const LONGEST_LIST: usize = 2000;
    let entry = extent::ahead(rest, LONGEST_LIST).trim_start_matches(extent::is_name_character);
    let password = extent::quoted(entry.strip_prefix('=')?)?;
    let is_in_a_module = extent::behind(before, LONGEST_LIST).contains("LoginModule");
    (is_in_a_module && !ordinary::is_reference(password)).then_some(password)
}

pub(crate) fn url_passwords(text: &str) -> impl Iterator<Item = &str> {
    logins(text, false)
}

/// The passwords in `scheme://user:password@host` and, with `bare_too`, in `user:password@host`.
fn logins(text: &str, bare_too: bool) -> impl Iterator<Item = &str> {
    let searched = if text.contains('@') { text } else { "" };
    let words = searched.split(|c: char| c.is_whitespace() || c == '"');
    words.flat_map(move |word| {
        // One word may list several addresses.
        let mut parts = word.split("://");
        let bare = parts.next().filter(|_| bare_too).and_then(bare_password);
        bare.into_iter().chain(parts.filter_map(password))
    })
}

/// Go's `user:password@tcp(host)` escapes nothing, so its password may span several words.
fn data_source_passwords(text: &str) -> impl Iterator<Item = &str> {
    const LONGEST_LOGIN: usize = 200;
    let ends = text
        .match_indices('@')
        .filter(|(at, _)| text[*at..].starts_with("@tcp("));
    ends.filter_map(|(end, _)| {
        let line = extent::behind(&text[..end], LONGEST_LOGIN)
            .rsplit('\n')
            .next()?;
        let (_, start) = line.rsplit(' ').find_map(|word| word.split_once(':'))?;
        let password = &text[offset_of(start, text)..end];
        (!password.starts_with(' ') && password.contains(' ')).then_some(password)
    })
}

/// PostgreSQL's `host:port:database:user:password`, wherever such a line stands.
fn pgpass_passwords(text: &str) -> impl Iterator<Item = &str> {
    const LONGEST_PASSWORD: usize = 200;
    let has_the_colons = |part: &&str| part.bytes().filter(|byte| *byte == b':').count() >= 4;
    let searched = Some(text).filter(has_the_colons).unwrap_or_default();
    let lines = searched.split_terminator('\n').filter(has_the_colons);
    let words = lines.flat_map(|it| it.split(|c: char| c.is_whitespace() || QUOTES.contains(&c)));
    words.filter_map(move |word| {
        let mut fields = word.splitn(5, ':');
        let [host, port, database, user, start] = std::array::from_fn(|_| fields.next());
        let (start, port, database, user) = (start?, port?, database?, user?);
        let is_port = port == "*"
            || port.len() >= 4 && ordinary::is_port(port)
            || port.starts_with('$') && port.to_lowercase().contains("port");
        // An IPv6 address has such fields too, and so has a line of /etc/shadow.
        let is_number = |field: &str| field.bytes().all(|byte| byte.is_ascii_hexdigit());
        // ZooKeeper's servers have a second port, and the name of an AWS resource starts with `arn`.
        let is_another_format = is_number(database) && is_number(user)
            || ordinary::is_port(database)
            || host?.rsplit(|c: char| !c.is_alphanumeric()).next() == Some("arn");
        if !is_port || is_another_format {
            return None;
        }
        let opening = text[..offset_of(word, text)].chars().next_back();
        let syntax = Syntax {
            quote: opening.filter(|it| QUOTES.contains(it)),
            ..Syntax::default()
        };
        let rest = extent::ahead(
            &text[offset_of(start, text)..],
            LONGEST_PASSWORD.max(start.len()),
        );
        Some(syntax.bare(rest)).filter(|password| ordinary::is_literal(password))
    })
}

fn password(address: &str) -> Option<&str> {
    const SHORTEST_TOKEN: usize = 16;
    let login = address.rsplit_once('@')?.0;
    let Some((user, password)) = login.split_once(':') else {
        // A token may stand in the user's place.
        let is_token = login.len() >= SHORTEST_TOKEN
            && login.contains(char::is_numeric)
            && !login.contains(['/', '.']);
        return is_token.then_some(login);
    };
    // A password may hold a slash, but in `host:80/@me` there is none.
    let is_path = user.contains('/')
        || password
            .split_once('/')
            .is_some_and(|(port, _)| ordinary::is_port(port));
    let is_image = address.contains("@sha256:");
    (!is_path && !is_image && !password.is_empty() && !ordinary::is_reference(password))
        .then_some(password)
}

fn bare_password(word: &str) -> Option<&str> {
    let (login, host) = word.rsplit_once('@')?;
    let (user, _) = login.split_once(':')?;
    let start = user.rfind(['=', '\'']).map_or(0, |at| at + 1);
    let is_login = host.starts_with(|c: char| c.is_alphanumeric() || "(/[".contains(c))
        && !matches!(
            &user[start..],
            "" | "mailto" | "user" | "group" | "serviceAccount"
        );
    password(&word[start..]).filter(|_| is_login)
}

/// Charts put the hash of a Secret on their pods, and a weak password can be guessed from it.
pub(crate) fn is_digest(key: &str, text: &str) -> bool {
    let is_named = || {
        let key = key.to_lowercase();
        ["checksum", "hash", "digest"]
            .iter()
            .any(|word| key.contains(word))
    };
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
        && (text.len() >= 64 || text.len() >= 8 && is_named())
}
