//! A scale to zero is the one hand edit that leaves a value with no owner, and later scales do not
//! give it one. Only admission leaves the same trace.

use crate::sift::{Answer, Drift, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "unowned-scale",
    "The replicas are not declared and have no owner. Either someone scaled to zero and back, or a \
     mutating webhook or policy that matches the object set them. Declare them.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    need(drift.scale()? > 0, "It is scaled to zero.")?;
    drift.need_addition()?;
    need(
        follows_a_scale_to_zero(drift),
        "The replicas have an owner, or the object was never scaled twice.",
    )?;
    drift.need_mutator()
}

/// Whether it may, going by the owners and the generation.
pub(super) fn follows_a_scale_to_zero(drift: &Drift<'_>) -> bool {
    const GENERATION_AFTER_TWO_SCALES: i64 = 3;
    drift.field.path.is(&["spec", "replicas"])
        && drift.owners().is_empty()
        && drift.live.generation >= Some(GENERATION_AFTER_TWO_SCALES)
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    fn at_generation(generation: i64) -> Scene {
        Scene::new("Deployment", "spec: {}", "spec: {replicas: 4}").at_generation(generation)
    }

    #[test]
    fn doubts_replicas_that_a_person_or_admission_may_have_set() {
        assert_eq!(at_generation(3).with_mutator().drift(), ["unowned-scale"]);
    }

    #[test]
    fn without_admission_or_without_two_scales_there_is_no_doubt() {
        assert_eq!(at_generation(3).drift(), ["real"]);
        assert_eq!(
            at_generation(1).with_mutator().drift(),
            ["controller-addition"]
        );
    }
}
