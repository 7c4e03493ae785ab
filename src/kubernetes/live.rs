//! An object as the API server holds it.

use std::fmt;
use std::sync::OnceLock;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::body::{self, LAST_APPLIED};
use super::{Kind, Manager, ObjectId};
use crate::value::{Map, Text, Value};

#[derive(Default)]
pub(crate) struct LiveObject {
    pub id: ObjectId,
    pub body: Value,
    pub uid: Option<Text>,
    pub resource_version: Option<Text>,
    pub generation: Option<i64>,
    pub is_terminating: bool,
    /// Empty if the object has lost its `managedFields`, or a dump left them out.
    pub managers: Vec<Manager>,
    last_applied_text: Option<Text>,
    last_applied: OnceLock<Option<Value>>,
}

impl LiveObject {
    fn new(object: Value, managers: Vec<Manager>) -> Self {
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
            body: body::of(&id.kind, object),
            id,
        }
    }

    pub(crate) fn from_value(object: Value) -> Self {
        let entries = object.items_at(&["metadata", "managedFields"]);
        let managers = entries.iter().filter_map(Manager::from_value).collect();
        Self::new(object, managers)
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
        let parse = || serde_json::from_str(self.last_applied_text.as_deref()?).ok();
        self.last_applied
            .get_or_init(|| Some(body::of(&self.id.kind, parse()?)))
            .as_ref()
    }

    pub(crate) fn annotation(&self, key: &str) -> Option<&str> {
        self.body.str_at(&["metadata", "annotations", key])
    }

    pub(crate) fn label(&self, key: &str) -> Option<&str> {
        self.body.str_at(&["metadata", "labels", key])
    }
}

/// Most of an object's bytes are its `status`, which is never needed, and its `managedFields`,
/// which seldom are. This skips the first and leaves the second as text.
impl<'de> Deserialize<'de> for LiveObject {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Parts { fields, managers } = Parts::deserialize(deserializer)?;
        Ok(Self::new(Value::Map(fields), managers))
    }
}

/// An object or its metadata, with `managedFields` taken out.
#[derive(Default)]
struct Parts {
    fields: Map,
    managers: Vec<Manager>,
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
                "status" => drop(access.next_value::<IgnoredAny>()?),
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
