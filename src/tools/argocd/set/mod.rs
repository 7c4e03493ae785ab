//! The Applications that an ApplicationSet generates.
//!
//! <https://argo-cd.readthedocs.io/en/stable/operator-manual/applicationset/>

mod clusters;
mod generators;
mod git;
mod go;
mod template;

use std::collections::BTreeMap;

use super::render::Workshop;
use super::sync::FINALIZER;
use super::{glob, merge_patch, sources_of};
use crate::input;
use crate::kubernetes::Selector;
use crate::model::Problem;
use crate::source::apps::Unread;
use crate::value::{Text, Value};
use generators::Generators;
use template::Dialect;

#[cfg(fuzzing)]
pub(crate) use go::respell_strictly;

pub(super) struct Generated {
    /// The body of each, by its name.
    pub applications: BTreeMap<Text, Value>,
    /// The names that several would have had. Argo CD makes none of those.
    pub repeated: Vec<Text>,
    /// Why there may be more.
    pub gap: Option<Problem>,
}

pub(super) fn generate(spec: &Value, workshop: &Workshop<'_>) -> Result<Generated, Unread> {
    let generated = try_generate(spec, workshop);
    if !generated.as_ref().is_ok_and(|it| it.gap.is_none()) {
        note_likely_inputs(spec, workshop);
    }
    generated
}

fn try_generate(spec: &Value, workshop: &Workshop<'_>) -> Result<Generated, Unread> {
    let dialect = Dialect::of(spec);
    let mut generators = Generators {
        dialect,
        workshop,
        gap: None,
    };
    let (mut applications, mut repeated) = (BTreeMap::new(), Vec::new());
    for generator in spec.items_at(&["generators"]) {
        let all_parameters = generators.run(generator, &Value::empty_map())?;
        let mut template = spec.get("template").cloned().unwrap_or_default();
        if let Some(own) = generators::kind_of(generator).and_then(|(_, it)| it.get("template")) {
            merge_patch(&mut template, &without_zeros(own.clone()));
        }
        let patch = spec.get("templatePatch").cloned().unwrap_or_default();
        let both = Value::List(vec![template, patch]);
        for filled in dialect.fill(&both, &all_parameters, workshop)? {
            let (name, body) = application(spec, filled.items_at(&[]))?;
            if applications.insert(name.clone(), body).is_some() {
                repeated.push(name);
            }
        }
    }
    applications.retain(|name, _| !repeated.contains(name));
    Ok(Generated {
        applications,
        repeated,
        gap: generators.gap,
    })
}

/// The name and the body of the Application that a filled template and its patch make.
fn application(set: &Value, filled: &[Value]) -> Result<(Text, Value), Problem> {
    let mut body = filled.first().cloned().unwrap_or_default();
    let finalizers = ["metadata", "finalizers"];
    if body.items_at(&finalizers).is_empty()
        && !set.is_true_at(&["syncPolicy", "preserveResourcesOnDeletion"])
    {
        body.set_at(&finalizers, Value::List(vec![FINALIZER.into()]));
    }
    let patch = input::documents(filled.last().and_then(Value::as_str).unwrap_or_default())
        .map_err(|error| invalid("templatePatch gives no YAML").quoting(&format!("{error:#}")))?;
    if let Some(patch) = patch.first().filter(|it| it.value.as_map().is_some()) {
        let project = body.at(&["spec", "project"]).cloned().unwrap_or_default();
        merge_patch(&mut body, &patch.value);
        body.set_at(&["spec", "project"], project);
    }
    let name = body.str_at(&["metadata", "name"]).map(Text::from);
    let name = name.ok_or_else(|| invalid("its template gives an Application no name"))?;
    if let Some(metadata) = body.at_mut(&["metadata"]).and_then(Value::as_map_mut) {
        metadata.retain(|key| matches!(key, "labels" | "annotations" | "finalizers"));
    }
    Ok((name, without_zeros(body)))
}

/// The controller writes from Go's types, which leave out most of what is empty or false.
fn without_zeros(mut value: Value) -> Value {
    const AS_WRITTEN: [&str; 10] = [
        "valuesObject",
        "labels",
        "annotations",
        "commonLabels",
        "commonAnnotations",
        "count",
        "enabled",
        "prune",
        "selfHeal",
        "allowEmpty",
    ];
    match &mut value {
        Value::List(items) => *items = items.drain(..).map(without_zeros).collect(),
        Value::Map(map) => {
            let fields = std::mem::take(map).into_iter().filter_map(|(key, inner)| {
                if AS_WRITTEN.contains(&&*key) {
                    return (!inner.is_blank()).then_some((key, inner));
                }
                // `automated: {}` turns automatic syncs on.
                let is_switch = key == "automated" && inner.as_map().is_some();
                let inner = without_zeros(inner);
                (is_switch || !inner.is_zero()).then_some((key, inner))
            });
            *map = fields.collect();
        }
        _ => {}
    }
    value
}

/// Applications that we cannot name may still deploy what a branch edits, so all that their paths
/// can stand for is an input of the set.
fn note_likely_inputs(spec: &Value, workshop: &Workshop<'_>) {
    let sources = sources_of(spec.at(&["template", "spec"]).unwrap_or(&Value::Null));
    for source in sources {
        let is_ours = |source: &Value| {
            let url = source.str_at(&["repoURL"]).unwrap_or_default();
            workshop.followed_files((!url.contains("{{")).then_some(url))
        };
        let note = |source: &Value, path: &str| {
            if let Some(files) = is_ours(source) {
                drop(files.path(glob::fixed_start(path)));
            }
        };
        source
            .str_at(&["path"])
            .into_iter()
            .for_each(|path| note(source, path));
        for file in source.items_at(&["helm", "valueFiles"]) {
            let referenced = file
                .as_str()
                .and_then(|it| super::render::referenced(it, sources));
            referenced
                .into_iter()
                .for_each(|(source, path)| note(source, path));
        }
    }
}

/// A name as DNS allows it.
fn normalize(name: &str) -> String {
    const LONGEST: usize = 253;
    let allowed = |it: char| {
        if it.is_ascii_alphanumeric() || it == '.' {
            it
        } else {
            '-'
        }
    };
    let name = String::from_iter(name.to_lowercase().chars().map(allowed).take(LONGEST));
    name.trim_matches(['-', '.']).to_owned()
}

/// That of a generator, or of the cluster generator's settings.
fn selector_in(holder: &Value) -> Result<Selector, Problem> {
    Selector::of(holder.get("selector").unwrap_or(&Value::Null))
        .ok_or_else(|| invalid("a selector's operator is not In, NotIn, Exists or DoesNotExist"))
}

fn invalid(cause: &str) -> Problem {
    Problem::new(cause, "Correct it; `argocd appset generate` shows more.")
}
