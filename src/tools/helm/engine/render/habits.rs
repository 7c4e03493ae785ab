//! What a render may depend on besides the chart and its values. Renders are saved on the word of
//! this, so it errs towards "may", where `Traits` says what is worth an extra render.

use std::collections::HashSet;

use super::actions::{Kind, Token, actions};
use super::perturb::is_volatile;
use crate::value::{Text, Value};

/// Whether a render calls something that is random, or reads the clock or the revision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Chance {
    #[default]
    Never,
    /// Only under a condition or in a helper, and a pinned render tells whether it does.
    Perhaps,
    /// Surely, or where it cannot be rewritten: in a value, a file or a string for `tpl`.
    Presumed,
}

#[derive(Default)]
pub(super) struct Habits {
    pub chance: Chance,
    /// Whether it takes a map's keys in Go's order, which is random.
    pub lists_keys: bool,
    /// Whether it asks about the cluster, the operation or the machine.
    pub reads_surroundings: bool,
    /// The names of the fields that it does more with than to print them.
    computes_with: HashSet<Text>,
}

const SURROUNDINGS: [&str; 15] = [
    "lookup",
    "Capabilities",
    "IsInstall",
    "IsUpgrade",
    "getHostByName",
    "ago",
    "durationRound",
    "date",
    "dateInZone",
    "date_in_zone",
    "htmlDate",
    "htmlDateInZone",
    "toDate",
    "mustToDate",
    "unixEpoch",
];

/// These treat a small integer and the equal float alike.
const PRINTING: [&str; 19] = [
    "if", "else", "with", "not", "and", "or", "default", "required", "quote", "squote", "toString",
    "toYaml", "toJson", "int", "int64", "indent", "nindent", "true", "false",
];

/// An open block.
struct Block<'a> {
    /// The fields that `.` may stand for inside it; none if it leaves `.` as it is.
    dot: Option<Vec<&'a str>>,
}

impl Habits {
    /// A chart may execute its values as templates.
    pub(super) fn of_values(values: &Value) -> Self {
        let mut habits = Self::default();
        values.for_each_scalar("", &mut |_, scalar| {
            habits.add(scalar.as_str().unwrap_or_default(), false)
        });
        habits
    }

    /// Whether it may tell an integer from a float in the values under this key.
    pub(super) fn computes_with(&self, key: &str) -> bool {
        self.computes_with.contains(key)
    }

    /// `is_template` says that Helm executes the text itself, so that it can be rewritten.
    pub(super) fn add(&mut self, text: &str, is_template: bool) {
        let mut blocks: Vec<Block<'_>> = Vec::new();
        for action in actions(text) {
            let has = |word: &str| action.iter().any(|token| token.text == word);
            let dot = blocks.iter().rev().find_map(|block| block.dot.as_ref());
            let mut chance = Chance::Never;
            for (at, token) in action.iter().enumerate() {
                let is_unordered = || !has("sortAlpha");
                match (token.kind, token.text) {
                    (Kind::Word, "keys") if is_unordered() && is_template => self.lists_keys = true,
                    (Kind::Word, word)
                        if is_volatile(word)
                            || matches!(word, "keys" | "values") && is_unordered() =>
                    {
                        chance = chance.max(if is_template && !blocks.is_empty() {
                            Chance::Perhaps
                        } else {
                            Chance::Presumed
                        });
                    }
                    (Kind::Word, _) if prints_the_release(&action, at, dot.is_none()) => {
                        chance = Chance::Presumed;
                    }
                    (Kind::Literal, _) if name_of(token) == "Revision" => chance = Chance::Presumed,
                    (Kind::Literal, _) => self.add(&name_of(token).replace("\\\"", "\""), false),
                    _ => {}
                }
                let mut parts = token.text.trim_matches(['"', '`']).split('.');
                self.reads_surroundings |= parts.any(|part| SURROUNDINGS.contains(&part))
                    && !token.text.contains(".Values.");
            }
            self.chance = self.chance.max(chance);

            let mut names = Vec::from_iter(action.iter().map(name_of));
            names.extend(dot.filter(|_| has(".")).into_iter().flatten());
            if !action.iter().all(only_prints) {
                self.computes_with.extend(names.iter().map(Text::new));
            }
            match action.first().map(|token| token.text) {
                Some("if") => blocks.push(Block { dot: None }),
                Some("with" | "range" | "define" | "block") => {
                    blocks.push(Block { dot: Some(names) });
                }
                Some("else") if has("with") => {
                    if let Some(block) = blocks.last_mut() {
                        block.dot.get_or_insert_default().extend(names);
                    }
                }
                Some("end") => drop(blocks.pop()),
                _ => {}
            }
        }
    }
}

/// The last field of a chain, or what a string holds.
fn name_of<'a>(token: &Token<'a>) -> &'a str {
    match token.kind {
        Kind::Literal => token.text.get(1..token.text.len() - 1),
        _ => token.text.rsplit('.').next(),
    }
    .unwrap_or_default()
}

/// A bare variable may be being assigned, and what becomes of it is not followed.
fn only_prints(token: &Token<'_>) -> bool {
    token.kind != Kind::Word
        || token.text.contains('.')
        || token.text.starts_with(|it: char| it.is_ascii_digit())
        || PRINTING.contains(&token.text)
}

/// Whether this token is the release or all that a template is given, and goes out whole, with the
/// revision in it.
fn prints_the_release(action: &[Token<'_>], at: usize, is_dot_the_root: bool) -> bool {
    let text = action[at].text;
    let is_whole = text == "$" || text == "." && is_dot_the_root || text.ends_with(".Release");
    let takes_all = |token: &Token<'_>| {
        ["Yaml", "Json", "Toml"]
            .iter()
            .any(|it| token.text.contains(it))
            || matches!(token.text, "range" | "toString" | "print" | "quote")
    };
    let before = at.checked_sub(1).map(|before| &action[before]);
    let begins_a_command = before.is_none_or(|it| it.kind == Kind::Open);
    is_whole
        && (action.len() == 1
            || before.is_some_and(takes_all)
            || text.ends_with(".Release") && action.iter().any(takes_all)
            || begins_a_command && action.get(at + 2).is_some_and(takes_all))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(text: &str) -> Habits {
        let mut habits = Habits::default();
        habits.add(text, true);
        habits
    }

    #[test]
    fn finds_chance_wherever_it_hides() {
        for text in [
            "{{ uuidv4 }}",
            "{{ now.Unix }}",
            r#"{{ if .a }}{{ tpl "{{ print \"x\" now }}" . }}{{ end }}"#,
            r#"{{ index .Release "Revision" }}"#,
            "{{ .Release | toJson | sha256sum }}",
            "{{ toYaml . | sha256sum }}",
            "{{ range $key, $value := .Release }}{{ end }}",
        ] {
            assert_eq!(of(text).chance, Chance::Presumed, "{text}");
        }
        let guarded = "{{ if .Values.a }}{{ uuidv4 }}{{ end }}";
        assert_eq!(of(guarded).chance, Chance::Perhaps);
    }

    #[test]
    fn an_ordinary_template_depends_on_nothing() {
        let habits = of(
            r#"now {{/* now */}} {{ include "a" $ | fromYaml }} {{ .Values.date }}
            {{ with .Values.b }}{{ toYaml . }}{{ end }} {{ keys .Values.c | sortAlpha }}"#,
        );
        assert_eq!(habits.chance, Chance::Never);
        assert!(!habits.lists_keys && !habits.reads_surroundings);
    }

    #[test]
    fn tells_the_values_that_are_only_printed() {
        let habits = of(
            r#"{{ .Values.a | default 1 | quote }} {{ printf "%d" .Values.x.b }}
            {{ $c := .Values.c }} {{ with .Values.d }}{{ toYaml . }}{{ end }}
            {{ with .Values.e }}{{ if eq . 1 }}{{ end }}{{ end }}"#,
        );
        let computed = ["a", "x", "b", "c", "d", "e"].map(|key| habits.computes_with(key));
        assert_eq!(computed, [false, false, true, true, false, true]);
    }
}
