//! The definitions in a chart's `crds/`. Helm applies them at install and never again, so after an
//! upgrade the cluster may lack one, or prune the fields that the chart has gained.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use super::index::Index;
use super::objects::{NextObjects, origin_of};
use crate::cluster::Cluster;
use crate::kubernetes::ObjectId;
use crate::model::{Action, Declared, DeployerFacts, Desired, Plan, Provenance, Writer};
use crate::source::ManagedObject;
use crate::tools::helm::engine::deployer::{ReleaseObject, Revision};
use crate::tools::helm::engine::{ChartObject, Intent, Release};
use crate::value::Value;

const NOT_MENDED: &str = "It is from the chart's crds/, which Helm applies only at install. No \
                          upgrade will mend this: apply the definition yourself.";
const NOT_APPLIED: &str = "It is from the chart's crds/, which Helm applies only at install. The \
                           upgrade will not make this change: apply the definition yourself.";

pub(super) struct Definitions<'a> {
    pub release: &'a Release,
    pub revision: &'a Arc<Revision>,
    pub cluster: &'a Cluster,
    pub is_install: bool,
    pub installed_at: Option<Timestamp>,
}

impl Definitions<'_> {
    /// Takes them out of both lists. The deployed chart's are the record, and where the next
    /// chart's differ, that is a change which the upgrade does not make.
    pub(super) fn declare(
        &self,
        recorded: &mut Vec<ChartObject>,
        next: Option<&mut NextObjects>,
    ) -> Vec<ManagedObject> {
        let take = |objects: &mut Vec<ChartObject>| {
            let taken = objects.extract_if(.., |object| object.is_from_crds());
            Vec::from_iter(taken.map(|object| ChartObject {
                body: what_matters(object.body),
                ..object
            }))
        };
        let has_plan = next.is_some();
        let (creates, replaces) = self.policy();
        let plan = |action, desired| {
            has_plan.then(|| Plan {
                action,
                desired,
                note: (action == Action::Keep && !replaces).then(|| NOT_APPLIED.to_owned()),
                ..Plan::default()
            })
        };
        let (deployed, mut wanted) = (take(recorded), Vec::new());
        let (mut folder, mut has_same_subcharts) = (None, false);
        if let Some(next) = next.filter(|next| next.has_crds) {
            wanted = take(&mut next.objects);
            folder = next.chart.as_ref().and_then(|it| it.folder.as_deref());
            has_same_subcharts = !next.may_have_other_subcharts;
        }
        if self.release.skips_crds() {
            return Vec::new();
        }

        let index = |objects| Index::new(objects, &self.revision.target_namespace);
        let (old, new) = (index(&deployed), index(&wanted));
        let of_next_chart = wanted.iter().map(|definition| {
            // An install creates those that are missing and leaves the rest, so nothing is compared.
            if self.is_install {
                let plan = plan(Action::Create, Desired::Unchanged);
                return self.managed(definition, None, plan, folder);
            }
            let recorded = match old.body(definition) {
                None if has_same_subcharts && definition.is_from_subchart() => {
                    Some(definition.body.clone())
                }
                None => self.as_installed(definition),
                recorded => recorded,
            };
            if creates && recorded.is_none() {
                let plan = plan(Action::Create, Desired::Unchanged);
                return self.managed(definition, None, plan, folder);
            }
            let desired = if recorded.as_ref() == Some(&definition.body) {
                Desired::Unchanged
            } else {
                Desired::Body(definition.body.clone())
            };
            self.managed(definition, recorded, plan(Action::Keep, desired), folder)
        });
        let others = deployed.iter().filter(|it| new.get(it).is_none());
        let others = others.map(|definition| {
            let plan = plan(Action::Keep, Desired::Unchanged);
            self.managed(definition, Some(definition.body.clone()), plan, None)
        });
        of_next_chart.chain(others).collect()
    }

    /// A controller that runs Helm may apply them at an upgrade too.
    fn policy(&self) -> (bool, bool) {
        match &self.release.intent {
            Some(Intent::Chart(intent)) => intent.inputs.upgrades_crds(),
            _ => (false, false),
        }
    }

    fn id_of(&self, definition: &ChartObject) -> ObjectId {
        let mut id = definition.id.clone();
        let namespace = &self.revision.target_namespace;
        id.namespace.get_or_insert_with(|| namespace.clone());
        id
    }

    /// Where Helm has no record of a definition, the cluster's is what the chart's would change.
    fn as_installed(&self, definition: &ChartObject) -> Option<Value> {
        let mut id = self.id_of(definition);
        let served = self.cluster.resolve(&id.kind).ok()??;
        id.namespace = id.namespace.filter(|_| served.is_namespaced);
        let live = self.cluster.get(&id).ok()??;
        Some(within(&live.body, &definition.body))
    }

    fn managed(
        &self,
        definition: &ChartObject,
        recorded: Option<Value>,
        plan: Option<Plan>,
        chart_folder: Option<&Path>,
    ) -> ManagedObject {
        let origin = origin_of(definition, self.release, chart_folder);
        let facts = DeployerFacts {
            creator: Writer::updating("helm"),
            ..self.revision.facts()
        };
        let declared = Declared {
            plan: plan.map(Box::new),
            // Other charts may share it, and a newer one serves this chart as well.
            is_partial: true,
            unreadable_as: Some("definitions from crds/ that could not be read"),
            drift_note: Some(NOT_MENDED).filter(|_| !self.policy().1),
            provenance: Provenance::Cluster,
            ..Declared::new(self.id_of(definition), recorded, origin, facts)
        };
        ManagedObject {
            declared: Box::new(declared),
            deployer: Box::new(ReleaseObject {
                is_from_crds: true,
                installed_at: self.installed_at,
                ..ReleaseObject::of(self.revision)
            }),
        }
    }
}

/// What `live` has at the places that `declared` has. Items are paired by their names.
fn within(live: &Value, declared: &Value) -> Value {
    match (live, declared) {
        (Value::Map(live), Value::Map(declared)) => {
            let held = declared.iter().filter_map(|(key, inner)| {
                // The server drops a declared zero.
                let held = live.get(key).or(inner.is_zero().then_some(inner))?;
                Some((key.clone(), within(held, inner)))
            });
            Value::Map(held.collect())
        }
        (Value::List(live), Value::List(declared)) => {
            let pair = |held: &Value| {
                let is_partner =
                    |it: &&Value| held.get("name").is_some() && it.get("name") == held.get("name");
                within(held, declared.iter().find(is_partner).unwrap_or(held))
            };
            Value::List(live.iter().map(pair).collect())
        }
        _ => live.clone(),
    }
}

/// Descriptions and the generator's annotations differ between any two versions, and do nothing.
fn what_matters(mut body: Value) -> Value {
    fn drop_descriptions(value: &mut Value) {
        match value {
            Value::List(items) => items.iter_mut().for_each(drop_descriptions),
            Value::Map(fields) => {
                if matches!(fields.get("description"), Some(Value::String(_))) {
                    fields.remove("description");
                }
                fields
                    .iter_mut()
                    .for_each(|(_, inner)| drop_descriptions(inner));
            }
            _ => {}
        }
    }
    drop_descriptions(&mut body);
    if let Some(fields) = body.as_map_mut() {
        fields.insert("metadata", Value::empty_map());
    }
    body
}
