//! Whether a check looked in the right place, and at anything at all.

use std::collections::HashSet;

use crate::cluster::{ClusterHandle, Clusters};
use crate::kubernetes::Kind;
use crate::model::{Comparison, Edit, Outcome, Problem};
use crate::source::ManagedObject;
use crate::value::Text;

/// The deployed objects that name no namespace, and so are looked for in the default one.
pub(super) struct Unplaced<'a> {
    handle: &'a ClusterHandle,
    objects: Vec<(Kind, Text)>,
}

impl<'a> Unplaced<'a> {
    pub(super) fn among(objects: &[ManagedObject], clusters: &'a Clusters) -> Self {
        let objects = objects
            .iter()
            .map(|object| &object.declared)
            .filter(|declared| declared.id.namespace.is_none() && declared.recorded.is_some())
            .filter(|declared| declared.origin.provider.is_none() && !declared.is_hook)
            .map(|declared| (declared.id.kind.clone(), declared.id.name.clone()));
        Self {
            handle: &clusters.main,
            objects: objects.collect(),
        }
    }

    /// A hint, if every one of them is missing.
    pub(super) fn hint(&self, outcome: &Outcome) -> Option<String> {
        let ClusterHandle {
            cluster, namespace, ..
        } = self.handle;
        let missing = outcome.findings.iter().filter(|finding| {
            (finding.comparison, finding.edit) == (Comparison::Drift, Edit::Removed)
                && finding.path.is_empty()
                && finding.verdict.is_open()
                && finding.subject.id.namespace.as_ref() == Some(namespace)
        });
        let missing: HashSet<(&Kind, &Text)> = missing
            .map(|finding| (&finding.subject.id.kind, &finding.subject.id.name))
            .collect();
        // An object whose kind is gone is in no other namespace either.
        let has_namespace = |kind| {
            let served = cluster.resolve(kind).ok().flatten();
            served.is_some_and(|served| served.is_namespaced)
        };
        let objects = self.objects.iter();
        let mut objects = objects.filter(|(kind, _)| has_namespace(kind)).peekable();
        let are_all_missing = !missing.is_empty()
            && objects.peek().is_some()
            && objects.all(|(kind, name)| missing.contains(&(kind, name)));
        are_all_missing.then(|| {
            format!(
                "Every object that names no namespace is missing from {namespace}. If they were \
                 deployed to another, name it with --namespace."
            )
        })
    }
}

/// A run that compared nothing has not shown that anything is clean.
pub(super) fn nothing_checked(outcome: &Outcome) -> Option<Problem> {
    let is_idle = outcome.objects + outcome.releases == 0
        && outcome.findings.is_empty()
        && outcome.unchecked.is_empty();
    is_idle.then(|| {
        Problem::new(
            "the sources hold no Kubernetes object or release to check",
            "Check that they are the right ones, and that they have been deployed.",
        )
    })
}
