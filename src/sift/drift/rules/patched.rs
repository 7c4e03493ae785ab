//! Fields that a stack deploys one way and then patches to another.

use crate::sift::drift::Drift;
use crate::sift::{Answer, Rule, need};
use crate::value::{Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "patched",
    "Another declaration in this check patches the object, and answers for this field.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    let declares_it = |patch| {
        let declared = field.path.follow(patch, Side::After);
        (declared.zip(field.after)).is_some_and(|(declared, live)| covers(declared, live))
    };
    need(
        !drift.declared.is_partial && field.evidence.patches().iter().any(declares_it),
        "No other declaration patches this field.",
    )
}

/// A patch's own check finds another value in a field that it has, but no field beside those.
fn covers(declared: &Value, live: &Value) -> bool {
    match live {
        Value::Map(fields) => {
            (fields.iter()).all(|(key, live)| declared.get(key).is_some_and(|it| covers(it, live)))
        }
        Value::List(_) => declared == live,
        _ => declared.scalar_text().is_some(),
    }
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
    fn an_edit_of_that_field_is_left_to_the_patch_and_one_beside_it_is_real() {
        let scene = |live| Scene::new("ConfigMap", "data: {a: x}", live).with_patch("data: {a: z}");
        assert_eq!(scene("data: {a: w}").drift(), ["patched"]);
        assert_eq!(scene("data: {a: x, b: w}").drift(), ["real"]);
    }
}
