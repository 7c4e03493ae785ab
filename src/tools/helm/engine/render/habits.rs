//! What a render may depend on besides the chart and its values. Renders are saved on the word of
//! this, so it errs towards "may", where `Traits` says what is worth an extra render.

use super::actions::{Kind, Token, actions};
use super::perturb::is_volatile;
use crate::value::Value;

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
}

const SURROUNDINGS: [&str; 7] = [
    "lookup",
    "Capabilities",
    "IsInstall",
    "IsUpgrade",
    "getHostByName",
    "toDate",
    "mustToDate",
];

/// These read the clock, always or when they are given something that is no time.
const CLOCKS: [&str; 7] = [
    "ago",
    "durationRound",
    "date",
    "dateInZone",
    "date_in_zone",
    "htmlDate",
    "htmlDateInZone",
];

impl Habits {
    /// A chart may execute its values as templates.
    pub(super) fn of_values(values: &Value) -> Self {
        let mut habits = Self::default();
        values.for_each_scalar("", &mut |_, scalar| {
            habits.add(scalar.as_str().unwrap_or_default(), false)
        });
        habits
    }

    /// `is_template` says that Helm executes the text itself, so that it can be rewritten.
    pub(super) fn add(&mut self, text: &str, is_template: bool) {
        // For each open block, whether it gives `.` another meaning.
        let mut blocks: Vec<bool> = Vec::new();
        let mut roots = vec!["$"];
        for action in actions(text) {
            let has = |word: &str| action.iter().any(|token| token.text == word);
            let is_root =
                |text: &str| roots.contains(&text) || text == "." && !blocks.contains(&true);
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
                    (Kind::Word, word)
                        if CLOCKS.contains(&word) && !has("now")
                            || word.ends_with(".Release")
                            || is_root(word) && is_printed_whole(&action, at) =>
                    {
                        chance = Chance::Presumed;
                    }
                    (Kind::Literal, _) if content_of(token) == "Revision" => {
                        chance = Chance::Presumed
                    }
                    (Kind::Literal, _) => self.add(&content_of(token).replace("\\\"", "\""), false),
                    _ => {}
                }
                let mut parts = token.text.trim_matches(['"', '`']).split('.');
                self.reads_surroundings |= parts.any(|part| SURROUNDINGS.contains(&part))
                    && !token.text.contains(".Values.");
            }
            self.chance = self.chance.max(chance);

            match action[..] {
                [variable, value] if variable.text.starts_with('$') && is_root(value.text) => {
                    roots.push(variable.text);
                }
                [first, ..] => match first.text {
                    "if" => blocks.push(false),
                    "with" | "range" | "define" | "block" => blocks.push(true),
                    "end" => drop(blocks.pop()),
                    _ => {}
                },
                [] => {}
            }
        }
    }
}

/// What a literal holds.
fn content_of<'a>(token: &Token<'a>) -> &'a str {
    (token.text.get(1..token.text.len() - 1)).unwrap_or_default()
}

/// Whether all that this token holds goes out. All that a template is given has the revision in it.
fn is_printed_whole(action: &[Token<'_>], at: usize) -> bool {
    let takes_all = |token: &Token<'_>| {
        (["Yaml", "Json", "Toml"].iter()).any(|it| token.text.contains(it))
            || matches!(token.text, "range" | "toString" | "print" | "quote")
    };
    match at.checked_sub(1).map(|before| &action[before]) {
        Some(before) if before.kind != Kind::Open => takes_all(before),
        _ => action.len() == 1 || action.get(at + 2).is_some_and(takes_all),
    }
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
            r#"{{ date "150405" .Release.Time }}"#,
            "{{ ago .Values.since }}",
            "{{ $release := .Release }}{{ toJson $release }}",
            "{{ $all := . }}{{ with .Values }}{{ toJson $all }}{{ end }}",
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
}
