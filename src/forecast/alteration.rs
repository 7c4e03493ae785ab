//! Where the result of a write is not the live object, and which findings that comes from.

use super::places::{Places, overlap};
use crate::diff::Difference;
use crate::kubernetes::{defaults, fields};
use crate::model::Comparison;
use crate::sift::{Bodies, Evidence, is_same_value};
use crate::value::{FieldPath, Side, Step, Value};

pub(super) struct Alterations<'a>(Places<Difference<'a>>);

impl<'a> Alterations<'a> {
    /// `bodies` are the live one and the result, both as the server stores them.
    pub(super) fn between(bodies: Bodies<'a>, evidence: &dyn Evidence) -> Self {
        let differences = bodies.differences(evidence).into_iter();
        let real = differences.filter(|difference| is_real(bodies, difference));
        Self(Places::new(real, |difference| &difference.path))
    }

    /// Those by which a change reaches the cluster.
    pub(super) fn making(&self, change: &Difference<'_>) -> Vec<&Difference<'a>> {
        let mut near = self.near(change);
        near.retain(|it| {
            meet(change, Comparison::Change, it)
                || is_in_same_list(change, it)
                    && [(change.before, it.before), (change.after, it.after)]
                        .iter()
                        .any(|(ours, theirs)| ours.is_some() && ours == theirs)
        });
        near
    }

    /// Those that undo a drift. Unless the write `is_whole`, a sealed or unknown map is taken to
    /// have no other keys than the recorded ones.
    pub(super) fn undoing(&self, drift: &Difference<'_>, is_whole: bool) -> Vec<&Difference<'a>> {
        let undoes = |it: &Difference<'_>| match (drift.before, drift.after) {
            (None, _) if it.path.len() < drift.path.len() && is_opaque(it) => is_whole,
            (_, None) if it.path.len() < drift.path.len() && !is_opaque(it) => {
                it.after.is_some_and(|after| !after.is_blank())
            }
            (_, None) => it.after.is_some(),
            _ => it.before.is_some(),
        };
        let mut near = self.near(drift);
        near.retain(|it| {
            meet(drift, Comparison::Drift, it) && undoes(it)
                || is_in_same_list(drift, it)
                    && [(drift.before, it.after), (drift.after, it.before)]
                        .iter()
                        .any(|(ours, theirs)| ours.is_some() && ours == theirs)
        });
        near
    }

    pub(super) fn new_orders_in(&self, path: &FieldPath) -> impl Iterator<Item = &FieldPath> {
        let near = self.0.near(path).into_iter();
        near.filter(|it| it.is_reorder).map(|it| &it.path)
    }

    fn near(&self, finding: &Difference<'_>) -> Vec<&Difference<'a>> {
        if finding.path.is_empty() {
            return Vec::new();
        }
        self.0.near(&finding.path)
    }
}

fn is_opaque(difference: &Difference<'_>) -> bool {
    difference.after.is_some_and(Value::is_opaque)
}

/// A new order is about the list, and not about any of its items.
fn meet(finding: &Difference<'_>, comparison: Comparison, alteration: &Difference<'_>) -> bool {
    let (ours, theirs) = (finding.path.len(), alteration.path.len());
    overlap(&finding.path, comparison, &alteration.path)
        && (!alteration.is_reorder || ours < theirs || finding.is_reorder && ours == theirs)
        && (!finding.is_reorder || theirs <= ours)
}

/// Two comparisons may pair the repeated items of a list without keys in different ways.
fn is_in_same_list(finding: &Difference<'_>, alteration: &Difference<'_>) -> bool {
    let list = |path: &FieldPath| {
        let is_item = matches!(path.steps().last(), Some(Step::Item(item)) if item.key.is_empty());
        is_item.then(|| path.ancestor(1))
    };
    let lists = list(&finding.path).zip(list(&alteration.path));
    lists.is_some_and(|(ours, theirs)| ours.len() == theirs.len() && ours.contains(&theirs))
}

/// The result has neither the server's spelling nor the defaults that only some servers give.
fn is_real(bodies: Bodies<'_>, difference: &Difference<'_>) -> bool {
    // A pod template with one of these is another template, even if it is empty.
    const POINTERS: [&str; 7] = [
        "affinity",
        "capabilities",
        "lifecycle",
        "nodeAffinity",
        "podAffinity",
        "podAntiAffinity",
        "securityContext",
    ];
    let (id, path) = (bodies.id, &difference.path);
    let [before, after] =
        [difference.before, difference.after].map(|it| it.filter(|it| **it != Value::Null));
    let (value, lacking, side) = match (before, after) {
        (Some(before), Some(after)) => return !is_same_value(&id.kind, path, before, after),
        (None, None) => return false,
        (Some(before), None) => (before, bodies.other, Side::After),
        (None, Some(after)) => (after, bodies.recorded, Side::Before),
    };
    if !id.kind.is_built_in() && !path.starts_with(&["metadata"]) {
        return true;
    }
    let is_nothing = fields::zero_means_absent(&id.kind, path, value)
        && !path.last_field().is_some_and(|it| POINTERS.contains(&it));
    let holder = path.ancestor(if path.last_field().is_some() { 1 } else { 2 });
    let comes_back = || {
        holder.follow(lacking, side).is_some()
            && defaults::is_default(id, path, value, lacking, side)
    };
    !is_nothing && !comes_back()
}
