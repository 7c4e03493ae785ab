//! Flux's objects as apps, among the manifests or in the cluster.

use std::path::{Path, PathBuf};

use super::{Flux, HELM_RELEASE, generated, kustomization, release, source};
use super::{KUSTOMIZATION, KUSTOMIZATION_LABEL, KUSTOMIZATION_NAMESPACE_LABEL};
use crate::cluster::{ClusterHandle, Listing};
use crate::kubernetes::{Kind, LiveObject, ObjectId};
use crate::model::Problem;
use crate::source::apps::{self, App, Controller, LiveApp, LiveRecord, Recipe, Unread, View};
use crate::source::{Namespaces, Rights};
use crate::value::Text;

impl Controller for Flux {
    fn name(&self) -> &'static str {
        "Flux"
    }

    fn is_app(&self, kind: &Kind) -> bool {
        [KUSTOMIZATION, HELM_RELEASE].iter().any(|it| is(kind, *it))
    }

    fn read(&self, app: &App, view: &View<'_>) -> Result<Recipe, Unread> {
        let mut app = app.clone();
        (app.id.namespace).get_or_insert_with(|| view.context.namespace.clone());
        if is(&app.id.kind, HELM_RELEASE) {
            Ok(release::read(&app, view))
        } else {
            kustomization::read(&app, view)
        }
    }

    fn words_of_apps(&self) -> &'static [&'static str] {
        &["kustomize.toolkit.fluxcd.io/v", "helm.toolkit.fluxcd.io/v"]
    }

    /// A HelmRelease reads no more of a repository than a chart, unless it names files of values.
    fn words_of_apps_reading(&self, files: &[PathBuf]) -> Vec<&'static str> {
        let mut words = vec![
            "kustomize.toolkit.fluxcd.io/v",
            "ExternalArtifact",
            "kind: HelmChart",
            "valuesFiles",
        ];
        words.extend((files.iter().any(|it| may_be_of_chart(it))).then_some("GitRepository"));
        words
    }

    fn is_input(&self, kind: &Kind) -> bool {
        [source::GROUP, generated::GROUP].contains(&kind.group()) || kind.holds_data()
    }

    fn live_apps(
        &self,
        handle: &ClusterHandle,
        scope: &Namespaces,
        rights: &mut Rights,
    ) -> Result<Vec<LiveApp>, Problem> {
        // New apps may deploy anywhere, so the roles for all of them span the cluster.
        rights.span_cluster |= scope.only.is_empty();
        let mut apps = Vec::new();
        let lists =
            (scope.to_list().into_iter()).flat_map(|it| [(it, KUSTOMIZATION), (it, HELM_RELEASE)]);
        for (namespace, (version, name)) in lists {
            let kind = Kind::new(version, name);
            let within = namespace.map(Text::from);
            rights.grant(
                within.as_ref(),
                kind.group(),
                &kind.guess_plural(),
                &["list"],
            );
            let listing = Listing {
                namespace,
                ..Listing::default()
            };
            apps.extend(
                handle
                    .cluster
                    .list(&kind, listing)?
                    .into_iter()
                    .map(|object| LiveApp {
                        parent: parent_of(&object),
                        record: record_of(&object),
                        has_other_record: false,
                        object,
                    }),
            );
        }
        apps.retain(|it| !(it.object.id.namespace.iter()).any(|it| scope.excludes(it)));
        if apps.is_empty() {
            return Err(emptiness(handle, scope));
        }
        Ok(apps)
    }
}

/// Finding no app is far more often a wrong turn than a result.
fn emptiness(handle: &ClusterHandle, scope: &Namespaces) -> Problem {
    let kind = Kind::new(KUSTOMIZATION.0, KUSTOMIZATION.1);
    if apps::is_unserved(&handle.cluster, &kind) {
        return apps::not_installed(&Flux, &kind);
    }
    Problem::new(
        format!(
            "the cluster has no Flux Kustomization or HelmRelease{}",
            scope.describe()
        ),
        "Check --context and --namespace against `flux get all -A`.",
    )
}

/// A folder among edited files is a submodule or a link, and may hold any chart.
fn may_be_of_chart(file: &Path) -> bool {
    file.is_dir()
        || file.ends_with("Chart.yaml")
        || file.extension().is_some_and(|it| it == "tgz")
        || file.ancestors().any(|it| it.join("Chart.yaml").exists())
}

/// In any version.
fn is(kind: &Kind, (version, name): (&str, &str)) -> bool {
    kind.name == name && version.split('/').next() == Some(kind.group())
}

/// The Kustomization that applies an object.
pub(super) fn parent_of(live: &LiveObject) -> Option<ObjectId> {
    Some(ObjectId {
        name: live.label(KUSTOMIZATION_LABEL)?.into(),
        namespace: Some(live.label(KUSTOMIZATION_NAMESPACE_LABEL)?.into()),
        kind: Kind::new(KUSTOMIZATION.0, KUSTOMIZATION.1),
    })
}

/// A revision is `main@sha1:COMMIT`, and was `main/COMMIT` before Flux 2.0.
fn record_of(live: &LiveObject) -> LiveRecord {
    // It is checked by Helm's record, which takes no render.
    if is(&live.id.kind, HELM_RELEASE) {
        return LiveRecord::Checkout;
    }
    let status = live.status();
    // An artifact that is made from a commit has a digest for its own revision.
    let revision =
        (status.str_at(&["lastAppliedOriginRevision"])).or(status.str_at(&["lastAppliedRevision"]));
    match revision.and_then(|it| it.rsplit([':', '/']).next()) {
        Some(commit) => LiveRecord::Commit(commit.to_owned()),
        // It has never been applied.
        None => LiveRecord::Elsewhere,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn an_artifact_is_recorded_by_the_commit_that_it_was_made_from() {
        let status =
            "lastAppliedRevision: 'v1@sha256:9f86', lastAppliedOriginRevision: 'main@sha1:c0de'";
        let live = LiveObject::from_value(yaml(&format!("status: {{{status}}}")));
        assert!(matches!(record_of(&live), LiveRecord::Commit(it) if it == "c0de"));
    }
}
