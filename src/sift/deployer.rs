//! What the general stages may ask about the tool that deploys an object. They never name one.
//! An answer that takes no live object to give is among the `DeployerFacts` instead.

use super::{About, Drift, Field, Judged, LastWrite, Pair, Trial};
use crate::diff::Difference;
use crate::kubernetes::{LiveObject, Manager, Owner};
use crate::model::{Declared, WriteStrategy};
use crate::value::FieldPath;

/// The tool that put one object in the cluster, with what it remembers of doing so. The methods
/// that have a body are for tools that keep a record or a state of their own.
pub(crate) trait Deployer: std::any::Any + Send + Sync {
    /// Whether this entry has a name that the tool is known to write under.
    fn is_named(&self, manager: &Manager) -> bool;

    /// Whether an entry with another name is the tool's all the same, going by what it wrote.
    fn acts_as(&self, _manager: &Manager, _declared: &Declared, _live: &LiveObject) -> bool {
        false
    }

    /// What the tool last sent for a field that its entry `owner` still owns.
    fn last_write(&self, owner: Owner<'_>, drift: &Drift<'_>) -> LastWrite;

    /// How the next deploy writes the object.
    fn strategy(&self, pair: Pair<'_>) -> WriteStrategy;

    /// The field manager of that deploy, if it is known to be `kubectl apply --server-side`. The
    /// tool's other entries can then be in its way.
    fn applies_as(&self, _pair: Pair<'_>) -> Option<&str> {
        None
    }

    /// Whether nothing shows that strategy, so that it is only the usual one.
    fn guesses_strategy(&self, _pair: Pair<'_>) -> bool {
        false
    }

    /// Whether the tool asks the server to refuse unknown fields, as a server-side apply need not.
    fn is_strict(&self, _pair: Pair<'_>) -> bool {
        false
    }

    /// Whether it first tries a server-side apply as a dry run, and stops if that is refused.
    fn rehearses(&self, _pair: Pair<'_>) -> bool {
        false
    }

    /// Whether an update keeps whatever the cluster has at this place.
    fn leaves_alone(&self, _pair: Pair<'_>, _path: &FieldPath) -> bool {
        false
    }

    /// Why an update fails on this drift, if the tool has a reason of its own.
    fn objection(&self, _declared: &Declared, _drift: &Difference<'_>) -> Option<&'static str> {
        None
    }

    /// Whether its code is rendered only where that differs from a base.
    fn renders_only_edits(&self) -> bool {
        false
    }

    /// The live object as the tool last saw it.
    fn last_seen(&self) -> Option<&LiveObject> {
        None
    }

    /// Whether the tool saw the server discard this declared field.
    fn saw_discarded(&self, _drift: &Drift<'_>) -> bool {
        false
    }

    /// Tries the tool's own rules, after those that go by content and before those that go by
    /// writer.
    fn try_drift_rules(&self, trial: Trial, _drift: &Drift<'_>) -> Trial {
        trial
    }

    /// Tries the tool's own rules, after the general ones.
    fn try_change_rules(&self, trial: Trial, _field: &Field<'_>) -> Trial {
        trial
    }

    /// The rule that excuses the object's getting another name, if one does.
    fn excuse_for_new_name(&self) -> Option<&'static About> {
        None
    }

    /// Judges a place whose recorded value is sealed, and so cannot be compared.
    fn sift_sealed<'a>(&self, pair: Pair<'a>, difference: Difference<'a>) -> Vec<Judged<'a>> {
        vec![pair.judge(difference)]
    }

    /// The drift that no comparison shows, because the tool has copied it into its own record, or
    /// keeps no record of the field.
    fn find_unseen<'a>(&self, _pair: Pair<'a>, _judged: &[Judged<'_>]) -> Vec<Judged<'a>> {
        Vec::new()
    }
}
