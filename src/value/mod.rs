//! The tree that every source and the cluster are read into, and paths through it.
//!
//! A value may prove to be secret only later, so [`Value`] has no `Display`, `Debug` or
//! `Serialize`. Report text is made from it in one place, `report::redact`.

mod deserialize;
mod map;
mod path;
mod pattern;

use compact_str::{CompactString, ToCompactString};

pub(crate) use map::Map;
pub(crate) use path::{FieldPath, Item, KeyField, KeyPart, Side, Step};
pub(crate) use pattern::Pattern;

/// Most keys and scalars are short enough to need no allocation.
pub(crate) type Text = CompactString;

#[derive(Clone, Default)]
#[cfg_attr(test, derive(Debug))]
pub(crate) enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(Text),
    List(Vec<Value>),
    Map(Map),
    /// Not known until the deploy runs.
    Unknown,
    /// A secret that we hold no key for.
    Sealed,
}

impl Value {
    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.as_map()?.get(key)
    }

    pub(crate) fn at(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().try_fold(self, |value, key| value.get(key))
    }

    pub(crate) fn at_mut(&mut self, keys: &[&str]) -> Option<&mut Self> {
        keys.iter()
            .try_fold(self, |value, key| value.as_map_mut()?.get_mut(key))
    }

    /// Makes the maps on the way, in place of whatever else is there.
    pub(crate) fn set_at(&mut self, keys: &[&str], value: Self) {
        let Some((key, rest)) = keys.split_first() else {
            *self = value;
            return;
        };
        let mut map = match std::mem::take(self) {
            Self::Map(map) => map,
            _ => Map::default(),
        };
        map.entry(key).set_at(rest, value);
        *self = Self::Map(map);
    }

    /// The string at `keys`, unless it is empty.
    pub(crate) fn str_at(&self, keys: &[&str]) -> Option<&str> {
        self.at(keys)?.as_str().filter(|text| !text.is_empty())
    }

    /// The list at `keys`; none if there is no list.
    pub(crate) fn items_at(&self, keys: &[&str]) -> &[Self] {
        match self.at(keys) {
            Some(Self::List(items)) => items,
            _ => &[],
        }
    }

    /// The entries of the map at `keys`; none if there is no map.
    pub(crate) fn entries_at<'a>(
        &'a self,
        keys: &[&str],
    ) -> impl Iterator<Item = (&'a Text, &'a Self)> + use<'a> {
        self.at(keys)
            .and_then(Self::as_map)
            .into_iter()
            .flat_map(Map::iter)
    }

    /// Whether this is true, or the text `"true"`, as annotations and settings have it.
    pub(crate) fn is_true_at(&self, keys: &[&str]) -> bool {
        self.at(keys)
            .and_then(Self::scalar_text)
            .is_some_and(|text| text == "true")
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            _ => None,
        }
    }

    pub(crate) fn as_map(&self) -> Option<&Map> {
        match self {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }

    pub(crate) fn as_map_mut(&mut self) -> Option<&mut Map> {
        match self {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }

    /// A whole number is always an `Int`, so that `1.0` equals `1`.
    pub(crate) fn number(number: f64) -> Self {
        if number.fract() == 0.0 && number.abs() < i64::MAX as f64 {
            Self::Int(number as i64)
        } else {
            Self::Float(number)
        }
    }

    pub(crate) fn empty_map() -> Self {
        Self::Map(Map::default())
    }

    pub(crate) fn scalar_text(&self) -> Option<Text> {
        match self {
            Self::Bool(flag) => Some(flag.to_compact_string()),
            Self::Int(number) => Some(number.to_compact_string()),
            Self::Float(number) => Some(number.to_compact_string()),
            Self::String(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// Null, `""`, `[]` or `{}`.
    pub(crate) fn is_blank(&self) -> bool {
        match self {
            Self::Null => true,
            Self::String(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(map) => map.is_empty(),
            _ => false,
        }
    }

    /// What Go leaves out of JSON: a blank, `false` or `0`.
    pub(crate) fn is_zero(&self) -> bool {
        self.is_blank() || matches!(self, Self::Bool(false) | Self::Int(0))
    }

    /// Whether this value or any inside it passes the test.
    pub(crate) fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(items) => items.iter().any(|item| item.any(test)),
                Self::Map(map) => map.iter().any(|(_, value)| value.any(test)),
                _ => false,
            }
    }

    pub(crate) fn is_opaque(&self) -> bool {
        matches!(self, Self::Unknown | Self::Sealed)
    }

    /// Whether any part is unknown or sealed.
    pub(crate) fn is_partly_opaque(&self) -> bool {
        self.any(&mut Self::is_opaque)
    }

    /// Visits every scalar, with the nearest key above it.
    pub(crate) fn for_each_scalar(&self, key: &str, visit: &mut impl FnMut(&str, &Self)) {
        match self {
            Self::List(items) => items
                .iter()
                .for_each(|item| item.for_each_scalar(key, visit)),
            Self::Map(map) => map
                .iter()
                .for_each(|(key, value)| value.for_each_scalar(key, visit)),
            scalar => visit(key, scalar),
        }
    }

    pub(crate) fn for_each_scalar_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        match self {
            Self::List(items) => items
                .iter_mut()
                .for_each(|item| item.for_each_scalar_mut(visit)),
            Self::Map(map) => map
                .iter_mut()
                .for_each(|(_, value)| value.for_each_scalar_mut(visit)),
            scalar => visit(scalar),
        }
    }

    /// The value in the clear, to feed a program or a deserializer. Never for output.
    pub(crate) fn expose(&self) -> serde_json::Value {
        match self {
            Self::Null | Self::Unknown | Self::Sealed => serde_json::Value::Null,
            Self::Bool(flag) => (*flag).into(),
            Self::Int(number) => (*number).into(),
            Self::Float(number) => (*number).into(),
            Self::String(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::expose).collect(),
            Self::Map(map) => map
                .iter()
                .map(|(key, value)| (key.as_str(), value.expose()))
                .collect(),
        }
    }
}

/// An unknown or sealed value equals nothing, not even another one.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Int(left), Self::Int(right)) => left == right,
            (Self::Float(left), Self::Float(right)) => left == right,
            (Self::String(left), Self::String(right)) => left == right,
            (Self::List(left), Self::List(right)) => left == right,
            (Self::Map(left), Self::Map(right)) => left == right,
            _ => false,
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}
