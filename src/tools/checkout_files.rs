//! The files among which `keep` looks for other users of the one that it would edit. Those users
//! need not be part of the run.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::input::{self, MIB};
use crate::source::Checkout;

/// Read on first use, which is never in a copy of the checkout.
pub(super) static CHECKOUT: LazyLock<CheckoutFiles> = LazyLock::new(CheckoutFiles::find);

pub(super) struct CheckoutFiles {
    /// Outside a repository, the working folder stands for it.
    pub root: PathBuf,
    pub here: PathBuf,
    /// Those that git does not ignore.
    pub files: Vec<PathBuf>,
}

/// None also in a folder that git ignores as a whole, which is no part of that repository.
pub(crate) fn repository() -> Option<Checkout> {
    let here = Path::new(".").canonicalize().ok()?;
    Checkout::around_here().filter(|it| here == it.root() || !it.ignores(&here))
}

impl CheckoutFiles {
    fn find() -> Self {
        let here = Path::new(".").canonicalize().unwrap_or_default();
        let root = repository().map_or_else(|| here.clone(), |it| it.root().to_owned());
        let mut walk = ignore::WalkBuilder::new(&root);
        walk.hidden(false)
            .ignore(false)
            .max_filesize(Some(MIB as u64))
            .filter_entry(|it| it.file_name() != ".git");
        let paths = walk.build().flatten().map(ignore::DirEntry::into_path);
        let files = paths.filter(|it| it.is_file()).collect();
        Self { root, here, files }
    }

    /// Each file with its text. What a manual only shows is deployed by nobody.
    pub(super) fn texts(&self) -> impl Iterator<Item = (&Path, String)> {
        let files = self.files.iter();
        let files = files.filter(|it| it.extension().is_none_or(|it| it != "md"));
        files.filter_map(|file| Some((&**file, input::read_text(file).ok()?)))
    }
}
