//! The steps of a deploy, by what they are about.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Neighbourhood, Obstacle, Step};
use crate::kubernetes::{Kind, LiveObject, ObjectId};
use crate::value::{Text, Value};

pub(super) struct Deploy<'a> {
    pub cluster: &'a dyn Neighbourhood,
    /// Those that create, change or delete something.
    pub altering: Vec<Step<'a>>,
    by_id: HashMap<&'a ObjectId, Vec<Step<'a>>>,
    by_namespace: BTreeMap<Option<&'a Text>, Vec<Step<'a>>>,
}

/// An object as the deploy leaves it.
pub(super) struct Left<'a> {
    /// The step that writes it, if one does.
    pub step: Option<Step<'a>>,
    pub live: Option<Arc<LiveObject>>,
}

impl Left<'_> {
    pub(super) fn body(&self) -> &Value {
        let live = self.live.as_ref().map(|live| &live.body);
        self.step
            .and_then(Step::result)
            .or(live)
            .unwrap_or(&Value::Null)
    }
}

impl<'a> Deploy<'a> {
    pub(super) fn new(steps: &[Step<'a>], cluster: &'a dyn Neighbourhood) -> Self {
        let mut deploy = Self {
            cluster,
            altering: Vec::new(),
            by_id: HashMap::new(),
            by_namespace: BTreeMap::new(),
        };
        for &step in steps {
            deploy.altering.extend(step.alteration.map(|_| step));
            deploy.by_id.entry(step.id()).or_default().push(step);
            let namespace = step.id().namespace.as_ref();
            deploy.by_namespace.entry(namespace).or_default().push(step);
        }
        deploy
    }

    pub(super) fn steps_of(&self, id: &ObjectId) -> &[Step<'a>] {
        self.by_id.get(id).map_or(&[], Vec::as_slice)
    }

    pub(super) fn steps_in(&self, namespace: Option<&'a Text>) -> &[Step<'a>] {
        self.by_namespace.get(&namespace).map_or(&[], Vec::as_slice)
    }

    /// Whether it is gone afterwards, which one that only moves between sources is not.
    pub(super) fn deletes(&self, id: &ObjectId) -> bool {
        let steps = self.steps_of(id);
        steps.iter().any(|step| step.deletes())
            && steps
                .iter()
                .all(|step| step.deletes() || step.declared.is_partial)
    }

    /// Asks about each namespace in which something is altered, side by side.
    pub(super) fn in_each_namespace(
        &self,
        ask: impl Fn(&'a Text, &[Step<'a>]) -> Vec<Obstacle> + Sync,
    ) -> Vec<Obstacle> {
        let altered = self.by_namespace.iter().filter_map(|(namespace, steps)| {
            let altering = steps.iter().copied().filter(|it| it.alteration.is_some());
            Some(((*namespace)?, Vec::from_iter(altering))).filter(|(_, it)| !it.is_empty())
        });
        let altered = Vec::from_iter(altered).into_par_iter().with_max_len(1);
        altered
            .flat_map_iter(|(name, steps)| ask(name, &steps))
            .collect()
    }

    /// Every object of a kind in a namespace after the deploy, by name. Where they cannot be
    /// listed, those that the deploy writes are still known.
    pub(super) fn left_in(&self, kind: &Kind, namespace: &'a Text) -> BTreeMap<Text, Left<'a>> {
        let mut all = BTreeMap::new();
        let listed = self.cluster.list(kind, Some(namespace)).unwrap_or_default();
        for live in listed.iter().filter(|live| !self.deletes(&live.id)) {
            let (name, live) = (live.id.name.clone(), Some(live.clone()));
            all.insert(name, Left { step: None, live });
        }
        for &step in self.steps_in(Some(namespace)) {
            if step.id().kind == *kind && step.result().is_some() {
                let new = Left {
                    step: None,
                    live: None,
                };
                all.entry(step.id().name.clone()).or_insert(new).step = Some(step);
            }
        }
        all
    }
}
