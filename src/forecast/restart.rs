//! A workload rolls its pods whenever anything in their template changes, if only a checksum.
//! <https://kubernetes.io/docs/concepts/workloads/controllers/deployment/#updating-a-deployment>

use crate::sift::Pair;
use crate::value::{FieldPath, Side, Value};

/// Whether a deploy that writes the live object at `path` restarts its pods.
pub(super) fn at(pair: Pair<'_>, desired: &Value, path: &FieldPath) -> bool {
    let is_paused_by_hand = pair.live.body.is_true_at(&["spec", "paused"])
        && desired.at(&["spec", "paused"]).is_none()
        && pair.recorded.at(&["spec", "paused"]).is_none();
    !is_paused_by_hand && unless_paused(pair, desired, path)
}

/// The same for a write that also ends a pause which was made by hand, as a repair does.
pub(crate) fn unless_paused(pair: Pair<'_>, desired: &Value, path: &FieldPath) -> bool {
    let template = FieldPath::of(&["spec", "template"]);
    // A value that is unknown as a whole may hold another template.
    let may_hold_it = path.contains(&template)
        && path
            .follow(desired, Side::After)
            .is_some_and(|value| matches!(value, Value::Unknown | Value::Sealed));
    (template.contains(path) || may_hold_it) && pair.live.id.kind.rolls_pods(desired)
}
