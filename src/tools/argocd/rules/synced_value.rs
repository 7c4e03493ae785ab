//! After a server-side apply the record is our own render, which Argo CD's need not match.

use super::RenderedObject;
use crate::sift::{Answer, Drift, Rule, need};
use crate::tools::argocd::deployer::is_argo_cd;

pub(super) const RULE: Rule<super::RenderTest> = Rule::spurious(
    "synced-value",
    "Argo CD alone owns the field, so this is what it deployed: from another revision, with an \
     overridden parameter, or drawn at random.",
    applies,
);

fn applies(object: &RenderedObject, drift: &Drift<'_>) -> Answer {
    need(!object.has_own_record, "The record is Argo CD's own copy.")?;
    need(drift.field.after.is_some(), "The field is gone.")?;
    let owners = drift.owners();
    need(
        !owners.is_empty() && owners.iter().all(|owner| is_argo_cd(owner.manager)),
        "Argo CD is not its only owner.",
    )
}
