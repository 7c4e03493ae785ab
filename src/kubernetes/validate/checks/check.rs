//! What a row of `checks.txt` asks of each field that it names.

use std::collections::HashSet;

use super::Place;
use super::relations::{self, Relation};
use crate::kubernetes::validate::formats::{FORMATS, Format};
use crate::kubernetes::validate::{Fault, Violation};
use crate::kubernetes::{Quantity, body, fields, lists};
use crate::value::{FieldPath, Side, Step, Value};

pub(super) type Words = Vec<&'static str>;

pub(super) enum Check {
    Required,
    Forbidden,
    NotEmpty,
    OneOf(Words),
    NoneOf(Words),
    Is(&'static Format),
    Keys(&'static Format),
    Has(Words),
    Range(&'static str, Option<&'static str>),
    Longest(usize),
    AtLeastOne(Words),
    AtMostOne(Words),
    Unique(Words),
    /// With whether the two may be equal.
    NotAbove(&'static str, bool),
    Holds(Relation),
}

impl Check {
    pub(super) fn parse(name: &str, words: Words) -> Option<Self> {
        let format = || FORMATS.iter().find(|format| words == [format.name]);
        Some(match (name, &words[..]) {
            ("required", []) => Self::Required,
            ("forbidden", []) => Self::Forbidden,
            ("one-of", _) => Self::OneOf(words),
            ("none-of", _) => Self::NoneOf(words),
            ("is", _) => Self::Is(format()?),
            ("keys", _) => Self::Keys(format()?),
            ("has", _) => Self::Has(words),
            ("from", [least]) => Self::Range(least, None),
            ("from", [least, "to", most]) => Self::Range(least, Some(most)),
            ("longest", [length]) => Self::Longest(length.parse().ok()?),
            ("at-least-one", _) => Self::AtLeastOne(words),
            ("at-most-one", _) => Self::AtMostOne(words),
            ("unique", _) => Self::Unique(words),
            ("not-above" | "below", [other]) => Self::NotAbove(other, name == "not-above"),
            ("not-empty", []) => Self::NotEmpty,
            ("holds", [name]) => Self::Holds(relations::named(name)?),
            _ => return None,
        })
    }

    pub(super) fn run(
        &self,
        place: &Place<'_>,
        path: &FieldPath,
        value: &Value,
        found: &mut Vec<Violation>,
    ) {
        let inside = |name: &str| path.join(&[Step::Field(name.into())]);
        let has = |name: &&str| {
            value
                .get(name)
                .is_some_and(|it| is_set(place, &inside(name), it))
        };
        let mut report = |path: &FieldPath, fault, detail: String| {
            found.push(Violation::new(path, fault, detail));
        };
        // An empty field is one that was left out, but an empty item is there.
        let text = match value {
            Value::String(_) | Value::Null if path.last_field().is_none() => {
                value.as_str().or(Some(""))
            }
            _ => value.str_at(&[]),
        };
        match self {
            Self::Required if value.is_blank() && value.as_map().is_none() => {
                report(path, Fault::Required, String::new());
            }
            Self::NotEmpty if value.as_str() == Some("") => {
                report(path, Fault::Empty, "may not be empty".into());
            }
            Self::Forbidden if is_set(place, path, value) => {
                report(path, Fault::Forbidden, "may not be set".into());
            }
            Self::OneOf(values) if text.is_some_and(|text| !values.contains(&text)) => {
                report(
                    path,
                    Fault::Unsupported,
                    format!("must be {}", either(values)),
                );
            }
            Self::NoneOf(values) if text.is_some_and(|text| values.contains(&text)) => {
                report(
                    path,
                    Fault::Invalid,
                    format!("may not be {}", either(values)),
                );
            }
            Self::Is(format) if text.is_some_and(|text| !(format.allows)(text)) => {
                report(
                    path,
                    Fault::Invalid,
                    format!("must be {}", format.description),
                );
            }
            Self::Keys(format) => {
                for (key, _) in value
                    .entries_at(&[])
                    .filter(|(key, _)| !(format.allows)(key))
                {
                    let detail = format!("the key must be {}", format.description);
                    report(&inside(key), Fault::Invalid, detail);
                }
            }
            Self::Has(keys) if keys.iter().all(|key| value.get(key).is_none()) => {
                report(path, Fault::Required, format!("must have {}", either(keys)));
            }
            Self::Range(least, most) => {
                let bound = |text: &str| amount(&text.into());
                let is_outside = |it| {
                    Some(it) < bound(least) || most.and_then(bound).is_some_and(|most| it > most)
                };
                // Where a name may stand for the number, another row checks that.
                let is_name = text.is_some()
                    && !fields::in_resource_list(path)
                    && !fields::is_lone_quantity(path);
                if is_set(place, path, value) && !is_name && amount(value).is_some_and(is_outside) {
                    let detail = match most {
                        Some(most) => format!("must be between {least} and {most}"),
                        None => format!("must be at least {least}"),
                    };
                    report(path, Fault::Invalid, detail);
                }
            }
            Self::Longest(most) if length(value) > *most => {
                let unit = if matches!(value, Value::List(_)) {
                    "items"
                } else {
                    "bytes"
                };
                report(
                    path,
                    Fault::TooLong,
                    format!("may not be more than {most} {unit}"),
                );
            }
            Self::AtLeastOne(names) if !names.iter().any(has) && !place.has_newer_field => {
                report(
                    path,
                    Fault::Required,
                    format!("must have {}", either(names)),
                );
            }
            Self::AtMostOne(names) => {
                let is_known = |name: &&str| value.get(name).is_some_and(|it| !it.is_opaque());
                if let [first, second, ..] =
                    Vec::from_iter(names.iter().copied().filter(has).filter(is_known))[..]
                {
                    report(
                        path,
                        Fault::Forbidden,
                        format!("may not have both {first} and {second}"),
                    );
                }
            }
            Self::Unique(names) => {
                let mut seen = HashSet::new();
                for (step, item) in Step::all_in(value) {
                    let part = |name: &&str| match item.get(name).filter(|it| !it.is_zero()) {
                        Some(given) => given.scalar_text(),
                        None => {
                            Some(lists::default_of_key(name).into()).filter(|_| *name == "protocol")
                        }
                    };
                    let key = names.iter().map(part).collect::<Option<Vec<_>>>();
                    if key.is_some_and(|key| !seen.insert(key)) {
                        let detail =
                            format!("an earlier item has the same {}", names.join(" and "));
                        report(&path.join(&[step]), Fault::Duplicate, detail);
                    }
                }
            }
            Self::NotAbove(other, may_equal) => {
                // The other field has the same entries, if this is an entry.
                let rest = &path.steps()[place.path.len() + 1..];
                let other_path = FieldPath::of(&[other]).join(rest);
                let limit = other_path.follow(place.value, Side::After).and_then(amount);
                if amount(value)
                    .zip(limit)
                    .is_some_and(|(it, limit)| it > limit || it == limit && !may_equal)
                {
                    let other = other_path.spell(str::to_owned);
                    report(
                        path,
                        Fault::Invalid,
                        format!(
                            "must be less than {}{other}",
                            if *may_equal { "or equal to " } else { "" }
                        ),
                    );
                }
            }
            Self::Holds(relation) => relation(
                &Place {
                    path,
                    value,
                    ..*place
                },
                found,
            ),
            _ => {}
        }
    }
}

/// In thousandths, to which the server rounds.
pub(super) fn amount(value: &Value) -> Option<i128> {
    let (size, is_negative) = Quantity::of(value)?.in_thousandths();
    i128::try_from(size)
        .ok()
        .map(|size| if is_negative { -size } else { size })
}

fn length(value: &Value) -> usize {
    match value {
        Value::String(text) => body::size_of(text),
        Value::List(items) => items.len(),
        Value::Map(map) => map.iter().map(|(_, value)| length(value)).sum(),
        _ => 0,
    }
}

fn either(words: &[&str]) -> String {
    match words {
        [most @ .., last] if !most.is_empty() => format!("{} or {last}", most.join(", ")),
        _ => words.concat(),
    }
}

/// Whether the server sees anything in this field.
pub(super) fn is_set(place: &Place<'_>, path: &FieldPath, value: &Value) -> bool {
    match value {
        Value::Map(_)
            if matches!(
                path.last_field(),
                Some("matchLabels" | "default" | "defaultRequest")
            ) =>
        {
            !value.is_blank()
        }
        Value::Map(_) => true,
        Value::Int(0) => !fields::zero_means_absent(place.kind, path, value),
        other => !other.is_zero(),
    }
}
