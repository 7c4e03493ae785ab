//! The least rights that checking some sources takes.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::objects::settle_namespace;
use super::{Run, Settings, Survey};
use crate::cluster::records;
use crate::finding::Problem;
use crate::helm::Driver;
use crate::sources::Declared;
use crate::value::{Secrets, Text};

/// Verbs by API group and resource.
pub(crate) type Rules = BTreeMap<(Text, Text), BTreeSet<&'static str>>;

#[derive(Default)]
pub(crate) struct Needs {
    /// By namespace; none stands for the whole cluster.
    pub rules: BTreeMap<Option<Text>, Rules>,
    /// Why the rules may be incomplete.
    pub problems: BTreeSet<Problem>,
}

impl Needs {
    fn add(
        &mut self,
        namespace: Option<&Text>,
        group: &str,
        resource: &str,
        verbs: &[&'static str],
    ) {
        self.rules
            .entry(namespace.cloned())
            .or_default()
            .entry((group.into(), resource.into()))
            .or_default()
            .extend(verbs);
    }
}

pub(crate) fn needs(settings: &Settings, secrets: &Secrets) -> Result<Needs> {
    let run = Run::new(settings, secrets)?;
    let (surveys, _) = run.survey()?;
    let mut needs = Needs::default();
    for Survey {
        site,
        objects,
        releases,
    } in surveys
    {
        // New releases may appear anywhere, so the roles for all of them span the cluster.
        let spans_cluster =
            settings.selection.all_releases && settings.selection.namespace.is_none();
        let mut stores: Vec<_> = releases
            .iter()
            .map(|seen| (Some(seen.namespace.clone()), seen.driver))
            .collect();
        if settings.selection.all_releases && releases.is_empty() {
            stores.push((
                Some(site.namespace.clone()),
                Driver::from_environment().unwrap_or(Driver::Secret),
            ));
        }
        for seen in releases
            .iter()
            .filter(|seen| seen.must_exist && seen.head.is_none())
        {
            let cause = format!(
                "there is no record of the release {}/{}",
                seen.namespace, seen.name
            );
            needs
                .problems
                .insert(Problem::new(cause, "Check its name with `helm list -A`."));
        }
        for (namespace, driver) in stores {
            let plural = records::kind_of(driver)?.guess_plural();
            needs.add(
                namespace.as_ref().filter(|_| !spans_cluster),
                "",
                &plural,
                &["list"],
            );
        }
        for mut object in objects {
            let served = site
                .cluster
                .resolve(&object.id.kind)
                .unwrap_or_else(|failure| {
                    needs.problems.insert(failure.problem);
                    None
                });
            settle_namespace(&mut object.id, served.as_ref(), &site.namespace);
            let plural =
                served.map_or_else(|| object.id.kind.guess_plural(), |served| served.plural);
            add_object(
                &mut needs,
                &object,
                &plural,
                spans_cluster,
                settings.dry_run,
            );
        }
    }
    needs.problems.extend(
        run.ledger
            .outcome()
            .unchecked
            .drain(..)
            .map(|(problem, _)| problem),
    );
    Ok(needs)
}

fn add_object(
    needs: &mut Needs,
    object: &Declared,
    plural: &str,
    spans_cluster: bool,
    dry_run: bool,
) {
    let (kind, namespace) = (
        &object.id.kind,
        object.id.namespace.as_ref().filter(|_| !spans_cluster),
    );
    needs.add(namespace, kind.group(), plural, &["get", "list"]);
    let may_scale = !kind.is_built_in()
        || [
            "Deployment",
            "StatefulSet",
            "ReplicaSet",
            "ReplicationController",
        ]
        .contains(&kind.name.as_str());
    if may_scale && object.id.namespace.is_some() {
        needs.add(
            namespace,
            "autoscaling",
            "horizontalpodautoscalers",
            &["list"],
        );
    }
    // Schemas need no rule: every user may read the OpenAPI documents.
    for resource in [
        "mutatingwebhookconfigurations",
        "mutatingadmissionpolicies",
        "mutatingadmissionpolicybindings",
    ] {
        needs.add(None, "admissionregistration.k8s.io", resource, &["list"]);
    }
    if object.id.namespace.is_some() {
        needs.add(namespace, "", "namespaces", &["get"]);
    }
    if dry_run {
        needs.add(namespace, kind.group(), plural, &["create", "patch"]);
    }
}
