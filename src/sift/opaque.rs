//! Differences with an opaque side: a value that is not known until the deploy, or a sealed secret.

use super::{About, Judged, Judgement};
use crate::diff::Difference;
use crate::model::{Hints, Verdict};
use crate::value::{FieldPath, Value};

pub(super) const RULES: [&About; 3] = [&UNKNOWN_INPUT, &SECRET_UNCHANGED, &SECRET_UNDECIDED];

const UNKNOWN_INPUT: About = About {
    id: "unknown-input",
    verdict: Verdict::Unknown,
    reason: "The value is not known until the resources that it comes from are deployed.",
};

const SECRET_UNCHANGED: About = About {
    id: "secret-unchanged",
    verdict: Verdict::Spurious,
    reason: "The secret cannot be read here, but the deployer's own diff, or its ciphertext, shows \
             no change in it.",
};

const SECRET_UNDECIDED: About = About {
    id: "secret-undecided",
    verdict: Verdict::Unknown,
    reason: "The value is a secret that cannot be read here, and the preview does not say \
             whether the program changes it. A preview that does not refresh does.",
};

/// The verdicts on a difference with an opaque side; none for any other difference.
pub(crate) fn judge<'a>(difference: &Difference<'a>, hints: &Hints) -> Option<Vec<Judged<'a>>> {
    match (difference.before, difference.after) {
        (_, Some(Value::Unknown)) => {
            let mut judged = Judged::new(difference.clone(), &UNKNOWN_INPUT);
            judged.note = sources_of(&difference.path, hints);
            Some(vec![judged])
        }
        (Some(Value::Sealed), Some(_)) | (Some(_), Some(Value::Sealed)) => {
            Some(judge_secret(difference, hints))
        }
        // A secret map that is new or gone was taken apart on the side that can be read.
        _ => None,
    }
}

/// Whether nothing says if this secret changes.
pub(super) fn is_undecided(judged: &Judged<'_>) -> bool {
    (judged.judgement.rule).is_some_and(|rule| rule.id == SECRET_UNDECIDED.id)
}

fn sources_of(path: &FieldPath, hints: &Hints) -> Option<String> {
    let (_, sources) = hints
        .sources
        .iter()
        .find(|(input, _)| path.starts_with(&[input]))?;
    (!sources.is_empty()).then(|| {
        format!(
            "The value comes from {}, and is not known until the deploy.",
            sources.join(", ")
        )
    })
}

fn judge_secret<'a>(difference: &Difference<'a>, hints: &Hints) -> Vec<Judged<'a>> {
    let Some(changed) = &hints.changed else {
        return vec![Judged::new(difference.clone(), &SECRET_UNDECIDED)];
    };
    let judged_at = |path: &FieldPath| {
        let judgement = if hints.includes_drift {
            (&SECRET_UNDECIDED).into()
        } else {
            Judgement::REAL
        };
        Judged::new(
            Difference::new(path.clone(), Some(&Value::Sealed), Some(&Value::Sealed)),
            judgement,
        )
    };
    let secret = &difference.path;
    let inside: Vec<Judged<'a>> = changed
        .iter()
        .filter(|path| secret.contains(path))
        .map(judged_at)
        .collect();
    if !inside.is_empty() {
        inside
    } else if changed.iter().any(|path| path.contains(secret)) {
        vec![judged_at(secret)]
    } else {
        vec![Judged::new(difference.clone(), &SECRET_UNCHANGED)]
    }
}
