//! Replicas that belong to an autoscaler of a custom kind, such as Agones' FleetAutoscaler.

use crate::kubernetes::{Kind, LiveObject, ObjectId, Owner};
use crate::sift::{Answer, Drift, Role, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "custom-autoscaler",
    "An autoscaler of a custom kind names this object, and a controller set the replicas within \
     its bounds.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let (replicas, owners, id) = (drift.scale()?, drift.owners(), drift.field.id);
    need(!owners.is_empty(), "The replicas have no owner.")?;
    drift.need_left_to_controllers()?;
    drift.need_no_missing_entitlement()?;
    let kinds = drift.field.evidence.namespaced_kinds().iter();
    let mut autoscalers = drift.need_any(
        kinds.filter(|kind| is_autoscaler(kind)).cloned(),
        id.namespace.as_ref(),
        |autoscaler| names(autoscaler, id),
        "No such autoscaler names the object.",
    )?;
    autoscalers.retain(|autoscaler| allows(autoscaler, replicas));
    need(
        !autoscalers.is_empty(),
        "The replicas are outside the autoscaler's bounds.",
    )?;
    let is_its_work = |owner: &Owner<'_>| {
        drift.role(owner.manager) == Role::Controller
            || autoscalers.iter().any(|it| it.is_run_by(owner.manager))
    };
    need(
        owners.iter().all(is_its_work),
        "Whoever scaled it does not write the autoscaler's status.",
    )
}

/// A vertical one names its workload too, and never sets the replicas.
pub(crate) fn is_autoscaler(kind: &Kind) -> bool {
    let name = kind.name.to_ascii_lowercase();
    !kind.is_built_in() && name.ends_with("autoscaler") && !name.contains("vertical")
}

/// As `fleetName: arena`, or in a reference such as `targetRef: {kind: Fleet, name: arena}`.
fn names(autoscaler: &LiveObject, id: &ObjectId) -> bool {
    let kind = id.kind.name.to_ascii_lowercase();
    let refers = |key: &str, value: &Value| {
        let key = key.to_ascii_lowercase();
        let stem = key.trim_end_matches("name").trim_end_matches("ref");
        let is_about_target = stem.ends_with(&*kind) || stem.ends_with("target");
        let name = value.as_str().or(value.str_at(&["name"]));
        let stated_kind = value.str_at(&["kind"]);
        name == Some(&id.name) && stated_kind.map_or(is_about_target, |it| it == id.kind.name)
    };
    let spec = autoscaler.body.get("spec").unwrap_or(&Value::Null);
    spec.any(&mut |part| part.entries_at(&[]).any(|(key, value)| refers(key, value)))
}

/// Several policies may each have bounds, and then the widest hold.
fn allows(autoscaler: &LiveObject, replicas: i64) -> bool {
    let (mut least, mut most) = (Vec::new(), Vec::new());
    autoscaler
        .body
        .for_each_scalar("", &mut |key, value| match key {
            "minReplicas" => least.extend(value.as_int()),
            "maxReplicas" => most.extend(value.as_int()),
            _ => {}
        });
    least
        .into_iter()
        .min()
        .is_none_or(|least| replicas >= least)
        && most.into_iter().max().is_none_or(|most| replicas <= most)
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn scaled(manager: &str, kind: &str, spec: &str) -> Vec<&'static str> {
        Scene::new("Widget", "spec: {replicas: 2}", "spec: {replicas: 5}")
            .owned(manager, "spec/replicas")
            .beside(
                &format!("example.com/v1 {kind}"),
                &format!("spec: {{{spec}}}"),
            )
            .drift()
    }

    #[test]
    fn excuses_a_controller_however_the_autoscaler_names_its_target() {
        for spec in [
            "widgetName: web, policy: {maxReplicas: 5}",
            "scaleTargetRef: {name: web}",
            "workloads: [{ref: {kind: Widget, name: web}}]",
        ] {
            assert_eq!(
                scaled("manager", "WidgetAutoscaler", spec),
                ["custom-autoscaler"],
                "{spec}"
            );
        }
    }

    #[test]
    fn another_writer_target_or_number_is_real() {
        for (manager, kind, spec) in [
            ("kubectl", "WidgetAutoscaler", "widgetName: web"),
            ("hotfix-bot", "WidgetAutoscaler", "widgetName: web"),
            (
                "manager",
                "WidgetAutoscaler",
                "widgetName: other, metricName: web",
            ),
            (
                "manager",
                "WidgetAutoscaler",
                "targetRef: {kind: Gadget, name: web}",
            ),
            (
                "manager",
                "WidgetAutoscaler",
                "widgetName: web, policy: {maxReplicas: 4}",
            ),
            ("manager", "VerticalPodAutoscaler", "targetRef: {name: web}"),
        ] {
            assert_eq!(scaled(manager, kind, spec), ["real"], "{manager} {spec}");
        }
    }
}
