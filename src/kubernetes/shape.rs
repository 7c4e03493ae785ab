//! What a place in a built-in kind holds, for reading objects that another tool has respelled.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Kind;
use super::validate::types;

/// The fields of each type, as the table spells them.
static FIELDS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| types::lines().collect());

#[derive(Clone, Copy)]
pub(crate) struct Shape(&'static str);

impl Shape {
    pub(crate) fn of_kind(kind: &Kind) -> Option<Self> {
        let (name, _) = FIELDS.get_key_value(&*types::name_of(kind)?)?;
        Some(Self(name))
    }

    /// Such as `core.Container` or `int32`.
    pub(crate) fn name(self) -> &'static str {
        self.0.trim_end_matches('!')
    }

    /// That of its items, if it is a list.
    pub(crate) fn item(self) -> Option<Self> {
        Some(Self(self.0.strip_prefix('[')?.rsplit_once(']')?.0))
    }

    /// Whether it has keys that people choose.
    pub(crate) fn is_map(self) -> bool {
        self.0.starts_with('{')
    }

    pub(crate) fn is_struct(self) -> bool {
        FIELDS.contains_key(self.name())
    }

    pub(crate) fn fields(self) -> impl Iterator<Item = (&'static str, Self)> {
        let fields = FIELDS
            .get(self.name())
            .into_iter()
            .flat_map(|it| it.split(' '));
        fields.filter_map(|field| field.split_once(':').map(|(name, it)| (name, Self(it))))
    }
}
