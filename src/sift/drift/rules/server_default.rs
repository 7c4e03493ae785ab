//! What the API server fills in where nothing is declared.
//! <https://github.com/kubernetes/community/blob/master/contributors/devel/sig-architecture/api-conventions.md#defaulting>

use crate::kubernetes::{defaults, fields};
use crate::sift::drift::Drift;
use crate::sift::{Answer, Rule, need};
use crate::value::{Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "server-default",
    "The field is not declared, and holds the default that the API server gives it.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    const DECLARED: &str = "A value is declared.";
    let field = &drift.field;
    let value = field.after.ok_or("The cluster lacks the field.")?;
    if !field.kind().is_built_in() {
        need(
            !field.is_built_in(),
            "A custom resource's metadata has no defaults.",
        )?;
        // A controller's write drops an empty string, and the server then fills in the default.
        let is_refilled = || field.before == Some(&"".into()) && drift.is_left_to_controllers();
        need(
            matches!(field.before, None | Some(Value::Null)) || is_refilled(),
            DECLARED,
        )?;
        let schema = field.evidence.schema()?.ok_or("The kind has no schema.")?;
        let default = schema.default_at(field.path, field.recorded).or_else(|| {
            schema
                .own_default(field.path)
                .filter(|_| field.before.is_some())
        });
        return need(
            default.as_ref() == Some(value),
            "The value is not the schema's default.",
        );
    }
    let is_unset = field
        .before
        .is_none_or(|before| fields::zero_means_absent(field.kind(), field.path, before));
    need(is_unset, DECLARED)?;
    let is_default = |body, side| defaults::is_default(field.id, field.path, value, body, side);
    // The two names of the service account mirror each other, and must not excuse each other.
    let may_follow_drift = !field.path.ends_with(&["serviceAccountName"]);
    need(
        is_default(field.recorded, Side::Before)
            || may_follow_drift && is_default(field.other, Side::After),
        "The value is not the server's default.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_constant_and_derived_defaults() {
        let scene = Scene::new(
            "Service",
            "spec: {ports: [{port: 80}]}",
            "spec: {type: ClusterIP, ports: [{port: 80, protocol: TCP, targetPort: 80}]}",
        );
        assert_eq!(scene.drift(), ["server-default"; 3]);
    }

    #[test]
    fn the_job_inside_a_cron_job_gets_no_default() {
        let scene = Scene::new(
            "CronJob",
            "spec: {jobTemplate: {spec: {parallelism: 2}}}",
            "spec: {suspend: false, jobTemplate: {spec: {parallelism: 2, suspend: false}}}",
        )
        .owned("curl", "spec/jobTemplate/spec/suspend");
        assert_eq!(scene.drift(), ["real", "server-default"]);
    }

    #[test]
    fn the_parameters_of_an_ingress_class_are_fields() {
        let scene = Scene::new(
            "IngressClass",
            "spec: {parameters: {name: a}}",
            "spec: {parameters: {name: a, scope: Cluster}}",
        );
        assert_eq!(scene.drift(), ["server-default"]);
    }

    #[test]
    fn a_service_account_set_by_hand_is_real() {
        let scene = Scene::new(
            "Pod",
            "spec: {}",
            "spec: {serviceAccount: root, serviceAccountName: root}",
        )
        .owned("kubectl-set", "spec/serviceAccountName");
        assert_eq!(scene.drift(), ["server-default", "real"]);
    }
}
