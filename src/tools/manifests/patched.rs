//! Runs kustomize over objects that another program has rendered.

use anyhow::Result;

use super::kustomization::{FILE_NAMES, Kustomization};
use super::kustomize;
use super::parse::{Manifest, parse};
use crate::scratch::cannot_write;
use crate::source::SourceContext;
use crate::value::Value;

/// `settings` is a kustomization without resources, which names no file. `name` is for messages.
pub(crate) fn patch(
    objects: &[Value],
    mut settings: Value,
    name: &str,
    context: &SourceContext<'_>,
) -> Result<Vec<Manifest>> {
    const RESOURCES: &str = "rendered.yaml";
    // It may hold Secrets, so it goes as soon as it has been read.
    let folder = tempfile::tempdir_in(context.scratch.root()?).map_err(cannot_write)?;
    settings.set_at(&["resources"], Value::List(vec![RESOURCES.into()]));
    let text = String::from_iter(objects.iter().map(|it| format!("---\n{}\n", it.expose())));
    for (file, text) in [
        (RESOURCES, text),
        (FILE_NAMES[0], settings.expose().to_string()),
    ] {
        std::fs::write(folder.path().join(file), text).map_err(cannot_write)?;
    }
    let kustomization = Kustomization {
        folder: name.into(),
        ..Kustomization::default()
    };
    let text = kustomize::run(
        &kustomization,
        folder.path(),
        context.runtime,
        context.trust,
    )?;
    Ok(parse(&text)?.manifests)
}
