//! What the deployer is known to have sent for a field that it still owns.
//!
//! The API server records who owns a field before admission runs. So when the deployer owns a field
//! that differs from the record, there are two stories: the deployer sent the declared value and
//! the cluster changed it on the way in, or something else was sent under the deployer's name.
//! Ownership cannot tell them apart. Only a note of what was sent can, and each tool keeps its own.
//!
//! Say that the code has `image: web:1`, the cluster has `mirror/web:1`, and `kubectl apply` owns
//! the image. If the last-applied annotation says `web:1`, admission did it
//! (`tests/cases/objects/admission-rewrites-image.yaml`). If it says `mirror/web:1`, someone
//! applied an edited copy (`edited-copy-applied.yaml`). A server-side apply leaves no such note.
//!
//! <https://kubernetes.io/docs/reference/using-api/server-side-apply/#field-management>

use crate::kubernetes::{Owner, fields};
use crate::sift::Drift;
use crate::value::{Side, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LastWrite {
    AsDeclared,
    /// Another value than the declared one, such as an edited copy's or a failed deploy's.
    Other,
    /// Nothing says what was sent.
    Unrecorded,
}

impl Drift<'_> {
    /// Whether `owner` itself sent a field that is not declared.
    ///
    /// What admission adds has no owner, unless it lands inside an atomic field. The only other
    /// thing that a writer owns without having sent it is a default. The server fills those in for
    /// an Update and not for an Apply, and no default is a list item or a key of a map of text.
    pub(crate) fn is_addition_sent_by(&self, owner: Owner<'_>) -> bool {
        let field = &self.field;
        let may_be_default = field.path.last_field().is_some()
            && !fields::is_free_text(field.kind(), field.path)
            && !owner.manager.applies_server_side();
        field.before.is_none() && !owner.extent.is_atomic() && !may_be_default
    }

    /// Whether another body has what is declared. Items without keys are compared with their list.
    pub(crate) fn is_as_declared_in(&self, body: &Value) -> bool {
        let path = self.field.path.up_to_item(|item| item.key.is_empty());
        path.follow(body, Side::Before) == path.follow(self.field.recorded, Side::Before)
    }
}
