//! Finds an object of one manifest in another.

use std::collections::HashMap;

use crate::kubernetes::Kind;
use crate::source::{Key, key_of};
use crate::tools::helm::engine::ChartObject;
use crate::value::Value;

/// The objects of one manifest by identity. Of two with the same, Helm applies the last.
pub(super) struct Index<'a> {
    pub namespace: &'a str,
    pub objects: &'a [ChartObject],
    positions: HashMap<(Key, bool), usize>,
}

impl<'a> Index<'a> {
    pub(super) fn new(objects: &'a [ChartObject], namespace: &'a str) -> Self {
        Self {
            namespace,
            objects,
            positions: objects
                .iter()
                .map(|object| key(object, namespace))
                .zip(0..)
                .collect(),
        }
    }

    pub(super) fn position(&self, object: &ChartObject) -> Option<usize> {
        self.positions.get(&key(object, self.namespace)).copied()
    }

    /// Whether the object at this position is the last of its name, and so the one that is applied.
    pub(super) fn counts(&self, position: usize) -> bool {
        self.position(&self.objects[position]) == Some(position)
    }

    pub(super) fn get(&self, object: &ChartObject) -> Option<&'a ChartObject> {
        Some(&self.objects[self.position(object)?])
    }

    pub(super) fn body(&self, object: &ChartObject) -> Option<Value> {
        Some(self.get(object)?.body.clone())
    }

    /// Whether the two have the same objects among those that pass the test.
    pub(super) fn is_like(&self, other: &Index<'_>, counts: impl Fn(&ChartObject) -> bool) -> bool {
        let is_in = |ours: &Index<'_>, theirs: &Index<'_>| {
            let mut counting = (0..ours.objects.len()).filter(|at| ours.counts(*at));
            counting.all(|at| {
                let object = &ours.objects[at];
                !counts(object) || theirs.get(object).is_some_and(|it| it.body == object.body)
            })
        };
        is_in(self, other) && is_in(other, self)
    }

    /// The objects that `other` has under another name: for each position here, the one there.
    /// Those that the two do not share are paired in order, within one template and one kind.
    pub(super) fn renamed_in(&self, other: &Self) -> HashMap<usize, usize> {
        let theirs = other.unshared_with(self);
        let pair = |(source, ours): (_, Vec<usize>)| {
            let partners = theirs.get(&source).into_iter().flatten();
            ours.into_iter().zip(partners.copied())
        };
        let ours = self.unshared_with(other);
        ours.into_iter().flat_map(pair).collect()
    }

    fn unshared_with(&self, other: &Self) -> HashMap<(&'a str, &'a Kind), Vec<usize>> {
        let mut unshared: HashMap<_, Vec<usize>> = HashMap::new();
        for (at, object) in self.objects.iter().enumerate() {
            if self.counts(at) && other.position(object).is_none() {
                let source = (object.template.as_str(), &object.id.kind);
                unshared.entry(source).or_default().push(at);
            }
        }
        unshared
    }
}

/// A hook may have the name of an ordinary object, to stand in for it until that is created.
fn key(object: &ChartObject, namespace: &str) -> (Key, bool) {
    (key_of(&object.id, namespace), object.is_managed())
}
