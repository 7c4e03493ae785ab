//! How the providers of `kubernetes_manifest` and `kubectl_manifest` write an object.

use super::entry::Entry;
use super::instance::{Instance, ResourceType};
use super::rules;
use crate::diff::Difference;
use crate::kubernetes::{Manager, Owner, fields};
use crate::model::{Declared, Force, ServerSide, WriteStrategy, Writer};
use crate::sift::{Deployer, Drift, Field, LastWrite, Pair, Trial};
use crate::tools::manifests::last_write_by_annotation;
use crate::value::{FieldPath, Pattern, Side, Text, Value};

/// The server takes this name from the provider's user agent.
pub(super) const CLIENT_SIDE_MANAGER: &str = "HashiCorp";

pub(super) struct StateObject {
    /// How the last apply wrote it.
    last: Method,
    next: Method,
    /// The `computed_fields` of a `kubernetes_manifest`; none for a `kubectl_manifest`.
    computed: Option<Vec<Pattern>>,
}

enum Method {
    ClientSide,
    ServerSide { manager: Text, forces: bool },
}

impl Method {
    fn of(instance: &Instance) -> Self {
        let attributes = &instance.attributes;
        let (settings, manager) = match instance.resource_type {
            ResourceType::Manifest => {
                let block = instance.block("field_manager");
                (block, block.str_at(&["name"]).unwrap_or("Terraform"))
            }
            _ if attributes.is_true_at(&["server_side_apply"]) => (
                attributes,
                attributes.str_at(&["field_manager"]).unwrap_or("kubectl"),
            ),
            _ => return Self::ClientSide,
        };
        Self::ServerSide {
            manager: manager.into(),
            forces: settings.is_true_at(&["force_conflicts"]),
        }
    }
}

fn computed_fields(instance: &Instance) -> Vec<Pattern> {
    let paths = match instance.attributes.items_at(&["computed_fields"]) {
        [] => vec!["metadata.labels", "metadata.annotations"],
        listed => listed.iter().filter_map(Value::as_str).collect(),
    };
    paths.into_iter().filter_map(Pattern::parse_plain).collect()
}

impl StateObject {
    pub(super) fn of(entry: &Entry<'_>) -> Self {
        Self {
            last: Method::of(entry.recorded.unwrap_or(entry.newest)),
            next: Method::of(entry.newest),
            computed: (entry.newest.resource_type == ResourceType::Manifest)
                .then(|| computed_fields(entry.newest)),
        }
    }

    pub(super) fn creator(&self) -> Writer {
        match &self.last {
            Method::ClientSide => Writer::updating(CLIENT_SIDE_MANAGER),
            Method::ServerSide { manager, .. } => Writer::applying(manager),
        }
    }

    fn try_rules(&self, trial: Trial, field: &Field<'_>) -> Trial {
        let rules = if self.computed.is_some() {
            rules::RULES
        } else {
            &[]
        };
        trial.by(rules, |test| test(field))
    }
}

impl Deployer for StateObject {
    fn is_named(&self, writer: &Manager) -> bool {
        match &self.last {
            Method::ClientSide => writer.name == CLIENT_SIDE_MANAGER,
            Method::ServerSide { manager, .. } => {
                writer.applies_server_side() && writer.name == manager
            }
        }
    }

    fn last_write(&self, owner: Owner<'_>, drift: &Drift<'_>) -> LastWrite {
        last_write_by_annotation(owner, drift)
    }

    fn strategy(&self, _: Pair<'_>) -> WriteStrategy {
        match self.next {
            Method::ClientSide => WriteStrategy::ThreeWayFromLastApplied,
            Method::ServerSide { forces, .. } => WriteStrategy::ServerSide(ServerSide {
                forces: if forces {
                    Force::Everybody
                } else {
                    Force::Nobody
                },
                ..ServerSide::default()
            }),
        }
    }

    /// A computed field is sent as the refresh read it, unless the code changes that field.
    fn leaves_alone(&self, Pair { declared, .. }: Pair<'_>, path: &FieldPath) -> bool {
        let bodies = declared.recorded.as_ref().zip(declared.desired());
        let mut fields = self
            .computed
            .iter()
            .flatten()
            .filter(|field| field.covers(path));
        fields.any(|field| bodies.is_some_and(|(old, new)| field.find(old) == field.find(new)))
    }

    /// The provider plans to remove what was added to a declared list or map. Its apply cannot,
    /// since it does not own the addition.
    fn objection(&self, declared: &Declared, drift: &Difference<'_>) -> Option<&'static str> {
        const INCONSISTENT: &str = "The apply cannot remove this addition, and then fails with \
                                    \"inconsistent result\". Remove it, or put it in the code.";
        let (path, desired) = (&drift.path, declared.desired()?);
        let is_computed = self
            .computed
            .as_ref()?
            .iter()
            .any(|field| field.covers(path));
        let parent = path.ancestor(1);
        let is_in_collection = path.last_field().is_none()
            || parent.last_field().is_some_and(|map| {
                fields::is_text_map(map) || matches!(map, "limits" | "requests")
            });
        let is_left_over = drift.before.is_none()
            && parent.follow(desired, Side::Before).is_some()
            && path.follow(desired, Side::After).is_none();
        (is_left_over && is_in_collection && !is_computed).then_some(INCONSISTENT)
    }

    fn try_drift_rules(&self, trial: Trial, drift: &Drift<'_>) -> Trial {
        self.try_rules(trial, &drift.field)
    }

    fn try_change_rules(&self, trial: Trial, field: &Field<'_>) -> Trial {
        self.try_rules(trial, field)
    }
}
