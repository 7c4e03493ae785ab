//! Builds a folder as a GitOps controller does, which first writes its own settings into the
//! folder's kustomization. Here that happens in a private copy of the files that it needs.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::kustomization::{self, FILE_NAMES, Kustomization};
use super::kustomize::{self, Sources};
use crate::input::{self, in_file, name_of};
use crate::kubernetes::{ObjectId, body};
use crate::model::{Place, Problem};
use crate::scratch::cannot_write;
use crate::source::apps::{Contents, Files};
use crate::source::{SourceContext, Trust};
use crate::value::Value;

pub(crate) struct Overlay {
    kustomization: Kustomization,
    document: Value,
    root: PathBuf,
    trust: Trust,
}

impl Overlay {
    /// `edit` gets the folder's own kustomization, or an empty map.
    pub(crate) fn read(
        files: &Files,
        folder: &Path,
        edit: impl FnOnce(&mut Value),
    ) -> Result<Self> {
        (FILE_NAMES.iter()).for_each(|name| files.depends_on(&folder.join(name)));
        let mut document = Value::empty_map();
        if let Some(file) = kustomization::file_at(folder) {
            files.trust().admit_path(&file)?;
            let documents = in_file(&file, input::documents(&input::read_text(&file)?))?;
            let mut maps = documents
                .into_iter()
                .filter(|it| it.value.as_map().is_some());
            document = maps.next().map_or(document, |it| it.value);
        }
        edit(&mut document);
        let kustomization = Kustomization::edited(folder, &document, files.trust())?;
        let others = kustomization
            .missing
            .iter()
            .chain(&kustomization.open_folders);
        (kustomization.files().chain(others)).for_each(|path| files.depends_on(path));
        Ok(Self {
            kustomization,
            document,
            root: files.root().to_owned(),
            trust: files.trust().clone(),
        })
    }

    pub(crate) fn contents(&self) -> Contents {
        let it = &self.kustomization;
        let is_local = it.missing.is_empty() && it.open_folders.is_empty();
        if is_local && it.prefixes.is_empty() && it.suffixes.is_empty() {
            Contents::AsWritten
        } else {
            Contents::Anything
        }
    }

    /// Each object with its body, and where it is declared.
    pub(crate) fn build(
        &self,
        context: &SourceContext<'_>,
    ) -> Result<Vec<(ObjectId, Value, Vec<Place>)>> {
        self.build_with(context, |_| Ok(()))
    }

    /// The same, where `finish` edits each whole object that kustomize has made.
    pub(crate) fn build_with(
        &self,
        context: &SourceContext<'_>,
        mut finish: impl FnMut(&mut Value) -> Result<()>,
    ) -> Result<Vec<(ObjectId, Value, Vec<Place>)>> {
        let objects = if self.kustomization.needs_building {
            objects_in(&self.run_kustomize(context)?).context("the output of kustomize")?
        } else {
            self.listed_objects()?
        };
        let sources = Sources::of(&self.kustomization);
        let finished = objects.into_iter().map(|(built, mut object)| {
            let name = || format!("the {} {}", built.kind.name, built.name);
            finish(&mut object).with_context(name)?;
            let id = ObjectId::of(&object).with_context(|| format!("{} loses its name", name()))?;
            let body = body::of(&id.kind, object);
            Ok((id, body, sources.places_of(&built)))
        });
        finished.collect()
    }

    /// A kustomization that only lists files needs no program.
    fn listed_objects(&self) -> Result<Vec<(ObjectId, Value)>> {
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        for file in &self.kustomization.manifests {
            for (id, object) in in_file(file, objects_in(&input::read_text(file)?))? {
                ensure!(
                    seen.insert(id.clone()),
                    "{} declares the {} {} a second time\nRemove one: kustomize refuses both.",
                    name_of(file),
                    id.kind.name,
                    id.name
                );
                all.push((id, object));
            }
        }
        Ok(all)
    }

    fn run_kustomize(&self, context: &SourceContext<'_>) -> Result<String> {
        let (it, copy) = (&self.kustomization, context.scratch.new_folder()?);
        // The copy has each file under its whole path, so that `..` leads where it did.
        let place = |path: &Path| Ok::<_, std::io::Error>(copy.join(from_top(path)?));
        let write = || {
            let open = it.open_folders.iter().flat_map(|folder| {
                let entries = WalkDir::new(folder).follow_links(true).into_iter();
                let entries = entries
                    .filter_entry(|it| it.file_name() != ".git")
                    .flatten();
                entries
                    .filter(|it| it.file_type().is_file())
                    .map(|it| it.into_path())
            });
            for file in it.files().cloned().chain(open) {
                let place = place(&file)?;
                std::fs::create_dir_all(place.parent().unwrap_or(&copy))?;
                std::fs::write(place, std::fs::read(file)?)?;
            }
            let own = kustomization::file_at(&it.folder).unwrap_or(it.folder.join(FILE_NAMES[0]));
            std::fs::create_dir_all(place(&it.folder)?)?;
            std::fs::write(place(&own)?, self.document.expose().to_string())?;
            Ok((place(&it.folder)?, place(&self.root)?))
        };
        let (folder, root) = write().map_err(cannot_write)?;
        kustomize::run(it, &folder, context.runtime, &self.trust).map_err(|error| {
            let root = root.join("");
            match error.downcast::<Problem>() {
                Ok(problem) => {
                    let words = problem.quote.clone().unwrap_or_default();
                    let cure = "Correct the kustomization, or the app's own settings for it.";
                    let problem = Problem::new(problem.cause, cure);
                    problem
                        .quoting(&words.replace(&*root.to_string_lossy(), ""))
                        .into()
                }
                Err(error) => error,
            }
        })
    }
}

/// The absolute path without its root, and without `..`.
fn from_top(path: &Path) -> std::io::Result<PathBuf> {
    let whole = input::tidy(&std::path::absolute(path)?);
    let names = whole
        .components()
        .filter(|it| matches!(it, Component::Normal(_)));
    Ok(names.collect())
}

/// Unlike a folder of manifests, the resources of a kustomization may hold nothing else.
fn objects_in(text: &str) -> Result<Vec<(ObjectId, Value)>> {
    let mut objects = Vec::new();
    for document in input::documents(text)? {
        for object in body::unwrap_list(document.value).unwrap_or_else(|one| vec![one]) {
            match ObjectId::of(&object) {
                Some(id) => objects.push((id, object)),
                None if object.is_blank() => {}
                None => bail!(
                    "line {}: this document is no Kubernetes object\nGive it an apiVersion, a kind \
                     and a name, or keep the file out of the kustomization.",
                    document.line
                ),
            }
        }
    }
    Ok(objects)
}
