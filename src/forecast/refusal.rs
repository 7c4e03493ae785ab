//! Why the API server will refuse an update, and the way round it.

use super::effects::Failure;
use super::write::Write;
use crate::diff::Difference;
use crate::kubernetes::apply::{Cause, Refusal};
use crate::kubernetes::{Kind, LiveObject, ObjectId, Quantity, immutable, validate};
use crate::model::{Problem, WriteStrategy};
use crate::sift::{Bodies, Pair, Role, is_same_value};
use crate::value::{FieldPath, Side, Step, Value};

pub(super) const OF_REPLACEMENT: &str = "The deploy replaces the whole object, and Kubernetes does not \
                                         let this assigned field go. Deploy without forcing it.";

pub(super) const OF_CLEARING: &str = "The deploy clears this field, which the cluster assigned and does \
                                      not let go. The code has a null or a blank at or around it, \
                                      or has dropped the map that holds it. Leave the blank out, \
                                      or keep the map as `{}`.";

pub(super) const OF_REMOVAL: &str =
    "The deploy leaves this in the cluster. Remove it from the live object too.";

pub(super) const UNDONE_PATCH: &str =
    "The deploy undoes a patch of this object, and does not apply the patch again.";

/// The reason for a refusal, none if there is no refusal, or why that cannot be told.
pub(super) type Answer = Result<Option<String>, Problem>;

/// Whether the server refuses an update that alters the live object at `path`.
pub(super) fn of_update(pair: Pair<'_>, desired: &Value, path: &FieldPath) -> Answer {
    let (live, kind) = (pair.live, &pair.live.id.kind);
    if immutable::is_frozen(live, path, desired) {
        let has_thawed = match immutable::thaws_in(live, path) {
            Some(release) => pair.evidence.server_version()? >= release,
            None => false,
        };
        return Ok((!has_thawed).then(|| format!("{} {}", why_frozen(live, path), way_round(kind))));
    }
    if kind.is("PersistentVolumeClaim") && immutable::is_size_of_claim(path) {
        let size = |body| path.follow(body, Side::After).and_then(Quantity::of);
        return match size(&live.body).zip(size(desired)) {
            Some((now, wanted)) if wanted.is_less_than(now) => Ok(of_shrinking(live, wanted)),
            Some(_) => of_growing(pair),
            None => Ok(None),
        };
    }
    Ok(None)
}

/// Why a definition's own rule refuses an update that alters nothing but `path`, if one does.
pub(super) fn of_definition(pair: Pair<'_>, wanted: &Value, path: &FieldPath) -> Option<String> {
    let (live, schema) = (pair.live, super::write::schema(pair)?);
    let new = with_value_at(&live.body, path.steps(), path.follow(wanted, Side::Before)?)?;
    validate::forbids_change(&live.id, &schema, [&live.body, &new]).then(|| {
        let way_round = way_round(&live.id.kind);
        format!("The definition's own rule forbids changing this. {way_round}")
    })
}

fn with_value_at(body: &Value, steps: &[Step], value: &Value) -> Option<Value> {
    let Some((step, rest)) = steps.split_first() else {
        return Some(value.clone());
    };
    let inner = with_value_at(step.follow(body, Side::After)?, rest, value)?;
    let mut body = body.clone();
    match (step, &mut body) {
        (Step::Field(name), Value::Map(map)) => map.insert(name, inner),
        (Step::Item(item), Value::List(items)) => {
            let position = item.position_in(items, Side::After)?;
            items[position] = inner;
        }
        _ => return None,
    }
    Some(body)
}

fn why_frozen(live: &LiveObject, path: &FieldPath) -> String {
    match live.id.kind.name.as_str() {
        kind @ ("ConfigMap" | "Secret") if !path.is(&["type"]) => {
            format!("This {kind} is marked immutable.")
        }
        "PersistentVolumeClaim" if immutable::is_size_of_claim(path) => {
            "Only a claim that is bound can be resized.".to_owned()
        }
        "CustomResourceDefinition" if path.starts_with(&["spec", "versions"]) => {
            "Objects may still be stored in this version: migrate them and take it out of \
             status.storedVersions first."
                .to_owned()
        }
        kind => format!("Kubernetes does not let this field of an existing {kind} change."),
    }
}

fn way_round(kind: &Kind) -> &'static str {
    match kind.name.as_str() {
        "StatefulSet" => {
            "Keep the live value, or first delete the StatefulSet with --cascade=orphan, which \
             leaves its pods and claims."
        }
        "PersistentVolumeClaim" | "PersistentVolume" => {
            "Keep the live value, or move the data to a new one under another name."
        }
        "CustomResourceDefinition" => {
            "Otherwise keep the live value: deleting a definition deletes all its objects."
        }
        _ => "Keep the live value, give the object another name, or delete it before the deploy.",
    }
}

/// An expansion that has not happened yet may be taken back in part.
fn of_shrinking(claim: &LiveObject, wanted: Quantity) -> Option<String> {
    let status = claim.status();
    let capacity = status.at(&["capacity", "storage"]).and_then(Quantity::of);
    let is_refused = capacity.is_none_or(|capacity| !capacity.is_less_than(wanted));
    is_refused.then(|| "A claim cannot shrink. Put the live size in the code.".to_owned())
}

/// <https://kubernetes.io/docs/concepts/storage/persistent-volumes/#expanding-persistent-volumes-claims>
fn of_growing(pair: Pair<'_>) -> Answer {
    let name = pair.live.body.str_at(&["spec", "storageClassName"]);
    if let Some(name) = name.filter(|name| !name.is_empty()) {
        let id = ObjectId {
            kind: Kind::new("storage.k8s.io/v1", "StorageClass"),
            namespace: None,
            name: name.into(),
        };
        match pair.evidence.object(&id)? {
            Some(class) if class.body.is_true_at(&["allowVolumeExpansion"]) => return Ok(None),
            Some(_) => {}
            None => (pair.evidence).confirm_absent(&format!("StorageClass {name}"))?,
        }
    }
    let reason = "The claim's StorageClass does not allow it to grow. Set allowVolumeExpansion \
                  there first, if its driver can.";
    Ok(Some(reason.to_owned()))
}

pub(super) fn of_write(pair: Pair<'_>, refusal: &Refusal) -> String {
    match &refusal.cause {
        Cause::Conflict(name) | Cause::PossibleConflict(name) => conflict(pair, name),
        Cause::NoMergeKey(key) => format!(
            "The deploy's patch merges this list by `{key}`, and fails on an item that \"does not \
             contain declared merge key\". Leave such items out of the code, and remove them from the live object."
        ),
        Cause::RepeatedMergeKey(key) => format!(
            "Two items of this list have the same `{key}`, so the deploy fails with \"The order in \
             patch list doesn't match $setElementOrder list\". Declare them next to each other, or \
             only once."
        ),
    }
}

/// <https://kubernetes.io/docs/reference/using-api/server-side-apply/#conflicts>
fn conflict(pair: Pair<'_>, name: &str) -> String {
    let other = pair.live.managers.iter().find(|it| it.name == name);
    let is_taken_over = |manager| {
        let strategy = pair.deployer.strategy(pair);
        matches!(strategy, WriteStrategy::ServerSide(apply) if apply.absorbs.reaches(manager))
    };
    if other.is_some_and(is_taken_over) && pair.deployer.rehearses(pair) {
        return format!(
            "Its preview meets a conflict with `{name}`, which now owns this field. Run `driftsift \
             repair`, or put the live value in the code. Skipping the preview overwrites it."
        );
    }
    let way_round = match other.map(|manager| pair.role(manager)) {
        Some(Role::Deployer) => {
            return format!(
                "The deploy applies server-side, and `{name}` still owns this field from an \
                 earlier deploy. Force conflicts once."
            );
        }
        Some(Role::Controller) => "Leave the field out of the code",
        // A repair needs a record, and another deployer would take the field again.
        Some(role) if role != Role::OtherDeployer && pair.declared.recorded.is_some() => {
            "Run `driftsift repair`, put the live value in the code"
        }
        _ => "Undo that write, put the live value in the code",
    };
    format!(
        "The deploy applies server-side, and `{name}` now owns this field. {way_round}, or \
         force conflicts."
    )
}

/// What is declared and yet not in the result, because a patch takes two items for one.
pub(super) fn unmet(pair: Pair<'_>, write: &Write<'_>) -> Vec<Failure> {
    let id = &pair.declared.id;
    let is_strategic = matches!(
        write.strategy,
        WriteStrategy::ThreeWay | WriteStrategy::ThreeWayFromLastApplied
    );
    if !is_strategic || !id.kind.is_built_in() || write.old.is_none() {
        return Vec::new();
    }
    let is_unmet = |it: &Difference<'_>| {
        // A copy that a later one overrides goes by its position, and is no loss.
        let mut keys = it.path.steps().iter().filter_map(|step| match step {
            Step::Item(item) => Some(&item.key),
            Step::Field(_) => None,
        });
        let is_keyed = keys.clone().next().is_some() && keys.all(|key| !key.is_empty());
        let is_stated = |sent: &&Value| !sent.is_zero() && !sent.is_partly_opaque();
        let lacks =
            |sent| !(it.after).is_some_and(|held| is_same_value(&id.kind, &it.path, sent, held));
        is_keyed && !it.is_reorder && it.before.filter(is_stated).is_some_and(lacks)
    };
    let bodies = Bodies {
        id,
        recorded: &write.sent,
        other: &write.result,
    };
    let differences = bodies.differences(pair.evidence).into_iter();
    let failure = |it: Difference<'_>| {
        let reason = "The deploy succeeds, but the object does not end as declared: its patch takes \
                      two items of this list with the same name or number for one. First put the \
                      list right with `kubectl patch --type json`, or apply server-side.";
        Failure::at(it.path, reason)
    };
    differences.filter(is_unmet).map(failure).collect()
}
