//! Rewrites templates so that nothing is left to chance. A map's keys come in a fixed order, and a
//! call of anything else that is volatile fails the render. One that succeeds is therefore a render
//! that the deploy could make, and proves that it has nothing random in it but that order.

use super::actions::{Kind, actions, end_of_command};
use super::perturb::is_volatile;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum KeyOrder {
    Ascending,
    Descending,
}

pub(super) fn pin(text: &str, order: KeyOrder) -> String {
    let sorting = match order {
        KeyOrder::Ascending => " | sortAlpha",
        KeyOrder::Descending => " | sortAlpha | reverse | toStrings",
    };
    let mut edits = Vec::new();
    for action in actions(text) {
        for (at, token) in action.iter().enumerate() {
            match token.text {
                _ if token.kind != Kind::Word => {}
                "keys" => {
                    let end = end_of_command(&action[at..]);
                    edits.push((end..end, sorting));
                }
                word if word == "values" || is_volatile(word) => {
                    edits.push((token.range(), r#"(fail "volatile")"#));
                }
                _ => {}
            }
        }
    }
    edits.sort_by_key(|(range, _)| range.start);
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in edits {
        result += &text[copied..range.start];
        result += replacement;
        copied = range.end;
    }
    result + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorts_the_keys_at_the_end_of_their_command() {
        let text = r#"keys {{ range keys $a (pick $b "|") -}} {{ first (. | keys) }} {{ keys . | first }}"#;
        assert_eq!(
            pin(text, KeyOrder::Ascending).replace(" | sortAlpha", "!"),
            r#"keys {{ range keys $a (pick $b "|")! -}} {{ first (. | keys!) }} {{ keys .! | first }}"#
        );
    }

    #[test]
    fn fails_on_chance_the_clock_and_the_revision() {
        let text = "{{ randInt 0 2 }} {{ now.Unix }} {{ $.Release.Revision }} {{ .Values.now }}";
        assert_eq!(
            pin(text, KeyOrder::Ascending).replace(r#"(fail "volatile")"#, "!"),
            "{{ ! 0 2 }} {{ ! }} {{ ! }} {{ .Values.now }}"
        );
    }
}
