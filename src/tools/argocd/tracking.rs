//! The marks by which Argo CD knows its objects.
//!
//! <https://argo-cd.readthedocs.io/en/stable/user-guide/resource_tracking/>

use super::TRACKING_ID;
use super::deployer::is_argo_cd;
use crate::kubernetes::{LiveObject, ObjectId};

/// The application and the object in `APP:GROUP/KIND:NAMESPACE/NAME`.
fn tracking_id(live: &LiveObject) -> Option<(&str, &str)> {
    live.annotation(TRACKING_ID)?.split_once(':')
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
