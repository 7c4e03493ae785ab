//! A Pulumi resource that is one Kubernetes object.

use anyhow::{Context, Result};

use super::declare::{Declarer, identity_of};
use super::deployer::StackResource;
use super::deployer::declared_by;
use super::entry::Entry;
use super::preview::Operation;
use super::resource::{Resource, State};
use super::unseal;
use crate::kubernetes::{Kind, ObjectId, body};
use crate::model::{
    Action, Declared, DeployerFacts, Desired, Origin, Plan, WhenExisting, WhenMissing,
};
use crate::source::ManagedObject;
use crate::value::{Map, Text, Value};

const CHOSEN_MANAGER: [&str; 3] = ["metadata", "annotations", "pulumi.com/patchFieldManager"];

impl Declarer<'_> {
    pub(super) fn object(
        &self,
        entry: &Entry<'_>,
        newest: State<'_>,
    ) -> Result<Vec<ManagedObject>> {
        let (mut recorded, mut desired, origin) = self.read(entry, newest.resource)?;
        let operation = entry.operation();
        if operation == Some(Operation::Import) && recorded.is_none() {
            recorded = desired.take();
        }
        let oldest = entry.recorded.unwrap_or(newest);
        let old_id = recorded
            .as_ref()
            .map(|inputs| identify(inputs, oldest.resource))
            .transpose()?;
        let new_id = desired
            .as_ref()
            .map(|inputs| identify(inputs, newest.resource))
            .transpose()?;
        let is_autonamed = desired.as_ref().is_some_and(|inputs| {
            inputs.is_true_at(&["metadata", "annotations", "pulumi.com/autonamed"])
                || inputs.str_at(&["metadata", "name"]).is_none()
        });

        let new_version = new_id.as_ref().map(|id| id.kind.api_version.clone());
        let next_settings = self.next_settings(entry, newest.resource);
        let is_in_doubt = self.is_in_doubt(entry, newest.resource);

        let declare = |id: ObjectId, recorded: Option<Value>, desired: Option<Value>, operation| {
            let recorded = recorded.map(|inputs| body::of(&id.kind, inputs));
            let mut desired = desired.map(|inputs| desired_body(&id.kind, inputs));
            if let Some((recorded, desired)) = recorded.as_ref().zip(desired.as_mut()) {
                unseal::with_record(&id.kind, recorded, desired, &entry.hints());
            }
            let chosen_manager = (desired.as_ref().or(recorded.as_ref()))
                .and_then(|body| body.str_at(&CHOSEN_MANAGER).map(Text::from));
            let is_partial = newest.resource.is_patch_of(&id.kind);
            let plan = plan(entry, operation, desired).map(|plan| match plan.action {
                Action::Delete if is_in_doubt => Plan {
                    action: Action::Update,
                    desired: Desired::Body(Value::Unknown),
                    note: None,
                    ..plan
                },
                // A patch's fields go, and the object stays.
                Action::Delete if is_partial => Plan {
                    action: Action::Update,
                    desired: Desired::Body(Value::Map(Map::default())),
                    when_missing: WhenMissing::Recreate,
                    ..plan
                },
                _ => Plan {
                    when_existing: if is_partial {
                        WhenExisting::Adopt
                    } else {
                        next_settings.when_existing()
                    },
                    api_version: new_version
                        .clone()
                        .filter(|version| *version != id.kind.api_version),
                    ..plan
                },
            });
            let state = self.state(entry, oldest, newest.resource, &origin);
            let state = StackResource {
                manager: state.manager.or(chosen_manager),
                is_patch: is_partial,
                ..state
            };
            let facts = DeployerFacts {
                has_failed: state.has_failed,
                is_deploying: entry.is_being_deployed,
                forces_conflicts: next_settings.forces_conflicts(),
                ..DeployerFacts::new(declared_by(&newest.resource.urn), state.creator())
            };
            let declared = Declared {
                is_partial,
                plan: plan.map(Box::new),
                ..Declared::new(id.clone(), recorded, origin.clone(), facts)
            };
            ManagedObject {
                declared: Box::new(declared),
                deployer: Box::new(state),
            }
        };
        Ok(match (old_id, new_id) {
            (Some(old), Some(new))
                if operation == Some(Operation::Replace) && is_moved(&old, &new, is_autonamed) =>
            {
                vec![
                    declare(old, recorded, None, Some(Operation::Delete)),
                    declare(new, None, desired, Some(Operation::Create)),
                ]
            }
            (old, new) => Vec::from_iter(
                old.or(new)
                    .map(|id| declare(id, recorded, desired, operation)),
            ),
        })
    }

    fn state(
        &self,
        entry: &Entry<'_>,
        state: State<'_>,
        newest: &Resource<'_>,
        origin: &Origin,
    ) -> StackResource {
        let (resource, next_settings) = (state.resource, self.next_settings(entry, newest));
        let (settings, is_new) = (self.settings(resource), entry.recorded.is_none());
        StackResource {
            outputs: state.live_outputs(),
            manager: state.field_manager(),
            created: resource.created,
            modified: resource.modified,
            is_imported: !resource.import_id.is_empty(),
            has_failed: resource.may_be_half_deployed(),
            refreshes_outputs_only: settings.refreshes_outputs_only(),
            is_new,
            is_patch: false,
            is_dropped: entry.operation() == Some(Operation::Delete),
            applies_server_side: if is_new {
                Some(next_settings.applies_server_side())
            } else {
                next_settings.applies_server_side_after(&settings)
            },
            skips_preview: self.deploy(newest).skips_preview(),
            keeps_live: origin.skipped_changes.clone(),
        }
    }
}

fn plan(entry: &Entry<'_>, operation: Option<Operation>, body: Option<Value>) -> Option<Plan> {
    const RETAINED: &str = "It leaves the stack, and retainOnDelete keeps it in the cluster.";
    let refreshes = entry.refreshes();
    let is_retained = entry
        .recorded
        .is_some_and(|state| state.resource.retain_on_delete);
    let (action, desired) = match (operation?, body) {
        (Operation::Delete, _) if is_retained => (Action::Orphan, Desired::Absent),
        (Operation::Delete, _) => (Action::Delete, Desired::Absent),
        // After a refresh, a resource may be unchanged because its program now matches its drift.
        (Operation::Same, Some(body)) if refreshes => (Action::Keep, Desired::Body(body)),
        (Operation::Replace, Some(body)) => (Action::Replace, Desired::Body(body)),
        (Operation::Create, Some(body)) => (Action::Create, Desired::Body(body)),
        (Operation::Update, Some(body)) => (Action::Update, Desired::Body(body)),
        _ => (Action::Keep, Desired::Unchanged),
    };
    let note = match action {
        Action::Orphan => Some(RETAINED),
        Action::Replace => Some("The deploy replaces the object."),
        _ => None,
    };
    Some(Plan {
        action,
        desired,
        // Without a refresh, Pulumi updates an object that its state has, and finds none.
        when_missing: if refreshes {
            WhenMissing::Recreate
        } else {
            WhenMissing::Fail
        },
        hints: entry.hints(),
        note: note.map(str::to_owned),
        ..Plan::default()
    })
}

fn identify(inputs: &Value, resource: &Resource<'_>) -> Result<ObjectId> {
    // The token is `kubernetes:GROUP/VERSION:KIND`, where `core` stands for no group.
    let from_token = || {
        let (api_version, kind) = resource
            .type_token
            .strip_prefix("kubernetes:")?
            .split_once(':')?;
        Some(Kind::new(api_version.trim_start_matches("core/"), kind))
    };
    let kind = Kind::of(inputs).or_else(from_token).with_context(|| {
        format!(
            "{} has no apiVersion and kind; export the stack again",
            resource.urn
        )
    })?;
    let (namespace, name) = identity_of(
        inputs.str_at(&["metadata", "namespace"]),
        inputs.str_at(&["metadata", "name"]),
        resource,
    );
    Ok(ObjectId {
        kind,
        namespace,
        name,
    })
}

fn is_moved(old: &ObjectId, new: &ObjectId, is_autonamed: bool) -> bool {
    old.name != new.name && !is_autonamed
        || old
            .namespace
            .as_ref()
            .zip(new.namespace.as_ref())
            .is_some_and(|(old, new)| old != new)
}

/// A body has no name or namespace, unless one is unknown: the deploy may then move the object.
fn desired_body(kind: &Kind, inputs: Value) -> Value {
    let is_unknown = |key: &&str| matches!(inputs.at(&["metadata", key]), Some(Value::Unknown));
    let unknown: Vec<&str> = ["name", "namespace"]
        .into_iter()
        .filter(is_unknown)
        .collect();
    let mut body = body::of(kind, inputs);
    if let Some(Value::Map(metadata)) = body.at_mut(&["metadata"]) {
        for key in unknown {
            metadata.insert(key, Value::Unknown);
        }
    }
    body
}
