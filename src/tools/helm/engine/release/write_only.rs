//! Values that a tool gives to Helm and never stores. Only the record of the revision that the tool
//! deployed has them, so they are taken from there, as secrets.

use super::lookup::Found;
use crate::cluster::{Cluster, Listing};
use crate::diff::diff;
use crate::secrets::Secrets;
use crate::tools::helm::engine::{Intent, Record, Release, storage, values};
use crate::value::{FieldPath, Side, Step, Value};

/// What the next deploy does with them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WriteOnly {
    Kept,
    Dropped,
    /// It sends values of the same names, which may be the same or not.
    SentAgain,
}

/// Completes the stack's values and the desired ones.
pub(super) fn restore(found: &mut Found, cluster: &Cluster, secrets: &Secrets) {
    let Some(stack) = &found.release.stack else {
        return;
    };
    let Some(next) = stack.write_only else { return };
    let (records, revision) = (records_of(found, cluster), stack.revision);
    let deployed = records
        .iter()
        .find(|record| Some(record.revision) == revision);
    // If the tool's own revision is gone, any value that the stack lacks may be one of them.
    if let Some(record) = deployed.or(records.first()) {
        for place in places_unknown_to(&found.release, record) {
            let value = place.follow(&record.config, Side::After);
            secrets.add_confidential(value.unwrap_or(&Value::Null));
            let path = FieldPath::of(&["values"]).join(place.steps());
            found.release.origin.secret_paths.push(path);
        }
    }
    let Some(deployed) = deployed else { return };
    for place in places_unknown_to(&found.release, deployed) {
        let value = place
            .follow(&deployed.config, Side::After)
            .unwrap_or(&Value::Null);
        let Release { stack, intent, .. } = &mut found.release;
        if let Some(stack) = stack {
            values::merge(&mut stack.inputs.values, &nested(&place, value.clone()));
        }
        if let Some(Intent::Chart(intent)) = intent
            && next != WriteOnly::Dropped
            && intent.inputs.values.as_map().is_some()
        {
            let value = if next == WriteOnly::Kept {
                value.clone()
            } else {
                Value::Unknown
            };
            values::merge(&mut intent.inputs.values, &nested(&place, value));
        }
    }
}

/// The revision that counts and, if that is another, the one that the stack deployed.
fn records_of(found: &Found, cluster: &Cluster) -> Vec<Record> {
    let revisions = found.revisions.as_ref().ok().and_then(Option::as_ref);
    let current = revisions.and_then(|revisions| Some(revisions.decode().ok()?.record));
    let wanted = found
        .release
        .stack
        .as_ref()
        .and_then(|stack| stack.revision);
    let earlier = current
        .as_ref()
        .zip(wanted)
        .filter(|(current, wanted)| current.revision != *wanted);
    let earlier = earlier.and_then(|(_, revision)| {
        let (name, revision) = (&*found.seen.name, revision.to_string());
        let listing = Listing {
            namespace: Some(&found.seen.namespace),
            labels: Some(&format!("owner=helm,name={name},version={revision}")),
            ..Listing::default()
        };
        let stored = cluster
            .list(&storage::kind_of(found.seen.driver).ok()?, listing)
            .ok()?;
        let stored = stored.iter().find(|stored| {
            stored.label("name") == Some(name) && stored.label("version") == Some(&revision)
        })?;
        Record::decode(stored.body.str_at(&["data", "release"])?).ok()
    });
    current.into_iter().chain(earlier).collect()
}

/// The places at which a record has a value that the stack has not. A list counts as one value.
fn places_unknown_to(release: &Release, record: &Record) -> Vec<FieldPath> {
    let stored = release
        .stack
        .as_ref()
        .map(|stack| stack.inputs.values.clone());
    let stored = values::as_helm_holds(stored.unwrap_or_default());
    let differences = diff(&stored, &record.config, &|_| Vec::new()).into_iter();
    differences
        .filter(|difference| difference.after.is_some())
        .map(|difference| difference.path.up_to_item(|_| true))
        .collect()
}

fn nested(place: &FieldPath, value: Value) -> Value {
    let keys = place.steps().iter().rev().filter_map(Step::field);
    keys.fold(value, |inner, key| {
        Value::Map(vec![(key.into(), inner)].into())
    })
}
