//! What must hold for any object, tried on generated ones.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::testing::{Scene, seeded};
use crate::value::Value;

fn value(json: &Json) -> Value {
    Value::deserialize(json).unwrap()
}

fn drift(kind: &str, recorded: &Json, live: &Json) -> Vec<&'static str> {
    Scene::of_values(kind, value(recorded), value(live)).drift()
}

fn change(kind: &str, recorded: &Json, desired: &Json) -> Vec<&'static str> {
    Scene::of_values(kind, value(recorded), value(desired)).change()
}

/// Any tree, with the field names that rules and shapes look for, in any place.
fn any_body() -> impl Strategy<Value = Json> {
    let key = || {
        select(
            &[
                "spec", "env", "name", "value", "ports", "port", "limits", "args", "rules", "data",
                "a.b",
            ][..],
        )
    };
    let scalar = prop_oneof![
        any::<bool>().prop_map(Json::from),
        (1..4).prop_map(Json::from),
        "[a-c]{1,2}".prop_map(Json::from)
    ];
    let tree = scalar.prop_recursive(4, 40, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
            prop::collection::btree_map(key(), inner, 0..4).prop_map(Json::from_iter),
        ]
    });
    tree.prop_map(|tree| json!({"spec": tree, "last": 1}))
}

/// A pod as it is declared, and the same pod as someone else might write it.
fn pod_in_two_spellings() -> impl Strategy<Value = (Json, Json)> {
    let names = || prop::collection::btree_set("[a-z]{3}", 1..4);
    let amounts = (1..4000u64, 1..4000u64, 1..60000u32);
    (names(), names(), amounts).prop_map(|(containers, variables, amounts)| {
        let variable = |name: &String| json!({"name": name.to_uppercase(), "value": name});
        let env: Vec<Json> = variables.iter().map(variable).collect();
        let (declared, mut respelled): (Vec<Json>, Vec<Json>) = containers
            .iter()
            .map(|name| container_in_two_spellings(name, &env, amounts))
            .unzip();
        respelled.reverse();
        let pod = |containers| json!({"spec": {"containers": containers}});
        (pod(declared), pod(respelled))
    })
}

fn container_in_two_spellings(
    name: &str,
    env: &[Json],
    (cpu, memory, port): (u64, u64, u32),
) -> (Json, Json) {
    let declared = json!({
        "name": name,
        "image": format!("{name}:1"),
        "args": ["-v", name],
        "env": env,
        "ports": [{"containerPort": port}],
        "resources": {"limits": {"cpu": format!("{cpu}m"), "memory": format!("{memory}Mi")}},
    });
    let mut respelled = declared.clone();
    respelled["env"] = env.iter().rev().cloned().collect();
    respelled["ports"][0]["protocol"] = json!("TCP");
    respelled["imagePullPolicy"] = json!("IfNotPresent");
    respelled["tty"] = json!(false);
    respelled["volumeMounts"] = json!([]);
    respelled["resources"]["limits"] = json!({"cpu": cpu as f64 / 1000.0, "memory": memory << 20});
    respelled["resources"]["requests"] = Json::Null;
    (declared, respelled)
}

fn leaves(json: &mut Json) -> Vec<&mut Json> {
    match json {
        Json::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Json::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

fn with_one_leaf_changed(body: &Json, which: Index) -> Json {
    let mut edited = body.clone();
    let mut leaves = leaves(&mut edited);
    let leaf = leaves.swap_remove(which.index(leaves.len()));
    *leaf = match &*leaf {
        Json::Bool(flag) => json!(!flag),
        Json::String(text) => json!(format!("7{text}")),
        number => json!(number.as_f64().unwrap() + 7.0),
    };
    edited
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn anything_compared_with_itself_is_clean(body in any_body()) {
        for kind in ["Pod", "Service", "Widget"] {
            prop_assert!(drift(kind, &body, &body).is_empty());
            prop_assert!(change(kind, &body, &body).is_empty());
        }
    }

    #[test]
    fn respelling_is_never_real((declared, respelled) in pod_in_two_spellings()) {
        for verdicts in [
            drift("Pod", &declared, &respelled),
            change("Pod", &declared, &respelled),
            change("Pod", &respelled, &declared),
        ] {
            prop_assert!(!verdicts.is_empty() && !verdicts.contains(&"real"), "{verdicts:?}");
        }
    }

    #[test]
    fn changing_any_leaf_of_a_pod_is_real_however_the_rest_is_spelled(
        (declared, respelled) in pod_in_two_spellings(),
        which: Index,
    ) {
        let edited = with_one_leaf_changed(&declared, which);
        prop_assert!(drift("Pod", &edited, &respelled).contains(&"real"));
        prop_assert!(change("Pod", &respelled, &edited).contains(&"real"));
    }

    #[test]
    fn changing_any_leaf_of_any_custom_resource_is_real(body in any_body(), which: Index) {
        let edited = with_one_leaf_changed(&body, which);
        prop_assert!(drift("Widget", &body, &edited).contains(&"real"));
        prop_assert!(change("Widget", &body, &edited).contains(&"real"));
    }
}
