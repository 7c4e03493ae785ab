//! What is secret, and the values that a run has learned to be so, kept for the redactor.

mod doubt;
mod known;
mod label;
mod marks;
mod names;
mod needles;
pub(crate) mod ordinary;
mod slipped;
pub(crate) mod text;
mod vocabulary;

use std::collections::HashMap;
use std::mem::take;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::value::{FieldPath, Text, Value};

pub(crate) use doubt::Doubt;
pub(crate) use known::{Known, Reach};
pub(crate) use label::Label;
use marks::is_structure;
pub(crate) use marks::{MarkedPlace, may_overlap};
pub(crate) use names::{Naming, names_a_credential};
pub(crate) use needles::Needles;
pub(crate) use vocabulary::Vocabulary;

/// Anything shorter turns up in other text by chance.
pub(crate) const SHORTEST_IN_TEXT: usize = 4;
/// Anything shorter turns up inside a longer word by chance.
pub(crate) const SHORTEST_IN_WORD: usize = 8;

/// How sure it is that a value is secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Secrecy {
    /// Nothing shows that it is not. The text says why it could be, for a reader.
    Suspect(&'static str),
    /// Its name or its shape says so.
    Named,
    /// It is stored with credentials, as a user name is.
    Neighbour,
    /// A rule in the configuration hides it.
    Chosen,
    Credential,
    /// The user named it with `--mask-env`.
    Declared,
}

impl Secrecy {
    /// Whether it is our own guess, which the user may overrule.
    pub(crate) fn is_guess(self) -> bool {
        self <= Self::Named
    }
}

/// All that has been learned.
#[derive(Clone, Default, PartialEq)]
struct Learned {
    /// Secret wherever they turn up.
    texts: HashMap<Text, Secrecy>,
    /// Ordinary words, each with the name under which it is secret as a whole value. An empty name
    /// stands for any.
    words: HashMap<(Text, Text), Secrecy>,
    /// Texts that the report shows anyway, with the most that this outweighs.
    shown: HashMap<Text, Secrecy>,
}

impl Learned {
    /// Whether a text is still secret, given what the report shows anyway.
    fn stands(&self, text: &str, secrecy: Secrecy) -> bool {
        self.shown.get(text).is_none_or(|most| secrecy > *most)
    }
}

fn raise<K: Eq + std::hash::Hash>(map: &mut HashMap<K, Secrecy>, key: K, secrecy: Secrecy) {
    let held = map.entry(key).or_insert(secrecy);
    *held = secrecy.max(*held);
}

#[derive(Default)]
pub(crate) struct Secrets {
    learned: Mutex<Learned>,
    /// What the redactor was last given.
    known: Mutex<Option<Arc<Known>>>,
}

impl Secrets {
    fn learned(&self) -> MutexGuard<'_, Learned> {
        self.learned.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn add(&self, text: &str, secrecy: Secrecy) {
        if !text.trim().is_empty() {
            raise(&mut self.learned().texts, text.into(), secrecy);
        }
    }

    pub(crate) fn add_scalar(&self, scalar: &Value, secrecy: Secrecy) {
        match scalar.scalar_text().as_deref() {
            None | Some("true" | "false") => {}
            Some(text) => self.add(text, secrecy),
        }
    }

    /// Adds a value that may be a credential, or just stand among some. A setting is left out, and
    /// a word such as `root` is not looked for in other text.
    pub(crate) fn add_doubtful(&self, label: Label<'_>, text: &str, secrecy: Secrecy) {
        // `tlsSecret: shop-tls` may just name a Secret, and reports must still be able to.
        let may_be_reference =
            || names::last_word_is(label.name, "secret") && ordinary::is_object_name(text);
        if label.is_setting(text) {
            return;
        }
        if label.hides(text) && !may_be_reference() && !secrecy.is_guess() {
            self.add(text, Secrecy::Credential);
        } else if ordinary::is_ordinary(text) || text.len() < SHORTEST_IN_TEXT {
            self.add_word(label, text, secrecy);
        } else {
            self.add(text, secrecy);
        }
    }

    /// The same for a value that may be secret whatever it looks like, a host too.
    pub(crate) fn add_unless_trivial(&self, label: Label<'_>, text: &str, secrecy: Secrecy) {
        if label.is_trivial(text) {
            return;
        }
        if ordinary::is_word(text) || text.len() < SHORTEST_IN_TEXT {
            self.add_word(label, text, secrecy);
        } else {
            self.add(text, secrecy);
        }
    }

    fn add_word(&self, label: Label<'_>, text: &str, secrecy: Secrecy) {
        const WITH_COMMON_VALUES: &str =
            "user username login database db schema env environment stage";
        let is_common =
            text.len() < SHORTEST_IN_WORD || names::last_word_is(label.name, WITH_COMMON_VALUES);
        let name = if is_common { label.name } else { "" };
        raise(
            &mut self.learned().words,
            (name.into(), text.into()),
            secrecy,
        );
    }

    /// Adds every scalar in a value that is secret as a whole.
    pub(crate) fn add_all(&self, key: &str, value: &Value) {
        Label::named(key).walk(value, &mut FieldPath::default(), &mut |_, label, scalar| {
            self.add_stored(label, scalar);
        });
    }

    fn add_stored(&self, label: Label<'_>, scalar: &Value) {
        if let Some(text) = scalar.scalar_text() {
            self.add_doubtful(label, &text, Secrecy::Neighbour);
        }
    }

    /// Adds what a deployer marks: one credential, or a whole list or map that holds one somewhere.
    pub(crate) fn add_marked(&self, value: &Value) {
        self.add_marked_at(&FieldPath::default(), value);
    }

    /// The same, for one that someone has made secret by hand. Any part of it may be the reason, a
    /// host too.
    pub(crate) fn add_confidential(&self, value: &Value) {
        self.add_marked(value);
        Label::default().walk(value, &mut FieldPath::default(), &mut |_, label, scalar| {
            let text = scalar.scalar_text().unwrap_or_default();
            self.add_unless_trivial(label, &text, Secrecy::Neighbour);
        });
    }

    /// Adds a marked value whose place in its object tells which parts are mere structure.
    pub(crate) fn add_marked_at(&self, path: &FieldPath, value: &Value) {
        self.add_scalar(value, Secrecy::Credential);
        let mark = MarkedPlace::new(path, Some(value));
        let label = Label::named(path.last_field().unwrap_or_default());
        label.walk(value, &mut path.clone(), &mut |place, label, scalar| {
            if mark.covers(place) {
                self.add_stored(label, scalar);
            }
        });
    }

    /// Adds the scalars that are named like a credential, and the credentials inside the others.
    pub(crate) fn add_named(&self, value: &Value) {
        self.add_named_beyond(value, None);
    }

    /// The same, but it passes over the parts that `seen` has too, since those have been added.
    pub(crate) fn add_named_beyond(&self, value: &Value, seen: Option<&Value>) {
        self.add_labelled(Label::default(), value, seen);
    }

    // Every object of a run passes through here, so this does without the paths of `Label::walk`.
    fn add_labelled(&self, label: Label<'_>, value: &Value, seen: Option<&Value>) {
        match value {
            _ if label.naming == Naming::Schema => {}
            _ if label.naming == Naming::Plain && seen == Some(value) => {}
            Value::Map(map) => {
                for (key, inner) in map.iter() {
                    let seen = seen.and_then(|seen| seen.get(key));
                    self.add_labelled(label.field(value, key), inner, seen);
                }
            }
            Value::List(items) => {
                for (at, item) in items.iter().enumerate() {
                    let seen = seen.and_then(|seen| seen.items_at(&[]).get(at));
                    self.add_labelled(label.item(value, at), item, seen);
                }
            }
            Value::String(text) => self.add_labelled_text(label, text),
            Value::Int(number) if label.naming > Naming::Plain => {
                self.add_labelled_text(label, &number.to_string());
            }
            _ => {}
        }
    }

    fn add_labelled_text(&self, label: Label<'_>, text: &str) {
        if label.naming == Naming::SecretData {
            let decoded = BASE64_STANDARD.decode(text).ok();
            let decoded = decoded.and_then(|bytes| String::from_utf8(bytes).ok());
            for text in decoded.as_deref().into_iter().chain([text]) {
                self.add_doubtful(Label::named(label.name), text, Secrecy::Neighbour);
            }
        } else if label.hides(text) {
            self.add_guess(text, Naming::Password);
        } else if text.len() >= SHORTEST_IN_WORD {
            for found in text::credentials(label, text) {
                self.add_guess(&text[found.span], found.naming);
            }
        }
    }

    fn add_guess(&self, text: &str, naming: Naming) {
        if is_worth_following(text, naming) {
            self.add(text, Secrecy::Named);
        }
    }

    /// Notes the name of an object. A Secret often holds one, and so does a field such as `secret`.
    pub(crate) fn allow_name(&self, name: &str) {
        raise(&mut self.learned().shown, name.into(), Secrecy::Neighbour);
    }

    /// Notes a value that the user has revealed, so that no guess hides it elsewhere.
    pub(crate) fn allow_revealed(&self, text: &str) {
        raise(&mut self.learned().shown, text.into(), Secrecy::Named);
    }

    pub(crate) fn has_texts(&self) -> bool {
        !self.learned().texts.is_empty()
    }

    /// What has been learned, without what the report shows anyway.
    fn expose(&self) -> Learned {
        let mut learned = self.learned().clone();
        let (mut texts, mut words) = (take(&mut learned.texts), take(&mut learned.words));
        texts.retain(|text, secrecy| learned.stands(text, *secrecy));
        words.retain(|(_, text), secrecy| learned.stands(text, *secrecy));
        (learned.texts, learned.words) = (texts, words);
        learned
    }
}

/// Whether a value that is hidden by its name can be told from other text, and so be hidden there.
pub(crate) fn is_worth_following(text: &str, naming: Naming) -> bool {
    let is_placeholder = ordinary::is_word(text) && names_a_credential(text);
    text.len() >= SHORTEST_IN_TEXT
        && !is_placeholder
        && !ordinary::is_measure(text)
        && (naming == Naming::Password || !ordinary::is_ordinary(text))
}

/// A result, and the secrets that were met on the way to it. The result can be had only by handing
/// those over to the run, so that no stage can read a source and leave its secrets unmasked.
#[must_use]
pub(crate) struct WithSecrets<T> {
    result: T,
    secrets: Secrets,
}

impl<T> WithSecrets<T> {
    /// `work` adds the secrets that it meets. They count even if it then fails, since its error may
    /// quote one.
    pub(crate) fn gather(work: impl FnOnce(&Secrets) -> T) -> Self {
        let secrets = Secrets::default();
        Self {
            result: work(&secrets),
            secrets,
        }
    }

    pub(crate) fn hand_over(self, to: &Secrets) -> T {
        let Learned {
            texts,
            words,
            shown,
        } = take(&mut *self.secrets.learned());
        let to = &mut *to.learned();
        for (text, secrecy) in texts {
            raise(&mut to.texts, text, secrecy);
        }
        for (word, secrecy) in words {
            raise(&mut to.words, word, secrecy);
        }
        for (text, most) in shown {
            raise(&mut to.shown, text, most);
        }
        self.result
    }
}
