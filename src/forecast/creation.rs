//! What keeps a deploy from writing an object at all: it is someone else's, or its kind is not
//! served.

use super::Failure;
use crate::kubernetes::{Kind, LiveObject};
use crate::model::{Action, Declared, Fate, Mark, Problem, WhenExisting, WhenMissing};
use crate::sift::{Judged, Pair, Role};
use crate::value::FieldPath;

/// What becomes of the deletion of a recorded object.
pub(crate) fn of_missing_object(declared: &Declared) -> Option<Fate> {
    let plan = declared.plan.as_ref()?;
    Some(match plan.action {
        Action::Keep | Action::Delete | Action::Orphan => Fate::Stays,
        Action::Update if plan.when_missing == WhenMissing::Fail => Fate::FailsDeploy,
        Action::Create | Action::Update | Action::Replace => Fate::Overwritten,
    })
}

/// Whether the deploy that creates an object takes over this one, which has its name.
pub(crate) fn adopts(declared: &Declared, live: &LiveObject) -> bool {
    let has =
        |mark: &Mark| live.body.str_at(&["metadata", mark.map, mark.key]) == Some(&mark.value);
    declared
        .plan
        .as_ref()
        .is_some_and(|plan| match plan.when_existing {
            _ if plan.action != Action::Create => false,
            WhenExisting::Adopt => true,
            WhenExisting::AdoptIfMarked => declared.facts.marks.iter().all(has),
            WhenExisting::Fail => false,
        })
}

/// An object that the deployer has written before is new only to the source, as when its file has
/// moved. With no record, a hotfix in it cannot be told from a change.
pub(crate) fn doubt_of_adoption(pair: Pair<'_>, changes: &[Judged<'_>]) -> Option<Problem> {
    let mut managers = pair.live.managers.iter();
    let was_deployed = managers.any(|manager| pair.role(manager) == Role::Deployer);
    let alters_a_field = |change: &Judged<'_>| {
        change.judgement.verdict().is_open() && !change.difference.path.is_empty()
    };
    (was_deployed && !pair.declared.is_partial && changes.iter().any(alters_a_field)).then(|| {
        Problem::new(
            "an object that was deployed before has no record, so what the deploy changes in it \
             may be a hotfix",
            "Put the live values in the code, or also name the source that has deployed it so far.",
        )
    })
}

/// For a new object that exists already, and that the deploy does not adopt.
pub(crate) fn of_existing_object(declared: &Declared, live: &LiveObject) -> Option<Failure> {
    let plan = declared.plan.as_ref();
    let plan = plan.filter(|plan| plan.action == Action::Create)?;
    let has_other = |mark: &Mark| {
        let held = live.body.str_at(&["metadata", mark.map, mark.key]);
        held.is_some_and(|held| held != mark.value)
    };
    let owner = (declared.facts.owner_by_marks)(&live.body);
    let owner = owner.filter(|_| declared.facts.marks.iter().any(has_other));
    if let Some(owner) = owner.filter(|_| plan.when_existing == WhenExisting::AdoptIfMarked) {
        let reason = format!(
            "It exists already, and belongs to {owner}. Give it another name, take it out of that \
             first, or tell the deployer to take ownership."
        );
        return Some(Failure::at(FieldPath::default(), reason));
    }
    let reason = match plan.when_existing {
        WhenExisting::AdoptIfMarked => {
            "It exists already, without the deployer's marks. Delete it, or tell the deployer to \
             take ownership."
        }
        _ => "It exists already, and the deploy does not take it over. Import it, or delete it.",
    };
    Some(Failure::at(FieldPath::default(), reason))
}

/// `served` is the version that the cluster has in place of `unserved`, if it has one.
pub(crate) fn of_unserved_kind(
    unserved: &Kind,
    served: Option<&Kind>,
    is_only_in_record: bool,
) -> Failure {
    let way_round = match served {
        _ if is_only_in_record => {
            "The last deploy's record has it, and must be rewritten first, as the plugin \
             mapkubeapis does."
                .to_owned()
        }
        Some(served) => format!("Declare it in {}.", served.api_version),
        None if unserved.is_built_in() => "Declare it in an API that this cluster has.".to_owned(),
        None => "Install its definition before this deploy.".to_owned(),
    };
    let reason = format!(
        "The cluster does not serve {} in {}. {way_round}",
        unserved.name, unserved.api_version
    );
    Failure::at(FieldPath::of(&["apiVersion"]), reason)
}
