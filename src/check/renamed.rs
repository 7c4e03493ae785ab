//! Pairs the objects that are named after a hash of their content.
//!
//! One edited key gives such an object another name, so the comparison sees one object go and
//! another come. A reviewer needs the key. The new object keeps its finding and gains one for each
//! field that differs from the old object, whose own finding would then tell nothing more.
//!
//! That hides a deletion, and an id or a date can look like a hash. So a pair needs evidence.

use std::collections::{BTreeMap, HashSet};

use crate::diff::diff;
use crate::kubernetes::lists;
use crate::model::{Comparison, Edit, Finding, Origin, Outcome, Verdict};
use crate::sift::{FindingContext, Judged, Judgement};

/// The kinds that hold nothing but what is declared, so that no data goes with the old object.
const KINDS: [&str; 3] = ["ConfigMap", "Secret", "Job"];

pub(super) fn pair(mut outcome: Outcome) -> Outcome {
    let pairs = pairs_among(&outcome.findings);
    for &(old, new) in &pairs {
        let fields = differing_fields(&outcome.findings[old], &outcome.findings[new]);
        let old_name = outcome.findings[old].subject.id.name.clone();
        outcome.findings[new].surroundings.renamed_from = Some(old_name);
        outcome.findings.extend(fields);
    }
    let replaced: HashSet<usize> = pairs.into_iter().map(|(old, _)| old).collect();
    let findings = outcome.findings.into_iter().enumerate();
    outcome.findings = findings
        .filter_map(|(index, finding)| (!replaced.contains(&index)).then_some(finding))
        .collect();
    outcome
}

/// The positions of each old object and of its successor, where there is no doubt which that is.
fn pairs_among(findings: &[Finding]) -> Vec<(usize, usize)> {
    let mut by_stem: BTreeMap<_, (Vec<usize>, Vec<usize>)> = BTreeMap::new();
    for (index, finding) in findings.iter().enumerate() {
        let id = &finding.subject.id;
        let comes_or_goes = finding.object.is_some()
            && (finding.comparison, finding.verdict) == (Comparison::Change, Verdict::Real)
            && KINDS.iter().any(|kind| id.kind.is(kind));
        if comes_or_goes && let Some(stem) = without_hash(&id.name) {
            let key = (&finding.subject.cluster, &id.kind, &id.namespace, stem);
            let (old, new) = by_stem.entry((key, id.name.len())).or_default();
            match finding.edit {
                Edit::Added => new.push(index),
                Edit::Removed => old.push(index),
                _ => {}
            }
        }
    }
    let moved_references = HashSet::from_iter(findings.iter().filter_map(moved_reference));
    let pair = |(old, new): (Vec<usize>, Vec<usize>)| match (&old[..], &new[..]) {
        (&[old], &[new]) if succeeds(&findings[old], &findings[new], &moved_references) => {
            Some((old, new))
        }
        _ => None,
    };
    by_stem.into_values().filter_map(pair).collect()
}

/// A change of one text to another, and the namespace that it is made in.
type MovedReference<'a> = (Option<&'a str>, &'a str, &'a str);

fn moved_reference(finding: &Finding) -> Option<MovedReference<'_>> {
    let namespace = finding.subject.id.namespace.as_deref();
    let (before, after) = finding.before.as_ref().zip(finding.after.as_ref())?;
    (finding.comparison == Comparison::Change).then_some((
        namespace,
        before.as_str()?,
        after.as_str()?,
    ))
}

/// Whether the deploy puts the new object in the old one's place: something that named the one
/// now names the other, or their names are a generator's. Nothing ever names a Job.
fn succeeds(old: &Finding, new: &Finding, moved: &HashSet<MovedReference<'_>>) -> bool {
    let (id, new_name) = (&old.subject.id, new.subject.id.name.as_str());
    let has_generated_name = |name: &str| name.rsplit(['-', '.']).next().is_some_and(is_generated);
    old.fate.is_none()
        && (id.kind.is("Job")
            || has_generated_name(&id.name) && has_generated_name(new_name)
            || moved.contains(&(id.namespace.as_deref(), id.name.as_str(), new_name)))
}

/// `tuning`, for `tuning-7f9k2m5tb4`. A suffix with no letter in it is a number or a date.
fn without_hash(name: &str) -> Option<&str> {
    const SHORTEST_HEXADECIMAL: usize = 5;
    let (stem, suffix) = name.rsplit_once(['-', '.'])?;
    let is_hash = is_generated(suffix)
        || suffix.len() >= SHORTEST_HEXADECIMAL && is_in("0123456789abcdef", suffix);
    (is_hash && !is_in("0123456789", suffix)).then_some(stem)
}

/// Ten characters in the alphabet that Kubernetes' generators use so as to spell no words.
fn is_generated(suffix: &str) -> bool {
    suffix.len() == 10 && is_in("2456789bcdfghkmt", suffix)
}

fn is_in(alphabet: &str, text: &str) -> bool {
    text.chars().all(|letter| alphabet.contains(letter))
}

fn differing_fields(old: &Finding, new: &Finding) -> Vec<Finding> {
    let (Some(before), Some(after)) = (&old.object, &new.object) else {
        return Vec::new();
    };
    let origin = Origin {
        places: new.places.clone(),
        ..Origin::default()
    };
    let context = FindingContext {
        subject: new.subject.clone(),
        declared_by: new.declared_by.clone(),
        origin: &origin,
        recorded: Some(before),
        desired: Some(after),
        live: None,
        action: None,
        note: None,
        keeps_spurious: false,
    };
    let kind = &new.subject.id.kind;
    let judged = diff(before, after, &|list| lists::keys_of(kind, list))
        .into_iter()
        .map(|difference| Judged::new(difference, Judgement::REAL));
    let mut findings = context
        .outcome(Comparison::Change, judged.collect())
        .findings;
    for finding in &mut findings {
        let marks = old.concealment.marks.iter().chain(&new.concealment.marks);
        finding.concealment.marks = marks.cloned().collect();
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_is_told_from_a_word() {
        assert_eq!(without_hash("db-tuning-7f9k2m5tb4"), Some("db-tuning"));
        assert_eq!(without_hash("migrate.3fa91c07"), Some("migrate"));
        for name in [
            "tuning",
            "tuning-production",
            "tuning-v2",
            "tuning-blue",
            "tenant-10442",
        ] {
            assert_eq!(without_hash(name), None, "{name}");
        }
    }
}
