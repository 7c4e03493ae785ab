//! A chart that keeps a generated password with `lookup` often hashes the Secret's template for its
//! pods. At install there was nothing to look up, so the hash was of a second set of random
//! passwords, and the first upgrade corrects it.
//! <https://github.com/databus23/helm-diff/issues/263>

use super::Change;
use crate::sift::{Answer, Rule, need};
use crate::value::Side;

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "first-checksum",
    "The checksum is of data that the chart looks up and that has not changed. At install there \
     was nothing to look up yet, so the recorded one is random.",
    applies,
);

fn applies(change: &Change<'_>) -> Answer {
    let (field, renders) = (change.field, change.renders);
    let in_first_installs = renders.without_lookups.iter();
    let drawn = Vec::from_iter(in_first_installs.map(|body| field.path.follow(body, Side::After)));
    let was_drawn = matches!(drawn[..], [Some(one), Some(other)] if one != other);
    let comes_from_no_value = renders
        .control
        .as_ref()
        .and_then(|control| control.body.as_ref())
        .is_some_and(|body| field.is_as_in(body));
    need(
        change.is_of_checksum(),
        "It is no checksum on a pod template.",
    )?;
    need(was_drawn, "It is not random when the lookups find nothing.")?;
    need(comes_from_no_value, "A value changes it.")
}

#[cfg(test)]
mod tests {
    use crate::testing::{Scene, yaml};
    use crate::tools::helm::engine::{ControlPurpose, ControlRender};

    const RANDOM: [&str; 2] = ["cccccccc", "eeeeeeee"];

    fn judged(without_lookups: [&str; 2], with_deployed_values: &str) -> Vec<&'static str> {
        let body = |checksum: &str| format!("template: {{sum: {checksum}}}");
        Scene::new("Deployment", &body("aaaaaaaa"), &body("bbbbbbbb"))
            .with_renders(|renders| {
                renders.without_lookups = without_lookups.map(|sum| yaml(&body(sum))).into();
                renders.control = Some(ControlRender {
                    purpose: ControlPurpose::TellVolatility,
                    body: Some(yaml(&body(with_deployed_values))),
                });
            })
            .change()
    }

    #[test]
    fn excuses_a_checksum_that_only_the_lookup_moves() {
        assert_eq!(judged(RANDOM, "bbbbbbbb"), ["first-checksum"]);
    }

    #[test]
    fn one_that_a_value_moves_too_is_real() {
        assert_eq!(judged(RANDOM, "dddddddd"), ["real"]);
    }

    #[test]
    fn another_answer_to_a_lookup_is_real() {
        assert_eq!(judged(["cccccccc"; 2], "bbbbbbbb"), ["real"]);
    }
}
