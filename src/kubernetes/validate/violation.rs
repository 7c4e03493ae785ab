//! One thing that the API server objects to, in the classes that its own messages use.

use std::sync::Arc;

use crate::kubernetes::{Kind, lists};
use crate::value::{FieldPath, Item, KeyField, KeyPart, Side, Step, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fault {
    UnknownField,
    WrongType,
    Null,
    Required,
    Invalid,
    /// An empty text, where that is not the same as none.
    Empty,
    Unsupported,
    Duplicate,
    Forbidden,
    TooLong,
    NotFound,
    /// Of a definition, in CEL.
    Rule,
    /// The same, of a rule that compares with the old value.
    Transition,
    Policy,
    /// Of a workload that is valid itself.
    InPods,
    /// A pod has what its namespace forbids.
    Unsafe,
    /// A pod lacks what its namespace demands.
    Unhardened,
}

pub(crate) struct Violation {
    pub path: FieldPath,
    pub(super) fault: Fault,
    /// What should be so. It never holds a value of the object.
    pub(super) detail: String,
    /// The words of the rule or the policy, which are the cluster's and not ours.
    pub quote: Option<String>,
    /// Whether the code alone would pass, and only what the deploy keeps of the live object breaks it.
    pub is_from_merge: bool,
}

impl Violation {
    pub(super) fn new(path: &FieldPath, fault: Fault, detail: impl Into<String>) -> Self {
        Self {
            path: path.clone(),
            fault,
            detail: detail.into(),
            quote: None,
            is_from_merge: false,
        }
    }

    /// Names the items on its path as reports do, so that it can be followed in any other view.
    pub(super) fn keyed(mut self, kind: &Kind, body: &Value) -> Self {
        let mut keyed = FieldPath::default();
        for step in self.path.steps() {
            let list = keyed
                .follow(body, Side::After)
                .filter(|_| kind.is_built_in());
            let item = match (step, list) {
                (Step::Item(item), Some(Value::List(items))) => {
                    keyed_item(items, item.position(), &lists::keys_of(kind, &keyed))
                }
                _ => None,
            };
            keyed.push(item.unwrap_or_else(|| step.clone()));
        }
        self.path = keyed;
        self
    }

    pub(crate) fn place(&self) -> String {
        self.path.spell(str::to_owned)
    }

    /// What the server says, without the value.
    pub(crate) fn complaint(&self) -> String {
        let (place, detail) = (self.place(), &self.detail);
        let class = match self.fault {
            Fault::UnknownField => "unknown field",
            Fault::WrongType | Fault::Null => "wrong type",
            Fault::Required => "Required value",
            Fault::Invalid | Fault::InPods | Fault::Empty | Fault::Rule | Fault::Transition => {
                "Invalid value"
            }
            Fault::Unsupported => "Unsupported value",
            Fault::Duplicate => "Duplicate value",
            Fault::Forbidden => "Forbidden",
            Fault::TooLong => "Too long",
            Fault::NotFound => "Not found",
            Fault::Policy | Fault::Unsafe | Fault::Unhardened => "",
        };
        let parts = [place.as_str(), class, detail];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(": ")
    }

    /// Whether the object is stored, and only the pods that it makes are refused.
    pub(crate) fn is_of_pods(&self) -> bool {
        match self.fault {
            Fault::Policy | Fault::Unsafe | Fault::Unhardened => {
                self.path.fields().any(|name| name == "template")
            }
            fault => fault == Fault::InPods,
        }
    }

    /// Whether it may be for want of something that mutating admission would fill in.
    pub(crate) fn may_be_mended(&self) -> bool {
        use Fault::{InPods, NotFound, Policy, Required, Rule, Unhardened};
        matches!(
            self.fault,
            Required | NotFound | InPods | Rule | Policy | Unhardened
        )
    }

    pub(crate) fn is_of_copy(&self) -> bool {
        self.detail == super::LAST_APPLIED_IS_TOO_LONG
    }

    pub(crate) fn cure(&self) -> &'static str {
        match self.fault {
            _ if self.is_from_merge => {
                "The code alone is valid, but the deploy merges it with what the live object has. \
                 Remove that from the live object first."
            }
            Fault::UnknownField => "Correct its name or its indentation, or remove it.",
            Fault::Required => "Add it.",
            Fault::Empty | Fault::Null => "Leave it out, or give it a value.",
            Fault::Duplicate => "Remove or rename one of them.",
            Fault::Forbidden => "Remove it, or change what rules it out.",
            Fault::TooLong if self.is_of_copy() => "Apply it server-side.",
            Fault::TooLong => "Make it smaller.",
            Fault::Policy => "Meet the policy, or have its binding leave this object out.",
            Fault::Transition => {
                "Keep the live value, give the object another name, or delete it before the deploy."
            }
            Fault::Unsafe | Fault::Unhardened => {
                "Change the pod, or the namespace's label pod-security.kubernetes.io/enforce."
            }
            _ => "Correct it in the code.",
        }
    }
}

/// None unless the key tells this item from all others.
fn keyed_item(items: &[Value], position: usize, fields: &[KeyField]) -> Option<Step> {
    let part = |field: &KeyField| {
        let given = items.get(position)?.get(&field.name);
        let text = given.and_then(Value::scalar_text);
        let text = text.unwrap_or_else(|| field.default.clone());
        (!text.is_empty()).then(|| KeyPart {
            name: field.name.clone(),
            is_default: text == field.default,
            text,
        })
    };
    let item = Item {
        before: Some(position),
        after: Some(position),
        key: fields.iter().map(part).collect::<Option<_>>()?,
    };
    let has_key = |other: &&Value| item.has_key(|name| other.get(name)?.scalar_text());
    (items.iter().filter(has_key).count() == 1).then(|| Step::Item(Arc::new(item)))
}
