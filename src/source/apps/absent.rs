//! A cluster without the tool that the manifests' apps are for. It is far more often the wrong one
//! than one from which each of their objects was deleted.

use super::Controller;
use super::view::Scene;
use crate::cluster::Cluster;
use crate::kubernetes::Kind;
use crate::model::{Outcome, Problem};
use crate::source::ManagedObject;

pub(crate) fn is_unserved(cluster: &Cluster, kind: &Kind) -> bool {
    matches!(cluster.resolve(kind), Ok(None)) && cluster.confirm_unserved(kind).is_ok()
}

pub(crate) fn not_installed(controller: &dyn Controller, kind: &Kind) -> Problem {
    let tool = controller.name();
    Problem::new(
        format!("the cluster has no {tool}: it does not serve {}", kind.name),
        format!(
            "Name the cluster that {tool} runs in with --context. To see what a merge deploys with \
             no cluster, pass --manifests, --base-ref and --offline."
        ),
    )
}

/// Leaves those apps unchecked and unfollowed, with whatever else the cluster has no kind for. An
/// app that the branch adds is no such sign, since the branch may install the tool too.
pub(super) fn set_aside(scene: &Scene<'_>, roots: &mut Vec<ManagedObject>, outcome: &mut Outcome) {
    let is_unserved = |kind: &Kind| is_unserved(&scene.handle.cluster, kind);
    let problem = roots.iter().find_map(|ManagedObject { declared, .. }| {
        let kind = &declared.id.kind;
        let controller = scene.following.controller_of(kind)?;
        (declared.recorded.is_some() && is_unserved(kind)).then(|| not_installed(controller, kind))
    });
    let Some(problem) = problem else {
        return;
    };
    for object in roots.extract_if(.., |it| is_unserved(&it.declared.id.kind)) {
        let subject = scene.handle.subject(object.declared.id);
        outcome.could_not_check(problem.clone(), Some(subject));
    }
}
