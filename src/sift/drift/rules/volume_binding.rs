//! The two references that tie a volume to its claim.
//! <https://kubernetes.io/docs/concepts/storage/persistent-volumes/#binding>

use crate::sift::drift::Drift;
use crate::sift::{Answer, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "volume-binding",
    "The control plane bound a volume to a claim, and filled in their references to each \
     other.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    let field = &drift.field;
    let is_binding = if field.kind().is("PersistentVolume") {
        // These two are of one incarnation of the claim, and no manifest can know them.
        let is_incarnation = matches!(field.path.last_field(), Some("uid" | "resourceVersion"));
        field.path.starts_with(&["spec", "claimRef"]) && (is_incarnation || drift.is_addition())
    } else {
        field.kind().is("PersistentVolumeClaim")
            && field.path.is(&["spec", "volumeName"])
            && drift.is_addition()
    };
    // The control plane writes the references first, and then the phase.
    let is_bound = || {
        matches!(
            drift.live.status().str_at(&["phase"]),
            Some("Bound" | "Released" | "Lost")
        ) || drift
            .live
            .annotation("pv.kubernetes.io/bound-by-controller")
            .is_some()
            || drift
                .author()
                .is_some_and(|author| author.name == "kube-controller-manager")
    };
    need(
        is_binding,
        "It is no new reference between a volume and its claim.",
    )?;
    drift.need_left_to_controllers()?;
    need(is_bound(), "The control plane has not bound the two.")
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_a_completed_reference() {
        let scene = Scene::new(
            "PersistentVolume",
            "spec: {claimRef: {name: a}}",
            "spec: {claimRef: {name: a, uid: u}}",
        )
        .owned("kube-controller-manager", "spec/claimRef/uid");
        assert_eq!(scene.drift(), ["volume-binding"]);
    }

    #[test]
    fn another_claim_is_real() {
        let scene = Scene::new(
            "PersistentVolume",
            "spec: {claimRef: {name: a}}",
            "spec: {claimRef: {name: b}}",
        );
        assert_eq!(scene.drift(), ["real"]);
    }

    #[test]
    fn a_name_that_bound_nothing_is_not_excused() {
        let scene = Scene::new("PersistentVolumeClaim", "spec: {}", "spec: {volumeName: a}");
        assert_eq!(
            scene.owned("manager", "spec/volumeName").drift(),
            ["risky-addition"]
        );
    }
}
