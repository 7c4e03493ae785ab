//! Addresses, ports and identifiers that the API server hands out.
//! <https://kubernetes.io/docs/concepts/services-networking/cluster-ip-allocation/>

use crate::kubernetes::fields;
use crate::sift::drift::Drift;
use crate::sift::{Answer, LastWrite, Role, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "allocated",
    "The field is not declared, and the API server allocated its value: a cluster IP, a node \
     port or a Job's selector.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    const NOT_ALLOCATED: &str = "The API server allocates no such value.";
    let field = &drift.field;
    let is_left_open = field.after.is_some() && field.before.is_none_or(Value::is_zero);
    need(is_left_open, "A value is declared.")?;
    let is_in_service =
        field.kind().is("Service") && !fields::in_text_map(field.kind(), field.path);
    match field.path.last_field().unwrap_or_default() {
        "clusterIP" if is_in_service => need(
            field.after != Some(&"None".into()),
            "`None` is a choice: it makes the Service headless.",
        ),
        "clusterIPs" | "ipFamilies" => need(is_in_service, NOT_ALLOCATED),
        // The server's own choice has no owner, until a restore sends it back. An applier that asks
        // for any port with a 0 owns the one that it gets.
        "nodePort" | "healthCheckNodePort" if is_in_service => {
            let asked_for_any = field.before.is_some()
                && drift
                    .last_write()
                    .is_some_and(|sent| sent != LastWrite::Other);
            need(
                asked_for_any || drift.roles().all(|role| role == Role::Restorer),
                "The port has an owner, who chose it.",
            )
        }
        "controller-uid" | "batch.kubernetes.io/controller-uid" => {
            need(field.kind().is("Job"), NOT_ALLOCATED)
        }
        _ => Err(NOT_ALLOCATED.into()),
    }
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
    fn a_declared_zero_asks_for_any_port() {
        let filled_by = |manager| {
            Scene::new(
                "Service",
                "spec: {ports: [{port: 80, nodePort: 0}]}",
                "spec: {ports: [{port: 80, nodePort: 30001}]}",
            )
            .owned(manager, "spec/ports/port=80/nodePort")
            .drift()
        };
        assert_eq!(filled_by("argocd-controller"), ["allocated"]);
        assert_eq!(filled_by("kubectl-edit"), ["real"]);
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
