//! Zeros that vanish when a controller writes a custom resource back through its Go types.
//! <https://pkg.go.dev/encoding/json#Marshal>, on `omitempty`

use crate::kubernetes::fields;
use crate::sift::drift::Drift;
use crate::sift::{Answer, Rule, need};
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
        return Err("No field was removed.".into());
    };
    need(
        !field.is_built_in() && zero.is_zero(),
        "It is no zero in a custom resource.",
    )?;
    // Go cannot tell a blank from nothing. A `false` or a `0` may have been a pointer's, which Go
    // keeps, so its loss needs a sign that a controller was at work.
    need(
        zero.is_blank() || may_have_been_written_back(drift),
        "No controller works on the object.",
    )?;
    let schema = field.evidence.schema()?;
    need(
        match zero {
            // An empty struct is often a choice, as in `selfSigned: {}`.
            Value::Map(_) => {
                fields::is_text_map(name)
                    || schema.is_some_and(|schema| schema.is_free_map(field.path))
            }
            _ => schema
                .as_ref()
                .and_then(|schema| schema.default_at(field.path, field.other))
                .is_none_or(|default| default == *zero),
        },
        "What was declared is a choice, or the schema has another default.",
    )
}

/// A write that only drops zeros leaves no entry, so any trace of a controller on the object will
/// do.
fn may_have_been_written_back(drift: &Drift<'_>) -> bool {
    let managers = &drift.live.managers;
    managers.is_empty()
        || managers
            .iter()
            .any(|manager| drift.role(manager).may_be_controller())
        || !drift.field.evidence.stores_as_sent()
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_false_and_0_only_where_a_controller_is_at_work() {
        let scene = Scene::new("Widget", "spec: {a: false, b: 0, c: '', d: []}", "spec: {}");
        assert_eq!(
            scene.drift(),
            ["real", "real", "custom-zero", "custom-zero"]
        );
        let scene = scene.owned("manager", "status/ready");
        assert_eq!(scene.drift(), ["custom-zero"; 4]);
    }

    #[test]
    fn a_zero_with_another_default_and_an_empty_struct_are_real() {
        let scene = Scene::new("Widget", "spec: {a: false, selfSigned: {}}", "spec: {}")
            .owned("manager", "status/ready")
            .with_schema("properties: {spec: {properties: {a: {default: true}}}}");
        assert_eq!(scene.drift(), ["real"; 2]);
    }
}
