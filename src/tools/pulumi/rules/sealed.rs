//! Drift inside a secret that we hold no key for.
//!
//! The recorded value cannot be read, but the metadata in the stack's outputs can: the object's
//! `resourceVersion`, its `generation`, and who owned each field when Pulumi last saw it. Any edit
//! moves the version, and takes the field that it touched from Pulumi. So comparing the owners then
//! and now says which fields were edited, though not what they were.
//!
//! Say that a Secret's `data` is sealed, and the outputs show Pulumi owning `data.password`. If it
//! still does, and has not written since, nothing has changed
//! (`tests/cases/pulumi/sealed-untouched`). If `kubectl-patch` owns it now, that key has drifted
//! (`tests/cases/pulumi/sealed-edited`).
//!
//! <https://kubernetes.io/docs/reference/using-api/server-side-apply/#field-management>

use crate::diff::Difference;
use crate::kubernetes::{LiveObject, Manager, lists};
use crate::model::Verdict;
use crate::sift::{Deployer, Judged, Pair, Role};
use crate::tools::absorbed;
use crate::tools::places::Places;
use crate::tools::pulumi::deployer::StackResource;
use crate::tools::sealed::{SEALED_MOVED, SEALED_UNMOVED};
use crate::value::{FieldPath, Side, Value};

pub(crate) fn judge<'a>(
    state: &StackResource,
    pair: Pair<'a>,
    difference: Difference<'a>,
) -> Vec<Judged<'a>> {
    let Some(then) = state.last_seen().filter(|then| then.uid == pair.live.uid) else {
        return vec![Judged::new(difference, &SEALED_MOVED)];
    };
    let seal = Seal {
        state,
        pair,
        then,
        path: &difference.path,
    };
    let mut judged = seal.edits();
    if judged
        .iter()
        .all(|edit| edit.judgement.verdict() == Verdict::Spurious)
        || seal.was_redeployed()
    {
        let rule = if seal.is_untouched() || seal.owners_tell_all(difference.after) {
            &SEALED_UNMOVED
        } else {
            &SEALED_MOVED
        };
        judged.push(Judged::new(difference, rule));
    }
    judged
}

struct Seal<'a, 'p> {
    state: &'p StackResource,
    pair: Pair<'a>,
    /// The object when Pulumi last saw it.
    then: &'p LiveObject,
    path: &'p FieldPath,
}

impl<'a> Seal<'a, '_> {
    fn role(&self, manager: &Manager) -> Role {
        self.pair.role(manager)
    }

    fn is_untouched(&self) -> bool {
        let (then, now) = (self.then, self.pair.live);
        then.resource_version.is_some() && then.resource_version == now.resource_version
            || then.generation.is_some()
                && then.generation == now.generation
                && !self.path.starts_with(&["metadata"])
    }

    /// The entries that are new since the outputs, or have been written since.
    fn writers(&self) -> impl Iterator<Item = &Manager> {
        let is_unchanged = |now: &Manager| {
            self.then
                .managers
                .iter()
                .any(|then| then.is_same_entry(now) && then.time == now.time)
        };
        // A scale has no time, so it may always be new.
        self.pair.live.managers.iter().filter(move |now| {
            now.subresource != "status" && (now.time.is_none() || !is_unchanged(now))
        })
    }

    fn was_redeployed(&self) -> bool {
        !self.is_untouched()
            && self
                .writers()
                .any(|writer| self.role(writer) == Role::Deployer)
    }

    /// Only a new deploy and a reordered list change a value and leave its owners as they were.
    fn owners_tell_all(&self, live: Option<&Value>) -> bool {
        let has_owners = !self.then.managers.is_empty() && !self.pair.live.managers.is_empty();
        let may_hide_an_order =
            live.is_some_and(|value| lists::has_telling_order(self.path, value));
        has_owners
            && !self.was_redeployed()
            && (!may_hide_an_order || self.writers_explain_generation())
    }

    /// Whether there is a known writer for each write. An autoscaler makes any number.
    fn writers_explain_generation(&self) -> bool {
        let writes = self
            .pair
            .live
            .generation
            .zip(self.then.generation)
            .map(|(now, then)| now.abs_diff(then));
        self.writers().any(|writer| writer.subresource == "scale")
            || writes.is_some_and(|writes| writes <= self.writers().count() as u64)
    }

    fn leaves(&self, object: &LiveObject, of_deployer: bool) -> Vec<FieldPath> {
        let managers = object
            .managers
            .iter()
            .filter(|manager| (self.role(manager) == Role::Deployer) == of_deployer);
        managers
            .flat_map(Manager::leaves)
            .filter(|leaf| self.path.contains(leaf))
            .collect()
    }

    /// The differences that ownership shows, each judged like any other.
    fn edits(&self) -> Vec<Judged<'a>> {
        let now = self.pair.live;
        let mut edits: Vec<Judged<'a>> = Vec::new();
        let mut places = Places::default();
        let mut add = |edit: Judged<'a>| {
            if !places.cover(&edit.difference.path) {
                places.add(&edit.difference.path);
                edits.push(edit);
            }
        };
        if !now.managers.is_empty() && !self.is_untouched() && !self.was_redeployed() {
            let is_kept = |leaf: &FieldPath| {
                now.owners(leaf)
                    .iter()
                    .any(|owner| self.role(owner.manager) == Role::Deployer)
            };
            self.leaves(self.then, true)
                .iter()
                .filter(|leaf| !is_kept(leaf))
                .for_each(|leaf| add(self.lost(leaf)));
        }
        if !self.then.managers.is_empty() && !self.pair.declared.is_partial {
            self.leaves(now, false)
                .iter()
                .filter_map(|leaf| self.foreign(leaf))
                .for_each(add);
        }
        edits
    }

    /// The shortest part of `leaf`, within the seal, that passes the test.
    fn outermost(&self, leaf: &FieldPath, test: impl Fn(&FieldPath) -> bool) -> FieldPath {
        (self.path.len()..leaf.len())
            .map(|length| leaf.prefix(length))
            .find(test)
            .unwrap_or_else(|| leaf.clone())
    }

    /// A field that the deployer owned and no longer does.
    fn lost(&self, leaf: &FieldPath) -> Judged<'a> {
        let body = &self.pair.live.body;
        let path = self.outermost(leaf, |part| part.follow(body, Side::After).is_none());
        let live = path.follow(body, Side::After);
        self.pair
            .judge(Difference::new(path, Some(&Value::Sealed), live))
    }

    /// A field that another manager owns, and that the deployer never did.
    fn foreign(&self, leaf: &FieldPath) -> Option<Judged<'a>> {
        let earlier = self.then.owners(leaf);
        if earlier
            .iter()
            .any(|owner| self.role(owner.manager) == Role::Deployer)
        {
            return None;
        }
        let path = self.outermost(leaf, |part| {
            part.last_field().is_none() && self.then.owners(part).is_empty()
        });
        let live = path.follow(&self.pair.live.body, Side::After)?;
        let mut judged = self.pair.judge(Difference::new(path, None, Some(live)));
        if !earlier.is_empty() && judged.judgement.verdict() == Verdict::Real {
            // The outputs already have this edit, so a refresh may have copied it into the sealed
            // inputs. If so, a preview finds the place changed; if it finds none, the program
            // agrees.
            let is_news = self.state.predates_write_by(judged.author?);
            let plan = self.pair.declared.plan.as_ref();
            let agrees = plan.is_some_and(|plan| {
                plan.hints
                    .changed
                    .as_ref()
                    .is_some_and(|changed| !changed.iter().any(|path| self.path.contains(path)))
            });
            let is_unmoved = self.is_untouched()
                || !self.writers().any(|writer| {
                    judged
                        .author
                        .is_some_and(|author| author.is_same_entry(writer))
                });
            if !is_news || agrees && is_unmoved {
                return None;
            }
            judged.judgement = (&absorbed::RULE).into();
        }
        Some(judged)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn sealed() -> Scene {
        Scene::new("ConfigMap", "data: SEALED", "data: {a: x, b: z}")
            .owned("pulumi-kubernetes", "data/a")
            .owned("pulumi-kubernetes", "data/b")
            .in_stack()
    }

    #[test]
    fn excuses_a_value_whose_owners_have_not_moved() {
        assert_eq!(sealed().drift(), ["sealed-unmoved"]);
        assert_eq!(
            sealed().then_live("data: {a: x, b: z}").drift(),
            ["sealed-unmoved"]
        );
    }

    #[test]
    fn a_key_taken_over_removed_or_added_is_real() {
        let edited = sealed()
            .then_live("data: {a: w, c: w}")
            .disowned()
            .owned("kubectl-edit", "data/a")
            .owned("kubectl-edit", "data/c");
        assert_eq!(edited.drift(), ["real"; 3]);
    }

    #[test]
    fn lost_owners_leave_it_unknown() {
        assert_eq!(
            sealed()
                .then_live("data: {a: x, b: z}")
                .without_managers()
                .drift(),
            ["sealed-moved"]
        );
    }
}
