//! Another program's message, without the values in it.
//!
//! A program that fails may quote what it was working on, and that can be a secret which we never
//! got to see. So a message keeps only what tells the cause and the place: sentences, files, lines,
//! fields and the names of things.

use std::collections::HashSet;

use super::MASK;
use crate::secrets::ordinary;
use crate::secrets::text::{runs, span_of};

const OMITTED: &str = "[…]";

/// After one of these, a quoted word is a name and no value.
const NOUNS: &str = "key field name named release chart repo repository file path template \
                     executing include function kind version group resource namespace user stack project \
                     environment context command flag variable module workspace plugin patch \
                     secrets configmaps namespaces";
const PROGRAMS: &str = "helm helmfile pulumi terraform tofu kustomize kubectl git";
const FILE_ENDINGS: &str = "yaml yml json gotmpl tpl txt tgz lock tf js ts py go env sh";

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

/// `is_name` knows the names that the report shows anyway.
pub(super) fn without_values(message: &str, is_name: impl Fn(&str) -> bool) -> String {
    let lines = Vec::from_iter(message.lines().filter(|line| !is_excerpt(line)));
    let message = lines.join("\n");
    let mut dumped = HashSet::new();
    let rest = omit(&message, |before, rest| {
        let dump = dump_at(before, rest)?;
        let values =
            runs(dump, is_in_a_word).filter(|run| !dump[run.end..].starts_with([':', '=']));
        dumped.extend(values.map(|run| &dump[run]));
        Some(dump.len())
    });
    let rest = omit(&rest, |before, rest| {
        let (inside, length) = quoted_at(before, rest)?;
        (!is_name(inside) && is_a_value(before, inside)).then_some(length)
    });
    omit(&rest, |before, rest| {
        if before.ends_with(is_in_a_word) {
            return None;
        }
        let word = rest.split(|c| !is_in_a_word(c)).next()?;
        let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
        let is_assigned = before.ends_with('=') && !ordinary::is_measure(bare);
        let is_english = is_prose(bare) && (is_english_compound(word) || ends_in_a_noun(before));
        let is_told = is_place(word) || bare.split('/').all(&is_name) || is_english && !is_assigned;
        let is_dumped = dumped.contains(word) && word.len() > 3 && !before.ends_with('[');
        (!bare.is_empty() && (is_dumped || !is_told)).then_some(word.len())
    })
}

/// `length` is given the text before and from each character, and says how much of it to omit.
fn omit<'a>(text: &'a str, mut length: impl FnMut(&'a str, &'a str) -> Option<usize>) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(character) = rest.chars().next() {
        let omitted = length(&text[..span_of(rest, text).start], rest);
        let (passed, next) = rest.split_at(omitted.unwrap_or(character.len_utf8()));
        kept += omitted.map_or(passed, |_| OMITTED);
        rest = next;
    }
    kept
}

fn is_in_a_word(character: char) -> bool {
    !character.is_whitespace() && !":,;()<>[]{}\"'`=".contains(character)
}

/// A numbered line of a file, or a numbered argument of a command.
fn is_excerpt(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '>', '│']);
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < line.len() && (rest.starts_with(": ") || rest.trim_start().starts_with('|'))
}

/// The list, map or struct that `rest` starts with, as Go or JSON prints one.
fn dump_at<'a>(before: &str, rest: &'a str) -> Option<&'a str> {
    rest.strip_prefix(['[', '{'])?;
    let mut depth = 0;
    let end = rest.find(|character| {
        depth += i32::from("[{".contains(character)) - i32::from("]}".contains(character));
        depth == 0
    });
    let dump = end.map_or(rest, |end| &rest[..=end]);
    let inside = dump[1..].trim_end_matches([']', '}']);
    let is_index = inside.len() <= 3 && inside.bytes().all(|byte| byte.is_ascii_digit());
    // Kubernetes lists its reasons in brackets.
    let is_reasons = before.ends_with(": ") && dump.starts_with('[') && inside.contains(": ");
    let is_file = !inside.contains([' ', ':', '=']) && is_place(inside);
    (dump != MASK && !is_index && !is_reasons && !is_file).then_some(dump)
}

/// What is between the quotes that `rest` starts with, and its length with them.
fn quoted_at<'a>(before: &str, rest: &'a str) -> Option<(&'a str, usize)> {
    let quote = rest.chars().next().filter(|it| "\"'`".contains(*it))?;
    if !before.is_empty() && !before.ends_with([' ', '\n', '(', '=']) {
        return None;
    }
    let mut ends = rest.match_indices(quote).skip(1).map(|(at, _)| at);
    let end = ends.find(|at| !rest[..*at].ends_with('\\'))?;
    Some((&rest[1..end], end + 1))
}

fn ends_in_a_noun(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '"', '\'']);
    (before.rsplit([' ', '\n', '<']).next()).is_some_and(|word| has(NOUNS, word))
}

/// `read-only` is English, and `maple-lantern` may be a password.
fn is_english_compound(word: &str) -> bool {
    const PARTS: &str = "non pre post re sub self only side scoped in out up to of";
    word.starts_with('-') || !word.contains('-') || word.split('-').any(|part| has(PARTS, part))
}

fn is_a_value(before: &str, quoted: &str) -> bool {
    let words = Vec::from_iter(quoted.split_whitespace());
    match words[..] {
        _ if quoted == MASK || !quoted.contains(char::is_alphanumeric) => false,
        [word] => !is_place(word) && !ends_in_a_noun(before),
        // kustomize quotes the errors that led to its own.
        _ => !has(PROGRAMS, words[0]) && !before.ends_with("err="),
    }
}

/// A file, an address or a template's field. A word that is cut short is the start of a value.
fn is_place(word: &str) -> bool {
    let ending = word.trim_end_matches('.').rsplit_once('.');
    !word.ends_with("...")
        && (is_path(word)
            || word.contains("://")
            || ordinary::is_address(word, false)
            || ending.is_some_and(|(_, ending)| has(FILE_ENDINGS, ending)))
}

/// Of a file or a field. A secret may start with `/` or `.` too, but not then go on with a word.
fn is_path(word: &str) -> bool {
    let is_field = |name: &str| name.chars().all(char::is_alphabetic);
    match (word.strip_prefix('/'), word.strip_prefix('.')) {
        (Some(rest), _) => rest.split_once('/').is_some_and(|(top, _)| {
            top.split(['-', '_'])
                .all(|it| it.is_empty() || ordinary::is_word(it))
        }),
        (_, Some(rest)) => rest.split(['.', '/']).next().is_some_and(is_field),
        _ => false,
    }
}

/// Words, the names of fields and types, small numbers and versions.
fn is_prose(word: &str) -> bool {
    let is_letters = |part: &str| part.chars().all(char::is_alphabetic);
    // `x509`, `v1beta1` and `float64`.
    let is_term = |part: &str| {
        let stem = part.split(char::is_numeric).next().unwrap_or_default();
        part.len() <= 8
            && !part.contains(char::is_uppercase)
            && (stem.len() <= 3 || has("float uint base http helm", stem))
    };
    let is_part = |part: &str| {
        part.split(['-', '_']).all(is_letters) || !part.contains(['-', '_']) && is_term(part)
    };
    let is_number = word.chars().all(char::is_numeric);
    ordinary::is_measure(word)
        || if is_number {
            word.len() <= 5
        } else {
            word.split(['.', '/']).all(is_part)
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(message: &str) -> String {
        without_values(message, |name| name == "web-2")
    }

    #[test]
    fn values_are_left_out() {
        for (message, expected) in [
            (
                r#"no value exist for key "levle" in map[level:info relay:two words]"#,
                r#"no value exist for key "levle" in map[…]"#,
            ),
            (
                "literal sources [A=x B: walrus]: invalid literal source B: walrus, expected a pair",
                "literal sources […]: invalid literal source B: […], expected a pair",
            ),
            (
                r#"strconv.Atoi: parsing "walrus": invalid syntax"#,
                "strconv.Atoi: parsing […]: invalid syntax",
            ),
            (
                "line 3: cannot unmarshal !!str `two wor...` into int64",
                "line 3: cannot unmarshal !!str […] into int64",
            ),
            (
                r#"cannot patch "web-2": {"data":{"a":"d2Fs"}} and maple-lantern, hunter2"#,
                r#"cannot patch "web-2": […] and […], […]"#,
            ),
            (
                "ARGS:\n  0: helm\n  1: relay=walrus\nexit status 1 with relay=walrus",
                "ARGS:\nexit status 1 with relay=[…]",
            ),
        ] {
            assert_eq!(shown(message), expected);
        }
    }

    #[test]
    fn the_cause_and_the_place_stay() {
        for message in [
            r#"template: shop/templates/web-1.yaml:4:16: executing "shop.name" at <.Values.db.port>: nil pointer evaluating interface {}.port"#,
            r#"Get "https://127.0.0.1:6443/version": x509: certificate signed by unknown authority"#,
            "accumulation err='accumulating resources from 'forgotten.yaml': no such file'",
            "the post-renderer of chart cert-manager: line 1: expected ',' or ']' for --dry-run",
            "failed to render [values.yaml.gotmpl], so run `helm dependency build`",
            r#"Deployment.apps "web-2" is invalid: [spec.containers[0].image: Required value, spec.x: Forbidden]"#,
            r#"no matches for kind "Widget" in version "example.com/v1beta1"; it isn't [secret]"#,
        ] {
            assert_eq!(shown(message), message);
        }
    }

    #[test]
    fn a_value_that_starts_like_a_path_is_left_out() {
        for value in [
            "/Zq7ott...",
            "/Zq7otter",
            "/walrus",
            "/Zq7/ott",
            ".Zq7otter",
            "/ab/cde...",
            "a://Zq7...",
        ] {
            let message = format!("cannot unmarshal !!str `{value}` into int");
            assert_eq!(shown(&message), "cannot unmarshal !!str […] into int");
        }
        let places = r#"open /tmp/x7Q/chart: no "../base2" or "/srv/app2" at <.Values.s3>"#;
        assert_eq!(shown(places), places);
    }
}
