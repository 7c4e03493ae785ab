//! Reads the declared objects from their clusters, kind by kind, and checks each as it arrives.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::evidence::ClusterEvidence;
use super::new_kinds::NewKinds;
use super::object::ObjectCheck;
use super::survey::{Examined, Survey};
use super::validity::Validity;
use super::{Run, obstacles};
use crate::cluster::{ClusterHandle, Clusters, Reading, Served};
use crate::kubernetes::{Kind, ObjectId};
use crate::model::{Declared, Outcome, Problem};
use crate::source::ManagedObject;

/// The declarations of one cluster, with the namespaces that the server puts them in.
pub(super) struct Compared<'a> {
    pub comparer: Comparer<'a>,
    pub objects: Vec<Examined>,
}

pub(super) fn all<'a>(
    run: &'a Run<'a>,
    clusters: &'a Clusters,
    objects: Vec<ManagedObject>,
) -> (Outcome, Survey<'a>) {
    run.progress.begin("comparing objects", objects.len());
    let groups = clusters.group(Examined::all(objects), |it| &it.object.declared.origin);
    let mut compared = Vec::from_iter(groups.into_iter().filter_map(|(_, objects)| {
        let handle = clusters.of(objects.first()?.object.declared.origin.provider.as_deref());
        let comparer = Comparer::new(run, handle, &objects);
        Some(Compared { comparer, objects })
    }));
    let outcome = compared
        .par_iter_mut()
        .map(|compared| {
            let outcome = compared.comparer.cluster(&mut compared.objects);
            obstacles::foresee(compared, outcome)
        })
        .reduce(Outcome::default, sum);
    (outcome, Survey::new(run, clusters, compared))
}

fn sum(mut total: Outcome, more: Outcome) -> Outcome {
    total.add(more);
    total
}

/// Gives an object the namespace that the server puts it in.
pub(super) fn resolve_namespace(id: &mut ObjectId, served: Option<&Served>, default: &str) {
    let is_namespaced = served.map_or(id.kind.seems_namespaced(), |served| served.is_namespaced);
    id.namespace = is_namespaced.then(|| id.namespace.take().unwrap_or_else(|| default.into()));
}

pub(super) struct Comparer<'a> {
    pub run: &'a Run<'a>,
    pub handle: &'a ClusterHandle,
    pub shared: ClusterEvidence<'a>,
    pub new_kinds: NewKinds,
    pub validity: Validity,
}

impl<'a> Comparer<'a> {
    fn new(run: &'a Run<'a>, handle: &'a ClusterHandle, objects: &[Examined]) -> Self {
        Self {
            run,
            handle,
            shared: ClusterEvidence::new(&handle.cluster, run.settings.dry_run),
            new_kinds: NewKinds::of(objects.iter().map(|it| &it.object)),
            validity: Validity::new(objects, handle.cluster.api().is_some()),
        }
    }

    fn cluster(&self, objects: &mut [Examined]) -> Outcome {
        objects.sort_by_cached_key(|object| object.declared().id.kind.clone());
        let kinds: Vec<&mut [Examined]> = objects
            .chunk_by_mut(|left, right| left.declared().id.kind == right.declared().id.kind)
            .collect();
        kinds
            .into_par_iter()
            .with_max_len(1)
            .map(|objects| self.kind(objects))
            .reduce(Outcome::default, sum)
    }

    fn kind(&self, objects: &mut [Examined]) -> Outcome {
        let kind = objects[0].declared().id.kind.clone();
        let resolved = self.handle.cluster.resolve(&kind).map_err(Problem::from);
        let served = resolved.as_ref().ok().and_then(Option::as_ref);
        for object in objects.iter_mut() {
            resolve_namespace(
                &mut object.object.declared.id,
                served,
                &self.handle.namespace,
            );
        }
        objects
            .sort_by_cached_key(|object| (object.declared().is_hook, object.declared().id.clone()));
        let (objects, hooks) =
            objects.split_at(objects.partition_point(|object| !object.declared().is_hook));
        let of_hooks = hooks
            .iter()
            .map(|hook| ObjectCheck::new(self, hook, &[], served, None).hook());
        let outcome = Mutex::new(of_hooks.fold(Outcome::default(), sum));

        // One object may be declared twice: by two sources, or by a resource and its patches.
        let groups: Vec<&[Examined]> = objects
            .chunk_by(|left, right| left.declared().id == right.declared().id)
            .collect();
        let visit = |index: usize, reading: Reading<'_>| {
            let found = self.declarations(groups[index], served, reading);
            outcome
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .add(found);
        };
        if let Some(served) = served {
            let ids: Vec<&ObjectId> = groups.iter().map(|group| &group[0].declared().id).collect();
            self.handle.cluster.read(served, &ids, &visit);
        } else {
            // A custom kind and its objects go with their definition. A built-in kind moves.
            let problem = match &resolved {
                Err(problem) => Some(problem.clone()),
                Ok(_) if kind.is_built_in() => Some(not_served(&kind)),
                Ok(_) => self.handle.cluster.confirm_unserved(&kind).err(),
            };
            (0..groups.len())
                .for_each(|index| visit(index, problem.as_ref().map_or(Ok(None), Err)));
        }
        outcome.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// All the declarations of one object.
    fn declarations(
        &self,
        objects: &[Examined],
        served: Option<&Served>,
        reading: Reading<'_>,
    ) -> Outcome {
        let patches: Vec<&Declared> = objects
            .iter()
            .map(Examined::declared)
            .filter(|declared| declared.is_partial)
            .collect();
        let check = |object| {
            ObjectCheck::new(self, object, &patches, served, reading.ok().flatten())
                .run(reading.err())
        };
        let is_new = objects
            .iter()
            .all(|object| object.declared().recorded.is_none());
        Outcome {
            objects: usize::from(reading.is_ok() || is_new),
            ..objects.iter().map(check).fold(Outcome::default(), sum)
        }
    }
}

fn not_served(kind: &Kind) -> Problem {
    Problem::new(
        format!(
            "the cluster does not serve {} in {}",
            kind.name, kind.api_version
        ),
        "Declare it in an API that this Kubernetes version has. If only the deployer's record \
         still has it, take it out of that.",
    )
}
