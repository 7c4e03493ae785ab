//! A workload rolls its pods whenever anything in their template changes, if only a checksum.
//! <https://kubernetes.io/docs/concepts/workloads/controllers/deployment/#updating-a-deployment>

use crate::sift::Pair;
use crate::value::{FieldPath, Side, Value};

/// Whether a write that alters the live object at `path`, and leaves `result`, restarts its pods.
pub(crate) fn at(pair: Pair<'_>, result: &Value, path: &FieldPath) -> bool {
    let template = FieldPath::of(&["spec", "template"]);
    // A value that is unknown as a whole may hold another template.
    let may_hold_it = path.contains(&template)
        && path
            .follow(result, Side::After)
            .is_some_and(Value::is_opaque);
    (template.contains(path) || may_hold_it) && pair.live.id.kind.rolls_pods(result)
}
