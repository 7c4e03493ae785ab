//! What may hold a secret that nothing marks.
//!
//! A chart's `lookup` or a sensitive variable supplies a value, and a template puts it anywhere.
//! Nothing then says which field has it. So all free text counts as secret, unless the template's
//! own files have it. Images, numbers and names are no free text.

use super::{Label, Naming, Secrecy, Secrets, Vocabulary, is_structure, names, ordinary};
use crate::value::{FieldPath, Value};

pub(crate) struct Doubt {
    /// Ends the sentence "It is hidden because …".
    pub reason: &'static str,
    /// What is known to be no secret, as it stands in the code.
    pub written: Vocabulary,
}

impl Doubt {
    /// For where the code is not at hand.
    pub(crate) fn total(reason: &'static str) -> Self {
        let written = Vocabulary::default();
        Self { reason, written }
    }

    /// Remembers the free text in the part of an object that has this place and this label.
    pub(crate) fn note_part(
        &self,
        path: &FieldPath,
        label: Label<'_>,
        part: &Value,
        secrets: &Secrets,
    ) {
        label.walk(part, &mut path.clone(), &mut |place, label, scalar| {
            if !is_boilerplate(place) {
                self.each_free_text(place, label, scalar, |text| {
                    secrets.add_unless_trivial(label, text, Secrecy::Suspect(self.reason));
                });
            }
        });
    }

    pub(crate) fn note_object(&self, body: &Value, secrets: &Secrets) {
        self.note_part(&FieldPath::default(), Label::default(), body, secrets);
    }

    /// The same for a chart's values, which it may put anywhere and under any name.
    pub(crate) fn note_values(&self, values: &Value, secrets: &Secrets) {
        let mut visit = |place: &FieldPath, label: Label<'_>, scalar: &Value| {
            self.each_free_text(place, label, scalar, |text| {
                secrets.add(text, Secrecy::Suspect(self.reason));
            });
        };
        Label::default().walk(values, &mut FieldPath::default(), &mut visit);
    }

    fn each_free_text(
        &self,
        place: &FieldPath,
        label: Label<'_>,
        scalar: &Value,
        visit: impl FnMut(&str),
    ) {
        let text = scalar.scalar_text().unwrap_or_default();
        let parts = if label.naming == Naming::Schema {
            Vec::new()
        } else if text.trim().contains('\n') {
            Vec::from_iter(text.lines().map(str::trim).filter_map(doubtful_part))
        } else {
            let is_free = !is_trivial(label, &text) && !is_a_name(place, &text);
            Vec::from_iter(is_free.then_some(&*text))
        };
        (parts.into_iter().filter(|part| !self.written.covers(part))).for_each(visit);
    }
}

fn is_trivial(label: Label<'_>, text: &str) -> bool {
    label.is_trivial(text) || ordinary::is_port(text)
}

/// The name of another object, or one of a field's few choices.
fn is_a_name(place: &FieldPath, text: &str) -> bool {
    const FIELDS: &str = "name namespace type kind policy protocol effect operator scheme";
    let field = place.last_field().unwrap_or_default();
    names::last_word_is(field, FIELDS)
        && !field.to_lowercase().contains("user")
        && !place.starts_with(&["data"])
        && !text.contains(char::is_whitespace)
}

/// Whether a place holds what a template's author wrote, and not what its user passes in.
fn is_boilerplate(place: &FieldPath) -> bool {
    const LABELS: [&str; 4] = ["app", "chart", "heritage", "release"];
    let key = place.last_field().unwrap_or_default();
    is_structure(place)
        || ["apiVersion", "kind", "rules", "roleRef", "subjects"]
            .iter()
            .any(|field| place.starts_with(&[field]))
        || key.starts_with("app.kubernetes.io/")
        || key == "helm.sh/chart"
        || place.ends_with(&["labels", "*"]) && LABELS.contains(&key)
}

/// What could be a secret in one line of a file: the value of a setting, or else all of it.
fn doubtful_part(line: &str) -> Option<&str> {
    let is_key = |key: &str| {
        let key = key.trim_matches(['-', ' ', '"']);
        key.split(['_', '-', '.'])
            .all(|word| !word.is_empty() && word.chars().all(char::is_alphabetic))
    };
    let (key, value) = line
        .split_once(": ")
        .or_else(|| line.split_once('='))
        .or_else(|| Some((line.strip_suffix(':')?, "")))
        .filter(|(key, value)| is_key(key) && !(line.ends_with('=') && value.len() <= 1))
        .unwrap_or(("", line));
    let value = value.trim_matches([' ', '"', '\'', ',', ';']);
    let is_trivial = !value.contains(char::is_alphanumeric)
        || is_trivial(Label::named(key.trim_matches(['-', ' ', '"'])), value);
    // A word alone would be found in much else, so it is looked for with its key.
    (!is_trivial).then_some(if ordinary::is_word(value) {
        line
    } else {
        value
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn only_free_text_that_the_code_lacks_is_doubtful() {
        let mut doubt = Doubt::total("");
        doubt.written.add("args: [--verbose-mode]");
        let pod = "spec: {serviceAccountName: web-1, dnsPolicy: ClusterFirst, containers: [{name: \
                   web-2, image: 'web:3', args: [--verbose-mode, '8417', walnut-73]}]}";
        let secrets = Secrets::default();
        doubt.note_object(&yaml(pod), &secrets);
        let learned = secrets.expose();
        assert_eq!(Vec::from_iter(learned.texts.keys()), ["walnut-73"]);
        assert!(learned.words.is_empty());
    }

    #[test]
    fn only_the_value_of_a_line_is_doubtful() {
        for (line, part) in [
            ("licence: walnut-73", Some("walnut-73")),
            ("\"licence\": \"walnut-73\",", Some("walnut-73")),
            ("colour = plum", Some("colour = plum")),
            ("QmFzZVNpeHR5==", Some("QmFzZVNpeHR5==")),
            ("timeout = 30s", None),
            ("server:", None),
            ("}", None),
        ] {
            assert_eq!(doubtful_part(line), part);
        }
    }
}
