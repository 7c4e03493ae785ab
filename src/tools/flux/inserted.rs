//! What Flux takes from a Secret and puts into other text. The redactor does not look for a short
//! word such as `root` in other text, but these are known to be there.

use crate::secrets::{Label, SHORTEST_IN_TEXT, SHORTEST_IN_WORD, Secrecy, Secrets};
use crate::value::{FieldPath, Text, Value};

/// Values that a chart may put anywhere. A switch or a small number is no secret.
pub(super) fn note_values(values: &Value, secrets: &Secrets) {
    secrets.add_confidential(values);
    Label::default().walk(
        values,
        &mut FieldPath::default(),
        &mut |_, label, scalar| {
            if let Some(text) = scalar.scalar_text().filter(|it| !label.is_trivial(it)) {
                secrets.add(&text, Secrecy::Neighbour);
            }
        },
    );
}

/// A variable's value, and a text that it was filled into.
pub(super) fn note_variable(name: &str, value: &Text, filled: &str, secrets: &Secrets) {
    let hide = |text: &str| secrets.add_confidential(&text.into());
    if !filled.contains(value.as_str()) {
        // The redactor knows a secret by its text, and would miss a part of one, or its capitals.
        return hide(filled);
    }
    if value.len() >= SHORTEST_IN_WORD {
        if value != filled {
            hide(value);
        }
        return;
    }
    if value.is_empty() || Label::named(name).is_trivial(value) {
        return;
    }
    secrets.add(value, Secrecy::Neighbour);
    // Where it is too short to be told from its surroundings, they are hidden with it.
    let is_glued = |line: &str| {
        line.match_indices(value.as_str()).any(|(at, _)| {
            value.len() < SHORTEST_IN_TEXT
                || line[..at].ends_with(char::is_alphanumeric)
                || line[at + value.len()..].starts_with(char::is_alphanumeric)
        })
    };
    for line in filled.lines().filter(|line| is_glued(line)) {
        secrets.add(line.trim(), Secrecy::Neighbour);
    }
}
