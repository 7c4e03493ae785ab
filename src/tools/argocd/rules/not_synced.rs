//! A field that our render has and the live object lacks has no owner to say why.

use super::RenderedObject;
use crate::model::Provenance;
use crate::sift::{Answer, Drift, Rule, need};
use crate::tools::argocd::status::Standing;

pub(super) const RULE: Rule<super::RenderTest> = Rule::unknown(
    "not-synced",
    "The repository has this field, and nothing shows that Argo CD deployed it: the Application is \
     behind, or misses nothing here. `argocd app diff` settles it.",
    applies,
);

fn applies(object: &RenderedObject, drift: &Drift<'_>) -> Answer {
    need(!object.has_own_record, "The record is Argo CD's own copy.")?;
    need(drift.field.after.is_none(), "The field is there.")?;
    let is_applied = matches!(drift.declared.provenance, Provenance::State);
    need(
        object.standing == Some(Standing::Same)
            || object.standing == Some(Standing::Behind) && !is_applied,
        "Argo CD has synced the revision that declares it.",
    )
}
