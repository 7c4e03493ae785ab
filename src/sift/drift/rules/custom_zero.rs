//! Zeros that vanish when a controller writes a custom resource back through its Go types.

use crate::kubernetes::fields;
use crate::sift::drift::Drift;
use crate::sift::{Answer, Rule};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "custom-zero",
    "A custom resource lacks a declared false, 0, empty string or empty list, and its schema \
     has no other default. Controllers leave these out when they write an object back.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    let (Some(zero), None, Some(name)) = (field.before, field.after, field.path.last_field())
    else {
        return Ok(false);
    };
    if field.is_built_in() || !zero.is_zero() {
        return Ok(false);
    }
    let schema = field.evidence.schema()?;
    Ok(match zero {
        // An empty struct is often a choice, as in `selfSigned: {}`.
        Value::Map(_) => {
            fields::is_text_map(name) || schema.is_some_and(|schema| schema.is_free_map(field.path))
        }
        _ => schema
            .as_ref()
            .and_then(|schema| schema.default_at(field.path, field.other))
            .is_none_or(|default| default == *zero),
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_absent_zeros() {
        let scene = Scene::new("Widget", "spec: {a: false, b: 0, c: '', d: []}", "spec: {}");
        assert_eq!(scene.drift(), ["custom-zero"; 4]);
    }

    #[test]
    fn a_zero_with_another_default_and_an_empty_struct_are_real() {
        let scene = Scene::new("Widget", "spec: {a: false, selfSigned: {}}", "spec: {}")
            .with_schema("properties: {spec: {properties: {a: {default: true}}}}");
        assert_eq!(scene.drift(), ["real"; 2]);
    }
}
