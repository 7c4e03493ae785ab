//! Whether a check looked at anything at all.

use crate::model::{Outcome, Problem};
use crate::source::UNEDITED;

/// A run that compared nothing has not shown that anything is clean.
pub(super) fn nothing_checked(outcome: &Outcome) -> Option<Problem> {
    let is_idle = outcome.objects + outcome.releases == 0
        && !outcome.passed_over.contains_key(UNEDITED)
        && outcome.findings.is_empty()
        && outcome.unchecked.is_empty();
    is_idle.then(|| {
        Problem::new(
            "the sources hold no Kubernetes object or release to check",
            "Check that they are the right ones, and that they have been deployed.",
        )
    })
}
