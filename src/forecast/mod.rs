//! What the next deploy will do about the differences that sifting found: overwrite them, fail on
//! them, or restart pods for them. It works out the object that the deploy leaves, and reads every
//! answer from that. It goes by the way that the deploy writes, and never by which tool that is.
//! No I/O.

mod alteration;
mod creation;
mod effects;
mod excuse;
mod places;
pub(crate) mod preconditions;
mod reading;
mod refusal;
mod rehearsal;
mod restart;
mod sent;
mod uncertain;
mod write;

use crate::model::{Action, Fate, Problem};
use crate::sift::{Judged, Pair};
use crate::value::{FieldPath, Value};
use excuse::Excuse;

pub(crate) use creation::{
    adopts, doubt_of_adoption, of_existing_object, of_missing_object, of_unserved_kind,
};
pub(crate) use effects::{Failure, Forecast, fail};
pub(crate) use restart::at as restarts_at;
pub(crate) use uncertain::mark_uncertain;
pub(crate) use write::Write;

/// Both comparisons of one object.
pub(crate) struct Sifted<'a> {
    pub changes: Vec<Judged<'a>>,
    pub drift: Vec<Judged<'a>>,
}

/// `write` is none if the deploy sends nothing. `idle_patches` are the patches of this object that
/// it will not apply again.
pub(crate) fn foresee<'a>(
    pair: Pair<'a>,
    write: Option<&Write<'_>>,
    sifted: &Sifted<'a>,
    idle_patches: &[Value],
) -> Forecast<'a> {
    let Some(action) = pair.declared.action(Some(pair.live)) else {
        return Forecast::default();
    };
    let is_written = !matches!(action, Action::Keep | Action::Orphan);
    let mut forecast = match write {
        Some(write) if write.is_idle => Forecast::default(),
        Some(write) => reading::read(pair, write, sifted, idle_patches),
        None if is_written && pair.declared.desired().is_none() => {
            Forecast::of_all_drift(sifted, Fate::Overwritten)
        }
        None => Forecast::of_all_drift(sifted, Fate::Stays),
    };
    if is_written && (sifted.drift.iter()).any(|one| Excuse::of(one) == Excuse::InDoubt) {
        forecast.lacked.push(Problem::new(
            "a sealed value may have been edited in the cluster, and the deploy writes it",
            "Give driftsift the state's secrets, or a newer state.",
        ));
    }
    forecast
}

/// Why the server is known to refuse any update of the live object at `path`.
pub(crate) fn refusal_at(pair: Pair<'_>, wanted: &Value, path: &FieldPath) -> Option<String> {
    let of_kubernetes = refusal::of_update(pair, wanted, path).ok()?;
    of_kubernetes.or_else(|| refusal::of_definition(pair, wanted, path))
}
