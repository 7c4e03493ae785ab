//! The inputs of one app, and the files that note each path which it takes from them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::revisions::Differing;
use super::{App, Unread};
use crate::input::tidy;
use crate::kubernetes::{Kind, ObjectId};
use crate::model::Problem;
use crate::source::git::real_path;
use crate::source::{Tree, Trust};
use crate::value::Text;

#[derive(Clone, Default)]
pub(super) struct Inputs {
    /// The files and folders on the followed branch, from the repository's root.
    pub paths: Vec<PathBuf>,
    /// Those that it reads at another reference, each with the name of that.
    pub pinned: Vec<(String, PathBuf)>,
    /// Each object that it looked up, and what the repository had.
    pub objects: Vec<(ObjectId, Option<Arc<App>>)>,
    /// Each kind and namespace that it listed, and what the repository had.
    pub lists: Vec<(Kind, Text, Vec<Arc<App>>)>,
    /// Those that it asked the cluster for.
    pub live: Vec<ObjectId>,
    /// What a reader should know, whether it is rendered or not.
    pub remarks: Vec<String>,
    /// The copies of commits that it reads from.
    pub copies: Vec<Arc<(PathBuf, Tree)>>,
}

impl Inputs {
    pub(super) fn has_path_in(&self, differing: &Differing) -> bool {
        (self.paths.iter()).any(|path| differing.at(path).next().is_some())
    }
}

#[derive(Clone, Default)]
pub(super) struct SharedInputs(Arc<Mutex<Inputs>>);

impl SharedInputs {
    pub(super) fn lock(&self) -> MutexGuard<'_, Inputs> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One revision of the repository.
#[derive(Clone)]
pub(crate) struct Files {
    pub(super) tree: Arc<(PathBuf, Tree)>,
    pub(super) real_root: PathBuf,
    /// The reference, unless it is the followed branch.
    pub(super) pin: Option<String>,
    pub(super) inputs: SharedInputs,
}

impl Files {
    pub(crate) fn root(&self) -> &Path {
        &self.tree.0
    }

    /// Whether they are of another reference than the branch that is merged into.
    pub(crate) fn is_pinned(&self) -> bool {
        self.pin.is_some()
    }

    pub(crate) fn trust(&self) -> &Trust {
        &self.tree.1.trust
    }

    /// Where a path from the repository's root is. It need not exist.
    pub(crate) fn locate(&self, inside: &str) -> Result<PathBuf, Unread> {
        let tidy = within_root(Path::new(inside)).ok_or_else(|| {
            Problem::new(
                format!("its path {inside} leads out of the repository"),
                "Name a path from the repository's root.",
            )
        })?;
        let path = PathBuf::from_iter(self.root().join(tidy).components());
        self.trust().admit_path(&path)?;
        Ok(path)
    }

    /// The same, for a file or a whole folder that is an input of the app.
    pub(crate) fn path(&self, inside: &str) -> Result<PathBuf, Unread> {
        self.note(within_root(Path::new(inside)));
        self.locate(inside).inspect(|path| self.depends_on(path))
    }

    /// Makes a file or a whole folder an input, with whatever a link leads to.
    pub(crate) fn depends_on(&self, path: &Path) {
        let spelled = path.strip_prefix(self.root()).ok().and_then(within_root);
        let real = real_path(path);
        let real = real.and_then(|it| within_root(it.strip_prefix(&self.real_root).ok()?));
        self.note(real.filter(|real| Some(real) != spelled.as_ref()));
        self.note(spelled);
    }

    fn note(&self, inside: Option<PathBuf>) {
        let mut inputs = self.inputs.lock();
        match &self.pin {
            Some(pin) => inputs.pinned.extend(inside.map(|it| (pin.clone(), it))),
            None => inputs.paths.extend(inside),
        }
    }
}

/// A path without `.` and `..`, unless it climbs above its start. A leading slash is that start.
pub(super) fn within_root(path: &Path) -> Option<PathBuf> {
    let inside = tidy(path.strip_prefix("/").unwrap_or(path));
    (!inside.starts_with("..")).then_some(inside)
}
