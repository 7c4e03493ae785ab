//! `ignoreChanges: [checksum]`.

use super::Change;
use crate::sift::{Answer, Rule, need};
use crate::tools::helm::engine::deployer::ControlPurpose;

pub(super) const RULE: Rule<super::Test> = Rule::ignored(
    "chart-edit-ignored",
    "ignoreChanges lists checksum, and the chart renders this difference with the deployed \
     values too.",
    applies,
);

fn applies(change: &Change<'_>) -> Answer {
    need(
        change.is_in_control_render(ControlPurpose::IgnoreChartEdits),
        "Edits of the chart are not ignored, or a value makes this difference.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;
    use crate::tools::helm::engine::deployer::ControlPurpose::IgnoreChartEdits;

    #[test]
    fn ignores_what_the_chart_alone_changes() {
        let scene =
            Scene::new("ConfigMap", "a: x", "a: z").with_control_render(IgnoreChartEdits, "a: z");
        assert_eq!(scene.change(), ["chart-edit-ignored"]);
    }

    #[test]
    fn what_a_value_changes_is_real() {
        let scene =
            Scene::new("ConfigMap", "a: x", "a: z").with_control_render(IgnoreChartEdits, "a: x");
        assert_eq!(scene.change(), ["real"]);
    }
}
