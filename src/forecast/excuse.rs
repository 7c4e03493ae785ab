//! What the verdict on a drifted field means for a deploy that writes it.

use crate::model::Verdict;
use crate::sift::{FILLED_IN, FOREIGN_WRITES, Judged, RESTARTED};
use crate::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Excuse {
    /// Somebody will want to know what becomes of it.
    None,
    /// A sealed value that may or may not have moved. Nothing can be told of it.
    InDoubt,
    /// It is no drift, but a deploy can undo it or fail on it, as with an autoscaler's replicas.
    WrittenOnce,
    /// The server or admission makes it so at every write.
    MadeAgain,
}

impl Excuse {
    pub(super) fn of(drift: &Judged<'_>) -> Self {
        let Some(rule) = drift.judgement.rule else {
            return Self::None;
        };
        let difference = &drift.difference;
        let is_in_doubt =
            matches!(difference.before, Some(Value::Sealed)) && drift.author.is_none();
        // A claim that declares a null class gets the default one, but only when it is created.
        let fills_a_blank = difference.before.is_some_and(Value::is_blank)
            && difference.after.is_some_and(|after| !after.is_blank())
            && !FILLED_IN.contains(&rule.id);
        // So does a Job its own identifier.
        let is_identifier =
            (difference.path.last_field()).is_some_and(|name| name.ends_with("controller-uid"));
        let is_written_once = FOREIGN_WRITES.contains(&rule.id)
            || rule.id == RESTARTED
            || difference.is_reorder
            || fills_a_blank
            || is_identifier;
        match rule.verdict {
            Verdict::Spurious if is_written_once && !is_in_doubt => Self::WrittenOnce,
            Verdict::Spurious => Self::MadeAgain,
            _ if is_in_doubt => Self::InDoubt,
            _ => Self::None,
        }
    }
}
