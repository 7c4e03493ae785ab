//! The dry run that a deployer makes before a server-side apply.
//!
//! It has not taken over its older entries or anyone else's by then. What those own stays in the
//! result, so the server may refuse the dry run of a write that it would accept.

use std::borrow::Cow;

use super::Failure;
use super::write::{Write, schema};
use crate::kubernetes::Manager;
use crate::kubernetes::apply::{self, Method, Standing};
use crate::sift::{Pair, Role};

impl Write<'_> {
    /// None if the deployer makes no dry run of this write, or that has the same result.
    pub(crate) fn rehearsal<'a>(&'a self, pair: Pair<'a>) -> Option<Write<'a>> {
        if self.is_idle || self.old.is_none() || !pair.deployer.rehearses(pair) {
            return None;
        }
        // Its conflicts are in the strategy.
        let standing = |manager: &Manager| Standing {
            is_own: manager.applies_server_side() && pair.role(manager) == Role::Deployer,
            is_rival: false,
        };
        let method = Method::ServerSide {
            record: pair.declared.recorded.as_ref(),
            standing: &standing,
            name: None,
        };
        let (plain_keys, schema) = (&pair.declared.plain_keys, schema(pair));
        let applied = apply::apply(method, &self.sent, plain_keys, pair.live, schema.as_deref());
        (applied.body != *self.result).then(|| Write {
            sent: Cow::Borrowed(&self.sent),
            result: Cow::Owned(applied.body),
            refusals: Vec::new(),
            ..*self
        })
    }
}

impl Failure {
    pub(crate) fn in_rehearsal(self) -> Self {
        let reason = format!(
            "{} Only the dry run in the deploy's preview keeps the old value, so a deploy that \
             skips its preview works.",
            self.reason
        );
        Self { reason, ..self }
    }
}
