//! What the rest of a deploy means for the validity of each object: the definitions and namespaces
//! that it brings, and what else it alters. Objects are checked as they arrive, so this is gathered
//! beforehand.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::kubernetes::{Kind, ObjectId, Schema};
use crate::model::{Action, Declared, Desired};
use crate::value::{Text, Value};

/// One is enough, unless it has been deleted.
const PRECEDENTS: usize = 3;

#[derive(Default)]
pub(super) struct Deploy {
    schemas: HashMap<Kind, Arc<Schema>>,
    /// The recorded and the desired body of each.
    namespaces: HashMap<Text, [Value; 2]>,
    /// By the name of the kind, and then of the object.
    altered: HashSet<(Text, Text)>,
    /// For each deployer, a few objects that it has deployed before.
    precedents: HashMap<String, Vec<ObjectId>>,
}

impl Deploy {
    /// Without `has_cluster`, even a definition that stays as it is is the only one that we have.
    pub(super) fn of(objects: &[&Declared], has_cluster: bool) -> Self {
        let custom = objects.iter().filter(|it| !it.id.kind.is_built_in());
        let custom = HashSet::<_>::from_iter(custom.map(|it| super::sent_id(it).kind));
        let has_new = objects
            .iter()
            .any(|it| it.action(None) == Some(Action::Create));
        let mut deploy = Self::default();
        for (declared, plan) in objects
            .iter()
            .filter_map(|it| Some((it, it.plan.as_ref()?)))
        {
            let (id, is_changed) = (&declared.id, !matches!(plan.desired, Desired::Unchanged));
            if matches!(plan.action, Action::Keep | Action::Orphan) {
                continue;
            }
            if is_changed || plan.action == Action::Create {
                deploy
                    .altered
                    .insert((id.kind.name.clone(), id.name.clone()));
            }
            // An object with nothing in it has no manager.
            let mut fields = declared.recorded.iter().flat_map(|it| it.entries_at(&[]));
            if has_new && !declared.is_hook && fields.any(|(_, it)| !it.is_blank()) {
                let precedents = deploy.precedents.entry(deployer_of(declared)).or_default();
                precedents.extend((precedents.len() < PRECEDENTS).then(|| id.clone()));
            }
            let Some(desired) = declared.desired() else {
                continue;
            };
            if id.kind.is("Namespace") {
                let recorded = declared.recorded.clone().unwrap_or_default();
                deploy
                    .namespaces
                    .insert(id.name.clone(), [recorded, desired.clone()]);
            }
            let is_whole = !declared.is_partial && id.kind.is("CustomResourceDefinition");
            if is_whole && (is_changed || !has_cluster) {
                let kinds = custom.iter().filter(|kind| defines(desired, kind));
                let schema = |kind: &Kind| {
                    Some((kind.clone(), Schema::from_definition(desired, kind)?.into()))
                };
                deploy.schemas.extend(kinds.filter_map(schema));
            }
        }
        deploy
    }

    pub(super) fn schema(&self, kind: &Kind) -> Option<Arc<Schema>> {
        self.schemas.get(kind).cloned()
    }

    /// Without a name, whether it alters any object of the kind.
    pub(super) fn alters(&self, kind: &str, name: Option<&str>) -> bool {
        match name {
            Some(name) => self.altered.contains(&(kind.into(), name.into())),
            None => self.altered.iter().any(|(altered, _)| altered == kind),
        }
    }

    pub(super) fn precedents(&self, declared: &Declared) -> &[ObjectId] {
        self.precedents
            .get(&deployer_of(declared))
            .map_or(&[], Vec::as_slice)
    }

    /// A namespace with the labels that the deploy leaves on it.
    pub(super) fn namespace(&self, name: &str, live: Option<&Value>) -> Value {
        let mut namespace = live.cloned().unwrap_or_default();
        for map in ["labels", "annotations"] {
            let Some([recorded, desired]) = self.namespaces.get(name) else {
                break;
            };
            if let Some(Value::Map(held)) = namespace.at_mut(&["metadata", map]) {
                held.retain(|key| recorded.at(&["metadata", map, key]).is_none());
            }
            for (key, value) in desired.entries_at(&["metadata", map]) {
                namespace.set_at(&["metadata", map, key], value.clone());
            }
        }
        namespace.set_at(
            &["metadata", "labels", "kubernetes.io/metadata.name"],
            name.into(),
        );
        namespace.set_at(&["metadata", "name"], name.into());
        namespace
    }
}

fn defines(definition: &Value, kind: &Kind) -> bool {
    definition.str_at(&["spec", "group"]) == Some(kind.group())
        && definition.str_at(&["spec", "names", "kind"]) == Some(&kind.name)
}

fn deployer_of(declared: &Declared) -> String {
    let by = &declared.facts.declared_by;
    let details = by.details.iter().filter_map(|(_, value)| value.as_str());
    Vec::from_iter([by.tool].into_iter().chain(details)).join("\n")
}
