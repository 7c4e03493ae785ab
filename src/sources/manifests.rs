//! `--manifests` and `--base-manifests`: files and folders of Kubernetes objects.

use std::collections::BTreeMap;
use std::path::{Path as FilePath, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::{
    Context, Declarations, Declared, Deploy, Deployer, Desired, Origin, Place, Plan, Remarks,
    Route, Selection, Trust, in_file,
};
use crate::finding::Problem;
use crate::input::{self, name_of};
use crate::kubernetes::{Kind, ObjectId, body};
use crate::value::{Path, Step, Text, Value};

/// An object in a text, and where it stands.
pub(super) struct Manifest {
    pub id: ObjectId,
    pub body: Value,
    pub document_line: usize,
    /// The way to it through any Lists.
    pub start: Path,
}

/// The objects of a text, and the lines of its documents that are none.
#[derive(Default)]
pub(super) struct Parsed {
    pub manifests: Vec<Manifest>,
    pub other_lines: Vec<usize>,
    /// How many objects have only a `generateName`.
    nameless: usize,
}

pub(super) fn parse(text: &str) -> Result<Parsed> {
    let mut parsed = Parsed::default();
    for document in input::documents(text)? {
        parsed.add(document.value, document.line, Path::default())?;
    }
    Ok(parsed)
}

impl Parsed {
    fn add(&mut self, document: Value, document_line: usize, start: Path) -> Result<()> {
        let object = match body::unwrap_list(document) {
            Err(object) => object,
            Ok(items) => {
                let way_to = |index| start.join(&[Step::Field("items".into()), Step::index(index)]);
                return items
                    .into_iter()
                    .enumerate()
                    .try_for_each(|(index, item)| self.add(item, document_line, way_to(index)));
            }
        };
        let kind = Kind::of(&object);
        let has = |keys: &[&str]| object.at(keys).is_some();
        match ObjectId::of(&object) {
            _ if kind
                .as_ref()
                .is_some_and(|kind| kind.group() == "kustomize.config.k8s.io") =>
            {
                self.other_lines.push(document_line)
            }
            Some(id) => self.manifests.push(Manifest {
                body: body::of(&id.kind, object),
                id,
                document_line,
                start,
            }),
            None if kind.is_some() && has(&["metadata", "generateName"]) => self.nameless += 1,
            None if has(&["metadata"]) && (has(&["kind"]) || has(&["apiVersion"])) => {
                bail!(
                    "line {document_line}: an object needs apiVersion, kind and metadata.name, as \
                     text"
                )
            }
            None if object.is_blank() => {}
            None => self.other_lines.push(document_line),
        }
        Ok(())
    }
}

/// The same for one object in two sets of manifests, however each spells its namespace.
pub(crate) type Key = (Text, Text, Option<Text>, Text);

pub(crate) fn key_of(id: &ObjectId, default_namespace: &str) -> Key {
    let namespace = id.kind.seems_namespaced().then(|| {
        id.namespace
            .clone()
            .unwrap_or_else(|| default_namespace.into())
    });
    (
        id.kind.group().into(),
        id.kind.name.clone(),
        namespace,
        id.name.clone(),
    )
}

pub(super) fn load(
    selection: &Selection,
    context: &Context<'_>,
    found: &mut Declarations,
) -> Result<()> {
    let has_base = !selection.base_manifests.is_empty();
    let head = read_all(&selection.manifests, !has_base, context, &mut found.remarks)?;
    let mut base = read_all(
        &selection.base_manifests,
        head.is_empty(),
        context,
        &mut found.remarks,
    )?;
    if has_base && base.is_empty() {
        found.remarks.warnings.push(
            "The base holds no manifests, so every object counts as new, and none is checked for \
             drift."
                .to_owned(),
        );
    }
    let plan = |desired| {
        Some(Box::new(Plan {
            desired,
            deploy: Deploy::Kubectl,
            ..Plan::default()
        }))
    };
    for (key, mut declared) in head {
        if has_base {
            declared.plan = plan(
                declared
                    .recorded
                    .take()
                    .map_or(Desired::Absent, Desired::Body),
            );
            if let Some(earlier) = base.remove(&key) {
                (declared.id, declared.recorded) = (earlier.id, earlier.recorded);
            }
        }
        found.objects.push(declared);
    }
    // The base files are not in the pull request, so nothing points into them.
    let removed = base.into_values().map(|declared| Declared {
        plan: plan(Desired::Absent),
        origin: Origin::default(),
        ..declared
    });
    found.objects.extend(removed);
    Ok(())
}

fn read_all(
    paths: &[PathBuf],
    must_hold_some: bool,
    context: &Context<'_>,
    remarks: &mut Remarks,
) -> Result<BTreeMap<Key, Declared>> {
    let mut objects = BTreeMap::new();
    for path in paths {
        let is_folder = path.is_dir();
        let files = if is_folder {
            files_in(path, context.trust, remarks)?
        } else {
            vec![path.clone()]
        };
        let parsed: Vec<Result<Parsed>> = files
            .par_iter()
            .map(|file| read_file(file, is_folder))
            .collect();
        let mut count = 0;
        for (file, parsed) in files.iter().zip(parsed) {
            let parsed = parsed?;
            remarks.pass_over_many("documents that are no manifests", parsed.other_lines.len());
            remarks.pass_over_many("objects with a generated name", parsed.nameless);
            count += parsed.manifests.len();
            let file: Arc<FilePath> = file.as_path().into();
            for manifest in parsed.manifests {
                add(manifest, &file, context.namespace, &mut objects, remarks);
            }
        }
        ensure!(
            count > 0 || !must_hold_some,
            "{} holds no manifests\nName YAML or JSON files of Kubernetes objects. Render a chart \
             or a kustomization first. A `releases:` list goes with --spec.",
            name_of(path)
        );
    }
    Ok(objects)
}

fn add(
    manifest: Manifest,
    file: &Arc<FilePath>,
    namespace: &str,
    objects: &mut BTreeMap<Key, Declared>,
    remarks: &mut Remarks,
) {
    let Manifest {
        id,
        body,
        document_line,
        start,
    } = manifest;
    if body.at(&["sops", "mac"]).is_some() {
        let problem = Problem::new(
            format!("{} is encrypted with SOPS", name_of(file)),
            "Decrypt it, and pass the result with --manifests -.",
        );
        return remarks.unchecked.push((problem, Some(id)));
    }
    let place = Place {
        file: file.clone(),
        line: document_line,
        route: Some(Route {
            start,
            ..Route::default()
        }),
    };
    let origin = Origin {
        places: vec![place],
        ..Origin::default()
    };
    let (key, declared) = (
        key_of(&id, namespace),
        Declared::new(id, Some(body), Deployer::Manifests, origin),
    );
    if let Some(earlier) = objects
        .get(&key)
        .filter(|earlier| earlier.recorded != declared.recorded)
    {
        let (kind, name) = (&earlier.id.kind.name, &earlier.id.name);
        remarks.warnings.push(format!(
            "{kind} {name} is declared twice. As with kubectl, the last counts, which is in {}.",
            name_of(file)
        ));
    }
    objects.insert(key, declared);
}

fn files_in(folder: &FilePath, trust: &Trust, remarks: &mut Remarks) -> Result<Vec<PathBuf>> {
    let is_hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    // A chart's templates look like manifests, and are none until they are rendered.
    let is_wanted = |entry: &walkdir::DirEntry| {
        if is_hidden(entry) {
            return false;
        }
        let is_chart = entry.file_type().is_dir() && entry.path().join("Chart.yaml").is_file();
        if is_chart {
            remarks.pass_over("folders with a Helm chart");
        }
        !is_chart
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
    {
        let entry =
            entry.with_context(|| format!("cannot read the folder {}", folder.display()))?;
        if entry.path_is_symlink() && entry.depth() > 0 {
            trust.admit_path(entry.path())?;
        }
        let extension = entry.path().extension().unwrap_or_default();
        if entry.file_type().is_file()
            && ["yaml", "yml", "json"]
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
        {
            files.push(entry.into_path());
        }
    }
    if files
        .iter()
        .any(|file| file.file_stem().is_some_and(|stem| stem == "kustomization"))
    {
        remarks.warnings.push(format!(
            "{} holds a kustomization, whose inputs are checked unrendered. Pipe `kubectl \
             kustomize` into `--manifests -` instead.",
            folder.display()
        ));
    }
    Ok(files)
}

/// A folder may hold other YAML and JSON. A file that was named, or that looks like a manifest,
/// must be one.
fn read_file(file: &FilePath, is_in_folder: bool) -> Result<Parsed> {
    let text = input::read_text(file)?;
    if is_in_folder && !text.contains("apiVersion") && !text.contains("metadata") {
        return Ok(Parsed {
            other_lines: Vec::from_iter((!text.trim().is_empty()).then_some(1)),
            ..Parsed::default()
        });
    }
    let parsed = in_file(file, parse(&text))?;
    match parsed.other_lines.first() {
        Some(line) if !is_in_folder && !parsed.manifests.is_empty() => {
            bail!(
                "{}: line {line}: this document is no Kubernetes object; give it an apiVersion \
                 and a kind, or remove it",
                name_of(file)
            )
        }
        _ => Ok(parsed),
    }
}
