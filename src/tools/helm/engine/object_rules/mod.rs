//! The rules for a field that a chart renders differently than Helm recorded it.

mod chart_edit_ignored;
mod final_newlines;
mod first_checksum;
mod newly_volatile;
mod offline_render;
mod other_helm;
pub(super) mod steady;
mod template;
mod volatile;

use super::deployer::{ControlPurpose, Renders};
use crate::model::Verdict;
use crate::sift::{About, Answer, Field, Rule, Trial, describe};
use crate::value::{FieldPath, Value};

pub(super) use other_helm::is_about_nulls;

type Test = fn(&Change<'_>) -> Answer;

/// The first rule that applies decides.
pub(super) const RULES: &[Rule<Test>] = &[
    final_newlines::RULE,
    newly_volatile::RULE,
    volatile::RULE,
    first_checksum::RULE,
    chart_edit_ignored::RULE,
    offline_render::RULE,
    other_helm::RULE,
];

pub(super) const VOLATILE_NAME: About = About {
    id: "volatile-name",
    verdict: Verdict::Spurious,
    reason: "The object gets another name on every deploy: a random one, or one with the revision.",
};

pub(super) fn all() -> impl Iterator<Item = &'static About> {
    describe(RULES).chain([&VOLATILE_NAME])
}

impl Renders {
    pub(crate) fn try_change_rules(&self, trial: Trial, field: &Field<'_>) -> Trial {
        let renders = self;
        trial.by(RULES, |test| test(&Change { field, renders }))
    }

    pub(crate) fn excuse_for_new_name(&self) -> Option<&'static About> {
        self.has_volatile_name.then_some(&VOLATILE_NAME)
    }
}

pub(super) struct Change<'a> {
    pub field: &'a Field<'a>,
    pub renders: &'a Renders,
}

/// Whether both sides are the hexadecimal output of a hash function, on a pod template.
pub(super) fn is_of_checksum(path: &FieldPath, sides: [Option<&Value>; 2]) -> bool {
    const SHORTEST: usize = 8;
    let is_hash =
        |text: &str| text.len() >= SHORTEST && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    path.fields().any(|name| name == "template")
        && (sides.iter()).all(|side| side.and_then(Value::as_str).is_some_and(is_hash))
}

impl Change<'_> {
    fn is_of_checksum(&self) -> bool {
        is_of_checksum(self.field.path, [self.field.before, self.field.after])
    }

    /// Whether the chart renders this difference with the deployed values too.
    fn is_in_control_render(&self, purpose: ControlPurpose) -> bool {
        let (field, control) = (self.field, self.renders.control.as_ref());
        control
            .filter(|control| control.purpose == purpose)
            .is_some_and(|control| match &control.body {
                None => field.after.is_none(),
                // Whole objects are alike if both exist: they may have random parts.
                Some(_) if field.path.is_empty() => field.after.is_some(),
                Some(body) => field.is_as_in(body),
            })
    }
}
