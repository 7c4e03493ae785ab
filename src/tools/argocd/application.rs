//! Finds the Applications, and reads what each says about itself.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::GROUP;
use super::ignore::{self, IgnoreRule};
use crate::cluster::{Cluster, Failure, Listing};
use crate::kubernetes::{Kind, LiveObject, ObjectId};
use crate::model::{Outcome, Problem, Subject};
use crate::source::Expansion;
use crate::value::{Text, Value};

const USUAL_NAMESPACE: &str = "argocd";

pub(super) struct Application {
    pub name: Text,
    pub is_syncing: bool,
    /// Whether a sync has ever run, as far as the Application's own status shows.
    pub has_synced: bool,
    pub resources: Vec<Resource>,
    pub own_rules: Vec<IgnoreRule>,
    /// Those of `argocd-cm`.
    pub shared_rules: Arc<[IgnoreRule]>,
}

/// An object that the Application wants.
pub(super) struct Resource {
    pub id: ObjectId,
    pub is_out_of_sync: bool,
    /// Whether it may have come with a change that no sync has deployed.
    pub may_be_new: bool,
}

pub(super) fn find(
    cluster: &Cluster,
    namespace: Option<&Text>,
    expansion: &mut Expansion,
) -> Vec<Arc<Application>> {
    let Expansion {
        outcome, rights, ..
    } = expansion;
    let mut listed = list(cluster, namespace, outcome);
    listed.retain(|live| {
        let places = [
            live.id.namespace.as_deref(),
            live.body.str_at(&["spec", "destination", "namespace"]),
        ];
        namespace.is_none_or(|wanted| places.contains(&Some(wanted)))
    });
    listed.sort_by(|left, right| left.id.cmp(&right.id));
    rights.grant(None, GROUP, "applications", &["list"]);
    if listed.is_empty() && outcome.unchecked.is_empty() {
        outcome.could_not_check(emptiness(namespace), None);
    }

    let (mut applications, mut shared_rules) = (Vec::new(), BTreeMap::new());
    for live in listed {
        let status = live.status();
        if !deploys_here(&live) {
            outcome.pass_over("Applications for another cluster", 1);
            continue;
        }
        let home = status
            .str_at(&["controllerNamespace"])
            .or(live.id.namespace.as_deref());
        let home = Text::from(home.unwrap_or(USUAL_NAMESPACE));
        rights.grant(Some(&home), "", "configmaps", &["get"]);
        let shared = shared_rules
            .entry(home)
            .or_insert_with_key(|home| ignore::of_installation(cluster, home, outcome));
        if let Some(problem) = why_unlisted(&status) {
            let (id, cluster) = (live.id.clone(), None);
            outcome.could_not_check(problem, Some(Subject { id, cluster }));
        }
        applications.push(Arc::new(Application::new(
            &live,
            &status,
            Arc::clone(shared),
            outcome,
        )));
    }
    applications
}

/// Without the right to list them everywhere, the likeliest namespaces are tried.
fn list(
    cluster: &Cluster,
    namespace: Option<&Text>,
    outcome: &mut Outcome,
) -> Vec<Arc<LiveObject>> {
    let kind = Kind::new(&format!("{GROUP}/v1alpha1"), "Application");
    let list_in = |namespace| {
        cluster.list(
            &kind,
            Listing {
                namespace,
                ..Listing::default()
            },
        )
    };
    let failure: Failure = match list_in(None) {
        Ok(all) => return all,
        Err(failure) => failure,
    };
    let mut likeliest = Vec::from_iter(
        namespace
            .map(Text::as_str)
            .into_iter()
            .chain([USUAL_NAMESPACE]),
    );
    likeliest.dedup();
    likeliest.retain(|_| failure.is_forbidden());
    let found = Vec::from_iter(
        likeliest
            .iter()
            .filter_map(|name| list_in(Some(name)).ok())
            .flatten(),
    );
    if found.is_empty() {
        outcome.could_not_check(failure.problem, None);
    } else if namespace.is_none() {
        outcome.warn(format!(
            "Applications may be listed only in the namespace {USUAL_NAMESPACE}, so any \
             elsewhere were not seen."
        ));
    }
    found
}

/// Finding no Application is far more often a wrong turn than a result.
fn emptiness(namespace: Option<&Text>) -> Problem {
    let cause = match namespace {
        None => "the cluster has no Argo CD Application".to_owned(),
        Some(name) => {
            format!("no Argo CD Application is in the namespace {name}, or deploys to it")
        }
    };
    Problem::new(
        cause,
        "Check --context and --namespace against `kubectl get applications -A`.",
    )
}

fn deploys_here(application: &LiveObject) -> bool {
    let destination = |key| application.body.str_at(&["spec", "destination", key]);
    match destination("server") {
        Some(server) => {
            let host = server
                .trim_start_matches("https://")
                .split([':', '/'])
                .next();
            matches!(
                host,
                Some("kubernetes.default.svc" | "kubernetes.default.svc.cluster.local")
            )
        }
        None => destination("name") == Some("in-cluster"),
    }
}

/// Why an Application's list of objects is empty, unless it really deploys none.
fn why_unlisted(status: &Value) -> Option<Problem> {
    if !status.items_at(&["resources"]).is_empty()
        || status.str_at(&["sync", "status"]) == Some("Synced")
    {
        return None;
    }
    Some(Problem::new(
        "Argo CD has not listed the objects of the Application",
        "See its conditions with `argocd app get`.",
    ))
}

impl Application {
    fn new(
        live: &LiveObject,
        status: &Value,
        shared_rules: Arc<[IgnoreRule]>,
        outcome: &mut Outcome,
    ) -> Self {
        let last_sync = status.items_at(&["history"]).last();
        let is_as_synced = |key: &&str| {
            let compared = status
                .at(&["sync", key])
                .or(status.at(&["sync", "comparedTo", key]));
            compared.is_none_or(|now| {
                last_sync.is_none_or(|then| then.get(key).is_none_or(|then| then == now))
            })
        };
        let has_moved_on = !["revision", "revisions", "source", "sources"]
            .iter()
            .all(is_as_synced);
        let results = status
            .items_at(&["operationState", "syncResult", "resources"])
            .iter();
        let (synced, failed): (Vec<&Value>, Vec<&Value>) =
            results.partition(|result| result.str_at(&["status"]) != Some("SyncFailed"));
        let [synced, failed] = [synced, failed]
            .map(|results| HashSet::<ObjectId>::from_iter(results.into_iter().map(id_of)));

        let mut resources = Vec::new();
        for entry in status.items_at(&["resources"]) {
            let id = id_of(entry);
            if entry.is_true_at(&["hook"]) {
                outcome.pass_over("hooks and tests, whose drift is not checked", 1);
            } else if entry.is_true_at(&["requiresPruning"]) {
                outcome.pass_over("objects that Argo CD has yet to prune", 1);
            } else {
                resources.push(Resource {
                    is_out_of_sync: entry.str_at(&["status"]) == Some("OutOfSync"),
                    may_be_new: has_moved_on && !synced.contains(&id) || failed.contains(&id),
                    id,
                });
            }
        }
        let own_rules = live.body.items_at(&["spec", "ignoreDifferences"]).iter();
        Self {
            name: live.id.name.clone(),
            is_syncing: matches!(
                status.str_at(&["operationState", "phase"]),
                Some("Running" | "Terminating")
            ),
            has_synced: last_sync.is_some() || !synced.is_empty(),
            resources,
            own_rules: own_rules
                .map(|entry| IgnoreRule::of_application(entry, outcome))
                .collect(),
            shared_rules,
        }
    }
}

fn id_of(entry: &Value) -> ObjectId {
    let text = |key| entry.str_at(&[key]);
    let version = text("version").unwrap_or("v1");
    let api_version =
        text("group").map_or(version.to_owned(), |group| format!("{group}/{version}"));
    ObjectId {
        kind: Kind::new(&api_version, text("kind").unwrap_or_default()),
        namespace: text("namespace").map(Text::from),
        name: text("name").unwrap_or_default().into(),
    }
}
