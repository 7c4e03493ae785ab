//! What the server lets a workload have, and then refuses in each of its pods.

use super::{Fault, Violation};
use crate::kubernetes::ObjectId;
use crate::value::{FieldPath, Step, Value};

/// A label of each pod holds the name, a dash and a hash of eight to ten characters.
const LONGEST_STATEFUL_NAME: usize = 54;

/// Of the pod at `place` in a body.
pub(crate) fn check(id: &ObjectId, body: &Value, place: &[&str]) -> Vec<Violation> {
    let mut found = Vec::new();
    if id.kind.is("StatefulSet") && id.name.len() > LONGEST_STATEFUL_NAME {
        let detail = "must be at most 52 characters, for the label controller-revision-hash";
        found.push(Violation::new(
            &FieldPath::of(&["metadata", "name"]),
            Fault::InPods,
            detail,
        ));
    }
    for list in ["containers", "initContainers"] {
        let list = [place, &["spec", list]].concat();
        for (position, container) in body.items_at(&list).iter().enumerate() {
            if container
                .str_at(&["image"])
                .is_some_and(|it| it.trim() != it)
            {
                let path = FieldPath::of(&list)
                    .join(&[Step::index(position), Step::Field("image".into())]);
                let fault = if place.is_empty() {
                    Fault::Invalid
                } else {
                    Fault::InPods
                };
                let detail = "must not have leading or trailing whitespace";
                found.push(Violation::new(&path, fault, detail).keyed(&id.kind, body));
            }
        }
    }
    found
}
