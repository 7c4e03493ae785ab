//! Whether a person made an object that no source declares.
//!
//! Nothing records who created an object, so its field managers have to tell: the creator wrote
//! first, and still owns most of it. Someone who only edits a controller's object did not make it.

use super::{About, Catalogue, Judgement, Role};
use crate::kubernetes::{Extent, Kind, LiveObject, Manager, ObjectId};
use crate::model::Verdict;
use crate::value::{FieldPath, Value};

pub(super) const NO_AUTHOR: About = About {
    id: "untracked-object",
    verdict: Verdict::Unknown,
    reason: "No source declares the object, and it has no field that would show who made it, as \
             after `kubectl create serviceaccount`. Declare it or delete it.",
};

/// Events, leases and measurements come and go by themselves, under any client's name.
pub(crate) fn may_be_made_by_hand(kind: &Kind) -> bool {
    !kind.is("Event") && !kind.is("Lease") && !kind.group().ends_with("metrics.k8s.io")
}

/// The verdict and the author; none for what is not a person's. `marks` are the labels and the
/// annotations that deployers put on their objects.
pub(crate) fn judge<'a>(
    id: &ObjectId,
    live: &'a LiveObject,
    catalogue: Catalogue<'_>,
    marks: &[&str],
) -> Option<(Judgement, Option<&'a Manager>)> {
    let has_owner = !live
        .body
        .items_at(&["metadata", "ownerReferences"])
        .is_empty();
    if live.is_terminating || has_owner || is_in_every_namespace(id) {
        return None;
    }
    if live.managers.is_empty() {
        // Kubernetes makes the accounts of its own controllers in the same way.
        let is_system = id
            .namespace
            .as_ref()
            .is_some_and(|name| name.starts_with("kube-"));
        let is_bare = live
            .body
            .get("metadata")
            .is_none_or(|metadata| metadata.is_blank());
        let may_be_empty = id.kind.is("ServiceAccount") || id.kind.is("ConfigMap");
        return (may_be_empty && is_bare && !is_system).then(|| ((&NO_AUTHOR).into(), None));
    }
    let writers = live
        .managers
        .iter()
        .filter(|manager| manager.subresource.is_empty());
    let (people, others): (Vec<&Manager>, Vec<&Manager>) =
        writers.partition(|manager| catalogue.role_by_name(manager, live).0 == Role::Person);
    let first = people
        .iter()
        .copied()
        .min_by_key(|person| (person.time, std::cmp::Reverse(share_of(person))))?;
    let most = people.iter().map(|person| share_of(person)).max()?;
    // A person's copy of a deployed object has the marks too, and then the person owns them.
    let owns_mark = |other: &Manager| {
        let mut places = marks.iter().flat_map(|key| {
            ["labels", "annotations"].map(|map| FieldPath::of(&["metadata", map, key]))
        });
        places.any(|place| other.owner(&place, &live.body).is_some())
    };
    let is_creator =
        |other: &&Manager| other.time < first.time || share_of(other) > most || owns_mark(other);
    (!others.iter().any(is_creator)).then_some((Judgement::REAL, Some(first)))
}

fn is_in_every_namespace(id: &ObjectId) -> bool {
    id.kind.is("ServiceAccount") && id.name == "default"
        || id.kind.is("ConfigMap") && id.name == "kube-root-ca.crt"
}

/// How much of the content a manager owns. Data counts last, since controllers fill people's stubs.
fn share_of(manager: &Manager) -> (usize, bool) {
    let leaves = manager.leaves();
    let is_under =
        |leaf: &FieldPath, fields: &[&str]| fields.iter().any(|field| leaf.starts_with(&[field]));
    let content = leaves
        .iter()
        .filter(|leaf| !is_under(leaf, &["metadata", "status", "data"]));
    // Whoever brought the first key owns the map itself.
    let data = manager.owner(&FieldPath::of(&["data"]), &Value::Null);
    (
        content.count(),
        data.is_some_and(|data| data.extent != Extent::Part),
    )
}
