//! A deploy that answers a forbidden update by uninstalling the release and installing it again.
//! It knows one by the words "Forbidden: updates", which the server has only for a StatefulSet.
//!
//! <https://github.com/helmfile/helmfile/blob/v1.7.4/pkg/state/state.go#L1288>

use super::ReleaseCheck;
use super::index::Index;
use super::objects::NextObjects;
use crate::diff::{Difference, diff};
use crate::kubernetes::{LiveObject, body, defaults, immutable};
use crate::model::{Comparison, Edit, Outcome};
use crate::sift::is_same_value;
use crate::tools::helm::engine::ChartObject;
use crate::value::Side;

/// Notes in `next` whether the deploy will, and returns the finding for that.
pub(super) fn foresee(check: &ReleaseCheck<'_>, next: &mut NextObjects) -> Outcome {
    if !check.release.reinstalls_if_forbidden() {
        return Outcome::default();
    }
    let recorded = Index::new(check.recorded_objects(), check.target_namespace());
    let mut sets = next
        .objects
        .iter()
        .filter(|it| it.id.kind.is("StatefulSet"));
    next.is_reinstalled =
        sets.any(|new| recorded.get(new).is_some_and(|old| is_forbidden(old, new)));
    if !next.is_reinstalled {
        return Outcome::default();
    }
    let mut outcome = check.whole_finding(Comparison::Change, Edit::Replaced, None);
    for finding in &mut outcome.findings {
        finding.difference.edit = Edit::Replaced;
        finding.ruling.note = Some(REINSTALLED.to_owned());
    }
    outcome
}

const REINSTALLED: &str = "Kubernetes forbids the change to a StatefulSet, so the deploy \
                           uninstalls the release, which deletes its objects, and installs it again.";

fn is_forbidden(old: &ChartObject, new: &ChartObject) -> bool {
    let deployed = LiveObject::from_value(body::to_object(&old.id, &old.body));
    let has_effect = |Difference {
                          path,
                          before,
                          after,
                          ..
                      }: &Difference<'_>| match (before, after) {
        (Some(before), Some(after)) => !is_same_value(&old.id.kind, path, before, after),
        (Some(value), None) | (None, Some(value)) => {
            !value.is_zero() && !defaults::is_default(&new.id, path, value, &new.body, Side::After)
        }
        (None, None) => false,
    };
    let changes = diff(&old.body, &new.body, &|_| Vec::new());
    let mut changes = changes.iter().filter(|change| has_effect(change));
    changes.any(|change| immutable::is_frozen(&deployed, &change.path, &new.body))
}
