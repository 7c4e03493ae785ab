//! Gives a field one verdict where its object still has several declarations, as one has that two
//! tools deploy.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::mem::discriminant;

use crate::model::{Comparison, Fate, Finding, Outcome, Verdict};
use crate::value::Value;

pub(super) fn fold(mut outcome: Outcome) -> Outcome {
    let mut findings = std::mem::take(&mut outcome.findings);
    // The most decided verdict stands, and among equals that of the best record.
    findings.sort_by_key(|finding| (finding.ruling.verdict, finding.declaration));
    let mut positions = HashMap::with_capacity(findings.len());
    for finding in findings {
        match positions.entry(key_of(&finding)) {
            Entry::Occupied(at) => add_effects(&mut outcome.findings[*at.get()], finding),
            Entry::Vacant(at) => {
                at.insert(outcome.findings.len());
                outcome.findings.push(finding);
            }
        }
    }
    outcome
}

/// Drift is one thing whichever record it is seen from. The values tell apart two items of a list
/// that have one position.
fn key_of(finding: &Finding) -> impl Eq + Hash + use<> {
    let (id, difference) = (&finding.subject.id, &finding.difference);
    let text = |side: &Option<Value>| side.as_ref().map(|value| value.expose().to_string());
    let is_change = finding.comparison == Comparison::Change;
    let is_lost_item = difference.after.is_none() && difference.path.last_field().is_none();
    (
        finding.subject.cluster.clone(),
        (id.kind.group().to_owned(), id.kind.name.clone()),
        (id.namespace.clone(), id.name.clone()),
        is_change.then_some(discriminant(&difference.edit)),
        // That one declaration excuses a field says nothing of what a patch of it finds.
        finding.ruling.verdict == Verdict::Spurious,
        difference.path.spell(str::to_owned),
        (is_change || is_lost_item).then(|| text(&difference.before)),
        text(&difference.after),
    )
}

/// Whichever deploy does the most to the field counts.
fn add_effects(kept: &mut Finding, other: Finding) {
    let harm = |fate| match fate {
        None => 0,
        Some(Fate::Stays) => 1,
        Some(Fate::Overwritten) => 2,
        Some(Fate::FailsDeploy) => 3,
    };
    let restarts = kept.effects.restarts || other.effects.restarts;
    let weight = |finding: &Finding| (harm(finding.effects.fate), !finding.is_uncertain);
    if weight(&other) > weight(kept) {
        kept.is_uncertain = other.is_uncertain;
        kept.effects = other.effects;
        kept.ruling.is_ignored_by_source &= other.ruling.is_ignored_by_source;
    }
    kept.effects.restarts = restarts;
}
