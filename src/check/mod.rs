//! Joins sources, clusters, the diff and the rules. This is the only place that decides what to
//! read, and when.

pub(crate) mod adopt;
mod evidence;
mod identity;
mod ledger;
mod locate;
mod objects;
mod progress;
pub(crate) mod rbac;
mod release;
mod site;
mod topic;

use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use rayon::prelude::*;

use crate::cluster::Access;
use crate::config::Config;
use crate::finding::Outcome;
use crate::render::Renderer;
use crate::runtime::Runtime;
use crate::sources::{self, Context, Declared, Remarks, Selection, Trust};
use crate::value::Secrets;
use ledger::Ledger;
use progress::Progress;
use site::{Share, Site, Sites};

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

/// What every part of one run shares.
struct Run<'a> {
    settings: &'a Settings,
    secrets: &'a Secrets,
    began: Timestamp,
    runtime: Runtime,
    renderer: Renderer,
    ledger: Ledger<'a>,
    progress: Progress,
}

/// One cluster, with everything that is declared in it.
struct Survey {
    site: Site,
    objects: Vec<Declared>,
    releases: Vec<release::Seen>,
}

pub(crate) fn check(settings: &Settings, secrets: &Secrets) -> Result<Outcome> {
    let run = Run::new(settings, secrets)?;
    let (mut surveys, remarks) = run.survey()?;
    run.progress.begin(
        "comparing objects",
        surveys.iter().map(|survey| survey.objects.len()).sum(),
    );
    surveys.par_iter_mut().for_each(
        |Survey {
             site,
             objects,
             releases,
         }| {
            objects::check(&run, site, objects);
            release::discount_those_that_moved(&run, site, releases);
        },
    );
    let live = surveys
        .iter()
        .map(|survey| survey.site.description.clone())
        .collect();
    let outcome = run.ledger.close(remarks, live);
    // Freeing every object one by one would take a tenth of the run, which is about to end.
    std::mem::forget(surveys);
    Ok(outcome)
}

impl<'a> Run<'a> {
    fn new(settings: &'a Settings, secrets: &'a Secrets) -> Result<Self> {
        // A thread that waits for the cluster must not keep a core from comparing.
        let threads = settings
            .concurrency
            .max(std::thread::available_parallelism().map_or(1, usize::from));
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build_global()?;
        let runtime = Runtime::new(settings.timeout)?;
        let began = Timestamp::now();
        Ok(Self {
            began,
            settings,
            secrets,
            renderer: Renderer::new(runtime.clone(), settings.trust.clone()),
            runtime,
            ledger: Ledger::new(&settings.config.ignore, settings.keeps_spurious, began),
            progress: Progress::new(),
        })
    }

    /// Reads the sources, and turns each release into its objects.
    fn survey(&self) -> Result<(Vec<Survey>, Remarks)> {
        self.progress.begin("reading sources", 0);
        let sites = Sites::prepare(self)?;
        let context = Context {
            secrets: self.secrets,
            trust: &self.settings.trust,
            runtime: &self.runtime,
            namespace: &sites.namespace,
            kubeconfig_output: self.settings.kubeconfig_output.as_deref(),
            is_helm_3: &|| self.renderer.is_helm_3(),
        };
        let mut declarations = sources::load(&self.settings.selection, &context)?;
        let remarks = std::mem::take(&mut declarations.remarks);
        self.progress.begin("connecting to the cluster", 0);
        let mut surveys = Vec::new();
        for (
            site,
            Share {
                mut objects,
                releases,
            },
        ) in sites.connect(self, declarations)?
        {
            let (more, releases) = release::expand_all(self, &site, releases);
            objects.extend(more);
            surveys.push(Survey {
                site,
                objects,
                releases,
            });
        }
        Ok((surveys, remarks))
    }
}
