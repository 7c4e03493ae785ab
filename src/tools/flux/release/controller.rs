//! What helm-controller does besides running Helm: it patches and labels the render, forces
//! conflicts, and tolerates some drift.
//!
//! <https://fluxcd.io/flux/components/helm/helmreleases/#post-renderers>

use std::collections::HashMap;
use std::sync::Arc;

use super::values;
use crate::kubernetes::{ObjectId, body};
use crate::model::{Declared, Problem};
use crate::secrets::Secrets;
use crate::source::SourceContext;
use crate::tools::flux::add_common_metadata;
use crate::tools::flux::ignore::IgnoreRule;
use crate::tools::helm::engine::{ChartObject, HelmController};
use crate::tools::{json_pointer, manifests};
use crate::value::{Text, Value};

/// Flux labels each object of a release with the namespace and the name of its HelmRelease.
pub(super) const OWNER_LABELS: [&str; 2] = [
    "helm.toolkit.fluxcd.io/namespace",
    "helm.toolkit.fluxcd.io/name",
];
/// The key of `declaredBy` that names it.
pub(super) const DETAIL: &str = "helmRelease";

pub(super) struct HelmRelease {
    /// Its namespace and its name.
    owner: [Text; 2],
    pub body: Value,
    rules: Vec<IgnoreRule>,
    public_values: Value,
    /// Otherwise the base stands in for the record, and has no value that the repository lacks.
    pub has_real_record: bool,
}

impl HelmRelease {
    pub(super) fn new(id: &ObjectId, body: &Value, public_values: Value) -> Self {
        let entries = body.items_at(&["spec", "driftDetection", "ignore"]).iter();
        Self {
            owner: [id.namespace.clone().unwrap_or_default(), id.name.clone()],
            body: body.clone(),
            rules: entries.filter_map(IgnoreRule::parse).collect(),
            public_values,
            has_real_record: true,
        }
    }

    pub(super) fn warning(&self) -> Option<String> {
        let entries = self.body.items_at(&["spec", "driftDetection", "ignore"]);
        (self.rules.len() < entries.len()).then(|| {
            format!(
                "The HelmRelease {} has an entry in driftDetection.ignore whose path or target is \
                 not valid, so nothing is ignored for it.",
                self.owner[1]
            )
        })
    }

    pub(super) fn label(&self, body: &mut Value) {
        for (key, text) in OWNER_LABELS.into_iter().zip(&self.owner) {
            body.set_at(&["metadata", "labels", key], text.as_str().into());
        }
    }

    fn patch(
        &self,
        objects: Vec<ChartObject>,
        kustomize: &Value,
        context: &SourceContext<'_>,
    ) -> Result<Vec<ChartObject>, Problem> {
        // Flux takes no patch from a file.
        let inline = |patch: &Value| {
            let mut patch = patch.as_map().cloned().unwrap_or_default();
            patch.retain(|key| matches!(key, "patch" | "target"));
            Value::Map(patch)
        };
        let mut settings = Value::empty_map();
        let patches = kustomize.items_at(&["patches"]).iter().map(inline);
        settings.set_at(&["patches"], Value::List(patches.collect()));
        settings.set_at(
            &["images"],
            Value::List(kustomize.items_at(&["images"]).to_vec()),
        );
        let whole = Vec::from_iter(objects.iter().map(|ChartObject { id, body, .. }| {
            let mut object = body::to_object(id, body);
            if let Some(namespace) = &id.namespace {
                object.set_at(&["metadata", "namespace"], namespace.as_str().into());
            }
            object
        }));
        let name = format!("the postRenderers of {}", self.owner[1]);
        let patched = manifests::patch(&whole, settings, &name, context).map_err(|error| {
            let problem = Problem::from(error);
            Problem {
                cure: "Correct the patches, and check that kustomize or kubectl is on PATH.".into(),
                ..problem
            }
        })?;
        let rendered = HashMap::<_, _>::from_iter(objects.iter().map(|it| (&it.id, it)));
        let object = |it: manifests::Manifest| {
            let own = rendered.get(&it.id);
            ChartObject {
                template: own.map(|own| own.template.clone()).unwrap_or_default(),
                repeated_key: own.and_then(|own| own.repeated_key.clone()),
                preconditions: it.preconditions,
                id: it.id,
                body: it.body,
                plain_keys: own.map(|own| own.plain_keys.clone()).unwrap_or_default(),
            }
        };
        Ok(patched.into_iter().map(object).collect())
    }
}

pub(crate) fn owner_of(body: &Value) -> Option<[Text; 2]> {
    let label = |key| body.str_at(&["metadata", "labels", key]).map(Text::from);
    Some([label(OWNER_LABELS[0])?, label(OWNER_LABELS[1])?])
}

impl HelmController for HelmRelease {
    fn post_render(
        &self,
        objects: Vec<ChartObject>,
        recorded: &[ChartObject],
        context: &SourceContext<'_>,
    ) -> Result<Vec<ChartObject>, Problem> {
        // Hooks pass through too from Flux 2.9 on, and only the record tells the version.
        let takes_hooks = (recorded.iter()).any(|it| it.is_hook() && owner_of(&it.body).is_some());
        let (mut objects, others): (Vec<_>, Vec<_>) =
            (objects.into_iter()).partition(|it| it.is_managed() || takes_hooks && it.is_hook());
        let renderers = self.body.items_at(&["spec", "postRenderers"]).iter();
        for kustomize in renderers.filter_map(|it| it.get("kustomize")) {
            objects = self.patch(objects, kustomize, context)?;
        }
        for object in &mut objects {
            add_common_metadata(&mut object.body, &self.body);
            self.label(&mut object.body);
        }
        objects.extend(others);
        Ok(objects)
    }

    fn adapt(&self, declared: &mut Declared) {
        let facts = Arc::make_mut(&mut declared.facts);
        facts.forces_conflicts = true;
        (facts.declared_by.details).push((DETAIL, self.owner.join("/").as_str().into()));
        let Some(recorded) = &declared.recorded else {
            return;
        };
        let tolerated = &mut declared.origin.tolerated_drift;
        let selected = self
            .rules
            .iter()
            .filter(|it| it.selects(&declared.id, recorded));
        tolerated.extend(selected.flat_map(|rule| rule.paths.clone()));
        let opts_out = |map| {
            recorded.str_at(&["metadata", map, "helm.toolkit.fluxcd.io/driftDetection"])
                == Some("disabled")
        };
        if opts_out("labels") || opts_out("annotations") {
            tolerated.extend(json_pointer::pattern_of(""));
        }
    }

    fn note_secrets(&self, values: &Value, secrets: &Secrets) {
        if self.has_real_record {
            values::note_secrets(&self.body, &self.public_values, values, secrets);
        }
    }
}
