//! The rules for a definition in `crds/` that differs from the deployed chart's. An install skips
//! one that exists already, so the release may never have written it.
//!
//! <https://helm.sh/docs/chart_best_practices/custom_resource_definitions/>

mod foreign_definition;
mod older_definition;

use jiff::SignedDuration;

use super::deployer::ReleaseObject;
use crate::kubernetes::Manager;
use crate::sift::{Answer, Deployer, Drift, Role, Rule};

type Test = fn(&ReleaseObject, &Drift<'_>) -> Answer;

/// The first rule that applies decides.
pub(super) const RULES: &[Rule<Test>] = &[foreign_definition::RULE, older_definition::RULE];

const MAY_BE_OURS: &str = "This release may have installed the definition, or it was edited since.";

/// Whether every entry on the live object shows that it is not from this release's install,
/// and this part has not been edited since.
fn was_skipped(object: &ReleaseObject, drift: &Drift<'_>) -> bool {
    /// Helm notes the time of an install only once its definitions are established.
    const LONGEST_WAIT: SignedDuration = SignedDuration::from_mins(10);
    let is_anothers = |manager: &Manager| {
        let times = manager.time.zip(object.installed_at);
        let is_earlier = times.is_some_and(|(wrote, at)| at.duration_since(wrote) > LONGEST_WAIT);
        // A program that embeds Helm 3 has a name of its own, and never applies server-side.
        let is_no_helm = !object.is_named(manager)
            && (manager.applies_server_side() || drift.role(manager) == Role::Person);
        is_earlier || is_no_helm
    };
    let managers = drift.live.managers.iter();
    let mut writers = managers
        .filter(|manager| manager.subresource.is_empty())
        .peekable();
    writers.peek().is_some() && writers.all(is_anothers) && !was_edited_since(object, drift)
}

/// Whether this part may have been written by hand after the install.
fn was_edited_since(object: &ReleaseObject, drift: &Drift<'_>) -> bool {
    let managers = drift.live.managers.iter();
    let writers = Vec::from_iter(managers.filter(|manager| manager.writes_content()));
    let is_later = |manager: &Manager| {
        let Some((wrote, installed)) = manager.time.zip(object.installed_at) else {
            return false;
        };
        // The server keeps whole seconds. Within the install's own, a script has applied the
        // definition first, and a patch has come afterwards.
        let is_patch =
            writers.len() > 1 && !manager.applies_server_side() && !manager.keeps_last_applied();
        wrote > installed || wrote.as_second() == installed.as_second() && is_patch
    };
    let mut suspects = Vec::from_iter(drift.owners().iter().map(|owner| owner.manager));
    // Nobody owns what was removed.
    if suspects.is_empty() && drift.field.after.is_none() {
        suspects.extend(&writers);
    }
    suspects.into_iter().any(|manager| {
        matches!(drift.role(manager), Role::Person | Role::Unrecognised) && is_later(manager)
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    /// The chart has a limit and a field, and `manager` wrote the live definition.
    pub(super) fn written_by(manager: &str, live: &str) -> Vec<&'static str> {
        Scene::new(
            "CustomResourceDefinition",
            "spec: {limit: 1200, glaze: matt}",
            live,
        )
        .owned(manager, "spec/limit")
        .in_crds_folder()
        .drift()
    }
}
