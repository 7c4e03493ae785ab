//! Finds the Applications, and reads what each says about itself.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::ignore::{self, IgnoreRule};
use super::status::{Resource, Status};
use super::{GROUP, destination};
use crate::cluster::{Cluster, Failure, Listing};
use crate::kubernetes::{Kind, LiveObject};
use crate::model::{Outcome, Problem, Subject};
use crate::source::{Expansion, Namespaces};
use crate::value::Text;

const USUAL_NAMESPACE: &str = "argocd";

pub(super) struct Application {
    pub name: Text,
    /// The namespace of the Argo CD that it belongs to.
    pub home: Text,
    pub lists_its_objects: bool,
    pub is_syncing: bool,
    /// Whether a sync has ever run, as far as the Application's own status shows.
    pub has_synced: bool,
    pub was_synced_selectively: bool,
    /// Whether its source may render differently each time.
    pub may_be_volatile: bool,
    /// Whether the report says so of the Application, and so need not for each object.
    pub is_unchecked: bool,
    pub resources: Vec<Resource>,
    pub own_rules: Vec<IgnoreRule>,
    /// Those of `argocd-cm`.
    pub shared_rules: Result<Arc<[IgnoreRule]>, Problem>,
}

pub(super) fn find(
    cluster: &Cluster,
    scope: &Namespaces,
    expansion: &mut Expansion,
) -> Vec<Arc<Application>> {
    let Expansion {
        outcome, rights, ..
    } = expansion;
    let listed = within(cluster, scope, outcome);
    rights.grant(None, GROUP, "applications", &["list"]);
    if listed.is_empty() && outcome.unchecked.is_empty() {
        outcome.could_not_check(emptiness(scope), None);
    }

    let local = destination::keep_local(cluster, listed, expansion);
    let Expansion {
        outcome, rights, ..
    } = expansion;
    let (mut applications, mut shared_rules) = (Vec::new(), BTreeMap::new());
    for live in local {
        let home = home_of(&live);
        rights.grant(Some(&home), "", "configmaps", &["get"]);
        let shared = shared_rules
            .entry(home)
            .or_insert_with_key(|home| ignore::of_installation(cluster, home));
        applications.push(Arc::new(Application::new(&live, shared.clone(), outcome)));
    }
    applications
}

fn home_of(live: &LiveObject) -> Text {
    let status = live.status();
    let home = status
        .str_at(&["controllerNamespace"])
        .or(live.id.namespace.as_deref());
    home.unwrap_or(USUAL_NAMESPACE).into()
}

/// Those that are in the namespaces, or deploy to them.
pub(super) fn within(
    cluster: &Cluster,
    scope: &Namespaces,
    outcome: &mut Outcome,
) -> Vec<Arc<LiveObject>> {
    let mut listed = list(cluster, scope, outcome);
    listed.retain(|live| {
        let destination = live.body.str_at(&["spec", "destination", "namespace"]);
        let places = [live.id.namespace.as_deref(), destination].map(Option::unwrap_or_default);
        places.iter().any(|it| scope.admits(it)) && !places.iter().any(|it| scope.excludes(it))
    });
    listed
}

/// Without the right to list them everywhere, the likeliest namespaces are tried.
fn list(cluster: &Cluster, scope: &Namespaces, outcome: &mut Outcome) -> Vec<Arc<LiveObject>> {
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
    let mut likeliest = BTreeSet::from_iter(scope.only.iter().map(Text::as_str));
    likeliest.insert(USUAL_NAMESPACE);
    likeliest.retain(|_| failure.is_forbidden());
    let found = Vec::from_iter(
        likeliest
            .iter()
            .filter_map(|name| list_in(Some(name)).ok())
            .flatten(),
    );
    if found.is_empty() {
        outcome.could_not_check(failure.problem, None);
    } else if scope.only.is_empty() {
        outcome.could_not_check(only_at_home(), None);
    }
    found
}

fn only_at_home() -> Problem {
    Problem::new(
        format!("Applications may be listed only in the namespace {USUAL_NAMESPACE}"),
        format!(
            "Grant what `driftsift rbac --argocd` prints, or pass --namespace {USUAL_NAMESPACE} if \
             there are none elsewhere."
        ),
    )
}

/// Finding no Application is far more often a wrong turn than a result.
fn emptiness(scope: &Namespaces) -> Problem {
    let cause = match &scope.only[..] {
        [] => format!("the cluster has no Argo CD Application{}", scope.describe()),
        names => {
            let names = names.join(" or ");
            format!("no Argo CD Application is in the namespace {names}, or deploys to it")
        }
    };
    Problem::new(
        cause,
        "Check --context and --namespace against `kubectl get applications -A`.",
    )
}

impl Application {
    pub(super) fn new(
        live: &LiveObject,
        shared_rules: Result<Arc<[IgnoreRule]>, Problem>,
        outcome: &mut Outcome,
    ) -> Self {
        let status = Status(live.status());
        let problem = status.problem();
        let own_rules = live.body.items_at(&["spec", "ignoreDifferences"]).iter();
        let application = Self {
            name: live.id.name.clone(),
            home: home_of(live),
            lists_its_objects: status.is_compared(),
            is_syncing: status.is_syncing(),
            has_synced: status.has_synced(),
            was_synced_selectively: status.was_selective(),
            may_be_volatile: status.may_be_volatile(),
            is_unchecked: problem.is_some(),
            resources: status.resources(outcome),
            own_rules: own_rules.map(IgnoreRule::of_application).collect(),
            shared_rules,
        };
        if let Some(problem) = problem {
            let (id, cluster) = (live.id.clone(), None);
            outcome.could_not_check(problem, Some(Subject { id, cluster }));
        }
        application
    }
}
