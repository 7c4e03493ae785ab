//! Helm 3 and Helm 4 read some inputs differently. Which of them renders a release is known only
//! once its record has been found.

use super::lookup::Found;
use crate::tools::helm::engine::Intent;
use crate::tools::helm::engine::render::{Location, Renderer};

/// Makes the release's inputs what its own Helm takes them for.
pub(super) fn follow(found: &mut Found, renderer: &Renderer) {
    // The tools that embed Helm all have Helm 3, and have read the values themselves.
    let is_embedded = found.release.declared_by().is_some();
    let Some(Intent::Chart(intent)) = &mut found.release.intent else {
        return;
    };
    let is_ambiguous = !is_embedded
        && intent.inputs.fetch_options().repository.is_some()
        && Location::of(&intent.inputs, &intent.folder)
            .local_path()
            .is_some();
    if !is_ambiguous && intent.values_of_helm_3.is_none() {
        return;
    }
    let revisions = found.revisions.iter().flatten().next();
    let history = revisions.and_then(|revisions| revisions.decode().ok());
    let deployed_by = history.map(|history| history.record.helm_major());
    match (
        renderer.major_for(deployed_by),
        intent.values_of_helm_3.take(),
    ) {
        (Some(3), Some(values)) => intent.inputs.values = values,
        (Some(4..), _) if is_ambiguous => intent.inputs.prefer_repository(),
        _ => {}
    }
}
