//! Admission, shown by sending the declared object through it again.
//! <https://kubernetes.io/docs/reference/using-api/api-concepts/#dry-run>

use crate::sift::drift::Drift;
use crate::sift::{Answer, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "dry-run",
    "A server-side dry run of the declared object gives the live value, so admission made it.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    drift.may_be_admission()?;
    let field = &drift.field;
    let admitted = field.evidence.dry_runs().ok_or("No dry run was made.")?;
    need(
        admitted.iter().any(|body| field.is_as_in(body)),
        "The dry run gives another value.",
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn raised() -> Scene {
        Scene::new("Pod", "spec: {cpu: 1}", "spec: {cpu: 2}")
            .owned("argocd-controller", "spec/cpu")
            .with_mutator()
    }

    #[test]
    fn excuses_what_admission_does_again() {
        let scene = raised().with_dry_run("spec: {cpu: 2}");
        assert_eq!(scene.drift(), ["dry-run"]);
    }

    #[test]
    fn what_admission_leaves_alone_is_real() {
        let scene = raised().with_dry_run("spec: {cpu: 1}");
        assert_eq!(scene.drift(), ["real"]);
    }
}
