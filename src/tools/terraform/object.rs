//! A resource that is one Kubernetes object: a `kubernetes_manifest` or a `kubectl_manifest`.

use anyhow::{Context, Result};

use super::Declaration;
use super::deployer::StateObject;
use super::entry::Entry;
use super::instance::{Instance, ResourceType};
use crate::input;
use crate::kubernetes::{Kind, ObjectId, body, fields};
use crate::model::{Action, Declared, DeployerFacts, Origin, Plan, WhenExisting};
use crate::secrets::Secrets;
use crate::source::ManagedObject;
use crate::value::{FieldPath, Pattern, Side, Step, Text, Value};

/// What one side of an entry declares.
#[derive(Clone)]
struct Object {
    /// None if the kind is not known until the apply.
    id: Option<ObjectId>,
    body: Value,
}

pub(super) fn declare(
    entry: &Entry<'_>,
    mut origin: Origin,
    secrets: &Secrets,
) -> Result<Declaration> {
    let mut read = |instance: Option<&Instance>| {
        let Some(instance) = instance else {
            return Ok(None);
        };
        let manifest = manifest_of(instance)?;
        for path in secret_paths(instance, &manifest) {
            secrets.add_marked_at(
                &path,
                path.follow(&manifest, Side::Before).unwrap_or(&Value::Null),
            );
            origin.secret_paths.push(path);
        }
        anyhow::Ok(object_of(instance, manifest))
    };
    let (mut recorded, desired) = (read(entry.recorded)?, read(entry.desired)?);
    // An import reads no manifest, so the code is the only record.
    if entry.is_imported() {
        recorded = desired.clone();
    }
    origin
        .tolerated_drift
        .extend(tolerated_drift(entry.newest, recorded.as_ref()));
    let facts = DeployerFacts {
        may_delete_first: true,
        fits_to_schema: entry.newest.resource_type == ResourceType::Manifest,
        ..DeployerFacts::new(entry.declared_by(), StateObject::of(entry).creator())
    };

    let managed = |id: &ObjectId,
                   recorded: Option<Value>,
                   desired: Option<Value>,
                   action: Option<Action>| ManagedObject {
        declared: Box::new(Declared {
            plan: action.map(|action| Box::new(plan(entry, action, recorded.as_ref(), desired))),
            ..Declared::new(id.clone(), recorded, origin.clone(), facts.clone())
        }),
        deployer: Box::new(StateObject::of(entry)),
    };
    let id_of = |object: &Option<Object>| object.as_ref().and_then(|object| object.id.clone());
    let (old, new) = (id_of(&recorded), id_of(&desired));
    let [recorded, desired] = [recorded, desired].map(|object| object.map(|object| object.body));
    let objects = match (old, new) {
        (Some(old), Some(new)) if is_moved(&old, &new, entry.newest) => vec![
            managed(&old, recorded, None, Some(Action::Delete)),
            managed(&new, None, desired, Some(Action::Create)),
        ],
        (Some(id), _) | (None, Some(id)) => vec![managed(&id, recorded, desired, entry.action)],
        (None, None) => {
            return Ok(Declaration::PassedOver(
                "objects whose manifest is not known until the apply",
            ));
        }
    };
    Ok(Declaration::Objects { objects, strays: 0 })
}

fn manifest_of(instance: &Instance) -> Result<Value> {
    let attributes = &instance.attributes;
    if instance.resource_type == ResourceType::Manifest {
        return Ok(attributes.get("manifest").cloned().unwrap_or_default());
    }
    Ok(match attributes.get("yaml_body") {
        Some(Value::String(text)) => {
            // The provider applies only the first document.
            let mut documents = input::documents(text)
                .context("in `yaml_body`")?
                .into_iter();
            documents
                .next()
                .map(|document| document.value)
                .unwrap_or_default()
        }
        other => other.cloned().unwrap_or_default(),
    })
}

fn object_of(instance: &Instance, mut manifest: Value) -> Option<Object> {
    let Some(kind) = Kind::of(&manifest) else {
        return manifest.is_partly_opaque().then_some(Object {
            id: None,
            body: Value::Unknown,
        });
    };
    if instance.resource_type == ResourceType::Manifest {
        convert_to_text(&kind, &mut manifest, &mut FieldPath::default());
    }
    let text = |key: &str| manifest.str_at(&["metadata", key]);
    // The namespace of the kubeconfig's context does not count for either provider.
    let namespace = instance
        .attributes
        .str_at(&["override_namespace"])
        .or(text("namespace"));
    let id = ObjectId {
        namespace: Some(namespace.unwrap_or("default").into()),
        name: text("name").unwrap_or(&instance.address).into(),
        kind,
    };
    Some(Object {
        body: body::of(&id.kind, manifest),
        id: Some(id),
    })
}

/// The provider sends `port = 8080` in a ConfigMap as text, and so must a repair.
fn convert_to_text(kind: &Kind, value: &mut Value, path: &mut FieldPath) {
    let mut inside = |step: Step, inner: &mut Value| {
        path.push(step);
        convert_to_text(kind, inner, path);
        path.pop();
    };
    match value {
        Value::Map(map) => map
            .iter_mut()
            .for_each(|(key, inner)| inside(Step::Field(key.clone()), inner)),
        Value::List(items) => items
            .iter_mut()
            .enumerate()
            .for_each(|(at, item)| inside(Step::index(at), item)),
        Value::Int(_) | Value::Bool(_)
            if kind.is_built_in() && fields::is_free_text(kind, path) =>
        {
            *value = Value::String(value.scalar_text().unwrap_or_default());
        }
        _ => {}
    }
}

/// A name or a namespace that is not known until the apply is taken to stay.
fn is_moved(old: &ObjectId, new: &ObjectId, desired: &Instance) -> bool {
    let is_known = |key: &str| {
        !matches!(
            desired.attributes.at(&["manifest", "metadata", key]),
            Some(Value::Unknown)
        )
    };
    (old.kind.group(), &old.kind.name) != (new.kind.group(), &new.kind.name)
        || is_known("name") && old.name != new.name
        || is_known("namespace") && old.namespace != new.namespace
}

fn plan(
    entry: &Entry<'_>,
    action: Action,
    recorded: Option<&Value>,
    desired: Option<Value>,
) -> Plan {
    let applies_only = entry
        .recorded
        .is_some_and(|instance| instance.attributes.is_true_at(&["apply_only"]));
    let action = if action == Action::Delete && applies_only {
        Action::Orphan
    } else {
        action
    };
    Plan {
        when_existing: match entry.newest.resource_type {
            ResourceType::Manifest => WhenExisting::Fail,
            _ => WhenExisting::Adopt,
        },
        ..entry.plan(action, recorded, desired, &["manifest", "yaml_body"])
    }
}

fn secret_paths(instance: &Instance, manifest: &Value) -> Vec<FieldPath> {
    let listed = texts(instance, "sensitive_fields").map(|field| dotted_path(field, manifest));
    listed.chain(instance.marks_in("manifest")).collect()
}

fn texts<'a>(instance: &'a Instance, attribute: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    instance
        .attributes
        .items_at(&[attribute])
        .iter()
        .filter_map(Value::as_str)
}

/// The providers ignore what the cluster does to these places, and not what the code does.
fn tolerated_drift(instance: &Instance, recorded: Option<&Object>) -> Vec<Pattern> {
    let Some(Object { body, .. }) = recorded else {
        return Vec::new();
    };
    let dotted =
        texts(instance, "ignore_fields").map(|field| dotted_path(field, body).spell(str::to_owned));
    let computed = texts(instance, "computed_fields").map(str::to_owned);
    let paths = dotted.chain(computed);
    paths
        .filter_map(|path| Pattern::parse_plain(&path))
        .collect()
}

/// The place that `spec.containers.0.image` names. A key may hold dots, so the object has to tell.
fn dotted_path(dotted: &str, object: &Value) -> FieldPath {
    let parts = Vec::from_iter(dotted.split('.'));
    let (mut path, mut rest, mut value) = (FieldPath::default(), &*parts, Some(object));
    while let Some(first) = rest.first() {
        let key = |length: usize| Text::from(rest[..length].join("."));
        let length = if matches!(path.last_field(), Some("labels" | "annotations")) {
            rest.len()
        } else {
            let is_held =
                |length: &usize| value.is_some_and(|value| value.get(&key(*length)).is_some());
            (1..=rest.len()).find(is_held).unwrap_or(1)
        };
        let step = match first.parse() {
            Ok(position) if value.is_none_or(|value| value.as_map().is_none()) => {
                Step::index(position)
            }
            _ => Step::Field(key(length)),
        };
        value = value.and_then(|value| step.follow(value, Side::Before));
        path.push(step);
        rest = &rest[length..];
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn a_dotted_path_follows_the_keys_that_the_object_has() {
        let object = yaml("{data: {app.conf: x, '0': y}, spec: {containers: [{image: z}]}}");
        for (dotted, path) in [
            ("data.app.conf", r#"data["app.conf"]"#),
            ("data.0", "data.0"),
            ("spec.containers.0.image", "spec.containers[0].image"),
            ("metadata.labels.a.io/b", r#"metadata.labels["a.io/b"]"#),
        ] {
            assert_eq!(dotted_path(dotted, &object).spell(str::to_owned), path);
        }
    }
}
