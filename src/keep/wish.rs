//! What the code should give once findings are kept. No I/O.
//!
//! That is a repair with its sides swapped: the code is "restored" to the live object, at the
//! selected places and nowhere else.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::select::Selected;
use super::view::{Key, code_of, key_of};
use crate::check::{Declaration, Survey};
use crate::kubernetes::{ObjectId, defaults};
use crate::model::{Declared, Edit};
use crate::repair::restore::{Restorer, Undo};
use crate::report::keep::{Standing, where_to_edit};
use crate::sift::Deployer;
use crate::tools::{Hotfix, likeness};
use crate::value::{FieldPath, Item, Side, Step, Value};

/// An object that has drifted, and its code.
pub(super) struct Object<'a> {
    declaration: Declaration<'a>,
    pub key: Key,
    code: &'a Value,
    live: &'a Value,
    /// The live body, without the defaults inside what was added.
    lean: Value,
    /// Every place in which the two differ, with the live body as the first side.
    differences: Vec<FieldPath>,
}

/// The findings at or inside one place of an object.
pub(super) struct Wish<'a> {
    pub object: Arc<Object<'a>>,
    /// Their positions among the selected ones.
    pub members: Vec<usize>,
    pub path: FieldPath,
    /// The wishes of an object that share this are kept together or not at all.
    pub unit: FieldPath,
    /// Each finding's place with the live body as the first side, and whether only its order is new.
    places: Vec<(FieldPath, bool)>,
}

/// Gives each selected finding that needs no edit, or can have none, its standing.
pub(super) fn all<'a>(selected: &mut [Selected<'_>], survey: &'a Survey<'_>) -> Vec<Wish<'a>> {
    let mut by_object: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (position, one) in selected.iter().enumerate() {
        if let Some(number) = one.finding.declaration {
            by_object.entry(number).or_default().push(position);
        }
    }
    let mut wishes = Vec::new();
    for members in by_object.into_values() {
        let declaration = survey.declaration_of(selected[members[0]].finding);
        match declaration.and_then(|it| Object::new(it, &members, selected)) {
            Some(object) => wishes.extend(of_object(Arc::new(object), &members, selected)),
            None => {
                let why = "The code no longer declares this object, or it was not read.";
                (members.iter()).for_each(|&it| decline(&mut selected[it], why));
            }
        }
    }
    wishes
}

fn decline(one: &mut Selected<'_>, why: &str) {
    if one.is_open() {
        one.standing = Standing::Declined(format!("{why}\n{}", where_to_edit(one.shown)));
    }
}

fn of_object<'a>(
    object: Arc<Object<'a>>,
    members: &[usize],
    selected: &mut [Selected<'_>],
) -> Vec<Wish<'a>> {
    for &member in members {
        object.hold_against_code(&mut selected[member]);
    }
    let declined = members.iter().map(|&it| &selected[it]);
    let declined = declined.filter(|it| matches!(it.standing, Standing::Declined(_)));
    let broken = Vec::from_iter(declined.map(Selected::unit).filter(|it| !it.is_empty()));
    let mut members = members.to_vec();
    members.sort_by_cached_key(|&it| selected[it].root().len());
    let mut wishes: Vec<Wish<'a>> = Vec::new();
    for member in members {
        let one = &mut selected[member];
        let (root, difference) = (one.root(), &one.finding.difference);
        if broken.iter().any(|unit| unit.contains(&root)) {
            decline(one, "It belongs with another field, which is left alone.");
        }
        if !one.is_open() {
            continue;
        }
        // A struct that was removed goes whole, with the zeros that no finding is about.
        let is_gone = root.follow(object.live, Side::After).is_none();
        let place = (
            swapped(&object.in_code(if is_gone { &root } else { &difference.path })),
            difference.edit == Edit::Reordered,
        );
        match wishes.iter_mut().find(|it| it.path.contains(&root)) {
            Some(wish) => {
                wish.members.push(member);
                wish.places.push(place);
            }
            None => wishes.push(Wish {
                object: object.clone(),
                members: vec![member],
                path: object.in_code(&root),
                unit: one.unit(),
                places: vec![place],
            }),
        }
    }
    wishes
}

impl<'a> Object<'a> {
    fn new(
        declaration: Declaration<'a>,
        members: &[usize],
        selected: &[Selected<'_>],
    ) -> Option<Self> {
        let (declared, live) = (declaration.declared(), &declaration.drifted()?.live.body);
        let (code, mut lean) = (code_of(declared)?, live.clone());
        for &member in members {
            let mut path = selected[member].finding.difference.path.clone();
            if let Some(value) = follow_mut(&path, &mut lean).filter(|_| !path.is_empty()) {
                drop_defaults(&declared.id, live, &mut path, value);
            }
        }
        let differences = likeness::differences(&declared.id.kind, live, code);
        Some(Self {
            declaration,
            key: key_of(declaration),
            code,
            live,
            lean,
            differences: differences.into_iter().map(|it| it.path).collect(),
        })
    }

    pub(super) fn id(&self) -> &'a ObjectId {
        &self.declaration.declared().id
    }

    /// The code's body with these of its wishes.
    pub(super) fn with<'w>(&self, wishes: impl Iterator<Item = &'w Wish<'w>>) -> Value {
        self.taking(wishes.flat_map(|wish| &wish.places))
    }

    fn taking<'p>(&self, places: impl Iterator<Item = &'p (FieldPath, bool)>) -> Value {
        let undos = Vec::from_iter(places.map(|(path, is_reorder)| Undo {
            path,
            is_reorder: *is_reorder,
        }));
        Restorer::new(&self.id().kind, &self.differences, &undos)
            .body(&self.lean, self.code, &undos)
    }

    /// A finding is against the record, and the code may have moved on since that was deployed.
    fn hold_against_code(&self, one: &mut Selected<'_>) {
        let path = &one.finding.difference.path;
        let place = path.up_to_item(|item| item.key.is_empty());
        let recorded = self.declaration.declared().recorded.as_ref();
        let [was, is] = [recorded, Some(self.code)].map(|it| place.follow(it?, Side::Before));
        let holder = place.up_to_last_item().len();
        let has_holder = holder + 1 >= place.len()
            || (place.prefix(holder + 1).follow(self.code, Side::Before)).is_some();
        if path.is_empty() || was.map(Value::expose) == is.map(Value::expose) && has_holder {
            return;
        }
        let whole = [(swapped(&self.in_code(&place)), false)];
        if likeness::unlike(self.id(), self.code, &self.taking(whole.iter())).is_empty() {
            one.standing = Standing::InTheCode;
        } else if place.len() < path.len() || !has_holder {
            decline(one, "The code has changed this list since it was deployed.");
        } else if !one.is_named {
            let why = format!(
                "The code has changed this field too since it was deployed. To write over that, \
                 pass --finding {}.",
                one.shown.id
            );
            decline(one, &why);
        }
    }

    /// The same path, with the code's positions in place of the record's.
    fn in_code(&self, path: &FieldPath) -> FieldPath {
        let mut found = FieldPath::default();
        for step in path.steps() {
            let step = match step {
                Step::Item(item) if !item.key.is_empty() => {
                    let list = found.follow(self.code, Side::Before);
                    let items = list.map_or(&[][..], |list| list.items_at(&[]));
                    Step::Item(Arc::new(Item {
                        before: item.position_in(items, Side::Before),
                        after: item.after,
                        key: item.key.clone(),
                    }))
                }
                other => other.clone(),
            };
            found.push(step);
        }
        found
    }
}

impl Wish<'_> {
    pub(super) fn hotfix<'h>(
        &'h self,
        number: usize,
        others: &'h [(&'h Declared, &'h dyn Deployer)],
    ) -> Hotfix<'h> {
        let Object {
            declaration,
            code,
            live,
            ..
        } = *self.object;
        let wanted = self.object.taking(self.places.iter());
        Hotfix {
            number,
            declared: declaration.declared(),
            deployer: declaration.deployer(),
            cluster: declaration.cluster(),
            code,
            live,
            path: self.path.clone(),
            value: self.path.follow(&wanted, Side::Before).cloned(),
            wanted,
            others,
        }
    }
}

fn swapped(path: &FieldPath) -> FieldPath {
    let steps = path.steps().iter().map(|step| match step {
        Step::Item(item) => Step::Item(Arc::new(Item {
            before: item.after,
            after: item.before,
            key: item.key.clone(),
        })),
        field => field.clone(),
    });
    FieldPath::default().join(&Vec::from_iter(steps))
}

fn follow_mut<'a>(path: &FieldPath, live: &'a mut Value) -> Option<&'a mut Value> {
    (path.steps().iter()).try_fold(live, |value, step| match (step, value) {
        (Step::Field(name), Value::Map(map)) => map.get_mut(name),
        (Step::Item(item), Value::List(items)) => items.get_mut(item.after?),
        _ => None,
    })
}

/// Leaves out of a live value what the server would fill in again.
fn drop_defaults(id: &ObjectId, live: &Value, path: &mut FieldPath, value: &mut Value) {
    match value {
        _ if !id.kind.is_built_in() => {}
        Value::Map(map) => {
            let fields = std::mem::take(map).into_iter();
            let kept = fields.filter_map(|(name, mut field)| {
                // A volume reads better with its source, even if that is the default.
                let is_telling = name == "emptyDir";
                path.push(Step::Field(name.clone()));
                let is_default = !is_telling
                    && (defaults::is_default(id, path, &field, live, Side::After)
                        || name == "resources" && field.is_blank());
                drop_defaults(id, live, path, &mut field);
                path.pop();
                (!is_default).then_some((name, field))
            });
            *map = kept.collect();
        }
        Value::List(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                path.push(Step::index(index));
                drop_defaults(id, live, path, item);
                path.pop();
            }
        }
        _ => {}
    }
}
