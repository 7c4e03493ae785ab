//! The pods that a workload makes: what they read, what they use up, and how many there are.

mod limit_range;
mod needs;
mod resources;

use super::fields::WAYS_TO_THE_POD;
use super::{Kind, LiveObject};
use crate::value::Value;

pub(crate) use limit_range::LimitRanges;
pub(crate) use needs::{Need, needs_of};
pub(crate) use resources::{Amounts, Resources, amounts_at};

/// The spec of the pods that an object of a built-in kind stands for.
pub(crate) fn spec_of<'a>(kind: &Kind, body: &'a Value) -> Option<&'a Value> {
    if kind.is("Pod") {
        return body.get("spec");
    }
    let mut ways = WAYS_TO_THE_POD.iter().filter(|_| kind.is_built_in());
    ways.find_map(|way| body.at(way))
}

/// Where an object that is a pod, or makes pods, has the pod's metadata and spec.
pub(crate) fn template_in(kind: &Kind) -> Option<&'static [&'static str]> {
    match kind.name.as_str() {
        _ if !kind.is_built_in() => None,
        "Pod" => Some(&[]),
        "CronJob" => Some(&["spec", "jobTemplate", "spec", "template"]),
        "DaemonSet"
        | "Deployment"
        | "Job"
        | "ReplicaSet"
        | "ReplicationController"
        | "StatefulSet" => Some(&["spec", "template"]),
        _ => None,
    }
}

/// Its init containers, and then the others.
pub(crate) fn containers_of(spec: &Value) -> impl Iterator<Item = &Value> {
    let lists = ["initContainers", "containers"].into_iter();
    lists.flat_map(|list| spec.items_at(&[list]))
}

/// Whether it is scaled to nothing or suspended, and so makes no pod.
pub(crate) fn is_idle(body: &Value) -> bool {
    body.at(&["spec", "replicas"]) == Some(&Value::Int(0)) || body.is_true_at(&["spec", "suspend"])
}

/// How many pods it has now.
pub(crate) fn count_running(live: &LiveObject) -> i64 {
    let status = live.status();
    let counter = match live.id.kind.name.as_str() {
        "Pod" => {
            return i64::from(!matches!(
                status.str_at(&["phase"]),
                Some("Succeeded" | "Failed")
            ));
        }
        "DaemonSet" => "currentNumberScheduled",
        "Job" => "active",
        _ => "replicas",
    };
    status.get(counter).and_then(Value::as_int).unwrap_or(0)
}

/// How many pods it keeps side by side once it is as `body` says. Those of a Job can wait for each
/// other, and only the cluster knows on how many nodes a DaemonSet runs.
pub(crate) fn count_wanted(kind: &Kind, body: &Value, live: Option<&LiveObject>) -> Option<i64> {
    match kind.name.as_str() {
        "CronJob" | "Job" => Some(0),
        "DaemonSet" => Some(live.map_or(0, count_running)),
        _ => body
            .at(&["spec", "replicas"])
            .map_or(Some(1), Value::as_int),
    }
}

/// Whether a rollout has to start a pod before it may stop one.
/// <https://kubernetes.io/docs/concepts/workloads/controllers/deployment/#max-unavailable>
pub(crate) fn needs_a_spare(kind: &Kind, body: &Value, replicas: i64) -> bool {
    let strategy = body.at(&["spec", "strategy"]).unwrap_or(&Value::Null);
    let setting = |name| strategy.at(&["rollingUpdate", name]);
    let is_none_unavailable = match setting("maxUnavailable").unwrap_or(&"25%".into()) {
        Value::Int(count) => *count == 0,
        other => other
            .as_str()
            .and_then(|text| text.strip_suffix('%')?.parse::<i64>().ok())
            .is_some_and(|percent| percent.saturating_mul(replicas) < 100),
    };
    let may_surge = setting("maxSurge")
        .and_then(Value::scalar_text)
        .is_none_or(|surge| !matches!(&*surge, "0" | "0%"));
    kind.is("Deployment")
        && strategy.str_at(&["type"]) != Some("Recreate")
        && is_none_unavailable
        && may_surge
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn a_rollout_needs_a_spare_pod_if_none_may_be_unavailable() {
        for (strategy, replicas, expected) in [
            ("{}", 3, true),
            ("{}", 4, false),
            ("{type: Recreate}", 1, false),
            ("{rollingUpdate: {maxUnavailable: 1}}", 1, false),
            ("{rollingUpdate: {maxUnavailable: 0}}", 9, true),
            ("{rollingUpdate: {maxSurge: 0}}", 1, false),
        ] {
            let body = yaml(&format!("spec: {{strategy: {strategy}}}"));
            let kind = Kind::new("apps/v1", "Deployment");
            assert_eq!(
                needs_a_spare(&kind, &body, replicas),
                expected,
                "{strategy}"
            );
        }
    }
}
