//! How a finding came by its verdict, which `--why` prints. None of it quotes a value.

use std::borrow::Cow;

use jiff::Timestamp;

use super::{Problem, WriteStrategy};
use crate::kubernetes::Extent;
use crate::value::Text;

#[derive(Default)]
pub(crate) struct Reasoning {
    /// In their order. Empty for a difference that is not tried against a table of rules.
    pub attempts: Vec<Attempt>,
    /// None unless the object is both recorded and live.
    pub writes: Option<Box<Writes>>,
}

#[derive(Clone)]
pub(crate) struct Attempt {
    pub rule: &'static str,
    pub answer: Answer,
}

/// That a rule applies, or else why not.
pub(crate) type Answer = Result<(), Miss>;

#[derive(Clone)]
pub(crate) enum Miss {
    /// The first of its conditions that does not hold.
    Unmet(Cow<'static, str>),
    /// The evidence that would tell could not be read.
    Unreadable(Box<Problem>),
}

/// Who has written the live object, and how the next deploy will.
pub(crate) struct Writes {
    pub entries: Vec<ManagerEntry>,
    pub strategy: WriteStrategy,
}

/// One entry of `managedFields`, as it was understood.
pub(crate) struct ManagerEntry {
    pub name: Text,
    pub operation: Text,
    pub subresource: Text,
    pub time: Option<Timestamp>,
    /// How it owns the finding's field, if it does.
    pub extent: Option<Extent>,
    pub taken_for: &'static str,
    pub because: &'static str,
}

impl From<&'static str> for Miss {
    fn from(reason: &'static str) -> Self {
        Self::Unmet(reason.into())
    }
}

impl From<String> for Miss {
    fn from(reason: String) -> Self {
        Self::Unmet(reason.into())
    }
}

impl From<Problem> for Miss {
    fn from(problem: Problem) -> Self {
        Self::Unreadable(Box::new(problem))
    }
}
