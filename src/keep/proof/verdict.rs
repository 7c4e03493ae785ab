//! Whether the edited code gives what was wished, and all else as before. No I/O.

use std::collections::{BTreeMap, BTreeSet};

use crate::keep::view::{Key, View};
use crate::keep::wish::Wish;
use crate::kubernetes::{Kind, ObjectId};
use crate::model::Problem;
use crate::tools::likeness::unlike;
use crate::value::FieldPath;

/// A proposal in the way that it is tried with.
pub(super) struct Tried<'a> {
    pub proposal: usize,
    pub wishes: Vec<&'a Wish<'a>>,
    pub also_moves: &'a [(ObjectId, FieldPath)],
}

#[derive(Default)]
pub(super) struct Verdict {
    /// The proposals that have failed, and why.
    pub wrong: BTreeMap<usize, Problem>,
    /// What has gone wrong that any of them may have caused.
    pub other: Option<Problem>,
}

impl Verdict {
    pub(super) fn of_all(problem: Problem) -> Self {
        let cause = format!("the sources could not be read with the edit: {problem}");
        Self {
            other: Some(Problem { cause, ..problem }),
            ..Self::default()
        }
    }
}

/// The code before any edit.
pub(super) struct Baseline {
    before: View,
    noise: Option<Noise>,
}

/// What differs from one check to the next with no edit at all, as a random password does.
#[derive(Default)]
struct Noise {
    places: Vec<(ObjectId, FieldPath)>,
    /// The kinds of the objects whose names do.
    renamed: BTreeSet<Kind>,
}

impl Baseline {
    pub(super) fn new(before: View) -> Self {
        Self {
            before,
            noise: None,
        }
    }

    pub(super) fn knows_noise(&self) -> bool {
        self.noise.is_some()
    }

    /// An object that the unedited copy merely lacks is no noise: nothing would vouch for it.
    pub(super) fn learn_noise(&mut self, unedited: Option<&View>) {
        let noise = self.noise.insert(Noise::default());
        for (key, body) in unedited.iter().flat_map(|view| &view.bodies) {
            match self.before.bodies.get(key) {
                Some(before) => {
                    let places = unlike(&key.id, before, body).into_iter();
                    noise.places.extend(places.map(|it| (key.id.clone(), it)));
                }
                None => drop(noise.renamed.insert(key.id.kind.clone())),
            }
        }
    }

    pub(super) fn judge(&self, tried: &[Tried<'_>], after: &View) -> Verdict {
        let mut verdict = Verdict::default();
        let mut wishes: BTreeMap<&Key, Vec<(usize, &Wish<'_>)>> = BTreeMap::new();
        for one in tried {
            for wish in &one.wishes {
                let of_object = wishes.entry(&wish.object.key).or_default();
                of_object.push((one.proposal, wish));
            }
        }
        let noise = self.noise.as_ref();
        let may_move = (tried.iter().flat_map(|it| it.also_moves))
            .chain(&after.excused)
            .chain(noise.iter().flat_map(|it| &it.places));
        let may_move = Vec::from_iter(may_move);
        let keys = self.before.bodies.keys().chain(after.bodies.keys());
        for key in BTreeSet::from_iter(keys) {
            let (id, own) = (&key.id, wishes.get(key).map_or(&[][..], Vec::as_slice));
            let wished = own.first().map(|(_, wish)| &wish.object);
            let wished = wished.map(|object| object.with(own.iter().map(|(_, wish)| *wish)));
            let expected = wished.as_ref().or(self.before.bodies.get(key));
            let places = match expected.zip(after.bodies.get(key)) {
                Some((expected, body)) => unlike(id, expected, body),
                None if own.is_empty() && noise.is_some_and(|it| it.renamed.contains(&id.kind)) => {
                    continue;
                }
                None => vec![FieldPath::default()],
            };
            for place in places {
                let mut missed = own.iter().filter(|(_, it)| it.path.overlaps(&place));
                let allows = |(other, path): &&(ObjectId, FieldPath)| {
                    is_it(other, id) && path.contains(&place)
                };
                if place.is_empty() && !own.is_empty() {
                    // Any edit may have broken the render, so this blames none of them.
                    verdict.other.get_or_insert_with(|| moved(id, &place));
                } else if missed.clone().next().is_some() {
                    let cause = "the code would still give another value";
                    let wrong = missed
                        .by_ref()
                        .map(|(it, _)| (*it, Problem::new(cause, "")));
                    verdict.wrong.extend(wrong);
                } else if !may_move.iter().any(allows) {
                    verdict.other.get_or_insert_with(|| moved(id, &place));
                }
            }
        }
        verdict.other = (self.newly_unchecked(after))
            .or(verdict.other)
            .or_else(|| self.newly_failing(after));
        verdict
    }

    fn newly_unchecked(&self, after: &View) -> Option<Problem> {
        let known = &self.before.unchecked;
        let new = after.unchecked.iter().find(|it| !known.contains(it));
        let new = new.filter(|_| after.unchecked.len() > known.len())?;
        Verdict::of_all(new.clone()).other
    }

    fn newly_failing(&self, after: &View) -> Option<Problem> {
        let id = after.failing.difference(&self.before.failing).next()?;
        let cause = format!("a deploy would then fail on {}", name_of(id));
        Some(Problem::new(cause, ""))
    }
}

/// A tool may not know the namespace that the check has settled on, or the version.
fn is_it(named: &ObjectId, id: &ObjectId) -> bool {
    (named.kind.group(), &named.kind.name, &named.name)
        == (id.kind.group(), &id.kind.name, &id.name)
        && (named.namespace.is_none() || named.namespace == id.namespace)
}

fn moved(id: &ObjectId, place: &FieldPath) -> Problem {
    let cause = if place.is_empty() {
        format!("the edit would add, rename or remove {}", name_of(id))
    } else {
        let field = place.spell(str::to_owned);
        format!("the edit would also change {field} of {}", name_of(id))
    };
    Problem::new(cause, "")
}

fn name_of(id: &ObjectId) -> String {
    format!("the {} {}", id.kind.name, id.name)
}
