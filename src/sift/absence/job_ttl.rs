//! <https://kubernetes.io/docs/concepts/workloads/controllers/ttlafterfinished/>

use crate::model::Declared;
use crate::sift::{Answer, Rule, need};
use crate::value::Value;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "job-ttl",
    "The Job is gone, as its own ttlSecondsAfterFinished asks. A deploy that creates it again \
     changes nothing that is declared.",
    applies,
);

fn applies(declared: &Declared) -> Answer {
    need(declared.id.kind.is("Job"), "It is no Job.")?;
    let job = declared.recorded.as_ref().unwrap_or(&Value::Null);
    let ttl = job.at(&["spec", "ttlSecondsAfterFinished"]);
    need(
        ttl.and_then(Value::as_int).is_some(),
        "The Job declares no time to live.",
    )?;
    need(
        !job.is_true_at(&["spec", "suspend"]),
        "The Job is suspended, so it never finishes.",
    )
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
