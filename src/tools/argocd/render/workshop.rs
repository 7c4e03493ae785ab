//! What reading an Application or an ApplicationSet has at hand.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::kubernetes::Kind;
use crate::model::Problem;
use crate::source::Trust;
use crate::source::apps::{App, Files, Reference, Unread, View};
use crate::tools::argocd::chance::Draws;
use crate::tools::argocd::installation::{self, Installation};
use crate::tools::helm::engine::{Capabilities, Renderer, Unrecorded};
use crate::value::{Text, Value};

/// The Helm that Argo CD ships.
pub(super) const HELM_MAJOR: u32 = 3;
/// What a chart is told if no cluster can say. Helm's own default depends on how it was built.
pub(super) const USUAL_KUBERNETES: &str = "1.34.0";

/// What all the Applications of a run share.
pub(in crate::tools::argocd) struct Shared {
    pub renderer: Renderer,
    pub installation: Installation,
    pub draws: Draws,
}

pub(in crate::tools::argocd) struct Workshop<'a> {
    pub view: &'a View<'a>,
    pub shared: Arc<Shared>,
    /// The namespace of Argo CD's own objects.
    home: Text,
}

impl<'a> Workshop<'a> {
    pub(in crate::tools::argocd) fn new(app: &App, view: &'a View<'a>) -> Self {
        let context = view.context;
        Self {
            view,
            shared: view.shared(|| Shared {
                renderer: Renderer::new(context.runtime.clone(), context.trust.clone()),
                installation: Installation::default(),
                draws: Draws::default(),
            }),
            home: (app.id.namespace.clone()).unwrap_or_else(|| context.namespace.clone()),
        }
    }

    /// The repository of a source or a generator, which names its revision under this key.
    pub(in crate::tools::argocd) fn files(
        &self,
        settings: &Value,
        key: &str,
    ) -> Result<Files, Unread> {
        let revision = settings.get(key).and_then(Value::scalar_text);
        let reference = match revision.as_deref().unwrap_or_default() {
            "" | "HEAD" => Reference::Default,
            name => (name.strip_prefix("refs/heads/").map(Reference::Branch))
                .or(name.strip_prefix("refs/tags/").map(Reference::Tag))
                .unwrap_or(Reference::Any(name)),
        };
        (self.view).files(settings.str_at(&["repoURL"]).unwrap_or_default(), reference)
    }

    /// The checkout, unless the URL is known to be another repository's.
    pub(in crate::tools::argocd) fn followed_files(&self, url: Option<&str>) -> Option<Files> {
        match url {
            Some(url) => self.view.files(url, Reference::Default).ok(),
            None => self.view.own_files(Reference::Default).ok(),
        }
    }

    /// The cluster Secrets that the repository declares, without their credentials.
    pub(in crate::tools::argocd) fn declared_clusters(&self) -> BTreeMap<Text, Value> {
        let secrets = self.view.objects(&Kind::new("v1", "Secret"), &self.home);
        let clusters = secrets.iter().map(|it| (&it.id, &it.body));
        clusters.filter_map(installation::cluster_in).collect()
    }

    /// The same with those in the cluster, and why there may be more.
    pub(in crate::tools::argocd) fn registered_clusters(&self) -> (Vec<Value>, Option<Problem>) {
        let live = match self.view.cluster() {
            Some(_) if self.view.context.trust.is_untrusted => Err(Problem::new(
                "--untrusted gives no ApplicationSet the clusters that Argo CD knows",
                "Check it from a branch that you trust.",
            )),
            Some(handle) => self
                .shared
                .installation
                .clusters(&handle.cluster, &self.home),
            None => Err(Problem::new(
                "Argo CD may know more clusters than the manifests declare Secrets for",
                "Check with the cluster that Argo CD runs in.",
            )),
        };
        let mut all = live.clone().unwrap_or_default();
        all.extend(self.declared_clusters());
        (all.into_values().collect(), live.err())
    }

    /// The body of the one object that a chart of ours makes.
    pub(in crate::tools::argocd) fn run_own_chart(
        &self,
        folder: &Path,
        values: &Value,
    ) -> Result<Value, Problem> {
        let renderer = &self.shared.renderer;
        let objects = renderer.render_unrecorded(&Unrecorded {
            chart: &*renderer.chart_in(folder, &Trust::default())?,
            namespace: "default",
            release: "set",
            values,
            integers: &[],
            helm_major: HELM_MAJOR,
            with_crds: false,
            skips_schema: false,
            capabilities: Capabilities {
                version: USUAL_KUBERNETES,
                apis: &[],
            },
        })?;
        Ok(objects
            .into_iter()
            .next()
            .map(|it| it.body)
            .unwrap_or_default())
    }
}
