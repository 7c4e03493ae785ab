//! A definition that was installed before the release, or upgraded ahead of it.

use super::{MAY_BE_OURS, ReleaseObject, was_skipped};
use crate::sift::{Answer, Deployer, Drift, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "foreign-definition",
    "The definition was installed or upgraded apart from this release, and Helm leaves one that \
     exists as it is.",
    applies,
);

fn applies(object: &ReleaseObject, drift: &Drift<'_>) -> Answer {
    let desired = drift.declared.desired();
    if desired.is_some_and(|desired| drift.field.is_as_in(desired)) {
        return Ok(());
    }
    need(
        drift.field.after.is_some(),
        "The cluster's definition lacks this part.",
    )?;
    // A release that was never upgraded has had no other chart, so this is another release's.
    let owners = drift.owners();
    let is_from_another_chart = object.revision.number == Some(1)
        && !owners.is_empty()
        && owners.iter().all(|owner| object.is_named(owner.manager));
    need(
        is_from_another_chart || was_skipped(object, drift),
        MAY_BE_OURS,
    )
}

#[cfg(test)]
mod tests {
    use super::super::tests::written_by;

    #[test]
    fn excuses_a_definition_that_helm_never_wrote() {
        let live = "spec: {limit: 1400, glaze: matt}";
        assert_eq!(written_by("kubectl-create", live), ["foreign-definition"]);
    }

    #[test]
    fn one_that_a_program_with_helm_inside_may_have_written_is_real() {
        let live = "spec: {limit: 1400, glaze: matt}";
        assert_eq!(written_by("fleetagent", live), ["real"]);
    }
}
