//! Drift that only Argo CD sees. A removed field has no owner, so in an object without a
//! last-applied copy its only trace is that the object is OutOfSync with an unchanged source.

use super::SyncedObject;
use crate::diff::Difference;
use crate::model::Verdict;
use crate::sift::{About, FOREIGN_WRITES, Judged, Judgement, Pair};
use crate::value::{FieldPath, Value};

pub(super) const UNEXPLAINED: About = About {
    id: "out-of-sync",
    verdict: Verdict::Unknown,
    reason: "Argo CD calls the object OutOfSync at the revision that it last synced, and kept no \
             copy. Someone removed a field, or else a controller, admission or the render made the \
             difference. `argocd app diff` shows it.",
};

const REMOVED: &str = "Argo CD calls it OutOfSync at the revision that it last synced, and no \
                       other writer owns a field, so one was removed. `argocd app diff` shows which.";

/// None if a finding already says why the object is OutOfSync.
pub(in crate::tools::argocd) fn judge<'a>(
    object: &SyncedObject,
    pair: Pair<'a>,
    judged: &[Judged<'_>],
) -> Option<Judged<'a>> {
    // Argo CD does not see what it is told to ignore.
    let explains = |one: &Judged<'_>| {
        one.judgement.verdict().is_open()
            && !pair
                .declared
                .origin
                .tolerates_drift_at(&one.difference.path)
    };
    if judged.iter().any(explains) {
        return None;
    }
    let is_foreign = |one: &Judged<'_>| {
        let rule = one.judgement.rule;
        rule.is_some_and(|rule| FOREIGN_WRITES.contains(&rule.id))
            && !pair.live.owners(&one.difference.path).is_empty()
    };
    let unknown = Some(&Value::Unknown);
    let whole = Difference::new(FieldPath::default(), unknown, unknown);
    Some(
        if judged.iter().any(is_foreign) || has_another_cause(object, pair) {
            Judged::new(whole, &UNEXPLAINED)
        } else {
            Judged {
                note: Some(REMOVED.to_owned()),
                ..Judged::new(whole, Judgement::REAL)
            }
        },
    )
}

/// Whether an untouched object could be OutOfSync.
fn has_another_cause(object: &SyncedObject, pair: Pair<'_>) -> bool {
    let (application, live) = (&object.application, pair.live);
    let has_other_writer = live.managers.iter().any(|manager| {
        manager.subresource != "status"
            && pair.role(manager).may_be_controller()
            && !object.ignored_managers.contains(&manager.name)
    });
    // Argo CD does not foresee the defaults that the server puts inside these.
    let has_hidden_defaults =
        !live.id.kind.is_built_in() || live.body.at(&["spec", "volumeClaimTemplates"]).is_some();
    application.is_syncing
        || application.may_be_volatile
        || live.generation == Some(1)
        || has_other_writer
        || has_hidden_defaults
        || pair.evidence.has_mutator() != Ok(false)
}
