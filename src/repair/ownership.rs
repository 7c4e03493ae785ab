//! Handing the repaired fields to the deployer. No I/O.
//!
//! The server makes whoever changes a field its owner. If the repair stayed that, the next
//! server-side deploy would fail on a conflict with it, and would not remove a field that the code
//! drops. Writing under the deployer's name is no way out: an update is another entry than an
//! apply, and it would move the time by which a check tells admission from a later write. So the
//! repair writes under its own name, and then edits `managedFields`.
//!
//! <https://kubernetes.io/docs/reference/using-api/server-side-apply/#clearing-managedfields>

use crate::kubernetes::{LiveObject, Manager};
use crate::model::Writer;
use crate::sift::CoOwner;
use crate::value::{Map, Side, Step, Value};

/// Who is to own the repaired fields of one object.
pub(super) struct Heirs<'a> {
    /// The writer of each patch of the object, and the body that it sends.
    pub of_patches: Vec<(Writer, &'a Value)>,
    pub of_the_rest: Writer,
    /// What they get besides.
    pub ceded: &'a [Ceded<'a>],
}

/// The fields that another owner is to give up, if they still have the values in this body.
pub(super) struct Ceded<'a> {
    pub owner: &'a CoOwner,
    pub as_read: &'a Value,
}

/// The object's `managedFields` once the heirs have their fields; none if they do already.
pub(super) fn handed_to(heirs: &Heirs<'_>, object: &Value) -> Option<Value> {
    let mut entries = object.items_at(&["metadata", "managedFields"]).to_vec();
    let ours = position_of(&Writer::updating(Writer::REPAIR), &entries);
    let mut estates = Vec::from_iter(ours.map(|position| entries.remove(position)));
    let now = LiveObject::from_value(object.clone());
    for ceded in heirs.ceded {
        estates.extend(take_from(ceded, &now.body, &mut entries));
    }
    if estates.is_empty() {
        return None;
    }
    for mut estate in estates {
        let entry = estate.as_map_mut()?;
        // The deployer has not written just now.
        entry.retain(|key| !matches!(key, "time" | "subresource"));
        let mut rest = entry.remove("fieldsV1")?;
        for (writer, patch) in &heirs.of_patches {
            give(writer, split_off(&mut rest, patch), &estate, &mut entries);
        }
        give(&heirs.of_the_rest, rest, &estate, &mut entries);
    }
    Some(Value::List(entries))
}

/// Returns a copy of the owner's entry that has only what was taken from it.
fn take_from(ceded: &Ceded<'_>, body: &Value, entries: &mut Vec<Value>) -> Option<Value> {
    let is_theirs = |entry: &Value| {
        Manager::from_value(entry).is_some_and(|it| it.is_same_entry(&ceded.owner.manager))
    };
    let position = entries.iter().position(is_theirs)?;
    let mut estate = entries[position].clone();
    let held = entries[position].at_mut(&["fieldsV1"])?;
    let mut taken = Value::empty_map();
    for path in &ceded.owner.fields {
        if path.follow(body, Side::After) == path.follow(ceded.as_read, Side::After) {
            take(held, path.steps(), &mut taken);
        }
    }
    if held.is_blank() {
        entries.remove(position);
    }
    let is_taken = !taken.is_blank();
    estate.set_at(&["fieldsV1"], taken);
    is_taken.then_some(estate)
}

/// Moves one place between two sets of fields. What held nothing else goes with it.
fn take(from: &mut Value, steps: &[Step], into: &mut Value) -> Option<()> {
    let (step, rest) = steps.split_first()?;
    let key = from
        .entries_at(&[])
        .find(|(key, _)| names(key, step))?
        .0
        .clone();
    let (children, mut part) = (
        from.as_map_mut()?,
        into.get(&key).cloned().unwrap_or_else(Value::empty_map),
    );
    let child = children.get_mut(&key)?;
    if !rest.is_empty() {
        take(child, rest, &mut part)?;
    }
    if rest.is_empty() || child.entries_at(&[]).all(|(key, _)| key == ".") {
        for (key, inner) in children.remove(&key)?.entries_at(&[]) {
            part.set_at(&[key], inner.clone());
        }
    }
    into.set_at(&[&key], part);
    Some(())
}

fn names(key: &str, step: &Step) -> bool {
    match (key.split_once(':'), step) {
        (Some(("f", name)), Step::Field(field)) => name == field,
        (Some(("k", json)), Step::Item(item)) => serde_json::from_str::<Value>(json)
            .is_ok_and(|named| item.has_key(|name| named.get(name)?.scalar_text())),
        _ => false,
    }
}

fn give(heir: &Writer, fields: Value, ours: &Value, entries: &mut Vec<Value>) {
    match position_of(heir, entries).map(|position| &mut entries[position]) {
        _ if fields.is_blank() => {}
        // In another version the same fields may have other paths, and then nobody gets them.
        Some(theirs) if theirs.get("apiVersion") != ours.get("apiVersion") => {}
        Some(theirs) => {
            if let Some(held) = theirs.at_mut(&["fieldsV1"]) {
                unite(held, &fields);
            }
        }
        None => {
            let mut entry = ours.clone();
            entry.set_at(&["manager"], heir.name.as_str().into());
            entry.set_at(&["operation"], heir.operation().into());
            entry.set_at(&["fieldsV1"], fields);
            entries.push(entry);
        }
    }
}

/// Takes the fields that `body` has out of a set of fields.
fn split_off(fields: &mut Value, body: &Value) -> Value {
    let (mut taken, mut left) = (Map::default(), Map::default());
    for (key, child) in fields.entries_at(&[]) {
        let mut child = child.clone();
        match member_of(body, key) {
            Some(_) if child.is_blank() => taken.insert(key, child),
            Some(member) => {
                let part = split_off(&mut child, member);
                for (side, node) in [(&mut taken, part), (&mut left, child)] {
                    if !node.is_blank() {
                        side.insert(key, node);
                    }
                }
            }
            None if key == "." => taken.insert(key, child),
            None => left.insert(key, child),
        }
    }
    *fields = Value::Map(left);
    Value::Map(taken)
}

/// The part of a value that a key of `fieldsV1` names.
fn member_of<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    let (marker, name) = key.split_once(':')?;
    if marker == "f" {
        return value.get(name);
    }
    let named: Value = serde_json::from_str(name).ok()?;
    // An item may leave a part of its key to the server, as a port does its protocol.
    let has_key = |item: &Value| {
        let mut parts = named.entries_at(&[]);
        parts.all(|(field, wanted)| item.get(field).is_none_or(|held| held == wanted))
    };
    let mut items = value.items_at(&[]).iter();
    items.find(|item| **item == named || marker == "k" && has_key(item))
}

fn position_of(writer: &Writer, entries: &[Value]) -> Option<usize> {
    entries.iter().position(|entry| {
        entry.str_at(&["manager"]) == Some(&writer.name)
            && entry.str_at(&["operation"]) == Some(writer.operation())
            && entry.get("subresource").is_none()
    })
}

/// A node without children is owned itself. One with children says so with a child named `.`.
fn unite(into: &mut Value, more: &Value) {
    let needs_mark = into.is_blank() != more.is_blank();
    let Some(children) = into.as_map_mut() else {
        return;
    };
    if needs_mark {
        children.insert(".", Value::empty_map());
    }
    for (key, child) in more.entries_at(&[]) {
        match children.get_mut(key) {
            Some(held) => unite(held, child),
            None => children.insert(key, child.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    const OURS: &str =
        "{manager: driftsift, operation: Update, time: now, fieldsV1: {f:data: {f:a: {}}}}";

    fn handed(entries: &str) -> Option<Value> {
        handed_beside(Vec::new(), entries)
    }

    fn handed_beside(of_patches: Vec<(Writer, &Value)>, entries: &str) -> Option<Value> {
        let heirs = Heirs {
            of_patches,
            of_the_rest: Writer::applying("helm"),
            ceded: &[],
        };
        let object = yaml(&format!("metadata: {{managedFields: [{entries}]}}"));
        handed_to(&heirs, &object)
    }

    #[test]
    fn a_patch_gets_the_fields_that_it_declares() {
        let patch = yaml("ports: [{port: 80, name: web}]");
        let (http, https) = (
            r#"'k:{"port":80,"protocol":"TCP"}': {f:name: {}}"#,
            r#"'k:{"port":443,"protocol":"TCP"}': {f:name: {}}"#,
        );
        let entry = |manager: &str, operation: &str, items: &str| {
            format!(
                "{{manager: {manager}, operation: {operation}, fieldsV1: {{f:ports: {{{items}}}}}}}"
            )
        };
        let ours = entry("driftsift", "Update", &format!("{http}, {https}"));
        let expected = [entry("patch", "Apply", http), entry("helm", "Apply", https)];
        assert_eq!(
            handed_beside(vec![(Writer::applying("patch"), &patch)], &ours),
            Some(Value::List(expected.map(|entry| yaml(&entry)).into()))
        );
    }

    #[test]
    fn the_heir_gets_the_fields_and_keeps_its_time() {
        assert_eq!(
            handed(&format!(
                "{{manager: helm, operation: Apply, time: then, fieldsV1: {{f:data: {{}}}}}}, {OURS}"
            )),
            Some(yaml(
                "[{manager: helm, operation: Apply, time: then, fieldsV1: {f:data: {'.': {}, f:a: {}}}}]"
            ))
        );
    }

    #[test]
    fn a_co_owner_gives_up_only_the_fields_that_are_still_as_read() {
        let entry = |manager: &str, fields: &str| {
            format!("{{manager: {manager}, operation: Apply, fieldsV1: {{f:data: {{{fields}}}}}}}")
        };
        let theirs = entry("kubectl", "f:a: {}, f:moved: {}, f:own: {}");
        let owner = CoOwner {
            manager: Manager::from_value(&yaml(&theirs)).unwrap(),
            fields: ["a", "moved"]
                .map(|key| crate::value::FieldPath::of(&["data", key]))
                .into(),
        };
        let heirs = Heirs {
            of_patches: Vec::new(),
            of_the_rest: Writer::applying("helm"),
            ceded: &[Ceded {
                owner: &owner,
                as_read: &yaml("data: {a: x, moved: x}"),
            }],
        };
        let object =
            format!("{{metadata: {{managedFields: [{theirs}]}}, data: {{a: x, moved: z}}}}");
        let expected = [
            entry("kubectl", "f:moved: {}, f:own: {}"),
            entry("helm", "f:a: {}"),
        ];
        assert_eq!(
            handed_to(&heirs, &yaml(&object)),
            Some(Value::List(expected.map(|entry| yaml(&entry)).into()))
        );
    }

    #[test]
    fn an_heir_without_an_entry_gets_ours() {
        assert_eq!(
            handed(OURS),
            Some(yaml(
                "[{manager: helm, operation: Apply, fieldsV1: {f:data: {f:a: {}}}}]"
            ))
        );
        assert_eq!(handed("{manager: helm, operation: Apply}"), None);
    }
}
