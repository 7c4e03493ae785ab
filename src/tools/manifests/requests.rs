//! What an object's annotations ask of the tool that applies it, if that is Flux, Argo CD or kapp.
//!
//! <https://fluxcd.io/flux/components/kustomize/kustomizations/>
//! <https://argo-cd.readthedocs.io/en/stable/user-guide/sync-options/>

use crate::value::Value;

/// Flux takes a label for an annotation, and a word in any case.
pub(crate) fn asks_flux(body: &Value, name: &str, word: &str) -> bool {
    let key = format!("kustomize.toolkit.fluxcd.io/{name}");
    ["annotations", "labels"]
        .into_iter()
        .filter_map(|map| body.str_at(&["metadata", map, &key]))
        .any(|text| text.eq_ignore_ascii_case(word))
}

fn mentions(body: &Value, annotation: &str, words: &str) -> bool {
    let text = body.str_at(&["metadata", "annotations", annotation]);
    text.is_some_and(|text| text.contains(words))
}

const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";

/// Whether it is recreated where an update is refused.
pub(crate) fn is_forced(body: &Value) -> bool {
    asks_flux(body, "force", "enabled")
        || mentions(body, SYNC_OPTIONS, "Force=true")
        || mentions(body, "kapp.k14s.io/update-strategy", "replace")
}

/// Whether it stays in the cluster once it has left the manifests.
pub(crate) fn is_never_pruned(body: &Value) -> bool {
    asks_flux(body, "prune", "disabled")
        || is_paused(body)
        || mentions(body, SYNC_OPTIONS, "Prune=false")
        || mentions(body, "kapp.k14s.io/delete-strategy", "orphan")
}

/// Whether Flux does not write it once it exists.
pub(crate) fn is_never_updated(body: &Value) -> bool {
    asks_flux(body, "ssa", "IfNotPresent") || is_paused(body)
}

/// Whether Flux neither writes nor deletes it. The live object can ask this too.
pub(crate) fn is_paused(body: &Value) -> bool {
    asks_flux(body, "ssa", "Ignore") || asks_flux(body, "reconcile", "disabled")
}

/// Whether Flux leaves the fields that kubectl has added, which it otherwise removes.
pub(crate) fn keeps_additions(body: &Value) -> bool {
    asks_flux(body, "ssa", "Merge") || is_never_updated(body)
}
