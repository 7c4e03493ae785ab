//! Pairs the objects in Helm's record with those that the next deploy would leave.

use std::collections::HashMap;
use std::sync::Arc;

use super::{ReleaseCheck, Stored};
use crate::kubernetes::ObjectId;
use crate::sources::helm::{ChartObject, Intent, Key, key_of};
use crate::sources::{
    Baseline, BaselinePurpose, Declared, Deploy, Deployer, Desired, Origin, Plan,
};
use crate::value::Value;

/// A release's objects after the next deploy.
#[derive(Default)]
pub(super) struct Next {
    pub objects: Vec<ChartObject>,
    /// Whether they are the recorded ones, and so were not rendered.
    pub is_unchanged: bool,
    pub rerenders: Vec<Vec<ChartObject>>,
    pub baseline: Option<(BaselinePurpose, Vec<ChartObject>)>,
    pub note: Option<&'static str>,
}

impl Next {
    pub(super) fn unchanged() -> Self {
        Self {
            is_unchanged: true,
            ..Self::default()
        }
    }
}

/// The objects of one manifest by identity. Of two with the same, Helm applies the last.
struct Index<'a> {
    namespace: &'a str,
    objects: &'a [ChartObject],
    positions: HashMap<Key, usize>,
}

impl<'a> Index<'a> {
    fn new(objects: &'a [ChartObject], namespace: &'a str) -> Self {
        Self {
            namespace,
            objects,
            positions: objects
                .iter()
                .map(|object| key_of(&object.id, namespace))
                .zip(0..)
                .collect(),
        }
    }

    fn position(&self, id: &ObjectId) -> Option<usize> {
        self.positions.get(&key_of(id, self.namespace)).copied()
    }

    /// Where this manifest has an object of `theirs` under another name: the one from the same
    /// template and of the same kind, counting only those that the two do not share.
    fn renamed(&self, object: &ChartObject, theirs: &Self) -> Option<usize> {
        let unshared = |ours: &Self, others: &Self| -> Vec<usize> {
            let is_like = |other: &ChartObject| {
                other.template == object.template && other.id.kind == object.id.kind
            };
            (0..ours.objects.len())
                .filter(|&at| {
                    is_like(&ours.objects[at]) && others.position(&ours.objects[at].id).is_none()
                })
                .collect()
        };
        let rank = unshared(theirs, self)
            .iter()
            .position(|&at| theirs.objects[at].id == object.id)?;
        unshared(self, theirs).get(rank).copied()
    }

    fn counterpart(&self, object: &ChartObject, theirs: &Self) -> Option<Value> {
        let position = self
            .position(&object.id)
            .or_else(|| self.renamed(object, theirs));
        position.map(|position| self.objects[position].body.clone())
    }
}

pub(super) fn declare(check: ReleaseCheck<'_>, next: Option<Next>) -> Vec<Declared> {
    let revision = Arc::new(check.revision());
    let ReleaseCheck {
        release,
        namespace,
        stored,
        ..
    } = check;
    let deploy = match release.deploys() {
        Some(false) => Deploy::Skipped,
        // Pulumi embeds Helm 3.
        _ if revision.is_server_side && release.stack.is_none() => Deploy::HelmServerSide,
        _ => Deploy::HelmClientSide,
    };
    let earlier_count = stored
        .as_ref()
        .map_or(0, |stored| stored.history.count_superseded_failures());
    let (recorded, others) = stored
        .map(
            |Stored {
                 objects,
                 other_objects,
                 ..
             }| (objects, other_objects),
        )
        .unwrap_or_default();
    let others: Vec<Index<'_>> = others
        .iter()
        .map(|objects| Index::new(objects, namespace))
        .collect();
    let (earlier, later) = others.split_at(earlier_count);
    // A chart's objects point at the line that declares their release.
    let mut places = release
        .origin
        .places
        .iter()
        .take(1)
        .cloned()
        .collect::<Vec<_>>();
    if let Some(route) = places.first_mut().and_then(|place| place.route.as_mut()) {
        route.is_whole = true;
    }
    let origin = Origin {
        places,
        provider: release.origin.provider.clone(),
        ..Origin::default()
    };
    let declare = |mut id: ObjectId, recorded: Option<Value>, plan: Option<Plan>| {
        let bodies = |revisions: &[Index<'_>]| {
            revisions
                .iter()
                .filter_map(|other| Some(other.objects[other.position(&id)?].body.clone()))
                .collect()
        };
        let deployer = Deployer::Helm {
            revision: revision.clone(),
            later: bodies(later),
            earlier: bodies(earlier),
        };
        id.namespace.get_or_insert_with(|| namespace.clone());
        Declared {
            plan: plan.map(Box::new),
            ..Declared::new(id, recorded, deployer, origin.clone())
        }
    };

    let old = Index::new(&recorded, namespace);
    let is_last_of_its_name: Vec<bool> = recorded
        .iter()
        .enumerate()
        .map(|(at, object)| old.position(&object.id) == Some(at))
        .collect();
    let is_uninstalled = matches!(release.intent, Some(Intent::Uninstall));
    let (plans, created) = match &next {
        Some(next) => plans(&old, next, deploy, is_uninstalled),
        None => (recorded.iter().map(|_| None).collect(), Vec::new()),
    };
    let kept = recorded
        .into_iter()
        .zip(plans)
        .zip(is_last_of_its_name)
        .filter(|(_, is_last)| *is_last);
    let kept = kept.map(|((object, plan), _)| declare(object.id, Some(object.body), plan));
    kept.chain(
        created
            .into_iter()
            .map(|(id, plan)| declare(id, None, Some(plan))),
    )
    .collect()
}

/// A plan for each recorded object, and the objects that are new.
fn plans(
    old: &Index<'_>,
    next: &Next,
    deploy: Deploy,
    is_uninstalled: bool,
) -> (Vec<Option<Plan>>, Vec<(ObjectId, Plan)>) {
    let new = Index::new(&next.objects, old.namespace);
    let rerenders: Vec<Index<'_>> = next
        .rerenders
        .iter()
        .map(|objects| Index::new(objects, old.namespace))
        .collect();
    let baseline = next
        .baseline
        .as_ref()
        .map(|(purpose, objects)| (*purpose, Index::new(objects, old.namespace)));
    let plan = |object: &ChartObject, desired: Desired| Plan {
        desired,
        deploy,
        rerenders: rerenders
            .iter()
            .map(|rerender| rerender.counterpart(object, &new))
            .collect(),
        baseline: baseline.as_ref().map(|(purpose, index)| Baseline {
            purpose: *purpose,
            body: index
                .position(&object.id)
                .map(|at| index.objects[at].body.clone()),
        }),
        note: next.note.map(str::to_owned),
        ..Plan::default()
    };
    let unchanged = || Plan {
        deploy,
        ..Plan::default()
    };

    let mut plans: Vec<Option<Plan>> = old
        .objects
        .iter()
        .map(|_| next.is_unchanged.then(unchanged))
        .collect();
    let mut created = Vec::new();
    for (_, object) in next
        .objects
        .iter()
        .enumerate()
        .filter(|(at, object)| new.position(&object.id) == Some(*at))
    {
        let changed = || plan(object, Desired::Body(object.body.clone()));
        let has_volatile_name = || {
            rerenders
                .iter()
                .any(|rerender| rerender.renamed(object, &new).is_some())
        };
        if let Some(at) = old.position(&object.id) {
            plans[at] = Some(if old.objects[at].body == object.body {
                unchanged()
            } else {
                changed()
            });
        } else if let Some(at) = old.renamed(object, &new).filter(|_| has_volatile_name()) {
            plans[at] = Some(Plan {
                is_renamed: true,
                ..changed()
            });
        } else {
            created.push((object.id.clone(), changed()));
        }
    }
    for (object, slot) in old
        .objects
        .iter()
        .zip(&mut plans)
        .filter(|(_, slot)| slot.is_none())
    {
        *slot = Some(
            match object
                .body
                .str_at(&["metadata", "annotations", "helm.sh/resource-policy"])
            {
                Some("keep") => {
                    let note =
                        "It leaves the release, and its resource-policy keeps it in the cluster.";
                    Plan {
                        deploy: Deploy::Skipped,
                        note: Some(note.to_owned()),
                        ..plan(object, Desired::Absent)
                    }
                }
                _ if is_uninstalled => Plan {
                    note: Some("Its release is uninstalled.".to_owned()),
                    ..plan(object, Desired::Absent)
                },
                _ => plan(object, Desired::Absent),
            },
        );
    }
    (plans, created)
}
