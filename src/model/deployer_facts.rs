//! What is known of the tool that deploys an object, as far as no live object has a say in it.

use super::{DeclaredBy, Writer};
use crate::kubernetes::ObjectId;
use crate::value::{Text, Value};

#[derive(Clone)]
pub(crate) struct DeployerFacts {
    pub declared_by: DeclaredBy,
    /// Who creates the object. A repair leaves its fields to this writer where the live object has
    /// no entry of the deployer's.
    pub creator: Writer,
    pub marks: Vec<Mark>,
    /// Which of the tool's deploys a body's marks name, in words, if they name one.
    pub owner_by_marks: fn(&Value) -> Option<String>,
    /// Whether the tool's last deploy failed, so that the record may not be what anybody wants.
    pub has_failed: bool,
    /// Whether a deploy is running now, or was killed halfway.
    pub is_deploying: bool,
    /// Whether the tool is always told to force server-side conflicts.
    pub forces_conflicts: bool,
    /// Whether the tool may delete what has left the code before it writes the rest.
    pub may_delete_first: bool,
    /// The object that the next deploy creates for its record, unless it may delete one for it.
    pub added_record: Option<ObjectId>,
    /// Whether the tool leaves out nulls, and gives each scalar the type that the schema has.
    pub fits_to_schema: bool,
    /// What to do in place of a repair where the recorded value is sealed, if no state would open
    /// it.
    pub advice_for_sealed: Option<&'static str>,
}

impl DeployerFacts {
    pub(crate) fn new(declared_by: DeclaredBy, creator: Writer) -> Self {
        Self {
            declared_by,
            creator,
            marks: Vec::new(),
            owner_by_marks: |_| None,
            has_failed: false,
            is_deploying: false,
            forces_conflicts: false,
            may_delete_first: false,
            added_record: None,
            fits_to_schema: false,
            advice_for_sealed: None,
        }
    }
}

/// A label or an annotation that a deployer puts on its objects, and that its record lacks.
#[derive(Clone)]
pub(crate) struct Mark {
    /// `labels` or `annotations`.
    pub map: &'static str,
    pub key: &'static str,
    pub value: Text,
}
