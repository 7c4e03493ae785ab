//! A check from start to end. Each stage returns what it found, and none names a tool.

mod aim;
mod awaiting;
mod cause;
mod compare;
mod connect;
mod dry_run;
mod evidence;
mod excluded;
mod ignore;
mod in_base;
mod locate;
mod new_kinds;
mod object;
mod obstacles;
mod offline;
pub(crate) mod rbac;
mod renamed;
mod repeats;
mod second_cluster;
mod secrets;
mod survey;
mod template_line;
mod undeclared;
mod undeployed;
mod unfinished;
mod validity;
mod witness;
mod wrong_cluster;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

use crate::cluster::{Access, ClusterHandle, Clusters, ReadOnly};
use crate::config::Config;
use crate::model::Outcome;
use crate::progress::Progress;
use crate::runtime::Runtime;
use crate::scratch::Scratch;
use crate::secrets::Secrets;
use crate::source::{Declarations, Expansion, SourceContext, Trust, apps, merge};
use crate::tools;
use crate::tools::Selection;
use connect::PendingCluster;

pub(crate) use locate::in_repository;
pub(crate) use survey::{Declaration, Survey};
pub(crate) use undeployed::deployed_checkouts;
pub(crate) use unfinished::is_unfinished_repair;
pub(crate) use witness::{Deploy, Witnesses};

/// What the user asked for, validated.
pub(crate) struct Settings {
    pub config: Config,
    pub selection: Selection,
    pub trust: Trust,
    pub access: Access,
    pub kubeconfig_output: Option<String>,
    pub concurrency: usize,
    pub timeout: Duration,
    pub dry_run: bool,
    pub keeps_spurious: bool,
}

pub(crate) struct Checked {
    pub outcome: Outcome,
    /// The files that the sources were read from.
    pub files: Vec<PathBuf>,
}

/// What every stage of one run shares.
struct Run<'a> {
    settings: &'a Settings,
    /// What the redactor will mask. It outlives the run, since an error may quote a secret too.
    secrets: &'a Secrets,
    began: Timestamp,
    runtime: Runtime,
    read_only: ReadOnly,
    scratch: Scratch,
    progress: Progress,
}

pub(crate) fn check_and<T: Send>(
    settings: &Settings,
    secrets: &Secrets,
    then: impl FnOnce(Checked, Survey<'_>) -> Result<T> + Send,
) -> Result<T> {
    Run::start(settings, secrets, |run| {
        let pending = PendingCluster::start(run)?;
        let context = run.source_context(&pending.namespace);
        let mut declared = tools::load(&settings.selection, &context).hand_over(secrets)?;
        let mut clusters = pending.connect(run, &mut declared)?;
        let mut declared = apps::follow(declared, &mut clusters, &context).hand_over(secrets)?;
        let files = std::mem::take(&mut declared.files);
        let mut expanded = expand(declared, &clusters, &context, secrets);
        excluded::drop(
            &settings.selection.namespace_scope(),
            &clusters,
            &mut expanded,
        );
        let clusters = offline::stand_in(clusters, &expanded.objects);

        let mut outcome = expanded.outcome;
        outcome.warnings.extend(run.read_only.warning());
        let objects = merge::by_object(expanded.objects, &clusters, |handle, dropped| {
            secrets::note(run, &handle.subject(dropped.id.clone()), dropped, None);
        });
        outcome.add(undeclared::find(run, &clusters, &objects));
        let (compared, survey) = compare::all(run, &clusters, objects);
        outcome.add(in_base::mark(
            &survey,
            offline::keep_changes(&clusters, compared),
        ));
        outcome.warnings.extend(witness::wrong_namespace(&survey));
        if let Some(problem) = aim::nothing_checked(&outcome) {
            outcome.could_not_check(problem, None);
        }
        for record in expanded.rechecks {
            outcome = record.recheck(outcome, secrets);
        }
        let outcome = awaiting::retell(run, &context, &survey, outcome);
        let outcome = renamed::pair(repeats::fold(outcome));
        let outcome = undeployed::doubt(&survey, outcome);
        let outcome = ignore::apply(&settings.config, run.began, outcome);
        let outcome = secrets::apply(run, outcome);
        let outcome = locate::all(outcome);
        run.progress.end();
        then(Checked { outcome, files }, survey)
    })
}

/// Connects to the run's own cluster, for a command that has no sources.
pub(crate) fn with_main_cluster<T: Send>(
    settings: &Settings,
    secrets: &Secrets,
    work: impl FnOnce(&ClusterHandle) -> Result<T> + Send,
) -> Result<T> {
    Run::start(settings, secrets, |run| {
        let pending = PendingCluster::start(run)?;
        work(&pending.into_handle(run, None, &mut Outcome::default())?)
    })
}

/// All objects: those that the sources name, and those that only the cluster could tell.
fn expand(
    declared: Declarations,
    clusters: &Clusters,
    context: &SourceContext<'_>,
    secrets: &Secrets,
) -> Expansion {
    let mut all = Expansion {
        objects: declared.objects,
        outcome: declared.outcome,
        rights: declared.rights,
        ..Expansion::default()
    };
    for deferred in declared.deferred {
        all.add(deferred.expand(clusters, context).hand_over(secrets));
    }
    tools::amend(&mut all, clusters, secrets);
    all
}

impl<'a> Run<'a> {
    /// Does the work on a pool of threads that belongs to this run.
    fn start<T: Send>(
        settings: &'a Settings,
        secrets: &'a Secrets,
        work: impl FnOnce(&Self) -> Result<T> + Send,
    ) -> Result<T> {
        // A thread that waits for the cluster must not keep a core from comparing.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(settings.concurrency.max(cores))
            .build()?;
        let runtime = Runtime::new(settings.timeout)?;
        let run = Self {
            settings,
            secrets,
            began: Timestamp::now(),
            read_only: ReadOnly::new(runtime.clone()),
            runtime,
            scratch: Scratch::default(),
            progress: Progress::new(),
        };
        run.progress.begin("reading sources", 0);
        pool.install(|| work(&run))
    }

    fn source_context(&self, namespace: &str) -> SourceContext<'_> {
        SourceContext {
            trust: &self.settings.trust,
            runtime: &self.runtime,
            access: &self.settings.access,
            read_only: &self.read_only,
            scratch: &self.scratch,
            progress: &self.progress,
            began: self.began,
            namespace: namespace.into(),
            kubeconfig_output: self.settings.kubeconfig_output.as_deref(),
            keeps_spurious: self.settings.keeps_spurious,
            is_offline: self.settings.selection.offline,
            deploys_changed_only: self.settings.selection.deploys_changed_only(),
            builds: Default::default(),
        }
    }
}
