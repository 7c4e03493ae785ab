//! A manager's name is the client's own claim, so one like a controller's does not excuse all.

use crate::kubernetes::Owner;
use crate::sift::drift::Drift;
use crate::sift::{Answer, Field, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "risky-addition",
    "A manager added a container, a host path, a privilege or access, or redirected or stopped \
     something, and the catalogue does not entitle it to. List it under managers in \
     driftsift.yaml, as a controller or a person.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    drift.need_addition()?;
    need(
        is_risky(&drift.field),
        "It runs, grants, redirects and stops nothing.",
    )?;
    drift.need_left_to_controllers()?;
    let is_trusted = |owner: &Owner<'_>| drift.pair.catalogue.is_trusted(owner.manager);
    need(
        !drift.owners().iter().all(is_trusted),
        "It has no owner but those that driftsift.yaml lists as controllers.",
    )?;
    drift.need_no_missing_entitlement()
}

fn is_risky(field: &Field<'_>) -> bool {
    const CONTAINERS: [&str; 3] = ["containers", "initContainers", "ephemeralContainers"];
    let path = field.path;
    if field.kind().holds_data() {
        return false;
    }
    let is_container = CONTAINERS.iter().any(|list| path.ends_with(&[list, "[]"]));
    let is_access =
        field.kind().group() == "rbac.authorization.k8s.io" && !path.starts_with(&["metadata"]);
    is_container || is_access || is_privilege(field) || redirects(field) || stops(field)
}

fn is_privilege(field: &Field<'_>) -> bool {
    let (path, value) = (field.path, field.after);
    match path.last_field().unwrap_or_default() {
        "privileged" | "allowPrivilegeEscalation" | "hostNetwork" | "hostPID" | "hostIPC" => {
            value == Some(&Value::Bool(true))
        }
        "serviceAccountName" | "command" | "hostPort" => true,
        key if key.starts_with("pod-security.") => true,
        "type" if value == Some(&"Unconfined".into()) => true,
        "runAsUser" => value == Some(&Value::Int(0)),
        _ => {
            path.ends_with(&["capabilities", "add"])
                || path.ends_with(&["capabilities", "add", "[]"])
                || path.fields().any(|name| name == "hostPath")
                || value.is_some_and(|value| value.get("hostPath").is_some())
        }
    }
}

/// Whether it changes who reaches a workload, or what the workload reaches.
fn redirects(field: &Field<'_>) -> bool {
    let (kind, path) = (field.kind(), field.path);
    let is_in_spec = |name| path.starts_with(&["spec", name]);
    kind.is("Service") && (is_in_spec("selector") || is_in_spec("type"))
        || kind.is("NetworkPolicy") && path.starts_with(&["spec"])
        || path.ends_with(&["volumeName"])
        || path
            .fields()
            .any(|name| matches!(name, "externalIPs" | "hostAliases"))
}

fn stops(field: &Field<'_>) -> bool {
    let is_switch = field.path.ends_with(&["suspend"])
        || field.kind().is("Deployment") && field.path.is(&["spec", "paused"]);
    is_switch && field.after == Some(&Value::Bool(true))
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn sidecar_by(manager: &str) -> Scene {
        Scene::new(
            "Pod",
            "containers: [{name: a}]",
            "containers: [{name: a}, {name: b}]",
        )
        .owned(manager, "containers/name=b")
    }

    #[test]
    fn doubts_a_container_from_an_unknown_manager() {
        let scene = sidecar_by("manager");
        assert_eq!(scene.drift(), ["risky-addition"]);
    }

    #[test]
    fn a_controller_that_the_user_lists_may_add_one() {
        let scene = sidecar_by("manager").with_managers("controllers: [manager]");
        assert_eq!(scene.drift(), ["controller-addition"]);
    }
}
