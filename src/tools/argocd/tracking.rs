//! The marks by which Argo CD knows its objects.
//!
//! <https://argo-cd.readthedocs.io/en/stable/user-guide/resource_tracking/>

use super::TRACKING_ID;
use super::deployer::is_argo_cd;
use crate::kubernetes::{Kind, LiveObject, ObjectId};
use crate::value::Value;

/// The application and the object in `APP:GROUP/KIND:NAMESPACE/NAME`.
fn tracking_id(live: &LiveObject) -> Option<(&str, &str)> {
    live.annotation(TRACKING_ID)?.split_once(':')
}

/// The Application that deploys an Application or an ApplicationSet.
pub(super) fn application_of(live: &LiveObject) -> Option<ObjectId> {
    let (name, _) = tracking_id(live).filter(|_| !is_copy(live))?;
    let (namespace, name) = match name.split_once('_') {
        Some((namespace, name)) => (Some(namespace.into()), name),
        None => (live.id.namespace.clone(), name),
    };
    Some(ObjectId {
        kind: Kind::new(&live.id.kind.api_version, "Application"),
        namespace,
        name: name.into(),
    })
}

pub(super) fn unmark(body: &mut Value) {
    let Some(metadata) = body.at_mut(&["metadata"]).and_then(Value::as_map_mut) else {
        return;
    };
    if let Some(Value::Map(annotations)) = metadata.get_mut("annotations") {
        annotations.remove(TRACKING_ID);
        if annotations.is_empty() {
            metadata.remove("annotations");
        }
    }
}

/// Whether a controller made the object from one of Argo CD's, and copied the marks too.
pub(super) fn is_copy(live: &LiveObject) -> bool {
    tracking_id(live).is_some_and(|(_, object)| {
        !object.contains(&format!("/{}:", live.id.kind.name))
            || !object.ends_with(&format!("/{}", live.id.name))
    })
}

/// Whether the object is this Application's. None if Argo CD wrote it and no mark says for which.
pub(super) fn belongs_to(live: &LiveObject, application: &ObjectId) -> Option<bool> {
    // Outside Argo CD's own namespace, an Application is called `NAMESPACE_NAME`.
    let is_its_name = |name: &str| match name.split_once('_') {
        Some((namespace, name)) => {
            application.namespace.as_deref() == Some(namespace) && application.name == name
        }
        None => application.name == name,
    };
    if let Some((name, _)) = tracking_id(live) {
        return Some(is_its_name(name));
    }
    if !live.managers.is_empty() && !live.managers.iter().any(is_argo_cd) {
        return Some(false);
    }
    ["argocd.argoproj.io/instance", "app.kubernetes.io/instance"]
        .iter()
        .find_map(|key| live.label(key))
        .map(is_its_name)
}
