//! Checks each release at its own level, and turns it into the objects that it declares.
//!
//! Up to four things speak of one release. Helm's *record* in the cluster has what was deployed:
//! the chart, the values and the rendered objects. A *stack* may have its own copy of the inputs. A
//! source's *intent* has the inputs that the code wants, and a *render* of those has the objects.
//!
//! Say that a stack deployed `replicas: 2`, someone ran `helm upgrade --set replicas=5`, and the
//! pull request changes the image. `drift` holds the stack against the record, and finds the
//! replicas (`tests/cases/pulumi/release-upgraded-by-hand`). `plan` holds the preview against the
//! stack, finds the image, and renders the chart. `objects` pairs the record's objects with the
//! render's, and from there on they are checked like any others.
//!
//! <https://helm.sh/docs/topics/advanced/#storage-backends>

mod base;
mod check;
mod declared;
mod definitions;
mod drift;
mod fate;
mod helm_version;
mod index;
pub(super) mod keep;
mod lookup;
mod moved;
mod objects;
mod occasion;
mod pairing;
mod plan;
mod refusals;
mod reinstall;
pub(crate) mod secrecy;
mod stored;
mod wanted;
mod write_only;

use std::any::Any;
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rayon::prelude::*;

use super::render::{Renderer, most_helms_at_once};
use super::{Driver, storage};
use crate::cluster::{ClusterHandle, Clusters};
use crate::kubernetes::ObjectId;
use crate::model::{Outcome, Problem, Provider};
use crate::secrets::{Secrets, WithSecrets};
use crate::source::{Deferred, Expansion, Namespaces, Rights, SourceContext, Trace, Tree};

use base::Base;
use check::ReleaseCheck;
pub(crate) use declared::{ChartIntent, Intent, Release, StackRelease};
pub(super) use fate::PENDING;
use lookup::Found;
pub(crate) use lookup::{find_every, find_one};
use moved::Revisited;
pub(crate) use occasion::Occasion;
pub(crate) use plan::{
    ControllerPlanner, HelmController, PlannerFacts, PreviewPlanner, UpgradePlanner,
};
use stored::Stored;
pub(crate) use wanted::{Voice, declare};
pub(crate) use write_only::WriteOnly;

/// All the releases of a run. They are looked up together, since one list finds many.
#[derive(Default)]
pub(crate) struct Releases {
    pub named: Vec<Release>,
    /// Where to look for every other release in the run's own cluster.
    pub all: Option<Namespaces>,
    /// Those that were read from the base, until each is given to its namesake.
    pub bases: Vec<Base>,
    /// One that a source has used, and that need not ask Helm for its version again.
    pub renderer: Option<Renderer>,
}

impl Deferred for Releases {
    fn take_over(&mut self, other: &mut dyn Any) -> bool {
        let other = other.downcast_mut::<Self>().map(std::mem::take);
        other.map(|other| self.add(other)).is_some()
    }

    fn into_base(self: Box<Self>, tree: &Tree) -> Option<Box<dyn Deferred>> {
        let bases = self.named.into_iter().map(|it| Base::of(it, tree));
        Some(Box::new(Self {
            bases: bases.collect(),
            ..Self::default()
        }))
    }

    fn be_own_base(&mut self, tree: &Tree) {
        for release in &mut self.named {
            release.base = Some(Box::new(Base::itself(tree)));
        }
    }

    fn settle(&mut self, context: &SourceContext<'_>) -> Result<Outcome> {
        self.reconcile(&context.namespace)
    }

    fn providers(&self) -> Vec<Option<Arc<Provider>>> {
        let named = self
            .named
            .iter()
            .map(|release| release.origin.provider.clone());
        named.chain(self.all.as_ref().map(|_| None)).collect()
    }

    fn traces(&self) -> Vec<Trace> {
        let trace = |release: &Release| {
            let driver = release.driver.or_else(Driver::from_environment);
            let revision = release.stack.as_ref()?.revision?;
            let record = ObjectId {
                kind: storage::kind_of(driver.unwrap_or(Driver::Secret)).ok()?,
                namespace: release.namespace.clone(),
                name: storage::name_of_record(&release.name, revision),
            };
            Some(Trace {
                provider: release.origin.provider.clone()?,
                claim: release.id(),
                object: record,
            })
        };
        self.named.iter().filter_map(trace).collect()
    }

    fn expand(
        self: Box<Self>,
        clusters: &Clusters,
        context: &SourceContext<'_>,
    ) -> WithSecrets<Expansion> {
        WithSecrets::gather(|secrets| {
            let Self {
                named,
                all,
                renderer,
                bases: _,
            } = *self;
            let renderer = renderer
                .unwrap_or_else(|| Renderer::new(context.runtime.clone(), context.trust.clone()));
            let mut expansion = Expansion::default();
            // New releases may appear anywhere, so the roles for all of them span the cluster.
            expansion.rights.span_cluster = all.as_ref().is_some_and(|it| it.only.is_empty());
            for (handle, named) in clusters.group(named, |release| &release.origin) {
                let all = all
                    .as_ref()
                    .filter(|_| Arc::ptr_eq(&handle, &clusters.main));
                if all.is_some() || !named.is_empty() {
                    expansion.add(expand_in(handle, named, all, &renderer, context, secrets));
                }
            }
            expansion
        })
    }
}

fn expand_in(
    handle: Arc<ClusterHandle>,
    named: Vec<Release>,
    all: Option<&Namespaces>,
    renderer: &Renderer,
    context: &SourceContext<'_>,
    secrets: &Secrets,
) -> Expansion {
    context.progress.begin("reading Helm's records", 0);
    let may_render = named.iter().any(|release| {
        matches!(release.intent, Some(Intent::Chart(_))) && release.declared_by().is_none()
    });
    let ((mut found, mut outcome), _) = rayon::join(
        || {
            if context.is_offline {
                (lookup::unasked(&handle, named), Outcome::default())
            } else {
                lookup::find_named(&handle, named)
            }
        },
        || may_render.then(|| renderer.warm_up()),
    );
    if let Some(all) = all {
        let (mut others, remarks) = lookup::find_every(&handle, all);
        let named: HashSet<&ObjectId> = found.iter().map(|named| &named.seen.id).collect();
        others.retain(|other| !named.contains(&other.seen.id));
        found.extend(others);
        outcome.add(remarks);
    }
    found.par_iter_mut().for_each(|found| {
        write_only::restore(found, &handle.cluster, secrets);
        helm_version::follow(found, renderer);
    });
    let mut expansion = Expansion {
        outcome,
        rights: rights(&handle, &found),
        ..Expansion::default()
    };

    context.progress.begin("checking releases", found.len());
    let check = |found: &Found| {
        let stored = found.parse();
        let check = ReleaseCheck {
            context,
            handle: &handle,
            renderer,
            secrets,
            release: &found.release,
            namespace: &found.seen.namespace,
            driver: found.seen.driver,
            stored,
        };
        let has_subcharts = check.stored().is_some_and(secrecy::has_subcharts);
        let checked = check.run();
        context.progress.advance();
        (checked, has_subcharts)
    };
    let checked = a_few_at_once(&found, check);
    let mut with_subcharts = secrecy::WithSubcharts {
        handle: handle.clone(),
        releases: HashSet::new(),
    };
    let mut releases = Vec::new();
    for ((mut checked, has_subcharts), Found { release, seen, .. }) in
        checked.into_iter().zip(found)
    {
        keep::remember(release, &mut checked.objects);
        expansion.add(checked);
        let release = has_subcharts.then(|| (seen.namespace.clone(), seen.name.clone()));
        with_subcharts.releases.extend(release);
        releases.push(seen);
    }
    expansion.rechecks.push(Box::new(with_subcharts));
    expansion
        .rechecks
        .push(Box::new(Revisited { handle, releases }));
    expansion
}

/// Checks enough releases side by side to keep Helm busy. More would mostly wait for it, each with
/// its whole record in memory.
fn a_few_at_once<T: Send>(found: &[Found], check: impl Fn(&Found) -> T + Sync) -> Vec<T> {
    let taken = AtomicUsize::new(0);
    let check_next = || {
        let at = taken.fetch_add(1, Ordering::Relaxed);
        Some((at, check(found.get(at)?)))
    };
    let workers = (0..2 * most_helms_at_once()).into_par_iter();
    let mut checked: Vec<_> = (workers.with_max_len(1))
        .flat_map_iter(|_| std::iter::from_fn(check_next))
        .collect();
    checked.sort_by_key(|(at, _)| *at);
    checked.into_iter().map(|(_, result)| result).collect()
}

/// The right to list the records, wherever these releases keep them.
fn rights(handle: &ClusterHandle, found: &[Found]) -> Rights {
    let mut rights = Rights::default();
    let default_driver = Driver::from_environment().unwrap_or(Driver::Secret);
    let stores = found
        .iter()
        .map(|found| (&found.seen.namespace, found.seen.driver));
    for (namespace, driver) in stores.chain(
        found
            .is_empty()
            .then_some((&handle.namespace, default_driver)),
    ) {
        match storage::kind_of(driver) {
            Ok(kind) => rights.grant(Some(namespace), "", &kind.guess_plural(), &["list"]),
            Err(problem) => drop(rights.problems.insert(problem)),
        }
    }
    for Found { release, seen, .. } in found {
        if release.must_exist && seen.head.is_none() {
            let cause = format!(
                "there is no record of the release {}/{}",
                seen.namespace, seen.name
            );
            rights
                .problems
                .insert(Problem::new(cause, "Check its name with `helm list -A`."));
        }
    }
    rights
}
