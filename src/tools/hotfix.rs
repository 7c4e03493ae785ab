//! What `keep` asks of a tool, and what the tool answers. A tool only proposes: the general stage
//! makes the edits in a copy of the checkout, checks that, and takes those that prove right.

use anyhow::Result;

use crate::cluster::ClusterHandle;
use crate::edit::Draft;
use crate::kubernetes::ObjectId;
use crate::model::Declared;
use crate::sift::Deployer;
use crate::value::{FieldPath, Value};

/// One field that the code should say as the cluster has it. It holds no secret, and the code says
/// something else so far.
pub(crate) struct Hotfix<'a> {
    /// What a proposal knows it by.
    pub number: usize,
    pub declared: &'a Declared,
    pub deployer: &'a dyn Deployer,
    pub cluster: &'a ClusterHandle,
    /// The body that the code gives now.
    pub code: &'a Value,
    /// That body with this hotfix and no other.
    pub wanted: Value,
    /// The live body.
    pub live: &'a Value,
    /// Never empty. `Side::Before` leads through `code`, and `Side::After` through `live`. Where a
    /// list has no keys or has been reordered, it may be the whole list.
    pub path: FieldPath,
    /// The live value without what the server fills in; none if the field was removed.
    pub value: Option<Value>,
    /// Every declaration of the run, since one object may hold the settings of another.
    pub others: &'a [(&'a Declared, &'a dyn Deployer)],
}

/// A tool's answer for some hotfixes, which stand or fall together.
pub(crate) struct Proposal<'a> {
    /// Their numbers.
    pub hotfixes: Vec<usize>,
    /// The best first. The first that proves right is taken, and with none the tool declines.
    pub ways: Vec<Way<'a>>,
    /// Whole sentences that say where to write it by hand, for when no way is taken. They quote no
    /// value: the report adds the field and its value.
    pub advice: String,
}

type Edit<'a> = Box<dyn Fn(&mut Draft) -> Result<()> + Send + Sync + 'a>;

pub(crate) struct Way<'a> {
    /// It may be called several times, on drafts that hold any of the other proposals' edits. So it
    /// finds positions in lists from the draft. An error says why this way is closed.
    pub edit: Edit<'a>,
    /// What else it rightly changes, such as the object that holds a release's values, or a
    /// checksum of what is kept. An id without a namespace stands for any.
    pub also_moves: Vec<(ObjectId, FieldPath)>,
}

impl<'a> Way<'a> {
    pub(crate) fn new(edit: impl Fn(&mut Draft) -> Result<()> + Send + Sync + 'a) -> Self {
        Self {
            edit: Box::new(edit),
            also_moves: Vec::new(),
        }
    }
}

impl Proposal<'_> {
    pub(crate) fn declined(hotfix: &Hotfix<'_>, advice: impl Into<String>) -> Self {
        Self {
            hotfixes: vec![hotfix.number],
            ways: Vec::new(),
            advice: advice.into(),
        }
    }
}
