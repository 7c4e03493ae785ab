//! The name under which something writes to a cluster.

use crate::kubernetes::Manager;
use crate::value::Text;

/// What tells one entry of `managedFields` from the others.
#[derive(Clone, PartialEq, Eq)]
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

    pub(crate) fn applying(name: &str) -> Self {
        Self {
            name: name.into(),
            applies_server_side: true,
        }
    }

    pub(crate) fn of(entry: &Manager) -> Self {
        Self {
            name: entry.name.clone(),
            applies_server_side: entry.applies_server_side(),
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
