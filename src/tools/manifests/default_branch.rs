//! What git's default branch has in place of manifests that were given no base. It is evidence of
//! whether they can have been deployed, and no base itself, since teams deploy other branches too.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::base::GitBase;
use super::git::Repository;
use super::key_of;
use super::read::Reading;
use crate::model::{OnDefaultBranch, Provenance};
use crate::source::SourceContext;

/// The remote's comes first, as a clone may be behind it. With none, edits since the last commit
/// still count.
const NAMES: [&str; 6] = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
    "HEAD",
];

/// Of each repository that the manifests are in, by the folder that holds its `.git`.
#[derive(Default)]
pub(super) struct DefaultBranches<'a>(HashMap<PathBuf, Option<DefaultBranch<'a>>>);

struct DefaultBranch<'a> {
    name: &'static str,
    repository: Repository<'a>,
    base: GitBase<'a>,
    tracked: HashSet<PathBuf>,
    /// The tracked files that it has otherwise.
    differing: HashSet<PathBuf>,
}

impl<'a> DefaultBranches<'a> {
    /// Notes on each object that was read from `path` how the default branch differs, if it does.
    pub(super) fn note(&mut self, path: &Path, head: &mut Reading, context: &'a SourceContext<'a>) {
        let real = path.canonicalize().unwrap_or_default();
        let Some(root) = real.ancestors().find(|it| it.join(".git").exists()) else {
            return;
        };
        let known = self.0.entry(root.to_owned());
        if let Some(branch) = known.or_insert_with(|| DefaultBranch::of(path, context))
            && branch.differs_in(&head.files)
        {
            branch.note(path, head, &context.namespace);
        }
    }
}

impl<'a> DefaultBranch<'a> {
    fn of(path: &Path, context: &'a SourceContext<'a>) -> Option<Self> {
        let repository = Repository::open(path, "HEAD", context).ok()?;
        let name = NAMES
            .into_iter()
            .find(|it| repository.resolve(it).is_ok())?;
        let differing = ["diff", "--name-only", "--no-renames", "-z", name, "--"];
        Some(Self {
            name,
            base: GitBase::new(name, false, context),
            tracked: repository.list(&["ls-files", "-z"]).ok()?,
            differing: repository.list(&differing).ok()?,
            repository,
        })
    }

    /// Git says nothing about a path that is all generated.
    fn differs_in(&self, files: &[PathBuf]) -> bool {
        let files = Vec::from_iter(files.iter().filter_map(|it| self.repository.locate(it)));
        let is_tracked = |file: &PathBuf| self.tracked.contains(file);
        files.iter().any(is_tracked)
            && (files.iter()).any(|file| !is_tracked(file) || self.differing.contains(file))
    }

    fn note(&mut self, path: &Path, head: &mut Reading, namespace: &str) {
        // What cannot be read there vouches for nothing here.
        let theirs = self.base.read(path, head).ok().flatten();
        let theirs = theirs.into_iter().flat_map(|reading| reading.objects);
        let theirs: HashMap<_, _> = theirs
            .filter_map(|it| Some((key_of(&it.declared.id, namespace), it.declared.recorded?)))
            .collect();
        for declared in head.objects.iter_mut().map(|object| &mut object.declared) {
            let body = theirs.get(&key_of(&declared.id, namespace));
            if body != declared.recorded.as_ref() {
                declared.provenance = Provenance::Checkout(Some(Box::new(OnDefaultBranch {
                    branch: self.name,
                    body: body.cloned(),
                })));
            }
        }
    }
}
