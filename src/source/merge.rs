//! Makes one declaration of what several sources say about an object.
//!
//! A deployer's own record outranks files, which are only taken to have been deployed. The files
//! still say where each field is declared, and what their branch changes. Two deploys of one object
//! stay apart, since each has its own record and forecast, and so do an object and its patches. What
//! any of them tolerates, or holds secret, counts for all.

use std::collections::HashMap;
use std::sync::Arc;

use super::ManagedObject;
use crate::cluster::{ClusterHandle, Clusters};
use crate::kubernetes::ObjectId;
use crate::model::{Declared, Desired, Origin, Provenance};
use crate::value::Value;

/// How far a record is believed, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// The deployer keeps none, and this was pieced together from the live object.
    Inferred,
    Files,
    Own,
}

impl Rank {
    fn of(declared: &Declared) -> Self {
        match declared.provenance {
            _ if matches!(declared.recorded, Some(Value::Sealed)) => Self::Inferred,
            Provenance::Owners => Self::Inferred,
            Provenance::Checkout(_) => Self::Files,
            Provenance::Cluster | Provenance::State => Self::Own,
        }
    }
}

/// `before_dropping` sees each declaration that goes into another, whose secrets still count.
pub(crate) fn by_object(
    objects: Vec<ManagedObject>,
    clusters: &Clusters,
    mut before_dropping: impl FnMut(&ClusterHandle, &Declared),
) -> Vec<ManagedObject> {
    let groups = declared_repeatedly(&objects, clusters);
    if groups.is_empty() {
        return objects;
    }
    let mut objects = Vec::from_iter(objects.into_iter().map(Some));
    for group in groups {
        let mut members = Vec::from_iter(group.iter().filter_map(|&at| objects[at].take()));
        members.sort_by_key(|object| std::cmp::Reverse(Rank::of(&object.declared)));
        let pooled = pool(&members);
        let mut kept: Vec<ManagedObject> = Vec::new();
        for mut object in members {
            match kept.first_mut() {
                Some(first) if can_absorb(&first.declared, &object.declared) => {
                    before_dropping(cluster_of(&object, clusters), &object.declared);
                    absorb(&mut first.declared, *object.declared);
                }
                _ => {
                    share(&pooled, &mut object.declared.origin);
                    kept.push(object);
                }
            }
        }
        for (at, object) in group.into_iter().zip(kept) {
            objects[at] = Some(object);
        }
    }
    objects.into_iter().flatten().collect()
}

fn cluster_of<'a>(object: &ManagedObject, clusters: &'a Clusters) -> &'a Arc<ClusterHandle> {
    clusters.of(object.declared.origin.provider.as_deref())
}

/// The positions of the declarations of each object that has several records.
fn declared_repeatedly(objects: &[ManagedObject], clusters: &Clusters) -> Vec<Vec<usize>> {
    let mut namesakes = HashMap::with_capacity(objects.len());
    let mut repeats: HashMap<usize, Vec<usize>> = HashMap::new();
    for (at, object) in objects.iter().enumerate() {
        let id = &object.declared.id;
        if has_whole_record(&object.declared) {
            let cluster = Arc::as_ptr(cluster_of(object, clusters));
            let key = (cluster, id.kind.group(), &*id.kind.name, &*id.name);
            let first = *namesakes.entry(key).or_insert(at);
            if first != at {
                repeats.entry(first).or_insert_with(|| vec![first]).push(at);
            }
        }
    }
    let namespace = |at: &usize| {
        let object = &objects[*at];
        namespace_of(&object.declared.id, cluster_of(object, clusters))
    };
    let mut groups = Vec::new();
    for mut positions in repeats.into_values() {
        positions.sort_by_cached_key(namespace);
        let by_namespace = positions.chunk_by(|left, right| namespace(left) == namespace(right));
        groups.extend(by_namespace.filter(|it| it.len() > 1).map(<[_]>::to_vec));
    }
    groups
}

fn has_whole_record(declared: &Declared) -> bool {
    declared.recorded.is_some() && !declared.is_partial && !declared.is_hook
}

/// A source may give a namespace to an object that has none, or leave it to the context.
fn namespace_of<'a>(id: &'a ObjectId, handle: &'a ClusterHandle) -> Option<&'a str> {
    // To ask about a kind here would delay the requests for all the others.
    let served = (!id.kind.is_built_in()).then(|| handle.cluster.resolve(&id.kind).ok()?);
    let is_namespaced =
        (served.flatten()).map_or(id.kind.seems_namespaced(), |it| it.is_namespaced);
    is_namespaced.then(|| id.namespace.as_deref().unwrap_or(&handle.namespace))
}

fn pool(members: &[ManagedObject]) -> Origin {
    let mut pooled = Origin::default();
    for origin in members.iter().map(|object| &object.declared.origin) {
        pooled
            .tolerated_drift
            .extend(origin.tolerated_drift.clone());
        pooled.secret_paths.extend(origin.secret_paths.clone());
        pooled.unread_tolerances = (pooled.unread_tolerances).or(origin.unread_tolerances.clone());
        pooled.doubt = pooled.doubt.or(origin.doubt);
    }
    pooled
}

fn share(pooled: &Origin, origin: &mut Origin) {
    origin.tolerated_drift.clone_from(&pooled.tolerated_drift);
    origin.secret_paths.clone_from(&pooled.secret_paths);
    (origin.unread_tolerances).clone_from(&pooled.unread_tolerances);
    origin.doubt = pooled.doubt;
}

/// A declaration has room for one plan, in its own API version.
fn can_absorb(first: &Declared, other: &Declared) -> bool {
    Rank::of(first) > Rank::of(other)
        && (other.plan.is_none() || first.plan.is_none() && first.id.kind == other.id.kind)
}

fn absorb(first: &mut Declared, other: Declared) {
    first.origin.places.splice(0..0, other.origin.places);
    let Some(mut plan) = other.plan else {
        return;
    };
    if let (Desired::Body(head), Some(base), Some(record)) =
        (&plan.desired, &other.recorded, &first.recorded)
    {
        plan.desired = Desired::Body(rebased(base, head, record));
    }
    (first.plan, first.preconditions) = (Some(plan), other.preconditions);
    first.has_new_preconditions = other.has_new_preconditions;
}

/// The record with the edits that lead from `base` to `head`. So what the deployer adds to the
/// files, such as its labels, does not seem to be removed by the branch.
pub(crate) fn rebased(base: &Value, head: &Value, record: &Value) -> Value {
    match (base, head, record) {
        _ if base == head => record.clone(),
        (_, Value::Map(new), Value::Map(recorded)) => {
            let mut map = recorded.clone();
            map.retain(|key| new.get(key).is_some() || base.get(key).is_none());
            for (key, value) in new.iter() {
                match (base.get(key), recorded.get(key)) {
                    (Some(old), None) if old == value => {}
                    (_, None) => map.insert(key, value.clone()),
                    (old, Some(held)) => {
                        map.insert(key, rebased(old.unwrap_or(&Value::Unknown), value, held));
                    }
                }
            }
            Value::Map(map)
        }
        (Value::List(old), Value::List(new), Value::List(recorded)) => {
            let item = |item: &Value| match namesake(old, item).zip(namesake(recorded, item)) {
                Some((old, held)) => rebased(old, item, held),
                None => item.clone(),
            };
            Value::List(new.iter().map(item).collect())
        }
        _ => head.clone(),
    }
}

/// The only one of the items that has this item's name.
fn namesake<'a>(items: &'a [Value], item: &Value) -> Option<&'a Value> {
    let name = item.get("name")?;
    let mut named = items.iter().filter(|other| other.get("name") == Some(name));
    named.next().filter(|_| named.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn a_branch_edits_the_record_and_leaves_what_the_deployer_added() {
        let rebased = rebased(
            &yaml("{a: 1, gone: 1, late: 1, env: [{name: X, value: p}, {name: Z}]}"),
            &yaml("{a: 2, late: 1, labels: {team: t}, env: [{name: X, value: q}]}"),
            &yaml(
                "{a: 1, gone: 1, labels: {by: tool}, env: [{name: X, value: p, d: 0}, {name: Z}]}",
            ),
        );
        let expected = "{a: 2, labels: {by: tool, team: t}, env: [{name: X, value: q, d: 0}]}";
        assert_eq!(rebased, yaml(expected));
    }
}
