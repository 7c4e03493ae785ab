//! Which cluster each declaration belongs to, and connecting to it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::{Run, offline, second_cluster, wrong_cluster};
use crate::cluster::{Access, Api, Cluster, ClusterHandle, Clusters, Credentials, Dump};
use crate::input::name_of;
use crate::kubernetes::{LiveObject, body};
use crate::model::{Outcome, Problem, Provider};
use crate::source::Declarations;
use crate::tools::STATE_SECRETS;
use crate::value::Text;

/// The run's own cluster, while the sources are being read.
pub(super) struct PendingCluster {
    /// None with a dump, and while the kubeconfig is still inside a stack.
    connection: Option<Connection>,
    /// The namespace of whatever names none, as far as it is known yet.
    pub namespace: Text,
}

impl PendingCluster {
    pub(super) fn start(run: &Run<'_>) -> Result<Self> {
        let settings = run.settings;
        let uses_kubeconfig = settings.selection.live.is_empty()
            && !settings.selection.offline
            && settings.kubeconfig_output.is_none();
        let credentials = uses_kubeconfig
            .then(|| Credentials::load(&settings.access, run.secrets))
            .transpose()?;
        let mut connection = credentials.map(|credentials| Connection::new(run, credentials));
        // Where providers are mapped, nothing may be left for this cluster.
        if settings.config.clusters.is_empty() {
            connection = connection.map(Connection::started);
        }
        let namespace = connection.as_ref().map_or_else(
            || default_namespace(run, None),
            |connection| connection.namespace.clone(),
        );
        Ok(Self {
            connection,
            namespace,
        })
    }

    /// Connects to each cluster that something is declared in, and notes them in the outcome.
    pub(super) fn connect(self, run: &Run<'_>, declared: &mut Declarations) -> Result<Clusters> {
        run.progress.begin("connecting to the cluster", 0);
        let of_objects = declared
            .objects
            .iter()
            .map(|object| object.declared.origin.provider.clone());
        let of_deferred = declared
            .deferred
            .iter()
            .flat_map(|deferred| deferred.providers());
        if run.settings.selection.offline {
            let providers = of_objects.chain(of_deferred).flatten().collect();
            declared.outcome.is_offline = true;
            return Ok(offline::clusters(run, providers));
        }
        let mut by_name: BTreeMap<Option<&str>, BTreeSet<Arc<Provider>>> = BTreeMap::new();
        let of_apps = declared.apps.as_ref().map(|_| None);
        for provider in of_objects.chain(of_deferred).chain(of_apps) {
            let name = provider
                .as_deref()
                .and_then(|provider| mapped_name(run, provider));
            by_name.entry(name).or_default().extend(provider);
        }
        let outcome = &mut declared.outcome;
        outcome.warnings.extend(unused_mappings(run, &by_name));

        let unmapped = by_name.remove(&None);
        let main = if unmapped.is_some() {
            let main = self.into_handle(run, declared.kubeconfig.take(), outcome)?;
            outcome.live.insert(main.description.clone());
            outcome.context.clone_from(&main.context);
            outcome.warnings.extend(main.cluster.warning());
            main
        } else {
            let unused = Problem::new("nothing is declared in this cluster", "");
            Connection::new(run, Err(unused)).into_handle(Access::default())
        };
        let mut clusters = Clusters {
            main: Arc::new(main),
            by_provider: BTreeMap::new(),
        };
        let connect = |(name, providers): (Option<&str>, _)| {
            (
                Arc::new(mapped_cluster(run, name.unwrap_or_default())),
                providers,
            )
        };
        for (handle, providers) in by_name.into_par_iter().map(connect).collect::<Vec<_>>() {
            outcome.live.insert(handle.description.clone());
            outcome.warnings.extend(handle.cluster.warning());
            clusters.by_provider.extend(
                providers
                    .into_iter()
                    .map(|provider| (provider, handle.clone())),
            );
        }
        let proven = wrong_cluster::set_apart(&mut clusters, &declared.objects);
        let mut unmapped = unmapped.unwrap_or_default();
        unmapped.retain(|provider| key_of(run, provider).is_none());
        second_cluster::set_apart(run, &mut clusters, &unmapped, &proven, declared);
        Ok(clusters)
    }

    pub(super) fn into_handle(
        self,
        run: &Run<'_>,
        kubeconfig: Option<Text>,
        outcome: &mut Outcome,
    ) -> Result<ClusterHandle> {
        let settings = run.settings;
        let access = Access {
            kubeconfig_text: kubeconfig.map(Into::into),
            ..settings.access.clone()
        };
        let credentials = match self.connection {
            Some(connection) => return Ok(connection.into_handle(access)),
            None if !settings.selection.live.is_empty() => return dump_cluster(run, outcome),
            None if access.kubeconfig_text.is_some() => Credentials::load(&access, run.secrets)?,
            None => Err(Problem::new(
                "the stack has no kubeconfig output yet",
                "Drift can be checked once the cluster is created.",
            )),
        };
        Ok(Connection::new(run, credentials).into_handle(access))
    }
}

/// A cluster that is named, and is connected to once something needs it.
struct Connection {
    namespace: Text,
    description: String,
    context: Option<String>,
    connect: Box<dyn FnOnce() -> Result<Api, Problem> + Send>,
}

impl Connection {
    fn new(run: &Run<'_>, credentials: Result<Credentials, Problem>) -> Self {
        let description = match &credentials {
            Ok(Credentials {
                context: Some(context),
                ..
            }) => format!("context {context}"),
            Ok(_) => "the cluster that this pod is in".to_owned(),
            Err(_) => "no cluster".to_owned(),
        };
        let namespace = default_namespace(run, credentials.as_ref().ok());
        let (runtime, concurrency) = (run.runtime.clone(), run.settings.concurrency);
        Self {
            namespace,
            description,
            context: credentials
                .as_ref()
                .ok()
                .and_then(|credentials| credentials.context.clone()),
            connect: Box::new(move || {
                Api::connect(credentials?, &runtime, concurrency, STATE_SECRETS)
            }),
        }
    }

    /// Connects in the background. A plugin and the first round trips then cost no time.
    fn started(self) -> Self {
        let thread = std::thread::spawn(self.connect);
        Self {
            connect: Box::new(|| {
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            }),
            ..self
        }
    }

    fn into_handle(self, access: Access) -> ClusterHandle {
        let Self {
            namespace,
            description,
            context,
            connect,
        } = self;
        let cluster =
            connect().map_or_else(Cluster::Unreachable, |api| Cluster::Api(Box::new(api)));
        ClusterHandle {
            cluster: Arc::new(cluster),
            access,
            namespace,
            label: None,
            description,
            context,
        }
    }
}

fn default_namespace(run: &Run<'_>, credentials: Option<&Credentials>) -> Text {
    let given = run.settings.selection.namespace();
    given
        .or(credentials.map(Credentials::namespace))
        .unwrap_or("default")
        .into()
}

/// The key under `clusters` in the configuration that names a provider.
fn key_of<'a>(run: &Run<'a>, provider: &Provider) -> Option<&'a str> {
    let mut names = [provider.name.as_str()].into_iter().chain(provider.alias);
    let (name, _) = names.find_map(|name| run.settings.config.clusters.get_key_value(name))?;
    Some(name)
}

/// The same, if it applies. A dump stands for every cluster that is mapped.
fn mapped_name<'a>(run: &Run<'a>, provider: &Provider) -> Option<&'a str> {
    key_of(run, provider).filter(|_| run.settings.selection.live.is_empty())
}

fn unused_mappings(
    run: &Run<'_>,
    used: &BTreeMap<Option<&str>, BTreeSet<Arc<Provider>>>,
) -> Vec<String> {
    let has_providers = used.values().any(|providers| !providers.is_empty());
    if !has_providers || !run.settings.selection.live.is_empty() {
        return Vec::new();
    }
    let names = run.settings.config.clusters.keys();
    names
        .filter(|name| !used.contains_key(&Some(name.as_str())))
        .map(|name| {
            format!(
                "No Kubernetes provider is named {name}, which the configuration maps to a cluster."
            )
        })
        .collect()
}

fn mapped_cluster(run: &Run<'_>, provider: &str) -> ClusterHandle {
    let choice = &run.settings.config.clusters[provider];
    let kubeconfig = choice
        .kubeconfig
        .clone()
        .or(run.settings.access.kubeconfig.clone());
    let access = Access {
        kubeconfig,
        kubeconfig_text: None,
        context: choice.context.clone().or_else(|| {
            let is_our_kubeconfig = choice.kubeconfig.is_none();
            run.settings
                .access
                .context
                .clone()
                .filter(|_| is_our_kubeconfig)
        }),
    };
    // One cluster that is not set up here must not keep the others from being checked.
    let credentials = Credentials::load(&access, run.secrets).unwrap_or_else(|error| {
        let problem = Problem::new(
            format!("cannot use the cluster of the provider {provider}"),
            "Correct `clusters` in the configuration.",
        );
        Err(problem.quoting_plainly(&format!("{error:#}")))
    });
    // Many kubeconfigs call their context `default`, and a label must tell two clusters apart.
    let is_shared = (run.settings.config.clusters.values())
        .any(|other| other.context == choice.context && other.kubeconfig != choice.kubeconfig);
    let context = choice.context.as_deref().filter(|_| !is_shared);
    let label = Some(context.unwrap_or(provider).into());
    ClusterHandle {
        label,
        ..Connection::new(run, credentials).into_handle(access)
    }
}

fn dump_cluster(run: &Run<'_>, outcome: &mut Outcome) -> Result<ClusterHandle> {
    let selection = &run.settings.selection;
    let mut dump = Dump::load(&selection.live)?;
    outcome.warnings.extend(dump.warnings.drain(..));
    let Access {
        kubeconfig,
        context,
        ..
    } = &run.settings.access;
    if kubeconfig.is_some() || context.is_some() || run.settings.dry_run {
        outcome.warn(
            "A dump is read in place of the cluster, so --kubeconfig, --context and --dry-run do \
             nothing. To check the cluster, drop --live.",
        );
    }
    // A tool's own state is read by that tool, which knows what in it is secret.
    let is_state = |object: &LiveObject| {
        STATE_SECRETS
            .iter()
            .any(|state| object.id.name.starts_with(state.name_start))
    };
    for object in dump.objects().filter(|object| !is_state(object)) {
        body::note_secrets(&object.id.kind, &object.body, run.secrets);
    }
    let mut names: Vec<String> = selection.live.iter().map(|path| name_of(path)).collect();
    names.sort();
    Ok(ClusterHandle {
        cluster: Arc::new(Cluster::Dump(dump)),
        access: Access::default(),
        namespace: default_namespace(run, None),
        label: None,
        context: None,
        description: format!("dump {}", names.join(", ")),
    })
}
