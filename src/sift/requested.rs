//! The ways in which a user asks for a finding to be ignored.

use super::About;
use crate::model::Verdict;

pub(crate) const IGNORE_CHANGES: About = About {
    id: "ignore-changes",
    verdict: Verdict::Ignored,
    reason: "The source tells its deployer to ignore this path.",
};

pub(crate) const IGNORE_RULE: About = About {
    id: "ignore-rule",
    verdict: Verdict::Ignored,
    reason: "A rule under ignore in driftsift.yaml matches. The finding shows that rule's reason.",
};

pub(crate) const BASELINE: About = About {
    id: "baseline",
    verdict: Verdict::Ignored,
    reason: "The report given as --baseline has the same finding.",
};
