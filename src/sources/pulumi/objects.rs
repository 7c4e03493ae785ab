//! A Pulumi resource that is one Kubernetes object.

use anyhow::{Context, Result};

use super::declare::{Declarer, name_of};
use super::entry::Entry;
use super::preview::Action;
use super::resource::{Resource, State, Urn};
use crate::kubernetes::{Kind, ObjectId, body};
use crate::sources::{Declared, Deploy, Deployer, Desired, Plan, PulumiState};
use crate::value::Value;

impl Declarer<'_> {
    pub(super) fn object(&self, entry: &Entry<'_>, newest: State<'_>) -> Result<Vec<Declared>> {
        let (mut recorded, mut desired, origin) = self.read(entry, newest.resource)?;
        let action = entry.action();
        if action == Some(Action::Import) && recorded.is_none() {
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

        let declare = |id: ObjectId,
                       recorded: Option<Value>,
                       desired: Option<Value>,
                       action: Option<Action>| Declared {
            is_partial: newest.resource.type_token.rsplit(':').next()
                == Some(&format!("{}Patch", id.kind.name)),
            plan: action.map(|action| {
                Box::new(plan(
                    entry,
                    action,
                    desired.map(|inputs| desired_body(&id.kind, inputs)),
                ))
            }),
            recorded: recorded.map(|inputs| body::of(&id.kind, inputs)),
            deployer: Deployer::Pulumi(Box::new(self.state(entry, oldest, newest.resource))),
            origin: origin.clone(),
            id,
        };
        Ok(match (old_id, new_id) {
            (Some(old), Some(new))
                if action == Some(Action::Replace) && is_moved(&old, &new, is_autonamed) =>
            {
                vec![
                    declare(old, recorded, None, Some(Action::Delete)),
                    declare(new, None, desired, Some(Action::Create)),
                ]
            }
            (old, new) => {
                Vec::from_iter(old.or(new).map(|id| declare(id, recorded, desired, action)))
            }
        })
    }

    fn state(&self, entry: &Entry<'_>, state: State<'_>, newest: &Resource<'_>) -> PulumiState {
        let (resource, provider) = (state.resource, state.resource.provider_urn());
        let version = self
            .providers
            .get(provider)
            .and_then(|settings| settings.str_at(&["version"]));
        let version = version
            .or(Urn(provider).name().strip_prefix("default_"))
            .unwrap_or_default();
        PulumiState {
            urn: newest.urn.clone(),
            outputs: state.live_outputs(),
            created: resource.created,
            modified: resource.modified,
            is_imported: !resource.import_id.is_empty(),
            is_being_deployed: entry.is_being_deployed,
            has_failed: resource
                .init_errors
                .as_ref()
                .is_some_and(|errors| !errors.is_empty()),
            refreshes_outputs_only: matches!(
                version.split(['.', '_']).next(),
                Some("1" | "2" | "3")
            ),
        }
    }
}

fn plan(entry: &Entry<'_>, action: Action, body: Option<Value>) -> Plan {
    let refreshes = entry.refreshes();
    let is_retained = entry
        .recorded
        .is_some_and(|state| state.resource.retain_on_delete);
    let (desired, deploy, note) = match (action, body) {
        (Action::Delete, _) if is_retained => (
            Desired::Absent,
            Deploy::Skipped,
            Some("It leaves the stack, and retainOnDelete keeps it in the cluster."),
        ),
        (Action::Delete, _) => (Desired::Absent, Deploy::Replaced, None),
        // After a refresh, a resource may be unchanged because its program now matches its drift.
        (Action::Same, Some(body)) if refreshes => (Desired::Body(body), Deploy::Skipped, None),
        (Action::Replace, Some(body)) => (
            Desired::Body(body),
            Deploy::Replaced,
            Some("The deploy replaces the object."),
        ),
        (Action::Create, Some(body)) => (
            Desired::Body(body),
            Deploy::Pulumi { refreshes: true },
            None,
        ),
        (Action::Update, Some(body)) => (Desired::Body(body), Deploy::Pulumi { refreshes }, None),
        _ => (Desired::Unchanged, Deploy::Skipped, None),
    };
    Plan {
        desired,
        deploy,
        hints: entry.hints(),
        note: note.map(str::to_owned),
        ..Plan::default()
    }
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
    let (namespace, name) = name_of(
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
