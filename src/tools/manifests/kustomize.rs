//! Builds a kustomization with the user's `kustomize` or `kubectl`, and traces each object that
//! comes out to the files that went in.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::files::read_file;
use super::kustomization::{Kustomization, file_at};
use super::parse::{Parsed, parse};
use crate::kubernetes::ObjectId;
use crate::model::{Place, Problem};
use crate::program::Program;
use crate::runtime::Runtime;
use crate::source::{SourceContext, Trust};
use crate::value::Text;

pub(super) fn find_program(runtime: &Runtime) -> Option<Program<'_>> {
    Program::find(runtime, &["kustomize", "kubectl"])
}

/// One whose files are the same in the base and in the branch is built once for both.
pub(super) fn build(
    kustomization: &Kustomization,
    context: &SourceContext<'_>,
    trust: &Trust,
) -> Result<Parsed> {
    let folder = &kustomization.folder;
    let build = || run(kustomization, folder, context.runtime, trust).map(Arc::new);
    let mut own = None;
    let shared = kustomization.fingerprint().and_then(|files| {
        (context.builds).get(files, || own.insert(build()).as_ref().ok().cloned())
    });
    // A failure names the files of its own tree, and so is not shared.
    let text = own.or(shared.map(Ok)).unwrap_or_else(build)?;
    parse(&text).with_context(|| format!("the output of kustomize in {}", folder.display()))
}

/// What kustomize prints for a kustomization, or for the copy of it that is in `place`.
pub(super) fn run(
    kustomization: &Kustomization,
    place: &Path,
    runtime: &Runtime,
    trust: &Trust,
) -> Result<String> {
    let folder = kustomization.folder.display();
    let program = find_program(runtime).with_context(|| {
        format!(
            "{folder} is a kustomization, and neither kustomize nor kubectl is on PATH\nInstall \
             one, or pass the built manifests."
        )
    })?;
    let verb = if program.name() == "kubectl" {
        "kustomize"
    } else {
        "build"
    };
    let name = format!("{} {verb}", program.name());
    let failure = Problem::new(
        format!("`{name}` failed in {folder}"),
        "Correct the kustomization. If it needs plugins, build it yourself and pass the result.",
    );
    let build_with = |helm: OsString| {
        let mut command = program.command();
        command.args([verb, "."]).current_dir(place);
        if trust.is_untrusted {
            // Older versions fill a generator's variables from the environment.
            command.env_clear();
        } else {
            // Flux allows files outside the folder, and Argo CD is often told to.
            command.arg("--load-restrictor=LoadRestrictionsNone");
        }
        if kustomization.uses_helm {
            command.args(["--enable-helm", "--helm-command"]).arg(helm);
        }
        program.read(command, &[], failure.clone())
    };
    let helm = std::env::var_os("HELM_BIN").filter(|program| !program.is_empty());
    let text = match build_with(helm.unwrap_or("helm".into())) {
        Err(problem) if wants_helm_3(&problem) && Program::find(runtime, &["helm3"]).is_some() => {
            build_with("helm3".into())
        }
        built => built,
    }?;
    Ok(text)
}

/// Before 5.8.1, kustomize asks for Helm's version with a flag that Helm 4 lacks, or refuses it.
fn wants_helm_3(problem: &Problem) -> bool {
    let words = problem.quote.as_deref().unwrap_or_default();
    words.contains("unknown shorthand flag: 'c'") || words.contains("requires helm V3")
}

/// Where the resources and the patches of a kustomization stand.
pub(super) struct Sources<'a> {
    kustomization: &'a Kustomization,
    /// By kind and name, with the outermost patch first.
    places: HashMap<(Text, Text), Vec<Place>>,
    /// Its own file or, in a folder that has none, those of the kustomizations in there.
    outermost: Vec<Place>,
}

impl<'a> Sources<'a> {
    pub(super) fn of(kustomization: &'a Kustomization) -> Self {
        // A patch need not be a whole object, and then only gives no position.
        let read = |file: &PathBuf| read_file(file, true).unwrap_or_default();
        let parsed: Vec<Parsed> = kustomization.manifests.par_iter().map(read).collect();
        let mut places: HashMap<_, Vec<Place>> = HashMap::new();
        for (file, parsed) in kustomization.manifests.iter().zip(parsed) {
            let file: Arc<Path> = file.as_path().into();
            for manifest in parsed.manifests {
                let key = (manifest.id.kind.name.clone(), manifest.id.name.clone());
                places
                    .entry(key)
                    .or_default()
                    .push(manifest.place_in(&file));
            }
        }
        let Kustomization {
            folder, own_files, ..
        } = kustomization;
        let is_inside = |file: &&PathBuf| {
            let way = file.strip_prefix(folder);
            way.is_ok_and(|way| way.iter().all(|part| part != ".."))
        };
        let outermost = match file_at(folder) {
            Some(_) => Vec::from_iter(own_files.first()),
            None => own_files.iter().filter(is_inside).collect(),
        };
        Self {
            kustomization,
            places,
            outermost: outermost.into_iter().map(|it| place_of_whole(it)).collect(),
        }
    }

    /// What is generated or remote gets the kustomization's own file.
    pub(super) fn places_of(&self, id: &ObjectId) -> Vec<Place> {
        const MOST_PLACES: usize = 16;
        let Kustomization {
            prefixes, suffixes, ..
        } = self.kustomization;
        let mut names = vec![id.name.as_str()];
        for prefix in prefixes {
            names.extend(
                names
                    .last()
                    .and_then(|name| name.strip_prefix(prefix.as_str())),
            );
        }
        for suffix in suffixes {
            names.extend(
                names
                    .last()
                    .and_then(|name| name.strip_suffix(suffix.as_str())),
            );
        }
        let found = names
            .into_iter()
            .filter_map(|name| self.places.get(&(id.kind.name.clone(), name.into())));
        found
            .flatten()
            .take(MOST_PLACES)
            .cloned()
            .chain(self.outermost.iter().cloned())
            .collect()
    }
}

pub(super) fn place_of_whole(kustomization: &Path) -> Place {
    Place {
        file: kustomization.into(),
        line: 1,
        route: None,
    }
}
