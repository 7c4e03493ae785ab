//! Where a record comes from, which decides how far it can be believed.

use crate::value::{FieldPath, Side, Value};

#[derive(Default)]
pub(crate) enum Provenance {
    /// The deployer keeps it in the very cluster that it describes.
    Cluster,
    /// It is pieced together from who owns what, and the deployer says that the object is not as
    /// declared. So what seems to have been added may be declared after all.
    Owners,
    /// The deployer wrote it, but this copy may be old, or be about another cluster.
    #[default]
    State,
    /// Files that are taken to have been deployed. They may be a branch, an old commit, another
    /// environment or a template.
    Checkout(Option<Box<Departure>>),
}

/// What git shows of an object that may not be as the repository's default branch has it.
pub(crate) enum Departure {
    Known(OnDefaultBranch),
    /// The clone lacks that branch, or the object was generated in a checkout that differs from it.
    Possible,
}

/// An object as the repository's default branch has it, where the checkout has it otherwise.
pub(crate) struct OnDefaultBranch {
    pub branch: &'static str,
    /// None if that branch does not declare it.
    pub body: Option<Value>,
}

impl Provenance {
    pub(crate) fn departure(&self) -> Option<&Departure> {
        match self {
            Self::Checkout(departure) => departure.as_deref(),
            _ => None,
        }
    }

    pub(crate) fn on_default_branch(&self) -> Option<&OnDefaultBranch> {
        match self.departure()? {
            Departure::Known(other) => Some(other),
            Departure::Possible => None,
        }
    }
}

impl OnDefaultBranch {
    /// Whether the checkout's `recorded` body says something else at this place.
    pub(crate) fn differs_at(&self, path: &FieldPath, recorded: &Value) -> bool {
        (self.body.as_ref()).is_none_or(|body| !agree_at(path, body, recorded))
    }
}

/// Whether two declarations of an object say the same at a place in the second. A position means
/// nothing in the first, so items without keys are compared with their whole list.
pub(crate) fn agree_at(path: &FieldPath, other: &Value, recorded: &Value) -> bool {
    let place = path.up_to_item(|item| item.key.is_empty());
    let [theirs, ours] = [other, recorded].map(|body| {
        (place.follow(body, Side::Before)).filter(|value| !matches!(value, Value::Null))
    });
    theirs == ours
}
