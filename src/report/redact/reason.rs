//! Why a value is hidden, in words that end the sentence "It is hidden because …".

use super::MASK;
use super::masked::NEW_MASK;
use crate::report::Finding;
use crate::secrets::{Naming, Secrecy};

pub(super) type Reason = &'static str;

pub(super) const NO_VALUES: Reason = "--show-values is none";
pub(super) const UNSAID: Reason = "--show-values is code, and the repository does not say it";
pub(super) const IN_A_SECRET: Reason = "it is in a Secret";
pub(super) const MARKED: Reason = "the deployer marks it as secret";
pub(super) const BY_RULE: Reason = "a rule in secrets.hide covers it";
pub(super) const DIGEST: Reason = "it looks like a checksum, which can give a secret away";
pub(super) const RANDOM: Reason = "it looks random, as a key does";
pub(super) const COPY: Reason = "it is a copy of the whole object";
pub(super) const REPLACES: Reason = "it takes the place of a secret";

/// For what the name before it, or else its shape, gave away.
pub(super) fn of_naming(naming: Naming) -> Reason {
    match naming {
        Naming::SecretData => IN_A_SECRET,
        Naming::Schema | Naming::Plain => "it looks like a credential",
        Naming::Hint | Naming::Credential | Naming::Password => "it is named like a credential",
    }
}

/// For what was learned in another place.
pub(super) fn of_secrecy(secrecy: Secrecy) -> Reason {
    match secrecy {
        Secrecy::Suspect(reason) => reason,
        Secrecy::Named => "it is a credential elsewhere in this check",
        Secrecy::Neighbour | Secrecy::Credential => {
            "it is also in a Secret, or marked as secret elsewhere"
        }
        Secrecy::Chosen => BY_RULE,
        Secrecy::Declared => "--mask-env names it",
    }
}

impl Finding {
    /// Whether its live value is hidden from everyone, whatever `--show-values` says.
    pub(in crate::report) fn is_secret(&self) -> bool {
        let is_by_choice = |reason: &str| [NO_VALUES, UNSAID].contains(&reason);
        let shown = self.after.as_ref().map(ToString::to_string);
        self.values_hidden && !self.hidden_because.as_deref().is_some_and(is_by_choice)
            || shown.is_some_and(|text| text.contains(MASK) || text.contains(NEW_MASK))
    }
}
