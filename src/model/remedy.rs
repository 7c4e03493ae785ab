//! How drift can be put back, as far as a report needs to know.

#[derive(Clone)]
pub(crate) enum Remedy {
    /// `driftsift repair` writes the recorded value back, and a report may offer that command.
    Repair {
        stamps: Stamps,
        /// Whether only the plan has that value, so that the command needs the preview too.
        needs_plan: bool,
    },
    /// It does so only if its user names the finding, for this reason.
    RepairIfNamed(&'static str),
    ByHand {
        /// Why a repair declines it, and what to do instead.
        advice: &'static str,
        /// The words of a command that does that; empty if there is none.
        command: Vec<String>,
    },
}

impl Remedy {
    pub(crate) const fn by_hand(advice: &'static str) -> Self {
        Self::ByHand {
            advice,
            command: Vec::new(),
        }
    }
}

/// Two ways to tell later whether a finding is still the one that a report showed.
#[derive(Clone)]
pub(crate) struct Stamps {
    /// A hash of both values, so it may be printed only where they are.
    pub of_values: String,
    /// Made from no value. It also moves when other fields of the object are written.
    pub of_writes: String,
}
