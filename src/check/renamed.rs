//! Pairs the objects that are named after a hash of their content.
//!
//! One edited key gives such an object another name, so the comparison sees one object go and
//! another come. A reviewer needs the key. The new object keeps its finding and gains one for each
//! field that differs from the old object, whose own finding would then tell nothing more.
//!
//! That hides a deletion, and an id or a date can look like a hash. So a pair needs evidence.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::diff::diff;
use crate::kubernetes::{ObjectId, lists};
use crate::model::{Comparison, Edit, Finding, Origin, Outcome, Verdict};
use crate::sift::{FindingContext, Judged, Judgement};
use crate::value::{Text, Value};

/// The kinds that hold nothing but what is declared, so that no data goes with the old object.
const KINDS: [&str; 3] = ["ConfigMap", "Secret", "Job"];

pub(super) fn pair(mut outcome: Outcome) -> Outcome {
    let pairs = pairs_among(&outcome.findings);
    for &(old, new) in &pairs {
        let fields = differing_fields(&outcome.findings[old], &outcome.findings[new]);
        let old_name = outcome.findings[old].subject.id.name.clone();
        outcome.findings[new].difference.surroundings.renamed_from = Some(old_name);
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
        let comes_or_goes = finding.difference.object.is_some()
            && (finding.comparison, finding.ruling.verdict) == (Comparison::Change, Verdict::Real)
            && KINDS.iter().any(|kind| id.kind.is(kind));
        if comes_or_goes && let Some(stem) = without_hash(&id.name) {
            let key = (&finding.subject.cluster, &id.kind, &id.namespace, stem);
            let (old, new) = by_stem.entry((key, id.name.len())).or_default();
            match finding.difference.edit {
                Edit::Added => new.push(index),
                Edit::Removed => old.push(index),
                _ => {}
            }
        }
    }
    let mentions = [
        mentions(findings, |it| it.difference.before.as_ref()),
        mentions(findings, |it| it.difference.after.as_ref()),
    ];
    let pair = |(old, new): (Vec<usize>, Vec<usize>)| match (&old[..], &new[..]) {
        (&[old], &[new]) if succeeds(&findings[old], &findings[new], &mentions) => Some((old, new)),
        _ => None,
    };
    by_stem.into_values().filter_map(pair).collect()
}

/// The objects whose changes have each text on one side.
type Mentions<'a> = HashMap<Text, HashSet<&'a ObjectId>>;

fn mentions(findings: &[Finding], side: fn(&Finding) -> Option<&Value>) -> Mentions<'_> {
    let mut mentions = Mentions::new();
    let changes = findings
        .iter()
        .filter(|it| it.comparison == Comparison::Change);
    for (change, value) in changes.filter_map(|change| Some((change, side(change)?))) {
        value.for_each_scalar("", &mut |_, scalar| {
            if let Some(text) = scalar.as_str().filter(|it| without_hash(it).is_some()) {
                mentions
                    .entry(text.into())
                    .or_default()
                    .insert(&change.subject.id);
            }
        });
    }
    mentions
}

/// Whether the deploy puts the new object in the old one's place: something that named the one
/// now names the other, or their names are a generator's. Nothing ever names a Job.
fn succeeds(old: &Finding, new: &Finding, [before, after]: &[Mentions<'_>; 2]) -> bool {
    let (id, new_name) = (&old.subject.id, &new.subject.id.name);
    let has_generated_name = |name: &str| name.rsplit(['-', '.']).next().is_some_and(is_generated);
    let referrers = before.get(&id.name).zip(after.get(new_name));
    old.effects.fate.is_none()
        && (id.kind.is("Job")
            || has_generated_name(&id.name) && has_generated_name(new_name)
            || referrers.is_some_and(|(before, after)| !before.is_disjoint(after)))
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
    let (Some(before), Some(after)) = (&old.difference.object, &new.difference.object) else {
        return Vec::new();
    };
    let origin = Origin {
        places: new.location.places.clone(),
        doubt: (old.difference.concealment.doubt).or(new.difference.concealment.doubt),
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
        let marks = old
            .difference
            .concealment
            .marks
            .iter()
            .chain(&new.difference.concealment.marks);
        finding.difference.concealment.marks = marks.cloned().collect();
        finding.in_base = old.in_base && new.in_base;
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
