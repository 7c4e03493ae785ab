//! Rules for a recorded object that is missing from the cluster, or on its way out.

mod deploy_interrupted;
mod job_ttl;

use super::{Answer, Judgement, Rule, Trial};
use crate::model::Declared;

type Test = fn(&Declared) -> Answer;

pub(super) const RULES: &[Rule<Test>] = &[job_ttl::RULE, deploy_interrupted::RULE];

pub(crate) fn judge(declared: &Declared) -> Judgement {
    Trial::default()
        .by(RULES, |test| test(declared))
        .judgement()
}
