//! Fields that an object already had when Pulumi took it over.

use crate::sift::drift::Drift;
use crate::sift::{Answer, Rule};
use crate::value::Side;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "before-import",
    "The field is not declared, and was there before Pulumi imported the object.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    let Some(state) = drift
        .declared
        .pulumi()
        .filter(|state| state.is_imported && drift.is_addition())
    else {
        return Ok(false);
    };
    let was_there = state
        .outputs()
        .is_some_and(|outputs| field.path.follow(&outputs.body, Side::After) == field.after);
    Ok(was_there
        && drift
            .owners()
            .iter()
            .all(|owner| !state.predates_write_by(owner.manager)))
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn labelled() -> Scene {
        Scene::new("ConfigMap", "data: {}", "data: {a: x}")
            .owned("kubectl-create", "data/a")
            .in_stack()
    }

    #[test]
    fn excuses_an_older_field() {
        let scene = labelled().imported_at("2026-06-01T00:00:00Z");
        assert_eq!(scene.drift(), ["before-import"]);
    }

    #[test]
    fn a_newer_field_is_real() {
        let scene = labelled().imported_at("2025-06-01T00:00:00Z");
        assert_eq!(scene.drift(), ["real"]);
    }
}
