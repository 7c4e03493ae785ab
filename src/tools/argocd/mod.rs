//! What Argo CD's Applications deploy.
//!
//! `controller` renders an Application or an ApplicationSet from the repository. `inventory` serves
//! `--argocd`, and needs no repository: an Application lists its objects and keeps no content, so the
//! record of each comes from the object itself, from its last-applied annotation or else its field
//! owners. `deployed` joins the two.
//!
//! <https://argo-cd.readthedocs.io/en/stable/user-guide/diffing/>

mod application;
mod chance;
mod controller;
mod deployed;
mod deployer;
mod destination;
mod glob;
mod ignore;
mod installation;
mod inventory;
pub(crate) mod jq;
mod record;
mod render;
mod rendered;
mod rules;
pub(crate) mod set;
mod starts;
mod status;
mod sync;
mod tracking;

use std::sync::Arc;

use anyhow::Result;

use super::helm::engine::keep::Keeping;
use super::{Hotfix, Proposal, Selection, Tool};
use crate::cluster::{Cluster, Clusters};
use crate::kubernetes::ObjectId;
use crate::model::Provider;
use crate::secrets::{Secrets, WithSecrets};
use crate::sift::About;
use crate::source::{
    Declarations, Deferred, Expansion, Namespaces, Rights, Roots, Source, SourceContext, Tree,
};
use crate::value::Value;
use controller::Controllers;

pub(super) const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";
const GROUP: &str = "argoproj.io";

pub(super) struct ArgoCd;

impl Tool for ArgoCd {
    fn describe(&self, selection: &Selection) -> Vec<String> {
        let all = format!(
            "Argo CD's Applications{}",
            selection.namespace_scope().describe()
        );
        Vec::from_iter(selection.argocd.then_some(all))
    }

    fn is_from_repository(&self, selection: &Selection) -> bool {
        selection.argocd
    }

    fn select(&self, selection: &Selection, roots: &mut Roots) {
        roots.following.controllers.push(&Controllers);
        if selection.argocd {
            let scope = selection.namespace_scope();
            (roots.following.from_cluster).push((&Controllers, scope.clone()));
            roots.recorded.push(Box::new(Applications { scope }));
        }
    }

    fn amend(&self, expansion: &mut Expansion, clusters: &Clusters, _: &Secrets) {
        deployed::amend(expansion, &clusters.main);
    }

    fn keep<'a>(
        &self,
        hotfixes: &'a [Hotfix<'a>],
        context: &'a SourceContext<'a>,
        secrets: &'a Secrets,
    ) -> Vec<Proposal<'a>> {
        render::keep::propose(hotfixes, &Keeping::new(context, secrets))
    }

    fn rules(&self) -> Vec<&'static About> {
        rules::all()
    }
}

/// The Applications in the run's own cluster.
#[derive(Clone)]
struct Applications {
    /// Limits them to those that are in these namespaces, or deploy to them.
    scope: Namespaces,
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
        expansion.rights.span_cluster = self.scope.only.is_empty();
        let applications = application::find(cluster, &self.scope, &mut expansion);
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

/// `sources`, or else `source`. With the hydrator, what is synced is rendered from `drySource`.
fn sources_of(spec: &Value) -> &[Value] {
    let one = spec
        .at(&["sourceHydrator", "drySource"])
        .or(spec.get("source"));
    match spec.items_at(&["sources"]) {
        [] => one
            .filter(|it| !it.is_blank())
            .map_or(&[], std::slice::from_ref),
        several => several,
    }
}

/// <https://www.rfc-editor.org/rfc/rfc7386>
fn merge_patch(value: &mut Value, patch: &Value) {
    let Value::Map(edits) = patch else {
        return value.clone_from(patch);
    };
    let mut fields = value.as_map_mut().map(std::mem::take).unwrap_or_default();
    for (key, edit) in edits.iter() {
        match edit {
            Value::Null => drop(fields.remove(key)),
            _ => merge_patch(fields.entry(key), edit),
        }
    }
    *value = Value::Map(fields);
}
