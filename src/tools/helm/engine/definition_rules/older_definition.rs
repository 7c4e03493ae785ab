//! A definition that was there before the release, and lacks something that the chart's has.

use super::{MAY_BE_OURS, ReleaseObject, was_skipped};
use crate::sift::{Answer, Drift, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "older-definition",
    "Helm skipped this definition, since another was installed already. That one lacks this part; \
     if it is the older of the two, apply the chart's.",
    applies,
);

fn applies(object: &ReleaseObject, drift: &Drift<'_>) -> Answer {
    need(
        drift.field.after.is_none(),
        "The cluster's definition has this part.",
    )?;
    need(was_skipped(object, drift), MAY_BE_OURS)
}

#[cfg(test)]
mod tests {
    use super::super::tests::written_by;

    #[test]
    fn doubts_what_a_skipped_definition_lacks() {
        let live = "spec: {limit: 1200}";
        assert_eq!(written_by("kubectl-create", live), ["older-definition"]);
    }

    #[test]
    fn what_helms_own_lacks_is_real() {
        assert_eq!(written_by("helm", "spec: {limit: 1200}"), ["real"]);
    }
}
