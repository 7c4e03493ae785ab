//! Helm 3 and Helm 4 read some inputs differently. Which of them renders a release is known only
//! once its record has been found.

use super::lookup::Found;
use crate::tools::helm::engine::render::{Location, Renderer};
use crate::tools::helm::engine::{Intent, Release};

/// Makes the release's inputs what its own Helm takes them for.
pub(super) fn follow(found: &mut Found, renderer: &Renderer) {
    let deployed_by = || {
        let history = found.revisions.iter().flatten().next()?.decode().ok()?;
        Some(history.record.helm_major())
    };
    let major = || renderer.major_for(deployed_by());
    settle(&mut found.release, major);
    if let Some(base) = found.release.base.as_mut().and_then(|it| it.release_mut()) {
        settle(base, major);
    }
}

fn settle(release: &mut Release, major: impl Fn() -> Option<u32>) {
    // The tools that embed Helm all have Helm 3, and have read the values themselves.
    let is_embedded = release.declared_by().is_some();
    let Some(Intent::Chart(intent)) = &mut release.intent else {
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
    match (major(), intent.values_of_helm_3.take()) {
        (Some(3), Some(values)) => intent.inputs.values = values,
        (Some(4..), _) if is_ambiguous => intent.inputs.prefer_repository(),
        _ => {}
    }
}
