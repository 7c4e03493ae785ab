//! Objects that a deploy may be deleting or replacing at this moment.

use crate::model::Declared;
use crate::sift::{Answer, Rule, need};

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "missing-during-deploy",
    "The object is missing while a deploy is running or was interrupted. Check again once it \
     has ended.",
    applies,
);

fn applies(declared: &Declared) -> Answer {
    need(declared.facts.is_deploying, "No deploy is running.")
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn doubts_an_absence_during_an_upgrade() {
        let scene = Scene::new("Pod", "{}", "{}").in_pending_release("shop");
        assert_eq!(scene.absence(), "missing-during-deploy");
    }

    #[test]
    fn afterwards_it_is_real() {
        let scene = Scene::new("Pod", "{}", "{}").in_release("shop");
        assert_eq!(scene.absence(), "real");
    }
}
