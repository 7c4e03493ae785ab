//! The versions of a custom kind may differ in their fields. Unless a webhook converts between
//! them, the server prunes an object to the version that it is written through.
//! <https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definition-versioning/>

use crate::cluster::{Cluster, Failure};
use crate::diff::diff;
use crate::kubernetes::{Kind, LiveObject, ObjectId};

/// Whether the object has fields in another version that the one in hand does not show.
pub(super) fn hides_fields(cluster: &Cluster, live: &LiveObject) -> Result<bool, Failure> {
    let kind = &live.id.kind;
    let Some(api) = cluster.api().filter(|_| !kind.is_built_in()) else {
        return Ok(false);
    };
    for served in api.in_other_versions(kind)? {
        let id = ObjectId {
            kind: served.kind,
            ..live.id.clone()
        };
        let has_more = cluster.get(&id)?.is_some_and(|other| {
            let differences = diff(&live.body, &other.body, &|_| Vec::new());
            (differences.iter())
                .any(|it| it.before.is_none() && !it.path.starts_with(&["metadata"]))
        });
        if has_more {
            return Ok(!is_converted(cluster, kind, &served.plural));
        }
    }
    Ok(false)
}

/// A role that may not read the definition does not know it to be.
fn is_converted(cluster: &Cluster, kind: &Kind, plural: &str) -> bool {
    let definition = cluster.get(&ObjectId {
        kind: Kind::definition(),
        namespace: None,
        name: format!("{plural}.{}", kind.group()).into(),
    });
    definition.is_ok_and(|definition| {
        // A kind with no definition has an API server of its own.
        definition
            .is_none_or(|it| it.body.str_at(&["spec", "conversion", "strategy"]) == Some("Webhook"))
    })
}
