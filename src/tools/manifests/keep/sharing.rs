//! Who else builds from a manifest: another kustomization, or an app of Flux or Argo CD.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use walkdir::WalkDir;

use super::is_document;
use super::overlay::is_kustomization;
use crate::input;
use crate::memo::Memo;
use crate::model::Place;
use crate::source::Trust;
use crate::tools::checkout_files::CHECKOUT;
use crate::tools::manifests::kustomization::{Kustomization, file_at};
use crate::value::Value;

const FLUX_GROUP: &str = "kustomize.toolkit.fluxcd.io/";
const ARGO_GROUP: &str = "argoproj.io/";

static APPS: LazyLock<Vec<App>> = LazyLock::new(App::all);

/// An object that has a controller deploy a folder.
struct App {
    /// The real path of the file that declares it.
    file: PathBuf,
    folder: PathBuf,
    is_recursive: bool,
    /// Whether it is a template, from which several are made.
    is_set: bool,
    deployed: OnceLock<HashSet<PathBuf>>,
}

/// Whether something that is no part of the overlay reaches the file other than through it.
pub(super) fn is_shared(overlay: &Path, file: &Path) -> bool {
    static BY_OVERLAY: LazyLock<Memo<PathBuf, Arc<HashSet<PathBuf>>>> =
        LazyLock::new(Memo::default);
    let shared = BY_OVERLAY.get(overlay.to_owned(), || reached_around(overlay).into());
    file.canonicalize().is_ok_and(|it| shared.contains(&it))
}

fn reached_around(overlay: &Path) -> HashSet<PathBuf> {
    let own = Kustomization::read(overlay, &Trust::default()).unwrap_or_default();
    let avoided = own.folder.canonicalize().unwrap_or_default();
    let kustomizations = CHECKOUT.files.iter().filter_map(|file| {
        let folder = file.parent().filter(|it| !own.included.contains(*it))?;
        file_at(file).map(|_| (folder, false))
    });
    let apps = APPS.iter().map(|it| (&*it.folder, it.is_recursive));
    let starts = kustomizations.chain(apps);
    starts
        .flat_map(|(folder, is_recursive)| reached(folder, is_recursive, &avoided))
        .collect()
}

/// Whether an object's files are deployed more than once, as two clusters do with one folder.
pub(crate) fn is_deployed_twice(places: &[Place]) -> bool {
    // An overlay takes the edit, so a base that others build on too is no obstacle.
    let has_overlay = places.iter().any(is_kustomization);
    let editable =
        (places.iter()).filter(|it| is_kustomization(it) || !has_overlay && is_document(it));
    let mut files = Vec::from_iter(editable.filter_map(|it| it.file.canonicalize().ok()));
    let mut seen = HashSet::new();
    while !files.is_empty() {
        let takes_all = |app: &&App| files.iter().all(|it| app.deploys(it));
        let found = Vec::from_iter(APPS.iter().filter(takes_all));
        // One that deploys another of them is in that one's cluster, or names the root of some
        // other repository.
        let is_parent = |app: &App| {
            let mut others = found.iter().filter(|it| !std::ptr::eq(**it, app));
            others.any(|it| app.deploys(&it.file))
        };
        let mut innermost = found.iter().copied().filter(|it| !is_parent(it));
        match (innermost.next(), innermost.next()) {
            (Some(app), None) if app.is_set => return true,
            // The one app may itself be deployed to two clusters.
            (Some(app), None) if seen.insert(&app.file) => files = vec![app.file.clone()],
            (_, second) => return second.is_some(),
        }
    }
    false
}

/// The real paths of the files that a deploy of a folder reads without entering another. A
/// kustomization speaks for all of its folder.
fn reached(folder: &Path, is_recursive: bool, avoided: &Path) -> HashSet<PathBuf> {
    let mut walk = WalkDir::new(folder).follow_links(true).into_iter();
    let mut found = Vec::new();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        if !entry.file_type().is_dir() {
            found.push(entry.into_path());
        } else if entry.depth() > 0 && !is_recursive
            || entry.file_name() == ".git"
            || entry.path().canonicalize().is_ok_and(|it| it == avoided)
        {
            walk.skip_current_dir();
        } else if let Some(file) = file_at(entry.path()) {
            found.extend(Kustomization::files_around(&file, avoided));
            walk.skip_current_dir();
        }
    }
    found.iter().flat_map(|it| it.canonicalize()).collect()
}

impl App {
    fn all() -> Vec<Self> {
        let mut all = Vec::new();
        for (file, text) in CHECKOUT.texts() {
            // One document of a template may be YAML where the next is not.
            let documents = text.split("\n---");
            for document in
                documents.filter(|it| it.contains(FLUX_GROUP) || it.contains(ARGO_GROUP))
            {
                for read in input::documents(document).into_iter().flatten() {
                    all.extend(Self::of(file, &read.value));
                }
            }
        }
        all
    }

    /// An Application may have several sources.
    fn of(file: &Path, object: &Value) -> Vec<Self> {
        let is_of =
            |group| (object.str_at(&["apiVersion"])).is_some_and(|it| it.starts_with(group));
        let of_set = object.at(&["spec", "template", "spec"]);
        let sources = match of_set.or(object.get("spec")) {
            Some(spec) if is_of(FLUX_GROUP) => vec![spec],
            Some(spec) if is_of(ARGO_GROUP) => {
                let several = spec.items_at(&["sources"]).iter();
                several.chain(spec.get("source")).collect()
            }
            _ => Vec::new(),
        };
        let app = |source: &Value| {
            let path = source.str_at(&["path"])?.trim_start_matches('/');
            Some(Self {
                file: file.canonicalize().ok()?,
                folder: CHECKOUT.root.join(path),
                is_recursive: is_of(FLUX_GROUP) || source.is_true_at(&["directory", "recurse"]),
                is_set: of_set.is_some(),
                deployed: OnceLock::new(),
            })
        };
        sources.into_iter().filter_map(app).collect()
    }

    fn deploys(&self, file: &Path) -> bool {
        let find = || reached(&self.folder, self.is_recursive, Path::new(""));
        self.deployed.get_or_init(find).contains(file)
    }
}
