//! The pod templates that a workload has had. They outlast the deployer's mark on a field.

use std::sync::Arc;

use crate::cluster::{Cluster, Listing};
use crate::kubernetes::LiveObject;
use crate::model::Finding;
use crate::sift::is_same_value;
use crate::value::{Side, Value};

pub(super) struct History(Vec<Arc<LiveObject>>);

impl History {
    /// Empty where the role may not list them, which leaves the other evidence to decide.
    pub(super) fn of(cluster: &Cluster, workload: &LiveObject) -> Self {
        let labels = workload
            .body
            .entries_at(&["spec", "selector", "matchLabels"]);
        let labels = labels.filter_map(|(key, value)| Some(format!("{key}={}", value.as_str()?)));
        let labels = Vec::from_iter(labels).join(",");
        let listing = Listing {
            namespace: workload.id.namespace.as_deref(),
            labels: Some(labels.as_str()).filter(|labels| !labels.is_empty()),
            ..Listing::default()
        };
        let listed = workload
            .id
            .kind
            .of_revisions()
            .and_then(|kind| cluster.list(&kind, listing).ok());
        let mut revisions = listed.unwrap_or_default();
        revisions.retain(|revision| {
            let mut owners = revision
                .body
                .items_at(&["metadata", "ownerReferences"])
                .iter();
            owners.any(|owner| owner.str_at(&["uid"]) == workload.uid.as_deref())
        });
        Self(revisions)
    }

    /// Whether it reaches back before the edit, and no template had the recorded value.
    pub(super) fn lacks(&self, finding: &Finding) -> bool {
        let (path, kind) = (&finding.difference.path, &finding.subject.id.kind);
        // The server fills a map with defaults, and drops a zero.
        let is_plain = |value: &&Value| value.scalar_text().is_some() && !value.is_zero();
        let Some(recorded) = finding.difference.before.as_ref().filter(is_plain) else {
            return false;
        };
        let place = path.up_to_item(|item| item.key.is_empty());
        let bodies = self
            .0
            .iter()
            .map(|it| it.body.get("data").unwrap_or(&it.body));
        let values = Vec::from_iter(bodies.map(|body| path.follow(body, Side::Before)));
        let is_recorded =
            |value: &&Value| *value == recorded || is_same_value(kind, path, recorded, value);
        place.len() == path.len()
            && values
                .iter()
                .any(|value| *value != finding.difference.after.as_ref())
            && !values.iter().flatten().any(is_recorded)
    }
}
