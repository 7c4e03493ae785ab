//! What one step of a deploy adds to, and takes from, what a quota counts.

use std::collections::HashSet;

use super::{Deploy, Step};
use crate::kubernetes::pods::{self, Amounts, LimitRanges, Resources};
use crate::kubernetes::{Kind, ObjectId, quota};
use crate::model::Action;
use crate::value::Value;

/// One of the pods of a workload, as admission leaves it.
pub(super) struct Pod<'a> {
    spec: &'a Value,
    pub containers: Vec<(&'a str, Resources)>,
    pub total: Resources,
}

impl<'a> Pod<'a> {
    fn of(kind: &Kind, body: &'a Value, ranges: &LimitRanges) -> Option<Self> {
        let spec = pods::spec_of(kind, body)?;
        let containers = Resources::of_containers(spec, ranges)?;
        Some(Self {
            total: Resources::of_pod(spec, &containers),
            containers,
            spec,
        })
    }

    pub(super) fn is_counted_by(&self, quota: &Value) -> bool {
        quota::counts_pod(quota, self.spec, &self.total)
    }
}

pub(super) struct Usage<'a> {
    pub step: Step<'a>,
    /// The deployer's own record, if that is counted with this step.
    pub record: Option<&'a ObjectId>,
    /// The pods that it has now, and how many.
    pub old: Option<(Pod<'a>, i64)>,
    pub new: Option<(Pod<'a>, i64)>,
    /// Whether the deploy makes it start any.
    pub starts_pods: bool,
    is_rollout: bool,
    /// Whether each of its pods is sure to get new claims.
    makes_claims: bool,
}

/// How much more of one resource a step takes.
#[derive(Default)]
pub(super) struct Growth {
    /// For the object itself, which the server refuses at once.
    pub own: i128,
    /// Whether some of that is for the deployer's record.
    pub has_record: bool,
    /// For its pods and their claims, once all have started.
    pub lasting: i128,
    /// On top of that, for a pod that has to start before another stops, or that runs only once.
    pub passing: i128,
}

impl<'a> Usage<'a> {
    pub(super) fn of(deploy: &Deploy<'_>, step: Step<'a>, ranges: &LimitRanges) -> Self {
        let (kind, live) = (&step.id().kind, step.live());
        let old = live.and_then(|live| {
            Some((
                Pod::of(kind, &live.body, ranges)?,
                pods::count_running(live),
            ))
        });
        let new = step.result().and_then(|result| {
            Some((
                Pod::of(kind, result, ranges)?,
                pods::count_wanted(kind, result, live)?,
            ))
        });
        let is_rollout = live.is_none() || step.changes_pods;
        let wanted_before = live.and_then(|live| pods::count_wanted(kind, &live.body, Some(live)));
        let is_scaled_up = new.as_ref().map(|(_, count)| *count) > wanted_before;
        let is_replaced = step
            .alteration
            .is_some_and(|it| it.action == Action::Replace);
        Self {
            starts_pods: step.result().is_some_and(|it| !pods::is_idle(it))
                && (is_rollout || is_scaled_up || is_replaced),
            is_rollout: is_rollout && !is_replaced,
            makes_claims: live.is_none() && !has_claims_already(deploy, step),
            step,
            record: None,
            old,
            new,
        }
    }

    pub(super) fn growth(&self, quota: &Value, resource: &str) -> Growth {
        let (kind, live) = (&self.step.id().kind, self.step.live());
        let amount = |usage: Amounts| usage.get(resource).copied().unwrap_or(0);
        let of_object = |kind: &Kind, body: Option<&Value>| {
            let body = body.filter(|_| quota::is_unscoped(quota));
            body.map_or(0, |body| amount(quota::usage_of_object(kind, body)))
        };
        let of_pods = |pods: &Option<(Pod<'_>, i64)>| {
            let counted = pods.as_ref().filter(|(pod, _)| pod.is_counted_by(quota));
            counted.map_or((0, 0), |(pod, count)| {
                (amount(quota::usage_of_pod(&pod.total)), i128::from(*count))
            })
        };
        let ((old, running), (new, wanted)) = (of_pods(&self.old), of_pods(&self.new));
        let result = self.step.result();
        // Some of a hook may be left from its last run, and so be counted already.
        let own = of_object(kind, result) - of_object(kind, live.map(|it| &it.body));
        let record = (self.record).map_or(0, |id| of_object(&id.kind, Some(&Value::Null)));
        let mut growth = Growth {
            own: if self.step.declared.is_hook { 0 } else { own } + record,
            has_record: record > 0,
            lasting: new.saturating_mul(wanted) - old.saturating_mul(running),
            passing: 0,
        };
        let Some(result) = result.filter(|_| self.starts_pods) else {
            growth.lasting = growth.lasting.min(0);
            return growth;
        };
        let claim = Kind::new("v1", "PersistentVolumeClaim");
        for template in result
            .items_at(&["spec", "volumeClaimTemplates"])
            .iter()
            .filter(|_| self.makes_claims)
        {
            growth.lasting += of_object(&claim, Some(template)).saturating_mul(wanted);
        }
        let replicas = self.new.as_ref().map_or(0, |(_, count)| *count);
        if self.step.runs_once() {
            (growth.lasting, growth.passing) = (growth.lasting.min(0), new);
        } else if self.is_rollout && running > 0 && pods::needs_a_spare(kind, result, replicas) {
            let at_first = old.saturating_mul(running.min(wanted)).saturating_add(new);
            growth.passing = old.max(at_first - new.saturating_mul(wanted));
        }
        growth
    }
}

/// Counts each record with one step of its deployer, and with one that the code changes if it can.
pub(super) fn add_records(usages: &mut [Usage<'_>]) {
    let is_unchanged = |step: Step<'_>| step.declared.desired() == step.declared.recorded.as_ref();
    let mut order = Vec::from_iter(usages);
    order.sort_by_cached_key(|it| (it.step.declared.is_hook, is_unchanged(it.step)));
    let mut counted = HashSet::new();
    for usage in order {
        usage.record = usage.step.added_record().filter(|id| counted.insert(*id));
    }
}

/// A StatefulSet's claims outlive it, and the next one of its name takes them over.
fn has_claims_already(deploy: &Deploy<'_>, step: Step<'_>) -> bool {
    let templates = step
        .result()
        .map_or(&[][..], |it| it.items_at(&["spec", "volumeClaimTemplates"]));
    templates.iter().any(|template| {
        let stem = template.str_at(&["metadata", "name"]).unwrap_or_default();
        let first = ObjectId {
            kind: Kind::new("v1", "PersistentVolumeClaim"),
            namespace: step.id().namespace.clone(),
            name: format!("{stem}-{}-0", step.id().name).into(),
        };
        !matches!(deploy.cluster.object(&first), Ok(None))
    })
}
