//! How drift can be put back.

use std::sync::Arc;

use super::Subject;
use crate::value::{FieldPath, Text, Value};

#[derive(Clone)]
pub(crate) enum Remedy {
    /// `driftsift repair` writes the recorded value back.
    Repair {
        /// None unless this run is a repair, which spares a check the copies.
        object: Option<Arc<DriftedObject>>,
        restarts: bool,
        doubt: Option<Doubt>,
    },
    ByHand {
        /// Why a repair declines it, and what to do instead.
        advice: &'static str,
        /// The words of a command that does that; empty if there is none.
        command: Vec<String>,
    },
}

/// Why a repair may not be what its user wants, going by who wrote the live value.
#[derive(Clone, Copy)]
pub(crate) enum Doubt {
    /// A controller did, and will write it again.
    ComesBack,
    /// The deployer did, so the source may be a branch, or older than the last deploy.
    WasDeployed,
}

impl Remedy {
    pub(crate) const fn by_hand(advice: &'static str) -> Self {
        Self::ByHand {
            advice,
            command: Vec::new(),
        }
    }
}

/// One declaration of an object, and that object as the check read it.
pub(crate) struct DriftedObject {
    pub subject: Subject,
    /// With the deployer's marks, if the object is missing.
    pub recorded: Value,
    /// None if it is missing.
    pub live: Option<AsRead>,
    /// Every place that differs from the record, save what the server filled in.
    pub differences: Vec<FieldPath>,
    /// The deployer's entry in `managedFields`, unless the edit or a deletion has taken all of it.
    pub entry: Option<Writer>,
    /// Who creates the object, as far as the deployer alone can tell.
    pub creator: Writer,
}

pub(crate) struct AsRead {
    pub uid: Option<Text>,
    pub body: Value,
}

/// What tells one entry of `managedFields` from the others.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Writer {
    pub name: Text,
    pub applies_server_side: bool,
}

impl Writer {
    /// The name that a repair writes under, until it has handed the fields over.
    pub(crate) const REPAIR: &str = "driftsift";

    pub(crate) fn updating(name: &str) -> Self {
        Self {
            name: name.into(),
            applies_server_side: false,
        }
    }

    pub(crate) fn operation(&self) -> &'static str {
        if self.applies_server_side {
            "Apply"
        } else {
            "Update"
        }
    }
}
