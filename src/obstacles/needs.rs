//! Pods start only if the Secrets, ConfigMaps, keys, claims and accounts that they name are there.
//! That can go wrong from either side: the deploy takes one away, or has pods name another.

use std::collections::{BTreeSet, HashMap};

use super::{Deploy, Obstacle, Step, makers, named};
use crate::kubernetes::pods::{self, Need};
use crate::kubernetes::{Kind, ObjectId};
use crate::value::{Text, Value};

/// The kinds that go on making pods, and so break later even if the deploy restarts none.
pub(crate) const LASTING_WORKLOADS: [(&str, &str); 4] = [
    ("apps/v1", "Deployment"),
    ("apps/v1", "StatefulSet"),
    ("apps/v1", "DaemonSet"),
    ("batch/v1", "CronJob"),
];

pub(crate) fn is_read_by_pods(kind: &Kind) -> bool {
    kind.holds_data() || kind.is("PersistentVolumeClaim") || kind.is("ServiceAccount")
}

pub(super) fn obstacles(deploy: &Deploy<'_>) -> Vec<Obstacle> {
    deploy.in_each_namespace(|namespace, steps| {
        let mut found = of_losses(deploy, namespace, steps);
        found.extend(steps.iter().flat_map(|step| of_new_needs(deploy, *step)));
        found
    })
}

fn needs_of(id: &ObjectId, body: &Value) -> BTreeSet<Need> {
    let spec = pods::spec_of(&id.kind, body).filter(|_| !pods::is_idle(body));
    let found = spec.zip(id.namespace.as_ref());
    found.map_or_else(BTreeSet::new, |(spec, namespace)| {
        pods::needs_of(body, spec, namespace)
    })
}

/// False only if the holder is known to be without it.
fn may_have_key(holder: &Value, key: &str) -> bool {
    let maps = ["data", "binaryData"].map(|name| holder.get(name).unwrap_or(&Value::Null));
    // What is declared empty is there for a controller to fill.
    maps.iter().all(|map| map.is_blank())
        || holder.str_at(&["type"]) == Some("kubernetes.io/service-account-token")
        || maps
            .iter()
            .any(|map| map.get(key).is_some() || matches!(map, Value::Unknown | Value::Sealed))
}

fn of_losses<'a>(deploy: &Deploy<'a>, namespace: &'a Text, steps: &[Step<'a>]) -> Vec<Obstacle> {
    let loses_key = |step: Step<'_>, key: &str| {
        let both = step.live().zip(step.result());
        let holds = |body: &Value| {
            ["data", "binaryData"]
                .iter()
                .any(|it| body.at(&[it, key]).is_some())
        };
        both.is_some_and(|(live, result)| {
            holds(&live.body) && !holds(result) && !result.is_partly_opaque()
        })
    };
    let loses_something = |step: &Step<'a>| {
        let Some(live) = step.live().filter(|it| is_read_by_pods(&it.id.kind)) else {
            return false;
        };
        let mut entries = ["data", "binaryData"]
            .into_iter()
            .flat_map(|it| live.body.entries_at(&[it]));
        (deploy.deletes(step.id()) || entries.any(|(key, _)| loses_key(*step, key)))
            && !makers::may_take_over(deploy, step.id())
    };
    let losers: HashMap<&ObjectId, Step<'_>> = steps
        .iter()
        .copied()
        .filter(loses_something)
        .map(|it| (it.id(), it))
        .collect();
    if losers.is_empty() || deploy.deletes(&ObjectId::namespace(namespace)) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (user, needs) in users(deploy, namespace) {
        for Need { holder, key } in needs {
            let user = named(&user);
            found.extend(losers.get(&holder).and_then(|step| match key {
                _ if step.deletes() => Some(step.fails("", format!(
                    "The {user} still needs it, so its new pods cannot start. Keep it, or have the \
                     pods do without it."
                ))),
                Some(key) if loses_key(*step, &key) => Some(step.fails(&key, format!(
                    "The {user} still needs the key `{key}`, so its new pods cannot start. Keep the \
                     key, or have the pods do without it."
                ))),
                _ => None,
            }));
        }
    }
    found
}

/// The workloads of a namespace after the deploy, whoever declares them, with what each needs.
fn users<'a>(deploy: &Deploy<'a>, namespace: &'a Text) -> Vec<(ObjectId, BTreeSet<Need>)> {
    let mut users = Vec::new();
    for kind in LASTING_WORKLOADS.map(|(version, name)| Kind::new(version, name)) {
        let left = deploy.left_in(&kind, namespace);
        let mut add = |name: &Text, body: &Value| {
            let id = ObjectId {
                kind: kind.clone(),
                namespace: Some(namespace.clone()),
                name: name.clone(),
            };
            let needs = needs_of(&id, body);
            users.push((id, needs));
        };
        for (name, workload) in &left {
            // An operator rewrites its workloads as their owners change.
            if workload
                .body()
                .items_at(&["metadata", "ownerReferences"])
                .is_empty()
            {
                add(name, workload.body());
            }
        }
        // Where they could not be listed, the declared ones are still known.
        for step in deploy.steps_in(Some(namespace)) {
            let is_unseen = step.id().kind == kind && !left.contains_key(&step.id().name);
            if let Some(desired) = step.declared.desired().filter(|_| is_unseen) {
                add(&step.id().name, desired);
            }
        }
    }
    users
}

fn of_new_needs(deploy: &Deploy<'_>, step: Step<'_>) -> Vec<Obstacle> {
    let of = |body: Option<&Value>| body.map(|it| needs_of(step.id(), it)).unwrap_or_default();
    let earlier = step
        .live()
        .map(|live| &live.body)
        .or(step.declared.recorded.as_ref());
    let (before, after) = (of(earlier), of(step.result()));
    // The pods stop reading what the sources declare, and read another of its kind instead.
    let is_swap = |need: &Need| {
        let holders = before.iter().map(|it| &it.holder);
        let mut dropped = holders.filter(|it| after.iter().all(|need| need.holder != **it));
        dropped.any(|it| it.kind == need.holder.kind && !deploy.steps_of(it).is_empty())
    };
    let obstacle = |need: &Need| {
        let (holder, key) = (named(&need.holder), need.key.as_deref());
        let (reason, is_fatal) = match (lack_of(deploy, step, need)?, key) {
            (Lack::ComesLater, _) => (
                format!(
                    "This hook needs what the deploy writes to the {holder} only after the hook has \
                     run, so it cannot start. Make that a hook too, or run this one later."
                ),
                true,
            ),
            (Lack::Key, Some(key)) => (
                format!(
                    "Its new pods need the key `{key}`, which the {holder} lacks, so they cannot \
                     start. Add the key, or correct its name."
                ),
                true,
            ),
            _ if is_swap(need) => (
                format!(
                    "Its new pods need the {holder}, which neither the cluster nor the deploy has, \
                     so they cannot start. Create it first, or correct its name."
                ),
                true,
            ),
            _ => (
                format!(
                    "Its pods need the {holder}, which neither the cluster nor the deploy has. They \
                     start only once something else creates it."
                ),
                false,
            ),
        };
        let clue = key.filter(|_| before.iter().any(|it| it.holder == need.holder));
        Some(Obstacle {
            is_fatal,
            ..step.fails(clue.unwrap_or(&need.holder.name), reason)
        })
    };
    after.difference(&before).filter_map(obstacle).collect()
}

enum Lack {
    Holder,
    Key,
    ComesLater,
}

fn lack_of(deploy: &Deploy<'_>, user: Step<'_>, need: &Need) -> Option<Lack> {
    let lack_in = |body: &Value| {
        let key = need.key.as_ref();
        key.filter(|key| !may_have_key(body, key))
            .map(|_| Lack::Key)
    };
    let writers = deploy.steps_of(&need.holder).iter();
    let writers = writers.filter_map(|step| Some((step.follows(user), step.result()?)));
    let (late, timely): (Vec<_>, Vec<_>) = writers.partition(|(is_late, _)| *is_late);
    let lack = if timely.is_empty() {
        match deploy.cluster.object(&need.holder).ok()? {
            Some(live) => lack_in(&live.body)?,
            None => Lack::Holder,
        }
    } else {
        timely
            .iter()
            .map(|(_, result)| lack_in(result))
            .reduce(Option::and)??
    };
    if late.iter().any(|(_, result)| lack_in(result).is_none()) {
        return Some(Lack::ComesLater);
    }
    (!makers::may_write(deploy, &need.holder)).then_some(lack)
}
