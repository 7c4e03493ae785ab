//! <https://kubernetes.io/docs/concepts/workloads/controllers/ttlafterfinished/>

use crate::sift::{Answer, Rule};
use crate::sources::Declared;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "job-ttl",
    "The Job is gone, as its own ttlSecondsAfterFinished asks. A deploy that creates it again \
     changes nothing that is declared.",
    applies,
);

fn applies(declared: &Declared) -> Answer {
    let ttl = declared
        .recorded
        .as_ref()
        .and_then(|body| body.at(&["spec", "ttlSecondsAfterFinished"]));
    Ok(declared.id.kind.is("Job") && ttl.is_some_and(|ttl| ttl.as_int().is_some()))
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn excuses_a_job_with_a_ttl() {
        let scene = Scene::new("Job", "spec: {ttlSecondsAfterFinished: 0}", "{}");
        assert_eq!(scene.absence(), "job-ttl");
    }

    #[test]
    fn a_job_without_one_is_real() {
        let scene = Scene::new("Job", "spec: {ttlSecondsAfterFinished: null}", "{}");
        assert_eq!(scene.absence(), "real");
    }
}
