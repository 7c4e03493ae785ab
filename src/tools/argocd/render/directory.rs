//! A source that is plain files of manifests.
//!
//! <https://argo-cd.readthedocs.io/en/stable/user-guide/directory/>

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Object, Prepared, Source, admit, run_by_argo_cd};
use crate::input::{self, in_file};
use crate::model::Outcome;
use crate::source::apps::{Contents, Files, Unread};
use crate::tools::argocd::glob::{self, Stars};
use crate::tools::manifests;

pub(super) fn prepare(source: &Source<'_>, files: &Files, path: &str) -> Result<Prepared, Unread> {
    let (settings, folder) = (&source.settings, files.path(path)?);
    admit(files, &folder)?;
    let pattern = |key| {
        let pattern = settings.str_at(&["directory", key]);
        pattern
            .map(|it| glob::compile(it, Stars::Cross))
            .transpose()
    };
    let (include, exclude) = (pattern("include")?, pattern("exclude")?);
    let recurses = settings.is_true_at(&["directory", "recurse"]);
    let mut chosen: Vec<PathBuf> = Vec::new();
    for entry in glob::walk(&folder).filter(|it| recurses || it.depth() == 1) {
        let inside = entry.path().strip_prefix(&folder).unwrap_or(entry.path());
        let is_chosen = entry.path().is_file()
            && include.as_ref().is_none_or(|it| it.is_match(inside))
            && !exclude.as_ref().is_some_and(|it| it.is_match(inside));
        match inside
            .extension()
            .and_then(|it| it.to_str())
            .filter(|_| is_chosen)
        {
            Some("jsonnet") => return Err(run_by_argo_cd("Jsonnet")),
            Some("yaml" | "yml" | "json") => {
                if entry.path_is_symlink() {
                    admit(files, entry.path())?;
                }
                chosen.push(entry.into_path());
            }
            _ => {}
        }
    }
    Ok(Prepared {
        contents: Contents::AsWritten,
        render: Box::new(move |_, outcome| {
            let mut objects = Vec::new();
            for file in &chosen {
                objects.extend(read(file, outcome)?);
            }
            Ok(objects)
        }),
    })
}

fn read(file: &Path, outcome: &mut Outcome) -> anyhow::Result<Vec<Object>> {
    let text = input::read_text(file)?;
    if text.contains("+argocd:skip-file-rendering") {
        return Ok(Vec::new());
    }
    let parsed = match manifests::parse(&text) {
        Err(_)
            if !["apiVersion", "kind", "metadata"]
                .iter()
                .all(|it| text.contains(it)) =>
        {
            return Ok(Vec::new());
        }
        parsed => in_file(file, parsed)?,
    };
    outcome.pass_over("objects with a generated name", parsed.nameless);
    let file: Arc<Path> = file.into();
    let objects = parsed.manifests.into_iter().map(|manifest| {
        let places = vec![manifest.place_in(&file)];
        Object::new(manifest.id, manifest.body, places)
    });
    Ok(objects.collect())
}
