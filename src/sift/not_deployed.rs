//! Given by `check/undeployed.rs`, since it takes the evidence of a whole deploy.

use super::About;
use crate::model::Verdict;

pub(crate) const NOT_DEPLOYED: About = About {
    id: "not-deployed",
    verdict: Verdict::Unknown,
    reason: "The manifests differ from the default branch here, and nothing shows that they were \
             deployed. --base-ref settles it.",
};
