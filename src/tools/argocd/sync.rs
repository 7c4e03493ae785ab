//! What an Application's `syncPolicy`, and the annotations of its objects, make a merge do.
//!
//! <https://argo-cd.readthedocs.io/en/stable/user-guide/auto_sync/>
//! <https://argo-cd.readthedocs.io/en/stable/user-guide/sync-options/>

use super::sources_of;
use crate::model::{Force, ServerSide, WriteStrategy};
use crate::source::apps::{Policy, Removal};
use crate::value::{Text, Value};

pub(super) const FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";

/// An Application's `syncOptions`.
pub(super) struct Options(Vec<Text>);

impl Options {
    pub(super) fn of(application: &Value) -> Self {
        let options = application
            .items_at(&["spec", "syncPolicy", "syncOptions"])
            .iter();
        Self(options.filter_map(Value::scalar_text).collect())
    }

    pub(super) fn has(&self, option: &str) -> bool {
        self.0.iter().any(|held| held == option)
    }

    /// An object's own annotation beats the Application.
    pub(super) fn is_on(&self, name: &str, object: &Value) -> bool {
        own_option(object, name)
            .map_or_else(|| self.has(&format!("{name}=true")), |it| it == "true")
    }

    pub(super) fn strategy(&self, object: &Value) -> WriteStrategy {
        if self.is_on("Replace", object) {
            return WriteStrategy::Whole;
        }
        self.strategy_of_applying(object)
    }

    pub(super) fn strategy_of_applying(&self, object: &Value) -> WriteStrategy {
        if !self.is_on("ServerSideApply", object) {
            return WriteStrategy::ThreeWayFromLastApplied;
        }
        WriteStrategy::ServerSide(ServerSide {
            forces: Force::Everybody,
            absorbs: if self.has("ClientSideApplyMigration=false") {
                Force::Nobody
            } else {
                Force::Named("kubectl-client-side-apply")
            },
        })
    }
}

fn own_option<'a>(object: &'a Value, name: &str) -> Option<&'a str> {
    let options = object.str_at(&["metadata", "annotations", "argocd.argoproj.io/sync-options"])?;
    (options.split(',')).find_map(|it| it.trim().strip_prefix(name)?.strip_prefix('='))
}

pub(super) fn of_application(application: &Value) -> Policy {
    let options = Options::of(application);
    let automated = application.at(&["spec", "syncPolicy", "automated"]);
    let automated = automated
        .filter(|it| it.as_map().is_some() && it.get("enabled") != Some(&Value::Bool(false)));
    let is = |key| automated.is_some_and(|it| it.is_true_at(&[key]));
    let annotation = |key| application.str_at(&["metadata", "annotations", key]);
    // Any commit is a new revision, unless the Application has named the paths that count.
    let sources = sources_of(application.get("spec").unwrap_or(&Value::Null));
    let sees_every_commit = sources.iter().any(|it| it.get("chart").is_none())
        && annotation("argocd.argoproj.io/manifest-generate-paths").is_none();
    // Whoever syncs by hand chooses whether to prune.
    let prunes = (automated.is_none() || is("prune")) && !options.has("Prune=false");
    let mut finalizers = application.items_at(&["metadata", "finalizers"]).iter();
    let cascades = finalizers.any(|it| it.as_str().is_some_and(|it| it.starts_with(FINALIZER)));
    Policy {
        held: if application.is_true_at(&[
            "metadata",
            "annotations",
            "argocd.argoproj.io/skip-reconcile",
        ]) {
            Some("is marked skip-reconcile")
        } else {
            automated.is_none().then_some("is synced by hand")
        },
        rewrites_untouched: sees_every_commit || is("selfHeal"),
        replaces_if_refused: |object| own_option(object, "Force") == Some("true"),
        on_leaving: if prunes {
            Removal::DeleteUnless(|object| own_option(object, "Prune") == Some("false"))
        } else {
            Removal::Orphan("It stays in the cluster, because its Application does not prune.")
        },
        on_emptying: (automated.is_some() && !is("allowEmpty")).then_some(Removal::Orphan(
            "It stays in the cluster, because Argo CD does not sync an Application to nothing \
             without allowEmpty.",
        )),
        on_deletion: if !cascades {
            Removal::Orphan("It stays in the cluster, because its Application has no finalizer.")
        } else if options.has("Delete=false") {
            Removal::Orphan("It stays in the cluster, because its Application has Delete=false.")
        } else {
            Removal::DeleteUnless(outlives_its_application)
        },
    }
}

fn outlives_its_application(object: &Value) -> bool {
    let is_definition = object.at(&["spec", "names", "plural"]).is_some()
        && object.at(&["spec", "scope"]).is_some();
    is_definition
        || own_option(object, "Delete") == Some("false")
        || object.str_at(&["metadata", "annotations", "helm.sh/resource-policy"]) == Some("keep")
}

/// <https://argo-cd.readthedocs.io/en/stable/operator-manual/applicationset/Controlling-Resource-Modification/>
pub(super) fn of_set(set: &Value) -> Policy {
    let deletes = !matches!(
        set.str_at(&["spec", "syncPolicy", "applicationsSync"]),
        Some("create-only" | "create-update")
    );
    Policy {
        held: None,
        rewrites_untouched: true,
        replaces_if_refused: |_| false,
        on_leaving: if deletes {
            Removal::DeleteUnless(|_| false)
        } else {
            Removal::Orphan("It stays, because its ApplicationSet may not delete Applications.")
        },
        on_emptying: None,
        on_deletion: Removal::DeleteUnless(|_| false),
    }
}
