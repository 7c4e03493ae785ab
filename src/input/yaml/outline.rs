//! The line that each key and item of a file is on. Built only for files that have a finding.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use granit_parser::Event;

use super::{DEEPEST, events};
use crate::value::{FieldPath, Item, Side, Step, Text};

#[derive(Default)]
pub(crate) struct Outline {
    pub line: usize,
    scalar: Option<Text>,
    is_map: bool,
    /// A list's items, or a map's keys and values in turn.
    children: Vec<Outline>,
    /// Built on the first lookup, so that many findings in one map or list stay cheap.
    index: OnceLock<Box<Index>>,
}

#[derive(Default)]
struct Index {
    /// The position among the children of each of a map's keys; the last, if it is repeated.
    keys: HashMap<Text, usize>,
    /// The positions of the items of a list that have a field with this name and this text.
    items: HashMap<(Text, Text), Vec<usize>>,
}

pub(crate) struct Located {
    /// The line of the place, or of the nearest one above it that the file has.
    pub line: usize,
    pub is_exact: bool,
}

impl Outline {
    /// One outline for each document, as far as the text can be read.
    pub(crate) fn all(text: &str) -> Vec<Self> {
        let mut open = vec![Self::default()];
        for (event, line) in events(text, false).map_while(Result::ok) {
            let node = Self {
                line,
                ..Self::default()
            };
            let finished = match event {
                Event::Scalar { value, .. } => Some(Self {
                    scalar: Some(value.into()),
                    ..node
                }),
                Event::Alias { .. } => Some(node),
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => open.pop(),
                Event::SequenceStart { .. } | Event::MappingStart { .. }
                    if open.len() > DEEPEST =>
                {
                    break;
                }
                Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                    open.push(Self {
                        is_map: matches!(event, Event::MappingStart { .. }),
                        ..node
                    });
                    None
                }
                _ => None,
            };
            if let Some(parent) = open.last_mut() {
                parent.children.extend(finished);
            }
        }
        open.into_iter().next().unwrap_or_default().children
    }

    pub(crate) fn is_map(&self) -> bool {
        self.is_map
    }

    /// The first key that a map has twice, and its line. What is under the key `except` may.
    pub(crate) fn repeated_key(&self, except: Option<&str>) -> Option<(&str, usize)> {
        if !self.is_map {
            return self
                .children
                .iter()
                .find_map(|item| item.repeated_key(except));
        }
        let mut seen = HashSet::new();
        self.children
            .as_chunks()
            .0
            .iter()
            .find_map(|[key, value]| match key.scalar.as_deref() {
                Some(name) if name != "<<" && !seen.insert(name) => Some((name, key.line)),
                Some(name) if Some(name) == except => None,
                _ => value.repeated_key(except),
            })
    }

    pub(crate) fn locate(&self, path: &FieldPath) -> Located {
        self.locate_on(Side::Before, path)
    }

    /// The same, where the path comes from a comparison and this file is one side of it.
    pub(crate) fn locate_on(&self, side: Side, path: &FieldPath) -> Located {
        let (mut node, mut line) = (self, self.line);
        for step in path.steps() {
            let Some(next) = node.child(step, side) else {
                return Located {
                    line,
                    is_exact: false,
                };
            };
            (line, node) = next;
        }
        Located {
            line,
            is_exact: true,
        }
    }

    fn child(&self, step: &Step, side: Side) -> Option<(usize, &Self)> {
        let item = match step {
            Step::Field(name) => return self.field(name),
            Step::Item(_) if self.is_map => None,
            Step::Item(item) if item.key.is_empty() => self.children.get(item.position_on(side)?),
            Step::Item(item) => self.item_with_key(item),
        }?;
        Some((item.line, item))
    }

    fn field(&self, name: &str) -> Option<(usize, &Self)> {
        let at = *self.index().keys.get(name)?;
        Some((self.children[at].line, &self.children[at + 1]))
    }

    fn item_with_key(&self, item: &Item) -> Option<&Self> {
        let has_key = |child: &&Self| item.has_key(|name| child.field(name)?.1.scalar.clone());
        // An item may leave out a part of its key that has the default, so the index may lack it.
        let Some(part) = item.key.iter().find(|part| !part.is_default) else {
            return self.children.iter().rfind(has_key);
        };
        let candidates = (self.index().items).get(&(part.name.clone(), part.text.clone()))?;
        candidates
            .iter()
            .map(|&at| &self.children[at])
            .rfind(has_key)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Box::<Index>::default();
            for (entry, (key, _)) in self.entries() {
                index.keys.insert(key.clone(), 2 * entry);
            }
            for (at, item) in self.children.iter().enumerate().filter(|_| !self.is_map) {
                for (_, (key, value)) in item.entries() {
                    if let Some(text) = &value.scalar {
                        let field = (key.clone(), text.clone());
                        index.items.entry(field).or_default().push(at);
                    }
                }
            }
            index
        })
    }

    /// The entries of a map that have text as their key, each with its number.
    fn entries(&self) -> impl Iterator<Item = (usize, (&Text, &Self))> {
        let entries = if self.is_map {
            self.children.as_chunks().0
        } else {
            &[]
        };
        (entries.iter().enumerate())
            .filter_map(|(number, [key, value])| Some((number, (key.scalar.as_ref()?, value))))
    }
}
