//! Charts that ask the cluster questions, rendered with no cluster to answer.

use super::Change;
use crate::sift::{Answer, Rule, need};
use crate::tools::helm::engine::deployer::ControlPurpose;

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "offline-render",
    "No value explains this difference, and the chart asks about the cluster but was rendered \
     without it. Check against the cluster, without --live or --untrusted.",
    applies,
);

fn applies(change: &Change<'_>) -> Answer {
    need(
        change.is_in_control_render(ControlPurpose::DoubtOfflineRender),
        "The render lacked no answer of the cluster's, or a value makes this difference.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;
    use crate::tools::helm::engine::deployer::ControlPurpose::DoubtOfflineRender;

    #[test]
    fn doubts_what_no_value_explains() {
        let scene =
            Scene::new("ConfigMap", "a: x", "a: z").with_control_render(DoubtOfflineRender, "a: z");
        assert_eq!(scene.change(), ["offline-render"]);
    }

    #[test]
    fn what_a_value_changes_is_real() {
        let scene =
            Scene::new("ConfigMap", "a: x", "a: z").with_control_render(DoubtOfflineRender, "a: x");
        assert_eq!(scene.change(), ["real"]);
    }
}
