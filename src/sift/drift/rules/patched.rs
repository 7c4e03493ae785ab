//! Fields that a stack deploys one way and then patches to another.

use crate::diff;
use crate::kubernetes::{defaults, fields};
use crate::sift::drift::Drift;
use crate::sift::{Answer, Field, Role, Rule, need};
use crate::value::{Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "patched",
    "Another declaration in this check patches the object, and answers for this field.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    let live = field.after.ok_or("The cluster lacks the field.")?;
    let declares_it = |patch| match field.path.follow(patch, Side::After) {
        Some(declared) => covers(field, declared, live),
        // What a sealed patch holds shows only in who wrote it.
        None => field.path.passes_opaque(patch) && drift.roles().min() == Some(Role::OtherDeployer),
    };
    need(
        !drift.declared.is_partial && field.evidence.patches().iter().any(declares_it),
        "No other declaration patches this field.",
    )
}

/// A patch's own check finds another value in a field that it has, but no field beside those. So
/// any such field must be one that the server fills in.
fn covers(field: &Field<'_>, declared: &Value, live: &Value) -> bool {
    let differences = diff::diff(declared, live, &|_| Vec::new());
    let mut additions = differences.iter().filter(|one| one.before.is_none());
    additions.all(|one| {
        let path = field.path.join(one.path.steps());
        one.after.is_some_and(|value| {
            field.is_built_in()
                && (fields::zero_means_absent(field.kind(), &path, value)
                    || defaults::is_default(field.id, &path, value, field.other, Side::After))
        })
    })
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
        let beside = scene("data: {a: x, b: w}").owned("kubectl-edit", "data/b");
        assert_eq!(beside.drift(), ["real"]);
    }

    #[test]
    fn an_item_that_a_patch_adds_may_have_gained_defaults_and_nothing_else() {
        let port = |fields: &str| {
            let live = format!("spec: {{ports: [{{port: 80, {fields}}}]}}");
            Scene::new("Service", "spec: {}", &live)
                .owned("pulumi-kubernetes-1a2b3c4d", "spec/ports/port=80")
                .with_patch("spec: {ports: [{port: 80}]}")
                .drift()
        };
        assert_eq!(port("protocol: TCP, targetPort: 80"), ["patched"]);
        assert_eq!(port("protocol: TCP, targetPort: 81"), ["real"]);
    }

    #[test]
    fn a_sealed_patch_excuses_only_a_deployers_write() {
        let added_by = |manager| {
            let scene = Scene::new("Secret", "data: {}", "data: {a: x}").owned(manager, "data/a");
            scene.with_patch("data: SEALED").drift()
        };
        assert_eq!(added_by("pulumi-kubernetes-1a2b3c4d"), ["patched"]);
        assert_eq!(added_by("kubectl-edit"), ["real"]);
    }
}
