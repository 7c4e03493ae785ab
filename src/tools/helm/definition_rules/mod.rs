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

const MAY_BE_OURS: &str = "This release may have installed the definition.";

/// Whether every entry on the live object shows that it is not from this release's install.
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
    writers.peek().is_some() && writers.all(is_anothers)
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
