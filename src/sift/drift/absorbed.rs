//! `pulumi refresh` copies a hand edit into the stack's inputs, which then agree with the cluster.
//! The one trace is that a person's tool owns a declared field.

use super::{Pair, Role};
use crate::diff::Difference;
use crate::finding::Verdict;
use crate::sift::equivalence::is_same_value;
use crate::sift::{About, Judged, Judgement};
use crate::value::{Path, Side, Value};

pub(super) const RULE: About = About {
    id: "refresh-absorbed",
    verdict: Verdict::Unknown,
    reason: "A person's tool took this field over, and a refresh may have copied the edit into the \
             stack. A preview shows whether the program agrees: pass --preview.",
};

pub(super) fn find<'a>(pair: Pair<'a>, judged: &[Judged<'_>]) -> Vec<Judged<'a>> {
    let Some(state) = pair.declared.pulumi() else {
        return Vec::new();
    };
    let role = |manager| pair.managers.role(manager, pair.declared, pair.live);
    let people = pair
        .live
        .managers
        .iter()
        .filter(|manager| state.predates_write_by(manager) && role(manager) == Role::Person);
    let is_theirs_alone = |path: &Path| {
        pair.live
            .owners(path)
            .iter()
            .all(|owner| role(owner.manager) != Role::Deployer)
    };
    // A refresh would have copied whatever differs, save for additions.
    let differs = |path: &Path| {
        judged.iter().any(
            |Judged {
                 difference,
                 judgement,
                 ..
             }| {
                path.contains(&difference.path)
                    && (difference.before.is_some() || judgement.verdict() != Verdict::Spurious)
            },
        )
    };
    let mut found: Vec<Judged<'a>> = Vec::new();
    for path in people
        .flat_map(|person| person.leaves())
        .chain(scaled_to_zero(pair))
    {
        let is_new = !found
            .iter()
            .any(|earlier| earlier.difference.path.contains(&path));
        if is_new && !differs(&path) && is_theirs_alone(&path) {
            found.extend(judge(pair, path));
        }
    }
    found
}

/// That is the one edit that leaves a field with no owner at all.
fn scaled_to_zero(pair: Pair<'_>) -> Option<Path> {
    let is_zero = pair.live.body.at(&["spec", "replicas"]) == Some(&Value::Int(0));
    is_zero
        .then(|| Path::of(&["spec", "replicas"]))
        .filter(|path| !pair.live.managers.is_empty() && pair.live.owners(path).is_empty())
}

fn judge(pair: Pair<'_>, path: Path) -> Option<Judged<'_>> {
    let recorded = path.follow(pair.recorded, Side::Before)?;
    let live = path.follow(&pair.live.body, Side::After)?;
    let (before, judgement) = match pair.declared.desired() {
        None => (recorded, (&RULE).into()),
        Some(desired) => {
            let wanted = path.follow(desired, Side::Before)?;
            if wanted == recorded || is_same_value(&pair.declared.id.kind, &path, wanted, recorded)
            {
                return None;
            }
            (
                wanted,
                if wanted.has_gaps() {
                    (&RULE).into()
                } else {
                    Judgement::REAL
                },
            )
        }
    };
    let mut judged = Judged::new(Difference::new(path, Some(before), Some(live)), judgement);
    if judged.judgement.rule.is_none() {
        judged.note = Some(
            "A refresh copied this edit into the stack; the program has the first value."
                .to_owned(),
        );
    }
    pair.attribute(&mut judged);
    Some(judged)
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn refreshed() -> Scene {
        Scene::new("Pod", "spec: {image: fix}", "spec: {image: fix}")
            .owned("kubectl-set", "spec/image")
            .in_stack()
    }

    #[test]
    fn doubts_an_equal_field_that_a_person_owns() {
        assert_eq!(refreshed().drift(), ["refresh-absorbed"]);
    }

    #[test]
    fn a_preview_settles_it_either_way() {
        assert!(
            refreshed()
                .with_desired("spec: {image: fix}")
                .drift()
                .is_empty()
        );
        assert_eq!(
            refreshed().with_desired("spec: {image: v1}").drift(),
            ["real"]
        );
    }
}
