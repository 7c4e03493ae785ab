//! Addresses, ports and identifiers that the API server hands out.
//! <https://kubernetes.io/docs/concepts/services-networking/cluster-ip-allocation/>

use crate::kubernetes::fields;
use crate::sift::drift::Drift;
use crate::sift::{Answer, Role, Rule};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "allocated",
    "The field is not declared, and the API server allocated its value: a cluster IP, a node \
     port or a Job's selector.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    if field.after.is_none() || !field.before.is_none_or(Value::is_zero) {
        return Ok(false);
    }
    let is_in_service =
        field.kind().is("Service") && !fields::in_text_map(field.kind(), field.path);
    Ok(match field.path.last_field().unwrap_or_default() {
        // `None` is a choice: it makes the Service headless.
        "clusterIP" => is_in_service && field.after != Some(&"None".into()),
        "clusterIPs" | "ipFamilies" => is_in_service,
        // The server's own choice has no owner, until a restore sends it back.
        "nodePort" | "healthCheckNodePort" => {
            is_in_service && drift.roles().all(|role| role == Role::Restorer)
        }
        "controller-uid" | "batch.kubernetes.io/controller-uid" => field.kind().is("Job"),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_an_address_and_a_port() {
        let scene = Scene::new(
            "Service",
            "spec: {clusterIP: '', ports: [{port: 80, nodePort: 0}]}",
            "spec: {clusterIP: 10.96.0.9, ports: [{port: 80, nodePort: 30001}]}",
        );
        assert_eq!(scene.drift(), ["allocated"; 2]);
    }

    #[test]
    fn a_port_chosen_by_hand_is_real() {
        let scene = Scene::new(
            "Service",
            "spec: {ports: [{port: 80}]}",
            "spec: {ports: [{port: 80, nodePort: 30001}]}",
        )
        .owned("kubectl-edit", "spec/ports/port=80/nodePort");
        assert_eq!(scene.drift(), ["real"]);
    }
}
