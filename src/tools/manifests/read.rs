//! The objects at one path: a file, a folder or a kustomization.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::deployer::Applier;
use super::files::{Contents, contents_of, read_file};
use super::kustomization::{self, Kustomization};
use super::kustomize::{self, Sources};
use super::not_objects;
use super::parse::{Manifest, Parsed};
use crate::input::name_of;
use crate::kubernetes::ObjectId;
use crate::model::{Declared, Origin, Outcome, Place, Problem, Provenance, Subject};
use crate::source::{ManagedObject, SourceContext, Trust, sops};

#[derive(Default)]
pub(super) struct Reading {
    pub objects: Vec<ManagedObject>,
    /// How many manifests there are, with those that cannot be checked.
    pub count: usize,
    pub files: Vec<PathBuf>,
    pub has_kustomization: bool,
    pub outcome: Outcome,
}

pub(super) fn read_path(
    path: &Path,
    trust: &Trust,
    context: &SourceContext<'_>,
) -> Result<Reading> {
    let mut reading = Reading::default();
    let Contents {
        mut files,
        kustomizations,
    } = match kustomization::file_at(path) {
        Some(file) => Contents {
            files: Vec::new(),
            kustomizations: vec![Kustomization::read(&file, trust)?],
        },
        None if path.is_dir() => contents_of(path, trust, &mut reading.outcome)?,
        None => Contents {
            files: vec![path.to_owned()],
            kustomizations: Vec::new(),
        },
    };
    reading.has_kustomization = !kustomizations.is_empty();
    let can_build = reading.has_kustomization && kustomize::find_program(context.runtime).is_some();
    let mut to_build = Vec::new();
    for kustomization in kustomizations {
        reading.files.extend(kustomization.files().cloned());
        if can_build || kustomization.needs_building {
            to_build.push(kustomization);
        } else {
            files.extend(kustomization.manifests);
        }
    }

    let parsed = files.par_iter().map(|file| read_file(file, file != path));
    for (file, parsed) in files.iter().zip(parsed.collect::<Vec<_>>()) {
        let file: Arc<Path> = file.as_path().into();
        reading.add(parsed?, &Applier::PLAIN, |manifest| {
            vec![manifest.place_in(&file)]
        });
    }
    reading.files.extend(files);
    let built = to_build
        .par_iter()
        .map(|one| kustomize::build(one, context.runtime, trust));
    for (kustomization, parsed) in to_build.iter().zip(built.collect::<Vec<_>>()) {
        let (applier, sources) = (
            Applier::of_kustomization(&kustomization.folder),
            Sources::of(kustomization),
        );
        reading.add(parsed?, &applier, |manifest| {
            sources.places_of(&manifest.id)
        });
    }
    Ok(reading)
}

impl Reading {
    /// The objects that are declared, but whose content cannot be read.
    pub(super) fn unchecked_ids(&self) -> impl Iterator<Item = &ObjectId> {
        let unchecked = self.outcome.unchecked.iter();
        unchecked.filter_map(|(_, subject)| Some(&subject.as_ref()?.id))
    }

    fn add(
        &mut self,
        parsed: Parsed,
        applier: &Applier,
        places_of: impl Fn(&Manifest) -> Vec<Place>,
    ) {
        let outcome = &mut self.outcome;
        outcome.pass_over(
            "documents that are no manifests",
            parsed.other_lines.len() + parsed.foreign,
        );
        outcome.pass_over("objects with a generated name", parsed.nameless);
        outcome.warnings.extend(parsed.warning);
        self.count += parsed.manifests.len();
        for manifest in parsed.manifests {
            let origin = Origin {
                places: places_of(&manifest),
                is_own_record: true,
                ..Origin::default()
            };
            let Manifest { id, body, .. } = manifest;
            if not_objects::is_never_sent(&body) {
                outcome.pass_over("objects that are never sent to a cluster", 1);
            } else if sops::is_encrypted(&body) && sops::hides_identity(&id) {
                let problem = Problem::new(
                    format!(
                        "SOPS has encrypted even the name or the kind in {}",
                        file_of(&origin)
                    ),
                    "Encrypt it with --encrypted-regex '^(data|stringData)$', or decrypt it and \
                     pass the result with --manifests -.",
                );
                outcome.could_not_check(problem, Some(Subject { id, cluster: None }));
            } else {
                self.objects.push(ManagedObject {
                    declared: Declared {
                        provenance: Provenance::Checkout(None),
                        is_hook: not_objects::is_hook(&body),
                        ..Declared::new(id, Some(body), origin)
                    },
                    deployer: Box::new(applier.clone()),
                });
            }
        }
    }
}

pub(super) fn file_of(origin: &Origin) -> String {
    origin
        .places
        .first()
        .map(|place| name_of(&place.file))
        .unwrap_or_default()
}
