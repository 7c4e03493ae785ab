//! `--argocd`: what Argo CD's Applications have deployed, from the cluster alone.
//!
//! An Application lists its objects and keeps no content. So the record of each object comes from
//! the object itself: its last-applied annotation or, where there is none, its field owners.
//!
//! <https://argo-cd.readthedocs.io/en/stable/user-guide/diffing/>

mod application;
mod deployer;
mod destination;
mod ignore;
mod inventory;
pub(crate) mod jq;
mod record;
mod rules;
mod status;
mod tracking;

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::{Selection, Tool};
use crate::cluster::{Cluster, Clusters};
use crate::kubernetes::ObjectId;
use crate::model::Provider;
use crate::secrets::{Secrets, WithSecrets};
use crate::sift::About;
use crate::source::{
    Declarations, Deferred, Expansion, Rights, Roots, Source, SourceContext, Tree,
};
use crate::value::Text;

pub(super) const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";
const GROUP: &str = "argoproj.io";

pub(super) struct ArgoCd;

impl Tool for ArgoCd {
    fn describe(&self, selection: &Selection) -> Vec<String> {
        let namespace = selection.namespace();
        let within = namespace
            .map(|name| format!(" in {name}"))
            .unwrap_or_default();
        Vec::from_iter(
            selection
                .argocd
                .then(|| format!("Argo CD's Applications{within}")),
        )
    }

    fn select(&self, selection: &Selection, roots: &mut Roots) {
        if selection.argocd {
            let namespace = selection.namespace().map(Text::from);
            roots.recorded.push(Box::new(Applications { namespace }));
        }
    }

    /// An Application that a source declares is one object. What it deploys is not that source's.
    fn amend(&self, expansion: &mut Expansion, _: &Clusters, _: &Secrets) {
        let ids = expansion.objects.iter().map(|object| &object.declared.id);
        let declared = Vec::from_iter(ids.filter(|id| {
            id.kind.group() == GROUP && matches!(&*id.kind.name, "Application" | "ApplicationSet")
        }));
        if declared.is_empty() {
            return;
        }
        let deployers = expansion
            .objects
            .iter()
            .map(|object| object.declared.facts.declared_by.clone());
        let checked: HashSet<Text> = deployers
            .filter_map(|by| by.detail("application").map(Text::from))
            .collect();
        let unchecked = declared.iter().filter(|id| match &*id.kind.name {
            "Application" => !checked.contains(&id.name),
            _ => checked.is_empty(),
        });
        expansion.outcome.pass_over(
            "Argo CD Applications, whose deployed objects were not checked (see --argocd)",
            unchecked.count(),
        );
    }

    fn rules(&self) -> Vec<&'static About> {
        rules::all()
    }
}

/// The Applications in the run's own cluster.
#[derive(Clone)]
struct Applications {
    /// Limits them to those that are in this namespace, or deploy to it.
    namespace: Option<Text>,
}

impl Source for Applications {
    fn read(&self, _: &Tree, _: &SourceContext<'_>, _: &Secrets) -> Result<Declarations> {
        let mut found = Declarations::from_files(Vec::new());
        found.deferred.push(Box::new(self.clone()));
        Ok(found)
    }
}

impl Deferred for Applications {
    fn providers(&self) -> Vec<Option<Arc<Provider>>> {
        vec![None]
    }

    fn expand(
        self: Box<Self>,
        clusters: &Clusters,
        context: &SourceContext<'_>,
    ) -> WithSecrets<Expansion> {
        context.progress.begin("reading Argo CD's Applications", 0);
        let (cluster, mut expansion) = (&clusters.main.cluster, Expansion::default());
        // New Applications may deploy anywhere, so the roles for all of them span the cluster.
        expansion.rights.span_cluster = self.namespace.is_none();
        let applications = application::find(cluster, self.namespace.as_ref(), &mut expansion);
        inventory::declare(&clusters.main, &applications, &mut expansion);
        // The data of Secrets is noted when they are compared, and Argo CD marks nothing else.
        WithSecrets::gather(|_| expansion)
    }
}

/// The next run reads this object too, though no declaration asks for it.
fn grant(cluster: &Cluster, id: &ObjectId, verbs: &[&'static str], rights: &mut Rights) {
    let served = cluster.resolve(&id.kind).ok().flatten();
    let plural = served.map_or_else(|| id.kind.guess_plural(), |served| served.plural);
    rights.grant(id.namespace.as_ref(), id.kind.group(), &plural, verbs);
}
