//! The least rights that checking some sources takes.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;

use super::compare::resolve_namespace;
use super::{PendingCluster, Run, Settings, expand, obstacles, validity};
use crate::cluster::{Cluster, Served};
use crate::kubernetes::{Kind, ObjectId};
use crate::model::Declared;
use crate::secrets::Secrets;
use crate::sift;
use crate::source::{Expansion, ManagedObject, Rights, apps};
use crate::tools;

pub(crate) fn rights(settings: &Settings, secrets: &Secrets, may_repair: bool) -> Result<Rights> {
    Run::start(settings, secrets, |run| {
        let pending = PendingCluster::start(run)?;
        let context = run.source_context(&pending.namespace);
        let mut declared = tools::load(&settings.selection, &context).hand_over(secrets)?;
        let mut clusters = pending.connect(run, &mut declared)?;
        let declared = apps::follow(declared, &mut clusters, &context).hand_over(secrets)?;
        let Expansion {
            objects,
            outcome,
            mut rights,
            ..
        } = expand(declared, &clusters, &context, secrets);
        rights.add(super::undeclared::rights(run, &clusters, &objects));
        let mut autoscalers = HashMap::new();
        let mut written = BTreeMap::<_, (_, BTreeSet<_>)>::new();
        for ManagedObject { mut declared, .. } in objects {
            let handle = clusters.of(declared.origin.provider.as_deref());
            let served = handle
                .cluster
                .resolve(&declared.id.kind)
                .unwrap_or_else(|failure| {
                    rights.problems.insert(failure.problem);
                    None
                });
            resolve_namespace(&mut declared.id, served.as_ref(), &handle.namespace);
            let plural =
                served.map_or_else(|| declared.id.kind.guess_plural(), |served| served.plural);
            let of_cluster = written.entry(handle.label.clone());
            let (_, namespaces) = of_cluster.or_insert((&handle.cluster, BTreeSet::new()));
            namespaces.extend(declared.id.namespace.clone());
            obstacles::add_rights(&mut rights, &declared, &plural);
            if declared.is_hook {
                continue;
            }
            add_object(
                &mut rights,
                &declared,
                &plural,
                settings.dry_run || may_repair,
            );
            let namespace = declared.id.namespace.as_ref();
            if let Some(revisions) = declared.id.kind.of_revisions().filter(|_| may_repair) {
                rights.grant(
                    namespace,
                    revisions.group(),
                    &revisions.guess_plural(),
                    &["list"],
                );
            }
            if may_scale(&declared.id) {
                let served = autoscalers.entry(handle.label.clone());
                for served in served.or_insert_with(|| custom_autoscalers(&handle.cluster)) {
                    rights.grant(namespace, served.kind.group(), &served.plural, &["list"]);
                }
            }
            for kind in settings.config.catalogue().naming_kinds(&declared.id.kind) {
                let served = handle
                    .cluster
                    .covers(&kind)
                    .ok()
                    .and_then(|()| handle.cluster.resolve(&kind).ok()?);
                // Most clusters serve few of these kinds, and the role names only those.
                if let Some(served) = served
                    .filter(|served| !served.kind.is_built_in() && declared.id.namespace.is_some())
                {
                    rights.grant(
                        declared.id.namespace.as_ref(),
                        kind.group(),
                        &served.plural,
                        &["list"],
                    );
                }
            }
        }
        for (cluster, namespaces) in written.values() {
            validity::grant_rights(&mut rights, cluster, namespaces.iter());
        }
        for (version, name) in tools::DEPLOYING_KINDS {
            let (cluster, kind) = (&clusters.main.cluster, Kind::new(version, name));
            let served = cluster
                .covers(&kind)
                .ok()
                .and_then(|()| cluster.resolve(&kind).ok()?);
            if let Some(served) = served {
                rights.grant(None, kind.group(), &served.plural, &["get"]);
            }
        }
        rights
            .problems
            .extend(outcome.unchecked.into_iter().map(|(problem, _)| problem));
        Ok(rights)
    })
}

fn may_scale(id: &ObjectId) -> bool {
    const SCALABLE: [&str; 4] = [
        "Deployment",
        "StatefulSet",
        "ReplicaSet",
        "ReplicationController",
    ];
    id.namespace.is_some() && (!id.kind.is_built_in() || SCALABLE.contains(&id.kind.name.as_str()))
}

fn custom_autoscalers(cluster: &Cluster) -> Vec<Served> {
    let (mut kinds, _) = cluster.namespaced_kinds();
    kinds.retain(|served| sift::is_autoscaler(&served.kind));
    kinds
}

fn add_object(rights: &mut Rights, object: &Declared, plural: &str, writes: bool) {
    let (kind, namespace) = (&object.id.kind, object.id.namespace.as_ref());
    rights.grant(namespace, kind.group(), plural, &["get", "list"]);
    if may_scale(&object.id) {
        rights.grant(
            namespace,
            "autoscaling",
            "horizontalpodautoscalers",
            &["list"],
        );
    }
    let recorded = object.recorded.as_ref().or(object.desired());
    for entitling in recorded.map_or(Vec::new(), |body| sift::kinds_that_entitle(kind, body)) {
        rights.grant(
            namespace,
            entitling.group(),
            &entitling.guess_plural(),
            &["list"],
        );
    }
    // Schemas need no rule: every user may read the OpenAPI documents.
    for resource in [
        "mutatingwebhookconfigurations",
        "mutatingadmissionpolicies",
        "mutatingadmissionpolicybindings",
    ] {
        rights.grant(None, "admissionregistration.k8s.io", resource, &["list"]);
    }
    if object.id.namespace.is_some() {
        rights.grant(namespace, "", "namespaces", &["get"]);
    }
    if kind.is("PersistentVolumeClaim") {
        rights.grant(None, "storage.k8s.io", "storageclasses", &["get"]);
    }
    if writes {
        rights.grant(namespace, kind.group(), plural, &["create", "patch"]);
    }
}
