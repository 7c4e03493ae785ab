//! `--exclude-namespace`, for the sources that name their objects themselves.

use crate::cluster::Clusters;
use crate::kubernetes::ObjectId;
use crate::model::Subject;
use crate::source::{Expansion, Namespaces};

pub(super) fn drop(namespaces: &Namespaces, clusters: &Clusters, all: &mut Expansion) {
    let is_excluded = |id: &ObjectId| {
        let namespace = id.namespace.as_ref().unwrap_or(&clusters.main.namespace);
        id.kind.seems_namespaced() && namespaces.excludes(namespace)
    };
    let Expansion {
        objects, outcome, ..
    } = all;
    let dropped = objects.extract_if(.., |it| is_excluded(&it.declared.id));
    outcome.pass_over("objects in excluded namespaces", dropped.count());
    outcome.findings.retain(|it| !is_excluded(&it.subject.id));
    let is_out = |it: &Option<Subject>| it.as_ref().is_some_and(|it| is_excluded(&it.id));
    outcome.unchecked.retain(|(_, subject)| !is_out(subject));
    outcome.unforeseen.retain(|(_, subject)| !is_out(subject));
}
