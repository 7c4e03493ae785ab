//! The definitions in a chart's `crds/`. Helm applies them at install and never again, so after an
//! upgrade the cluster may lack one, or prune the fields that the chart has gained.

use std::sync::Arc;

use super::objects::{NextObjects, origin_of};
use crate::model::{Action, Declared, Plan};
use crate::source::ManagedObject;
use crate::tools::helm::deployer::{ReleaseObject, Revision};
use crate::tools::helm::{ChartObject, Release};
use crate::value::Value;

const NOT_APPLIED: &str = "It is from the chart's crds/, which Helm applies only at install. No \
                           upgrade will mend this: apply the definition yourself.";

/// Takes them out of both lists, and declares the desired chart's, or else the record's.
pub(super) fn declare(
    release: &Release,
    revision: &Arc<Revision>,
    recorded: &mut Vec<ChartObject>,
    next: Option<&mut NextObjects>,
    is_install: bool,
) -> Vec<ManagedObject> {
    let take = |objects: &mut Vec<ChartObject>| {
        Vec::from_iter(objects.extract_if(.., |object| object.is_from_crds()))
    };
    let has_plan = next.is_some();
    let mut definitions = take(recorded);
    let mut folder = None;
    if let Some(next) = next.filter(|next| next.has_crds) {
        (definitions, folder) = (take(&mut next.objects), next.chart_folder.as_deref());
    }
    if release.skips_crds() {
        return Vec::new();
    }
    let declare = |mut definition: ChartObject| {
        let namespace = &revision.target_namespace;
        definition
            .id
            .namespace
            .get_or_insert_with(|| namespace.clone());
        let origin = origin_of(&definition, release, folder);
        // An install creates those that are missing and leaves the rest, so nothing is compared.
        let (action, body) = if is_install {
            (Action::Create, None)
        } else {
            (Action::Keep, Some(what_matters(definition.body)))
        };
        let declared = Declared {
            plan: has_plan.then(|| {
                Box::new(Plan {
                    action,
                    ..Plan::default()
                })
            }),
            // Other charts may share it, and a newer one serves this chart as well.
            is_partial: true,
            unreadable_as: Some("definitions from crds/ that could not be read"),
            drift_note: Some(NOT_APPLIED),
            ..Declared::new(definition.id, body, origin)
        };
        ManagedObject {
            declared,
            deployer: Box::new(ReleaseObject {
                is_from_crds: true,
                ..ReleaseObject::of(revision)
            }),
        }
    };
    definitions.into_iter().map(declare).collect()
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
