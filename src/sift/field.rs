//! One difference in one object, as the rules of both comparisons see it.

use super::Evidence;
use crate::diff::{self, Difference};
use crate::kubernetes::{Kind, ObjectId, lists};
use crate::value::{Path, Side, Value};

pub(super) struct Field<'a> {
    pub id: &'a ObjectId,
    pub path: &'a Path,
    pub before: Option<&'a Value>,
    pub after: Option<&'a Value>,
    pub is_reorder: bool,
    /// The body that `before` is from.
    pub recorded: &'a Value,
    /// The body that `after` is from: the live one or the desired one.
    pub other: &'a Value,
    pub evidence: &'a dyn Evidence,
}

/// Two bodies of one object.
#[derive(Clone, Copy)]
pub(super) struct Bodies<'a> {
    pub id: &'a ObjectId,
    pub recorded: &'a Value,
    pub other: &'a Value,
}

impl<'a> Bodies<'a> {
    pub(super) fn differences(self, evidence: &dyn Evidence) -> Vec<Difference<'a>> {
        let kind = &self.id.kind;
        let keys = |list: &Path| {
            if is_built_in(kind, list) {
                lists::keys_of(kind, list)
            } else {
                evidence
                    .schema()
                    .ok()
                    .flatten()
                    .map(|schema| schema.keys_of(list))
                    .unwrap_or_default()
            }
        };
        diff::diff(self.recorded, self.other, &keys)
    }

    pub(super) fn field(
        self,
        difference: &'a Difference<'a>,
        evidence: &'a dyn Evidence,
    ) -> Field<'a> {
        let Self {
            id,
            recorded,
            other,
        } = self;
        let &Difference {
            ref path,
            before,
            after,
            is_reorder,
        } = difference;
        Field {
            id,
            path,
            before,
            after,
            is_reorder,
            recorded,
            other,
            evidence,
        }
    }
}

impl Field<'_> {
    pub(super) fn kind(&self) -> &Kind {
        &self.id.kind
    }

    /// This field in a third body, which is laid out like the one that `after` is from.
    pub(super) fn value_in<'b>(&self, body: &'b Value) -> Option<&'b Value> {
        self.path.follow(
            body,
            if self.after.is_some() {
                Side::After
            } else {
                Side::Before
            },
        )
    }

    pub(super) fn is_as_in(&self, body: &Value) -> bool {
        self.value_in(body) == self.after
    }

    /// Whether the field has one of Kubernetes' own types, as a custom resource's metadata has too.
    pub(super) fn is_built_in(&self) -> bool {
        is_built_in(self.kind(), self.path)
    }
}

fn is_built_in(kind: &Kind, path: &Path) -> bool {
    kind.is_built_in() || path.starts_with(&["metadata"])
}
