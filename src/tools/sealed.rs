//! The verdicts on a value that a state holds only in encrypted form. Objects and the inputs of
//! releases share them.

use crate::model::Verdict;
use crate::sift::About;

pub(super) const SEALED_UNMOVED: About = About {
    id: "sealed-unmoved",
    verdict: Verdict::Spurious,
    reason: "The value is sealed in the stack, but the object's version and field owners, or the \
             release's revision, show that nobody has changed it.",
};

pub(super) const SEALED_MOVED: About = About {
    id: "sealed-moved",
    verdict: Verdict::Unknown,
    reason: "The value is sealed in the stack, and has been written since. Export the stack again, \
             with --show-secrets, or set PULUMI_CONFIG_PASSPHRASE.",
};
