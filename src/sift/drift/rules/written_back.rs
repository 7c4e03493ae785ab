//! A list without keys has one owner: whoever last changed any part of it. So a controller that
//! fills in one default takes over the item that a person had added.
//! <https://kubernetes.io/docs/reference/using-api/server-side-apply/#merge-strategy>

use super::own_controller;
use crate::sift::{Answer, Drift, Field, Role, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "written-back",
    "A controller wrote the whole list last, so it owns this whether it made it or only carried a \
     person's edit along. If it is the controller's, declare it or add an entry to the catalogue in \
     driftsift.yaml.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    need(
        drift.is_addition() && is_item(&drift.field) || own_controller::tidies(drift).is_ok(),
        "It is no new item, and no order or spelling of the kind's own controller.",
    )?;
    let is_controllers = drift.roles().all(|role| role == Role::Controller);
    need(
        is_controllers,
        "An owner of the field is not known for a controller.",
    )?;
    drift.need_no_missing_entitlement()?;
    need(
        drift.may_be_carried(),
        "The controller cannot have taken it over from another writer.",
    )
}

/// A new key inside a declared item is not one: that is how every controller fills in defaults.
fn is_item(field: &Field<'_>) -> bool {
    field.path.last_field().is_none()
        || matches!(field.after, Some(Value::List(items)) if !items.is_empty())
        || field.path.ends_with(&["nodeSelector", "*"])
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn written_back(sets: &str) -> Scene {
        let live = format!("spec: {{sets: {sets}}}");
        Scene::new("Widget", "spec: {sets: [{name: a}, {name: b}]}", &live)
            .owned("acme-operator", "spec/sets")
            .owned("acme-operator", "status/ready")
            .at_generation(3)
    }

    #[test]
    fn doubts_a_new_item_at_any_depth_and_a_new_spelling() {
        for sets in [
            "[{name: a}, {name: b}, {name: c}]",
            "[{name: a, zones: [{id: x}]}, {name: b}]",
            "[{name: a, zones: [x]}, {name: b}]",
            "[{name: a, nodeSelector: {pool: x}}, {name: b}]",
            "[{name: A}, {name: b}]",
        ] {
            assert_eq!(written_back(sets).drift(), ["written-back"], "{sets}");
        }
    }

    #[test]
    fn an_order_is_in_doubt_only_if_the_controller_changed_something_else() {
        assert_eq!(
            written_back("[{name: b}, {name: a}]").drift(),
            ["own-controller"]
        );
        let filled_in = written_back("[{name: b, count: 1}, {name: a}]").drift();
        assert!(filled_in.contains(&"written-back"), "{filled_in:?}");
    }

    #[test]
    fn to_be_listed_as_a_controller_does_not_say_who_made_an_item() {
        let scene = written_back("[{name: a}, {name: b}, {name: c}]");
        let scene = scene.with_managers("controllers: [acme-operator]");
        assert_eq!(scene.drift(), ["written-back"]);
    }

    #[test]
    fn a_default_inside_a_declared_item_is_the_controllers() {
        let scene = written_back("[{name: a, count: 1}, {name: b}]");
        assert_eq!(scene.drift(), ["controller-addition"]);
    }

    #[test]
    fn the_only_write_since_the_deploy_carried_nothing() {
        let scene = || written_back("[{name: a}, {name: b}, {name: c}]").at_generation(2);
        assert_eq!(scene().drift(), ["controller-addition"]);
        let recreated = scene().owned("curl", "spec/size");
        assert_eq!(recreated.drift(), ["written-back"]);
    }

    #[test]
    fn an_item_with_a_key_has_an_owner_of_its_own() {
        let scene = Scene::new("Pod", "env: [{name: A}]", "env: [{name: A}, {name: B}]");
        let scene = scene.owned("acme-operator", "env/name=B");
        assert_eq!(scene.drift(), ["controller-addition"]);
    }
}
