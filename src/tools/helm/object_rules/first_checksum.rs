//! A chart that keeps a generated password with `lookup` often hashes the Secret's template for its
//! pods. At install there was nothing to look up, so the hash was of a second set of random
//! passwords, and the first upgrade corrects it.
//! <https://github.com/databus23/helm-diff/issues/263>

use super::Change;
use crate::sift::{Answer, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::spurious(
    "first-checksum",
    "The checksum is of data that the chart looks up and that has not changed. At install there \
     was nothing to look up yet, so the recorded one is random.",
    applies,
);

fn applies(change: &Change<'_>) -> Answer {
    let (field, renders) = (change.field, change.renders);
    let comes_from_lookup = renders
        .without_lookups
        .as_ref()
        .is_some_and(|body| !field.is_as_in(body));
    let comes_from_no_value = renders
        .control
        .as_ref()
        .and_then(|control| control.body.as_ref())
        .is_some_and(|body| field.is_as_in(body));
    need(
        change.is_of_checksum(),
        "It is no checksum on a pod template.",
    )?;
    need(comes_from_lookup, "It does not depend on a lookup.")?;
    need(comes_from_no_value, "A value changes it.")
}

#[cfg(test)]
mod tests {
    use crate::testing::{Scene, yaml};
    use crate::tools::helm::{ControlPurpose, ControlRender};

    fn with_deployed_values(checksum: &str) -> Vec<&'static str> {
        let body = |checksum: &str| format!("template: {{sum: {checksum}}}");
        Scene::new("Deployment", &body("aaaaaaaa"), &body("bbbbbbbb"))
            .with_renders(|renders| {
                renders.without_lookups = Some(yaml(&body("cccccccc")));
                renders.control = Some(ControlRender {
                    purpose: ControlPurpose::TellVolatility,
                    body: Some(yaml(&body(checksum))),
                });
            })
            .change()
    }

    #[test]
    fn excuses_a_checksum_that_only_the_lookup_moves() {
        assert_eq!(with_deployed_values("bbbbbbbb"), ["first-checksum"]);
    }

    #[test]
    fn one_that_a_value_moves_too_is_real() {
        assert_eq!(with_deployed_values("dddddddd"), ["real"]);
    }
}
