//! A map kept as a sorted vector: objects have few keys, and there are very many objects.

use super::{Text, Value};

#[derive(Clone, Default, PartialEq)]
#[cfg_attr(test, derive(Debug))]
pub(crate) struct Map(Vec<(Text, Value)>);

impl Map {
    fn position(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(held, _)| held.as_str().cmp(key))
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Value> {
        // Most keys differ in their length, so in a small map a scan reads fewer than a search.
        const MOST_TO_SCAN: usize = 16;
        let index = if self.0.len() <= MOST_TO_SCAN {
            self.0.iter().position(|(held, _)| held == key)
        } else {
            self.position(key).ok()
        };
        index.map(|index| &self.0[index].1)
    }

    pub(crate) fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.position(key).ok().map(|index| &mut self.0[index].1)
    }

    /// The value of `key`, which is set to null if it is not there.
    pub(crate) fn entry(&mut self, key: &str) -> &mut Value {
        let index = self.position(key).unwrap_or_else(|index| {
            self.0.insert(index, (key.into(), Value::Null));
            index
        });
        &mut self.0[index].1
    }

    pub(crate) fn insert(&mut self, key: &str, value: Value) {
        *self.entry(key) = value;
    }

    pub(crate) fn remove(&mut self, key: &str) -> Option<Value> {
        self.position(key).ok().map(|index| self.0.remove(index).1)
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.0.retain(|(key, _)| keep(key));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The entries, in the order of their keys.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Text, &Value)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (&Text, &mut Value)> {
        self.0.iter_mut().map(|(key, value)| (&*key, value))
    }
}

/// Of two entries with one key, the later wins.
impl From<Vec<(Text, Value)>> for Map {
    fn from(mut entries: Vec<(Text, Value)>) -> Self {
        if !entries.is_sorted_by(|left, right| left.0 < right.0) {
            entries.reverse();
            entries.sort_by(|left, right| left.0.cmp(&right.0));
            entries.dedup_by(|next, kept| next.0 == kept.0);
        }
        entries.shrink_to_fit();
        Self(entries)
    }
}

impl FromIterator<(Text, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Text, Value)>>(entries: I) -> Self {
        Vec::from_iter(entries).into()
    }
}

impl IntoIterator for Map {
    type Item = (Text, Value);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
