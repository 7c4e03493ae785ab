//! A hotfix as a JSON patch, which reaches into any list and leaves its order alone. No I/O.
//!
//! <https://www.rfc-editor.org/rfc/rfc6902>

use anyhow::{Context, Result};

use super::Spelling;
use super::graft::{Graft, Mode};
use super::transformers::UNFIT;
use crate::tools::Hotfix;
use crate::value::{FieldPath, Side, Step, Value};

/// Adds the operations for a hotfix to those of a patch.
pub(super) fn append(hotfix: &Hotfix<'_>, spelling: Spelling, all: &mut Vec<Value>) {
    let path = &hotfix.path;
    let in_code = |place: &FieldPath| place.follow(hotfix.code, Side::Before);
    let mut once = |operation: Value| {
        if !all.contains(&operation) {
            all.push(operation);
        }
    };
    for (depth, step) in path.steps().iter().enumerate() {
        let (holder, place) = (path.prefix(depth), path.prefix(depth + 1));
        if in_code(&holder).is_none_or(|it| *it == Value::Null) {
            let empty = step
                .field()
                .map_or(Value::List(Vec::new()), |_| Value::empty_map());
            once(operation("add", pointer(&holder), Some(empty)));
        }
        // Should the base get another order, the build fails, and does not patch another item.
        if let (Step::Item(item), Some(held)) = (step, in_code(&place))
            && let Some(key) = item.key.first().map(|part| &part.name)
        {
            once(operation(
                "test",
                format!("{}/{key}", pointer(&place)),
                held.get(key).cloned(),
            ));
        }
    }
    let value = hotfix.value.as_ref().map(|it| spelling.of(it));
    all.push(match (in_code(path), &value) {
        (_, None) => operation("remove", pointer(path), None),
        (Some(_), _) => operation("replace", pointer(path), value),
        (None, _) if is_appended(hotfix) => {
            operation("add", format!("{}/-", pointer(&path.ancestor(1))), value)
        }
        (None, _) => operation("add", pointer(path), value),
    });
}

/// Edits the operation that gives the hotfix's field, or a map or an item around it.
pub(super) fn amend(hotfix: &Hotfix<'_>, spelling: Spelling, all: &mut Vec<Value>) -> Result<()> {
    let path = &hotfix.path;
    let gives = |operation: &Value, depth: &usize| {
        let place = path.prefix(*depth);
        let appended = place
            .last_field()
            .is_none()
            .then(|| format!("{}/-", pointer(&place.ancestor(1))));
        let held = operation
            .get("value")
            .filter(|_| operation.str_at(&["op"]) != Some("test"));
        let is_at = |pointer: Option<String>| pointer.as_deref() == operation.str_at(&["path"]);
        held.is_some()
            && (is_at(Some(pointer(&place))) && place.follow(hotfix.code, Side::Before).is_some()
                || is_at(appended) && held == place.follow(hotfix.code, Side::Before))
    };
    let mut found = all.iter().enumerate().rev().filter_map(|(at, operation)| {
        Some((at, (1..=path.len()).find(|depth| gives(operation, depth))?))
    });
    let (at, depth) = found.next().context(UNFIT)?;
    let graft = Graft::new(hotfix, spelling, Mode::Manifest);
    let held = all[at].at_mut(&["value"]).context(UNFIT)?;
    if depth < path.len() {
        return graft.below(depth, held);
    }
    let code = path.follow(hotfix.code, Side::Before);
    match graft.carry(path, Some(held.clone()), code, hotfix.value.as_ref())? {
        Some(new) => *held = new,
        None => drop(all.remove(at)),
    }
    Ok(())
}

/// Whether it is a new item that follows all of the code's.
fn is_appended(hotfix: &Hotfix<'_>) -> bool {
    let Some(Step::Item(item)) = hotfix.path.steps().last() else {
        return false;
    };
    let list = hotfix.path.ancestor(1);
    let items = |body, side| {
        list.follow(body, side)
            .map_or(&[][..], |it: &Value| it.items_at(&[]))
    };
    let later = items(hotfix.live, Side::After)
        .iter()
        .skip(item.after.unwrap_or_default() + 1);
    let key = |it: &Value| Vec::from_iter(item.key.first().map(|part| it.get(&part.name).cloned()));
    let declared = Vec::from_iter(items(hotfix.code, Side::Before).iter().map(key));
    !later.map(key).any(|it| declared.contains(&it))
}

fn operation(verb: &str, pointer: String, value: Option<Value>) -> Value {
    let fields = [("op", verb.into()), ("path", Value::from(&*pointer))];
    let fields = fields.into_iter().chain(value.map(|it| ("value", it)));
    Value::Map(fields.map(|(key, value)| (key.into(), value)).collect())
}

fn pointer(path: &FieldPath) -> String {
    String::from_iter(path.steps().iter().map(|step| match step {
        Step::Field(name) => format!("/{}", name.replace('~', "~0").replace('/', "~1")),
        Step::Item(item) => format!("/{}", item.position()),
    }))
}
