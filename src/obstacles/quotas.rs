//! New objects and pods have to fit the quotas and the LimitRanges of their namespace.

use super::deploy::Left;
use super::usage::{self, Growth, Pod, Usage};
use super::{Deploy, Obstacle, Step};
use crate::kubernetes::pods::{self, Amounts, LimitRanges, Resources, amounts_at};
use crate::kubernetes::{Kind, quota};
use crate::value::{Text, Value};

struct Quota<'a> {
    name: &'a Text,
    body: &'a Value,
    hard: Amounts,
    used: Amounts,
    /// The deploy may write other objects before it writes the quota.
    is_new: bool,
}

impl<'a> Quota<'a> {
    fn of((name, left): (&'a Text, &'a Left<'_>)) -> Option<Self> {
        let status = left.live.as_ref().map(|it| it.status()).unwrap_or_default();
        Some(Self {
            name,
            body: left.body(),
            hard: amounts_at(left.body(), &["spec", "hard"])?,
            used: amounts_at(&status, &["used"])?,
            is_new: left.step.is_some(),
        })
    }
}

pub(super) fn obstacles(deploy: &Deploy<'_>) -> Vec<Obstacle> {
    deploy.in_each_namespace(|namespace, steps| {
        if !steps.iter().any(|step| may_use_more(*step)) {
            return Vec::new();
        }
        let [quotas, ranges] = ["ResourceQuota", "LimitRange"].map(|kind| Kind::new("v1", kind));
        // Without the defaults of every LimitRange, nothing can be said of a container.
        let knows_ranges = deploy.cluster.list(&ranges, Some(namespace)).is_ok();
        let [quotas, ranges] = [quotas, ranges].map(|kind| deploy.left_in(&kind, namespace));
        if quotas.is_empty() && ranges.is_empty() {
            return Vec::new();
        }
        let ranges = LimitRanges::of(ranges.iter().map(|(name, left)| (name, left.body())));
        let quotas = Vec::from_iter(quotas.iter().filter_map(Quota::of));
        let mut usages = Vec::from_iter(steps.iter().map(|step| Usage::of(deploy, *step, &ranges)));
        usage::add_records(&mut usages);

        let mut found = Vec::from_iter(steps.iter().filter_map(|step| of_claim(*step, &ranges)));
        for usage in usages.iter().filter(|it| it.starts_pods && knows_ranges) {
            let fault =
                |pods: &Option<(Pod<'_>, i64)>| fault_of(&pods.as_ref()?.0, &quotas, &ranges);
            // Pods that run with the same fault show that something mends it on their way in.
            let is_mended = |new: &(Text, String)| {
                usage.old.as_ref().is_some_and(|(_, running)| *running > 0)
                    && fault(&usage.old).as_ref() == Some(new)
                    && deploy.cluster.may_change_pods(namespace)
            };
            let fault = fault(&usage.new).filter(|fault| !is_mended(fault));
            found.extend(fault.map(|(clue, reason)| usage.step.fails(&clue, reason)));
        }
        for quota in &quotas {
            found.extend(
                quota
                    .hard
                    .keys()
                    .flat_map(|name| excess(quota, name, &usages)),
            );
        }
        found
    })
}

fn may_use_more(step: Step<'_>) -> bool {
    let kind = &step.id().kind;
    step.added_record().is_some()
        || step.result().is_some_and(|result| {
            step.creates()
                || pods::spec_of(kind, result).is_some()
                || kind.is("Service")
                || kind.is("PersistentVolumeClaim")
        })
}

fn of_claim(step: Step<'_>, ranges: &LimitRanges) -> Option<Obstacle> {
    let size = quota::size_of_claim(
        step.result()
            .filter(|_| step.id().kind.is("PersistentVolumeClaim"))?,
    )?;
    let resources = Resources {
        requests: [("storage".into(), size)].into(),
        ..Resources::default()
    };
    let fault = ranges.fault("PersistentVolumeClaim", &resources)?;
    Some(step.fails(
        "storage",
        format!("The claim {fault}. Change its size, or the range."),
    ))
}

/// A clue, and why admission refuses each such pod.
fn fault_of(pod: &Pod<'_>, quotas: &[Quota<'_>], ranges: &LimitRanges) -> Option<(Text, String)> {
    const REFUSED: &str = "so every new pod is refused";
    let of_container = |(name, resources): &(&str, Resources)| {
        let of_range = ranges.fault("Container", resources).map(|fault| {
            format!(
                "The container `{name}` {fault}, {REFUSED}. Change its resources, or the range."
            )
        });
        let of_quota = || {
            let mut counting = quotas.iter().filter(|it| pod.is_counted_by(it.body));
            let (quota, unstated) =
                counting.find_map(|it| Some((it.name, quota::unstated(&it.hard, resources)?)))?;
            Some(format!(
                "The quota `{quota}` demands {unstated}, and the container `{name}` has none, \
                 {REFUSED}. Set it, or give the namespace a LimitRange with a default."
            ))
        };
        Some((Text::from(*name), of_range.or_else(of_quota)?))
    };
    pod.containers.iter().find_map(of_container).or_else(|| {
        let fault = ranges.fault("Pod", &pod.total)?;
        let reason = format!("The pod {fault}, {REFUSED}. Change its resources, or the range.");
        Some(("resources".into(), reason))
    })
}

fn excess(quota: &Quota<'_>, resource: &Text, usages: &[Usage<'_>]) -> Vec<Obstacle> {
    let room = quota.hard[resource] - quota.used.get(resource).unwrap_or(&0);
    let growths = usages
        .iter()
        .map(|it| (it.step, it.growth(quota.body, resource)));
    let growths: Vec<(Step<'_>, Growth)> = growths.collect();
    let growing = Vec::from_iter(growths.iter().filter(|(_, it)| it.own > 0 && !quota.is_new));
    // Pods are tried again until there is room. An object is tried once.
    let comes_too_late = |step: Step<'_>| growing.iter().all(|(other, _)| step.follows(*other));
    let (mut at_once, mut in_the_end) = (0_i128, 0_i128);
    for (step, growth) in &growths {
        let is_late = step.deletes() && comes_too_late(*step);
        at_once = at_once.saturating_add(if is_late { 0 } else { growth.own });
        in_the_end = in_the_end.saturating_add(growth.own + growth.lasting);
    }

    let (name, clue) = (quota.name, resource.rsplit('.').next().unwrap_or_default());
    let obstacle = |(step, growth): &(Step<'_>, Growth)| {
        let by_then = if step.is_early() { 0 } else { in_the_end };
        let outcome = if growth.own > 0 && !quota.is_new && at_once > room {
            if growth.has_record {
                "counting the record that each deploy adds. Raise the quota, or delete old records."
            } else {
                "so the server refuses this. Raise the quota, or make room first."
            }
        } else if growth.lasting > 0 && in_the_end > room {
            "so some of the new pods never start. Raise the quota, or ask for less."
        } else if growth.passing > 0 && by_then.saturating_add(growth.passing) > room {
            if step.runs_once() {
                "so its pod cannot start. Raise the quota, or ask for less."
            } else {
                "so the rollout cannot start a pod before it stops one, and hangs. Raise the \
                 quota, or set maxUnavailable to 1."
            }
        } else {
            return None;
        };
        let reason = format!("The quota `{name}` has too little of {resource} left, {outcome}");
        Some(step.fails(clue, reason))
    };
    growths.iter().filter_map(obstacle).collect()
}
