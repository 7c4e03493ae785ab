//! `ignoreChanges: [checksum]`.

use crate::sift::change::Change;
use crate::sift::{Answer, Rule};
use crate::sources::BaselinePurpose;

pub(super) const RULE: Rule<super::Test> = Rule::ignored(
    "chart-edit-ignored",
    "ignoreChanges lists checksum, and the chart renders this difference with the deployed \
     values too.",
    applies,
);

fn applies(change: &Change<'_>) -> Answer {
    Ok(change.is_in_baseline(BaselinePurpose::IgnoreChartEdits))
}

#[cfg(test)]
mod tests {
    use crate::sources::BaselinePurpose::IgnoreChartEdits;
    use crate::testing::Scene;

    #[test]
    fn ignores_what_the_chart_alone_changes() {
        let scene = Scene::new("ConfigMap", "a: x", "a: z").with_baseline(IgnoreChartEdits, "a: z");
        assert_eq!(scene.change(), ["chart-edit-ignored"]);
    }

    #[test]
    fn what_a_value_changes_is_real() {
        let scene = Scene::new("ConfigMap", "a: x", "a: z").with_baseline(IgnoreChartEdits, "a: x");
        assert_eq!(scene.change(), ["real"]);
    }
}
