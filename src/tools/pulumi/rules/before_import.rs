//! Fields that an object already had when Pulumi took it over.

use crate::kubernetes::Owner;
use crate::sift::{Answer, Deployer, Drift, Rule, need};
use crate::tools::pulumi::deployer::StackResource;
use crate::value::{Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "before-import",
    "The field is not declared, and was there before Pulumi imported the object.",
    applies,
);

fn applies(state: &StackResource, drift: &Drift<'_>) -> Answer {
    need(state.is_imported, "The object was not imported.")?;
    drift.need_addition()?;
    let (field, owners) = (&drift.field, drift.owners());
    let is_later = |owner: &Owner<'_>| state.predates_write_by(owner.manager);
    need(!owners.iter().any(is_later), "Its owner has written since.")?;
    // Whoever changes a scalar comes to own it, so the owners' times are proof enough, and spare
    // parsing the outputs. A map or a list can lose a part without such a trace.
    let is_scalar = !matches!(field.after, Some(Value::Map(_) | Value::List(_)));
    let is_older = |owner: &Owner<'_>| {
        let times = owner.manager.time.zip(state.created);
        times.is_some_and(|(written, imported)| written < imported)
    };
    let is_in_outputs = || {
        let outputs = state.last_seen();
        outputs.is_some_and(|outputs| field.path.follow(&outputs.body, Side::After) == field.after)
    };
    need(
        is_scalar && !owners.is_empty() && owners.iter().all(is_older) || is_in_outputs(),
        "Nothing shows that it was there at the import.",
    )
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
    fn an_older_list_that_has_lost_an_item_is_real() {
        let scene = Scene::new("Pod", "spec: {}", "spec: {args: [a, b]}")
            .owned("kubectl-create", "spec/args")
            .in_stack()
            .imported_at("2026-06-01T00:00:00Z");
        assert_eq!(scene.then_live("spec: {args: [a]}").drift(), ["real"]);
    }

    #[test]
    fn a_newer_field_is_real() {
        let scene = labelled().imported_at("2025-06-01T00:00:00Z");
        assert_eq!(scene.drift(), ["real"]);
    }
}
