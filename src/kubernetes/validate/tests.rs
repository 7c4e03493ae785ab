//! What no API server can judge for us. The rest is held against one in the integration tests.

use super::*;
use crate::kubernetes::apply;
use crate::testing::yaml;
use crate::value::Step;

const CORPUS: &str = include_str!("../../../tests/validity/corpus.yaml");
const DEFINITION: &str = include_str!("../../../tests/validity/definition.yaml");

fn refusals(
    id: &ObjectId,
    sent: &Value,
    schema: Option<&Schema>,
    fits_to_schema: bool,
) -> Vec<String> {
    let request = Request {
        id,
        sent,
        result: &apply::stored(id, sent.clone(), schema),
        old: None,
        last_applied: None,
        is_server_side: true,
        keeps_copy: false,
        refuses_unknown_fields: true,
        fits_to_schema,
        schema,
        version: Some(types::VERSION),
    };
    request
        .validate()
        .refusals
        .iter()
        .map(Violation::complaint)
        .collect()
}

/// One copy for each place in the value, with that place unknown.
fn with_one_unknown(value: &Value) -> Vec<Value> {
    let mut copies = vec![Value::Unknown];
    for (step, inner) in Step::all_in(value) {
        for inner in with_one_unknown(inner) {
            let mut copy = value.clone();
            match (&step, &mut copy) {
                (Step::Item(item), Value::List(items)) => items[item.position()] = inner,
                (step, map) => map.set_at(&[step.field().unwrap()], inner),
            }
            copies.push(copy);
        }
    }
    copies
}

#[test]
fn no_unknown_value_makes_a_valid_object_fail() {
    let (definition, mut wrong) = (yaml(DEFINITION), Vec::new());
    for (name, object) in yaml(&CORPUS.replace("NAME", "web")).entries_at(&[]) {
        let id = ObjectId::of(object).unwrap();
        let schema = Schema::from_definition(&definition, &id.kind).filter(|_| name == "custom");
        for sent in with_one_unknown(&body::of(&id.kind, object.clone())) {
            let found = refusals(&id, &sent, schema.as_ref(), false).into_iter();
            wrong.extend(found.map(|it| format!("{name}: {it}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_deployer_that_fits_values_to_the_schema_may_declare_text_for_a_number() {
    let object = yaml(
        "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: '80'}]}}",
    );
    let id = ObjectId::of(&object).unwrap();
    let sent = body::of(&id.kind, object);
    assert_eq!(refusals(&id, &sent, None, false).len(), 1);
    assert_eq!(refusals(&id, &sent, None, true), [""; 0]);
}
