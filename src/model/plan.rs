//! What the next deploy does to one object. How it writes the object is a `WriteStrategy`.

use crate::value::{FieldPath, Text, Value};

#[derive(Default)]
pub(crate) struct Plan {
    pub action: Action,
    pub desired: Desired,
    pub base: BaseView,
    pub when_missing: WhenMissing,
    pub when_existing: WhenExisting,
    pub when_no_namespace: WhenNoNamespace,
    /// Whether the deployer writes it, and waits for it, before it writes its other objects.
    pub is_early: bool,
    /// Whether the deployer deletes and recreates the object if the server refuses to update it.
    pub replaces_if_refused: bool,
    /// Whether the deployer looks up every kind, those of its record too, before it writes
    /// anything. A definition that the same deploy brings then comes too late.
    pub resolves_kinds_first: bool,
    /// The version that the code now declares it in, if that is not the recorded one.
    pub api_version: Option<Text>,
    /// What on the live object decides between deleting and orphaning it.
    pub keep_mark: Option<KeepMark>,
    pub hints: Hints,
    /// What a reader should know about each change to this object.
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Action {
    /// The deploy does not write the object. The code may still differ from the record, if the
    /// deployer does not notice the difference.
    #[default]
    Keep,
    Create,
    /// The deploy sends the object, even if the code has not changed, and so may undo drift.
    Update,
    /// The deploy deletes the object and creates it again.
    Replace,
    Delete,
    /// The object leaves the deploy and stays in the cluster.
    Orphan,
}

/// What the code says that the object should be.
#[derive(Default)]
pub(crate) enum Desired {
    /// The recorded body, which is not held a second time.
    #[default]
    Unchanged,
    Absent,
    Body(Value),
}

/// What deploying the base would leave, where the record is something else than the base.
#[derive(Default)]
pub(crate) enum BaseView {
    #[default]
    Unknown,
    /// What the branch does.
    Same,
    Absent,
    Body(Value),
}

/// What an update does when it finds that someone has deleted the object.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum WhenMissing {
    #[default]
    Recreate,
    Fail,
}

/// What a creation does when it finds that the object is there already.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum WhenExisting {
    #[default]
    Adopt,
    /// It adopts an object that has the deployer's marks, and fails on any other.
    AdoptIfMarked,
    Fail,
}

/// What a creation does when it finds that the namespace is not there.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum WhenNoNamespace {
    /// It fails, unless the deploy declares the namespace too.
    #[default]
    Fail,
    /// It fails even then, since the deployer comes to the namespace later, or keeps its record there.
    FailAtOnce,
    Create,
}

/// Whether an object's body has an annotation that asks the deployer not to delete it.
pub(crate) type KeepMark = fn(&Value) -> bool;

/// What a preview says about the values that it does not show.
#[derive(Clone, Default)]
pub(crate) struct Hints {
    /// The places that the deployer found changed, inside secrets too; none if it does not say.
    pub changed: Option<Vec<FieldPath>>,
    /// Whether `changed` includes drift, because the preview refreshed first.
    pub includes_drift: bool,
    /// The resources that each top-level input comes from.
    pub sources: Vec<(Text, Vec<String>)>,
}
