//! What no real server can show: sealed values, and objects without a schema or without managers.

use super::*;
use crate::testing::yaml;

fn widget(managers: &str, spec: &str) -> LiveObject {
    LiveObject::from_value(yaml(&format!(
        "{{apiVersion: example.com/v1, kind: Widget, metadata: {{name: a, managedFields: \
         [{managers}]}}, spec: {spec}}}"
    )))
}

fn server_side(record: &str, sent: &str, live: &LiveObject) -> Applied {
    let standing = |manager: &Manager| Standing {
        is_own: manager.name == "own",
        is_rival: manager.name != "own",
    };
    let method = Method::ServerSide {
        record: Some(&yaml(record)),
        standing: &standing,
        name: None,
    };
    apply(method, &yaml(sent), &PlainKeys::default(), live, None)
}

fn refusals(applied: Applied) -> Vec<(String, Cause)> {
    let refusals = applied.refusals.into_iter();
    Vec::from_iter(refusals.map(|it| (it.path.spell(str::to_owned), it.cause)))
}

#[test]
fn a_sealed_value_is_sent_although_the_record_has_one_too() {
    let live = widget("", "{token: old, size: 5}");
    let body = yaml("spec: {token: SEALED, size: 2}");
    let record = Some(&body);
    let result = apply(
        Method::TwoWay { record },
        &body,
        &PlainKeys::default(),
        &live,
        None,
    )
    .body;
    assert!(matches!(result.at(&["spec", "token"]), Some(Value::Sealed)));
    assert_eq!(result.at(&["spec", "size"]), Some(&Value::Int(5)));
}

#[test]
fn a_sealed_map_may_conflict_with_each_owner_inside_it() {
    let rival = "{manager: edit, fieldsV1: {f:spec: {f:login: {f:user: {}}}}}";
    let live = widget(rival, "{login: {user: a, token: b}}");
    assert_eq!(
        refusals(server_side("{}", "spec: {login: SEALED}", &live)),
        [(
            "spec.login.user".to_owned(),
            Cause::PossibleConflict("edit".into())
        )]
    );
}

#[test]
fn without_managers_the_record_says_what_is_removed() {
    let live = widget("", "{a: 1, b: 1, c: 1}");
    let applied = server_side("spec: {a: 1, b: 1}", "spec: {a: 2}", &live);
    assert_eq!(applied.body.get("spec"), Some(&yaml("{a: 2, c: 1}")));
    assert_eq!(refusals(applied), []);
}

#[test]
fn without_a_schema_the_managers_show_which_lists_have_keys() {
    let managers = r#"
        {manager: own, fieldsV1: {f:spec: {f:parts: {'k:{"id":"a"}': {.: {}, f:id: {}}}}}},
        {manager: edit, fieldsV1: {f:spec: {f:tags: {}, f:parts: {'k:{"id":"b"}': {.: {}}}}}}"#;
    let live = widget(managers, "{parts: [{id: a}, {id: b}], tags: [p, q]}");
    let applied = server_side("{}", "spec: {parts: [{id: c}], tags: [p]}", &live);
    assert_eq!(
        applied.body.get("spec"),
        Some(&yaml("{parts: [{id: b}, {id: c}], tags: [p]}"))
    );
    assert_eq!(
        refusals(applied),
        [("spec.tags".to_owned(), Cause::Conflict("edit".into()))]
    );
}
