//! Fields that a stack deploys one way and then patches to another.

use crate::sift::drift::Drift;
use crate::sift::{Answer, Rule, need};
use crate::value::Side;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "patched",
    "Another declaration in this check patches the object, and has the live value.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    let declares_it =
        |patch| field.after.is_some() && field.path.follow(patch, Side::After) == field.after;
    need(
        !drift.declared.is_partial && field.evidence.patches().iter().any(declares_it),
        "No other declaration patches in this value.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_the_value_of_the_patch() {
        let scene =
            Scene::new("ConfigMap", "data: {a: x}", "data: {a: z}").with_patch("data: {a: z}");
        assert_eq!(scene.drift(), ["patched"]);
    }

    #[test]
    fn a_third_value_is_real() {
        let scene =
            Scene::new("ConfigMap", "data: {a: x}", "data: {a: w}").with_patch("data: {a: z}");
        assert_eq!(scene.drift(), ["real"]);
    }
}
