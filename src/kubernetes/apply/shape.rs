//! Which lists and maps merge, and by which keys. Patches go by the `x-kubernetes-patch-…` markers
//! of a kind's schema, and server-side apply by its `x-kubernetes-list-…` and `-map-type`.
//! <https://kubernetes.io/docs/reference/using-api/server-side-apply/#merge-strategy>

use std::sync::Arc;

use crate::kubernetes::{Kind, LiveObject, Schema, lists};
use crate::value::{FieldPath, Item, KeyField, KeyPart, Step, Text, Value};

#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    pub live: &'a LiveObject,
    pub schema: Option<&'a Schema>,
}

/// The fields that identify an item. In a set there are none, and the item is its own key.
pub(super) struct Keys(pub Vec<KeyField>);

impl Keys {
    pub(super) fn of(&self, item: &Value) -> Vec<Text> {
        let text = |value: &Value| value.scalar_text().filter(|text| !text.is_empty());
        if self.0.is_empty() {
            return vec![text(item).unwrap_or_else(|| item.expose().to_string().into())];
        }
        let part = |field: &KeyField| {
            let given = item.get(&field.name).and_then(text);
            given.unwrap_or_else(|| field.default.clone())
        };
        self.0.iter().map(part).collect()
    }

    /// Whether nobody can tell which item this is.
    pub(super) fn are_hidden_in(&self, item: &Value) -> bool {
        let mut parts = self.0.iter().filter_map(|field| item.get(&field.name));
        item.is_opaque() || parts.any(Value::is_opaque)
    }

    /// The step to an item, which the live list has at `position`.
    pub(super) fn step_to(&self, item: &Value, position: Option<usize>) -> Step {
        let part = |(field, text): (&KeyField, Text)| KeyPart {
            name: field.name.clone(),
            is_default: text == field.default,
            text,
        };
        Step::Item(Arc::new(Item {
            before: position,
            after: position,
            key: self.0.iter().zip(self.of(item)).map(part).collect(),
        }))
    }
}

impl Shape<'_> {
    pub(super) fn kind(&self) -> &Kind {
        &self.live.id.kind
    }

    fn is_built_in(self, path: &FieldPath) -> bool {
        self.kind().is_built_in() || path.starts_with(&["metadata"])
    }

    /// Whether only `managedFields` can hint at how this place merges.
    pub(super) fn is_unknown(self, path: &FieldPath) -> bool {
        self.schema.is_none() && !self.is_built_in(path)
    }

    /// None for a list that a patch sends whole. A patch has one key at most, so it takes a TCP
    /// port and a UDP port with the same number for one.
    pub(super) fn patch_keys(self, list: &FieldPath) -> Option<Keys> {
        let is_unmarked = matches!(
            list.last_field(),
            Some("claims" | "validationActions" | "volumeLifecycleModes")
        );
        if is_unmarked || !self.kind().is_built_in() {
            return None;
        }
        let mut keys = self.apply_keys(list)?;
        keys.0.truncate(1);
        Some(keys)
    }

    /// Whether a patch that touches this map also removes every field that it does not declare.
    pub(super) fn retains_keys(self, map: &FieldPath) -> bool {
        self.kind().is("Deployment") && map.is(&["spec", "strategy"])
            || map.ends_with(&["spec", "volumes", "[]"])
            || map.ends_with(&["spec", "resourceClaims", "[]"])
    }

    pub(super) fn is_patched_whole(self, map: &FieldPath) -> bool {
        self.kind().is("PodDisruptionBudget") && map.is(&["spec", "selector"])
    }

    /// None for a list that is atomic.
    pub(super) fn apply_keys(self, list: &FieldPath) -> Option<Keys> {
        let (keys, is_set) = match self.schema {
            _ if self.is_built_in(list) => self.built_in_keys(list),
            Some(schema) => (schema.keys_of(list), schema.is_unordered(list)),
            None => (self.owned_keys(list).unwrap_or_default(), false),
        };
        (is_set || !keys.is_empty()).then_some(Keys(keys))
    }

    fn built_in_keys(self, list: &FieldPath) -> (Vec<KeyField>, bool) {
        const SETS: [&[&str]; 4] = [
            &["spec", "podCIDRs"],
            &["spec", "validationActions"],
            &["spec", "volumeLifecycleModes"],
            &["metadata", "finalizers"],
        ];
        // Their items are told apart by name, but not by the server.
        let is_atomic = list.is(&["imagePullSecrets"])
            || list.is(&["spec", "versions"])
            || list.is(&["spec", "variables"]) && self.kind().is("MutatingAdmissionPolicy");
        let mut keys = lists::keys_of(self.kind(), list);
        keys.retain(|_| !is_atomic);
        (keys, SETS.iter().any(|set| list.ends_with(set)))
    }

    fn owned_keys(self, list: &FieldPath) -> Option<Vec<KeyField>> {
        let managers = self.live.managers.iter();
        let mut leaves = managers.flat_map(|manager| manager.leaves());
        let leaf = leaves.find(|leaf| leaf.len() > list.len() && list.contains(leaf))?;
        let Step::Item(item) = &leaf.steps()[list.len()] else {
            return None;
        };
        let field = |part: &KeyPart| KeyField {
            name: part.name.clone(),
            default: lists::default_of_key(&part.name).into(),
        };
        Some(item.key.iter().map(field).collect())
    }

    /// Whether server-side apply replaces this map, and gives it one owner.
    pub(super) fn is_atomic(self, map: &FieldPath) -> bool {
        const ENDS: &[&[&str]] = &[
            &["backend", "resource"],
            &["configMapKeyRef"],
            &["dataSource"],
            &["defaultBackend", "resource"],
            &["fieldRef"],
            &["fileKeyRef"],
            &["imagePullSecrets", "[]"],
            &["labelSelector"],
            &["matchConstraints"],
            &["matchResources"],
            &["namespaceSelector"],
            &["nodeAffinity", "required"],
            &[
                "nodeAffinity",
                "requiredDuringSchedulingIgnoredDuringExecution",
            ],
            &["nodeSelector"],
            &["nodeTopology"],
            &["objectSelector"],
            &["ownerReferences", "[]"],
            &["paramKind"],
            &["paramRef"],
            &["podSelector"],
            &["resourceFieldRef"],
            &["roleRef"],
            &["scaleTargetRef"],
            &["scopeSelector"],
            &["secretKeyRef"],
            &["secretRef"],
            &["secrets", "[]"],
            &["selector"],
            &["service", "port"],
            &["variables", "[]"],
        ];
        if !self.is_built_in(map) {
            return self.schema.is_some_and(|schema| schema.is_atomic_map(map));
        }
        ENDS.iter().any(|end| map.ends_with(end))
            || map.last_field().is_some_and(|it| it.ends_with("SecretRef"))
    }
}
