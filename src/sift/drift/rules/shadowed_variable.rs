//! An environment variable that a later one of the same name overrides.
//! <https://kubernetes.io/docs/tasks/inject-data-application/define-interdependent-environment-variables/>

use crate::kubernetes::lists;
use crate::sift::drift::Drift;
use crate::sift::{Answer, Rule, need};
use crate::value::{Side, Step};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "shadowed-variable",
    "The variable is declared twice, and the copy that is gone never took effect. Patches \
     merge such copies.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    const NO_VARIABLE: &str = "No variable was removed.";
    let field = &drift.field;
    let (Some(Step::Item(item)), Some(variable), None) =
        (field.path.steps().last(), field.before, field.after)
    else {
        return Err(NO_VARIABLE.into());
    };
    need(
        field.is_built_in() && field.path.ends_with(&["env", "[]"]),
        NO_VARIABLE,
    )?;
    let env = field.path.ancestor(1).follow(field.recorded, Side::Before);
    let name = variable.str_at(&["name"]);
    let later = env
        .and_then(|env| env.items_at(&[]).get(item.position() + 1..))
        .unwrap_or_default();
    let overrider = later
        .iter()
        .position(|other| other.str_at(&["name"]) == name)
        .ok_or("No later variable has the same name.")?;
    let mut references = later[..=overrider].iter().flat_map(lists::references);
    need(
        !references.any(|referred| Some(referred) == name),
        "Another variable refers to the copy that is gone.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_the_overridden_copy() {
        let scene = Scene::new(
            "Pod",
            "env: [{name: A, value: x}, {name: A, value: z}]",
            "env: [{name: A, value: z}]",
        );
        assert_eq!(scene.drift(), ["shadowed-variable"]);
    }

    #[test]
    fn a_copy_that_the_next_builds_on_is_real() {
        let scene = Scene::new(
            "Pod",
            "env: [{name: A, value: x}, {name: A, value: $(A)z}]",
            "env: [{name: A, value: $(A)z}]",
        );
        assert_eq!(scene.drift(), ["real"]);
    }
}
