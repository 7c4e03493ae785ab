//! Whether a provider that the configuration does not map deploys to the run's own cluster. What it
//! deploys to another was not read, and so is unchecked, even if a namesake here is clean.
//!
//! A stack with one provider is for the cluster that the user points the run at. With several, each
//! needs something to show for it, and no two can have deployed the same thing here.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::Run;
use crate::cluster::{Cluster, ClusterHandle, Clusters};
use crate::kubernetes::ObjectId;
use crate::model::{Address, Problem, Provider};
use crate::source::{Declarations, Trace};

/// Why a provider is taken to be for this cluster, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// Something of a name that it deployed is here.
    HasTraces,
    /// It names no cluster, or it is the only provider of its stack.
    IsDefault,
    NamesIt,
    RecordedItsUids,
}

/// The providers of one stack that have the same settings are for one cluster.
type Group<'a> = (&'a str, &'a Address);

/// Gives each provider that is not known to be for the run's cluster one that cannot be read.
pub(super) fn set_apart(
    run: &Run<'_>,
    clusters: &mut Clusters,
    providers: &BTreeSet<Arc<Provider>>,
    proven: &[Arc<Provider>],
    declared: &Declarations,
) {
    let (main, settings) = (clusters.main.clone(), run.settings);
    if providers.is_empty() || matches!(*main.cluster, Cluster::Unreachable(_)) {
        return;
    }
    let deployed = declared.objects.iter().map(|object| &object.declared);
    let deployed = deployed.filter(|object| object.recorded.is_some() && !object.is_partial);
    let of_objects = deployed.filter_map(|object| {
        Some(Trace {
            provider: object.origin.provider.clone()?,
            claim: object.id.clone(),
            object: object.id.clone(),
        })
    });
    let of_deferred = declared.deferred.iter().flat_map(|it| it.traces());
    let unmapped = Unmapped {
        main: &main,
        is_chosen: settings.access.context.is_some() || settings.kubeconfig_output.is_some(),
        providers,
        proven,
        traces: &Vec::from_iter(of_deferred.chain(of_objects)),
    };
    for (provider, problem) in unmapped.elsewhere() {
        let name = provider.address.context.as_ref().unwrap_or(&provider.name);
        let unread = ClusterHandle {
            cluster: Arc::new(Cluster::Unreachable(problem)),
            // Its findings must not pass for those of a namesake in the run's cluster.
            label: Some(name.into()),
            ..ClusterHandle::clone(&main)
        };
        clusters
            .by_provider
            .entry(provider)
            .or_insert(Arc::new(unread));
    }
}

struct Unmapped<'a> {
    main: &'a ClusterHandle,
    /// Whether the user chose that cluster for this run, and did not leave it to the kubeconfig.
    is_chosen: bool,
    providers: &'a BTreeSet<Arc<Provider>>,
    /// Those whose recorded uids were found in it.
    proven: &'a [Arc<Provider>],
    traces: &'a [Trace],
}

fn group_of(provider: &Provider) -> Group<'_> {
    (&provider.stack, &provider.address)
}

impl Unmapped<'_> {
    /// Those that are not known to be for the run's cluster, each with the problem to report.
    fn elsewhere(&self) -> Vec<(Arc<Provider>, Problem)> {
        let groups = BTreeSet::from_iter(self.providers.iter().map(|it| group_of(it)));
        let here = groups.iter().filter_map(|&group| {
            let has_rivals = groups
                .iter()
                .any(|other| other.0 == group.0 && *other != group);
            Some((group, self.reason(group, has_rivals)?))
        });
        let mut here = BTreeMap::from_iter(here);
        for group in self.outranked(&here) {
            here.remove(&group);
        }
        let others = self.providers.iter();
        others
            .filter(|provider| !here.contains_key(&group_of(provider)))
            .map(|provider| (provider.clone(), problem(provider)))
            .collect()
    }

    fn reason(&self, group: Group<'_>, has_rivals: bool) -> Option<Reason> {
        let (main, address) = (self.main, group.1);
        if self.proven.iter().any(|proven| group_of(proven) == group) {
            return Some(Reason::RecordedItsUids);
        }
        if *address == Address::default() {
            return Some(Reason::IsDefault);
        }
        // A dump and a pod's own cluster have no context to compare with.
        if let Some(ours) = &main.context {
            let server = main.access.server_of(ours);
            let named = address.context.as_ref();
            let theirs = named.and_then(|context| main.access.server_of(context));
            let is_our_server = server.is_some() && [&theirs, &address.server].contains(&&server);
            if named == Some(ours) || is_our_server {
                return Some(Reason::NamesIt);
            }
            if theirs.is_some() {
                return None;
            }
            // The kubeconfig of a deploy may have other names than this run's.
            if named.is_some() && (has_rivals || !self.is_chosen) {
                return (!has_rivals && self.has_traces(group)).then_some(Reason::HasTraces);
            }
        }
        if has_rivals {
            self.has_traces(group).then_some(Reason::HasTraces)
        } else {
            Some(Reason::IsDefault)
        }
    }

    fn has_traces(&self, group: Group<'_>) -> bool {
        const SAMPLE: usize = 8;
        let cluster: &Cluster = &self.main.cluster;
        let exists = |id: &ObjectId| {
            let served = cluster.resolve(&id.kind).ok().flatten();
            let namespace = id.namespace.as_ref().unwrap_or(&self.main.namespace);
            let is_namespaced = served.is_some_and(|served| served.is_namespaced);
            let id = ObjectId {
                namespace: is_namespaced.then(|| namespace.clone()),
                ..id.clone()
            };
            matches!(cluster.get(&id), Ok(Some(_)))
        };
        let traces = self.traces.iter();
        let own = traces.filter(|trace| group_of(&trace.provider) == group);
        own.take(SAMPLE).any(|trace| exists(&trace.object))
    }

    /// The groups that claim something which another claims with as good a reason.
    fn outranked<'a>(&'a self, here: &BTreeMap<Group<'a>, Reason>) -> Vec<Group<'a>> {
        if here.len() < 2 {
            return Vec::new();
        }
        let mut claimants: HashMap<_, BTreeMap<Group<'a>, Reason>> = HashMap::new();
        for trace in self.traces {
            let group = group_of(&trace.provider);
            // Two stacks may well share an object, such as a namespace, but never a release.
            let among = (trace.claim == trace.object).then_some(group.0);
            let claims = claimants.entry((among, &trace.claim)).or_default();
            claims.extend(here.get(&group).map(|reason| (group, *reason)));
        }
        let losers = |claims: &BTreeMap<Group<'a>, Reason>| {
            let loses = |(group, reason): &(&Group<'a>, &Reason)| {
                **reason != Reason::RecordedItsUids
                    && claims
                        .iter()
                        .any(|(other, its)| other != *group && its >= *reason)
            };
            Vec::from_iter(claims.iter().filter(loses).map(|(group, _)| *group))
        };
        claimants.values().flat_map(losers).collect()
    }
}

fn problem(provider: &Provider) -> Problem {
    let Provider {
        stack,
        name,
        address,
        ..
    } = provider;
    let (what, context) = match &address.context {
        Some(context) if context == name => (format!("the context {name}"), context.as_str()),
        Some(context) => (format!("the provider {name}"), context.as_str()),
        None => (format!("the provider {name}"), "NAME"),
    };
    Problem::new(
        format!(
            "nothing shows that {what} in {stack} is for this run's cluster, so its own was not read"
        ),
        format!(
            "Say which it is in driftsift.yaml: `clusters: {{\"{}\": {{context: {context}}}}}`.",
            provider.alias.unwrap_or(name)
        ),
    )
}
