//! Helm 3, Helm 4 and their stored manifests end a document with different numbers of newlines.

use super::Change;
use crate::sift::{Answer, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "final-newlines",
    "The text differs only in the number of blank lines at its end, which depends on the \
     version of Helm that rendered it.",
    applies,
);

fn applies(change: &Change<'_>) -> Answer {
    let texts = change
        .field
        .before
        .and_then(|text| text.as_str())
        .zip(change.field.after.and_then(|text| text.as_str()));

    need(
        texts.is_some_and(|(old, new)| {
            old.ends_with('\n')
                && new.ends_with('\n')
                && old.trim_end_matches('\n') == new.trim_end_matches('\n')
        }),
        "More differs than the blank lines at the end.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_one_more_blank_line() {
        let scene = Scene::new("ConfigMap", r#"a: "x\n""#, r#"a: "x\n\n""#).in_release("shop");
        assert_eq!(scene.change(), ["final-newlines"]);
    }

    #[test]
    fn a_first_newline_is_real() {
        let scene = Scene::new("ConfigMap", "a: x", r#"a: "x\n""#).in_release("shop");
        assert_eq!(scene.change(), ["real"]);
    }
}
