//! Says what a trial's render does: whether it comes closer to the cluster, and what else it moves.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};

use super::Bench;
use super::gaps::{self, Gap};
use crate::kubernetes::ObjectId;
use crate::source::{Key, key_of};
use crate::tools::Hotfix;
use crate::tools::helm::engine::ChartObject;
use crate::tools::likeness;
use crate::value::{FieldPath, Value};

/// An object's identity, and whether it is a hook, which may have the name of another object.
type Name = (Key, bool);

pub(super) struct Render(BTreeMap<Name, ChartObject>);

impl Render {
    pub(super) fn new(objects: Vec<ChartObject>, namespace: &str) -> Self {
        let named = |it: ChartObject| ((key_of(&it.id, namespace), it.is_hook()), it);
        Self(objects.into_iter().map(named).collect())
    }
}

/// One hotfix, as the gaps between the code and the cluster that it closes.
pub(super) struct Goal<'a> {
    pub hotfix: &'a Hotfix<'a>,
    name: Name,
    closes: Vec<Gap>,
    /// Those that come with it: what the server has filled in inside an added item.
    opens: Vec<Gap>,
}

impl<'a> Goal<'a> {
    pub(super) fn new(hotfix: &'a Hotfix<'a>, namespace: &str) -> Self {
        let id = &hotfix.declared.id;
        let [before, after] =
            [hotfix.code, &hotfix.wanted].map(|it| gaps::between(&id.kind, it, hotfix.live));
        let without = |all: &[Gap], others: &[Gap]| {
            Vec::from_iter(all.iter().filter(|it| !others.contains(it)).cloned())
        };
        Self {
            hotfix,
            name: (key_of(id, namespace), false),
            closes: without(&before, &after),
            opens: without(&after, &before),
        }
    }

    pub(super) fn object<'r>(&self, render: &'r Render) -> Option<&'r ChartObject> {
        render.0.get(&self.name)
    }

    /// How many of its gaps a render leaves just as they are.
    pub(super) fn left_in(&self, render: &Render) -> usize {
        let gaps = self.gaps_in(render);
        self.closes.iter().filter(|it| gaps.contains(it)).count()
    }

    /// Whether a render has the field as the code does. What is random, for one, it does not.
    pub(super) fn is_open_in(&self, render: &Render) -> bool {
        !self.closes.is_empty() && self.left_in(render) == self.closes.len()
    }

    /// Whether a render has something at the field that is neither the code's nor the cluster's.
    fn is_missed_in(&self, render: &Render) -> bool {
        let is_here = |gap: &Gap| self.closes.iter().any(|it| it.place == gap.place);
        let known = gaps::between(
            &self.hotfix.declared.id.kind,
            self.hotfix.code,
            self.hotfix.live,
        );
        self.object(render).is_none()
            || (self.gaps_in(render).iter())
                .any(|it| is_here(it) && !known.contains(it) && !self.opens.contains(it))
    }

    fn gaps_in(&self, render: &Render) -> Vec<Gap> {
        let gaps = |it: &ChartObject| gaps::between(&it.id.kind, &it.body, self.hotfix.live);
        self.object(render).map(gaps).unwrap_or_default()
    }
}

pub(super) enum Verdict {
    /// The field has changed, but not to what the cluster has.
    Missed,
    /// The field is right, and this has moved as well.
    Spills(Box<Spill>),
    Right,
}

/// Something that a setting should have left alone.
pub(super) struct Spill {
    name: Name,
    id: ObjectId,
    /// None if the object comes or goes.
    pub gap: Option<Gap>,
}

impl Spill {
    pub(super) fn describe(&self) -> String {
        let field = self
            .gap
            .as_ref()
            .map(|it| format!("`{}` of ", it.path.spell(str::to_owned)));
        format!(
            "{}the {} {}",
            field.unwrap_or_default(),
            self.id.kind.name,
            self.id.name
        )
    }

    pub(super) fn object<'r>(&self, render: &'r Render) -> Option<&'r ChartObject> {
        render.0.get(&self.name)
    }

    /// Whether the other is the same field in another item of the object, as in a second port.
    pub(super) fn has_beside_it(&self, other: &Self) -> bool {
        let gaps = self.gap.as_ref().zip(other.gap.as_ref());
        self.name == other.name
            && gaps.is_some_and(|(one, other)| {
                one.place != other.place && one.path.fields().eq(other.path.fields())
            })
    }

    /// Whether two renders differ at its place.
    pub(super) fn differs(&self, one: &Render, other: &Render) -> bool {
        let Some((one, other)) = self.object(one).zip(self.object(other)) else {
            return true;
        };
        let is_here = |it: &Gap| self.gap.as_ref().is_some_and(|gap| gap.place == it.place);
        gaps::between(&self.id.kind, &one.body, &other.body)
            .iter()
            .any(is_here)
    }
}

/// What differs between two renders of the same values.
#[derive(Default)]
struct Volatile {
    places: HashSet<(Name, String)>,
    /// The templates whose objects get other names.
    templates: HashSet<String>,
}

pub(super) struct Judge<'a> {
    bench: &'a Bench<'a>,
    goals: &'a [Goal<'a>],
    /// Of the values as they are.
    first: &'a Render,
    volatile: [OnceCell<Volatile>; 2],
}

impl<'a> Judge<'a> {
    pub(super) fn new(bench: &'a Bench<'a>, goals: &'a [Goal<'a>], first: &'a Render) -> Self {
        let volatile = Default::default();
        Self {
            bench,
            goals,
            first,
            volatile,
        }
    }

    /// Of a render that has changed the goal's field.
    pub(super) fn verdict(&self, goal: &Goal<'_>, before: &Render, after: &Render) -> Verdict {
        if goal.is_missed_in(after) {
            return Verdict::Missed;
        }
        self.side_effect(before, after)
            .map_or(Verdict::Right, |it| Verdict::Spills(Box::new(it)))
    }

    /// The body that the object of a spill should have agreed with; none if it should not exist.
    pub(super) fn rightful<'r>(&'r self, spill: &Spill, before: &'r Render) -> Option<&'r Value> {
        let goal = self.goals.iter().find(|it| it.name == spill.name);
        goal.map(|it| it.hotfix.live)
            .or(spill.object(before).map(|it| &it.body))
    }

    /// The first thing that moves, other than towards what the cluster has.
    fn side_effect(&self, before: &Render, after: &Render) -> Option<Spill> {
        let added = after
            .0
            .iter()
            .filter(|(name, _)| !before.0.contains_key(name));
        // No deploy runs a test.
        let mut objects = before.0.iter().chain(added).filter(|(_, it)| !it.is_test());
        objects.find_map(|(name, object)| {
            let spill = |gap| Spill {
                name: name.clone(),
                id: object.id.clone(),
                gap,
            };
            let Some((old, new)) = before.0.get(name).zip(after.0.get(name)) else {
                return (!self.is_volatile(|it| it.templates.contains(&*object.template)))
                    .then(|| spill(None));
            };
            let moves = gaps::between(&object.id.kind, &old.body, &new.body);
            let goals = Vec::from_iter(self.goals.iter().filter(|it| it.name == *name));
            let mut suspects = moves.clone();
            if let Some(goal) = goals.first() {
                let known = goal.gaps_in(before);
                suspects = goal.gaps_in(after);
                suspects.retain(|it| {
                    !known.contains(it) && !goals.iter().any(|goal| goal.opens.contains(it))
                });
            }
            let is_harmless = |gap: &Gap| {
                // An empty value is not the removal that another hotfix wants.
                let is_wanted =
                    |goal: &&Goal<'_>| goal.closes.iter().any(|it| it.place == gap.place);
                gap.is_blank() && !goals.iter().any(is_wanted)
                    || moves
                        .iter()
                        .any(|it| it.place == gap.place && it.is_checksum())
                    || self.is_volatile(|it| it.places.contains(&(name.clone(), gap.place.clone())))
            };
            let moved = suspects.iter().find(|it| !is_harmless(it))?;
            Some(spill(Some(moved.clone())))
        })
    }

    /// Every place at which a render that was found right differs from the first.
    pub(super) fn moves(&self, last: &Render) -> Vec<(ObjectId, FieldPath)> {
        let mut all = Vec::new();
        for (name, old) in &self.first.0 {
            let Some(new) = last.0.get(name) else {
                continue;
            };
            let is_by_chance = |path: &FieldPath| {
                let place = (name.clone(), gaps::place_of(path));
                self.volatile
                    .iter()
                    .filter_map(OnceCell::get)
                    .any(|it| it.places.contains(&place))
            };
            let paths = likeness::differences(&old.id.kind, &old.body, &new.body)
                .into_iter()
                .map(|it| it.path);
            all.extend(
                paths
                    .filter(|it| !is_by_chance(it))
                    .map(|path| (old.id.clone(), path)),
            );
        }
        all
    }

    /// This takes more renders, so each round waits until something has moved that needs it.
    fn is_volatile(&self, test: impl Fn(&Volatile) -> bool) -> bool {
        let mut rounds = self.volatile.iter().zip([false, true]);
        rounds.any(|(known, is_second)| test(known.get_or_init(|| self.find_volatile(is_second))))
    }

    fn find_volatile(&self, is_second: bool) -> Volatile {
        let mut volatile = Volatile::default();
        for again in (self.bench.rerender)(is_second) {
            let again = Render::new(again, self.bench.namespace);
            for (name, object) in &self.first.0 {
                let Some(other) = again.0.get(name) else {
                    volatile.templates.insert(object.template.to_string());
                    continue;
                };
                let gaps = gaps::between(&object.id.kind, &object.body, &other.body);
                (volatile.places).extend(gaps.into_iter().map(|it| (name.clone(), it.place)));
            }
        }
        volatile
    }
}
