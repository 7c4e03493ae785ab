//! A hook that is created anew on each run cannot run while its last copy is there.

use super::{Deploy, Obstacle, Step};
use crate::model::WhenExisting;

pub(super) fn obstacles(deploy: &Deploy<'_>) -> Vec<Obstacle> {
    let is_in_its_own_way = |step: &&Step<'_>| {
        let plan = step.declared.plan.as_ref();
        step.declared.is_hook
            && plan.is_some_and(|plan| plan.when_existing == WhenExisting::Fail)
            && matches!(deploy.cluster.object(step.id()), Ok(Some(_)))
    };
    let reason = "This hook is left from an earlier run, and its delete policy does not remove it \
                  first, so the deploy fails with \"already exists\". Delete it, or add \
                  `before-hook-creation` to the policy.";
    let blocked = deploy.altering.iter().filter(is_in_its_own_way);
    blocked
        .map(|step| step.fails("", reason.to_owned()))
        .collect()
}
