//! Declared fields that the API server has no place for.

use crate::kubernetes::fields;
use crate::sift::drift::{Drift, Sent};
use crate::sift::{Answer, Rule};
use crate::value::{Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "pruned",
    "The API server discarded the field on the way in: the kind has no such field, or it is \
     switched off. It may be misspelled or misplaced.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    if field.after.is_some() {
        return Ok(false);
    }
    Ok(fields::is_moot(field.kind(), field.path, field.recorded)
        || is_switched_off(drift)
        || never_arrived(drift)
        || field
            .evidence
            .schema()?
            .is_some_and(|schema| schema.prunes(field.path)))
}

/// A gate acts after ownership is recorded, whereas a removal takes the field from its owner.
fn is_switched_off(drift: &Drift<'_>) -> bool {
    drift.field.is_built_in()
        && fields::is_gated(drift.field.path)
        && drift.sent() == Some(Sent::Unrecorded)
}

/// Pulumi's outputs show what the server kept, even where there is no schema to read.
fn never_arrived(drift: &Drift<'_>) -> bool {
    let state = drift
        .declared
        .pulumi()
        .filter(|state| !state.has_failed && !state.refreshes_outputs_only);
    let path = drift.field.path;
    let is_ignored = drift.declared.origin.ignores(path);
    !is_ignored
        && state
            .and_then(|state| state.outputs())
            .is_some_and(|outputs| {
                let at = |length| path.prefix(length).follow(&outputs.body, Side::Before);
                at(path.len()).is_none()
                    && !(0..path.len()).any(|length| matches!(at(length), Some(Value::Sealed)))
            })
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    const SCHEMA: &str = "properties: {spec: {type: object, properties: {known: {}}}}";

    #[test]
    fn excuses_a_field_that_the_schema_lacks() {
        let scene = Scene::new("Widget", "spec: {typo: {a: 1}}", "spec: {}").with_schema(SCHEMA);
        assert_eq!(scene.drift(), ["pruned"]);
    }

    #[test]
    fn a_missing_field_that_the_schema_has_is_real() {
        let scene = Scene::new("Widget", "spec: {known: 1}", "spec: {}").with_schema(SCHEMA);
        assert_eq!(scene.drift(), ["real"]);
    }
}
