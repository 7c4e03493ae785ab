//! Objects that SOPS has encrypted. It leaves the keys readable, so such an object is declared with
//! its values sealed.
//!
//! An edit leaves the ciphertext of every other value as it was. The ciphertexts therefore stay in
//! the bodies until base and head have been paired, where they tell which values a branch changes.
//!
//! <https://getsops.io/docs/>

use std::hash::{DefaultHasher, Hash, Hasher};

use super::ManagedObject;
use crate::diff::diff;
use crate::kubernetes::ObjectId;
use crate::kubernetes::body;
use crate::model::{Declared, Desired, Outcome};
use crate::value::{FieldPath, KeyField, Side, Step, Value};

const METADATA: &str = "sops";
const STAND_IN: &str = "unread-value-of-";
const NOTE: &str = "SOPS encrypts this object, so a value that was only encrypted anew counts too.";

pub(crate) fn is_encrypted(body: &Value) -> bool {
    body.at(&[METADATA, "mac"]).is_some()
}

/// Whether it cannot even be told which object this is, as after SOPS has encrypted a whole file.
pub(crate) fn hides_identity(id: &ObjectId) -> bool {
    let parts = [&id.kind.api_version, &id.kind.name, &id.name];
    (parts.into_iter().chain(&id.namespace)).any(|part| is_hidden(part))
}

pub(crate) fn is_ciphertext(text: &str) -> bool {
    let text = body::undecoded(text).unwrap_or(text);
    text.starts_with("ENC[") && text.ends_with(']')
}

/// A word to render with in place of a value that cannot be read. It is a valid name, and changes
/// with the ciphertext, which says nothing of the value. Whatever it ends up in is sealed.
pub(crate) fn stand_in(name: &str, ciphertext: &str) -> String {
    let mut hasher = DefaultHasher::new();
    ciphertext.hash(&mut hasher);
    let name = name
        .to_lowercase()
        .replace(|it: char| !it.is_ascii_alphanumeric(), "-");
    format!("{STAND_IN}{name}-{:04x}", hasher.finish() as u16)
}

pub(crate) fn has_stand_in(text: &str) -> bool {
    text.contains(STAND_IN)
}

fn is_hidden(text: &str) -> bool {
    is_ciphertext(text) || has_stand_in(text)
}

/// Seals each ciphertext, and tells each plan which of them change.
pub(super) fn seal_all(objects: &mut [ManagedObject], outcome: &mut Outcome) {
    let sealed = objects.iter_mut().map(|object| seal(&mut object.declared));
    outcome.pass_over(
        "objects with encrypted values, which are judged only by who wrote them",
        sealed.filter(|is_sealed| *is_sealed).count(),
    );
}

/// Returns whether the record is encrypted.
fn seal(declared: &mut Declared) -> bool {
    let take_metadata = |body: &mut Value| {
        is_encrypted(body) && (body.as_map_mut()).is_some_and(|it| it.remove(METADATA).is_some())
            || body.any(&mut |it| it.as_str().is_some_and(has_stand_in))
    };
    let Declared {
        recorded,
        plan,
        origin,
        ..
    } = declared;
    let is_record_encrypted = recorded.as_mut().is_some_and(take_metadata);
    if let Some(plan) = plan
        && let Desired::Body(desired) = &mut plan.desired
        && (take_metadata(desired) || is_record_encrypted)
    {
        if recorded.as_ref() == Some(desired) {
            plan.desired = Desired::Unchanged;
        } else {
            if let Some(old) = recorded {
                let mut places = sealed_places(old, desired);
                places.retain(|it| it.follow(old, Side::Before) != it.follow(desired, Side::After));
                let note = (!places.is_empty()).then(|| NOTE.to_owned());
                plan.note = plan.note.take().or(note);
                plan.hints.changed = Some(places);
            }
            seal_body(desired, &mut origin.secret_paths);
        }
    }
    if let Some(recorded) = recorded.as_mut().filter(|_| is_record_encrypted) {
        seal_body(recorded, &mut origin.secret_paths);
    }
    is_record_encrypted
}

/// The places that are sealed in either of two bodies.
fn sealed_places(old: &Value, new: &Value) -> Vec<FieldPath> {
    let [mut old, mut new] = [old.clone(), new.clone()];
    seal_values(&mut old);
    seal_values(&mut new);
    let is_sealed = |side: Option<&Value>| matches!(side, Some(Value::Sealed));
    let by_name = |_: &FieldPath| {
        vec![KeyField {
            name: "name".into(),
            default: "".into(),
        }]
    };
    let differences = diff(&old, &new, &by_name).into_iter();
    let sealed = differences.filter(|it| is_sealed(it.before) || is_sealed(it.after));
    sealed.map(|it| it.path).collect()
}

fn seal_body(body: &mut Value, secret_paths: &mut Vec<FieldPath>) {
    seal_values(body);
    mark(body, &mut FieldPath::default(), secret_paths);
}

pub(crate) fn seal_values(value: &mut Value) {
    let has_ciphertext = |value: &Value| value.any(&mut |it| it.as_str().is_some_and(is_hidden));
    let has_open_name = |item: &Value| item.str_at(&["name"]).is_some_and(|it| !is_hidden(it));
    match value {
        Value::Map(map) => map.iter_mut().for_each(|(_, inner)| seal_values(inner)),
        Value::List(items) if items.iter().all(has_open_name) => {
            items.iter_mut().for_each(seal_values);
        }
        // Items without a readable name could not be paired with the cluster's, so they go together.
        _ if has_ciphertext(value) => *value = Value::Sealed,
        _ => {}
    }
}

/// Finds the outermost places that hold nothing open. A key that is added there is secret too.
fn mark(value: &Value, path: &mut FieldPath, found: &mut Vec<FieldPath>) {
    if !value.is_partly_opaque() {
        return;
    }
    let is_open = |it: &Value| it.scalar_text().is_some_and(|text| !text.is_empty());
    if !path.is_empty() && !value.any(&mut |it| is_open(it)) {
        return found.push(path.clone());
    }
    for (step, inner) in Step::all_in(value) {
        path.push(step);
        mark(inner, path, found);
        path.pop();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn seals_a_list_whole_unless_its_items_have_open_names() {
        let mut body = yaml(
            "{data: {a: 'ENC[x]', b: ''}, spec: {size: 1, args: [-v, 'ENC[y]'], ports: [80], \
             env: [{name: A, value: 'ENC[z]'}]}}",
        );
        let mut marked = Vec::new();
        seal_body(&mut body, &mut marked);
        let expected = "{data: {a: SEALED, b: ''}, spec: {size: 1, args: SEALED, ports: [80], \
                        env: [{name: A, value: SEALED}]}}";
        assert_eq!(format!("{body:?}"), format!("{:?}", yaml(expected)));
        let marked = Vec::from_iter(marked.iter().map(|path| path.spell(str::to_owned)));
        assert_eq!(marked, ["data", "spec.args", "spec.env[0].value"]);
    }
}
