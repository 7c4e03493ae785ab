//! Which files of an overlay other kustomizations are built from too.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::source::{Checkout, Trust};
use crate::tools::manifests::kustomization::{FILE_NAMES, Kustomization};

/// Searches the checkout once, and only if it is asked.
#[derive(Default)]
pub(super) struct Sharing {
    kustomizations: Option<Vec<PathBuf>>,
    by_overlay: HashMap<PathBuf, HashSet<PathBuf>>,
}

impl Sharing {
    /// Whether a kustomization that is no part of the overlay reaches the file other than through it.
    pub(super) fn is_shared(&mut self, overlay: &Path, file: &Path) -> bool {
        let all = self.kustomizations.get_or_insert_with(all_in_checkout);
        let known = self.by_overlay.entry(overlay.to_owned());
        let shared = known.or_insert_with(|| reached_around(overlay, all));
        file.canonicalize().is_ok_and(|it| shared.contains(&it))
    }
}

/// The real paths of the files that the others read without the overlay.
fn reached_around(overlay: &Path, all: &[PathBuf]) -> HashSet<PathBuf> {
    let own = Kustomization::read(overlay, &Trust::default()).unwrap_or_default();
    let folder = own.folder.canonicalize().unwrap_or_default();
    let is_other = |file: &&PathBuf| {
        (file.parent()).is_some_and(|it| it != folder && !own.included.contains(it))
    };
    let others = all.iter().filter(is_other);
    others
        .flat_map(|file| Kustomization::manifests_around(file, &folder))
        .filter_map(|file| file.canonicalize().ok())
        .collect()
}

/// Outside a repository, or in a folder that it ignores, the working folder stands for it.
fn all_in_checkout() -> Vec<PathBuf> {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let checkout = Checkout::around_here().filter(|it| here == it.root() || !it.ignores(&here));
    let root = checkout.and_then(|it| it.root().canonicalize().ok());
    let mut walk = ignore::WalkBuilder::new(root.unwrap_or(here));
    walk.hidden(false).ignore(false);
    let entries = walk.filter_entry(|it| it.file_name() != ".git").build();
    (entries.flatten())
        .filter(|entry| FILE_NAMES.iter().any(|name| entry.file_name() == *name))
        .map(ignore::DirEntry::into_path)
        .collect()
}
