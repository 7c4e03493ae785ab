//! What a ResourceQuota counts. <https://kubernetes.io/docs/concepts/policy/resource-quotas/>

use super::Kind;
use super::pods::{Amounts, Resources, amounts_at};
use crate::value::{Text, Value};

const ONE: i128 = 1000;

/// The kinds that a quota can also count by their bare plurals.
const COUNTED_BY_NAME: [&str; 6] = [
    "ConfigMap",
    "PersistentVolumeClaim",
    "ReplicationController",
    "ResourceQuota",
    "Secret",
    "Service",
];

/// What an object uses itself, without its pods, by the names that a quota has for it.
pub(crate) fn usage_of_object(kind: &Kind, body: &Value) -> Amounts {
    let mut usage = Amounts::new();
    let plural = kind.guess_plural();
    let counter = format!("count/{plural}.{}", kind.group());
    if !kind.is("Pod") {
        usage.insert(counter.trim_end_matches('.').into(), ONE);
    }
    if COUNTED_BY_NAME.iter().any(|name| kind.is(name)) {
        usage.insert(plural, ONE);
    }
    if kind.is("Service") {
        let is_balancer = body.str_at(&["spec", "type"]) == Some("LoadBalancer");
        let allocates = body.str_at(&["spec", "type"]) == Some("NodePort")
            || is_balancer
                && body.at(&["spec", "allocateLoadBalancerNodePorts"]) != Some(&Value::Bool(false));
        let ports = body.items_at(&["spec", "ports"]).iter();
        let taken = ports.filter(|port| allocates || is_balancer && port.get("nodePort").is_some());
        usage.insert("services.nodeports".into(), taken.map(|_| ONE).sum());
        usage.insert(
            "services.loadbalancers".into(),
            i128::from(is_balancer) * ONE,
        );
    }
    if kind.is("PersistentVolumeClaim") {
        let size = size_of_claim(body).unwrap_or(0);
        usage.insert("requests.storage".into(), size);
        if let Some(class) = body.str_at(&["spec", "storageClassName"]) {
            let of_class = |name| format!("{class}.storageclass.storage.k8s.io/{name}").into();
            usage.insert(of_class("requests.storage"), size);
            usage.insert(of_class("persistentvolumeclaims"), ONE);
        }
    }
    usage
}

pub(crate) fn size_of_claim(body: &Value) -> Option<i128> {
    amounts_at(body, &["spec", "resources", "requests"])?.remove("storage")
}

pub(crate) fn usage_of_pod(pod: &Resources) -> Amounts {
    let mut usage = Amounts::from([("pods".into(), ONE), ("count/pods".into(), ONE)]);
    for (name, amount) in &pod.requests {
        usage.insert(name.clone(), *amount);
        usage.insert(format!("requests.{name}").into(), *amount);
    }
    let limits = pod.limits.iter();
    usage.extend(limits.map(|(name, amount)| (format!("limits.{name}").into(), *amount)));
    usage
}

/// The first thing that the quota bounds, and that each container must therefore state.
pub(crate) fn unstated<'a>(hard: &'a Amounts, container: &Resources) -> Option<&'a Text> {
    let stated = usage_of_pod(container);
    hard.keys().find(|name| {
        let resource = name
            .trim_start_matches("requests.")
            .trim_start_matches("limits.");
        matches!(resource, "cpu" | "memory") && !stated.contains_key(*name)
    })
}

/// Whether the quota counts objects other than pods.
pub(crate) fn is_unscoped(quota: &Value) -> bool {
    scopes(quota).next().is_none()
}

/// Whether the quota is known to count this pod.
pub(crate) fn counts_pod(quota: &Value, spec: &Value, pod: &Resources) -> bool {
    let is_terminating = spec.get("activeDeadlineSeconds").is_some();
    let is_best_effort = [&pod.requests, &pod.limits].iter().all(|amounts| {
        let is_none = |name: &&str| amounts.get(*name).is_none_or(|amount| *amount == 0);
        ["cpu", "memory"].iter().all(is_none)
    });
    // A pod that names no class may be given the cluster's default one.
    let class = spec.get("priorityClassName").filter(|it| !it.is_blank());
    scopes(quota).all(|(name, selector)| match name {
        "Terminating" => is_terminating,
        "NotTerminating" => !is_terminating,
        "BestEffort" => is_best_effort,
        "NotBestEffort" => !is_best_effort,
        "PriorityClass" => class.is_some_and(|class| {
            let is_listed = selector.items_at(&["values"]).contains(class);
            match selector.str_at(&["operator"]) {
                Some("In") => is_listed,
                Some("NotIn") => !is_listed,
                Some("DoesNotExist") => false,
                _ => true,
            }
        }),
        _ => false,
    })
}

/// The name of each scope, and its selector if it has one.
fn scopes(quota: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let selectors = quota.items_at(&["spec", "scopeSelector", "matchExpressions"]);
    let all = quota.items_at(&["spec", "scopes"]).iter().chain(selectors);
    all.map(|it| {
        (
            it.as_str()
                .or(it.str_at(&["scopeName"]))
                .unwrap_or_default(),
            it,
        )
    })
}
