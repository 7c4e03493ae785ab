//! Both comparisons for every declared object in one cluster.

use rayon::prelude::*;

use super::evidence::{ClusterEvidence, ObjectEvidence};
use super::topic::Topic;
use super::{Run, Site};
use crate::cluster::{Cluster, Reading, Served};
use crate::diff::Difference;
use crate::finding::{Comparison, Fate, Problem};
use crate::kubernetes::{Kind, LiveObject, ObjectId, body};
use crate::sift::drift::Pair;
use crate::sift::{self, Judged, absence, overwrite};
use crate::sources::Declared;
use crate::value::{Path, Side, Value};

pub(super) fn check(run: &Run<'_>, site: &Site, objects: &mut [Declared]) {
    let checker = Checker {
        run,
        site,
        shared: ClusterEvidence::new(run, &site.cluster),
    };
    objects.sort_by_cached_key(|object| object.id.kind.clone());
    let kinds: Vec<&mut [Declared]> = objects
        .chunk_by_mut(|left, right| left.id.kind == right.id.kind)
        .collect();
    kinds
        .into_par_iter()
        .with_max_len(1)
        .for_each(|objects| checker.check_kind(objects));
}

/// Gives an object the namespace that the server puts it in.
pub(super) fn settle_namespace(id: &mut ObjectId, served: Option<&Served>, default: &str) {
    let is_namespaced = served.map_or(id.kind.seems_namespaced(), |served| served.is_namespaced);
    id.namespace = is_namespaced.then(|| id.namespace.take().unwrap_or_else(|| default.into()));
}

fn resolve(cluster: &Cluster, kind: &Kind) -> Result<Option<Served>, Problem> {
    match cluster.resolve(kind)? {
        // A custom kind and its objects go with their definition. A built-in kind moves.
        None if kind.is_built_in() => {
            let cause = format!(
                "the cluster does not serve {} in {}",
                kind.name, kind.api_version
            );
            Err(Problem::new(
                cause,
                "Correct the kind, or declare it in an API that this Kubernetes version has.",
            ))
        }
        served => Ok(served),
    }
}

struct Checker<'a> {
    run: &'a Run<'a>,
    site: &'a Site,
    shared: ClusterEvidence<'a>,
}

impl Checker<'_> {
    fn check_kind(&self, objects: &mut [Declared]) {
        let Some(first) = objects.first() else { return };
        let resolved = resolve(&self.site.cluster, &first.id.kind);
        let served = resolved.as_ref().ok().and_then(Option::as_ref);
        for object in objects.iter_mut() {
            settle_namespace(&mut object.id, served, &self.site.namespace);
        }
        objects.sort_by_cached_key(|object| (object.recorded.is_none(), object.id.clone()));

        let (recorded, new) =
            objects.split_at(objects.partition_point(|object| object.recorded.is_some()));
        for object in new {
            self.check_object(std::slice::from_ref(object), served, Ok(None));
        }
        // One object may be declared twice: by two sources, or by a resource and its patches.
        let groups: Vec<&[Declared]> = recorded
            .chunk_by(|left, right| left.id == right.id)
            .collect();
        let visit =
            |index: usize, reading: Reading<'_>| self.check_object(groups[index], served, reading);
        match served {
            Some(served) => self.site.cluster.read(
                served,
                &groups.iter().map(|group| &group[0].id).collect::<Vec<_>>(),
                &visit,
            ),
            None => {
                (0..groups.len()).for_each(|index| visit(index, resolved.as_ref().map(|_| None)))
            }
        }
    }

    fn check_object(
        &self,
        declarations: &[Declared],
        served: Option<&Served>,
        reading: Reading<'_>,
    ) {
        let patches: Vec<Value> = declarations
            .iter()
            .filter(|declared| declared.is_partial)
            .filter_map(|patch| patch.recorded.clone())
            .collect();
        let ledger = &self.run.ledger;
        for declared in declarations {
            self.run.progress.advance();
            let live = reading.ok().flatten();
            self.note_secrets(declared, live);
            let evidence = ObjectEvidence::new(&self.shared, declared, served, live, &patches);
            let topic = Topic::of_object(self.site, declared);
            ledger.record(
                &topic,
                Comparison::Change,
                sift::change::sift(declared, &evidence),
            );
            let Some(recorded) = &declared.recorded else {
                continue;
            };
            let topic = Topic { live, ..topic };
            match reading {
                Err(problem) => ledger.unchecked(problem.clone(), Some(topic.subject)),
                Ok(None) => ledger.record(
                    &topic,
                    Comparison::Drift,
                    vec![absent(declared, overwrite::of_missing_object(declared))],
                ),
                Ok(Some(live)) => {
                    let pair = Pair {
                        declared,
                        recorded,
                        live,
                        managers: &self.run.settings.config.managers,
                        evidence: &evidence,
                    };
                    let mut judged = pair.sift();
                    if live.is_terminating {
                        let note = Some(
                            "It has been deleted, and only a finalizer still holds it.".to_owned(),
                        );
                        judged.push(Judged {
                            note,
                            ..absent(declared, declared.plan.as_ref().map(|_| Fate::Stays))
                        });
                    }
                    ledger.record(&topic, Comparison::Drift, judged);
                }
            }
        }

        if reading.is_ok() {
            ledger.count_object();
        }
    }

    fn note_secrets(&self, declared: &Declared, live: Option<&LiveObject>) {
        let secrets = self.run.secrets;
        let live_bodies = live.into_iter().flat_map(|live| {
            [
                Some(&live.body),
                live.id
                    .kind
                    .is("Secret")
                    .then(|| live.last_applied())
                    .flatten(),
            ]
        });
        for body in [declared.recorded.as_ref(), declared.desired()]
            .into_iter()
            .chain(live_bodies)
            .flatten()
        {
            body::note_secrets(&declared.id.kind, body, secrets);
        }
        // The cluster has in the clear what the stack has sealed.
        if let Some(live) = live.filter(|live| !live.id.kind.is("Secret")) {
            declared
                .origin
                .secret_paths
                .iter()
                .filter_map(|path| path.follow(&live.body, Side::Before))
                .for_each(|value| secrets.add_marked(value));
        }
    }
}

fn absent(declared: &Declared, fate: Option<Fate>) -> Judged<'_> {
    Judged {
        fate,
        ..Judged::new(
            Difference::new(Path::default(), declared.recorded.as_ref(), None),
            absence::judge(declared),
        )
    }
}
