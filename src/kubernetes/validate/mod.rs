//! Whether the API server takes what a deploy writes. It goes through the server's own steps: read
//! what was sent, and then validate the object that results. Admission comes last, and is asked
//! apart, since it needs the cluster's policies.
//!
//! A false refusal is as bad as a miss, so whatever is sealed, unknown or beyond us passes.

mod cel;
mod checks;
mod constraints;
mod custom;
mod decode;
mod formats;
pub(crate) mod made_pods;
mod pattern;
pub(crate) mod pod_security;
mod policy;
mod settle;
#[cfg(test)]
mod tests;
pub(super) mod types;
mod violation;

use std::collections::HashSet;

use super::{Kind, ObjectId, Schema, body};
use crate::value::{FieldPath, Side, Value};
use settle::Unknown;
use violation::Fault;

pub(crate) use policy::Admission;
pub(crate) use violation::Violation;

/// The major and the minor version of Kubernetes.
pub(crate) type Version = (u32, u32);

const LAST_APPLIED_IS_TOO_LONG: &str =
    "may not be more than 262144 bytes, and a client-side apply copies the whole object there";

/// One write of one object. Its values are bodies.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub id: &'a ObjectId,
    pub sent: &'a Value,
    pub result: &'a Value,
    /// None for a creation.
    pub old: Option<&'a Value>,
    /// What a client-side apply last got past the server.
    pub last_applied: Option<&'a Value>,
    pub is_server_side: bool,
    /// Whether a copy of what is sent goes into the last-applied annotation.
    pub keeps_copy: bool,
    pub refuses_unknown_fields: bool,
    /// Whether the deployer leaves out nulls, and gives each scalar the type that the schema has.
    pub fits_to_schema: bool,
    /// The kind's own, from the cluster or the deploy. A built-in kind can do without.
    pub schema: Option<&'a Schema>,
    pub version: Option<Version>,
}

#[derive(Default)]
pub(crate) struct Validated {
    pub refusals: Vec<Violation>,
    /// What would be a refusal but for something that we cannot see, and what that is.
    pub doubts: Vec<(Violation, String)>,
    /// The unknown fields that the server drops.
    pub dropped: Vec<Violation>,
    pub not_asked: Vec<String>,
}

impl Validated {
    pub(crate) fn add(&mut self, other: Self) {
        self.refusals.extend(other.refusals);
        self.doubts.extend(other.doubts);
        self.dropped.extend(other.dropped);
        self.not_asked.extend(other.not_asked);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.refusals.is_empty() && self.doubts.is_empty() && self.dropped.is_empty()
    }

    /// Turns the refusals that pass the test into doubts.
    pub(crate) fn doubt(&mut self, unless: &str, test: impl Fn(&Violation) -> bool) {
        let doubted = self.refusals.extract_if(.., |it| test(it));
        self.doubts
            .extend(doubted.map(|it| (it, unless.to_owned())));
    }
}

/// Whether a server of this version knows every field that our table has for the kind.
pub(crate) fn table_suffices(kind: &Kind, version: Option<Version>) -> bool {
    version >= Some(types::VERSION) && types::of_kind(kind).is_some()
}

/// Whether a rule of a definition forbids the step from one body to another.
pub(crate) fn forbids_change(id: &ObjectId, schema: &Schema, [old, new]: [&Value; 2]) -> bool {
    let [old, new] = [old, new].map(|body| object(id, body, Some(schema), Unknown::Pruned));
    let refusals = custom::check(schema, &new, Some(&old), true).refusals;
    refusals.iter().any(|it| it.fault == Fault::Transition)
}

/// The object that the server makes of a body before it validates it.
fn object(id: &ObjectId, body: &Value, schema: Option<&Schema>, unknown: Unknown) -> Value {
    let mut object = body.clone();
    object.set_at(&["apiVersion"], id.kind.api_version.as_str().into());
    object.set_at(&["kind"], id.kind.name.as_str().into());
    if let Some(schema) = schema.or(types::of_kind(&id.kind).as_ref()) {
        settle::settle(schema, schema.root(), &mut object, unknown, true);
    }
    // A body has a name or a namespace only if that is unknown.
    for (key, text) in [
        ("name", Some(&id.name)),
        ("namespace", id.namespace.as_ref()),
    ] {
        let metadata = object.get("metadata").unwrap_or(&Value::Null);
        if let Some(text) = text.filter(|_| !metadata.is_opaque() && metadata.get(key).is_none()) {
            object.set_at(&["metadata", key], text.as_str().into());
        }
    }
    object
}

impl Request<'_> {
    pub(crate) fn validate(&self) -> Validated {
        if self.sent.is_opaque() {
            return Validated::default();
        }
        let mut validated = self.decode();
        if validated.refusals.is_empty() {
            validated.add(self.validate_result());
        }
        validated.refusals.extend(self.size_of_copy());
        let is_placeholder = |it: &Violation| {
            let value = it
                .path
                .follow(self.sent, Side::After)
                .and_then(Value::as_str);
            let name = it
                .path
                .is(&["metadata", "name"])
                .then_some(self.id.name.as_str());
            let mut texts = [value, name, it.path.last_field()].into_iter().flatten();
            texts.any(|text| text.contains("${") || text.contains("<path:"))
        };
        validated.doubt("something fills in this placeholder first", is_placeholder);
        validated
    }

    fn object(&self, body: &Value) -> Value {
        object(self.id, body, self.schema, Unknown::Pruned)
    }

    fn decode(&self) -> Validated {
        let (kind, known) = (&self.id.kind, types::of_kind(&self.id.kind));
        let Some(schema) = self.schema.or(known.as_ref()) else {
            return Validated::default();
        };
        let found = decode::check(schema, self.sent, self.is_server_side).into_iter();
        let mut validated = Validated::default();
        for it in found.map(|it| it.keyed(kind, self.sent)) {
            let bodies = [Some(self.sent), self.old, self.last_applied];
            let [sent, held, applied] = bodies.map(|body| it.path.follow(body?, Side::After));
            // A patch sends a null to remove a field, whether or not there can be one.
            let is_removal = matches!(sent, Some(Value::Null)) && !self.is_server_side;
            match it.fault {
                Fault::UnknownField if is_removal || held.is_some() && self.schema.is_none() => {}
                Fault::Null | Fault::UnknownField
                    if self.fits_to_schema && matches!(sent, Some(Value::Null)) => {}
                Fault::WrongType if self.is_converted(&it) => {}
                // Other managers' fields keep a map from becoming null.
                Fault::Null
                    if it
                        .path
                        .follow(self.result, Side::After)
                        .is_some_and(|it| it.as_map().is_some_and(|it| !it.is_empty())) => {}
                // The last apply was told not to mind it, and so will the next be.
                Fault::UnknownField
                    if !self.refuses_unknown_fields || applied.is_some() && self.keeps_copy =>
                {
                    validated.dropped.push(it)
                }
                _ => validated.refusals.push(it),
            }
        }
        if self.schema.is_none() {
            // A field that is misspelled or misplaced is no newer one.
            let may_be_newer = |it: &Violation| {
                let is_known = it.path.last_field().is_some_and(types::has_field);
                it.fault == Fault::UnknownField && it.detail.is_empty() && !is_known
            };
            let unless = format!("it came after Kubernetes 1.{}", types::VERSION.1);
            validated.doubt(&unless, may_be_newer);
            validated.dropped.retain(|it| !may_be_newer(it));
        }
        validated
    }

    fn validate_result(&self) -> Validated {
        let (new, old) = (
            self.object(self.result),
            self.old.map(|old| self.object(old)),
        );
        let built_in = |object: &Value| {
            let found = checks::check(&self.id.kind, object, self.version).into_iter();
            Vec::from_iter(found.map(|it| it.keyed(&self.id.kind, object)))
        };
        let complaints = |object: &Value| {
            HashSet::<_>::from_iter(built_in(object).iter().map(Violation::complaint))
        };
        let mut refusals = built_in(&new);
        if let Some(old) = old.as_ref().filter(|_| !refusals.is_empty()) {
            // The server lets an object keep much of what it would not let a new one have.
            let (held, alone) = (complaints(old), complaints(&self.object(self.sent)));
            refusals.retain(|it| !held.contains(&it.complaint()) && !is_shed(it, &new, old));
            for it in &mut refusals {
                it.is_from_merge = !alone.contains(&it.complaint());
            }
        }
        refusals.retain(|it| !self.is_newer_choice(it, &new));
        // Digits become a number where there may be either, as in a port.
        refusals.retain(|it| {
            let text = it.path.follow(&new, Side::After).and_then(Value::as_str);
            !(self.fits_to_schema && text.is_some_and(|text| text.parse::<i64>().is_ok()))
        });
        // The result no longer tells an empty text from one that was left out.
        if self.sent.any(&mut |it| it.as_str() == Some("")) {
            refusals.retain(|it| it.fault != Fault::Empty);
            refusals.extend(
                built_in(self.sent)
                    .into_iter()
                    .filter(|it| it.fault == Fault::Empty),
            );
        }
        let mut validated = Validated {
            refusals,
            ..Validated::default()
        };
        if let Some(schema) = self.schema.filter(|schema| schema.is_of_definition()) {
            let ratchets = self.version.is_none_or(|version| version >= (1, 30));
            validated.add(custom::check(schema, &new, old.as_ref(), ratchets));
            validated
                .refusals
                .retain(|it| it.fault != Fault::WrongType || !self.is_converted(it));
        }
        validated
    }

    fn is_converted(&self, violation: &Violation) -> bool {
        let sent = violation.path.follow(self.sent, Side::After);
        self.fits_to_schema && sent.is_some_and(|it| it.scalar_text().is_some())
    }

    /// Whether the cluster's own schema lists a value that came after our table.
    fn is_newer_choice(&self, violation: &Violation, object: &Value) -> bool {
        let choices = self.schema.and_then(|schema| schema.at(&violation.path));
        let value = violation.path.follow(object, Side::After);
        // A workload takes only some of the restart policies that the schema of a pod lists.
        violation.fault == Fault::Unsupported
            && !violation.path.ends_with(&["restartPolicy"])
            && self.version.is_some_and(|version| version > types::VERSION)
            && choices
                .zip(value)
                .is_some_and(|(node, value)| node.items_at(&["enum"]).contains(value))
    }

    fn size_of_copy(&self) -> Option<Violation> {
        const MOST: usize = 256 << 10;
        let object = self
            .keeps_copy
            .then(|| body::to_object(self.id, self.sent))?;
        let copy = object.expose().to_string();
        // Go writes each of these as an escape of six characters.
        let escapes = copy.matches(['<', '>', '&']).count() * 5;
        let others = self.result.entries_at(&["metadata", "annotations"]);
        let others = others.map(|(key, it)| key.len() + it.as_str().map_or(0, str::len));
        let size = body::LAST_APPLIED.len() + copy.len() + escapes + others.sum::<usize>();
        let path = FieldPath::of(&["metadata", "annotations"]);
        (size > MOST).then(|| Violation::new(&path, Fault::TooLong, LAST_APPLIED_IS_TOO_LONG))
    }
}

/// A Service that gets another type sheds what belonged to the old one, unless that changes too.
fn is_shed(violation: &Violation, new: &Value, old: &Value) -> bool {
    let at = |object| violation.path.follow(object, Side::After);
    violation.fault == Fault::Forbidden
        && new.str_at(&["kind"]) == Some("Service")
        && !violation.path.ends_with(&["loadBalancerSourceRanges"])
        && at(new) == at(old)
}

#[cfg(fuzzing)]
pub(crate) fn exercise_formats(text: &str) {
    for format in formats::FORMATS {
        (format.allows)(text);
    }
    formats::is_quantity(text);
}
