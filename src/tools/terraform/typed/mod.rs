//! The typed resources of the kubernetes provider, such as `kubernetes_deployment_v1`.
//!
//! The state of one has no copy of the code. It has the object as the provider last read it, in the
//! provider's own spelling, so `convert` spells it back. A plan has it twice more: as its refresh
//! read it, and as the apply will leave it.

mod convert;
mod deployer;
mod kinds;
mod names;
mod patches;
mod rules;

use std::sync::Arc;

use super::entry::Entry;
use super::instance::Instance;
use super::{Declaration, lifecycle};
use crate::kubernetes::{ObjectId, Shape, body};
use crate::model::{Action, Declared, DeployerFacts, Origin, Plan, WhenExisting};
use crate::secrets::Secrets;
use crate::source::ManagedObject;
use crate::value::{FieldPath, Side, Text, Value};
use deployer::TypedObject;

pub(super) use kinds::Typed;
pub(super) use rules::all as rules;

/// What one side of an entry says.
#[derive(Clone)]
struct Object {
    id: ObjectId,
    body: Value,
    /// How many of its attributes have no place in the body.
    strays: usize,
}

pub(super) fn declare(
    entry: &Entry<'_>,
    typed: Typed,
    mut origin: Origin,
    ignored: &[FieldPath],
    secrets: &Secrets,
) -> Declaration {
    let mut read = |instance: Option<&Instance>| {
        let instance = instance?;
        let object = read(instance, typed, entry)?;
        for mark in &instance.marks {
            let Some(place) = place_of(mark, instance, typed, &object.id) else {
                continue;
            };
            let value = place.follow(&object.body, Side::Before);
            secrets.add_marked_at(&place, value.unwrap_or(&Value::Null));
            origin.secret_paths.push(place);
        }
        Some(object)
    };
    let [recorded, refreshed, desired] =
        [entry.recorded, entry.refreshed, entry.desired].map(&mut read);
    let Some(newest) = desired.as_ref().or(recorded.as_ref()) else {
        return Declaration::PassedOver(
            "objects whose kind, name or namespace is not known until the apply",
        );
    };
    let tolerated = ignored
        .iter()
        .filter_map(|path| place_of(path, entry.newest, typed, &newest.id));
    origin
        .tolerated_drift
        .extend(tolerated.filter_map(|it| lifecycle::pattern(&it)));

    let strays = recorded
        .iter()
        .chain(&desired)
        .map(|it| it.strays)
        .max()
        .unwrap_or(0);
    let deployer = TypedObject::new(entry, typed, refreshed.map(|it| it.body), strays > 0);
    let facts = Arc::new(DeployerFacts {
        may_delete_first: true,
        fits_to_schema: true,
        ..DeployerFacts::new(entry.declared_by(), deployer.creator())
    });
    let managed = |id: ObjectId, recorded: Option<Value>, desired: Option<Value>, action| {
        let plan = plan(entry, typed, action, recorded.as_ref(), desired);
        ManagedObject {
            declared: Box::new(Declared {
                plan: plan.map(Box::new),
                is_partial: typed.is_patch(),
                ..Declared::new(id, recorded, origin.clone(), facts.clone())
            }),
            deployer: Box::new(deployer.clone()),
        }
    };
    let id = newest.id.clone();
    let objects = match (recorded, desired) {
        (Some(old), Some(new)) if old.id != new.id => vec![
            managed(old.id, Some(old.body), None, Some(Action::Delete)),
            managed(new.id, None, Some(new.body), Some(Action::Create)),
        ],
        (old, new) => vec![managed(
            id,
            old.map(|it| it.body),
            new.map(|it| it.body),
            entry.action,
        )],
    };
    Declaration::Objects { objects, strays }
}

fn read(instance: &Instance, typed: Typed, entry: &Entry<'_>) -> Option<Object> {
    let mut attributes = instance.attributes.clone();
    if matches!(entry.action, Some(Action::Create | Action::Replace)) {
        let earlier = entry.recorded.map(|it| &it.attributes);
        settle_computed(&mut attributes, earlier, &mut Vec::new(), entry);
    }
    let kind = typed.kind(&attributes)?;
    // A name that is not known until the apply is taken to stay.
    let text = |key: &str| {
        let sides = [instance].into_iter().chain(entry.recorded);
        let mut values = sides.map(|it| it.block("metadata").get(key));
        let known = values.find(|it| !matches!(it, Some(Value::Unknown)))??;
        known.as_str().filter(|it| !it.is_empty())
    };
    let is_open = matches!(
        instance.block("metadata").get("namespace"),
        Some(Value::Unknown)
    );
    let id = ObjectId {
        namespace: Some(
            text("namespace")
                .or((!is_open).then_some("default"))?
                .into(),
        ),
        name: text("name")?.into(),
        kind,
    };
    let (object, strays) = match typed {
        Typed::Whole(..) | Typed::DefaultAccount => {
            convert::object(&attributes, Shape::of_kind(&id.kind)?)
        }
        Typed::Patch(patch) => patch.body(&attributes, &id.kind),
    };
    Some(Object {
        body: body::of(&id.kind, object),
        id,
        strays,
    })
}

/// For a new object, a plan calls unknown all that the code leaves to the server. That will be
/// much as it was.
fn settle_computed(
    value: &mut Value,
    earlier: Option<&Value>,
    names: &mut Vec<Text>,
    entry: &Entry<'_>,
) {
    match value {
        Value::Unknown if !entry.block.is_some_and(|block| block.sets_at(names)) => {
            *value = earlier.cloned().unwrap_or_default();
        }
        Value::Map(attributes) => {
            for (name, inner) in attributes.iter_mut() {
                names.push(name.clone());
                settle_computed(inner, earlier.and_then(|it| it.get(name)), names, entry);
                names.pop();
            }
        }
        Value::List(items) => {
            for (at, item) in items.iter_mut().enumerate() {
                settle_computed(
                    item,
                    earlier.and_then(|it| it.items_at(&[]).get(at)),
                    names,
                    entry,
                );
            }
        }
        _ => {}
    }
}

/// The place in the body that a path through the attributes names.
fn place_of(
    path: &FieldPath,
    instance: &Instance,
    typed: Typed,
    id: &ObjectId,
) -> Option<FieldPath> {
    let place = match typed {
        _ if path.is(&["all"]) => FieldPath::default(),
        Typed::Whole(..) | Typed::DefaultAccount => {
            convert::place(path.steps(), Shape::of_kind(&id.kind)?)?
        }
        Typed::Patch(patch) => patch.place(path, &instance.attributes, &id.kind)?,
    };
    Some(match place.steps() {
        [first, keys @ ..] if first.field() == Some("stringData") => {
            FieldPath::of(&["data"]).join(keys)
        }
        _ => place,
    })
}

fn plan(
    entry: &Entry<'_>,
    typed: Typed,
    action: Option<Action>,
    recorded: Option<&Value>,
    desired: Option<Value>,
) -> Option<Plan> {
    let (action, desired) = match action? {
        // A patch's fields go, and the object stays.
        Action::Delete if typed.is_patch() => (Action::Update, Some(Value::empty_map())),
        Action::Replace if typed.is_patch() => (Action::Update, desired),
        action => (action, desired),
    };
    let attributes = Vec::from_iter(
        entry
            .newest
            .attributes
            .entries_at(&[])
            .map(|(it, _)| it.as_str()),
    );
    Some(Plan {
        when_existing: match typed {
            Typed::Whole(..) => WhenExisting::Fail,
            Typed::DefaultAccount | Typed::Patch(_) => WhenExisting::Adopt,
        },
        ..entry.plan(action, recorded, desired, &attributes)
    })
}
