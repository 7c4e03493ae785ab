//! Verdicts on a release as a whole, and what the next deploy does to its drift.

use jiff::{SignedDuration, Timestamp};

use crate::diff::Difference;
use crate::model::{Fate, Verdict, WhenMissing};
use crate::sift::{About, Judged, Judgement};
use crate::tools::helm::engine::{Intent, Record, Release};
use crate::value::Side;

const LONGEST_OPERATION: SignedDuration = SignedDuration::from_mins(15);

pub(crate) const PENDING: About = About {
    id: "release-pending",
    verdict: Verdict::Unknown,
    reason: "Helm began an operation on the release less than 15 minutes ago. Check again once it \
             has ended.",
};

fn is_pending(record: &Record) -> bool {
    record.status().starts_with("pending-") || record.status() == "uninstalling"
}

/// Whether Helm may well be at work on this revision.
pub(crate) fn is_in_progress(record: &Record, now: Timestamp) -> bool {
    is_pending(record)
        && record
            .time()
            .is_some_and(|began| now.duration_since(began) < LONGEST_OPERATION)
}

/// Judges a difference in `status`; none if the last revision is healthy.
pub(crate) fn judge_status<'a>(
    status: Difference<'a>,
    last: &Record,
    release: &Release,
    now: Timestamp,
) -> Option<Judged<'a>> {
    if last.has_succeeded() {
        return None;
    }
    let mut judged = if is_in_progress(last, now) {
        Judged::new(status, &PENDING)
    } else {
        let note = format!(
            "Revision {} did not finish; `helm history` has more.",
            last.revision
        );
        Judged {
            note: Some(note),
            quote: last.description().map(str::to_owned),
            ..Judged::new(status, Judgement::REAL)
        }
    };
    // Helm refuses to upgrade while an operation is pending.
    judged.fate = release.deploys().map(|deploys| {
        if deploys && is_pending(last) {
            Fate::FailsDeploy
        } else {
            Fate::Stays
        }
    });
    Some(judged)
}

pub(crate) fn of_absence(release: &Release) -> Option<Fate> {
    Some(match release.intent.as_ref()? {
        Intent::Uninstall => Fate::Stays,
        _ if release.deploys() == Some(false) => Fate::Stays,
        Intent::Chart(intent) if intent.planner.facts().when_missing == WhenMissing::Fail => {
            Fate::FailsDeploy
        }
        _ => Fate::Overwritten,
    })
}

pub(crate) fn of_input(drift: &Difference<'_>, release: &Release) -> Option<Fate> {
    let Intent::Chart(intent) = release.intent.as_ref()? else {
        return None;
    };
    let inputs = intent.inputs.to_value();
    let wanted = drift.path.follow(&inputs, Side::After);
    let keeps_values = intent.planner.keeps_values(&intent.inputs);
    // A spec that ignores a path deploys what is there. A stack deploys what its own state has.
    let is_left = intent.planner.facts().declared_by.is_none()
        && release.origin.skips_changes_at(&drift.path);
    let is_kept = is_left
        || wanted == drift.after
        || wanted.is_none() && drift.path.starts_with(&["values"]) && keeps_values;
    Some(if release.deploys()? && !is_kept {
        Fate::Overwritten
    } else {
        Fate::Stays
    })
}
