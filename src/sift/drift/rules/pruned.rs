//! Declared fields that the API server has no place for.
//! <https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definitions/#field-pruning>

use crate::kubernetes::{Extent, fields};
use crate::sift::{Answer, Drift, LastWrite, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "pruned",
    "The API server discarded the field on the way in: the kind has no such field, or it is \
     switched off. It may be misspelled or misplaced.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    if field.after.is_some() {
        return need(is_reset_by_gate(drift), "The cluster has the field.");
    }
    if fields::is_moot(field.kind(), field.path, field.recorded)
        || is_switched_off(drift)
        || drift.deployer.saw_discarded(drift)
    {
        return Ok(());
    }
    need(
        drift.live.id.kind == *field.kind(),
        "The object was read in another version, which may know the field by another name.",
    )?;
    let schema = field.evidence.schema()?;
    need(
        schema.is_some_and(|schema| schema.prunes(field.path)),
        "Nothing shows that the server discards the field.",
    )
}

/// The server drops a field after ownership is recorded, whereas a removal takes the field from its
/// owner. Inside an atomic list that cannot be seen, so there it must be a field that has a gate.
fn is_switched_off(drift: &Drift<'_>) -> bool {
    let field = &drift.field;
    let is_exact = || {
        field.path.last_field().is_some()
            && drift
                .owners()
                .iter()
                .any(|owner| owner.extent == Extent::Field)
    };
    field.is_built_in()
        && match drift.last_write() {
            Some(LastWrite::Unrecorded) => is_exact() || fields::is_gated(field.path),
            Some(LastWrite::AsDeclared) => fields::is_gated(field.path),
            Some(LastWrite::Other) | None => false,
        }
}

/// While its gate is off, `procMount` is not dropped but set to its default.
fn is_reset_by_gate(drift: &Drift<'_>) -> bool {
    let field = &drift.field;
    field.path.ends_with(&["securityContext", "procMount"])
        && field.before.is_some()
        && field.after == Some(&"Default".into())
        && is_switched_off(drift)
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
    fn the_schema_of_another_version_shows_nothing() {
        let scene = Scene::new("Widget", "spec: {renamed: 1}", "spec: {}").with_schema(SCHEMA);
        assert_eq!(
            scene.read_as("example.com/v2").drift(),
            ["other-api-version"]
        );
    }

    #[test]
    fn a_gate_resets_proc_mount_only_while_the_deployer_owns_it() {
        let reset_by = |manager| {
            let mount = |value| format!("spec: {{securityContext: {{procMount: {value}}}}}");
            let scene = Scene::new("Pod", &mount("Unmasked"), &mount("Default"));
            scene
                .owned(manager, "spec/securityContext/procMount")
                .drift()
        };
        assert_eq!(reset_by("kubectl-create"), ["pruned"]);
        assert_eq!(reset_by("kubectl-edit"), ["real"]);
    }

    #[test]
    fn a_missing_field_that_the_schema_has_is_real() {
        let scene = Scene::new("Widget", "spec: {known: 1}", "spec: {}").with_schema(SCHEMA);
        assert_eq!(scene.drift(), ["real"]);
    }
}
