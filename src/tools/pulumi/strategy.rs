//! How the Kubernetes provider writes an object.
//!
//! `pulumi up` sends a server-side update twice. Its preview is a dry run, which meets a conflict
//! with every other manager. The real update first makes kubectl's fields its own, and so meets
//! none with kubectl. The dry run is forced only while the object has the entry that its creation
//! left, and the first update takes that away. So a `kubectl set image` is overwritten by an
//! object's second deploy, and stops any later one (`tests/cases/stacks/pulumi-hotfix-after-a-second-deploy`).
//!
//! <https://github.com/pulumi/pulumi-kubernetes/blob/v4.32.0/provider/pkg/await/await.go>

use super::deployer::{CLIENT_SIDE_MANAGERS, StackResource};
use crate::kubernetes::Manager;
use crate::model::{Force, ServerSide, WriteStrategy};
use crate::sift::Pair;
use crate::value::Value;

pub(super) fn of(state: &StackResource, pair: Pair<'_>) -> WriteStrategy {
    let declared = pair.declared;
    if declared.id.kind.is("CustomResourceDefinition") && !state.is_patch && !state.is_new {
        return WriteStrategy::Whole;
    }
    if !applies_server_side(state, pair) {
        return WriteStrategy::ThreeWay;
    }
    let absorbs = if state.is_patch || state.is_new {
        Force::Nobody
    } else {
        Force::Named("kubectl")
    };
    let asks_for_force =
        |body: &Value| body.is_true_at(&["metadata", "annotations", "pulumi.com/patchForce"]);
    let body = declared.desired().unwrap_or(pair.recorded);
    let forces = if declared.facts.forces_conflicts || asks_for_force(body) {
        Force::Everybody
    } else if is_rehearsed(state, pair) && !pair.live.managers.iter().any(is_creator) {
        Force::Nobody
    } else {
        absorbs
    };
    WriteStrategy::ServerSide(ServerSide { forces, absorbs })
}

/// Where no setting says, the manager in the state shows how the last deploy wrote. An object that
/// began client-side keeps that manager's name for ever.
fn applies_server_side(state: &StackResource, pair: Pair<'_>) -> bool {
    let has_applied = |entry: &Manager| {
        entry.applies_server_side() && state.manager.as_ref() == Some(&entry.name)
    };
    state.is_patch
        || state.applies_server_side.unwrap_or_else(|| {
            state.server_side_manager().is_some() || pair.live.managers.iter().any(has_applied)
        })
}

fn is_creator(entry: &Manager) -> bool {
    !entry.applies_server_side() && CLIENT_SIDE_MANAGERS.contains(&entry.program())
}

/// The preview makes no dry run of an object that has an unknown value.
pub(super) fn is_rehearsed(state: &StackResource, pair: Pair<'_>) -> bool {
    let has_unknown = |body: &Value| body.any(&mut |value| matches!(value, Value::Unknown));
    !state.skips_preview && !pair.declared.desired().is_some_and(has_unknown)
}
