//! Finds the proposed edits that are right, by checking a copy of the checkout that has them.
//!
//! All are tried at once, so the usual run takes one more check. Where a field has not come out as
//! wished, its proposal goes on to its next way. Where something else has moved, the proposals are
//! halved until the one that did it stands alone.

mod objection;
mod validity;
mod verdict;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;

use super::Keep;
use super::copy::Copy;
use super::view::View;
use super::wish::Wish;
use crate::check;
use crate::edit::Draft;
use crate::model::Problem;
use crate::source::Checkout;
use crate::tools::{Proposal, Way};
use objection::Objector;
use verdict::{Baseline, Verdict};

/// The way that each proposal is tried with, by their positions. Edits are made in this order.
type Ways = BTreeMap<usize, usize>;

pub(super) struct Proof<'a> {
    keep: &'a Keep<'a>,
    wishes: &'a [Wish<'a>],
    proposals: &'a [Proposal<'a>],
    baseline: Baseline,
    /// The files that the first check has read.
    files: Vec<PathBuf>,
    /// The root of the checkout.
    root: PathBuf,
    copy: Option<Copy>,
    proven: Ways,
    /// The edits of those, once a check has shown them to be right.
    draft: Option<Draft>,
    /// Why each proposal has failed so far, and whether a check has shown that.
    setbacks: BTreeMap<usize, (Problem, bool)>,
}

pub(super) struct Proven {
    /// All the edits.
    pub draft: Draft,
    /// The numbers of each proposal's wishes, and its edits alone.
    pub parts: Vec<(Vec<usize>, Draft)>,
    /// By the numbers of the wishes.
    pub setbacks: BTreeMap<usize, Problem>,
}

impl<'a> Proof<'a> {
    pub(super) fn new(
        keep: &'a Keep<'a>,
        wishes: &'a [Wish<'a>],
        proposals: &'a [Proposal<'a>],
        before: View,
        files: Vec<PathBuf>,
    ) -> Self {
        Self {
            keep,
            wishes,
            proposals,
            baseline: Baseline::new(before),
            files,
            root: root_of_checkout(),
            copy: None,
            proven: Ways::new(),
            draft: None,
            setbacks: BTreeMap::new(),
        }
    }

    pub(super) fn settle(mut self) -> Result<Proven> {
        let mut ways = Ways::from_iter((0..self.proposals.len()).map(|proposal| (proposal, 0)));
        while !ways.is_empty() {
            self.try_together(ways)?;
            let incomplete = self.incomplete();
            if incomplete.is_empty() {
                break;
            }
            (ways, self.draft) = (std::mem::take(&mut self.proven), None);
            for (proposal, problem) in incomplete {
                ways.remove(&proposal);
                self.setbacks.insert(proposal, (problem, true));
            }
        }
        let draft = (self.draft.take()).map_or_else(|| Draft::inside(&self.root), Ok)?;
        let mut parts = Vec::new();
        for (&proposal, &way) in &self.proven {
            let (edit, mut alone) = (&self.way(proposal, way).edit, draft.unedited());
            let alone = edit(&mut alone).map_or_else(|_| draft.clone(), |()| alone);
            parts.push((self.proposals[proposal].hotfixes.clone(), alone));
        }
        let setbacks = self.setbacks.iter().flat_map(|(&proposal, (problem, _))| {
            (self.proposals[proposal].hotfixes.iter()).map(|&wish| (wish, problem.clone()))
        });
        Ok(Proven {
            draft,
            parts,
            setbacks: setbacks.collect(),
        })
    }

    fn way(&self, proposal: usize, way: usize) -> &'a Way<'a> {
        &self.proposals[proposal].ways[way]
    }

    /// Adds to what is proven as many of these as can be.
    fn try_together(&mut self, mut ways: Ways) -> Result<()> {
        loop {
            ways.retain(|&proposal, way| *way < self.proposals[proposal].ways.len());
            if ways.is_empty() {
                return Ok(());
            }
            let all = Ways::from_iter(self.proven.iter().chain(&ways).map(|(a, b)| (*a, *b)));
            let (verdict, draft) = match self.draft(&all)? {
                Ok(draft) => (self.judge(&draft, &all)?, Some(draft)),
                Err(verdict) => (verdict, None),
            };
            let Verdict { mut wrong, other } = verdict;
            if wrong.is_empty() && other.is_none() {
                (self.proven, self.draft) = (all, draft);
                return Ok(());
            }
            // What was proven can only have been spoilt by one of the newcomers.
            let mut spoilt = wrong.extract_if(.., |proposal, _| !ways.contains_key(proposal));
            let other = other.or(spoilt.next().map(|(_, problem)| problem));
            spoilt.for_each(drop);
            if let Some(problem) = other.filter(|_| wrong.is_empty()) {
                if ways.len() > 1 {
                    let middle = ways.keys().nth(ways.len() / 2).copied();
                    let later = ways.split_off(&middle.unwrap_or_default());
                    self.try_together(ways)?;
                    return self.try_together(later);
                }
                wrong.extend(ways.keys().map(|&proposal| (proposal, problem.clone())));
            }
            for (proposal, problem) in wrong {
                ways.entry(proposal).and_modify(|way| *way += 1);
                self.note(proposal, problem, draft.is_some());
            }
        }
    }

    /// What a check has shown says more than a way that was closed, and the best way the most.
    fn note(&mut self, proposal: usize, problem: Problem, is_checked: bool) {
        let known = self.setbacks.get(&proposal);
        if known.is_none_or(|(_, was_checked)| is_checked && !was_checked) {
            self.setbacks.insert(proposal, (problem, is_checked));
        }
    }

    /// The proven proposals that cannot stand without an edit that is not made. That shows only at
    /// the end, since halving parts those that need each other.
    fn incomplete(&self) -> BTreeMap<usize, Problem> {
        let kept = self.proven.keys().flat_map(|&proposal| {
            let numbers = self.proposals[proposal].hotfixes.iter();
            numbers.map(move |&number| (proposal, &self.wishes[number]))
        });
        let mut found = validity::spoilers(kept);
        let cause = "it belongs with another field, which is left alone";
        found.extend((self.torn().into_iter()).map(|it| (it, Problem::new(cause, ""))));
        found
    }

    /// The proven proposals that keep only a part of something, such as a variable.
    fn torn(&self) -> Vec<usize> {
        let numbers = |proposal: &usize| self.proposals[*proposal].hotfixes.iter();
        let kept = BTreeSet::from_iter(self.proven.keys().flat_map(numbers));
        let left = self.wishes.iter().enumerate();
        let left = Vec::from_iter(left.filter(|(number, _)| !kept.contains(number)));
        let is_torn = |&number: &usize| {
            let wish = &self.wishes[number];
            (left.iter())
                .any(|(_, it)| it.object.key == wish.object.key && it.unit.contains(&wish.path))
        };
        let proposals = self.proven.keys().copied();
        proposals.filter(|it| numbers(it).any(is_torn)).collect()
    }

    /// The edits, or else the ways that are closed.
    fn draft(&self, ways: &Ways) -> Result<Result<Draft, Verdict>> {
        let (mut draft, mut wrong) = (Draft::inside(&self.root)?, BTreeMap::new());
        let mut objector = Objector::new(self.keep.redactor());
        for (&proposal, &way) in ways {
            let mut next = draft.clone();
            let made = (self.way(proposal, way).edit)(&mut next).map_err(Problem::from);
            let wished = (self.proposals[proposal].hotfixes.iter())
                .filter_map(|&number| self.wishes[number].hotfix(number, &[]).value);
            let shown = String::from_iter(wished.map(|value| value.expose().to_string()));
            match made
                .err()
                .or_else(|| objector.against(&draft, &next, &shown))
            {
                Some(problem) => drop(wrong.insert(proposal, problem)),
                None => draft = next,
            }
        }
        let other = None;
        Ok(if wrong.is_empty() {
            Ok(draft)
        } else {
            Err(Verdict { wrong, other })
        })
    }

    fn judge(&mut self, draft: &Draft, ways: &Ways) -> Result<Verdict> {
        let after = match self.check(draft)? {
            Ok(after) => after,
            Err(problem) => return Ok(Verdict::of_all(problem)),
        };
        let tried = ways.iter().map(|(&proposal, &way)| verdict::Tried {
            proposal,
            wishes: Vec::from_iter(
                (self.proposals[proposal].hotfixes.iter()).map(|&it| &self.wishes[it]),
            ),
            also_moves: &self.way(proposal, way).also_moves,
        });
        let tried = Vec::from_iter(tried);
        let verdict = self.baseline.judge(&tried, &after);
        if verdict.other.is_none() || self.baseline.knows_noise() {
            return Ok(verdict);
        }
        let unedited = self.check(&Draft::inside(&self.root)?)?;
        self.baseline.learn_noise(unedited.ok().as_ref());
        Ok(self.baseline.judge(&tried, &after))
    }

    /// The outer error is ours, and the inner one that of the sources as they are edited.
    fn check(&mut self, draft: &Draft) -> Result<Result<View, Problem>> {
        let copy = match &mut self.copy {
            Some(copy) => copy,
            none => none.insert(Copy::make(&self.root, draft, &self.files)?),
        };
        let keep = self.keep;
        copy.with(draft, |root, copy| {
            let mut settings = (keep.resettle)(root, copy)?;
            settings.keeps_spurious = true;
            (settings.selection.base_ref).clone_from(&keep.settings.selection.base_ref);
            check::check_and(&settings, keep.secrets, |checked, survey| {
                Ok(View::of(&checked.outcome, &survey))
            })
        })
    }
}

/// Outside a repository, the working folder stands for it.
fn root_of_checkout() -> PathBuf {
    Checkout::around_here().map_or(".".into(), |it| it.root().to_owned())
}
