//! The kustomization that builds an object, and the ways in which it can take a hotfix.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::graft::{Graft, Mode};
use super::sharing::is_shared;
use super::transformers::{self, UNFIT};
use super::{Spelling, documents_in, in_place, is_document, object_at, operations};
use crate::edit::{self, Draft};
use crate::input::{self, name_of};
use crate::kubernetes::{ObjectId, lists};
use crate::model::Place;
use crate::source::Trust;
use crate::tools::Hotfix;
use crate::tools::manifests::kustomization::{FILE_NAMES, Kustomization};
use crate::value::{Side, Step, Text, Value};

const PATCH_LISTS: [&str; 3] = ["patchesStrategicMerge", "patches", "patchesJson6902"];

pub(super) type Method = fn(&Overlay, &Hotfix<'_>, Spelling, &mut Draft) -> Result<()>;

/// One kustomization, as it concerns one object.
pub(super) struct Overlay {
    pub file: Arc<Path>,
    id: ObjectId,
    /// The name and the namespace in the object's own manifest.
    name: Text,
    namespace: Option<Text>,
    /// The name that it has before the overlay's prefix and suffix.
    inner_name: Text,
    is_generated: bool,
    /// Whether the hotfix is an image that an entry of the overlay's `images` gives.
    is_in_images: bool,
    /// Its manifest, if that belongs to this overlay alone.
    own_manifest: Option<Place>,
    /// The overlay's own patches of it, the last to be applied first.
    patches: Vec<Patch>,
    /// What a new patch's file name starts with.
    stem: String,
    /// Whether a merge patch would have to name other items of a list, or to copy them.
    prefers_operations: bool,
}

/// One document of a patch.
struct Patch {
    home: Home,
    position: usize,
    is_operations: bool,
}

#[derive(Clone)]
enum Home {
    File(PathBuf),
    /// The text in this entry of this list of the kustomization.
    Inline(&'static str, usize),
}

pub(super) fn is_kustomization(place: &Place) -> bool {
    let name = place.file.file_name().unwrap_or_default();
    place.route.is_none() && FILE_NAMES.iter().any(|known| name == *known)
}

impl Overlay {
    /// None for an object that no kustomization builds. `all` are the hotfixes of the run.
    pub(super) fn of(hotfix: &Hotfix<'_>, all: &[&Hotfix<'_>]) -> Result<Option<Self>> {
        let (id, places) = (&hotfix.declared.id, &hotfix.declared.origin.places);
        let manifests = (places.iter().filter(|it| is_document(it)))
            .filter_map(|place| Some((place, object_at(place)?)));
        let namespace_of = |it: &Value| it.str_at(&["metadata", "namespace"]).map(Text::from);
        // Patches stand before resources, and an overlay's files before those of its base.
        let manifest = manifests
            .max_by_key(|(_, it)| namespace_of(it) == id.namespace || namespace_of(it).is_none());
        let builds_it = |place: &&Place| {
            let parts = Kustomization::read(&place.file, &Trust::default()).map(|it| it.manifests);
            (manifest.as_ref()).is_none_or(|(own, _)| {
                parts.is_ok_and(|parts| parts.iter().any(|it| is_same_file(it, &own.file)))
            })
        };
        let Some(place) = places
            .iter()
            .filter(|it| is_kustomization(it))
            .find(builds_it)
        else {
            return Ok(None);
        };
        let documents = documents_in(&place.file).unwrap_or_default();
        let document = (documents.first())
            .with_context(|| format!("{} cannot be read.", name_of(&place.file)))?;
        let affix = |key| document.value.str_at(&[key]).unwrap_or_default();
        let inner_name = id
            .name
            .strip_prefix(affix("namePrefix"))
            .unwrap_or(&id.name);
        let inner_name = inner_name
            .strip_suffix(affix("nameSuffix"))
            .unwrap_or(inner_name);
        let object = manifest.as_ref().map(|(_, object)| object);
        let name = (object.and_then(|it| it.str_at(&["metadata", "name"]))).unwrap_or(inner_name);
        let has_namesake = all.iter().map(|it| &it.declared.id).any(|other| {
            (&other.kind, &other.name) == (&id.kind, &id.name) && other.namespace != id.namespace
        });
        let namespace = id.namespace.as_deref().filter(|_| has_namesake);
        let stem =
            Vec::from_iter(namespace.into_iter().chain([inner_name, &id.kind.name])).join("-");
        let mut beside = all.iter().filter(|it| it.declared.id == *id);
        let mut overlay = Self {
            file: place.file.clone(),
            id: id.clone(),
            name: name.into(),
            namespace: object.and_then(namespace_of),
            inner_name: inner_name.into(),
            is_generated: manifest.is_none(),
            is_in_images: false,
            own_manifest: None,
            patches: Vec::new(),
            stem: stem
                .to_lowercase()
                .replace(|it: char| !it.is_ascii_alphanumeric(), "-"),
            prefers_operations: beside.any(|it| !is_mergeable(it) || follows_other_items(it)),
        };
        overlay.patches = overlay.patches_in(&document.value);
        overlay.own_manifest =
            (manifest.map(|(place, _)| place.clone())).filter(|it| overlay.owns(it));
        overlay.patches.retain(
            |patch| !matches!(&patch.home, Home::File(file) if is_shared(&place.file, file)),
        );
        overlay.is_in_images = transformers::images(hotfix).is_some()
            && transformers::set(&mut document.value.clone(), hotfix, &overlay.names(), false)
                .is_ok();
        Ok(Some(overlay))
    }

    /// The best first: what already gives the field, and then the smallest addition.
    pub(super) fn methods(&self) -> Vec<Method> {
        let (merging, operating): (Method, Method) = (Self::in_new_patch, Self::in_new_operations);
        let mut all: Vec<Method> = vec![
            |it, hotfix, _, draft| it.in_transformer(hotfix, false, draft),
            Self::in_patch_with_the_field,
            Self::in_own_manifest,
            |it, hotfix, _, draft| it.in_transformer(hotfix, true, draft),
            Self::in_any_patch,
        ];
        all.extend((!self.prefers_operations).then_some(merging));
        all.push(operating);
        if self.inner_name != self.name {
            all.push(|it, hotfix, spelling, draft| {
                it.add_operations(&it.inner_name, hotfix, spelling, draft)
            });
        }
        all
    }

    pub(super) fn advice(&self) -> String {
        let file = name_of(&self.file);
        if self.is_in_images {
            format!(
                "An entry of `images` in {file} sets this image wherever it is used, and overrides \
                 any patch. Change that entry for all, or remove it and give each workload its \
                 image in a patch."
            )
        } else if self.is_generated {
            format!(
                "Make the same edit by hand in the generator, the chart or the patches of {file}."
            )
        } else {
            format!("Make the same edit by hand in {file}, with a patch or in what sets the field.")
        }
    }

    fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new(""))
    }

    /// The way to a file from the overlay's folder, if it lies in there.
    fn inside(&self, file: &Path) -> Option<PathBuf> {
        let [folder, file] = [&self.folder().join("."), file].map(|it| it.canonicalize().ok());
        Some(file?.strip_prefix(folder?).ok()?.to_owned())
    }

    /// A folder that is named as a base may also be built on from outside the checkout.
    fn owns(&self, manifest: &Place) -> bool {
        let is_patch = |patch: &Patch| matches!(&patch.home, Home::File(it) if is_same_file(it, &manifest.file));
        let is_base =
            |part: &std::ffi::OsStr| ["base", "bases", "components"].iter().any(|it| part == *it);
        self.inside(&manifest.file)
            .is_some_and(|way| !way.iter().any(is_base))
            && !self.patches.iter().any(is_patch)
            && !is_shared(&self.file, &manifest.file)
    }

    fn patches_in(&self, kustomization: &Value) -> Vec<Patch> {
        let mut found = Vec::new();
        for list in PATCH_LISTS {
            for (index, entry) in kustomization.items_at(&[list]).iter().enumerate() {
                let text = entry
                    .str_at(&["patch"])
                    .or(entry.as_str().filter(|it| it.contains('\n')));
                let file = entry
                    .str_at(&["path"])
                    .or(entry.as_str())
                    .map(|it| self.folder().join(it));
                let (home, documents) = match (text, file) {
                    (Some(text), _) => (
                        Home::Inline(list, index),
                        input::documents(text).ok().map(Arc::from),
                    ),
                    (_, Some(file)) if self.inside(&file).is_some() => {
                        (Home::File(file.clone()), documents_in(&file))
                    }
                    _ => continue,
                };
                for (position, document) in documents.unwrap_or_default().iter().enumerate() {
                    if self.is_aim_of(entry.get("target"), &document.value) {
                        found.push(Patch {
                            home: home.clone(),
                            position,
                            is_operations: matches!(document.value, Value::List(_)),
                        });
                    }
                }
            }
        }
        found.reverse();
        found
    }

    /// A target without a name is meant for other objects too, if only for those yet to come.
    fn is_aim_of(&self, target: Option<&Value>, patch: &Value) -> bool {
        let (kind, named) = match target {
            Some(target) => (target.str_at(&["kind"]), target),
            None => (
                patch.str_at(&["kind"]),
                patch.get("metadata").unwrap_or(&Value::Null),
            ),
        };
        let is_elsewhere = |namespace: &str| {
            ![&self.namespace, &self.id.namespace]
                .iter()
                .any(|it| it.as_deref() == Some(namespace))
        };
        kind.is_none_or(|kind| kind == self.id.kind.name)
            && named
                .str_at(&["name"])
                .is_some_and(|name| self.names().contains(&name))
            && !named.str_at(&["namespace"]).is_some_and(is_elsewhere)
    }

    fn names(&self) -> [&str; 3] {
        [&self.name, &self.inner_name, &self.id.name]
    }

    fn in_transformer(&self, hotfix: &Hotfix<'_>, may_add: bool, draft: &mut Draft) -> Result<()> {
        draft.update(&self.file, 0, |it| {
            transformers::set(it, hotfix, &self.names(), may_add)
        })
    }

    fn in_own_manifest(
        &self,
        hotfix: &Hotfix<'_>,
        spelling: Spelling,
        draft: &mut Draft,
    ) -> Result<()> {
        in_place(
            hotfix,
            self.own_manifest.as_ref().context(UNFIT)?,
            spelling,
            draft,
        )
    }

    fn in_patch_with_the_field(
        &self,
        hotfix: &Hotfix<'_>,
        spelling: Spelling,
        draft: &mut Draft,
    ) -> Result<()> {
        let has_taken_it = |patch: &Patch| {
            let edited = self.update(patch, draft, |document| match document {
                Value::List(all) => operations::amend(hotfix, spelling, all),
                _ => Graft::new(hotfix, spelling, Mode::PatchedField).onto(document),
            });
            edited.is_ok()
        };
        ensure!(self.patches.iter().any(has_taken_it), UNFIT);
        Ok(())
    }

    fn in_any_patch(
        &self,
        hotfix: &Hotfix<'_>,
        spelling: Spelling,
        draft: &mut Draft,
    ) -> Result<()> {
        let fits = |patch: &&Patch| patch.is_operations || is_mergeable(hotfix);
        self.update(
            self.patches.iter().find(fits).context(UNFIT)?,
            draft,
            |document| match document {
                Value::List(all) => {
                    operations::append(hotfix, spelling, all);
                    Ok(())
                }
                _ => Graft::new(hotfix, spelling, Mode::Patch).onto(document),
            },
        )
    }

    fn in_new_patch(
        &self,
        hotfix: &Hotfix<'_>,
        spelling: Spelling,
        draft: &mut Draft,
    ) -> Result<()> {
        let name = self.unused_name("patch");
        draft.update(&self.folder().join(&name), 0, |patch| {
            patch.set_at(&["apiVersion"], self.api_version(hotfix).into());
            patch.set_at(&["kind"], self.id.kind.name.as_str().into());
            patch.set_at(&["metadata", "name"], self.name.as_str().into());
            if let Some(namespace) = &self.namespace {
                patch.set_at(&["metadata", "namespace"], namespace.as_str().into());
            }
            Graft::new(hotfix, spelling, Mode::Patch).onto(patch)
        })?;
        self.list(&name, None, draft)
    }

    fn in_new_operations(
        &self,
        hotfix: &Hotfix<'_>,
        spelling: Spelling,
        draft: &mut Draft,
    ) -> Result<()> {
        self.add_operations(&self.name, hotfix, spelling, draft)
    }

    fn add_operations(
        &self,
        aim: &str,
        hotfix: &Hotfix<'_>,
        spelling: Spelling,
        draft: &mut Draft,
    ) -> Result<()> {
        let name = self.unused_name("json-patch");
        draft.update(&self.folder().join(&name), 0, |patch| {
            let mut all = patch.items_at(&[]).to_vec();
            operations::append(hotfix, spelling, &mut all);
            *patch = Value::List(all);
            Ok(())
        })?;
        let mut target = Value::empty_map();
        target.set_at(&["kind"], self.id.kind.name.as_str().into());
        target.set_at(&["name"], aim.into());
        if let Some(namespace) = &self.namespace {
            target.set_at(&["namespace"], namespace.as_str().into());
        }
        self.list(&name, Some(target), draft)
    }

    fn api_version<'a>(&'a self, hotfix: &'a Hotfix<'_>) -> &'a str {
        let planned = hotfix
            .declared
            .plan
            .as_ref()
            .and_then(|it| it.api_version.as_deref());
        planned.unwrap_or(&self.id.kind.api_version)
    }

    /// It goes by the disk, so that the hotfixes of one run share the file.
    fn unused_name(&self, ending: &str) -> String {
        let numbers = [String::new()]
            .into_iter()
            .chain((2..).map(|it| format!("-{it}")));
        let mut names = numbers.map(|number| format!("{}-{ending}{number}.yaml", self.stem));
        (names.find(|name| self.folder().join(name).symlink_metadata().is_err()))
            .unwrap_or_default()
    }

    fn list(&self, name: &str, target: Option<Value>, draft: &mut Draft) -> Result<()> {
        let mut entry = Value::empty_map();
        entry.set_at(&["path"], name.into());
        target
            .into_iter()
            .for_each(|it| entry.set_at(&["target"], it));
        draft.update(&self.file, 0, |kustomization| {
            let mut entries = kustomization.items_at(&["patches"]).to_vec();
            if !entries.iter().any(|it| it.str_at(&["path"]) == Some(name)) {
                entries.push(entry);
            }
            kustomization.set_at(&["patches"], Value::List(entries));
            Ok(())
        })
    }

    fn update(
        &self,
        patch: &Patch,
        draft: &mut Draft,
        change: impl FnOnce(&mut Value) -> Result<()>,
    ) -> Result<()> {
        match &patch.home {
            Home::File(file) => draft.update(file, patch.position, change),
            Home::Inline(list, index) => draft.update(&self.file, 0, |kustomization| {
                let Some(Value::List(entries)) = kustomization.at_mut(&[list]) else {
                    bail!(UNFIT);
                };
                let text = match entries.get_mut(*index).ok_or_else(|| anyhow!(UNFIT))? {
                    Value::Map(entry) => entry.entry("patch"),
                    text => text,
                };
                let edited = edit::updated(text.as_str().context(UNFIT)?, patch.position, change)?;
                *text = edited.as_str().into();
                Ok(())
            }),
        }
    }
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    first == second
        || first
            .canonicalize()
            .is_ok_and(|it| second.canonicalize().is_ok_and(|other| it == other))
}

/// Whether a strategic merge patch can say it. kustomize knows the keys of built-in lists only, and
/// cannot be told to put such a list in another order.
fn is_mergeable(hotfix: &Hotfix<'_>) -> bool {
    let (kind, path) = (&hotfix.declared.id.kind, &hotfix.path);
    let is_in_list = path.fields().count() < path.len();
    let is_list = matches!(path.follow(hotfix.code, Side::Before), Some(Value::List(_)));
    let is_merged = !lists::keys_of(kind, path).is_empty() || path.ends_with(&["finalizers"]);
    if kind.is_built_in() {
        !(is_list && is_merged && hotfix.value.is_some())
    } else {
        !is_in_list
    }
}

fn follows_other_items(hotfix: &Hotfix<'_>) -> bool {
    let mut steps = hotfix.path.steps().iter();
    steps.any(|step| matches!(step, Step::Item(item) if item.after > Some(0)))
}
