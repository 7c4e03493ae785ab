//! Finds, among places in the live object and the result, those that a finding is about.

use crate::model::Comparison;
use crate::value::{FieldPath, Item, Step, Text};

/// Whether one of two places holds the other. A finding's path has positions in the record and in
/// the live or the desired body, and `place` has them in the live body and the result.
pub(super) fn overlap(finding: &FieldPath, comparison: Comparison, place: &FieldPath) -> bool {
    let is_same_item = |ours: &Item, theirs: &Item| match comparison {
        _ if !ours.key.is_empty() && !theirs.key.is_empty() => key(ours) == key(theirs),
        Comparison::Drift => ours.after == theirs.before,
        Comparison::Change => {
            ours.after == theirs.after || ours.after.is_none() && ours.before == theirs.before
        }
    };
    (finding.steps().iter().zip(place.steps())).all(|steps| match steps {
        (Step::Field(ours), Step::Field(theirs)) => ours == theirs,
        (Step::Item(ours), Step::Item(theirs)) => is_same_item(ours, theirs),
        _ => false,
    })
}

fn key(item: &Item) -> Text {
    let mut parts = Vec::from_iter(item.key.iter().map(|part| (&part.name, &part.text)));
    parts.sort();
    let texts = parts.into_iter().flat_map(|(_, text)| [text.as_str(), ","]);
    texts.collect()
}

/// The steps of a path as far as they have names, which are the same in every body.
fn names(path: &FieldPath) -> Vec<Text> {
    let name = |step: &Step| match step {
        Step::Field(name) => Some(name.clone()),
        Step::Item(item) => (!item.key.is_empty()).then(|| key(item)),
    };
    path.steps().iter().map_while(name).collect()
}

/// Things by their places, so that an object with many differences takes no quadratic time.
pub(super) struct Places<T>(Vec<(Vec<Text>, T)>);

impl<T> Places<T> {
    pub(super) fn new(things: impl Iterator<Item = T>, path: impl Fn(&T) -> &FieldPath) -> Self {
        let mut all = Vec::from_iter(things.map(|thing| (names(path(&thing)), thing)));
        all.sort_by(|left, right| left.0.cmp(&right.0));
        Self(all)
    }

    /// All that may overlap this place.
    pub(super) fn near(&self, path: &FieldPath) -> Vec<&T> {
        let names = names(path);
        let mut found = Vec::new();
        for length in 0..=names.len() {
            let start = &names[..length];
            let first = self.0.partition_point(|(held, _)| held[..] < *start);
            let is_near = |(held, _): &&(Vec<Text>, T)| {
                held == start || length == names.len() && held.starts_with(start)
            };
            found.extend(self.0[first..].iter().take_while(is_near).map(|it| &it.1));
        }
        found
    }
}
