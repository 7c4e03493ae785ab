//! An object as the API server holds it.

use std::fmt;
use std::sync::OnceLock;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::{RawValue, to_raw_value};

use super::body::{self, LAST_APPLIED};
use super::{Kind, Manager, ObjectId, Preconditions, string_data};
use crate::value::{Map, Text, Value};

#[derive(Clone, Default)]
pub(crate) struct LiveObject {
    pub id: ObjectId,
    pub body: Value,
    pub uid: Option<Text>,
    pub resource_version: Option<Text>,
    pub generation: Option<i64>,
    pub is_terminating: bool,
    /// Empty if the object has lost its `managedFields`, or a dump left them out.
    pub managers: Vec<Manager>,
    /// As text, since it is seldom needed and is often most of the object.
    status: Option<Box<RawValue>>,
    last_applied_text: Option<Text>,
    last_applied: OnceLock<Option<Value>>,
}

impl LiveObject {
    fn new(object: Value, managers: Vec<Manager>, status: Option<Box<RawValue>>) -> Self {
        let text = |keys: &[&str]| object.str_at(keys).map(Text::from);
        let id = ObjectId {
            kind: Kind::of(&object).unwrap_or_default(),
            namespace: text(&["metadata", "namespace"]),
            name: text(&["metadata", "name"]).unwrap_or_default(),
        };
        Self {
            uid: text(&["metadata", "uid"]),
            resource_version: text(&["metadata", "resourceVersion"]),
            generation: object
                .at(&["metadata", "generation"])
                .and_then(Value::as_int),
            is_terminating: text(&["metadata", "deletionTimestamp"]).is_some(),
            last_applied_text: text(&["metadata", "annotations", LAST_APPLIED]),
            last_applied: OnceLock::new(),
            managers,
            status,
            body: body::of(&id.kind, object),
            id,
        }
    }

    pub(crate) fn from_value(object: Value) -> Self {
        let entries = object.items_at(&["metadata", "managedFields"]);
        let managers = entries.iter().filter_map(Manager::from_value).collect();
        let status = object
            .get("status")
            .and_then(|status| to_raw_value(&status.expose()).ok());
        Self::new(object, managers, status)
    }

    /// Gives an item of a list the kind that only the list states.
    pub(crate) fn of_kind(mut self, kind: &Kind) -> Self {
        if self.id.kind.name.is_empty() {
            self.id.kind = kind.clone();
            self.body = body::of(kind, self.body);
        }
        self
    }

    /// The body that client-side apply last sent.
    pub(crate) fn last_applied(&self) -> Option<&Value> {
        self.last_applied
            .get_or_init(|| Some(body::of(&self.id.kind, self.parse_last_applied()?)))
            .as_ref()
    }

    /// The keys that it sent as `stringData`.
    pub(crate) fn last_applied_plain_keys(&self) -> Option<Vec<Text>> {
        Some(string_data::keys_of(&self.parse_last_applied()?))
    }

    /// The `resourceVersion` that it sent, which few did.
    pub(crate) fn last_applied_version(&self) -> Option<Text> {
        let text = self.last_applied_text.as_ref()?;
        text.contains(r#""resourceVersion""#).then_some(())?;
        Preconditions::of(&self.parse_last_applied()?)?.resource_version
    }

    fn parse_last_applied(&self) -> Option<Value> {
        serde_json::from_str(self.last_applied_text.as_deref()?).ok()
    }

    /// What controllers report about it. This is evidence, and is never compared.
    pub(crate) fn status(&self) -> Value {
        self.status
            .as_ref()
            .and_then(|json| serde_json::from_str(json.get()).ok())
            .unwrap_or_default()
    }

    pub(crate) fn annotation(&self, key: &str) -> Option<&str> {
        self.body.str_at(&["metadata", "annotations", key])
    }

    pub(crate) fn label(&self, key: &str) -> Option<&str> {
        self.body.str_at(&["metadata", "labels", key])
    }
}

/// Most of an object's bytes are its `status` and its `managedFields`, which are seldom needed.
/// This leaves both as text.
impl<'de> Deserialize<'de> for LiveObject {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Parts {
            fields,
            managers,
            status,
        } = Parts::deserialize(deserializer)?;
        Ok(Self::new(Value::Map(fields), managers, status))
    }
}

/// An object or its metadata, with those two taken out.
#[derive(Default)]
struct Parts {
    fields: Map,
    managers: Vec<Manager>,
    status: Option<Box<RawValue>>,
}

impl<'de> Deserialize<'de> for Parts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Parts {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a Kubernetes object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut access: A) -> Result<Self, A::Error> {
        let mut fields = Vec::new();
        while let Some(key) = access.next_key::<Text>()? {
            match key.as_str() {
                "status" => self.status = access.next_value()?,
                "managedFields" => {
                    self.managers = access.next_value::<Option<_>>()?.unwrap_or_default()
                }
                "metadata" => {
                    let metadata: Self = access.next_value()?;
                    self.managers = metadata.managers;
                    fields.push((key, Value::Map(metadata.fields)));
                }
                _ => fields.push((key, access.next_value()?)),
            }
        }
        self.fields = fields.into();
        Ok(self)
    }
}
