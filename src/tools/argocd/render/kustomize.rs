//! A source that is a kustomization. Argo CD runs `kustomize edit` on the folder's own file, so its
//! settings replace those that the file has, and do not come on top of them.
//!
//! <https://argo-cd.readthedocs.io/en/stable/user-guide/kustomize/>

use super::{Object, Prepared, Source};
use crate::model::Problem;
use crate::source::apps::{Files, Unread};
use crate::tools::manifests::Overlay;
use crate::value::Value;

pub(super) fn prepare(source: &Source<'_>, files: &Files, path: &str) -> Result<Prepared, Unread> {
    let mut settings = source
        .settings
        .get("kustomize")
        .cloned()
        .unwrap_or_default();
    if settings.is_true_at(&["ignoreMissingComponents"]) {
        let exists = |component: &&Value| {
            let inside = format!("{path}/{}", component.as_str().unwrap_or_default());
            files.path(&inside).is_ok_and(|it| it.exists())
        };
        let present = settings.items_at(&["components"]).iter().filter(exists);
        settings.set_at(&["components"], Value::List(present.cloned().collect()));
    }
    let mut edited = Ok(());
    let overlay = Overlay::read(files, &files.locate(path)?, |file| {
        edited = edit(file, &settings, &|text| source.environment.expand(text));
    })?;
    edited?;
    Ok(Prepared {
        contents: overlay.contents(),
        render: Box::new(move |occasion, _| {
            let built = overlay.build(occasion.context)?.into_iter();
            Ok(built
                .map(|(id, body, places)| Object::new(id, body, places))
                .collect())
        }),
    })
}

fn edit(
    file: &mut Value,
    settings: &Value,
    expand: &dyn Fn(&str) -> String,
) -> Result<(), Problem> {
    for key in ["namePrefix", "nameSuffix", "namespace"] {
        if let Some(text) = settings.str_at(&[key]) {
            file.set_at(&[key], text.into());
        }
    }
    for image in settings
        .items_at(&["images"])
        .iter()
        .filter_map(Value::as_str)
    {
        set_image(file, &expand(image));
    }
    for replicas in settings.items_at(&["replicas"]) {
        let count = replicas.get("count").and_then(Value::scalar_text);
        let count = count.and_then(|it| it.parse().ok()).ok_or_else(|| {
            Problem::new("a count in kustomize.replicas is no number", "Correct it.")
        })?;
        let mut entry = replicas.clone();
        entry.set_at(&["count"], Value::Int(count));
        set_named(file, "replicas", entry);
    }
    let pairs = |key, is_expanded: bool| {
        let pairs = settings.entries_at(&[key]).map(|(name, value)| {
            let text = value.scalar_text().unwrap_or_default();
            (
                name.clone(),
                Value::String(if is_expanded {
                    expand(&text).into()
                } else {
                    text
                }),
            )
        });
        Value::Map(pairs.collect())
    };
    let labels = pairs("commonLabels", true);
    if !settings.is_true_at(&["labelWithoutSelector"]) {
        add_pairs(file, settings, "commonLabels", "forceCommonLabels", &labels)?;
    } else if !labels.is_blank() {
        let mut entry = Value::empty_map();
        entry.set_at(&["pairs"], labels);
        let templates = Value::Bool(settings.is_true_at(&["labelIncludeTemplates"]));
        entry.set_at(&["includeTemplates"], templates);
        append(file, "labels", &[entry]);
    }
    let annotations = pairs(
        "commonAnnotations",
        settings.is_true_at(&["commonAnnotationsEnvsubst"]),
    );
    add_pairs(
        file,
        settings,
        "commonAnnotations",
        "forceCommonAnnotations",
        &annotations,
    )?;
    append(file, "patches", settings.items_at(&["patches"]));
    let mut components = settings.items_at(&["components"]).to_vec();
    components.retain(|it| !file.items_at(&["components"]).contains(it));
    append(file, "components", &components);
    Ok(())
}

/// `[NAME=]IMAGE[:TAG][@DIGEST]`, where `*` keeps what the file has.
fn set_image(file: &mut Value, text: &str) {
    let (name, image) = text
        .split_once('=')
        .map_or((None, text), |(it, rest)| (Some(it), rest));
    let (image, digest) = image.split_once('@').unwrap_or((image, ""));
    let tagged = image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let (image, tag) = tagged.unwrap_or((image, ""));
    let (name, new_name) = name.map_or((image, ""), |name| (name, image));
    let mut images = file.items_at(&["images"]).iter();
    let old = images.find(|it| it.str_at(&["name"]) == Some(name));
    let mut entry = Value::empty_map();
    for (key, text) in [
        ("name", name),
        ("newName", new_name),
        ("newTag", tag),
        ("digest", digest),
    ] {
        let text = if text == "*" {
            old.and_then(|it| it.str_at(&[key]))
        } else {
            Some(text)
        };
        if let Some(text) = text.filter(|it| !it.is_empty()) {
            entry.set_at(&[key], text.into());
        }
    }
    set_named(file, "images", entry);
}

/// kustomize leaves such a list sorted by name.
fn set_named(file: &mut Value, key: &str, entry: Value) {
    let mut items = file.items_at(&[key]).to_vec();
    items.retain(|it| it.get("name") != entry.get("name"));
    items.push(entry);
    items.sort_by(|left, right| left.str_at(&["name"]).cmp(&right.str_at(&["name"])));
    file.set_at(&[key], Value::List(items));
}

fn append(file: &mut Value, key: &str, more: &[Value]) {
    if !more.is_empty() {
        file.set_at(&[key], Value::List([file.items_at(&[key]), more].concat()));
    }
}

fn add_pairs(
    file: &mut Value,
    settings: &Value,
    key: &str,
    force: &str,
    pairs: &Value,
) -> Result<(), Problem> {
    for (name, value) in pairs.entries_at(&[]) {
        if file.at(&[key, name]).is_some() && !settings.is_true_at(&[force]) {
            return Err(Problem::new(
                format!("both it and the kustomization have {name} in {key}"),
                format!("Remove one, or set kustomize.{force}."),
            ));
        }
        file.set_at(&[key, name], value.clone());
    }
    Ok(())
}
