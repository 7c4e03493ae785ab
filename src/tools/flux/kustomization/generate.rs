//! The `kustomization.yaml` that Flux writes: its own settings over the folder's file, or over a
//! list of the manifests there.

use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::left_out::LeftOut;
use crate::source::apps::Files;
use crate::tools::flux::source::Artifact;
use crate::tools::manifests::kustomization_in;
use crate::value::Value;

/// The YAML files below a folder. A subfolder with a kustomization stands for all that is in it.
pub(super) fn resources(artifact: &Artifact, folder: &Path) -> Result<Vec<Value>> {
    let (mut listed, mut left_out) = (Vec::new(), LeftOut::at(artifact, folder)?);
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    let mut entries = entries
        .into_iter()
        .filter_entry(|it| it.file_name() != ".git");
    while let Some(entry) = entries.next() {
        let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        // An artifact has no links.
        let file = if is_folder {
            left_out.enter(path)?;
            kustomization_in(path)
        } else {
            let is_yaml = path
                .extension()
                .is_some_and(|it| it == "yaml" || it == "yml");
            (is_yaml && entry.file_type().is_file()).then(|| path.to_owned())
        };
        if file.is_some_and(|file| !left_out.has(&file)) {
            let inside = path.strip_prefix(folder)?;
            listed.push(Value::from(&*inside.to_string_lossy()));
            if is_folder {
                entries.skip_current_dir();
            }
        }
    }
    Ok(listed)
}

pub(super) fn edit(
    document: &mut Value,
    resources: Option<Vec<Value>>,
    spec: &Value,
    folder: &Path,
    files: &Files,
) {
    if let Some(resources) = resources {
        document.set_at(&["resources"], Value::List(resources));
    }
    for (ours, theirs) in [
        ("targetNamespace", "namespace"),
        ("namePrefix", "namePrefix"),
        ("nameSuffix", "nameSuffix"),
    ] {
        if let Some(text) = spec.str_at(&[ours]) {
            document.set_at(&[theirs], text.into());
        }
    }
    append(document, "patches", spec.items_at(&["patches"]).iter());
    let is_wanted = |component: &&Value| {
        let path = folder.join(component.as_str().unwrap_or_default());
        let is_dropped = spec.is_true_at(&["ignoreMissingComponents"]) && !path.exists();
        if is_dropped {
            files.depends_on(&path);
        }
        !is_dropped
    };
    append(
        document,
        "components",
        spec.items_at(&["components"]).iter().filter(is_wanted),
    );
    for image in spec.items_at(&["images"]) {
        let listed = match document.at_mut(&["images"]) {
            Some(Value::List(images)) => images
                .iter_mut()
                .find(|it| it.get("name") == image.get("name")),
            _ => None,
        };
        match listed {
            Some(listed) => (image.entries_at(&[]).filter(|(_, value)| !value.is_blank()))
                .for_each(|(key, value)| listed.set_at(&[key], value.clone())),
            None => append(document, "images", [image].into_iter()),
        }
    }
}

fn append<'a>(document: &mut Value, key: &str, more: impl Iterator<Item = &'a Value>) {
    let mut items = document.items_at(&[key]).to_vec();
    items.extend(more.cloned());
    if !items.is_empty() {
        document.set_at(&[key], Value::List(items));
    }
}
