//! Why the API server will refuse an update, and the way round it.

use crate::kubernetes::{Kind, LiveObject, ObjectId, Quantity, immutable};
use crate::sift::{Pair, Role};
use crate::value::{FieldPath, Side, Value};

pub(super) const OF_REPLACEMENT: &str = "The deploy replaces the whole object, and Kubernetes does not \
                                         let this assigned field go. Deploy without forcing it.";

/// The reason for which the server refuses to change the live object at `path`, if it does.
pub(super) fn at(pair: Pair<'_>, desired: &Value, path: &FieldPath) -> Option<String> {
    let is_updated = !pair.declared.plan.as_ref()?.replaces_if_refused;
    is_updated.then(|| of_update(pair, desired, path))?
}

/// The same, for whoever updates the object.
pub(crate) fn of_update(pair: Pair<'_>, desired: &Value, path: &FieldPath) -> Option<String> {
    let live = pair.live;
    if immutable::is_frozen(live, path, desired) {
        return Some(format!(
            "{} {}",
            why_frozen(live, path),
            way_round(&live.id.kind)
        ));
    }
    if live.id.kind.is("PersistentVolumeClaim") && immutable::is_size_of_claim(path) {
        return of_resize(pair, Quantity::of(path.follow(desired, Side::After)?)?);
    }
    let schema = (!live.id.kind.is_built_in()).then(|| pair.evidence.schema().ok()?)??;
    // A transition rule is checked only where both the old and the new object have the field.
    let is_checked = |place: &FieldPath| {
        place.follow(&live.body, Side::Before).is_some()
            && place.follow(desired, Side::After).is_some()
    };
    schema.frozen_along(path).iter().any(is_checked).then(|| {
        format!(
            "The definition's own rule forbids changing this. {}",
            way_round(&live.id.kind)
        )
    })
}

fn why_frozen(live: &LiveObject, path: &FieldPath) -> String {
    match live.id.kind.name.as_str() {
        kind @ ("ConfigMap" | "Secret") if !path.is(&["type"]) => {
            format!("This {kind} is marked immutable.")
        }
        "PersistentVolumeClaim" if immutable::is_size_of_claim(path) => {
            "Only a claim that is bound can be resized.".to_owned()
        }
        "CustomResourceDefinition" if path.starts_with(&["spec", "versions"]) => {
            "Objects may still be stored in this version: migrate them and take it out of \
             status.storedVersions first."
                .to_owned()
        }
        kind => format!("Kubernetes does not let this field of an existing {kind} change."),
    }
}

fn way_round(kind: &Kind) -> &'static str {
    match kind.name.as_str() {
        "StatefulSet" => {
            "Keep the live value, or first delete the StatefulSet with --cascade=orphan, which \
             leaves its pods and claims."
        }
        "PersistentVolumeClaim" | "PersistentVolume" => {
            "Keep the live value, or move the data to a new one under another name."
        }
        "CustomResourceDefinition" => {
            "Otherwise keep the live value: deleting a definition deletes all its objects."
        }
        _ => "Keep the live value, give the object another name, or delete it before the deploy.",
    }
}

/// <https://kubernetes.io/docs/concepts/storage/persistent-volumes/#expanding-persistent-volumes-claims>
fn of_resize(pair: Pair<'_>, wanted: Quantity) -> Option<String> {
    let claim = pair.live;
    if wanted.is_less_than(Quantity::of(claim.body.at(&[
        "spec",
        "resources",
        "requests",
        "storage",
    ])?)?) {
        // An expansion that has not happened yet may be taken back in part.
        let capacity = claim
            .status()
            .at(&["capacity", "storage"])
            .and_then(Quantity::of);
        let is_refused = capacity.is_none_or(|capacity| !capacity.is_less_than(wanted));
        return is_refused
            .then(|| "A claim cannot shrink. Put the live size in the code.".to_owned());
    }
    let allows_expansion = match claim.body.str_at(&["spec", "storageClassName"]) {
        Some(name) => {
            let id = ObjectId {
                kind: Kind::new("storage.k8s.io/v1", "StorageClass"),
                namespace: None,
                name: name.into(),
            };
            pair.evidence
                .object(&id)
                .ok()??
                .body
                .is_true_at(&["allowVolumeExpansion"])
        }
        None => false,
    };
    (!allows_expansion).then(|| {
        "The claim's StorageClass does not allow it to grow. Set allowVolumeExpansion there \
         first, if its driver can."
            .to_owned()
    })
}

/// <https://kubernetes.io/docs/reference/using-api/server-side-apply/#conflicts>
pub(super) fn conflict(pair: Pair<'_>, path: &FieldPath) -> String {
    let owners = pair.live.owners(path);
    let other = owners
        .iter()
        .map(|owner| owner.manager)
        .find(|manager| pair.role(manager) != Role::Deployer);
    let way_round = match other.map(|manager| pair.role(manager)) {
        Some(Role::Controller) => "Leave the field out of the code",
        _ => "Undo that write, put the live value in the code",
    };
    let name = other.map_or("another manager", |manager| &manager.name);
    format!(
        "The deploy applies server-side, and `{name}` now owns this field. {way_round}, or \
         force conflicts."
    )
}
