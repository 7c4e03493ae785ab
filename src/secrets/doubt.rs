//! What may hold a secret that nothing marks.
//!
//! A chart's `lookup` or a sensitive variable supplies a value, and a template puts it anywhere.
//! Nothing then says which field has it. So all free text counts as secret, unless the template's
//! own files have it. Images and numbers are no free text. Nor are names, unless they were fetched.

use super::{Label, Naming, Secrecy, Secrets, Vocabulary, is_structure, names, ordinary};
use crate::value::{FieldPath, Value};

pub(crate) struct Doubt {
    /// Ends the sentence "It is hidden because …".
    pub reason: &'static str,
    /// What is known to be no secret, as it stands in the code.
    pub written: Vocabulary,
    /// Whether a value that is not written came from a store of secrets, whatever its key says.
    pub is_fetched: bool,
}

impl Doubt {
    /// For where the code is not at hand.
    pub(crate) fn total(reason: &'static str) -> Self {
        Self {
            reason,
            written: Vocabulary::default(),
            is_fetched: false,
        }
    }

    /// Spares the value of an environment variable, if it says what is deployed or where.
    pub(crate) fn allow_variable(&mut self, name: &str, value: &str) {
        let label = Label::named(name);
        if label.hides(value) {
            return;
        }
        if ordinary::is_commit(value) {
            // Templates often shorten one.
            (ordinary::SHORTEST_COMMIT..=value.len())
                .for_each(|end| self.written.add(&value[..end]));
        } else if label.is_trivial(value)
            || value.bytes().all(|byte| byte.is_ascii_digit())
            || ordinary::is_address(value, false)
            || is_name_field(name) && is_spelled_like_a_name(value)
        {
            self.written.add(value);
        }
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
                let is_plain = |text: &str| is_trivial(label, text) || is_a_name(place, text);
                self.each_free_text(label, scalar, is_plain, |text| {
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
            let is_plain = |text: &str| {
                if self.is_fetched {
                    is_trivial(Label::default(), text) || label.is_release(text)
                } else {
                    is_trivial(label, text)
                        || is_a_name(place, text) && is_spelled_like_a_name(text)
                }
            };
            self.each_free_text(label, scalar, is_plain, |text| {
                secrets.add(text, Secrecy::Suspect(self.reason));
            });
        };
        Label::default().walk(values, &mut FieldPath::default(), &mut visit);
    }

    fn each_free_text(
        &self,
        label: Label<'_>,
        scalar: &Value,
        is_plain: impl Fn(&str) -> bool,
        visit: impl FnMut(&str),
    ) {
        let text = scalar.scalar_text().unwrap_or_default();
        let parts = if label.naming == Naming::Schema {
            Vec::new()
        } else if text.trim().contains('\n') {
            Vec::from_iter(text.lines().map(str::trim).filter_map(doubtful_part))
        } else {
            Vec::from_iter((!is_plain(&text)).then_some(&*text))
        };
        let is_free = |part: &&str| !self.written.covers(part) && !self.is_image(part);
        parts.into_iter().filter(is_free).for_each(visit);
    }

    /// `domain/user:password` has the same form, so the tag or the code must speak for it.
    fn is_image(&self, text: &str) -> bool {
        let text = text.split_once("@sha256:").map_or(text, |(image, _)| image);
        text.rsplit_once(':').is_some_and(|(repository, tag)| {
            let is_version = |part: &str| ordinary::is_measure(part) && part.contains('.');
            let is_of_a_build = tag.split('-').next().is_some_and(is_version)
                || tag.rsplit('-').next().is_some_and(ordinary::is_commit);
            ordinary::is_repository(repository)
                && (is_of_a_build
                    || ordinary::is_object_name(tag) && self.written.covers(repository))
        })
    }
}

fn is_trivial(label: Label<'_>, text: &str) -> bool {
    label.is_trivial(text) || ordinary::is_port(text)
}

/// The name of another object, or one of a field's few choices.
fn is_a_name(place: &FieldPath, text: &str) -> bool {
    is_name_field(place.last_field().unwrap_or_default())
        && !place.starts_with(&["data"])
        && !text.contains(char::is_whitespace)
}

fn is_name_field(field: &str) -> bool {
    const FIELDS: &str = "name namespace type kind policy protocol effect operator scheme";
    names::last_word_is(field, FIELDS) && !field.to_lowercase().contains("user")
}

/// As `web-2` and `ClusterFirst` are. A chart's author may call any value a name.
fn is_spelled_like_a_name(text: &str) -> bool {
    ordinary::is_object_name(text) || text.chars().all(char::is_alphabetic)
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

    fn doubted(doubt: &Doubt, values: &str) -> Vec<String> {
        let secrets = Secrets::default();
        doubt.note_values(&yaml(values), &secrets);
        let mut texts = Vec::from_iter(secrets.expose().texts.keys().map(ToString::to_string));
        texts.sort();
        texts
    }

    #[test]
    fn a_fetched_value_is_doubtful_whatever_its_key() {
        let values = "{loginName: Jj3-maple, claimName: data-2, relayType: walrus, port: 8417, \
                      image: {tag: main-7}}";
        let mut doubt = Doubt::total("");
        assert_eq!(doubted(&doubt, values), ["Jj3-maple"]);
        doubt.is_fetched = true;
        assert_eq!(doubted(&doubt, values), ["Jj3-maple", "data-2", "walrus"]);
    }

    #[test]
    fn an_image_is_told_from_a_login() {
        let mut doubt = Doubt::total("");
        doubt.written.add("example.com/web");
        let values = "[example.com/web:main-7, 'ghcr.io/a/b:1.2-RC1', 'ghcr.io/a/b:sha-3f78685', \
                      'corp.example.com/ana:walnut-73', 'example.com/web:Jj3-maple']";
        let logins = [
            "corp.example.com/ana:walnut-73",
            "example.com/web:Jj3-maple",
        ];
        assert_eq!(doubted(&doubt, values), logins);
    }

    #[test]
    fn only_a_variable_that_says_what_is_deployed_is_spared() {
        let commit = "3f786850e387550fdab836ed7e6dc881de23001b";
        for (name, value, is_spared) in [
            ("TAG", "main-7", true),
            ("GITHUB_SHA", commit, true),
            ("RUN", "20260101123", true),
            ("CLUSTER_NAME", "blue-2", true),
            ("SITE", "shop.example.com", true),
            ("API_TOKEN", commit, false),
            ("LOGIN_NAME", "Jj3-maple", false),
            ("MAILER", "walnut-73", false),
            ("MAILER", "walrus", false),
        ] {
            let mut doubt = Doubt::total("");
            doubt.allow_variable(name, value);
            assert_eq!(doubt.written.covers(value), is_spared, "{name}");
        }
    }
}
