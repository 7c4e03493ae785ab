//! Additions whose author the object no longer records.

use super::controller_addition::is_a_note;
use crate::sift::drift::Drift;
use crate::sift::{Answer, Role, Rule, need};
use crate::value::{FieldPath, Step};

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "untracked-addition",
    "The field is not declared and is no default, and the object's managedFields do not say \
     who added it: they were lost, merged or restored from a backup. Declare it or remove it; \
     for a dump, pass kubectl --show-managed-fields.",
    applies,
);

fn applies(drift: &Drift<'_>) -> Answer {
    drift.need_addition()?;
    let is_copied = || {
        drift
            .author()
            .is_some_and(|author| drift.role(author) == Role::Restorer)
            && !is_a_note(drift.field.path)
    };
    let is_untracked = drift.live.managers.is_empty() && !is_item_without_key(drift.field.path);
    need(
        is_untracked || is_copied(),
        "Nothing has erased the record of who added it.",
    )
}

/// No controller adds such an item. The server cannot record who did, and drops all of
/// `managedFields` instead, so their loss is then no reason for doubt.
fn is_item_without_key(path: &FieldPath) -> bool {
    matches!(path.steps().last(), Some(Step::Item(item))
        if !item.key.is_empty() && item.key.iter().all(|part| part.text.is_empty()))
}

#[cfg(test)]
mod tests {
    use crate::testing::Scene;

    #[test]
    fn doubts_an_addition_with_no_record() {
        let scene = Scene::new("ConfigMap", "data: {}", "data: {a: x}").without_managers();
        assert_eq!(scene.drift(), ["untracked-addition"]);
    }

    #[test]
    fn a_changed_value_is_real_with_no_record() {
        let scene = Scene::new("ConfigMap", "data: {a: w}", "data: {a: x}").without_managers();
        assert_eq!(scene.drift(), ["real"]);
    }

    #[test]
    fn an_item_without_its_key_is_real_with_no_record() {
        for list in ["secrets", "imagePullSecrets"] {
            let scene = Scene::new("ServiceAccount", "{}", &format!("{list}: [{{kind: a}}]"));
            assert_eq!(scene.without_managers().drift(), ["real"], "{list}");
        }
    }

    #[test]
    fn a_restore_does_not_vouch_for_what_the_backup_held() {
        let scene = Scene::new("ConfigMap", "data: {}", "data: {a: x}").owned("velero", "data/a");
        assert_eq!(scene.drift(), ["untracked-addition"]);
    }
}
