//! A node port or a cluster IP belongs to one Service in the whole cluster.

use std::collections::{BTreeSet, HashMap};

use super::{Deploy, Obstacle, Step};
use crate::kubernetes::{Kind, ObjectId};
use crate::value::{Text, Value};

/// What it is, and its number or address.
type Allocation = (&'static str, Text);

pub(super) fn obstacles(deploy: &Deploy<'_>) -> Vec<Obstacle> {
    let services = deploy
        .altering
        .iter()
        .filter(|it| it.id().kind.is("Service"));
    let wishes = services.flat_map(|&step| {
        let held = step
            .live()
            .map(|live| allocations(&live.body))
            .unwrap_or_default();
        let wanted = step.result().into_iter().flat_map(allocations);
        wanted
            .filter(move |it| !held.contains(it))
            .map(move |it| (step, it))
    });
    let wishes = Vec::from_iter(wishes);
    if wishes.is_empty() {
        return Vec::new();
    }
    let listed = deploy
        .cluster
        .list(&Kind::new("v1", "Service"), None)
        .unwrap_or_default();
    // Those that the deploy alters are known also to a role that may not list them all.
    let altered = deploy.altering.iter().filter_map(|step| step.live());
    let mut holders: HashMap<Allocation, &ObjectId> = HashMap::new();
    for live in altered.chain(listed.iter().map(|live| &**live)) {
        if live.id.kind.is("Service") {
            holders.extend(allocations(&live.body).into_iter().map(|it| (it, &live.id)));
        }
    }

    let mut found = Vec::new();
    for (step, wish) in wishes {
        let holder = holders
            .get(&wish)
            .copied()
            .filter(|holder| *holder != step.id());
        match holder.filter(|holder| !may_give_up(deploy, holder, &wish, step)) {
            Some(holder) => found.push(step.fails(&wish.1, reason(deploy, holder, wish.0))),
            None => drop(holders.insert(wish, step.id())),
        }
    }
    found
}

fn allocations(service: &Value) -> BTreeSet<Allocation> {
    let ports = service.items_at(&["spec", "ports"]).iter();
    let ports = ports.map(|port| port.get("nodePort"));
    let ports = ports.chain([service.at(&["spec", "healthCheckNodePort"])]);
    let address = service
        .at(&["spec", "clusterIP"])
        .filter(|it| it.as_str() != Some("None"));
    let all = ports
        .map(|port| ("node port", port))
        .chain([("cluster IP", address)]);
    all.filter_map(|(what, value)| Some((what, value.filter(|it| !it.is_zero())?.scalar_text()?)))
        .collect()
}

/// Whether the deploy may have freed it by the time that it comes to `taker`.
fn may_give_up(deploy: &Deploy<'_>, holder: &ObjectId, wish: &Allocation, taker: Step<'_>) -> bool {
    deploy
        .steps_of(holder)
        .iter()
        .any(|step| match step.result() {
            Some(result) => !allocations(result).contains(wish),
            None => step.deletes() && !step.follows(taker),
        })
}

fn reason(deploy: &Deploy<'_>, holder: &ObjectId, what: &str) -> String {
    let way_round = if deploy.deletes(holder) {
        "The deploy deletes that one only afterwards, so delete it first."
    } else {
        "Choose another, or leave it to the cluster."
    };
    format!(
        "This {what} is already allocated, to the Service `{}/{}`. {way_round}",
        holder.namespace.as_deref().unwrap_or_default(),
        holder.name
    )
}
