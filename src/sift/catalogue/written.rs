//! The small languages inside a catalogue entry. Each keeps its text, so that an entry can be
//! printed in the form in which it was written.

use std::fmt::Display;
use std::ops::Deref;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use wildmatch::WildMatch;

use crate::kubernetes::{Kind, ObjectId};
use crate::value::{Pattern, Text, Value};

#[derive(JsonSchema)]
#[schemars(with = "String", inline, bound = "", rename = "Written")]
pub(crate) struct Written<T> {
    text: String,
    parsed: T,
}

impl<T> Written<T> {
    pub(crate) fn text(&self) -> &str {
        &self.text
    }
}

impl<T> Deref for Written<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.parsed
    }
}

impl<T: FromStr> FromStr for Written<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        Ok(Self {
            text: text.to_owned(),
            parsed: text.parse()?,
        })
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Written<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(de::Error::custom)
    }
}

impl<T> Serialize for Written<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

/// Text in which `*` stands for anything.
pub(crate) struct Wildcard(WildMatch);

impl FromStr for Wildcard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(WildMatch::new(text)))
    }
}

pub(crate) fn any_matches(wildcards: &[Written<Wildcard>], text: &str) -> bool {
    wildcards.iter().any(|wildcard| wildcard.0.matches(text))
}

/// `Kind` or `Kind.group`, with wildcards. As with kubectl, a plural or other capitals will do.
pub(crate) struct KindTest(WildMatch);

impl FromStr for KindTest {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // The first letter tells a kind from a short name such as `cm`, which would match nothing.
        let is_kind = text.starts_with(|c: char| c.is_ascii_uppercase() || "*?".contains(c))
            && text
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "*?.-".contains(c));
        is_kind
            .then(|| Self(WildMatch::new_case_insensitive(text)))
            .ok_or("write a kind as a manifest does, such as ConfigMap or Deployment.apps")
    }
}

impl KindTest {
    pub(super) fn holds(&self, kind: &Kind) -> bool {
        let is_called = |name: &str| {
            self.0.matches(name) || self.0.matches(&format!("{name}.{}", kind.group()))
        };
        is_called(&kind.name) || is_called(&kind.guess_plural())
    }
}

/// `KEY` or `KEY=VALUE`, for a label or an annotation.
pub(crate) struct KeyTest {
    key: WildMatch,
    value: WildMatch,
}

impl FromStr for KeyTest {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text.split_once('=').unwrap_or((text, "*"));
        if key.is_empty() || key.contains([' ', ':']) {
            return Err("write KEY or KEY=VALUE, with no space round the `=`");
        }
        Ok(Self {
            key: WildMatch::new(key),
            value: WildMatch::new(value),
        })
    }
}

impl KeyTest {
    /// The keys of `labels` or `annotations` in a body that pass.
    pub(super) fn find<'a>(&self, body: &'a Value, map: &str) -> impl Iterator<Item = &'a Text> {
        let passes = |(key, value): &(&Text, &Value)| {
            self.key.matches(key) && self.value.matches(&value.scalar_text().unwrap_or_default())
        };
        body.entries_at(&["metadata", map])
            .filter(passes)
            .map(|(key, _)| key)
    }
}

/// `PATH` or `PATH=VALUE`.
pub(crate) struct FieldTest {
    path: Pattern,
    value: Option<WildMatch>,
}

impl FromStr for FieldTest {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // The path may have an `=` of its own, but only between brackets.
        let is_outside = |(at, _): &(usize, &str)| {
            text[..*at].matches('[').count() == text[..*at].matches(']').count()
        };
        let (path, value) = match text.match_indices('=').find(is_outside) {
            Some((at, _)) => (&text[..at], Some(WildMatch::new(&text[at + 1..]))),
            None => (text, None),
        };
        Ok(Self {
            path: path.parse()?,
            value,
        })
    }
}

impl FieldTest {
    pub(super) fn holds(&self, id: &ObjectId, body: &Value) -> bool {
        let identity = id.to_value();
        let mut found = [body, &identity]
            .into_iter()
            .flat_map(|root| self.path.find(root));
        found.any(|value| match &self.value {
            Some(wanted) => value
                .scalar_text()
                .is_some_and(|text| wanted.matches(&text)),
            None => !value.is_blank(),
        })
    }
}

/// Parses `text` in each of the languages, and tries the result on the objects in `yaml`.
#[cfg(fuzzing)]
pub(crate) fn exercise(text: &str, yaml: &str) {
    let _ = text.parse().map(|wildcard| any_matches(&[wildcard], yaml));
    for document in crate::input::documents(yaml).unwrap_or_default() {
        let body = &document.value;
        let _ = text
            .parse::<KeyTest>()
            .map(|test| test.find(body, "labels").count());
        let _ = text
            .parse::<FieldTest>()
            .map(|test| test.holds(&ObjectId::of(body).unwrap_or_default(), body));
        let _ = super::Entry::deserialize(body.expose()).map(|entry| entry.validate());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_is_found_in_any_capitals_and_in_the_plural() {
        let holds = |text: &str| {
            let policy = Kind::new("networking.k8s.io/v1", "NetworkPolicy");
            text.parse::<KindTest>().unwrap().holds(&policy)
        };
        for text in [
            "NETWORKPOLICY",
            "NetworkPolicies",
            "Networkpolicies.networking.k8s.io",
        ] {
            assert!(holds(text), "{text}");
        }
        for text in ["Network", "NetworkPolicy.projectcalico.org"] {
            assert!(!holds(text), "{text}");
        }
    }
}
