//! Handing the repaired fields to the deployer. No I/O.
//!
//! The server makes whoever changes a field its owner. If the repair stayed that, the next
//! server-side deploy would fail on a conflict with it, and would not remove a field that the code
//! drops. Writing under the deployer's name is no way out: an update is another entry than an
//! apply, and it would move the time by which a check tells admission from a later write. So the
//! repair writes under its own name, and then edits `managedFields`.
//!
//! <https://kubernetes.io/docs/reference/using-api/server-side-apply/#clearing-managedfields>

use crate::model::Writer;
use crate::value::{Map, Value};

/// Who is to own the repaired fields of one object.
pub(super) struct Heirs<'a> {
    /// The writer of each patch of the object, and the body that it sends.
    pub of_patches: Vec<(Writer, &'a Value)>,
    pub of_the_rest: Writer,
}

/// The object's `managedFields` without the repair's entry; none if it has no such entry.
pub(super) fn handed_to(heirs: &Heirs<'_>, object: &Value) -> Option<Value> {
    let mut entries = object.items_at(&["metadata", "managedFields"]).to_vec();
    let mut ours = entries.remove(position_of(&Writer::updating(Writer::REPAIR), &entries)?);
    // The deployer has not written just now.
    ours.as_map_mut()?.remove("time");
    let mut rest = ours.as_map_mut()?.remove("fieldsV1")?;
    for (writer, patch) in &heirs.of_patches {
        give(writer, split_off(&mut rest, patch), &ours, &mut entries);
    }
    give(&heirs.of_the_rest, rest, &ours, &mut entries);
    Some(Value::List(entries))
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
