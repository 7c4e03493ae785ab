//! Which cluster each declaration belongs to, and connecting to it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::{Run, identity};
use crate::cluster::{Access, Api, Cluster, Credentials, Dump};
use crate::finding::{Problem, Subject};
use crate::input::name_of;
use crate::kubernetes::{ObjectId, body};
use crate::sources::helm::Release;
use crate::sources::{Declarations, Declared, Origin};
use crate::value::Text;

pub(super) struct Site {
    pub cluster: Arc<Cluster>,
    pub access: Access,
    /// The namespace of whatever names none.
    pub namespace: Text,
    /// What findings call it; none for the run's own cluster.
    pub label: Option<Text>,
    pub description: String,
    /// Whether `--all-releases` looks here.
    pub is_main: bool,
}

impl Site {
    pub(super) fn subject(&self, id: ObjectId) -> Subject {
        Subject {
            id,
            cluster: self.label.clone(),
        }
    }
}

/// The run's own cluster, while the sources are being read.
pub(super) struct Sites {
    /// None with a dump, and while the kubeconfig is still inside a stack.
    connection: Option<Connection>,
    /// The namespace of whatever names none, as far as it is known yet.
    pub namespace: Text,
}

/// What is declared in one cluster.
#[derive(Default)]
pub(super) struct Share {
    pub objects: Vec<Declared>,
    pub releases: Vec<Release>,
}

impl Sites {
    pub(super) fn prepare(run: &Run<'_>) -> Result<Self> {
        let settings = run.settings;
        let uses_kubeconfig =
            settings.selection.live.is_empty() && settings.kubeconfig_output.is_none();
        let credentials = uses_kubeconfig
            .then(|| Credentials::load(&settings.access, &run.runtime, run.secrets))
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

    /// Each cluster that something is declared in, with its share of the declarations.
    pub(super) fn connect(
        self,
        run: &Run<'_>,
        declarations: Declarations,
    ) -> Result<Vec<(Site, Share)>> {
        let settings = run.settings;
        let Declarations {
            objects,
            releases,
            kubeconfig,
            ..
        } = declarations;
        let mapping = |origin: &Origin| {
            let provider = origin
                .provider
                .as_ref()
                .filter(|_| settings.selection.live.is_empty())?;
            // The default provider's name ends in its version, which changes with every upgrade.
            let is_default = provider.name.starts_with("default_").then_some("default");
            let mut names = [Some(provider.name.as_str()), is_default]
                .into_iter()
                .flatten();
            names
                .find_map(|name| settings.config.clusters.get_key_value(name))
                .map(|(name, _)| name.as_str())
        };
        let mut shares: BTreeMap<Option<&str>, Share> = BTreeMap::new();
        for object in objects {
            shares
                .entry(mapping(&object.origin))
                .or_default()
                .objects
                .push(object);
        }
        for release in releases {
            shares
                .entry(mapping(&release.origin))
                .or_default()
                .releases
                .push(release);
        }
        for unused in settings
            .config
            .clusters
            .keys()
            .filter(|name| !shares.contains_key(&Some(name.as_str())))
        {
            if settings.selection.live.is_empty()
                && (settings.selection.pulumi.is_some() || !settings.selection.stacks.is_empty())
            {
                run.ledger.warn(format!(
                    "No Kubernetes provider is named {unused}, which the configuration maps to a \
                     cluster."
                ));
            }
        }

        let main = shares
            .remove(&None)
            .or_else(|| settings.selection.all_releases.then(Share::default));
        let main = main
            .map(|share| anyhow::Ok((self.main_site(run, kubeconfig)?, share)))
            .transpose()?;
        let mapped = shares
            .into_par_iter()
            .map(|(name, share)| Ok((mapped_site(run, name.unwrap_or_default())?, share)));
        let sites = main.into_iter().chain(mapped.collect::<Result<Vec<_>>>()?);
        Ok(sites
            .flat_map(|(site, share)| identity::set_strangers_apart(site, share))
            .collect())
    }

    pub(super) fn main_site(self, run: &Run<'_>, kubeconfig: Option<Text>) -> Result<Site> {
        let settings = run.settings;
        let access = Access {
            kubeconfig_text: kubeconfig.map(Into::into),
            ..settings.access.clone()
        };
        let credentials = match self.connection {
            Some(connection) => return Ok(connection.into_site(access)),
            None if !settings.selection.live.is_empty() => return dump_site(run),
            None if access.kubeconfig_text.is_some() => {
                Credentials::load(&access, &run.runtime, run.secrets)?
            }
            None => Err(Problem::new(
                "the stack has no kubeconfig output yet",
                "Drift can be checked once the cluster is created.",
            )),
        };
        Ok(Connection::new(run, credentials).into_site(access))
    }
}

/// A cluster that is named, and is connected to once something needs it.
struct Connection {
    namespace: Text,
    description: String,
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
            connect: Box::new(move || Api::connect(credentials?, &runtime, concurrency)),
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

    fn into_site(self, access: Access) -> Site {
        let Self {
            namespace,
            description,
            connect,
        } = self;
        let cluster =
            connect().map_or_else(Cluster::Unreachable, |api| Cluster::Api(Box::new(api)));
        Site {
            cluster: Arc::new(cluster),
            access,
            namespace,
            label: None,
            description,
            is_main: true,
        }
    }
}

fn default_namespace(run: &Run<'_>, credentials: Option<&Credentials>) -> Text {
    let given = run.settings.selection.namespace.as_deref();
    given
        .or(credentials.map(Credentials::namespace))
        .unwrap_or("default")
        .into()
}

fn mapped_site(run: &Run<'_>, provider: &str) -> Result<Site> {
    let choice = &run.settings.config.clusters[provider];
    let kubeconfig = choice
        .kubeconfig
        .clone()
        .or(run.settings.access.kubeconfig.clone());
    let access = Access {
        kubeconfig,
        kubeconfig_text: None,
        context: choice.context.clone(),
    };
    // One cluster that is not set up here must not keep the others from being checked.
    let credentials =
        Credentials::load(&access, &run.runtime, run.secrets).unwrap_or_else(|error| {
            let problem = Problem::new(
                format!("cannot use the cluster of the provider {provider}"),
                "Correct `clusters` in the configuration.",
            );
            Err(problem.quoting(&format!("{error:#}")))
        });
    let label = Some(choice.context.as_deref().unwrap_or(provider).into());
    Ok(Site {
        label,
        is_main: false,
        ..Connection::new(run, credentials).into_site(access)
    })
}

fn dump_site(run: &Run<'_>) -> Result<Site> {
    let selection = &run.settings.selection;
    let mut dump = Dump::load(&selection.live)?;
    dump.warnings
        .drain(..)
        .for_each(|warning| run.ledger.warn(warning));
    let Access {
        kubeconfig,
        context,
        ..
    } = &run.settings.access;
    if kubeconfig.is_some() || context.is_some() || run.settings.dry_run {
        run.ledger.warn(
            "A dump is read in place of the cluster, so --kubeconfig, --context and --dry-run do \
             nothing. To check the cluster, drop --live, or `live` in driftsift.yaml."
                .to_owned(),
        );
    }
    for object in dump
        .objects()
        .filter(|object| object.label("owner") != Some("helm"))
    {
        body::note_secrets(&object.id.kind, &object.body, run.secrets);
    }
    let mut names: Vec<String> = selection.live.iter().map(|path| name_of(path)).collect();
    names.sort();
    Ok(Site {
        cluster: Arc::new(Cluster::Dump(dump)),
        access: Access::default(),
        namespace: default_namespace(run, None),
        label: None,
        description: format!("dump {}", names.join(", ")),
        is_main: true,
    })
}
