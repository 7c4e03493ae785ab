//! Rewrites templates to render as they would at another time and revision. What then differs is
//! volatile. Two plain renders would agree on the date and the revision.

use std::ops::Range;

use super::actions::{Kind, actions};

/// Some 27 years back, so that the year, month, day, weekday, hour, minute and second all differ.
const ANOTHER_TIME: &str = "(now | dateModify `-240607h23m29s`)";

/// Helm 2 had this field. It is now empty, which the date functions take for the present.
const RELEASE_TIME: &str = ".Release.Time";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Lookups {
    /// As at the first install, when there was nothing to find.
    Emptied,
    Kept,
}

/// What a chart's templates depend on besides their values.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traits {
    pub looks_up: bool,
    pub asks_for_apis: bool,
    pub asks_for_version: bool,
    pub reads_revision: bool,
    /// Whether it has output with so few possibilities that two renders often agree by chance.
    pub has_small_chances: bool,
    /// Whether it calls anything that is random, or reads the clock or the revision.
    pub may_be_volatile: bool,
}

impl Traits {
    pub(super) fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        texts.fold(Self::default(), Self::with)
    }

    pub(super) fn with(mut self, text: &str) -> Self {
        for word in words(text) {
            // The order of a map's keys is random only until they are sorted or counted.
            let is_unordered = || {
                let (start, end) = (
                    text[..word.start].rfind("{{").unwrap_or(0),
                    text[word.end..].find("}}").unwrap_or(0),
                );
                !["sortAlpha", "len ", "| len", "has "]
                    .iter()
                    .any(|tamer| text[start..word.end + end].contains(tamer))
            };
            match &text[word.clone()] {
                "lookup" => self.looks_up = true,
                "keys" | "values" if is_unordered() => {
                    (self.has_small_chances, self.may_be_volatile) = (true, true)
                }
                "shuffle" | "randInt" | "randNumeric" | "randAscii" => {
                    (self.has_small_chances, self.may_be_volatile) = (true, true)
                }
                word if is_volatile(word) => {
                    self.may_be_volatile = true;
                    self.reads_revision |= word.ends_with(".Revision");
                }
                word if word.contains("KubeVersion") => self.asks_for_version = true,
                word if word.contains("Capabilities") || word.contains("APIVersions") => {
                    self.asks_for_apis = true
                }
                _ => {}
            }
        }
        self
    }
}

/// Whether a word of a template is a random function, the clock or the revision.
pub(super) fn is_volatile(word: &str) -> bool {
    const FUNCTIONS: [&str; 6] = [
        "now",
        "uuidv4",
        "htpasswd",
        "bcrypt",
        "encryptAES",
        "shuffle",
    ];
    FUNCTIONS.contains(&function_in(word))
        || word.starts_with("rand")
        || word.starts_with("gen")
        || word.ends_with(".Revision")
        || word.ends_with(RELEASE_TIME)
}

/// A function without arguments may have fields, as in `now.Unix`.
fn function_in(word: &str) -> &str {
    word.split('.').next().unwrap_or_default()
}

/// Whether a template calls `lookup` for a Secret, or for a kind that it does not spell out.
pub(crate) fn looks_up_a_secret(text: &str) -> bool {
    let is_for_a_secret = |word: Range<usize>| {
        let mut arguments = text[word.end..].split_whitespace().take(2);
        let is_another = |it: &str| it.starts_with('"') && !it.starts_with("\"Secret");
        &text[word] == "lookup" && !arguments.all(is_another)
    };
    text.contains("lookup") && words(text).into_iter().any(is_for_a_secret)
}

pub(crate) fn perturb(text: &str, lookups: Lookups) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for range in words(text) {
        let word = &text[range.clone()];
        let function = if word.ends_with(RELEASE_TIME) {
            word
        } else {
            function_in(word)
        };
        let replacement = match function {
            "now" => ANOTHER_TIME,
            _ if word.ends_with(RELEASE_TIME) => ANOTHER_TIME,
            // `and` stops at the empty map, and takes the lookup's arguments as its own.
            "lookup" if lookups == Lookups::Emptied => "and dict",
            _ => continue,
        };
        result += &text[copied..range.start];
        result += replacement;
        copied = range.start + function.len();
    }
    result + &text[copied..]
}

/// The names and field chains inside `{{ }}`, outside strings and comments.
pub(crate) fn words(text: &str) -> Vec<Range<usize>> {
    let tokens = actions(text).into_iter().flatten();
    let words = tokens.filter(|token| token.kind == Kind::Word);
    words.map(|token| token.range()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rewrites_the_clock_and_lookups() {
        let text = r#"é {{ date "2006" now }} {{ (lookup "v1" "Secret" "" "").data }}"#;
        assert_eq!(
            perturb(text, Lookups::Emptied),
            text.replace("now", ANOTHER_TIME)
                .replace("lookup", "and dict")
        );
    }

    #[test]
    fn rewrites_the_clock_in_its_other_forms() {
        let text = "{{ now.Unix }} {{ date `2006` $.Release.Time }}";
        let perturbed = perturb(text, Lookups::Kept).replace(ANOTHER_TIME, "!");
        assert_eq!(perturbed, "{{ !.Unix }} {{ date `2006` ! }}");
    }

    #[test]
    fn leaves_text_strings_comments_and_values_alone() {
        let text = r#"now {{ "now \" now }}" }} {{/* now */}} {{ `now` }}
            {{ .Values.now }} {{ $now }} {{ lookup }}"#;
        assert_eq!(perturb(text, Lookups::Kept), text);
    }
}
