//! Values that are too plain to be a credential, unless something says that they are one.

use std::net::IpAddr;

use super::text::looks_random;

/// Whether a value could be met anywhere, so that hiding it would hide much and protect nothing.
pub(super) fn is_ordinary(text: &str) -> bool {
    is_switch(text)
        || is_word(text)
        || is_measure(text)
        || is_port(text)
        || is_path(text)
        || is_address(text, false)
        || is_qualified_name(text)
        || is_reference(text)
}

pub(super) fn is_switch(text: &str) -> bool {
    const SWITCHES: &[&str] = &[
        "", "true", "false", "yes", "no", "on", "off", "null", "nil", "none", "~", "{}", "[]",
    ];
    let text = text.trim().trim_end_matches(';');
    SWITCHES.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// One word, in lower case, in capitals, or with a capital at its start.
pub(crate) fn is_word(text: &str) -> bool {
    const LONGEST: usize = 15;
    let bytes = text.as_bytes();
    (1..=LONGEST).contains(&bytes.len())
        && bytes[0].is_ascii_alphabetic()
        && (bytes[1..].iter().all(u8::is_ascii_lowercase)
            || bytes.iter().all(u8::is_ascii_uppercase))
}

/// A name such as `pg_dump`, `ci-bot-01`, `./run.sh` or `ana@example.com`.
pub(super) fn is_made_of_words(text: &str) -> bool {
    text.split(|c| "-_./@$\"'".contains(c))
        .all(|part| part.len() <= 3 || is_word(part))
}

/// A small number, a duration, a quantity or a version.
pub(crate) fn is_measure(text: &str) -> bool {
    const UNITS: &[&str] = &[
        "ms", "s", "m", "h", "d", "w", "y", "%", "k", "K", "M", "G", "Ki", "Mi", "Gi", "Ti", "KB",
        "MB", "GB", "kb", "mb", "gb", "g",
    ];
    let number = text.trim_start_matches(['v', '-']);
    let is_digit = |c: char| c.is_ascii_digit() || c == '.';
    let digits = number.len() - number.trim_start_matches(is_digit).len();
    let mut units = number.split(is_digit).filter(|unit| !unit.is_empty());
    let is_bare_number = digits == number.len() && !number.contains('.');
    digits > 0
        && number.len() <= if is_bare_number { 3 } else { 10 }
        && units.all(|unit| UNITS.contains(&unit))
}

pub(super) fn is_port(text: &str) -> bool {
    text.parse::<u16>().is_ok()
}

fn is_lower_case_name(text: &str, punctuation: &[u8]) -> bool {
    !text.is_empty()
        && text.bytes().all(|byte| {
            byte.is_ascii_lowercase() || byte.is_ascii_digit() || punctuation.contains(&byte)
        })
}

pub(super) fn is_object_name(text: &str) -> bool {
    is_lower_case_name(text, b"-.")
}

/// As git abbreviates one.
pub(super) const SHORTEST_COMMIT: usize = 7;

/// A commit's id, whole or abbreviated. The lengths between are those of keys.
pub(super) fn is_commit(text: &str) -> bool {
    matches!(text.len(), SHORTEST_COMMIT..=12 | 40)
        && (text.bytes()).all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// An image with no tag, such as `ghcr.io/acme/web` or `acme/web`.
pub(super) fn is_repository(text: &str) -> bool {
    text.split_once('/').is_some_and(|(registry, path)| {
        is_address(registry, true) && path.split('/').all(is_object_name)
    })
}

/// The path of a file. Base64 may start with a slash too, but has capitals.
pub(super) fn is_path(text: &str) -> bool {
    text.strip_prefix('/').is_some_and(|rest| {
        (rest.contains('/') || rest.contains('.') && is_made_of_words(rest))
            && is_lower_case_name(rest, b"-._/")
    })
}

/// The key of a label, such as `kubernetes.io/hostname`.
fn is_qualified_name(text: &str) -> bool {
    text.split_once('/').is_some_and(|(domain, name)| {
        is_address(domain, false) && name.split(['-', '.', '_']).all(is_word)
    })
}

/// A host, with or without a scheme and a port. `walnut.harbor` is one only if it `is_expected`.
pub(crate) fn is_address(text: &str, is_expected: bool) -> bool {
    const DOMAINS: &[&str] = &[
        "com", "org", "net", "io", "dev", "app", "cloud", "local", "internal", "svc", "lan", "sh",
        "test", "example", "domain",
    ];
    let (has_scheme, rest) = match text.split_once("://") {
        Some((scheme, rest)) if is_word(scheme) => (true, rest.trim_end_matches('/')),
        _ => (false, text),
    };
    let host = rest
        .rsplit_once(':')
        .filter(|(_, port)| is_port(port))
        .map_or(rest, |(host, _)| host);
    let is_in_domain = host.rsplit_once('.').is_some_and(|(_, domain)| {
        DOMAINS.contains(&domain) || domain.len() == 2 && is_word(domain)
    });
    host.parse::<IpAddr>().is_ok()
        || is_object_name(host.trim_start_matches("*."))
            && (is_expected || has_scheme || is_in_domain)
}

/// Whether a word of a script may hold a credential itself, and is not worked out when that runs.
pub(super) fn is_literal(word: &str) -> bool {
    let has_text_after = |close: char| {
        let mut ends = word.split(close).skip(1);
        ends.any(|end| {
            end.chars()
                .take_while(|c| *c != '$')
                .any(char::is_alphanumeric)
        })
    };
    // In `${NAME:-default}`, the default may be one.
    let is_expansion = word.starts_with("$(") && !has_text_after(')')
        || word.starts_with("${") && !word.contains(['-', '=']) && !has_text_after('}');
    word.contains(char::is_alphanumeric) && !is_expansion && !is_reference(word)
}

/// A variable or a template that stands for the value, such as `$(DB_PASSWORD)`.
pub(super) fn is_reference(text: &str) -> bool {
    /// How a shell, Kubernetes, Grafana, Caddy, Fluentd and ERB read a variable.
    const LOOKUPS: &[(&str, &str)] = &[
        ("${", "}"),
        ("${", ":-}"),
        ("$(", ")"),
        ("$__env{", "}"),
        ("{env.", "}"),
        ("#{ENV['", "']}"),
        ("<%= ENV[\"", "\"] %>"),
    ];
    let between = |open: &str, close: &str| text.strip_prefix(open)?.strip_suffix(close);
    let is_variable = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_uppercase())
            && name
                .chars()
                .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
    };
    let is_name = |name: &str| {
        let name = name.strip_prefix("env:").unwrap_or(name);
        name.chars()
            .all(|c| c.is_alphanumeric() || "_.".contains(c))
    };
    // In `"$(cat "$FILE")"`, the value seems to end at the second quote.
    let reads_a_file = (text.strip_prefix("$(cat ").or(text.strip_prefix("$(<")))
        .is_some_and(|file| !file.trim().trim_end_matches(')').contains([')', ' ']));
    reads_a_file
        || between("$__file{", "}").is_some_and(is_path)
        || (LOOKUPS.iter()).any(|(open, close)| between(open, close).is_some_and(is_name))
        || between("{{", "}}")
            .is_some_and(|inside| is_name(inside.trim()) && !looks_random(inside.trim()))
        || text
            .strip_prefix('$')
            .is_some_and(|name| is_variable(name) && (name.contains('_') || is_word(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_ordinary_values_from_those_that_may_be_credentials() {
        let ordinary = "root Always 30s 1h30m 512Mi v1.4.2 5432 db.example.com 10.0.0.1:53 \
                        https://shop.example.com/ /etc/tls/tls.key kubernetes.io/hostname \
                        $(DB_PASSWORD) ${env:TOKEN} $DB_PASS";
        for text in ordinary.split(' ') {
            assert!(is_ordinary(text), "{text}");
        }
        let others = "hunter2 maple-lantern aBcDeFgH 12345678 walnut.harbor /Qx9/aB3 $ECRET99 \
                      ${PASSWORD:-x} https://example.com/hook/a1 https://a:b@example.com";
        for text in others.split(' ') {
            assert!(!is_ordinary(text), "{text}");
        }
    }
}
