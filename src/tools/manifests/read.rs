//! The objects at one path: a file, a folder or a kustomization.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::deployer::Applier;
use super::files::{Contents, contents_of, read_file};
use super::kustomization::{self, Kustomization};
use super::kustomize::{self, Sources};
use super::parse::{Manifest, Parsed};
use super::{not_objects, requests};
use crate::input::name_of;
use crate::kubernetes::ObjectId;
use crate::kubernetes::string_data::PlainKeys;
use crate::model::{Declared, DeployerFacts, Origin, Outcome, Place, Problem, Provenance, Subject};
use crate::secrets::Secrets;
use crate::sift::Deployer;
use crate::source::{
    Conventions, Declarations, FileSource, ManagedObject, Source, SourceContext, Tree, Trust, sops,
};
use crate::value::Value;

pub(super) const CONVENTIONS: Conventions = Conventions {
    if_empty: "holds no manifests\nName YAML or JSON files of Kubernetes objects, or a \
               kustomization. Render a chart first. A `releases:` list goes with --spec.",
    replaces_if_refused: requests::is_forced,
    keep_mark: requests::is_never_pruned,
    never_prunes: None,
    pruner: || (Applier::facts(None), Box::new(Applier)),
};

/// Reads the plain files there, and yields each kustomization that has to be built.
pub(super) struct ManifestsAt(pub PathBuf);

impl FileSource for ManifestsAt {
    fn path(&self) -> &Path {
        &self.0
    }

    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn is_built(&self) -> bool {
        kustomization::is_any_under(&self.0)
    }

    fn inputs(&self, trust: &Trust) -> Option<Vec<PathBuf>> {
        let mut outcome = Outcome::default();
        let Contents {
            mut files,
            kustomizations,
        } = contents_at(&self.0, trust, &mut outcome).ok()?;
        for one in &kustomizations {
            // A remote base or a chart may have moved.
            (one.missing.is_empty() && one.fingerprint().is_some()).then_some(())?;
            files.extend(one.files().cloned());
        }
        (!kustomizations.is_empty() && outcome.unchecked.is_empty()).then_some(files)
    }
}

fn contents_at(path: &Path, trust: &Trust, outcome: &mut Outcome) -> Result<Contents> {
    Ok(match kustomization::file_at(path) {
        Some(file) => Contents {
            files: Vec::new(),
            kustomizations: vec![Kustomization::read(&file, trust)?],
        },
        None if path.is_dir() => contents_of(path, trust, outcome)?,
        None => Contents {
            files: vec![path.to_owned()],
            kustomizations: Vec::new(),
        },
    })
}

impl Source for ManifestsAt {
    fn read(&self, tree: &Tree, context: &SourceContext<'_>, _: &Secrets) -> Result<Declarations> {
        let (path, trust) = (&tree.locate(&self.0)?, &tree.trust);
        let mut found = Declarations::from_files(Vec::new());
        let Contents {
            mut files,
            kustomizations,
        } = contents_at(path, trust, &mut found.outcome)?;
        let has_kustomization = !kustomizations.is_empty();
        found.may_reach_any_file = has_kustomization;
        let can_build = has_kustomization && kustomize::find_program(context.runtime).is_some();
        let mut listed_in = HashMap::new();
        for kustomization in kustomizations {
            found.files.extend(kustomization.files().cloned());
            if can_build || kustomization.needs_building {
                found.more.push(Box::new(kustomization));
            } else {
                let own = kustomize::place_of_whole(&kustomization.own_files[0]);
                let listed = kustomization.manifests.iter();
                listed_in.extend(listed.map(|file| (file.clone(), own.clone())));
                files.extend(kustomization.manifests);
            }
        }

        let facts = Applier::facts(None);
        let parsed = files.par_iter().map(|file| read_file(file, file != path));
        for (file, parsed) in files.iter().zip(parsed.collect::<Vec<_>>()) {
            let (list, file) = (listed_in.get(file), Arc::from(file.as_path()));
            let places_of = |manifest: &Manifest| {
                Vec::from_iter([manifest.place_in(&file)].into_iter().chain(list.cloned()))
            };
            declare(parsed?, &facts, places_of, &mut found);
        }
        found.files.extend(files);
        Ok(found)
    }
}

impl Source for Kustomization {
    fn read(&self, tree: &Tree, context: &SourceContext<'_>, _: &Secrets) -> Result<Declarations> {
        let parsed = kustomize::build(self, context, &tree.trust)?;
        let (facts, sources) = (Applier::facts(Some(&self.folder)), Sources::of(self));
        // Whoever found the kustomization has named its files.
        let mut found = Declarations::from_files(Vec::new());
        declare(parsed, &facts, |it| sources.places_of(&it.id), &mut found);
        Ok(found)
    }

    fn identity(&self) -> Option<String> {
        Some(format!("kustomization {}", self.folder.display()))
    }
}

fn declare(
    parsed: Parsed,
    facts: &Arc<DeployerFacts>,
    places_of: impl Fn(&Manifest) -> Vec<Place>,
    found: &mut Declarations,
) {
    let outcome = &mut found.outcome;
    outcome.pass_over(
        "documents that are no manifests",
        parsed.other_lines.len() + parsed.foreign,
    );
    outcome.pass_over("objects with a generated name", parsed.nameless);
    outcome.warnings.extend(parsed.warning);
    found.documents += parsed.manifests.len();
    for manifest in parsed.manifests {
        let (places, applier) = (places_of(&manifest), Box::new(Applier));
        let declared = declare_rendered(manifest.id, manifest.body, places, facts, applier, found);
        if let Some(declared) = declared {
            declared.preconditions = manifest.preconditions;
            declared.plain_keys = PlainKeys {
                recorded: manifest.plain_keys.clone(),
                sent: manifest.plain_keys,
            };
        }
    }
}

/// Declares one object as if it were deployed, unless it is never sent or cannot be identified.
pub(crate) fn declare_rendered<'a>(
    id: ObjectId,
    body: Value,
    places: Vec<Place>,
    facts: &Arc<DeployerFacts>,
    deployer: Box<dyn Deployer>,
    found: &'a mut Declarations,
) -> Option<&'a mut Declared> {
    let outcome = &mut found.outcome;
    let origin = Origin {
        places,
        is_own_record: true,
        ..Origin::default()
    };
    if not_objects::is_never_sent(&body) {
        outcome.pass_over("objects that are never sent to a cluster", 1);
        None
    } else if sops::is_encrypted(&body) && sops::hides_identity(&id) {
        outcome.could_not_check(unidentified(&origin), Some(Subject { id, cluster: None }));
        None
    } else {
        let object = found.objects.push_mut(ManagedObject {
            declared: Box::new(Declared {
                provenance: Provenance::Checkout(None),
                is_hook: not_objects::is_hook(&body),
                ..Declared::new(id, Some(body), origin, Arc::clone(facts))
            }),
            deployer,
        });
        Some(&mut object.declared)
    }
}

fn unidentified(origin: &Origin) -> Problem {
    let file = origin.places.first().map(|place| name_of(&place.file));
    Problem::new(
        format!(
            "SOPS has encrypted even the name or the kind in {}",
            file.unwrap_or_default()
        ),
        "Encrypt it with --encrypted-regex '^(data|stringData)$', or decrypt it and pass the \
         result with --manifests -.",
    )
}
