//! A list in another order, where order means nothing.
//! <https://kubernetes.io/docs/reference/using-api/server-side-apply/#merge-strategy>

use crate::kubernetes::lists;
use crate::sift::{Answer, Field, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "unordered",
    "The list has the same items in another order, and its order has no meaning.",
    applies,
);

fn applies(field: &Field<'_>) -> Answer {
    const MATTERS: &str = "The order of this list can matter.";
    let (true, Some(before), Some(after)) = (field.is_reorder, field.before, field.after) else {
        return Err("It is no new order of a list.".into());
    };
    if field.is_built_in() {
        return need(
            lists::order_is_meaningless(field.kind(), field.path, before, after),
            MATTERS,
        );
    }
    need(
        !lists::changes_what_a_pod_does(field.path, before, after),
        MATTERS,
    )?;
    let schema = field.evidence.schema()?;
    need(
        schema.is_some_and(|schema| schema.is_unordered(field.path)),
        "The schema does not call the list a set or a map.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_independent_variables() {
        let scene = Scene::new(
            "Pod",
            "env: [{name: A}, {name: B}]",
            "env: [{name: B}, {name: A}]",
        );
        assert_eq!(scene.drift(), ["unordered"]);
    }

    #[test]
    fn a_variable_moved_before_its_reference_is_real() {
        let scene = Scene::new(
            "Pod",
            "env: [{name: A}, {name: B, value: $(A)}]",
            "env: [{name: B, value: $(A)}, {name: A}]",
        );
        assert_eq!(scene.drift(), ["real"]);
    }
}
