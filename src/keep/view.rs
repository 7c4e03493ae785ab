//! What one check has seen of the code, kept so that another can be held against it. No I/O.

use std::collections::{BTreeMap, BTreeSet};

use crate::check::{Declaration, Survey};
use crate::kubernetes::ObjectId;
use crate::model::{Comparison, Declared, Fate, Outcome, Problem, Verdict};
use crate::value::{FieldPath, Text, Value};

/// One declaration of one object, in any check of the same sources.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub id: ObjectId,
    cluster: Option<Text>,
    tool: &'static str,
    pub is_partial: bool,
}

pub(super) struct View {
    pub bodies: BTreeMap<Key, Value>,
    /// The places that differ from the record only by chance, the clock or the like.
    pub excused: Vec<(ObjectId, FieldPath)>,
    /// The objects on which a deploy fails.
    pub failing: BTreeSet<ObjectId>,
    pub unchecked: Vec<Problem>,
}

impl View {
    pub(super) fn of(outcome: &Outcome, survey: &Survey<'_>) -> Self {
        let body = |it: Declaration<'_>| Some((key_of(it), code_of(it.declared())?.clone()));
        let findings = outcome.findings.iter();
        let excused = findings.clone().filter(|it| {
            (it.comparison, it.ruling.verdict) == (Comparison::Change, Verdict::Spurious)
        });
        let failing = findings.filter(|it| it.effects.fate == Some(Fate::FailsDeploy));
        Self {
            bodies: survey.declarations().filter_map(body).collect(),
            excused: Vec::from_iter(
                excused.map(|it| (it.subject.id.clone(), it.difference.path.clone())),
            ),
            failing: failing.map(|it| it.subject.id.clone()).collect(),
            unchecked: Vec::from_iter(outcome.unchecked.iter().map(|(it, _)| it.clone())),
        }
    }
}

pub(super) fn key_of(declaration: Declaration<'_>) -> Key {
    let declared = declaration.declared();
    Key {
        id: declared.id.clone(),
        cluster: declaration.cluster().label.clone(),
        tool: declared.facts.declared_by.tool,
        is_partial: declared.is_partial,
    }
}

/// What the code gives. Files with no base have no plan, and are their own record.
pub(super) fn code_of(declared: &Declared) -> Option<&Value> {
    match declared.plan {
        Some(_) => declared.desired(),
        None => declared.recorded.as_ref(),
    }
}
