//! A `uid` or a `resourceVersion` in the code, as an object has that was exported from a cluster.
//! The server takes a write with either only if the live object has the same.

use super::{Kind, LiveObject};
use crate::value::{Text, Value};

#[derive(Clone, PartialEq)]
pub(crate) struct Preconditions {
    pub uid: Option<Text>,
    pub resource_version: Option<Text>,
}

impl Preconditions {
    /// Takes an object as it was written, and not its body. Few objects have any.
    pub(crate) fn of(object: &Value) -> Option<Box<Self>> {
        // Any other text is a placeholder, for which the pipeline may put the right one.
        let is_literal = |text: &&str| text.bytes().all(|it| it.is_ascii_hexdigit() || it == b'-');
        let stated = |field| object.str_at(&["metadata", field]).filter(is_literal);
        let uid = stated("uid").map(Text::from);
        // To the server, version 0 is none.
        let version = stated("resourceVersion").filter(|it| *it != "0");
        let resource_version = version.map(Text::from);
        (uid.is_some() || resource_version.is_some()).then(|| {
            Box::new(Self {
                uid,
                resource_version,
            })
        })
    }

    /// The first field of the metadata in which the live object is known to differ.
    pub(crate) fn unmet_by(&self, live: &LiveObject) -> Option<&'static str> {
        let differs = |stated: &Option<Text>, held: &Option<Text>| {
            stated.is_some() && held.is_some() && stated != held
        };
        if differs(&self.resource_version, &live.resource_version) {
            return Some("resourceVersion");
        }
        differs(&self.uid, &live.uid).then_some("uid")
    }
}

impl Kind {
    /// Whether the server is known to refuse an update that clears the `resourceVersion`.
    pub(crate) fn needs_version_to_update(&self) -> bool {
        !self.is_built_in() || self.is("CustomResourceDefinition") || self.is("PodDisruptionBudget")
    }
}
