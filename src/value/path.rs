//! The place of a difference, which can be followed in either of the two values compared.

use std::sync::Arc;

use super::{Text, Value};

#[derive(Clone, Default)]
pub(crate) struct FieldPath(Vec<Step>);

#[derive(Clone)]
pub(crate) enum Step {
    Field(Text),
    Item(Arc<Item>),
}

/// A list item: its position on each side that has it, and its key if the list has keys.
pub(crate) struct Item {
    pub before: Option<usize>,
    pub after: Option<usize>,
    pub key: Vec<KeyPart>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct KeyPart {
    pub name: Text,
    pub text: Text,
    /// Whether an item that lacks the field has this key, as a port lacks `protocol: TCP`.
    pub is_default: bool,
}

/// One of the fields that identify the items of a list.
pub(crate) struct KeyField {
    pub name: Text,
    /// What an item that lacks the field has.
    pub default: Text,
}

/// Whose positions to follow through lists that have no keys.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    Before,
    After,
}

impl Item {
    pub(crate) fn position(&self) -> usize {
        self.before.or(self.after).unwrap_or_default()
    }

    /// Whether an item with these fields has this key.
    pub(crate) fn has_key(&self, field: impl Fn(&str) -> Option<Text>) -> bool {
        self.key.iter().all(
            |part| match field(&part.name).filter(|text| !text.is_empty()) {
                Some(text) => text == part.text,
                None => part.is_default,
            },
        )
    }

    pub(crate) fn position_in(&self, items: &[Value], side: Side) -> Option<usize> {
        match side {
            _ if !self.key.is_empty() => self.position_by_key(items),
            side => self.position_on(side),
        }
    }

    /// Of several items with one key, the last counts.
    fn position_by_key(&self, items: &[Value]) -> Option<usize> {
        const LONGEST_SCAN: usize = 32;
        let is_it = |item: &Value| self.has_key(|name| item.get(name)?.scalar_text());
        // A scan for each item of a long list is quadratic. In the two lists that were compared,
        // and in their copies, the last item with the key is at one of the known positions.
        let known = [self.before, self.after].into_iter().flatten();
        let known =
            known.filter(|&at| items.len() > LONGEST_SCAN && items.get(at).is_some_and(is_it));
        known.max().or_else(|| items.iter().rposition(is_it))
    }

    pub(crate) fn position_on(&self, side: Side) -> Option<usize> {
        match side {
            Side::Before => self.before,
            Side::After => self.after,
        }
    }
}

impl Step {
    /// Each field or item of a value, and the step that leads to it.
    pub(crate) fn all_in(value: &Value) -> impl Iterator<Item = (Self, &Value)> {
        let fields = value
            .entries_at(&[])
            .map(|(key, inner)| (Self::Field(key.clone()), inner));
        let items = value.items_at(&[]).iter().enumerate();
        fields.chain(items.map(|(index, item)| (Self::index(index), item)))
    }

    pub(crate) fn index(index: usize) -> Self {
        Self::Item(Arc::new(Item {
            before: Some(index),
            after: Some(index),
            key: Vec::new(),
        }))
    }

    pub(crate) fn field(&self) -> Option<&str> {
        match self {
            Self::Field(name) => Some(name),
            Self::Item(_) => None,
        }
    }

    pub(crate) fn follow<'a>(&self, value: &'a Value, side: Side) -> Option<&'a Value> {
        match (self, value) {
            (Self::Field(name), _) => value.get(name),
            (Self::Item(item), Value::List(items)) => items.get(item.position_in(items, side)?),
            (Self::Item(_), _) => None,
        }
    }

    /// Whether this is the field `name`; `[]` stands for any item and `*` for any step.
    fn is(&self, name: &str) -> bool {
        name == "*" || self.field().unwrap_or("[]") == name
    }

    fn same_place(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Field(left), Self::Field(right)) => left == right,
            (Self::Item(left), Self::Item(right))
                if left.key.is_empty() || right.key.is_empty() =>
            {
                left.position() == right.position()
            }
            (Self::Item(left), Self::Item(right)) => left.key == right.key,
            _ => false,
        }
    }
}

impl FieldPath {
    pub(crate) fn of(fields: &[&str]) -> Self {
        Self(
            fields
                .iter()
                .map(|name| Step::Field((*name).into()))
                .collect(),
        )
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.0
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn push(&mut self, step: Step) {
        self.0.push(step);
    }

    pub(crate) fn pop(&mut self) {
        self.0.pop();
    }

    pub(crate) fn join(&self, steps: &[Step]) -> Self {
        Self([&self.0, steps].concat())
    }

    pub(crate) fn prefix(&self, length: usize) -> Self {
        Self(self.0[..length.min(self.len())].to_vec())
    }

    /// The path without its last `count` steps.
    pub(crate) fn ancestor(&self, count: usize) -> Self {
        self.prefix(self.len().saturating_sub(count))
    }

    /// The path up to the first item that passes the test: the list that holds that item.
    pub(crate) fn up_to_item(&self, test: impl Fn(&Item) -> bool) -> Self {
        let first = self
            .0
            .iter()
            .position(|step| matches!(step, Step::Item(item) if test(item)));
        self.prefix(first.unwrap_or(self.len()))
    }

    /// The innermost list that the place is in, or else the place itself.
    pub(crate) fn up_to_last_item(&self) -> Self {
        let last = self.0.iter().rposition(|step| step.field().is_none());
        self.prefix(last.unwrap_or(self.len()))
    }

    /// The field names, with list items left out.
    pub(crate) fn fields(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(Step::field)
    }

    /// The name of the last step, unless that is a list item.
    pub(crate) fn last_field(&self) -> Option<&str> {
        self.0.last()?.field()
    }

    /// These three take field names, `[]` for any item and `*` for any step.
    pub(crate) fn is(&self, names: &[&str]) -> bool {
        self.len() == names.len() && self.starts_with(names)
    }

    pub(crate) fn starts_with(&self, names: &[&str]) -> bool {
        self.len() >= names.len() && self.0.iter().zip(names).all(|(step, name)| step.is(name))
    }

    pub(crate) fn ends_with(&self, names: &[&str]) -> bool {
        let mut pairs = self.0.iter().rev().zip(names.iter().rev());
        self.len() >= names.len() && pairs.all(|(step, name)| step.is(name))
    }

    /// Whether either place contains the other.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.contains(other) || other.contains(self)
    }

    /// Whether `other` is this place or lies inside it.
    pub(crate) fn contains(&self, other: &Self) -> bool {
        self.len() <= other.len()
            && self
                .0
                .iter()
                .zip(&other.0)
                .all(|(left, right)| left.same_place(right))
    }

    pub(crate) fn follow<'a>(&self, root: &'a Value, side: Side) -> Option<&'a Value> {
        self.0
            .iter()
            .try_fold(root, |value, step| step.follow(value, side))
    }

    /// Whether the place lies inside a value that is sealed or unknown.
    pub(crate) fn passes_opaque(&self, root: &Value) -> bool {
        (0..self.len()).any(|length| {
            matches!(
                self.prefix(length).follow(root, Side::Before),
                Some(Value::Sealed | Value::Unknown)
            )
        })
    }

    /// The path as reports spell it. Keys are data, so each goes through `mask` first.
    pub(crate) fn spell(&self, mask: impl Fn(&str) -> String) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let mut spelled = String::new();
        for step in &self.0 {
            spelled += &match step {
                Step::Field(name) => match mask(name) {
                    name if !is_bare(&name, "_-") => format!("[{}]", quoted(&name)),
                    name if spelled.is_empty() => name,
                    name => format!(".{name}"),
                },
                Step::Item(item) if item.key.is_empty() => format!("[{}]", item.position()),
                Step::Item(item) => {
                    let parts = item.key.iter().map(|part| match mask(&part.text) {
                        text if is_bare(&text, "_-./:") => format!("{}={text}", part.name),
                        text => format!("{}={}", part.name, quoted(&text)),
                    });
                    format!("[{}]", parts.collect::<Vec<_>>().join(","))
                }
            };
        }
        spelled
    }
}

fn is_bare(text: &str, punctuation: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}
