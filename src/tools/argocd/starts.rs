//! The Applications and ApplicationSets in the cluster, from which `--argocd` starts rendering.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::status::Status;
use super::sync::Options;
use super::{GROUP, application, render, sources_of, tracking};
use crate::cluster::{Cluster, Listing};
use crate::kubernetes::{Kind, LiveObject, ObjectId, body};
use crate::model::Outcome;
use crate::source::apps::{LiveApp, LiveRecord};
use crate::source::{Namespaces, Rights};
use crate::value::Value;

pub(super) fn find(cluster: &Cluster, scope: &Namespaces, rights: &mut Rights) -> Vec<LiveApp> {
    // The inventory has asked for the same, and says what went wrong.
    let applications = application::within(cluster, scope, &mut Outcome::default());
    let mut all = Vec::from_iter(applications.iter().map(live_application));

    let kind = Kind::new(&format!("{GROUP}/v1alpha1"), "ApplicationSet");
    let homes = applications
        .iter()
        .filter_map(|it| it.id.namespace.as_ref());
    let homes = BTreeSet::from_iter(homes.filter(|home| scope.admits(home)));
    let mut sets = Vec::new();
    for &home in &homes {
        rights.grant(Some(home), GROUP, "applicationsets", &["list"]);
        let listing = Listing {
            namespace: Some(home),
            ..Listing::default()
        };
        sets.extend(cluster.list(&kind, listing).unwrap_or_default());
    }
    // One that cannot be read is still known by its name, so that a report can say so.
    for owner in all.iter().filter_map(|it| it.parent.as_ref()) {
        if owner.kind == kind
            && let Some(home) = owner.namespace.as_ref().filter(|it| homes.contains(it))
            && !sets.iter().any(|set| set.id == *owner)
        {
            let mut name = body::to_object(owner, &Value::empty_map());
            name.set_at(&["metadata", "namespace"], home.as_str().into());
            sets.push(Arc::new(LiveObject::from_value(name)));
        }
    }
    all.extend(sets.into_iter().map(|object| LiveApp {
        parent: tracking::application_of(&object),
        record: LiveRecord::Elsewhere,
        has_other_record: true,
        object,
    }));
    all
}

fn live_application(live: &Arc<LiveObject>) -> LiveApp {
    let mut owners = live.body.items_at(&["metadata", "ownerReferences"]).iter();
    let set = owners.find(|it| it.str_at(&["kind"]) == Some("ApplicationSet"));
    let set = set
        .and_then(|it| it.str_at(&["name"]))
        .map(|name| ObjectId {
            kind: Kind::new(&live.id.kind.api_version, "ApplicationSet"),
            namespace: live.id.namespace.clone(),
            name: name.into(),
        });
    LiveApp {
        object: live.clone(),
        parent: set.or_else(|| tracking::application_of(live)),
        record: applied_record(live).unwrap_or(LiveRecord::Elsewhere),
        has_other_record: true,
    }
}

/// What to render for objects that keep no copy of themselves, if that gives what was synced.
fn applied_record(live: &LiveObject) -> Option<LiveRecord> {
    let (options, spec) = (Options::of(&live.body), live.body.get("spec")?);
    let keeps_no_copy = options.has("ServerSideApply=true") || options.has("Replace=true");
    if !keeps_no_copy || render::names_the_revision(spec) {
        return None;
    }
    let (sources, status) = (sources_of(spec), Status(live.status()));
    let mut commits = Vec::new();
    for (source, revision) in sources.iter().zip(status.synced_revisions(sources)?) {
        match source.get("chart") {
            // A range of versions may mean another by now.
            Some(_) if source.str_at(&["targetRevision"]) != Some(revision) => return None,
            Some(_) => {}
            None => commits.push(revision),
        }
    }
    commits.dedup();
    match commits[..] {
        [] => Some(LiveRecord::Checkout),
        [commit] => Some(LiveRecord::Commit(commit.to_owned())),
        _ => None,
    }
}
